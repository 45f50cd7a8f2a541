//! `--errors`: brun's failure view of any log.

use std::io::{self, Read};

use bounded_base::view::{Row, Sink};
use bounded_base::{Exit, Result};
use bounded_failure::{Budget, Digest, Evidence, Focus, Piece};
use bounded_input::CHUNK;
use bounded_page::{Frame, Page, Room};

use super::input::Input;
use super::request::Request;
use crate::sources::Sources;
use crate::target::Span;

/// The evidence in `input`, the first `keep` bytes of it, and how reading ended.
fn digest(input: &mut dyn Read, keep: usize) -> (Evidence, Vec<u8>, io::Result<()>) {
    let (mut digest, mut start, mut buffer) = (Digest::new(1), Vec::new(), vec![0; CHUNK]);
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
    view.errors && whole_log && unfiltered && !page.wants_rows()
}

/// The overview of one log, made to fit the page.
pub(super) fn report(_: &Request<'_>, mut sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    let mut opened = sources.open(0)?;
    let (style, keep) = (page.style(), page.lookahead().bytes + 1);
    let (evidence, start, outcome) = digest(&mut opened.text, keep);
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
    if let Some(command) = sources.again(true, &mut frame).command {
        let reader = command.without(&["errors", "expect"]);
        frame.narrow.push(reader.clone().with("--summary"));
        frame.next = Some(reader.with("--plain").into());
    }
    Ok(page.overview(|room| {
        let (rows, quoted) = bounded_overview::draw(style, &evidence, Focus::Failure, room);
        let what = format!("showing {quoted} of {} lines", frame.total_text());
        (Frame { truncated: Some(what), ..frame.clone() }, rows)
    }))
}

pub(super) fn applies(request: &Request<'_>, _: &Input<'_>) -> bool {
    request.view.errors
}

/// The same lines as rows of a view, for when other flags filter, count or page them.
pub(super) fn run(
    _: &Request<'_>,
    input: &mut Input<'_>,
    sink: &mut dyn Sink,
) -> bounded_base::view::Result<()> {
    let (evidence, _, outcome) = digest(input, 0);
    let Room { bytes, lines } = Room::DEFAULT_CAP.part(4, 1);
    let cost =
        |piece: &Piece<'_>| Room::of(&bounded_overview::render(Default::default(), piece)).bytes;
    sink.note(format!("these lines were chosen from {}", evidence.lines()));
    for piece in evidence.select(Focus::Failure, Budget { bytes, lines }, &cost) {
        if let Piece::Line { number, text, count, omitted_bytes } = piece {
            bounded_overview::with_row(
                Default::default(),
                number,
                text,
                count,
                omitted_bytes,
                |row| {
                    let text = row.text.unwrap_or_default();
                    sink.row(Row {
                        label: &format!("{number}:"),
                        text,
                        line: Some(number),
                        count: Some(count),
                        ..Row::default()
                    })
                },
            )?;
        }
    }
    Ok(outcome?)
}
