//! Turns something that rewrites bytes as they are pushed into a reader.

use std::io::{self, Read};

pub(crate) trait Filter {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>);

    /// Gives whatever was held back, at the end of the input.
    fn finish(&mut self, _out: &mut Vec<u8>) {}
}

pub(crate) struct Filtered<R, F> {
    /// `None` after its end.
    reader: Option<R>,
    filter: F,
    ready: Vec<u8>,
    given: usize,
    /// It waits until the bytes before it are read.
    failure: Option<io::Error>,
}

impl<R, F> Filtered<R, F> {
    pub fn new(reader: R, filter: F) -> Self {
        Self { reader: Some(reader), filter, ready: Vec::new(), given: 0, failure: None }
    }
}

impl<R: Read, F: Filter> Read for Filtered<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.ready.len() && !buffer.is_empty() {
            let Some(reader) = &mut self.reader else {
                return self.failure.take().map_or(Ok(0), Err);
            };
            self.ready.clear();
            self.given = 0;
            match reader.read(buffer) {
                Ok(length) if length > 0 => self.filter.push(&buffer[..length], &mut self.ready),
                end => {
                    self.filter.finish(&mut self.ready);
                    (self.reader, self.failure) = (None, end.err());
                }
            }
        }
        let length = (&self.ready[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}
