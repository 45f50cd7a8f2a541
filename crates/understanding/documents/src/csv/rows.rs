//! Splits rows into cells.
//!
//! This is not left to the csv crate, whose parser takes a stray quote to open a cell that swallows
//! the rows after it, and cannot go back to read that line as it was meant.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

const LONGEST_ROW: usize = 8 << 20;
const MOST_CELLS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Limit(&'static str);

impl Limit {
    pub fn message(self, line: u64) -> String {
        format!("the row on line {line} passes the limit of {}", self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// CR where rows end in that alone.
    pub line_end: u8,
    /// How many cells the header has, or 0 until it is known.
    pub columns: usize,
}

/// How the quotes of a row were read, where that was not plain to see.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Quoting {
    #[default]
    Clear,
    /// A quote opens a cell and nothing closes it, so it is text.
    Unclosed,
    /// The quotes could hold one cell of many lines, but those lines are rows.
    TakenForText,
    /// The quotes hold one cell of many lines, though those lines could be rows.
    TakenForCell,
}

/// Where a row is.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: usize,
    pub line: u64,
    pub end_line: u64,
}

#[derive(Clone, Default)]
pub struct Record {
    pub span: Span,
    pub quoting: Quoting,
    bytes: Vec<u8>,
    cells: Vec<Range<usize>>,
}

impl Record {
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator {
        self.cells.iter().map(|range| &self.bytes[range.clone()])
    }

    /// A cell that the row lacks is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |range| &self.bytes[range.clone()])
    }

    /// The number of cells up to the last that is not blank.
    #[inline]
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }

    /// Takes a line in which quotes mean nothing.
    #[inline]
    fn split(&mut self, line: &[u8], delimiter: u8) {
        const LOW: u64 = u64::from_ne_bytes([0x7f; 8]);
        self.bytes.clear();
        self.bytes.extend_from_slice(line);
        self.bytes.extend_from_slice(&[!delimiter; 7]);
        self.cells.clear();
        let mut start = 0;
        // Cells are too short for a search to pay for its setup, so eight bytes are tested at once.
        for (index, word) in self.bytes.as_chunks().0.iter().enumerate() {
            let word = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([delimiter; 8]);
            let mut found = !(((word & LOW) + LOW) | word | LOW);
            while found != 0 && self.cells.len() < MOST_CELLS {
                let end = 8 * index + found.trailing_zeros() as usize / 8;
                self.cells.push(start..end);
                (start, found) = (end + 1, found & (found - 1));
            }
        }
        self.cells.push(start..line.len());
    }

    /// Takes the row that `text` starts with, whose quoted cells may hold line breaks, and gives its
    /// length. `None` if more text could change it.
    fn split_quoted(&mut self, text: &[u8], is_all: bool, delimiter: u8) -> Option<usize> {
        self.bytes.clear();
        self.cells.clear();
        self.quoting = Quoting::Clear;
        let cell_end = |from: usize| {
            let end = memchr3(delimiter, b'\n', b'\r', &text[from..]).map(|at| from + at);
            end.or(is_all.then_some(text.len()))
        };
        let mut at = 0;
        loop {
            let start = self.bytes.len();
            // People type `a, "b, c"`.
            let open = at + text[at..].iter().take_while(|&&byte| byte == b' ').count();
            let mut end = cell_end(at)?;
            let mut is_quoted = false;
            if text.get(open) == Some(&b'"') {
                let close = closing_quote(text, open);
                let after = cell_end(close.map_or(text.len(), |close| close + 1))?;
                match close {
                    Some(close) if text[close + 1..after].trim_ascii().is_empty() => {
                        push_unquoted(&text[open + 1..close], &mut self.bytes);
                        (end, is_quoted) = (after, true);
                    }
                    // Text that starts with a quotation, such as `"Hi, you" she said`, keeps it.
                    Some(close) if memchr2(b'\n', b'\r', &text[open..close]).is_none() => {
                        if delimiter != b'\t' {
                            end = after;
                        }
                    }
                    _ => self.quoting = Quoting::Unclosed,
                }
            }
            if !is_quoted {
                self.bytes.extend_from_slice(&text[at..end]);
            }
            self.cells.push(start..self.bytes.len());
            if text.get(end) != Some(&delimiter) || self.cells.len() > MOST_CELLS {
                return Some(end);
            }
            at = end + 1;
        }
    }
}

