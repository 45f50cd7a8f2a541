//! The views of records: JSON, JSON Lines, YAML, TOML, logfmt, CSV and TSV.

use bounded_base::escape;
use bounded_base::view::{Error, Result, Sink};
use bounded_documents::{Format, Heading, Part, Query, records};

use super::input::Input;
use super::place::Restart;
use super::request::Request;
use super::timed;
use crate::kinds::InputKind;
use crate::span::Span;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    let view = request.view;
    let by_lines = view.text || view.errors || input.target.span != Span::Whole;
    let is_own_view = match own_format(input) {
        // It has the summary of a log.
        None | Some(Format::Logfmt) => false,
        Some(Format::Csv | Format::Tsv) => true,
        Some(format) if view.has_window() => !format.is_read_by_lines() && timed::is_tree(input),
        Some(format) => view.summary || !format.is_read_by_lines(),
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
    let last_resort = if request.view.path().is_some() { Format::Json } else { Format::Csv };
    known_format(input).unwrap_or(last_resort)
}

fn known_format(input: &Input<'_>) -> Option<Format> {
    if input.kind == InputKind::Log { Format::guess(input.start()) } else { own_format(input) }
}

/// Whether the input holds records, and the first of them have a field of exactly this name.
pub(super) fn has_field(request: &Request<'_>, input: &Input<'_>, name: &str) -> bool {
    let path = request.view.path();
    known_format(input)
        .is_some_and(|format| bounded_documents::has_field(input.start(), format, path, name))
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    select(request, None, input, sink)
}

/// The selected records or, with `values_of`, their values of that field.
pub(super) fn select(
    request: &Request<'_>,
    values_of: Option<&str>,
    input: &mut Input<'_>,
    sink: &mut dyn Sink,
) -> Result<()> {
    if let [first, rest @ ..] = &request.view.paths[..]
        && let Some(second) = rest.iter().find(|path| *path != first)
    {
        let [first, second] = [first, second].map(|path| escape::name(path.as_bytes()));
        return Err(Error::Invalid(format!(
            "--path takes one value, but there is {first} and {second}; run bread once for each"
        )));
    }
    let kind = match input.kind {
        InputKind::Diff => return Err(no_records("a diff", "--summary lists its files")),
        InputKind::Xml => return Err(no_records("XML", "--match finds lines")),
        InputKind::Document(Format::Html) => {
            return Err(no_records("HTML", "--text gives its text"));
        }
        InputKind::Code(language) => language.name(),
        // A log is empty just after its rotation.
        _ if input.start().is_empty() && values_of.is_some() => return Ok(()),
        _ if known_format(input).is_none() => "plain text",
        _ => return read(request, values_of, input, sink),
    };
    // It may still be a table of one column, or a lone JSON number.
    read(request, values_of, input, sink).map_err(|error| match error {
        Error::Invalid(why) => no_records(
            kind,
            &format!(
                "--as names a format that has. Read as {}: {why}",
                if request.view.path().is_some() { "JSON" } else { "a table" }
            ),
        ),
        other => other,
    })
}

fn read(
    request: &Request<'_>,
    values_of: Option<&str>,
    input: &mut Input<'_>,
    sink: &mut dyn Sink,
) -> Result<()> {
    let Request { view, pattern, window, .. } = request;
    let (format, start) = (format(request, input), &input.start().to_vec());
    let members = values_of.and_then(|field| path_to_members(start, format, view.path(), field));
    let matcher = |text: &[u8]| request.passes(text);
    let query = Query {
        path: members.as_deref().or(view.path()),
        fields: &view.fields,
        conditions: &view.conditions,
        matcher: pattern.as_ref().map(|_| &matcher as _),
        summary: view.summary,
        values_of,
        by_record: view.period().is_some(),
        is_counted: view.count_by.is_some(),
        eager: request.eager && input.region.is_none(),
        part: Part::Whole,
    };
    if let Some(window) = window {
        return timed::run(input, window, format, &query, sink);
    }
    // A table is taken up again only if its header is sure to lie in its start.
    let has_header =
        || Heading::of(start, format).is_none_or(|heading| heading.is_followed_by_a_row);
    match (input.restart, &input.region) {
        (Some(Restart { line, offset }), Some(region)) if has_header() => {
            let query = Query { part: Part::From { offset, line, start }, ..query };
            records(&mut input.rest_of(region, offset), format, &query, sink)
        }
        _ => records(input, format, &query, sink),
    }
}

/// An object may hold records by name, as a lock file does its packages. Gives the path to them,
/// if they have `field` and the object at `path` has not.
fn path_to_members(
    start: &[u8],
    format: Format,
    path: Option<&str>,
    field: &str,
) -> Option<String> {
    let has_field = |path: &str| bounded_documents::has_field(start, format, Some(path), field);
    // One of the records may have the field's name, as the package `version` does.
    let is_record = |path: &str| has_field(&format!("{}.{field}", path.trim_end_matches('.')));
    let path = path.filter(|path| !path.contains('[') && (!has_field(path) || is_record(path)))?;
    let members = format!("{path}[]");
    bounded_documents::has_field(start, format, Some(&members), field).then_some(members)
}

fn no_records(kind: &str, advice: &str) -> Error {
    Error::Invalid(format!("{kind} has no records; {advice}"))
}
