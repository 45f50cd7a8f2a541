//! Input that can only be read from start to end: a pipe, an archive, or text being decoded.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bounded_input::{BINARY_PROBE, CHUNK};
use bounded_parallel::{Step, Steps};

use super::{Scratch, Search, Source, Task, broken};
use crate::long_line::Bytes;

/// A line from a pipe or an archive has no file to be mapped from, so it must fit in memory.
const LONGEST_STREAMED_LINE: usize = 3 << 29;

pub(crate) struct Stream {
    reader: Box<dyn Read + Send>,
    /// It starts with an unfinished line of `filled` bytes, which is at `offset` in the input.
    buffer: Vec<u8>,
    filled: usize,
    offset: u64,
}

impl Stream {
    pub(super) fn new(reader: Box<dyn Read + Send>, offset: u64) -> Self {
        Self { reader, buffer: vec![0; CHUNK], filled: 0, offset }
    }
}

impl Search<'_> {
    /// Reads once and searches the lines that this completes, so that rows come as input does.
    pub(super) fn stream(
        &self,
        scratch: &mut Scratch,
        source: Arc<Source>,
        mut stream: Box<Stream>,
        steps: &mut Steps<Self>,
    ) {
        let Stream { reader, buffer, filled, offset } = &mut *stream;
        let (whole, outcome) = loop {
            let before = *filled;
            match make_room(buffer, before).and_then(|()| reader.read(&mut buffer[before..])) {
                Ok(0) => break (before, Ok(false)),
                Ok(length) => *filled += length,
                // What came before damage is searched, but a line that time cut short is not one.
                Err(error) if error.kind() == io::ErrorKind::TimedOut || before > CHUNK => {
                    break (0, Err(error));
                }
                Err(error) => break (before, Err(error)),
            }
            if let Some(at) = memchr::memrchr(b'\n', &buffer[before..*filled]) {
                break (before + at + 1, Ok(true));
            }
        };
        // The decoder could judge only what a pipe had sent at first.
        let unjudged = (BINARY_PROBE as u64).saturating_sub(*offset).min(whole as u64) as usize;
        if !self.decoding.plain && bounded_input::is_binary(&buffer[..unjudged]) {
            source.binary.store(true, Ordering::Relaxed);
        }
        let wanted = self.wanted_of(&source.path, true);
        steps.extend(self.check_encoding(&buffer[..whole], || source.path.clone()));
        let hits = if whole > 16 * CHUNK {
            let rest = buffer[whole..*filled].to_vec();
            let mut block = std::mem::replace(buffer, rest);
            block.truncate(whole);
            scratch.scanner.scan_owned(Bytes::Owned(block), wanted)
        } else {
            let hits = scratch.scanner.scan(&buffer[..whole], wanted);
            buffer.copy_within(whole..*filled, 0);
            hits
        };
        steps.push(self.found(&source, *offset, whole, hits));
        *offset += whole as u64;
        *filled -= whole;
        match outcome {
            Ok(true) => steps.push(Step::Task(Task::Stream(source, stream))),
            Ok(false) => {}
            Err(error) => steps.push(Step::Output(broken(source, &error))),
        }
    }
}

/// Makes sure that a good read fits after the first `filled` bytes.
fn make_room(buffer: &mut Vec<u8>, filled: usize) -> io::Result<()> {
    if buffer.len() - filled < CHUNK / 4 {
        if filled > LONGEST_STREAMED_LINE || buffer.try_reserve(CHUNK).is_err() {
            return Err(io::Error::other(
                "a line is longer than 1.5 GiB or than memory allows; search it as a plain file",
            ));
        }
        buffer.resize(buffer.len() + CHUNK, 0);
    }
    Ok(())
}
