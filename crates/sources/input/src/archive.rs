//! Compressed formats: those that we read, and those that we can only name.

use std::io::{self, BufRead, BufReader, Read};

type Stream = Box<dyn Read + Send>;
type Packed = BufReader<Stream>;

/// Four times what `xz -9` needs to unpack.
const XZ_MEMORY: u64 = 260 << 20;
/// The window that `zstd -d` allows unless it is told otherwise: 128 MiB.
const ZSTD_WINDOW_BITS: u32 = 27;

pub(crate) struct Compression {
    pub name: &'static str,
    /// How its data may start. A `?` stands for any byte.
    pub signatures: &'static [&'static [u8]],
    decoder: fn(Packed) -> io::Result<Stream>,
    /// What to say if its decoder is refused memory.
    limit: &'static str,
}

pub(crate) static COMPRESSIONS: [Compression; 4] = [
    Compression {
        name: "gzip",
        signatures: &[b"\x1f\x8b\x08"],
        decoder: |packed| {
            use flate2::bufread::GzDecoder;
            Ok(Members::boxed(packed, GzDecoder::new, GzDecoder::into_inner))
        },
        limit: "",
    },
    Compression {
        name: "zstd",
        // The second is the skippable frame that `pzstd` starts with.
        signatures: &[b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"],
        decoder: |packed| {
            let mut decoder = zstd::Decoder::with_buffer(packed)?;
            decoder.window_log_max(ZSTD_WINDOW_BITS)?;
            Ok(Box::new(decoder))
        },
        limit: "a window over the limit of 128 MiB; pipe it through zstd -dc --long=31",
    },
    Compression {
        name: "xz",
        signatures: &[b"\xfd7zXZ\0"],
        decoder: |packed| {
            use liblzma::bufread::XzDecoder;
            let open = |packed| {
                let stream = liblzma::stream::Stream::new_stream_decoder(XZ_MEMORY, 0);
                XzDecoder::new_stream(packed, stream.expect("these options are valid"))
            };
            Ok(Members::boxed(packed, open, XzDecoder::into_inner))
        },
        limit: "memory over the limit of 260 MiB; pipe it through xz -dc",
    },
    Compression {
        name: "bzip2",
        // The first block's own mark tells it from text. The second is that of an empty file.
        signatures: &[b"BZh?1AY&SY", b"BZh?\x17\x72\x45\x38\x50\x90"],
        decoder: |packed| {
            use bzip2::bufread::BzDecoder;
            Ok(Members::boxed(packed, BzDecoder::new, BzDecoder::into_inner))
        },
        limit: "",
    },
];

/// A format whose text is packed in a way that we do not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    /// Such as `a zip archive`.
    pub name: &'static str,
    /// A command that prints what a file of this format holds.
    pub reader: &'static str,
}

const FOREIGN: [(&[u8], &str, &str); 11] = [
    (b"PK\x03\x04", "a zip archive", "unzip -p FILE"),
    (b"PK\x07\x08", "a zip archive", "unzip -p FILE"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive", "7z x -so FILE"),
    (b"Rar!\x1a\x07", "a RAR archive", "unrar p FILE"),
    (b"\x04\x22\x4d\x18", "lz4 data", "lz4 -dc FILE"),
    (b"\x02\x21\x4c\x18", "lz4 data", "lz4 -dc FILE"),
    (b"LZIP\x01", "lzip data", "lzip -dc FILE"),
    (b"\x89LZO\0", "lzop data", "lzop -dc FILE"),
    (b"\x5d\0\0??\xff\xff\xff\xff", "lzma data", "xz -dc FILE"),
    (b"\x1f\x9d", "data from compress", "gzip -dc FILE"),
    (b"%PDF-", "a PDF document", "pdftotext FILE -"),
];

impl Foreign {
    /// The format of input that starts like this. A PDF that is all text is just text.
    pub fn of(start: &[u8]) -> Option<Self> {
        let &(signature, name, reader) = FOREIGN.iter().find(|(sign, ..)| bears(start, sign))?;
        let is_text = signature == b"%PDF-" && !start.contains(&0) && start.is_ascii();
        (!is_text).then_some(Self { name, reader })
    }
}

/// The name of the compression that `start` begins with, if it is one that we read.
pub fn compression_of(start: &[u8]) -> Option<&'static str> {
    Compression::of(start).map(|format| format.name)
}

/// Whether `start` agrees with `signature` as far as both go.
#[inline]
pub(crate) fn agrees(start: &[u8], signature: &[u8]) -> bool {
    start.iter().zip(signature).all(|(&byte, &wanted)| byte == wanted || wanted == b'?')
}

#[inline]
fn bears(start: &[u8], signature: &[u8]) -> bool {
    start.len() >= signature.len() && agrees(start, signature)
}

impl Compression {
    pub fn of(start: &[u8]) -> Option<&'static Self> {
        COMPRESSIONS.iter().find(|format| format.signatures.iter().any(|sign| bears(start, sign)))
    }

    pub fn unpack(&'static self, packed: Stream) -> io::Result<Stream> {
        let decoder = (self.decoder)(BufReader::with_capacity(64 << 10, packed))?;
        Ok(Box::new(Unpacked { decoder, format: self }))
    }
}

/// Reads one member after another, and passes over the zeros that tapes and `dd` pad them with.
struct Members<D> {
    /// `None` after the last.
    member: Option<D>,
    open: fn(Packed) -> D,
    close: fn(D) -> Packed,
}

impl<D: Read + Send + 'static> Members<D> {
    fn boxed(packed: Packed, open: fn(Packed) -> D, close: fn(D) -> Packed) -> Stream {
        Box::new(Self { member: Some(open(packed)), open, close })
    }
}

impl<D: Read> Read for Members<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.member.take() {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.member = Some(member);
                return Ok(length);
            }
            let mut packed = (self.close)(member);
            while let zeros @ 1.. = packed.fill_buf()?.iter().take_while(|&&byte| byte == 0).count()
            {
                packed.consume(zeros);
            }
            self.member = (!packed.buffer().is_empty()).then(|| (self.open)(packed));
        }
        Ok(0)
    }
}

/// Words a decoder's errors for the user.
struct Unpacked {
    decoder: Stream,
    format: &'static Compression,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Compression { name, limit, .. } = self.format;
        self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::TimedOut => error,
            // Neither library has a type for this error.
            _ if !limit.is_empty() && error.to_string().contains("memory") => {
                io::Error::other(format!("the {name} data needs {limit}"))
            }
            _ => io::Error::other(format!(
                "the {name} data is truncated or damaged ({error}); only what comes before that was read"
            )),
        })
    }
}
