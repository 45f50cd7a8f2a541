//! The lines that were kept.

use std::ops::Range;

use super::tally::Tally;

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: u64,
    pub(crate) text: &'a [u8],
    pub(crate) omitted_bytes: u64,
}

impl Line<'_> {
    /// At most the first `bytes` of the line, cut between characters.
    pub(crate) fn clipped(self, bytes: usize) -> Self {
        if self.text.len() <= bytes {
            return self;
        }
        let end = bounded_base::escape::boundary(self.text, bytes);
        let omitted_bytes = self.omitted_bytes + (self.text.len() - end) as u64;
        Self { text: &self.text[..end], omitted_bytes, ..self }
    }
}

struct Entry {
    number: u64,
    text: Range<u32>,
    omitted_bytes: u64,
}

/// Lines in order, among them the first and the last of the stream.
#[derive(Default)]
pub(crate) struct Sample {
    text: Vec<u8>,
    entries: Vec<Entry>,
    /// The lines that were not kept.
    pub(crate) skipped: Tally,
}

impl Sample {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn line(&self, index: usize) -> Line<'_> {
        let Entry { number, ref text, omitted_bytes } = self.entries[index];
        Line { number, text: &self.text[text.start as usize..text.end as usize], omitted_bytes }
    }

    /// The index of the line with this number, if it was kept.
    pub(crate) fn index_of(&self, number: u64) -> Option<usize> {
        self.entries.binary_search_by_key(&number, |entry| entry.number).ok()
    }

    /// Whether the line directly follows the one kept before it.
    pub(crate) fn is_adjacent(&self, index: usize) -> bool {
        index > 0 && self.entries[index - 1].number + 1 == self.entries[index].number
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The number of the line after the last one kept.
    pub(super) fn end_line(&self) -> u64 {
        self.entries.last().map_or(0, |entry| entry.number + 1)
    }

    pub(super) fn add(&mut self, Line { number, text, omitted_bytes }: Line) {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        self.entries.push(Entry { number, text: start..self.text.len() as u32, omitted_bytes });
    }
}
