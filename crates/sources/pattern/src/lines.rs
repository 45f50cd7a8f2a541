//! The lines of a block that match, found without looking at each line.

use std::borrow::Cow;
use std::io;

use bounded_base::Deadline;
use memchr::{memchr, memrchr};

use crate::engine::{Candidate, Engine};
use crate::pattern::Pattern;

/// An automaton searches about this much at a time, so that even a slow one keeps the deadline.
const WINDOW: usize = 64 << 10;
/// For the same reason, the clock is read after this many lines that were tried one by one.
const TRIES_PER_CHECK: u32 = 16;

/// Finding where a line starts takes time that a count does not need, so that is left to the caller.
#[derive(Clone, Copy, Debug)]
pub struct MatchingLine {
    /// Some place in the line, or its end.
    pub inside: usize,
    /// Where its newline is, or else the end of the block.
    pub end: usize,
}

pub struct Lines<'a> {
    pattern: &'a Pattern,
    block: &'a [u8],
    deadline: Deadline,
    /// The whole lines that are being searched, where they start, and how far that has got in them.
    window: Cow<'a, [u8]>,
    base: usize,
    from: usize,
    tries: u32,
}

impl Pattern {
    /// The matching lines of `block`. An error is a deadline that passed, or too much backtracking.
    pub fn lines<'a>(&'a self, block: &'a [u8], deadline: Deadline) -> Lines<'a> {
        Lines { pattern: self, block, deadline, window: Cow::default(), base: 0, from: 0, tries: 0 }
    }
}

impl Lines<'_> {
    fn next_window(&mut self) -> io::Result<()> {
        if self.base > 0 {
            self.deadline.check()?;
        }
        let rest = &self.block[self.base..];
        self.window = match &self.pattern.engines[..] {
            [engine] if engine.runs_regex_on_blocks() => {
                let newline = rest.get(WINDOW..).and_then(|beyond| memchr(b'\n', beyond));
                self.pattern.prepared(newline.map_or(rest, |at| &rest[..=WINDOW + at]))
            }
            _ => rest.into(),
        };
        Ok(())
    }

    #[inline]
    pub fn next_line(&mut self) -> io::Result<Option<MatchingLine>> {
        loop {
            if self.from >= self.window.len() {
                self.base += std::mem::take(&mut self.window).len();
                self.from = 0;
                if self.base == self.block.len() {
                    return Ok(None);
                }
                self.next_window()?;
            }
            let rest = &self.window[self.from..];
            let candidate = match &self.pattern.engines[..] {
                [] => None,
                [only] => Engine::candidate(only, rest),
                _ => Some(Candidate { at: 0, certain: false }),
            };
            // An empty match after the last newline is in no line.
            let Some(Candidate { at, certain }) =
                candidate.filter(|found| found.at < rest.len() || !rest.ends_with(b"\n"))
            else {
                self.from = self.window.len();
                continue;
            };
            let end = memchr(b'\n', &rest[at..]).map_or(rest.len(), |length| at + length);
            let offset = self.base + self.from;
            self.from += end + 1;
            if !certain {
                self.tries += 1;
                if self.tries.is_multiple_of(TRIES_PER_CHECK) {
                    self.deadline.check()?;
                }
                let start = memrchr(b'\n', &rest[..at]).map_or(0, |newline| newline + 1);
                if !self.pattern.matches_line(&rest[start..end])? {
                    continue;
                }
            }
            return Ok(Some(MatchingLine { inside: offset + at, end: offset + end }));
        }
    }
}
