//! Searches one block of whole lines.

use std::ops::Range;

use bounded_outline::Language;
use bounded_pattern::Pattern;

use crate::args::Context;
use crate::long_line::Bytes;

/// More candidates than a summary shows.
pub(crate) const MOST_DEFINITIONS: usize = 8;

/// What is wanted of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wanted<'a> {
    /// How many rows to keep; past them, lines are only counted.
    pub rows: u64,
    /// Stop after this many selected lines.
    pub most: u64,
    /// Each match is a row, rather than each line.
    pub parts: bool,
    pub context: Context,
    /// Other blocks of the same file follow, which need its count of lines and its edges as context.
    pub among_others: bool,
    pub definitions: Option<(Language, &'a [u8])>,
}

/// A line that may be shown.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Newlines before it in the block.
    pub index: u64,
    /// Where it starts in the block, and where it is in [`Hits::text`], without its newline.
    pub offset: usize,
    pub kept: Range<usize>,
    pub selected: bool,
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
    pub selected: u64,
    pub rows: u64,
    /// These two are counted only among others.
    pub newlines: u64,
    pub last_selected: u64,
    /// The first selected lines, and every line that might be context for one here or nearby.
    pub lines: Vec<Line>,
    pub text: Bytes,
    pub definitions: Vec<Definition>,
}

/// One thread's searcher.
pub(crate) struct Scanner {
    /// A copy of its own, so that threads do not share the regex engine's caches.
    pattern: Pattern,
    invert: bool,
}

impl Scanner {
    pub fn new(pattern: &Pattern, invert: bool) -> Self {
        Self { pattern: pattern.clone(), invert }
    }

    pub fn scan(&mut self, block: &[u8], wanted: Wanted<'_>) -> Hits {
        let (mut hits, text) = self.find(block, wanted, true);
        hits.text = Bytes::Owned(text);
        hits
    }

    /// The same for a block that is too large to copy from, and so is kept as it is.
    pub fn scan_owned(&mut self, block: Bytes, wanted: Wanted<'_>) -> Hits {
        let (mut hits, _) = self.find(&block, wanted, false);
        if !hits.lines.is_empty() {
            hits.text = block;
        }
        hits
    }

    fn find(&mut self, block: &[u8], wanted: Wanted<'_>, copy: bool) -> (Hits, Vec<u8>) {
        let edges = wanted.among_others && wanted.rows > 0;
        let mut collector = Collector {
            block,
            wanted,
            pattern: &self.pattern,
            hits: Hits::default(),
            copy: copy.then(Vec::new),
            kept_until: 0,
            after_left: if edges { wanted.context.after } else { 0 },
            counted: (0, 0),
            last_start: 0,
        };
        let mut lines = self.pattern.lines(block, bounded_base::Deadline::default());
        let mut from = 0;
        while from < block.len() && collector.hits.selected < wanted.most {
            let found = lines.next_line().ok().flatten();
            let start_of = |at| memchr::memrchr(b'\n', &block[..at]).map_or(0, |at| at + 1);
            let start = found.map_or(block.len(), |line| start_of(line.inside));
            while self.invert && from < start && collector.hits.selected < wanted.most {
                let end = memchr::memchr(b'\n', &block[from..]).map_or(block.len(), |at| from + at);
                collector.matched(from..end);
                from = end + 1;
            }
            let Some(found) = found else { break };
            if !self.invert {
                collector.matched(start..found.end);
            }
            from = found.end + 1;
        }
        collector.keep_context(block.len(), if edges { wanted.context.before } else { 0 });
        if wanted.among_others {
            collector.hits.last_selected = collector.index_at(collector.last_start);
            collector.hits.newlines = collector.index_at(block.len());
        }
        (collector.hits, collector.copy.unwrap_or_default())
    }
}

struct Collector<'a> {
    block: &'a [u8],
    wanted: Wanted<'a>,
    pattern: &'a Pattern,
    hits: Hits,
    copy: Option<Vec<u8>>,
    /// Lines before this offset are kept or passed over.
    kept_until: usize,
    after_left: u64,
    /// An offset, and the newlines before it.
    counted: (usize, u64),
    last_start: usize,
}

impl Collector<'_> {
    fn index_at(&mut self, offset: usize) -> u64 {
        let (known, newlines) = self.counted;
        let between =
            bytecount::count(&self.block[known.min(offset)..known.max(offset)], b'\n') as u64;
        self.counted =
            (offset, if offset < known { newlines - between } else { newlines + between });
        self.counted.1
    }

    fn keep(&mut self, line: Range<usize>, selected: bool) {
        let kept = match &mut self.copy {
            Some(copy) => {
                copy.extend_from_slice(&self.block[line.clone()]);
                copy.len() - line.len()..copy.len()
            }
            None => line.clone(),
        };
        let index = self.index_at(line.start);
        self.kept_until = self.block.len().min(line.end + 1);
        self.counted = (self.kept_until, index + u64::from(line.end < self.block.len()));
        self.hits.lines.push(Line { index, offset: line.start, kept, selected });
    }

    fn keep_next_line(&mut self) {
        let rest = &self.block[self.kept_until..];
        let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.keep(self.kept_until..self.kept_until + length, false);
    }

    /// Keeps what is owed after the last selected line, and `before` lines up to `next`.
    fn keep_context(&mut self, next: usize, before: u64) {
        while self.after_left > 0 && self.kept_until < next {
            self.after_left -= 1;
            self.keep_next_line();
        }
        if before > 0 && self.kept_until < next {
            let newline = memchr::memrchr_iter(b'\n', &self.block[self.kept_until..next - 1])
                .nth(before as usize - 1);
            self.kept_until += newline.map_or(0, |at| at + 1);
            while self.kept_until < next {
                self.keep_next_line();
            }
        }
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
}

impl Collector<'_> {
    fn matched(&mut self, line: Range<usize>) {
        let start = line.start;
        let rows = if self.wanted.parts {
            self.pattern.matches(&self.block[line.clone()]).count() as u64
        } else {
            1
        };
        if self.hits.rows < self.wanted.rows {
            self.keep_context(start, self.wanted.context.before);
            self.keep(line.clone(), true);
            self.after_left = self.wanted.context.after;
        }
        self.hits.selected += 1;
        self.hits.rows += rows;
        self.last_start = start;
        if let Some((language, name)) = self.wanted.definitions
            && let Some(strength) =
                bounded_outline::definition_strength(language, self.block, line.clone(), name)
        {
            self.consider_definition(line, strength);
        }
    }
}
