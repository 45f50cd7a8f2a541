//! The views of JSON, JSON Lines, CSV and TSV.

use std::io::{self, BufWriter, Read, Write};

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_documents::{Format, Query};

use super::input::Input;
use super::request::Request;
use crate::kinds::InputKind;
use crate::target::Span;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    let view = request.view;
    let by_lines =
        view.text || view.errors || view.has_window() || input.target.span != Span::Whole;
    view.selects_records() || (own_format(input).is_some() && !by_lines)
}

fn own_format(input: &Input<'_>) -> Option<Format> {
    match input.kind {
        InputKind::Document(format) if format != Format::Html => Some(format),
        _ => None,
    }
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    if input.kind == InputKind::Xml {
        return Err(Error::Invalid("XML has no records; --match finds lines".into()));
    }
    let Request { view, pattern, window, .. } = request;
    let starts_like_json = matches!(input.start().trim_ascii_start().first(), Some(b'{' | b'['));
    let guess = if view.path.is_some() || starts_like_json { Format::Json } else { Format::Csv };
    let format = own_format(input).unwrap_or(guess);
    let matcher = |text: &[u8]| pattern.as_ref().is_some_and(|pattern| pattern.is_match(text));
    let query = Query {
        path: view.path.as_deref(),
        fields: &view.fields,
        conditions: &view.conditions,
        matcher: pattern.as_ref().map(|_| &matcher as _),
        summary: view.summary,
    };
    let Some(window) = window else {
        return bounded_documents::records(input, format, &query, sink);
    };
    if matches!(format, Format::Csv | Format::Tsv) {
        return Err(Error::Invalid(
            "--since and --until combine with the fields of JSON Lines only".into(),
        ));
    }
    // One view gives rows and the other takes bytes, so a thread and a pipe join them.
    let (mut reader, writer) = io::pipe()?;
    std::thread::scope(|scope| {
        let entries = scope.spawn(move || {
            let mut lines = InPlace { out: BufWriter::new(writer), line: 0, notes: Vec::new() };
            bounded_logs::entries(input, window, &mut lines).map(|()| lines.notes)
        });
        let outcome = bounded_documents::records(&mut reader, Format::JsonLines, &query, sink);
        drop(reader);
        entries.join().unwrap_or(Ok(Vec::new()))?.into_iter().for_each(|note| sink.note(note));
        outcome
    })
}

/// Writes rows back as lines, with empty ones between them so that each keeps its number.
struct InPlace {
    out: BufWriter<io::PipeWriter>,
    line: u64,
    notes: Vec<String>,
}

impl Sink for InPlace {
    fn row(&mut self, row: Row<'_>) -> Result<()> {
        let line = row.line.unwrap_or(self.line + 1);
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
