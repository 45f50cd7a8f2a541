//! Reading records on all cores, from a file, a pipe or an archive alike.
//!
//! One thread reads a block, which is cut into pieces at line ends. All cores work on the pieces,
//! and their results are taken in order. Where the cuts fall must never change a result.

use std::io::{self, Read};

use bounded_input::Buffer;

pub type Input<'r> = Buffer<&'r mut dyn Read>;

pub const PIECE: usize = 128 << 10;
pub const LARGEST_BLOCK: u64 = 2 << 20;

/// Adds a block to the unread bytes. Blocks start small, so that a small input costs little.
pub fn read_block(input: &mut Input<'_>) -> io::Result<bool> {
    let so_far = input.offset() + input.unread().len() as u64;
    input.fill_by(so_far.clamp(64 << 10, LARGEST_BLOCK) as usize)
}

/// Cuts `block` into pieces. `end` gives the length of the first piece of what is left.
pub fn pieces(mut block: &[u8], end: impl Fn(&[u8]) -> Option<usize>) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while block.len() > PIECE + PIECE / 4
        && let Some(length) = end(block)
    {
        pieces.push(&block[..length]);
        block = &block[length..];
    }
    pieces.push(block);
    pieces
}

/// The end of the first line that makes a piece long enough.
pub fn line_end(block: &[u8]) -> Option<usize> {
    memchr::memchr(b'\n', &block[PIECE..]).map(|at| PIECE + at + 1)
}

/// Byte strings that share one allocation.
#[derive(Clone, Default)]
pub struct Strings {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Strings {
    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len() as u32);
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        let ends = self.ends.iter().map(|&end| end as usize);
        ends.map(move |end| &self.bytes[std::mem::replace(&mut start, end)..end])
    }
}

/// Gives `read` a reader that fills each buffer, as a pipe or a decompressor does not, unless rows are
/// wanted as the input arrives.
pub fn with_full_reads<T>(
    reader: &mut dyn Read,
    eager: bool,
    read: impl FnOnce(&mut dyn Read) -> T,
) -> T {
    if eager { read(reader) } else { read(&mut Filling { reader, failure: None }) }
}

struct Filling<'r> {
    reader: &'r mut dyn Read,
    /// An error waits until the bytes before it have been given.
    failure: Option<io::Error>,
}

impl Read for Filling<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && self.failure.is_none() {
            match self.reader.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(length) => filled += length,
                Err(error) => self.failure = Some(error),
            }
        }
        if filled == 0 { self.failure.take().map_or(Ok(0), Err) } else { Ok(filled) }
    }
}
