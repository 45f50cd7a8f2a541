//! A reader whose start can be looked at before it is read, since a pipe cannot seek.

use std::io::{self, Read};

/// An error that is met while looking ahead keeps its turn, so that damaged input still gives the
/// bytes that came before the damage.
pub struct Peek<R> {
    /// `None` once it has ended or failed.
    reader: Option<R>,
    ahead: Vec<u8>,
    given: usize,
    failure: Option<io::Error>,
}

impl<R: Read> Peek<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: Some(reader), ahead: Vec::new(), given: 0, failure: None }
    }

    /// The next `size` bytes, or all that there are before the end or a failure.
    pub fn peek(&mut self, size: usize) -> &[u8] {
        let ahead = self.peek_while(|ahead| ahead.len() < size);
        &ahead[..size.min(ahead.len())]
    }

    /// Reads ahead for as long as `wants_more` says, and gives all that has been read.
    pub fn peek_while(&mut self, wants_more: impl Fn(&[u8]) -> bool) -> &[u8] {
        while wants_more(&self.ahead[self.given..])
            && let Some(reader) = &mut self.reader
        {
            let filled = self.ahead.len();
            self.ahead.resize(filled + filled.clamp(8 << 10, 64 << 10), 0);
            let read = reader.read(&mut self.ahead[filled..]);
            self.ahead.truncate(filled + read.as_ref().map_or(0, |&length| length));
            if self.ahead.len() == filled {
                (self.reader, self.failure) = (None, read.err());
            }
        }
        self.peeked()
    }

    /// What has been looked at and not yet read.
    pub fn peeked(&self) -> &[u8] {
        &self.ahead[self.given..]
    }

    /// Passes over bytes that have been looked at.
    pub fn consume(&mut self, length: usize) {
        self.given = self.ahead.len().min(self.given + length);
    }

    /// How many bytes were looked at, or why there were no more.
    pub fn into_peeked(self) -> io::Result<usize> {
        self.failure.map_or(Ok(self.ahead.len() - self.given), Err)
    }
}

impl<R: Read> Read for Peek<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given < self.ahead.len() {
            let length = self.peeked().read(buffer)?;
            self.given += length;
            return Ok(length);
        }
        (self.ahead, self.given) = (Vec::new(), 0);
        match &mut self.reader {
            Some(reader) => reader.read(buffer),
            None => self.failure.take().map_or(Ok(0), Err),
        }
    }
}

/// A reader that has nothing to give but an error, if that. Chained after some bytes, it puts the
/// error in its place.
pub struct Failing(pub Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_met_while_peeking_comes_after_the_bytes_before_it() {
        let mut reader = Peek::new(b"abc".chain(Failing(Some(io::Error::other("damage")))));
        assert_eq!(reader.peek(2), b"ab");
        assert_eq!(reader.peek(9), b"abc");
        let mut read = Vec::new();
        assert_eq!(reader.read_to_end(&mut read).unwrap_err().to_string(), "damage");
        assert_eq!(read, b"abc");
    }
}
