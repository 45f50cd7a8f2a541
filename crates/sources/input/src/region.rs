//! A part of a regular file, which any number of threads can read at once.
//!
//! Files are read, not mapped: that is as fast on two threads, and a file that shrinks then gives a
//! short read instead of a SIGBUS.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bounded_base::hash::fingerprint;

use crate::buffer::landing;

/// The size of one read: it stays in the second-level cache while it is searched or counted.
pub const CHUNK: usize = 256 << 10;

/// `len` bytes of a file from `base` on. Offsets count from `base`. What the file gains after it
/// was opened is not part of the region, so totals and pages agree with each other.
#[derive(Clone, Debug)]
pub struct Region {
    pub file: Arc<File>,
    pub base: u64,
    pub len: u64,
}

impl Region {
    /// What `file` now holds from `base` on.
    pub fn of(file: &File, base: u64) -> io::Result<Self> {
        let len = file.metadata()?.len().saturating_sub(base);
        Ok(Self { file: Arc::new(file.try_clone()?), base, len })
    }

    pub fn shrank() -> io::Error {
        io::Error::other("the file shrank while it was read; run the command again")
    }

    /// Fills `buffer` from `offset`, or as much of it as lies in the region.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        match self.file.read_exact_at(&mut buffer[..length], self.base + offset) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(Self::shrank()),
            done => done.map(|()| length),
        }
    }

    /// Reads up to `length` bytes from `offset` into `buffer`, and says where in it they are.
    pub fn read_into(
        &self,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> io::Result<Range<usize>> {
        let room = landing(buffer, self.base + offset, length);
        Ok(room.start..room.start + self.read_at(offset, &mut buffer[room])?)
    }

    pub fn reader(&self, offset: u64) -> impl Read + Send + use<> {
        Reader { region: self.clone(), offset }
    }

    /// A hash of the bytes in `ranges`, by which a cursor knows that they have not changed.
    pub fn anchor(&self, ranges: impl IntoIterator<Item = Range<u64>>) -> u64 {
        let read = |range: Range<u64>| {
            let mut bytes = vec![0; range.end.saturating_sub(range.start) as usize];
            let length = self.read_at(range.start, &mut bytes).unwrap_or(0);
            bytes.truncate(length);
            bytes
        };
        fingerprint(ranges.into_iter().map(read).collect::<Vec<_>>(), 25)
    }

    /// The anchor of a position in a file that was `len` long: its start, and what surrounds the
    /// position. A file that only grew keeps it.
    pub fn anchor_at(&self, offset: u64, len: u64) -> u64 {
        const START: u64 = 4 << 10;
        const BEFORE: u64 = 32 << 10;
        const AFTER: u64 = 256;
        self.anchor([
            0..START.min(offset),
            offset.saturating_sub(BEFORE)..(offset + AFTER).min(len),
        ])
    }
}

struct Reader {
    region: Region,
    offset: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.region.read_at(self.offset, buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}
