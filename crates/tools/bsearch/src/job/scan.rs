//! Searches one block of whole lines.

use std::io;
use std::ops::Range;

use bounded_base::Deadline;
use bounded_input::CHUNK;
use bounded_outline::Language;
use bounded_pattern::{MatchingLine, Pattern};
use bytes::Bytes;
use memchr::{memchr, memrchr};

use super::spans::{Covered, Spans};
use crate::query::Query;

/// More candidates than a summary shows.
pub(crate) const MOST_DEFINITIONS: usize = 8;

/// How much of a block's text its hits carry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Keep {
    #[default]
    SelectedLines,
    /// Other lines may be shown too, and a block without hits can be read again.
    BlockWithHits,
    Block,
}

/// What is wanted of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted<'a> {
    /// How many rows to keep; past them, lines are only counted.
    pub rows: u64,
    /// Stop after this many selected lines.
    pub most: u64,
    /// Each match is a row, rather than each line.
    pub parts: bool,
    pub keep: Keep,
    /// Other blocks of the same file follow, which need its count of lines.
    pub among_others: bool,
    pub definitions: Option<(Language, &'a [u8])>,
}

/// A selected line.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Newlines before it in the block.
    pub index: u64,
    /// Where it starts in the block, and where it is in [`Hits::text`], without its newline.
    pub offset: usize,
    pub kept: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub index: u64,
    pub strength: u8,
    pub text: Vec<u8>,
}

/// What a block holds.
#[derive(Debug, Default)]
pub(crate) struct Hits {
    /// How much of the block this is about: all of it, unless the search failed.
    pub length: usize,
    pub failure: Option<io::Error>,
    pub selected: u64,
    pub rows: u64,
    /// These two are counted only among others.
    pub newlines: u64,
    pub last_selected: u64,
    /// The first selected lines.
    pub lines: Vec<Line>,
    pub text: Bytes,
    /// Where matches can span lines, a line does not tell by itself where they are in it.
    pub covered: Option<Covered>,
    pub definitions: Vec<Definition>,
}

/// A text that is at hand in one piece, and how far it has been searched.
pub(crate) struct Reading {
    pub text: Bytes,
    pub at: usize,
    pub spans: Spans,
}

/// One thread's searcher.
pub(crate) struct Scanner {
    /// A copy of its own, so that threads do not share the regex engine's caches.
    pattern: Pattern,
    query: Query,
    deadline: Deadline,
}

impl Scanner {
    pub fn new(pattern: &Pattern, query: Query, deadline: Deadline) -> Self {
        Self { pattern: pattern.clone(), query, deadline }
    }

    pub fn scan(&self, block: &[u8], wanted: Wanted<'_>) -> Hits {
        let mut hits = self.find(block, 0..block.len(), &mut Spans::default(), wanted);
        if wanted.keep == Keep::SelectedLines {
            let mut text = Vec::with_capacity(hits.lines.iter().map(|line| line.kept.len()).sum());
            for line in &mut hits.lines {
                let start = text.len();
                text.extend_from_slice(&block[line.kept.clone()]);
                line.kept = start..text.len();
            }
            hits.text = text.into();
        } else if wanted.keep == Keep::Block || !hits.lines.is_empty() {
            hits.text = Bytes::copy_from_slice(block);
        }
        hits
    }

    /// Searches the next block of `reading`, of which nothing is copied.
    pub fn scan_next(&self, reading: &mut Reading, wanted: Wanted<'_>) -> Hits {
        let Reading { text, at, spans } = reading;
        let newline = text.get(*at + CHUNK..).and_then(|beyond| memchr(b'\n', beyond));
        let block = *at..newline.map_or(text.len(), |length| *at + CHUNK + length + 1);
        *at = block.end;
        let mut hits = self.find(text, block.clone(), spans, wanted);
        if wanted.keep == Keep::Block || !hits.lines.is_empty() {
            hits.text = text.slice(block);
        }
        hits
    }

    /// The same for one line that is too long to copy.
    pub fn scan_line(&self, line: Bytes, wanted: Wanted<'_>) -> Hits {
        let mut hits = self.find(&line, 0..line.len(), &mut Spans::default(), wanted);
        if wanted.keep == Keep::Block || !hits.lines.is_empty() {
            hits.text = line;
        }
        hits
    }

