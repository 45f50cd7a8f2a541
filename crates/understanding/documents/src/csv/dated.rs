//! A table as lines that start with their row's date, so that it can be read as a log.
//!
//! In the row as it is written, the date may lie far to the right, and the number in the next cell
//! would be taken for a fraction of its second.

use std::borrow::Cow;
use std::io::{self, Read};

use bstr::ByteSlice;

use super::layout::Heading;
use super::rows::{Record, Rows};
use crate::blocks::{self, Input};

/// Comes between the date and the line.
const SEPARATOR: &str = " \u{1f}";

/// What becomes of a row that takes several lines.
#[derive(Clone, Copy, PartialEq)]
pub enum RowLines {
    /// Each line gets the date, so that all are selected together.
    Kept,
    /// They become one line, so that the row is counted once.
    Joined,
    /// They become one line with `\n` for each break, as a table's views show them.
    Escaped,
}

/// The lines of the heading, and of rows that have no date, are empty. In a table with no column of
/// dates, the rows stay as they are.
pub struct DatedLines<'a> {
    input: Input<'a>,
    heading: &'a Heading,
    row_lines: RowLines,
    /// The line that the unread input starts on, and the line that `text` ends on.
    read_line: u64,
    written_line: u64,
    text: Vec<u8>,
    given: usize,
    /// How many rows had no date.
    pub undated: u64,
}

impl<'a> DatedLines<'a> {
    pub fn new(input: &'a mut dyn Read, heading: &'a Heading, row_lines: RowLines) -> Self {
        let (input, text) = (Input::new(input), Vec::new());
        Self {
            input,
            heading,
            row_lines,
            read_line: 1,
            written_line: 1,
            text,
            given: 0,
            undated: 0,
        }
    }

    /// The table's own line within one of these.
    pub fn original<'l>(heading: &Heading, line: &'l [u8]) -> Option<&'l [u8]> {
        if heading.times.dates.is_empty() {
            return (!line.is_empty()).then_some(line);
        }
        line.split_once_str(SEPARATOR).map(|(_, original)| original)
    }

    fn convert(&mut self) -> io::Result<()> {
        let (unread, mut record) = (self.input.unread(), Record::default());
        let mut rows =
            Rows::new(unread, self.input.is_last(), self.heading.dialect, self.read_line);
        while rows.next(&mut record) {
            if record.span.line <= self.heading.last_line || record.width() == 0 {
                continue;
            }
            let prefix = match self.heading.times.of_row(&record) {
                Some([date, clock]) => [date, b" ", clock, SEPARATOR.as_bytes()],
                None if self.heading.times.dates.is_empty() => Default::default(),
                None => {
                    self.undated += 1;
                    continue;
                }
            };
            let mut row = Cow::from(&unread[record.span.start..rows.offset]);
            if self.row_lines != RowLines::Kept && record.span.end_line > record.span.line {
                let joint = if self.row_lines == RowLines::Joined { " " } else { "\\n" };
                row = row
                    .replace("\r\n", joint)
                    .replace([self.heading.dialect.line_end], joint)
                    .into();
            }
            let lines = row.split(|&byte| byte == self.heading.dialect.line_end);
            for (line, number) in lines.zip(record.span.line..) {
                self.text.resize(self.text.len() + (number - self.written_line) as usize, b'\n');
                self.written_line = number + 1;
                for part in prefix.into_iter().chain([line, b"\n"]) {
                    self.text.extend_from_slice(part);
                }
            }
        }
        if let Some(refusal) = rows.refusal {
            return Err(io::Error::other(refusal.message(rows.line)));
        }
        self.read_line = rows.line;
        self.input.advance(rows.offset);
        Ok(())
    }
}

impl Read for DatedLines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.text.len() && !self.input.is_last() {
            self.text.clear();
            self.given = 0;
            blocks::read_block(&mut self.input)?;
            self.convert()?;
        }
        let length = (&self.text[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}
