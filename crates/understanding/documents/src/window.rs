//! A read buffer that grows for as long as its owner looks ahead without consuming.

use std::io::{self, Read};

const BLOCK: usize = 64 << 10;

pub struct Window<'r> {
    /// `None` once the input has ended.
    input: Option<&'r mut dyn Read>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes of the input came before the buffer.
    dropped: u64,
}

impl<'r> Window<'r> {
    pub fn new(input: &'r mut dyn Read) -> Self {
        Self { input: Some(input), ..Self::over(Vec::new()) }
    }

    pub fn over(buffer: Vec<u8>) -> Self {
        Self { input: None, start: 0, end: buffer.len(), buffer, dropped: 0 }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Consumes `length` bytes, and lends them to be rewritten in place.
    #[inline]
    pub fn take(&mut self, length: usize) -> &mut [u8] {
        self.start += length;
        &mut self.buffer[self.start - length..self.start]
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.start += length;
    }

    /// How many bytes were consumed.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.dropped + self.start as u64
    }

    /// Moves to an offset that is in the buffer, which holds what was unread at the last `fill`.
    pub fn seek(&mut self, offset: u64) {
        self.start = (offset - self.dropped) as usize;
    }

    /// Whether the unread bytes are all that is left.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.input.is_none()
    }

    /// Adds to the unread bytes. False at the end of the input.
    pub fn fill(&mut self) -> io::Result<bool> {
        let Some(input) = &mut self.input else { return Ok(false) };
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.dropped += self.start as u64;
            self.end -= self.start;
            self.start = 0;
        }
        if self.buffer.len() < self.end + BLOCK {
            self.buffer.resize(self.end + BLOCK, 0);
        }
        let read = input.read(&mut self.buffer[self.end..self.end + BLOCK])?;
        self.end += read;
        if read == 0 {
            self.input = None;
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
