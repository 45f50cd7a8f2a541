//! The one decoder: decompression, then the encoding, then terminal codes.

use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bounded_base::Deadline;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::open::Handle;
use crate::peek::{Failing, Peek};
use crate::region::Region;
use crate::terminal::Plain;

/// Input is binary if a NUL is among this many of its first decoded bytes.
pub const BINARY_PROBE: usize = 8000;
const BLOCK: usize = 64 << 10;
/// Four times what `xz -9` needs to unpack.
const XZ_MEMORY: u64 = 260 << 20;

const GZIP: &[u8] = b"\x1f\x8b\x08";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
/// The skippable frame that `pzstd` starts with.
const ZSTD_SKIP: &[u8] = b"\x50\x2a\x4d\x18";
const XZ: &[u8] = b"\xfd7zXZ\0";
const SIGNATURES: [&[u8]; 7] =
    [GZIP, ZSTD, ZSTD_SKIP, XZ, b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

pub type Encoding = &'static encoding_rs::Encoding;
type Stream = Box<dyn Read + Send>;

pub fn is_binary(start: &[u8]) -> bool {
    memchr::memchr(0, &start[..start.len().min(BINARY_PROBE)]).is_some()
}

/// Whether bytes that start like this have neither a BOM nor compression.
pub fn is_plain_start(start: &[u8]) -> bool {
    !SIGNATURES.iter().any(|signature| start.starts_with(signature))
}

/// Reads the value of `--encoding`.
pub fn encoding(name: &str) -> Result<Encoding, &'static str> {
    let known = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
    // Python and iconv spell `latin-1`, `cp-1252` and `utf16`; the web's labels differ in dashes.
    let found = known(name).or_else(|| known(&name.replace(['-', '_'], "")));
    let found = found
        .or_else(|| known(&name.to_lowercase().replace(['-', '_'], "").replace("utf", "utf-")));
    found.ok_or("use a name such as latin1, windows-1252, utf-16le, shift_jis or gbk")
}

/// How to read input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decoding {
    /// Leave every byte alone.
    pub raw: bool,
    pub decompress: bool,
    pub encoding: Option<Encoding>,
    pub plain: bool,
    /// Judge a pipe by what it has sent so far, because its rows are wanted as they come.
    pub eager: bool,
    pub deadline: Deadline,
}

/// Decoded input.
pub enum Body {
    /// The file's own bytes need no decoding.
    Region(Region),
    Stream(Stream),
}

pub struct Input {
    pub body: Body,
    /// The undecoded file, where there is one.
    pub source: Option<Region>,
    pub binary: bool,
    pub decoded: Decoded,
}

/// What was done to the bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decoded {
    pub compression: Option<&'static str>,
    pub encoding: Option<&'static str>,
}

impl Decoded {
    /// The remark that the bytes shown are not the bytes stored.
    pub fn note(self) -> Option<String> {
        let steps: Vec<_> = self.compression.into_iter().chain(self.encoding).collect();
        (!steps.is_empty()).then(|| format!("decoded from {}", steps.join(" and ")))
    }
}

impl Decoding {
    pub fn apply(self, handle: Handle) -> io::Result<Input> {
        let Handle::File(file, base) = handle else {
            return Ok(self.stream(handle.into_reader(), None));
        };
        let len = file.metadata()?.len().saturating_sub(base);
        let mut start = vec![0; len.min(BINARY_PROBE as u64 + 3) as usize];
        // Files under /proc and /sys do not have the length that they claim.
        if len == 0 || file.read_exact_at(&mut start, base).is_err() {
            let source = Region { file: Arc::new(file.try_clone()?), base, len: 0 };
            return Ok(self.stream(Box::new(file), Some(source)));
        }
        let source = Region { file: Arc::new(file), base, len };
        let (encoding, bom) = self.encoding_of(&start);
        if self.plain || encoding != UTF_8 || self.compression_of(&start).is_some() {
            return Ok(
                Self { eager: false, ..self }.stream(Box::new(source.reader(0)), Some(source))
            );
        }
        let text = Region { base: base + bom as u64, len: len - bom as u64, ..source.clone() };
        Ok(Input {
            body: Body::Region(text),
            source: Some(source),
            binary: !self.raw && is_binary(&start[bom..]),
            decoded: Decoded { compression: None, encoding: (bom > 0).then_some(UTF_8_BOM) },
        })
    }

    /// The encoding, and the length of the BOM that told it.
    fn encoding_of(self, start: &[u8]) -> (Encoding, usize) {
        let found = encoding_rs::Encoding::for_bom(start).or(self.encoding.map(|named| (named, 0)));
        found.filter(|_| !self.raw).unwrap_or((UTF_8, 0))
    }