    fn find(
        &self,
        text: &[u8],
        range: Range<usize>,
        spans: &mut Spans,
        wanted: Wanted<'_>,
    ) -> Hits {
        let block = &text[range.clone()];
        let mut collector = Collector {
            block,
            wanted,
            pattern: &self.pattern,
            covered: None,
            hits: Hits { length: block.len(), ..Hits::default() },
            counted: (0, 0),
            last: MatchingLine { inside: 0, end: 0 },
        };
        let (outcome, covered);
        if self.pattern.spans_lines() {
            let mut found = Covered::default();
            let parts = wanted.parts;
            outcome =
                spans.cover(&self.pattern, text, range, self.query.most_matches, parts, &mut found);
            covered = Some(found);
            collector.covered = covered.as_ref();
            let mut lines = covered.iter().flat_map(Covered::lines);
            let _ = collector.select(self.query.invert && outcome.is_ok(), || Ok(lines.next()));
        } else {
            covered = None;
            let mut lines = self.pattern.lines(block, self.deadline);
            outcome = collector.select(self.query.invert, || lines.next_line());
        }
        let mut hits = collector.finish(outcome);
        if let Some(covered) = &covered
            && self.query.counts_matches
        {
            hits.rows = covered.matches;
        }
        hits.covered = covered;
        hits
    }
}

struct Collector<'a> {
    block: &'a [u8],
    wanted: Wanted<'a>,
    pattern: &'a Pattern,
    covered: Option<&'a Covered>,
    hits: Hits,
    /// An offset, and the newlines before it.
    counted: (usize, u64),
    last: MatchingLine,
}

impl Collector<'_> {
    fn select(
        &mut self,
        invert: bool,
        mut next_match: impl FnMut() -> io::Result<Option<MatchingLine>>,
    ) -> io::Result<()> {
        let (block, mut from) = (self.block, 0);
        while self.hits.selected < self.wanted.most {
            let found = next_match()?;
            if invert {
                let until = found.map_or(block.len(), |line| self.line_start(from, line));
                while from < until && self.hits.selected < self.wanted.most {
                    let end = memchr(b'\n', &block[from..]).map_or(block.len(), |at| from + at);
                    self.take(from, MatchingLine { inside: from, end });
                    from = end + 1;
                }
            } else if let Some(line) = found {
                self.take(from, line);
            }
            let Some(line) = found else { break };
            from = line.end + 1;
        }
        Ok(())
    }

    /// `from` is the start of this line or of an earlier one.
    #[inline]
    fn line_start(&self, from: usize, line: MatchingLine) -> usize {
        memrchr(b'\n', &self.block[from..line.inside]).map_or(from, |at| from + at + 1)
    }

    #[inline]
    fn take(&mut self, from: usize, found: MatchingLine) {
        let keeps = self.hits.rows < self.wanted.rows;
        self.hits.selected += 1;
        self.last = found;
        if !keeps && !self.wanted.parts && self.wanted.definitions.is_none() {
            self.hits.rows += 1;
            return;
        }
        let line = self.line_start(from, found)..found.end;
        self.hits.rows += match (self.wanted.parts, self.covered) {
            (false, _) => 1,
            (true, Some(covered)) => covered.parts_of(line.start).len() as u64,
            (true, None) => self.pattern.matches(&self.block[line.clone()]).count() as u64,
        };
        if keeps {
            let index = self.index_at(line.start);
            if line.end < self.block.len() {
                self.counted = (line.end + 1, index + 1);
            } else {
                self.counted = (line.end, index);
            }
            self.hits.lines.push(Line { index, offset: line.start, kept: line.clone() });
        }
        if let Some((language, name)) = self.wanted.definitions
            && let Some(strength) =
                bounded_outline::definition_strength(language, self.block, line.clone(), name)
        {
            self.consider_definition(line, strength);
        }
    }

    #[inline]
    fn index_at(&mut self, offset: usize) -> u64 {
        let (known, newlines) = self.counted;
        if offset != known {
            let between = &self.block[known.min(offset)..known.max(offset)];
            let between = bytecount::count(between, b'\n') as u64;
            let index =
                if offset < known { newlines.saturating_sub(between) } else { newlines + between };
            self.counted = (offset, index);
        }
        self.counted.1
    }

    fn consider_definition(&mut self, line: Range<usize>, strength: u8) {
        const LONGEST_SHOWN: usize = 160;
        let found = &mut self.hits.definitions;
        if found.len() == MOST_DEFINITIONS {
            match found.iter().rposition(|known| known.strength < strength) {
                Some(weaker) => found.remove(weaker),
                None => return,
            };
        }
        let text = &self.block[line.clone()];
        let text =
            text[..bounded_base::escape::boundary(text, LONGEST_SHOWN)].trim_ascii_end().to_vec();
        let index = self.index_at(line.start);
        self.hits.definitions.push(Definition { index, strength, text });
    }

    fn finish(mut self, outcome: io::Result<()>) -> Hits {
        if let Err(error) = outcome {
            let searched = if self.hits.selected > 0 { self.last.end + 1 } else { 0 };
            (self.hits.length, self.hits.failure) = (searched.min(self.block.len()), Some(error));
        }
        if self.wanted.among_others || self.hits.failure.is_some() {
            self.hits.last_selected = self.index_at(self.last.end);
            self.hits.newlines = self.index_at(self.hits.length);
        }
        self.hits
    }
}
