//! `--errors`: brun's failure report on any log, and with `--summary` the whole roster.

use std::io::{self, Read};

use bounded_base::view::{self, Row, Sink};
use bounded_base::{Exit, Result};
use bounded_failure::{Budget, Digest, Evidence, Focus, Piece};
use bounded_input::CHUNK;
use bounded_page::{Frame, Page, Room};

use super::input::Input;
use super::request::Request;
use crate::sources::Sources;
use crate::span::Span;

/// The evidence in `input`, the first `keep` bytes of it, and how reading ended.
fn digest(
    mut digest: Digest,
    input: &mut dyn Read,
    keep: usize,
) -> (Evidence, Vec<u8>, io::Result<()>) {
    let (mut start, mut buffer) = (Vec::new(), vec![0; CHUNK]);
    loop {
        match input.read(&mut buffer) {
            Ok(length) if length > 0 => {
                start.extend_from_slice(&buffer[..length.min(keep - start.len())]);
                digest.push(&buffer[..length]);
            }
            end => return (digest.finish(), start, end.map(drop)),
        }
    }
}

pub(super) fn wants_report(request: &Request<'_>, sources: &Sources<'_>, page: &Page) -> bool {
    let Request { view, reading, pattern, .. } = request;
    let whole_log = matches!(sources.targets, [only] if only.span == Span::Whole);
    let unfiltered = pattern.is_none() && !reading.limits_rows();
    view.errors && !view.summary && whole_log && unfiltered && !page.wants_rows()
}

/// The overview of one log, made to fit the page.
pub(super) fn report(_: &Request<'_>, mut sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    let mut opened = sources.open(0)?;
    let (style, keep) = (page.style(), page.lookahead().bytes + 1);
    let (evidence, start, outcome) = digest(Digest::new(1), &mut opened.text, keep);
    let mut frame = Frame {
        total: evidence.lines(),
        notes: opened.decoded.note().into_iter().collect(),
        ..Frame::default()
    };
    if let Err(error) = outcome {
        sources.report(0, &error, &mut frame);
    }
    if start.len() < keep {
        let lines = (1..=evidence.lines()).zip(start.split(|&byte| byte == b'\n'));
        let pieces =
            lines.map(|(number, text)| Piece::Line { number, text, count: 1, omitted_bytes: 0 });
        let all: Vec<_> = pieces.map(|piece| bounded_overview::render(style, &piece)).collect();
        if let Some(exit) = page.whole(&frame, &all) {
            sources.again(false, &mut frame);
            return Ok(exit);
        }
    }
    let reader = sources.again(true, &mut frame).command;
    let reader = reader.map(|command| command.without(&["errors", "expect"]));
    frame.narrow.extend(reader.clone().map(|reader| reader.with("--summary")));
    frame.next = reader.clone().map(|reader| reader.without(&["plain"]).with("--plain").into());
    Ok(page.overview(|room| {
        let (frame, reader) = (frame.clone(), reader.as_ref());
        bounded_overview::draw(style, &evidence, Focus::Failure, room, frame, reader)
    }))
}

pub(super) fn applies(request: &Request<'_>, _: &Input<'_>) -> bool {
    request.view.errors
}

pub(super) fn run(
    request: &Request<'_>,
    input: &mut Input<'_>,
    sink: &mut dyn Sink,
) -> view::Result<()> {
    if request.view.summary { list_roster(input, sink) } else { list_report(input, sink) }
}

/// Every distinct line that names a failure, where it first occurs, with its count.
fn list_roster(input: &mut Input<'_>, sink: &mut dyn Sink) -> view::Result<()> {
    let (first, last) = input.target.span.lines().unwrap_or((1, u64::MAX));
    let (evidence, _, outcome) = digest(Digest::for_listing(first..=last), input, 0);
    let roster = evidence.roster();
    let is_exact = roster.incomplete_from().is_none() && outcome.is_ok();
    sink.summary(bounded_overview::roster_size(roster, is_exact));
    if let Some(line) = roster.incomplete_from() {
        sink.note(format!(
            "failures may be missing from line {line} on; list the range :{line}- next"
        ));
    }
    for entry in roster.entries() {
        let (text, omitted_bytes) = roster.text(entry);
        let copies =
            if entry.count > 1 { format!("[{} times] ", entry.count) } else { String::new() };
        give(sink, entry.line, &copies, text, entry.count, omitted_bytes)?;
    }
    Ok(outcome?)
}

/// The report's lines as rows of a view, for when other flags filter, count or page them.
fn list_report(input: &mut Input<'_>, sink: &mut dyn Sink) -> view::Result<()> {
    let (evidence, _, outcome) = digest(Digest::new(1), input, 0);
    let Room { bytes, lines } = Room::DEFAULT_CAP.part(4, 1);
    let cost =
        |piece: &Piece<'_>| Room::of(&bounded_overview::render(Default::default(), piece)).bytes;
    sink.note(format!("these lines were chosen from {}", evidence.lines()));
    for piece in evidence.select(Focus::Failure, Budget { bytes, lines }, &cost).pieces {
        if let Piece::Line { number, text, count, omitted_bytes } = piece {
            give(sink, number, "", text, count, omitted_bytes)?;
        }
    }
    Ok(outcome?)
}

fn give(
    sink: &mut dyn Sink,
    number: u64,
    remark: &str,
    text: &[u8],
    count: u64,
    omitted_bytes: u64,
) -> view::Result<()> {
    bounded_overview::with_row(Default::default(), number, text, count, omitted_bytes, |row| {
        sink.row(Row {
            label: &format!("{number}:{remark}"),
            text: row.text.unwrap_or_default(),
            line: Some(number),
            count: Some(count),
            ..Row::default()
        })
    })
}