    fn compression_of(self, start: &[u8]) -> Option<&'static str> {
        let formats = [(GZIP, "gzip"), (ZSTD, "zstd"), (ZSTD_SKIP, "zstd"), (XZ, "xz")];
        let found = formats.into_iter().find(|(signature, _)| start.starts_with(signature));
        found.filter(|_| self.decompress && !self.raw).map(|(_, name)| name)
    }

    fn stream(self, reader: Stream, source: Option<Region>) -> Input {
        let undecided = |start: &[u8]| {
            SIGNATURES.iter().any(|all| all.len() > start.len() && all.starts_with(start))
        };
        let mut decoded = Decoded::default();
        let mut peeked = Peek::new(reader);
        if let Some(format) = self.compression_of(peeked.peek_while(undecided)) {
            decoded.compression = Some(format);
            peeked = Peek::new(decompress(format, peeked));
        }
        let (encoding, bom) = self.encoding_of(peeked.peek_while(undecided));
        peeked.consume(bom);
        let mut reader: Stream = Box::new(peeked);
        if encoding != UTF_8 {
            decoded.encoding = Some(encoding.name());
            let mut builder = DecodeReaderBytesBuilder::new();
            let built = builder.encoding(Some(encoding)).build_with_buffer(reader, vec![0; BLOCK]);
            reader = Box::new(built.expect("the buffer is large enough"));
        } else if bom > 0 {
            decoded.encoding = Some(UTF_8_BOM);
        }
        // The clock is inside the probe, so that what was read in time is still given.
        let reader = Box::new(Timed { reader, deadline: self.deadline });
        let mut peeked = Peek::new(reader);
        let start =
            peeked.peek_while(|start| start.len() < if self.eager { 1 } else { BINARY_PROBE });
        // Terminal output may hold a stray NUL, and the hint that reads a saved log must not fail on it.
        let binary = !self.raw && !self.plain && is_binary(start);
        let mut reader: Stream = Box::new(peeked);
        if self.plain {
            reader = Box::new(Cleaned { reader: Some(reader), ..Cleaned::default() });
        }
        Input { body: Body::Stream(reader), source, binary, decoded }
    }
}

const UTF_8_BOM: &str = "UTF-8 with a BOM";

fn decompress(format: &'static str, reader: Peek<Stream>) -> Stream {
    let reader = BufReader::with_capacity(BLOCK, reader);
    let decoder: io::Result<Stream> = match format {
        "gzip" => Ok(Box::new(flate2::bufread::MultiGzDecoder::new(reader))),
        "zstd" => zstd::Decoder::with_buffer(reader).map(|decoder| Box::new(decoder) as Stream),
        _ => liblzma::stream::Stream::new_stream_decoder(XZ_MEMORY, liblzma::stream::CONCATENATED)
            .map(|stream| {
                Box::new(liblzma::bufread::XzDecoder::new_stream(reader, stream)) as Stream
            })
            .map_err(io::Error::other),
    };
    match decoder {
        Ok(decoder) => Box::new(Unpacked { decoder, format }),
        Err(error) => Box::new(Failing(Some(error))),
    }
}

/// Words a decoder's errors as damage to the archive.
struct Unpacked {
    decoder: Stream,
    format: &'static str,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::TimedOut => error,
            _ => io::Error::other(format!(
                "the {} data is truncated or damaged ({error}); only what comes before that was read",
                self.format
            )),
        })
    }
}

/// A reader that fails once the time is up.
struct Timed<R> {
    reader: R,
    deadline: Deadline,
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.deadline.check()?;
        self.reader.read(buffer)
    }
}

/// Terminal output as plain text.
#[derive(Default)]
struct Cleaned {
    /// `None` after its end.
    reader: Option<Stream>,
    plain: Plain,
    ready: Vec<u8>,
    given: usize,
    failure: Option<io::Error>,
}

impl Read for Cleaned {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.ready.len() && !buffer.is_empty() {
            let Some(reader) = &mut self.reader else {
                return self.failure.take().map_or(Ok(0), Err);
            };
            self.ready.clear();
            self.given = 0;
            let mut keep = |text: &[u8]| self.ready.extend_from_slice(text);
            match reader.read(buffer) {
                Ok(length) if length > 0 => self.plain.push(&buffer[..length], &mut keep),
                end => {
                    self.plain.finish(&mut keep);
                    self.failure = end.err();
                    self.reader = None;
                }
            }
        }
        let length = (&self.ready[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}
