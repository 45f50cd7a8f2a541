//! `-U`: from matches that may span lines to the lines that they cover.

use std::io;
use std::ops::Range;

use bounded_pattern::{MatchingLine, Pattern};
use memchr::{memchr, memrchr};

/// Past this many, the matches in one line are kept only if each is a row.
const MOST_PARTS: usize = 10_000;

/// The matches of one text, which blocks of it take in turn.
#[derive(Debug, Default)]
pub(crate) struct Spans {
    /// Where the search goes on.
    from: usize,
    found: u64,
    /// A match that reaches beyond the last block.
    pending: Option<Range<usize>>,
}

/// The lines of a block that matches touch.
#[derive(Debug, Default)]
pub(crate) struct Covered {
    /// Each line, and where its parts start in `parts`.
    lines: Vec<(Range<usize>, usize)>,
    /// What the matches cover, from the start of their line.
    parts: Vec<Range<usize>>,
    /// How many matches start in the block.
    pub matches: u64,
}

impl Covered {
    pub fn lines(&self) -> impl Iterator<Item = MatchingLine> {
        self.lines.iter().map(|(line, _)| MatchingLine { inside: line.start, end: line.end })
    }

    /// The parts of the line that starts at `offset`.
    pub fn parts_of(&self, offset: usize) -> &[Range<usize>] {
        let start_of = |at: usize| self.lines.get(at).map_or(self.parts.len(), |(_, start)| *start);
        let at = self.lines.binary_search_by_key(&offset, |(line, _)| line.start);
        at.map_or(&[], |at| &self.parts[start_of(at)..start_of(at + 1)])
    }

    /// Adds a match. A newline belongs to the line that it ends.
    fn add(&mut self, block: &[u8], mut found: Range<usize>, every_part: bool) {
        loop {
            let from = self.lines.last().map_or(0, |(line, _)| line.end + 1);
            if found.start >= from {
                let start =
                    memrchr(b'\n', &block[from..found.start]).map_or(from, |at| from + at + 1);
                let end =
                    memchr(b'\n', &block[found.start..]).map_or(block.len(), |at| found.start + at);
                self.lines.push((start..end, self.parts.len()));
            }
            let (line, first_part) = &self.lines[self.lines.len() - 1];
            let part = found.start - line.start..found.end.min(line.end) - line.start;
            if !part.is_empty() && (every_part || self.parts.len() - first_part < MOST_PARTS) {
                self.parts.push(part);
            }
            found.start = line.end + 1;
            if found.is_empty() {
                return;
            }
        }
    }
}

impl Spans {
    /// Adds to `covered` what the first `most` matches in `text` touch of `block`.
    pub fn cover(
        &mut self,
        pattern: &Pattern,
        text: &[u8],
        block: Range<usize>,
        most: u64,
        every_part: bool,
        covered: &mut Covered,
    ) -> io::Result<()> {
        let lines = &text[block.clone()];
        // An empty match at the very end is in the last line, unless a newline has ended that.
        let end = block.end + usize::from(lines.last().is_some_and(|&last| last != b'\n'));
        while let Some(found) = self.next(pattern, text, most)? {
            if found.start < end && (found.start >= block.start || found.end > block.start) {
                covered.matches += u64::from(found.start >= block.start);
                let inside = |at: usize| at.clamp(block.start, block.end) - block.start;
                covered.add(lines, inside(found.start)..inside(found.end), every_part);
            }
            if found.start >= end || found.end > end {
                self.pending = Some(found);
                break;
            }
        }
        Ok(())
    }

    fn next(
        &mut self,
        pattern: &Pattern,
        text: &[u8],
        most: u64,
    ) -> io::Result<Option<Range<usize>>> {
        if self.pending.is_some() || self.from > text.len() || self.found == most {
            return Ok(self.pending.take());
        }
        let found = pattern.find_at(text, self.from)?;
        self.from = found.as_ref().map_or(usize::MAX, |found| found.end.max(found.start + 1));
        self.found += 1;
        Ok(found)
    }
}
