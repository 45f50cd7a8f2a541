//! The views of CSV and TSV.

mod columns;
mod layout;
mod profile;
mod rows;

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Row, Sink};
pub use layout::format_of;

use self::columns::Columns;
use self::layout::{Layout, SAMPLE_BYTES, delimiter_name};
use self::profile::Profile;
use self::rows::{Record, Rows};
use crate::Query;
use crate::number::number;
use crate::query::{Condition, none_passed};
use crate::window::Window;
use crate::wording::{brief, span};

/// `expected` is the delimiter that the format suggests. The content has the last word.
pub fn view(input: &mut dyn Read, expected: u8, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    if query.path.is_some_and(|path| !matches!(path.trim(), "." | ".[]")) {
        let message = "--path is for JSON; in a table, --fields picks columns and --where rows";
        return Err(Error::Invalid(message.into()));
    }
    let conditions = Condition::parse_all(query.conditions)?;
    let mut window = Window::new(input);
    let layout = Layout::of(window.ahead(SAMPLE_BYTES)?, expected);
    let mut rows = Rows::new(window, layout.delimiter, layout.line_end);
    let outcome = read_header(&mut rows, &layout, sink)
        .and_then(|header| Table::new(&header, &layout, query, conditions))
        .and_then(|table| table.read(&mut rows, sink));
    let reading = "with a quote that does not close, read as plain text";
    if let Some(report) = rows.stray_quotes.report("row", reading) {
        sink.damage(report);
    }
    outcome
}

fn read_header(rows: &mut Rows, layout: &Layout, sink: &mut dyn Sink) -> Result<Record> {
    let mut header = Record::default();
    while header.line < layout.header_line || header.width() == 0 {
        if !rows.next(&mut header)? {
            return Err(Error::Invalid("no table: the input has no rows".into()));
        }
    }
    let line = header.line;
    if let Some(first) = layout.first_title_line {
        let plural = if first + 1 < line { "s" } else { "" };
        let title = span(first, line - 1);
        sink.note(format!("took line {line} for the header, and line{plural} {title} for a title"));
    }
    if let Some(rival) = layout.rival {
        let (taken, rival) = (delimiter_name(layout.delimiter), delimiter_name(rival));
        sink.note(format!(
            "split at {taken}, though {rival} fit too; a first line `sep=X` decides"
        ));
    }
    if header.cells().any(|cell| number(cell.trim_ascii()).is_some()) {
        sink.note(format!("took line {line} for the header, though it holds numbers"));
    }
    Ok(header)
}

/// A query, resolved against a header.
struct Table<'a> {
    query: &'a Query<'a>,
    delimiter: u8,
    names: Vec<String>,
    /// The columns up to the last that has a name.
    header_width: usize,
    shown: Vec<usize>,
    conditions: Vec<Condition<'a>>,
    /// The column of each condition.
    tested: Vec<usize>,
}

/// How many rows had some oddity, and the line of the first.
#[derive(Default)]
struct Oddity(Option<(u64, u64)>);

impl Oddity {
    fn count_if(&mut self, is_odd: bool, record: &Record) {
        if is_odd {
            self.0.get_or_insert((0, record.line)).0 += 1;
        }
    }

    fn report(&self, what: &str, sink: &mut dyn Sink) {
        if let Some((count, line)) = self.0 {
            sink.note(format!("{} {what} (first on line {line})", counted(count, "row")));
        }
    }
}

impl<'a> Table<'a> {
    fn new(
        header: &Record,
        layout: &Layout,
        query: &'a Query<'a>,
        conditions: Vec<Condition<'a>>,
    ) -> Result<Self> {
        let columns = Columns::of(header);
        let shown = match query.fields {
            [] => (0..header.width()).collect(),
            lists => columns.find_all(lists)?,
        };
        let tested = conditions.iter().map(|c| columns.find(c.field)).collect::<Result<_>>()?;
        let (delimiter, names) = (layout.delimiter, columns.names);
        Ok(Self {
            query,
            delimiter,
            names,
            header_width: header.width(),
            shown,
            conditions,
            tested,
        })
    }

