//! The views of CSV and TSV.
//!
//! `layout` finds the delimiter and the header, `rows` splits cells, and `table` applies the query
//! to a piece of the input. This file reads the blocks and gives the results in order.

mod columns;
mod dated;
mod layout;
mod profile;
mod rows;
mod table;
mod times;

use std::io::Read;

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_base::{counted, line_range};
pub use dated::{DatedLines, RowLines};
pub use layout::{Heading, delimiter_of};

use self::layout::{Layout, SAMPLE_BYTES, delimiter_name};
use self::profile::Profile;
use self::rows::{Limit, Record, Rows, Span};
use self::table::{Batch, Counts, Oddity, Table};
use crate::blocks::{self, Input, PIECE};
use crate::condition::none_passed;
use crate::number::Number;
use crate::query::{Part, Query};
use crate::wording::brief;

/// `expected` is the delimiter that the format suggests. The content has the last word.
pub fn records(
    input: &mut dyn Read,
    expected: u8,
    query: &Query,
    sink: &mut dyn Sink,
) -> Result<()> {
    if query.path.is_some_and(|path| !matches!(path.trim(), "." | ".[]")) {
        let message = "a table has no paths; --fields picks its columns and --where its rows";
        return Err(Error::Invalid(message.into()));
    }
    let mut input = Input::new(input);
    let (layout, header, line) = match query.part {
        Part::Whole => {
            let (layout, header) = read_header(&mut input, expected)?;
            let line = header.span.end_line;
            (layout, header, line)
        }
        Part::From { offset, line, mut start } => {
            input = input.starting_at(offset);
            let (layout, header) = read_header(&mut Input::new(&mut start), expected)?;
            (layout, header, line)
        }
        Part::Lines { mut start } => {
            let (layout, header) = read_header(&mut Input::new(&mut start), expected)?;
            (layout, header, 1)
        }
    };
    explain(&layout, &header, sink);
    let table = Table::new(&header, layout.dialect, query)?;
    let mut reader = Reader { table, line, counts: Counts::default(), profiles: Vec::new() };
    reader.counts.note_quoting(&header);
    reader.begin(sink)?;
    let outcome = reader.read(&mut input, sink);
    reader.report_oddities(sink);
    outcome?;
    reader.finish(sink)
}

fn read_header(input: &mut Input<'_>, expected: u8) -> Result<(Layout, Record)> {
    let layout = Layout::of(input.ahead(SAMPLE_BYTES)?, expected);
    let (mut header, mut line) = (Record::default(), 1);
    loop {
        let mut rows = Rows::new(input.unread(), input.is_last(), layout.dialect, line);
        let mut is_found = false;
        while !is_found && rows.next(&mut header) {
            is_found = header.span.line >= layout.header_line && header.width() > 0;
        }
        line = rows.line;
        refuse(rows.refusal, line)?;
        input.advance(rows.offset);
        if is_found {
            return Ok((layout, header));
        } else if input.is_last() {
            return Err(Error::Invalid("no table: the input has no rows".into()));
        }
        blocks::read_block(input)?;
    }
}

fn refuse(limit: Option<Limit>, line: u64) -> Result<()> {
    limit.map_or(Ok(()), |limit| Err(Error::Invalid(limit.message(line))))
}

/// Notes whatever had to be guessed about the table's form.
fn explain(layout: &Layout, header: &Record, sink: &mut dyn Sink) {
    let line = header.span.line;
    if let Some(first) = layout.first_title_line {
        let title = line_range(first, line - 1);
        sink.note(format!("took line {line} for the header, and {title} for a title"));
    }
    if let Some(rival) = layout.rival {
        let (taken, rival) = (delimiter_name(layout.dialect.delimiter), delimiter_name(rival));
        sink.note(format!(
            "split at {taken}, though {rival} fit too; a first line `sep=X` decides"
        ));
    }
    if header.cells().any(|cell| Number::of(cell.trim_ascii()).is_some()) {
        sink.note(format!("took line {line} for the header, though it holds numbers"));
    }
}

/// The end of a piece, at a line break that is outside quotes if the quotes come in pairs.
fn piece_end(block: &[u8]) -> Option<usize> {
    let first = blocks::line_end(block)?;
    let mut quotes = bytecount::count(&block[..first], b'"');
    let mut end = first;
    for line in block[first..].split_inclusive(|&byte| byte == b'\n') {
        if quotes.is_multiple_of(2) || end > 2 * PIECE {
            break;
        }
        (quotes, end) = (quotes + bytecount::count(line, b'"'), end + line.len());
    }
    Some(if quotes.is_multiple_of(2) && end < block.len() { end } else { first })
}

struct Reader<'a> {
    table: Table<'a>,
    /// The line on which the unread input starts.
    line: u64,
    counts: Counts,
    profiles: Vec<Profile>,
}

impl<'a> Reader<'a> {
    fn begin(&mut self, sink: &mut dyn Sink) -> Result<()> {
        let Table { shown, names, query, .. } = &self.table;
        if self.table.is_summarized() {
            self.profiles.resize_with(shown.len(), || Profile::new(shown.len()));
        } else if query.values_of.is_none() {
            let mut text = Vec::new();
            self.table.write(shown.iter().map(|&column| names[column].as_bytes()), &mut text);
            sink.header(&text)?;
        }
        Ok(())
    }

