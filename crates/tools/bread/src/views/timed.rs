//! `--since` and `--until` on records. The view of a log chooses the lines.

use std::io::{self, BufWriter, Read};

use bounded_base::counted;
use bounded_base::view::{Collected, Error, Given, Result, Row, Sink, relay};
use bounded_documents::{DatedLines, Format, Heading, Part, Query, RowLines, records};
use bounded_logs::Window;

use super::input::Input;
use crate::kinds::InputKind;

pub(super) fn run(
    input: &mut Input<'_>,
    window: &Window,
    format: Format,
    query: &Query<'_>,
    sink: &mut dyn Sink,
) -> Result<()> {
    if matches!(format, Format::Yaml | Format::Toml) || is_tree(input) {
        let advice =
            "--since and --until read lines; compare a field, as in --where 'at>=2024-01-31'";
        return Err(Error::Invalid(advice.into()));
    }
    let format =
        if matches!(format, Format::Json | Format::Notebook) { Format::JsonLines } else { format };
    let start = &input.start().to_vec();
    let heading = Heading::of(start, format);
    if let Some(heading) = &heading
        && !(query.names_fields() || query.summary)
    {
        sink.header(&heading.text)?;
        let remarks = each_line(input, window, Some(heading), RowLines::Escaped, |line, text| {
            if query.matcher.is_some_and(|matches| !matches(text)) {
                return Ok(());
            }
            sink.row(Row { label: &format!("{line}:"), text, line: Some(line), ..Row::default() })
        });
        return remarks.map(|remarks| pass_on(remarks, sink));
    }
    // One view gives rows and the other takes bytes, so a thread and a pipe join them.
    let (mut reader, writer) = io::pipe()?;
    std::thread::scope(|scope| {
        let entries = scope.spawn(|| {
            let (mut out, mut last) = (BufWriter::new(writer), 0);
            each_line(input, window, heading.as_ref(), RowLines::Kept, |line, text| {
                // Empty lines stand for those that are left out, so that each keeps its number.
                let blanks = io::repeat(b'\n').take(line - std::mem::replace(&mut last, line) - 1);
                let written = io::copy(&mut blanks.chain(text).chain(&b"\n"[..]), &mut out);
                written.map(drop).map_err(|_| Error::Satisfied)
            })
        });
        let query = Query { part: Part::Lines { start }, ..*query };
        let outcome = records(&mut reader, format, &query, sink);
        drop(reader);
        match entries.join().expect("a panic aborts") {
            Err(Error::Satisfied) => outcome,
            remarks => remarks.map(|remarks| pass_on(remarks, sink)).and(outcome),
        }
    })
}

/// Calls `take` with each line in the window, below any heading, and returns the remarks.
fn each_line(
    input: &mut dyn Read,
    window: &Window,
    heading: Option<&Heading>,
    row_lines: RowLines,
    mut take: impl FnMut(u64, &[u8]) -> Result<()> + Send,
) -> Result<Collected> {
    let mut remarks = Collected::default();
    let mut lines = relay(&mut remarks, |given, _| {
        let Given::Row(row) = given else { return Ok(()) };
        row.line.zip(original(heading, row.text)).map_or(Ok(()), |(line, text)| take(line, text))
    });
    as_log(input, heading, row_lines, &mut lines, |log, sink| {
        bounded_logs::entries(log, window, sink)
    })?;
    drop(lines);
    Ok(remarks)
}

/// Whether the input is a document whose records cannot be told apart by its lines.
pub(super) fn is_tree(input: &Input<'_>) -> bool {
    match input.kind {
        InputKind::Document(Format::Json | Format::JsonLines) => {
            bounded_documents::is_nested(input.start())
        }
        kind => matches!(kind, InputKind::Document(Format::Yaml | Format::Toml)),
    }
}

/// `None` unless the input is a table.
pub(super) fn heading(input: &Input<'_>) -> Option<Heading> {
    let InputKind::Document(format) = input.kind else { return None };
    Heading::of(input.start(), format)
}

/// Gives `read` the input as a log. Under a `heading`, each row then starts with its date.
pub(super) fn as_log(
    input: &mut dyn Read,
    heading: Option<&Heading>,
    row_lines: RowLines,
    sink: &mut dyn Sink,
    read: impl FnOnce(&mut dyn Read, &mut dyn Sink) -> Result<()>,
) -> Result<()> {
    let Some(heading) = heading else { return read(input, sink) };
    if heading.times.has_lookalike {
        return Err(Error::Invalid("no column holds timestamps; --where compares numbers".into()));
    }
    let mut lines = DatedLines::new(input, heading, row_lines);
    read(&mut lines, sink)?;
    if let [column, others @ ..] = &heading.times.dates[..] {
        let (name, undated) = (&heading.names[*column], counted(lines.undated, "row"));
        if !others.is_empty() {
            let advice = match row_lines {
                RowLines::Kept | RowLines::Escaped => "--where compares any other",
                RowLines::Joined => "--fields picks another",
            };
            sink.note(format!("the times are those of column {name}; {advice}"));
        }
        if lines.undated > 0 {
            sink.note(format!("left out {undated} with no date in column {name}"));
        }
    }
    Ok(())
}

/// The input's own line within a line of that log.
pub(super) fn original<'l>(heading: Option<&Heading>, line: &'l [u8]) -> Option<&'l [u8]> {
    heading.map_or(Some(line), |heading| DatedLines::original(heading, line))
}

fn pass_on(remarks: Collected, sink: &mut dyn Sink) {
    remarks.summary.into_iter().chain(remarks.notes).for_each(|note| sink.note(note));
    remarks.damage.into_iter().for_each(|damage| sink.damage(damage));
}