    fn read(mut self, rows: &mut Rows, sink: &mut dyn Sink) -> Result<()> {
        let mut text = Vec::new();
        let mut profiles = Vec::new();
        if self.query.summary {
            profiles.resize_with(self.shown.len(), || Profile::new(self.shown.len()));
        } else {
            self.write(self.shown.iter().map(|&column| self.names[column].as_bytes()), &mut text);
            sink.header(&text)?;
        }
        let named = self.header_width;
        let [mut long, mut short, mut broken] = <[Oddity; 3]>::default();
        let (mut read, mut passed) = (0, 0);
        let mut record = Record::default();
        while rows.next(&mut record)? {
            let width = record.width();
            if width == 0 {
                continue;
            }
            read += 1;
            long.count_if(width > named, &record);
            short.count_if(record.cells().len() < named, &record);
            if !self.holds(&record) {
                continue;
            }
            let mut has_breaks = false;
            if !self.query.summary || self.query.matcher.is_some() {
                // Cells past the header have no name to be asked for by, but a whole row keeps them.
                let extra = if self.query.fields.is_empty() { named..width } else { 0..0 };
                let columns = self.shown.iter().copied().chain(extra);
                has_breaks = self.write(columns.map(|column| record.cell(column)), &mut text);
                if self.query.matcher.is_some_and(|matches| !matches(&text)) {
                    continue;
                }
            }
            passed += 1;
            if self.query.summary {
                for (profile, &column) in profiles.iter_mut().zip(&self.shown) {
                    profile.add(record.cell(column));
                }
            } else {
                broken.count_if(has_breaks, &record);
                let end_line = (record.end_line > record.line).then_some(record.end_line);
                sink.row(Row { text: &text, line: Some(record.line), end_line, ..Row::default() })?;
            }
        }
        long.report("with more cells than the header has names", sink);
        short.report("with fewer cells than the header", sink);
        broken.report("with line breaks in a cell, shown as \\n", sink);
        if read == 0 {
            sink.note("the table has a header and no rows".into());
        } else if passed == 0 {
            sink.note(none_passed(read, "row", &self.conditions));
            return Ok(());
        }
        if self.query.summary { self.summarize(&profiles, passed, read, sink) } else { Ok(()) }
    }

    fn holds(&mut self, record: &Record) -> bool {
        let mut all = true;
        for (condition, &column) in self.conditions.iter_mut().zip(&self.tested) {
            let cell = record.cell(column);
            let cell = if condition.is_text { cell } else { cell.trim_ascii() };
            all &= condition.equals(cell, true) != condition.negated;
        }
        all
    }

    /// Writes cells as one line in the table's own dialect. True if one had a line break.
    fn write<'c>(&self, cells: impl Iterator<Item = &'c [u8]>, line: &mut Vec<u8>) -> bool {
        line.clear();
        let mut has_breaks = false;
        for (index, cell) in cells.enumerate() {
            if index > 0 {
                line.push(self.delimiter);
            }
            let is_special = |&byte: &u8| byte == self.delimiter || b"\"\r\n".contains(&byte);
            if !cell.iter().any(is_special) {
                line.extend_from_slice(cell);
                continue;
            }
            line.push(b'"');
            for (at, &byte) in cell.iter().enumerate() {
                match byte {
                    b'"' => line.extend_from_slice(b"\"\""),
                    b'\r' if cell.get(at + 1) == Some(&b'\n') => {}
                    b'\r' | b'\n' => {
                        has_breaks = true;
                        line.extend_from_slice(b"\\n");
                    }
                    _ => line.push(byte),
                }
            }
            line.push(b'"');
        }
        has_breaks
    }

    fn summarize(
        &self,
        profiles: &[Profile],
        passed: u64,
        read: u64,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let of = if passed < read { format!("{passed} of ") } else { String::new() };
        let (rows, columns) = (counted(read, "row"), counted(self.header_width as u64, "column"));
        sink.summary(format!(
            "{of}{rows}, {columns}, separated by {}",
            delimiter_name(self.delimiter)
        ));
        for (profile, &column) in profiles.iter().zip(&self.shown) {
            // The name is part of the text, because no field of a JSON row would carry it.
            let name = brief(self.names[column].as_bytes(), 200);
            let text = format!("{name}: {}", profile.describe());
            sink.row(Row { text: text.as_bytes(), ..Row::default() })?;
        }
        Ok(())
    }
}
