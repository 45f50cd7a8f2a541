//! A reader whose start can be looked at before it is read. Input may be a pipe, so it cannot seek.

use std::io::{self, Cursor, Read};

pub(crate) struct Lookahead<'a> {
    input: &'a mut dyn Read,
    ahead: Cursor<Vec<u8>>,
    /// Held back until the bytes before it are read, so that a damaged log still shows them.
    failure: Option<io::Error>,
}

impl<'a> Lookahead<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        Self { input, ahead: Cursor::default(), failure: None }
    }

    /// The first `size` bytes, or all that there are before the end or a failure.
    pub fn peek(&mut self, size: usize) -> &[u8] {
        let ahead = self.ahead.get_mut();
        if self.failure.is_none() {
            let missing = size.saturating_sub(ahead.len()) as u64;
            self.failure = self.input.take(missing).read_to_end(ahead).err();
        }
        ahead
    }

    /// How many bytes were looked at, or why there were no more.
    pub fn into_peeked(self) -> io::Result<usize> {
        self.failure.map_or(Ok(self.ahead.get_ref().len()), Err)
    }
}

impl Read for Lookahead<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.ahead.read(buffer)? {
            0 => {
                self.ahead = Cursor::default();
                self.failure.take().map_or_else(|| self.input.read(buffer), Err)
            }
            read => Ok(read),
        }
    }
}
