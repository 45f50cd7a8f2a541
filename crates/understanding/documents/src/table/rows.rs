//! Rows of cells with their real line numbers, in bounded memory.
//!
//! The csv crate's parser reads the cells. This drives it a cell at a time, because its own
//! reader takes a stray quote to mean that the rest of the file is one cell, and says nothing.

use std::ops::Range;

use bounded_base::view::{Error, Result};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::window::Window;
use crate::wording::Damaged;

const LONGEST_ROW: usize = 8 << 20;
const MOST_CELLS: usize = 20_000;
/// Each stray quote may cost a scan of `LONGEST_ROW`, and so many mean that this is no CSV.
const MOST_STRAY_QUOTES: u64 = 200;

#[derive(Clone, Default)]
pub struct Record {
    pub line: u64,
    pub end_line: u64,
    bytes: Vec<u8>,
    cells: Vec<Range<usize>>,
}

impl Record {
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &[u8]> + DoubleEndedIterator {
        self.cells.iter().map(|range| &self.bytes[range.clone()])
    }

    /// A cell that the row lacks is empty.
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |range| &self.bytes[range.clone()])
    }

    /// The number of cells up to the last that is not blank.
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1)
    }
}

pub struct Rows<'r> {
    window: Window<'r>,
    parser: Reader,
    delimiter: u8,
    /// CR where the file has no LF.
    line_end: u8,
    line: u64,
    pub stray_quotes: Damaged,
}

impl<'r> Rows<'r> {
    pub fn new(window: Window<'r>, delimiter: u8, line_end: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { window, parser, delimiter, line_end, line: 1, stray_quotes: Damaged::default() }
    }

    /// Reads the next row that is not an empty line. False at the end.
    pub fn next(&mut self, record: &mut Record) -> Result<bool> {
        while let Some(&byte @ (b'\n' | b'\r')) = self.window.ahead(1)?.first() {
            self.line += u64::from(byte == self.line_end);
            self.window.advance(1);
        }
        let line_length = self.line_length()?;
        if line_length == 0 {
            return Ok(false);
        }
        record.line = self.line;
        let has_quote = memchr::memchr(b'"', &self.window.unread()[..line_length]).is_some();
        let quoted_length = if has_quote { self.read_quoted(record)? } else { None };
        match quoted_length {
            Some(length) => {
                let raw = self.window.take(length);
                self.line += memchr::memchr_iter(self.line_end, raw).count() as u64;
            }
            None => self.read_plain(record, line_length),
        }
        record.end_line = self.line;
        if record.cells.len() > MOST_CELLS {
            return Err(self.refusal("passes the limit of 20000 columns"));
        }
        Ok(true)
    }

    fn refusal(&self, what: &str) -> Error {
        Error::Invalid(format!("the row on line {} {what}", self.line))
    }

    fn line_length(&mut self) -> Result<usize> {
        let mut searched = 0;
        loop {
            let unread = self.window.unread();
            let end = memchr::memchr2(b'\n', b'\r', &unread[searched..]);
            searched = end.map_or(unread.len(), |end| searched + end);
            if searched > LONGEST_ROW {
                return Err(self.refusal("passes the limit of 8 MiB"));
            }
            if end.is_some() || !self.window.fill()? {
                return Ok(searched);
            }
        }
    }

    /// Reads a line in which quotes mean nothing.
    fn read_plain(&mut self, record: &mut Record, length: usize) {
        let line = &*self.window.take(length);
        line.clone_into(&mut record.bytes);
        record.cells.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(self.delimiter, line).take(MOST_CELLS).chain([length]) {
            record.cells.push(start..end);
            start = end + 1;
        }
    }

    /// Reads a row without consuming it, and gives its length. `None` if its quotes are no quoting.
    fn read_quoted(&mut self, record: &mut Record) -> Result<Option<usize>> {
        self.parser.reset();
        record.cells.clear();
        let (mut at, mut written) = (0, 0);
        while record.cells.len() <= MOST_CELLS {
            // People type `a, "b, c"`, where the parser would take the quotes for text.
            let mut spaces = 0;
            while at + spaces < LONGEST_ROW && self.byte(at + spaces)? == Some(b' ') {
                spaces += 1;
            }
            let is_quoted = self.byte(at + spaces)? == Some(b'"');
            let start = if is_quoted { at + spaces } else { at };
            let Some((end, length, is_last)) = self.read_cell(start, record, written)? else {
                return self.stray_quote();
            };
            let (raw, mut cell) = (&self.window.unread()[start..end], written..written + length);
            if is_quoted && !is_well_quoted(raw.trim_ascii_end()) {
                if memchr::memchr2(b'\n', b'\r', raw).is_some() {
                    return self.stray_quote();
                }
                // Text that starts with a quote, such as `"Hi" she said`, keeps it.
                record.bytes.truncate(written);
                record.bytes.extend_from_slice(raw);
                cell.end = record.bytes.len();
                if raw.contains(&self.delimiter) && self.delimiter == b'\t' {
                    return Ok(None);
                }
            } else if is_quoted {
                cell.end -= raw.len() - raw.trim_ascii_end().len();
            }
            (at, written) = (end + 1, cell.end);
            record.cells.push(cell);
            if is_last {
                break;
            }
        }
        Ok(Some(at - 1))
    }

    fn byte(&mut self, at: usize) -> Result<Option<u8>> {
        Ok(self.window.ahead(at + 1)?.get(at).copied())
    }

    /// Parses the cell at offset `at` into the record's bytes from `start` on. Gives the offset of
    /// its end, its length and whether it ends the row, or `None` if it does not end.
    fn read_cell(
        &mut self,
        mut at: usize,
        record: &mut Record,
        start: usize,
    ) -> Result<Option<(usize, usize, bool)>> {
        let mut written = start;
        while at <= LONGEST_ROW {
            if record.bytes.len() <= written {
                record.bytes.resize(written + 4096, 0);
            }
            // A line break stands in for the end of the input: only an open quote reads past it.
            let has_ended = self.byte(at)?.is_none();
            let input = if has_ended { b"\n" } else { &self.window.unread()[at..] };
            let (result, read, wrote) = self.parser.read_field(input, &mut record.bytes[written..]);
            (at, written) = (at + read, written + wrote);
            match result {
                ReadFieldResult::Field { record_end } => {
                    return Ok(
                        (at <= LONGEST_ROW + 1).then(|| (at - 1, written - start, record_end))
                    );
                }
                _ if has_ended => break,
                _ => {}
            }
        }
        Ok(None)
    }

    fn stray_quote(&mut self) -> Result<Option<usize>> {
        let line = self.line;
        self.stray_quotes.add(|| format!("line {line}"));
        if self.stray_quotes.count() > MOST_STRAY_QUOTES {
            return Err(self.refusal("is one of over 200 whose quote does not close; is this CSV?"));
        }
        Ok(None)
    }
}

/// Whether a cell that starts with a quote ends with one, and has only doubled ones inside.
fn is_well_quoted(raw: &[u8]) -> bool {
    let [b'"', inside @ .., b'"'] = raw else { return false };
    let mut quotes = memchr::memchr_iter(b'"', inside);
    while let Some(first) = quotes.next() {
        if quotes.next() != Some(first + 1) {
            return false;
        }
    }
    true
}
