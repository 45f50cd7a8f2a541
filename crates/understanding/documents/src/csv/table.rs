//! Applies a query to the rows of one piece of a table.

use bounded_base::view::Result;

use super::columns::Columns;
use super::rows::{Dialect, Limit, Quoting, Record, Rows, Span};
use crate::blocks::Strings;
use crate::condition::{Condition, ValueType};
use crate::query::Query;

/// Short rows are padded, so what a piece gives can be far larger than the piece.
const MOST_OUTPUT: usize = 1 << 20;

/// A query, resolved against a header.
pub struct Table<'a> {
    pub query: &'a Query<'a>,
    pub dialect: Dialect,
    pub names: Vec<String>,
    /// The columns up to the last that has a name.
    pub width: usize,
    pub shown: Vec<usize>,
    /// Each with its column.
    pub conditions: Vec<(usize, Condition<'a>)>,
    counted: Option<usize>,
}

/// What is worth a remark about a row.
#[derive(Clone, Copy)]
pub enum Oddity {
    Long,
    Short,
    LineBreaks,
    QuotesTakenForText,
    QuotesTakenForCell,
    UnclosedQuote,
}

/// Counts that add up over the pieces.
#[derive(Default)]
pub struct Counts {
    pub read: u64,
    pub passed: u64,
    /// For each [`Oddity`], how many rows had it, and the line of the first.
    pub oddities: [Option<(u64, u64)>; 6],
}

impl Counts {
    #[inline]
    fn note(&mut self, is_odd: bool, oddity: Oddity, record: &Record) {
        if is_odd {
            self.oddities[oddity as usize].get_or_insert((0, record.span.line)).0 += 1;
        }
    }

    pub fn note_quoting(&mut self, record: &Record) {
        let oddity = match record.quoting {
            Quoting::Clear => return,
            Quoting::Unclosed => Oddity::UnclosedQuote,
            Quoting::TakenForText => Oddity::QuotesTakenForText,
            Quoting::TakenForCell => Oddity::QuotesTakenForCell,
        };
        self.note(true, oddity, record);
    }

    /// Takes in the counts of a piece that starts on `line`.
    pub fn merge(&mut self, later: &Self, line: u64) {
        self.read += later.read;
        self.passed += later.passed;
        for (known, later) in self.oddities.iter_mut().zip(later.oddities) {
            if let Some((count, first)) = later {
                known.get_or_insert((0, line + first)).0 += count;
            }
        }
    }
}

/// What a piece gave. Its lines count from 0.
#[derive(Default)]
pub struct Batch<'a> {
    /// How much of the piece was read. The rest is a row that goes on, or is refused.
    pub length: usize,
    pub lines: u64,
    pub refusal: Option<Limit>,
    pub counts: Counts,
    pub conditions: Vec<Condition<'a>>,
    pub rows: Strings,
    pub spans: Vec<Span>,
    /// For a summary, the cells of each shown column that are not blank.
    pub columns: Vec<Strings>,
}

impl<'a> Table<'a> {
    pub fn new(header: &Record, dialect: Dialect, query: &'a Query<'a>) -> Result<Self> {
        let columns = Columns::of(header);
        let shown = match query.fields {
            [] => (0..header.width()).collect(),
            lists => columns.find_all(lists)?,
        };
        let conditions = query.conditions.iter().map(|typed| columns.find_tested(typed));
        Ok(Self {
            query,
            dialect: Dialect { columns: header.cells().len(), ..dialect },
            width: header.width(),
            shown,
            conditions: conditions.collect::<Result<_>>()?,
            counted: query.values_of.map(|name| columns.find(name)).transpose()?,
            names: columns.names,
        })
    }

    pub fn is_summarized(&self) -> bool {
        self.query.summary && self.counted.is_none()
    }

    pub fn read(&self, piece: &[u8], is_last: bool) -> Batch<'a> {
        let conditions = self.conditions.iter().map(|(_, condition)| condition.fork()).collect();
        let mut batch = Batch { conditions, ..Batch::default() };
        if self.is_summarized() {
            batch.columns.resize_with(self.shown.len(), Strings::default);
        }
        let mut rows = Rows::new(piece, is_last, self.dialect, 0);
        let (mut record, mut text) = (Record::default(), Vec::new());
        while batch.rows.size() < MOST_OUTPUT && rows.next(&mut record) {
            self.take(&record, &mut batch, &mut text);
        }
        Batch { length: rows.offset, lines: rows.line, refusal: rows.refusal, ..batch }
    }

    #[inline]
    fn take(&self, record: &Record, batch: &mut Batch<'_>, text: &mut Vec<u8>) {
        let (width, counts) = (record.width(), &mut batch.counts);
        if width == 0 {
            return;
        }
        counts.read += 1;
        counts.note_quoting(record);
        counts.note(width > self.width, Oddity::Long, record);
        counts.note(record.cells().len() < self.width, Oddity::Short, record);
        let mut holds = true;
        for (condition, (column, _)) in batch.conditions.iter_mut().zip(&self.conditions) {
            holds &= condition.holds(std::iter::once((record.cell(*column), ValueType::Cell)));
        }
        if !holds {
            return;
        }
        let mut has_breaks = false;
        if self.query.matcher.is_some() || !(self.query.summary || self.counted.is_some()) {
            // Cells past the header have no name to be asked for by, but a whole row keeps them.
            let extra = if self.query.fields.is_empty() { self.width..width } else { 0..0 };
            let columns = self.shown.iter().copied().chain(extra);
            has_breaks = self.write(columns.map(|column| record.cell(column)), text);
            if self.query.matcher.is_some_and(|matches| !matches(text)) {
                return;
            }
        }
        counts.passed += 1;
        if let Some(column) = self.counted {
            text.clear();
            has_breaks = push_on_one_line(record.cell(column).trim_ascii(), false, text);
        } else if self.query.summary {
            for (cells, &column) in batch.columns.iter_mut().zip(&self.shown) {
                match record.cell(column).trim_ascii() {
                    [] => {}
                    cell => cells.push(cell),
                }
            }
            return;
        }
        counts.note(has_breaks, Oddity::LineBreaks, record);
        batch.rows.push(text);
        batch.spans.push(record.span);
    }

    /// Writes cells as one line in the table's own dialect. True if one had a line break.
    pub fn write<'c>(&self, cells: impl Iterator<Item = &'c [u8]>, line: &mut Vec<u8>) -> bool {
        line.clear();
        let (delimiter, mut has_breaks) = (self.dialect.delimiter, false);
        for (index, cell) in cells.enumerate() {
            if index > 0 {
                line.push(delimiter);
            }
            if cell.iter().any(|&byte| byte == delimiter || matches!(byte, b'"' | b'\r' | b'\n')) {
                line.push(b'"');
                has_breaks |= push_on_one_line(cell, true, line);
                line.push(b'"');
            } else {
                line.extend_from_slice(cell);
            }
        }
        has_breaks
    }
}

/// Appends a cell with `\n` for each line break, and says whether it had one.
#[inline]
fn push_on_one_line(cell: &[u8], is_quoted: bool, line: &mut Vec<u8>) -> bool {
    let mut has_breaks = false;
    for (at, &byte) in cell.iter().enumerate() {
        match byte {
            b'"' if is_quoted => line.extend_from_slice(b"\"\""),
            b'\r' if cell.get(at + 1) == Some(&b'\n') => {}
            b'\r' | b'\n' => {
                has_breaks = true;
                line.extend_from_slice(b"\\n");
            }
            _ => line.push(byte),
        }
    }
    has_breaks
}
