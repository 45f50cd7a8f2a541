//! The three ways to cut a large input into blocks of whole lines.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bounded_input::{BINARY_PROBE, CHUNK, LineChunk, OVERHANG, Region};
use bounded_parallel::Step;

use super::event::{Source, Steps, Stream, Task};
use super::scan::{Reading, Scanner};
use super::search::{Scratch, Search};
use crate::large::{self, Spool};

impl Search<'_> {
    /// A plain file, whose chunks threads search side by side: the lines that start in `range`.
    pub(super) fn chunk(
        &self,
        Scratch { scanner, buffer }: &mut Scratch,
        source: &Arc<Source>,
        region: &Region,
        range: Range<u64>,
        steps: &mut Steps,
    ) -> io::Result<()> {
        self.decoding.deadline.check()?;
        let LineChunk { offset, lines, unfinished } = region.lines_starting_in(range, buffer)?;
        let wanted = self.wanted_of_block(source);
        if !lines.is_empty()
            && !self.report(scanner, source, (offset, lines), scanner.scan(lines, wanted), steps)
        {
            return Ok(());
        }
        if !unfinished.is_empty() {
            let offset = offset + lines.len() as u64;
            let len = region.len.min(self.most_bytes.saturating_add(OVERHANG as u64));
            let line = large::line_at(&Region { len, ..region.clone() }, offset)?;
            let hits = scanner.scan_line(line.clone(), wanted);
            self.report(scanner, source, (offset, &line), hits, steps);
        }
        Ok(())
    }

    /// Input that can only be read from start to end. Each step reads once and searches the lines
    /// that this completes, so that rows come as input does.
    pub(super) fn stream(
        &self,
        scanner: &Scanner,
        source: &Arc<Source>,
        mut stream: Box<Stream>,
        steps: &mut Steps,
    ) -> io::Result<()> {
        let offset = stream.offset();
        let mut long_line = Spool::default();
        let mut looked_at = 0;
        let (length, outcome) = loop {
            let fresh = &stream.unread()[looked_at..];
            // A long line is a block by itself.
            let find = if long_line.len > 0 { memchr::memchr } else { memchr::memrchr };
            if let Some(at) = find(b'\n', fresh) {
                break (looked_at + at + 1, Ok(true));
            }
            looked_at += fresh.len();
            if looked_at > CHUNK {
                long_line.add(stream.take(std::mem::take(&mut looked_at)))?;
            }
            match stream.fill_by(CHUNK) {
                Ok(true) => {}
                // What came before damage is searched, but a line that time cut short is not one.
                Err(error) if error.kind() == io::ErrorKind::TimedOut => return Err(error),
                end => break (looked_at, end),
            }
        };
        let taken = &*stream.take(length);
        let wanted = self.wanted_of_block(source);
        let line;
        let (block, hits) = if long_line.len > 0 {
            long_line.add(taken)?;
            line = long_line.finish()?;
            (&line[..], scanner.scan_line(line.clone(), wanted))
        } else {
            (taken, scanner.scan(taken, wanted))
        };
        self.judge_binary(source, offset, block);
        if self.report(scanner, source, (offset, block), hits, steps) && outcome? {
            steps.push(Step::Task(Task::Stream(source.clone(), stream)));
        }
        Ok(())
    }

    /// A text that is at hand in one piece.
    pub(super) fn whole(
        &self,
        scanner: &Scanner,
        source: &Arc<Source>,
        mut reading: Box<Reading>,
        steps: &mut Steps,
    ) -> io::Result<()> {
        self.decoding.deadline.check()?;
        let start = reading.at;
        let hits = scanner.scan_next(&mut reading, self.wanted_of_block(source));
        let block = &reading.text[start..reading.at];
        self.judge_binary(source, start as u64, block);
        let goes_on = self.report(scanner, source, (start as u64, block), hits, steps);
        if goes_on && reading.at < reading.text.len() {
            steps.push(Step::Task(Task::Whole(source.clone(), reading)));
        }
        Ok(())
    }

    /// The decoder could judge only what a pipe had sent at first.
    fn judge_binary(&self, source: &Source, offset: u64, block: &[u8]) {
        let unjudged = (BINARY_PROBE as u64).saturating_sub(offset).min(block.len() as u64);
        if !self.decoding.plain && bounded_input::is_binary(&block[..unjudged as usize]) {
            source.binary.store(true, Ordering::Relaxed);
        }
    }
}
