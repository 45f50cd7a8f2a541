//! The one decoder: decompression, then the encoding, then terminal codes.

use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bounded_base::Deadline;

use crate::archive::{self, COMPRESSIONS, Compression, Foreign};
use crate::encoding::{BOMS, Encoding};
use crate::filter::{Filter, Filtered};
use crate::open::Handle;
use crate::peek::Peek;
use crate::region::Region;
use crate::terminal::Plain;

/// Input is binary if a NUL is among this many of its first decoded bytes.
pub const BINARY_PROBE: usize = 8000;

type Stream = Box<dyn Read + Send>;

pub fn is_binary(start: &[u8]) -> bool {
    memchr::memchr(0, &start[..start.len().min(BINARY_PROBE)]).is_some()
}

/// Whether bytes that start like this have neither a BOM nor compression.
pub fn is_plain_start(start: &[u8]) -> bool {
    Compression::of(start).is_none() && Encoding::of_bom(start).is_none()
}

/// Whether more bytes could yet make `start` that of an archive or a BOM.
fn undecided(start: &[u8]) -> bool {
    let archives = COMPRESSIONS.iter().flat_map(|format| format.signatures);
    let mut signatures = archives.chain(BOMS.iter().map(|(bom, _)| bom));
    signatures.any(|signature| start.len() < signature.len() && archive::agrees(start, signature))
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
    /// Its format, if that is one that we cannot unpack. Such input is also `binary`.
    pub foreign: Option<Foreign>,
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
        self.apply_within(handle, u64::MAX)
    }

    /// The same for at most the first `most` bytes of a file.
    pub fn apply_within(self, handle: Handle, most: u64) -> io::Result<Input> {
        let Handle::File(file, base) = handle else {
            return self.stream(handle.into_reader(), None);
        };
        let len = file.metadata()?.len().saturating_sub(base).min(most);
        let mut start = vec![0; len.min(BINARY_PROBE as u64 + 3) as usize];
        // Files under /proc and /sys do not have the length that they claim.
        if len == 0 || file.read_exact_at(&mut start, base).is_err() {
            let source = Region { file: Arc::new(file.try_clone()?), base, len: 0 };
            return self.stream(Box::new(file), Some(source));
        }
        let source = Region { file: Arc::new(file), base, len };
        let (encoding, bom) = self.encoding_of(&start);
        if self.plain || encoding.changes_bytes() || self.compression_of(&start).is_some() {
            return Self { eager: false, ..self }.stream(Box::new(source.reader(0)), Some(source));
        }
        let text = Region { base: base + bom as u64, len: len - bom as u64, ..source.clone() };
        let (binary, foreign) = self.judge(&start[bom..]);
        let decoded = Decoded { compression: None, encoding: (bom > 0).then_some(UTF_8_BOM) };
        Ok(Input { body: Body::Region(text), source: Some(source), binary, foreign, decoded })
    }

    fn leaves_bytes(self) -> bool {
        self.raw || self.encoding == Some(Encoding::None)
    }

    /// The encoding, and the length of the BOM that told it.
    fn encoding_of(self, start: &[u8]) -> (Encoding, usize) {
        if self.leaves_bytes() {
            return (Encoding::None, 0);
        }
        Encoding::of_bom(start).unwrap_or((self.encoding.unwrap_or(Encoding::None), 0))
    }

    fn compression_of(self, start: &[u8]) -> Option<&'static Compression> {
        if self.decompress && !self.leaves_bytes() { Compression::of(start) } else { None }
    }

    /// Whether decoded input that starts like this is binary, and its format if we know that.
    fn judge(self, start: &[u8]) -> (bool, Option<Foreign>) {
        // Terminal output may hold a stray NUL, and the hint that reads a saved log must not fail on it.
        if self.raw || self.plain {
            return (false, None);
        }
        let foreign = Foreign::of(start);
        (foreign.is_some() || is_binary(start), foreign)
    }

    fn stream(self, reader: Stream, source: Option<Region>) -> io::Result<Input> {
        let mut decoded = Decoded::default();
        let mut peeked = Peek::new(reader);
        if let Some(format) = self.compression_of(peeked.peek_while(undecided)) {
            decoded.compression = Some(format.name);
            peeked = Peek::new(format.unpack(Box::new(peeked))?);
        }
        let (encoding, bom) = self.encoding_of(peeked.peek_while(undecided));
        peeked.consume(bom);
        if encoding.changes_bytes() {
            decoded.encoding = Some(encoding.name());
        } else if bom > 0 {
            decoded.encoding = Some(UTF_8_BOM);
        }
        // The clock is inside the probe, so that what was read in time is still given.
        let mut peeked =
            Peek::new(Timed { reader: encoding.decode(peeked), deadline: self.deadline });
        let wanted = if self.eager { 1 } else { BINARY_PROBE };
        let (binary, foreign) = self.judge(peeked.peek_while(|start| start.len() < wanted));
        let mut reader: Stream = Box::new(peeked);
        if self.plain {
            reader = Box::new(Filtered::new(reader, Plain::default()));
        }
        Ok(Input { body: Body::Stream(reader), source, binary, foreign, decoded })
    }
}

const UTF_8_BOM: &str = "UTF-8 with a BOM";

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

impl Filter for Plain {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        Plain::push(self, bytes, &mut |text: &[u8]| out.extend_from_slice(text));
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        Plain::finish(self, &mut |text: &[u8]| out.extend_from_slice(text));
    }
}
