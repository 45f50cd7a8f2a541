//! The one way to cut a file into chunks, which all cores read and which are handed over in order.

use std::io;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use bounded_parallel::{Job, Step, Steps};

use crate::lines::{Chunk, Lines};
use crate::region::{CHUNK, Region};

/// What is read past a chunk's end, since its last line usually ends there.
pub const OVERHANG: usize = 2 << 10;

/// The lines that start in some range of a file.
#[derive(Debug, Default)]
pub struct LineChunk<'b> {
    /// Where the first starts.
    pub offset: u64,
    /// Whole lines. Only the file's last may lack its newline.
    pub lines: &'b [u8],
    /// The start of a last line that goes on past the overhang, or nothing.
    pub unfinished: &'b [u8],
}

/// Whether to go on to the next chunk, and if not, whether that is a failure.
pub type Flow = ControlFlow<io::Result<()>>;

impl Region {
    /// Reads the lines that start in `range`. Ranges that adjoin give every line once.
    pub fn lines_starting_in<'b>(
        &self,
        range: Range<u64>,
        buffer: &'b mut Vec<u8>,
    ) -> io::Result<LineChunk<'b>> {
        // The byte before the range tells whether a line starts with it.
        let base = range.start.saturating_sub(1);
        let own = (range.end - base) as usize;
        let read = self.read_into(base, own + OVERHANG, buffer)?;
        let (length, bytes) = (read.len(), &buffer[read]);
        let line_after = |from, to| memchr::memchr(b'\n', &bytes[from..to]).map(|at| from + at + 1);
        let Some(start) = (if range.start == 0 { Some(0) } else { line_after(0, own - 1) }) else {
            return Ok(LineChunk { offset: range.end, ..LineChunk::default() });
        };
        let offset = base + start as u64;
        let is_last = base + length as u64 == self.len;
        if let Some(end) = line_after(own - 1, length).or(is_last.then_some(length)) {
            return Ok(LineChunk { offset, lines: &bytes[start..end], unfinished: &[] });
        }
        let whole = memchr::memrchr(b'\n', &bytes[start..own]).map_or(0, |at| at + 1);
        let (lines, unfinished) = bytes[start..].split_at(whole);
        Ok(LineChunk { offset, lines, unfinished })
    }

    /// Each chunk of `range` goes to `inspect` on the thread that read it, and then with the
    /// finding to `take`, in order, until that breaks.
    pub fn each_chunk<T: Send>(
        &self,
        range: Range<u64>,
        inspect: impl Fn(&[u8]) -> T + Sync,
        mut take: impl FnMut(&[u8], T) -> Flow + Send,
    ) -> io::Result<()> {
        let read = |range: Range<u64>, buffer: &mut Vec<u8>| {
            let read = self.read_into(range.start, (range.end - range.start) as usize, buffer)?;
            Ok((inspect(&buffer[read.clone()]), read))
        };
        self.in_chunks(range, true, read, |buffer, (finding, read)| take(&buffer[read], finding))
    }

    /// The same with chunks of whole lines, from the line at offset `from` to the end. A line past
    /// [`Lines::LONGEST`] comes by itself, clipped, and `take` is told so.
    pub fn each_chunk_of_lines<T: Send>(
        &self,
        from: u64,
        inspect: impl Fn(&[u8]) -> T + Sync,
        mut take: impl FnMut(Chunk<'_>, T) -> Flow + Send,
    ) -> io::Result<()> {
        let read = |range: Range<u64>, buffer: &mut Vec<u8>| {
            let LineChunk { offset, lines, unfinished } = self.lines_starting_in(range, buffer)?;
            let (address, length) = (lines.as_ptr().addr(), lines.len());
            let (unfinished, finding) = (!unfinished.is_empty(), inspect(lines));
            let start = address.saturating_sub(buffer.as_ptr().addr());
            Ok((offset, start..start + length, unfinished, finding))
        };
        self.in_chunks(
            from..self.len,
            true,
            read,
            |buffer, (offset, lines, unfinished, finding)| {
                let next = offset + lines.len() as u64;
                if !lines.is_empty() {
                    take(Chunk { offset, bytes: &buffer[lines], clipped: false }, finding)?;
                }
                if !unfinished {
                    return ControlFlow::Continue(());
                }
                // Long lines are read here, one at a time, so that memory does not grow with the cores.
                match Lines::new(self.reader(next)).next_line() {
                    Ok(Some(line)) => {
                        take(Chunk { offset: next, ..line.into() }, inspect(line.text))
                    }
                    end => ControlFlow::Break(end.map(drop)),
                }
            },
        )
    }

    /// Gives `take` the length of each chunk of `range` and the newlines in it.
    pub(crate) fn count_chunks(
        &self,
        range: Range<u64>,
        mut take: impl FnMut(u64, u64) -> Flow + Send,
    ) -> io::Result<()> {
        let read = |range: Range<u64>, buffer: &mut Vec<u8>| {
            let read = self.read_into(range.start, (range.end - range.start) as usize, buffer)?;
            Ok((read.len() as u64, bytecount::count(&buffer[read], b'\n') as u64))
        };
        self.in_chunks(range, false, read, |_, (length, newlines)| take(length, newlines))
    }

    fn in_chunks<T: Send>(
        &self,
        range: Range<u64>,
        keeps_bytes: bool,
        read: impl Fn(Range<u64>, &mut Vec<u8>) -> io::Result<T> + Sync,
        mut take: impl FnMut(&[u8], T) -> Flow + Send,
    ) -> io::Result<()> {
        let job = Chunks { read, keeps_bytes, spare: Mutex::default() };
        let all = range.start..range.end.min(self.len);
        let mut outcome = Ok(());
        let steps = if all.is_empty() { Vec::new() } else { vec![Step::Task(all)] };
        bounded_parallel::run(&job, steps, |(buffer, finding)| {
            let flow = match finding {
                Ok(finding) => take(&buffer, finding),
                Err(error) => ControlFlow::Break(Err(error)),
            };
            if keeps_bytes {
                job.spare.lock().unwrap_or_else(PoisonError::into_inner).push(buffer);
            }
            flow.map_break(|end| outcome = end)
        });
        outcome
    }
}

struct Chunks<F> {
    read: F,
    /// A chunk waits for its turn with its bytes, and not only with what was found in them.
    keeps_bytes: bool,
    /// Buffers to use again, since a fresh one costs a page fault for every 4 KiB.
    spare: Mutex<Vec<Vec<u8>>>,
}

impl<T: Send, F: Fn(Range<u64>, &mut Vec<u8>) -> io::Result<T> + Sync> Job for Chunks<F> {
    type Task = Range<u64>;
    type Output = (Vec<u8>, io::Result<T>);
    type Scratch = Vec<u8>;

    fn scratch(&self) -> Vec<u8> {
        Vec::new()
    }

    fn work(&self, scratch: &mut Vec<u8>, range: Range<u64>, steps: &mut Steps<Self>) {
        if range.end - range.start > CHUNK as u64 {
            return steps.extend(bounded_parallel::divide(range, CHUNK as u64).map(Step::Task));
        }
        if !self.keeps_bytes {
            return steps.push(Step::Output((Vec::new(), (self.read)(range, scratch))));
        }
        let mut buffer =
            self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        let finding = (self.read)(range, &mut buffer);
        steps.push(Step::Output((buffer, finding)));
    }

    /// Bytes that are read far ahead would have left the cache when their turn comes.
    fn most_ahead(&self) -> usize {
        bounded_parallel::threads() * if self.keeps_bytes { 4 } else { 128 }
    }
}
