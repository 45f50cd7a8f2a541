//! A sliding read buffer, which grows for as long as its owner looks ahead without consuming.

use std::io::{self, Read};
use std::ops::Range;

/// What one read asks for.
const BLOCK: usize = 64 << 10;

/// The kernel copies three times slower on AMD processors if the destination lies 1 to 31 bytes
/// further into its memory page than the source. A large allocation starts 16 bytes into a page, so
/// the obvious read of a file or a pipe into a `Vec` is just that case.
const ALIGNMENT: usize = 32;

/// How far into `bytes` the input's byte at `offset` should go.
fn padding(bytes: &[u8], offset: u64) -> usize {
    (offset as usize).wrapping_sub(bytes.as_ptr().addr()) % ALIGNMENT
}

/// The part of `buffer` into which `length` bytes from `offset` of a file or pipe are read fastest.
/// The buffer grows if it must.
pub fn landing(buffer: &mut Vec<u8>, offset: u64, length: usize) -> Range<usize> {
    buffer.resize(buffer.len().max(length + ALIGNMENT), 0);
    let start = padding(buffer, offset);
    start..start + length
}

pub struct Buffer<R> {
    /// `None` once the input has ended.
    reader: Option<R>,
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes of the input came before `bytes`. With padding it may wrap below zero.
    dropped: u64,
}

impl<R: Read> Buffer<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: Some(reader), ..Self::over(Vec::new()) }
    }

    /// A buffer that holds its whole input already.
    pub fn over(bytes: Vec<u8>) -> Self {
        Self { reader: None, start: 0, end: bytes.len(), bytes, dropped: 0 }
    }

    /// For a reader that gives an input from `offset` on.
    pub fn starting_at(self, offset: u64) -> Self {
        Self { dropped: offset, ..self }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    /// Consumes `length` bytes, and lends them to be read or rewritten in place.
    #[inline]
    pub fn take(&mut self, length: usize) -> &mut [u8] {
        self.start += length;
        &mut self.bytes[self.start - length..self.start]
    }

    /// Consumes `length` bytes and gives them away without a copy, which suits a huge line.
    pub fn take_owned(&mut self, length: usize) -> Vec<u8> {
        let rest = self.unread()[length..].to_vec();
        let mut taken = std::mem::replace(&mut self.bytes, rest);
        taken.truncate(self.start + length);
        taken.drain(..self.start);
        self.dropped = self.offset() + length as u64;
        (self.start, self.end) = (0, self.bytes.len());
        taken
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.start += length;
    }

    /// How many bytes were consumed.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.dropped.wrapping_add(self.start as u64)
    }

    /// Moves to an offset that is in the buffer, which holds what was unread at the last `fill`.
    pub fn seek(&mut self, offset: u64) {
        self.start = offset.wrapping_sub(self.dropped) as usize;
    }

    /// Whether the unread bytes are all that is left.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.reader.is_none()
    }

    /// Adds to the unread bytes with one read. False at the end of the input.
    pub fn fill(&mut self) -> io::Result<bool> {
        self.fill_by(BLOCK)
    }

    /// The same with a read of up to `size` bytes.
    pub fn fill_by(&mut self, size: usize) -> io::Result<bool> {
        let (offset, unread) = (self.offset(), self.end - self.start);
        let Some(reader) = &mut self.reader else { return Ok(false) };
        if let Some(missing) = (ALIGNMENT + unread + size).checked_sub(self.bytes.len()) {
            if self.bytes.capacity() - self.bytes.len() < missing {
                // Doubling would take 32 MiB for a line that is just over the limit of 16.
                self.bytes.try_reserve_exact(missing.max(self.bytes.len() / 4))?;
            }
            self.bytes.resize(ALIGNMENT + unread + size, 0);
        }
        let start = padding(&self.bytes, offset);
        if start != self.start {
            self.bytes.copy_within(self.start..self.end, start);
            (self.start, self.end, self.dropped) =
                (start, start + unread, offset.wrapping_sub(start as u64));
        }
        let read = reader.read(&mut self.bytes[self.end..self.end + size])?;
        self.end += read;
        if read == 0 {
            self.reader = None;
        }
        Ok(read > 0)
    }

    /// The next `length` bytes, or fewer at the end, however the reads fall.
    pub fn ahead(&mut self, length: usize) -> io::Result<&[u8]> {
        while self.unread().len() < length && self.fill()? {}
        let unread = self.unread();
        Ok(&unread[..length.min(unread.len())])
    }
}