    fn read(&mut self, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
        loop {
            let batches = self.read_block(input.unread(), input.is_last());
            let mut length = 0;
            self.profile(&batches);
            for batch in batches {
                let offset = input.offset() + length as u64;
                length += batch.length;
                self.take(batch, offset, sink)?;
            }
            input.advance(length);
            if length == 0 && input.is_last() {
                return Ok(());
            } else if length == 0 {
                blocks::read_block(input)?;
            }
        }
    }

    /// A piece counts only if the one before it was read to its end, and so ended with a row.
    fn read_block(&self, block: &[u8], is_last: bool) -> Vec<Batch<'a>> {
        let pieces = blocks::pieces(block, piece_end);
        if pieces.len() == 1 {
            return vec![self.table.read(block, is_last)];
        }
        let mut batches =
            bounded_parallel::map(pieces.clone(), |piece| self.table.read(piece, false));
        let whole = batches.iter().zip(&pieces).take_while(|(b, piece)| b.length == piece.len());
        let whole = whole.count();
        batches.truncate(whole + 1);
        if whole + 1 < pieces.len() {
            let length: usize = batches.iter().map(|batch| batch.length).sum();
            batches.push(self.table.read(&block[length..], is_last));
        } else if batches.iter().all(|batch| batch.length == 0) {
            batches = vec![self.table.read(block, is_last)];
        }
        batches
    }

    /// The cores share the columns, so that each column's values are still counted in their order.
    fn profile(&mut self, batches: &[Batch<'_>]) {
        let add = |(column, profile): (usize, &mut Profile)| {
            for batch in batches {
                batch.columns[column].iter().for_each(|cell| profile.add(cell));
            }
        };
        let columns = self.profiles.iter_mut().enumerate();
        if batches.len() > 1 {
            bounded_parallel::map(columns.collect(), add);
        } else {
            columns.for_each(add);
        }
    }

    fn take(&mut self, batch: Batch<'a>, offset: u64, sink: &mut dyn Sink) -> Result<()> {
        self.counts.merge(&batch.counts, self.line);
        for ((_, condition), later) in self.table.conditions.iter_mut().zip(batch.conditions) {
            condition.merge(later);
        }
        let has_offsets = !matches!(self.table.query.part, Part::Lines { .. });
        let spans = if sink.counted(batch.spans.len() as u64) { Vec::new() } else { batch.spans };
        for (text, Span { start, line, end_line }) in batch.rows.iter().zip(spans) {
            sink.row(Row {
                text,
                line: Some(self.line + line),
                end_line: (end_line > line).then_some(self.line + end_line),
                restart: has_offsets.then_some(offset + start as u64),
                ..Row::default()
            })?;
        }
        self.line += batch.lines;
        refuse(batch.refusal, self.line)
    }

    fn report_oddities(&self, sink: &mut dyn Sink) {
        let report = |oddity: Oddity, what: &str| {
            let (count, line) = self.counts.oddities[oddity as usize]?;
            Some(format!("{} {what} (first on line {line})", counted(count, "row")))
        };
        let notes = [
            (Oddity::Long, "with more cells than the header has names"),
            (Oddity::Short, "with fewer cells than the header"),
            (Oddity::LineBreaks, "with line breaks in a cell, shown as \\n"),
            (Oddity::QuotesTakenForText, "with a quote taken as text, so that each line is a row"),
            (
                Oddity::QuotesTakenForCell,
                "with a quoted cell whose lines could be rows, taken as one cell",
            ),
        ];
        notes
            .into_iter()
            .filter_map(|(oddity, what)| report(oddity, what))
            .for_each(|note| sink.note(note));
        let unclosed = "with a quote that does not close, read as plain text";
        report(Oddity::UnclosedQuote, unclosed).into_iter().for_each(|text| sink.damage(text));
    }

    fn finish(&self, sink: &mut dyn Sink) -> Result<()> {
        let (Counts { read, passed, .. }, table) = (&self.counts, &self.table);
        let conditions = || table.conditions.iter().map(|(_, condition)| condition);
        conditions().for_each(|condition| condition.report(sink));
        if *read == 0 && matches!(table.query.part, Part::Whole) {
            sink.note("the table has a header and no rows".into());
        } else if *read == 0 {
            return Ok(());
        } else if *passed == 0 {
            sink.note(none_passed(*read, "row", conditions()));
            return Ok(());
        }
        if !table.is_summarized() {
            return Ok(());
        }
        let of = if passed < read { format!("{passed} of ") } else { String::new() };
        let (rows, columns) = (counted(*read, "row"), counted(table.width as u64, "column"));
        let delimiter = delimiter_name(table.dialect.delimiter);
        sink.summary(format!("{of}{rows}, {columns}, separated by {delimiter}"));
        for (profile, &column) in self.profiles.iter().zip(&table.shown) {
            // The name is part of the text, because no field of a JSON row would carry it.
            let name = brief(table.names[column].as_bytes(), 200);
            let text = format!("{name}: {}", profile.describe(*passed));
            sink.row(Row { text: text.as_bytes(), ..Row::default() })?;
        }
        Ok(())
    }
}