/// The first quote after `open` that is not doubled.
fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

fn push_unquoted(mut inside: &[u8], bytes: &mut Vec<u8>) {
    while let Some(quote) = memchr(b'"', inside) {
        bytes.extend_from_slice(&inside[..=quote]);
        inside = &inside[quote + 2..];
    }
    bytes.extend_from_slice(inside);
}

/// The rows of some text that starts with one.
pub struct Rows<'t> {
    text: &'t [u8],
    /// Nothing follows the text.
    is_last: bool,
    pub dialect: Dialect,
    /// How many bytes and lines were read.
    pub offset: usize,
    pub line: u64,
    /// The limit that the next row passes.
    pub refusal: Option<Limit>,
}

impl<'t> Rows<'t> {
    pub fn new(text: &'t [u8], is_last: bool, dialect: Dialect, line: u64) -> Self {
        Self { text, is_last, dialect, offset: 0, line, refusal: None }
    }

    /// Reads the next row that is not an empty line. False if the text has no whole one left.
    #[inline]
    pub fn next(&mut self, record: &mut Record) -> bool {
        while let Some(&byte @ (b'\n' | b'\r')) = self.text.get(self.offset) {
            self.line += u64::from(byte == self.dialect.line_end);
            self.offset += 1;
        }
        let rest = &self.text[self.offset..];
        let is_all = self.is_last || rest.len() > LONGEST_ROW;
        let rest = &rest[..rest.len().min(LONGEST_ROW + 1)];
        let line = self.line;
        let length = match memchr3(b'\n', b'\r', b'"', rest) {
            Some(at) if rest[at] == b'"' => self.quoted(rest, is_all, record),
            None if rest.is_empty() || !is_all => None,
            end => {
                let length = end.unwrap_or(rest.len());
                record.split(&rest[..length], self.dialect.delimiter);
                record.quoting = Quoting::Clear;
                Some(length)
            }
        };
        let Some(length) = length else { return false };
        if length > LONGEST_ROW || record.cells.len() > MOST_CELLS {
            self.refusal =
                Some(Limit(if length > LONGEST_ROW { "8 MiB" } else { "20000 columns" }));
            self.line = line;
            return false;
        }
        record.span = Span { start: self.offset, line, end_line: self.line };
        self.offset += length;
        true
    }

    /// Reads a row that has quotes, and decides whether they are quoting or text.
    fn quoted(&mut self, text: &[u8], is_all: bool, record: &mut Record) -> Option<usize> {
        let Dialect { delimiter, columns, line_end } = self.dialect;
        let row = &text[..record.split_quoted(text, is_all, delimiter)?];
        let is_full = |line: &[u8]| {
            columns > 1 && memchr::memchr_iter(delimiter, line).count() + 1 == columns
        };
        let Some(first_end) = memchr2(b'\n', b'\r', row) else {
            // Most programs that write tabs give quotes no meaning.
            let is_misread = record.cells.len() != columns || record.quoting == Quoting::Unclosed;
            if delimiter == b'\t' && is_misread && is_full(row) {
                record.split(row, delimiter);
                record.quoting = Quoting::TakenForText;
            }
            return Some(row.len());
        };
        let lines = || row.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|l| !l.is_empty());
        let (full, all) = (lines().filter(|line| is_full(line)).count(), lines().count());
        let holds_rows = record
            .cells()
            .any(|cell| cell.contains(&delimiter) && memchr2(b'\n', b'\r', cell).is_some());
        let are_rows = match delimiter {
            b'\t' => holds_rows && (2 * full > all || (full > 0 && record.cells.len() != columns)),
            _ => holds_rows && full == all && record.cells.len() != columns,
        };
        if are_rows {
            record.split_quoted(&row[..first_end], true, delimiter);
            record.quoting = Quoting::TakenForText;
            return Some(first_end);
        }
        if holds_rows && (2 * full > all || delimiter == b'\t') && record.quoting == Quoting::Clear
        {
            record.quoting = Quoting::TakenForCell;
        }
        self.line += memchr::memchr_iter(line_end, row).count() as u64;
        Some(row.len())
    }
}
