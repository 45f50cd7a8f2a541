//! The failure view that brun and `bread --errors` share: chosen lines of a log, as rows.

use bounded_failure::{Budget, Evidence, Focus, Piece};
use bounded_page::{Rendered, Room, Row, Style};

/// The rows that fill `room`, and how many lines of the log they quote.
pub fn draw(style: Style, evidence: &Evidence, focus: Focus, room: Room) -> (Vec<Rendered>, u64) {
    if room.bytes == 0 || room.lines == 0 {
        return (Vec::new(), 0);
    }
    let cost = |piece: &Piece<'_>| Room::of(&render(style, piece)).bytes;
    let pieces = evidence.select(focus, Budget { bytes: room.bytes, lines: room.lines }, &cost);
    let quoted = pieces.iter().filter(|piece| matches!(piece, Piece::Line { .. })).count();
    (pieces.iter().map(|piece| render(style, piece)).collect(), quoted as u64)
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
    let marked = clipped
        .filter(|_| !style.json)
        .map(|bytes| [text, format!("… [{bytes} more bytes]").as_bytes()].concat());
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
