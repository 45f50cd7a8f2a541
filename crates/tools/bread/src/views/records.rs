//! The views of records: JSON, JSON Lines, YAML, TOML, logfmt, CSV and TSV.

use std::io::{self, BufWriter, Read, Write};

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_documents::{Format, Heading, Part, Query, records};
use bounded_input::{Body, Region, Text};
use bounded_logs::Window;

use super::input::Input;
use super::place::Restart;
use super::request::Request;
use crate::kinds::InputKind;
use crate::target::Span;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    let view = request.view;
    let by_lines = view.text || view.errors || input.target.span != Span::Whole;
    let is_own_view = match own_format(input) {
        // It has the summary of a log.
        None | Some(Format::Logfmt) => false,
        Some(Format::Csv | Format::Tsv) => true,
        Some(format) => !view.has_window() && (view.summary || !format.is_read_by_lines()),
    };
    view.selects_records() || (is_own_view && !by_lines)
}

fn own_format(input: &Input<'_>) -> Option<Format> {
    match input.kind {
        InputKind::Document(format) if format != Format::Html => Some(format),
        _ => None,
    }
}

/// The format in which to read the input's records, now that they are asked for.
pub(super) fn format(request: &Request<'_>, input: &Input<'_>) -> Format {
    let last_resort = if request.view.path.is_some() { Format::Json } else { Format::Csv };
    own_format(input).or_else(|| Format::guess(input.start())).unwrap_or(last_resort)
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    match input.kind {
        InputKind::Xml => return Err(no_records("XML", "--match finds lines")),
        InputKind::Document(Format::Html) => {
            return Err(no_records("HTML", "--text gives its text"));
        }
        InputKind::Code(language) => {
            return Err(no_records(language.name(), "--as names a format"));
        }
        _ => {}
    }
    let Request { view, pattern, window, .. } = request;
    let (format, start) = (format(request, input), &input.start().to_vec());
    let matcher = |text: &[u8]| pattern.as_ref().is_some_and(|pattern| pattern.is_match(text));
    let query = Query {
        path: view.path.as_deref(),
        fields: &view.fields,
        conditions: &view.conditions,
        matcher: pattern.as_ref().map(|_| &matcher as _),
        summary: view.summary,
        values_of: None,
        eager: request.eager && input.region.is_none(),
        part: Part::Whole,
    };
    if let Some(window) = window {
        return in_window(
            input,
            window,
            format,
            Query { part: Part::Lines { start }, ..query },
            sink,
        );
    }
    // A table is taken up again only if its header is sure to lie in its start.
    let has_header = || !is_table(format) || Heading::of(start, b',').is_followed_by_a_row;
    match (input.restart, &input.region) {
        (Some(Restart { line, offset }), Some(region)) if has_header() => {
            let query = Query { part: Part::From { offset, line, start }, ..query };
            let rest = Region {
                base: region.base + offset,
                len: region.len.saturating_sub(offset),
                ..region.clone()
            };
            records(&mut Text::new(Body::Region(rest), input.deadline), format, &query, sink)
        }
        _ => records(input, format, &query, sink),
    }
}

fn no_records(kind: &str, advice: &str) -> Error {
    Error::Invalid(format!("{kind} has no records; {advice}"))
}

fn is_table(format: Format) -> bool {
    matches!(format, Format::Csv | Format::Tsv)
}

/// The records among the lines that `--since` and `--until` select.
fn in_window(
    input: &mut Input<'_>,
    window: &Window,
    format: Format,
    query: Query<'_>,
    sink: &mut dyn Sink,
) -> Result<()> {
    let format = match format {
        Format::Json | Format::Notebook => Format::JsonLines,
        Format::Yaml | Format::Toml => {
            let advice =
                "--since and --until read lines; compare a field, as in --where 'at>=2024-01-31'";
            return Err(Error::Invalid(advice.into()));
        }
        other => other,
    };
    let expected = if format == Format::Tsv { b'\t' } else { b',' };
    let heading = is_table(format).then(|| Heading::of(input.start(), expected));
    let below = heading.map_or(0, |heading| heading.last_line);
    // One view gives rows and the other takes bytes, so a thread and a pipe join them.
    let (mut reader, writer) = io::pipe()?;
    std::thread::scope(|scope| {
        let entries = scope.spawn(move || {
            let (out, notes) = (BufWriter::new(writer), Vec::new());
            let mut lines = InPlace { out, below, line: 0, notes };
            bounded_logs::entries(input, window, &mut lines).map(|()| lines.notes)
        });
        let outcome = records(&mut reader, format, &query, sink);
        drop(reader);
        entries.join().unwrap_or(Ok(Vec::new()))?.into_iter().for_each(|note| sink.note(note));
        outcome
    })
}

/// Writes rows back as lines, with empty ones between them so that each keeps its number.
struct InPlace {
    out: BufWriter<io::PipeWriter>,
    /// The lines up to this one are a table's header and title, whatever times they hold.
    below: u64,
    line: u64,
    notes: Vec<String>,
}

impl Sink for InPlace {
    fn row(&mut self, row: Row<'_>) -> Result<()> {
        let line = row.line.unwrap_or(self.line + 1);
        if line <= self.below {
            return Ok(());
        }
        let blanks = io::repeat(b'\n').take(line - std::mem::replace(&mut self.line, line) - 1);
        let written = io::copy(&mut blanks.chain(row.text), &mut self.out)
            .and_then(|_| self.out.write_all(b"\n"));
        written.map_err(|_| Error::Satisfied)
    }

    fn header(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn summary(&mut self, text: String) {
        self.notes.push(text);
    }

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    fn damage(&mut self, text: String) {
        self.notes.push(text);
    }
}
