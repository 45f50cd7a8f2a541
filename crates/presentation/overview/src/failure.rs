//! The failure view that brun and `bread --errors` share: chosen lines of a log, as rows.

use bounded_base::counted;
use bounded_failure::{Budget, Evidence, Focus, Piece, Roster, Selection};
use bounded_page::{Command, Frame, Rendered, Room, Row, Style};

/// The rows for `room`, and `frame` with what must be said of them. `reader` is a bread command
/// that reads the log, if it was saved.
pub fn draw(
    style: Style,
    evidence: &Evidence,
    focus: Focus,
    room: Room,
    mut frame: Frame,
    reader: Option<&Command>,
) -> (Frame, Vec<Rendered>) {
    let cost = |piece: &Piece<'_>| Room::of(&render(style, piece)).bytes;
    let selection = if room.bytes == 0 || room.lines == 0 {
        Selection::default()
    } else {
        evidence.select(focus, Budget { bytes: room.bytes, lines: room.lines }, &cost)
    };
    if focus == Focus::Failure {
        describe_roster(evidence.roster(), &selection, reader, &mut frame);
    }
    let pieces = selection.pieces;
    let quoted = pieces.iter().filter(|piece| matches!(piece, Piece::Line { .. })).count();
    let total = format!("{}{}", frame.at_least(), counted(evidence.lines(), "line"));
    frame.truncated = Some(format!("showing {quoted} of {total}"));
    (frame, pieces.iter().map(|piece| render(style, piece)).collect())
}

fn describe_roster(
    roster: &Roster,
    selection: &Selection<'_>,
    reader: Option<&Command>,
    frame: &mut Frame,
) {
    let (distinct, shown) = (roster.entries().len(), selection.failures_shown);
    // A reader who is told that all are shown looks no further, so that is not said in doubt.
    let suspect = selection.suspect.filter(|_| shown == distinct);
    // A log that could not be read to its end may hold more.
    let exact = roster.incomplete_from().is_none()
        && !frame.uncounted
        && frame.errors.is_empty()
        && suspect.is_none();
    let is_whole = exact && shown == distinct;
    let size = roster_size(roster, exact);
    frame.summary.push(match (is_whole, distinct) {
        (true, 0) => size,
        (true, _) => format!("{size}, all shown"),
        (false, _) => {
            let doubt = suspect.map(|line| format!("; line {line} may be another"));
            format!("{size}, {shown} shown{}", doubt.unwrap_or_default())
        }
    });
    if !is_whole && let Some(reader) = reader {
        let listing = reader.clone().without(&["plain"]).with("--errors").with("--summary");
        frame.narrow.insert(0, listing);
    }
    let failures = serde_json::json!({ "distinct": distinct, "shown": shown, "exact": exact });
    frame.extra.push(("failures", failures));
}

/// The start of the `[summary]` line of a report, and all of that of a listing.
pub fn roster_size(roster: &Roster, exact: bool) -> String {
    let at_least = if exact { "" } else { "at least " };
    format!("lines that look like failures: {at_least}{} distinct", roster.entries().len())
}

pub fn render(style: Style, piece: &Piece<'_>) -> Rendered {
    match *piece {
        Piece::Line { number, text, count, omitted_bytes } => {
            with_row(style, number, text, count, omitted_bytes, |row| style.render(row))
        }
        Piece::Gap { first, last, ref repeats } => {
            let mut what = bounded_base::line_range(first, last);
            what.extend(repeats.iter().map(|(count, like)| format!("; {count} like line {like}")));
            style.omitted(&what)
        }
    }
}

/// Gives `take` the row of a log line that stands for `count` lines and lacks its last `omitted_bytes`.
pub fn with_row<T>(
    style: Style,
    number: u64,
    text: &[u8],
    count: u64,
    omitted_bytes: u64,
    take: impl FnOnce(&Row<'_>) -> T,
) -> T {
    let safe = match style.runner {
        Some(runner) if omitted_bytes > 0 => runner.safe_length(text),
        _ => text.len(),
    };
    let (text, omitted_bytes) = (&text[..safe], omitted_bytes + (text.len() - safe) as u64);
    let is_command = style.runner.is_some_and(|runner| runner.obeys(text));
    let label = if is_command { String::new() } else { format!("{number}:") };
    let clipped = (omitted_bytes > 0).then_some(omitted_bytes);
    let marked = (omitted_bytes > 0 && !style.json)
        .then(|| [text, format!("… [{omitted_bytes} more bytes]").as_bytes()].concat());
    take(&Row {
        label: label.as_bytes(),
        text: Some(marked.as_deref().unwrap_or(text)),
        fields: &[
            ("line", number.into()),
            ("count", count.into()),
            ("omitted_bytes", clipped.into()),
        ],
        ..Row::default()
    })
}
