//! `--match` alone: the lines that match, with their numbers. A file is searched on all cores.

use std::io;
use std::ops::Range;

use bounded_base::Deadline;
use bounded_base::view::{Result, Row, Sink};
use bounded_input::Chunk;
use bounded_parallel::PerThread;
use bounded_pattern::Pattern;

use super::input::Input;
use super::request::Request;

/// A chunk that waits its turn remembers this many matches. With more, it is searched again if
/// they are to be shown, so that memory does not depend on the pattern.
const MOST_REMEMBERED: usize = 8192;

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let every_line;
    let pattern = match &request.pattern {
        Some(pattern) => pattern,
        None => {
            every_line = Pattern::of_flag(b"").expect("the empty pattern is valid");
            &every_line
        }
    };
    // A stream's reads keep the deadline, and what has arrived by then must still be searched.
    let deadline = if input.region.is_some() { input.deadline } else { Deadline::default() };
    let search = Search { request, pattern, deadline };
    let mut printer = Printer { search, sink, newlines: 0, label: String::new() };
    let mut from = 0;
    if let (Some(restart), Some(_)) = (input.restart, &input.region) {
        (from, printer.newlines) = (restart.offset, restart.line - 1);
    }
    let copies = PerThread::new(pattern.clone());
    input.each_chunk(
        from,
        |lines| Search { pattern: &copies.get(), ..search }.inspect(lines),
        |chunk, found| printer.take(&chunk, found?),
    )
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub request: &'a Request<'a>,
    pub pattern: &'a Pattern,
    pub deadline: Deadline,
}

/// What a chunk holds.
struct Found {
    newlines: u64,
    matches: u64,
    /// The first of the lines that match, without their newlines.
    lines: Vec<Range<u32>>,
}

impl Search<'_> {
    fn inspect(self, bytes: &[u8]) -> io::Result<Found> {
        self.deadline.check()?;
        let newlines = bytecount::count(bytes, b'\n') as u64;
        let mut lines = Vec::new();
        let matches = self.first_pass(bytes, |line| {
            if lines.len() < MOST_REMEMBERED {
                lines.push(line.start as u32..line.end as u32);
            }
        })?;
        Ok(Found { newlines, matches, lines })
    }

    /// As [`Self::each_match`], and looks for what may hide other matches.
    pub fn first_pass(self, bytes: &[u8], take: impl FnMut(Range<usize>)) -> io::Result<u64> {
        let matches = self.each_match(bytes, take)?;
        self.request.check_doubts(bytes, |other| {
            self.each_match(other, drop).is_ok_and(|others| others > matches)
        });
        Ok(matches)
    }

    /// Gives `take` each line that matches, and returns how many did.
    fn each_match(self, bytes: &[u8], mut take: impl FnMut(Range<usize>)) -> io::Result<u64> {
        let (mut lines, mut matches) = (self.pattern.lines(bytes, self.deadline), 0);
        while let Some(line) = lines.next_line()? {
            take(memchr::memrchr(b'\n', &bytes[..line.inside]).map_or(0, |at| at + 1)..line.end);
            matches += 1;
        }
        Ok(matches)
    }
}

struct Printer<'a> {
    search: Search<'a>,
    sink: &'a mut dyn Sink,
    /// The lines before the next chunk.
    newlines: u64,
    label: String,
}

impl Printer<'_> {
    fn take(&mut self, chunk: &Chunk<'_>, mut found: Found) -> Result<()> {
        let mut number = self.newlines + 1;
        self.newlines += found.newlines + u64::from(!chunk.bytes.ends_with(b"\n"));
        if chunk.clipped {
            self.sink.damage(format!(
                "only the first 16 MiB of line {number} were read; bsearch reads any line"
            ));
        }
        if self.sink.counted(found.matches) {
            return Ok(());
        }
        if found.matches > found.lines.len() as u64 {
            found.lines.clear();
            self.search.each_match(chunk.bytes, |line| {
                found.lines.push(line.start as u32..line.end as u32)
            })?;
        }
        let mut counted = 0;
        for line in found.lines {
            let (start, end) = (line.start as usize, line.end as usize);
            number += bytecount::count(&chunk.bytes[counted..start], b'\n') as u64;
            self.label.clear();
            self.label.extend([itoa::Buffer::new().format(number), ":"]);
            self.sink.row(Row {
                label: &self.label,
                text: &chunk.bytes[start..end],
                line: Some(number),
                restart: Some(chunk.offset + start as u64),
                ..Row::default()
            })?;
            (counted, number) = (end + 1, number + 1);
        }
        Ok(())
    }
}
