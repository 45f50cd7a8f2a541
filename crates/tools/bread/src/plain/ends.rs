//! The overview of a pipe that does not fit: its head and its tail.

use bounded_base::{Exit, escape};
use bounded_page::{Frame, Page, Rendered, Room, Style};

use super::excerpt::{Excerpt, LineFormat};
use super::seek::Ending;

pub(crate) fn show(
    page: &mut Page,
    format: LineFormat<'_>,
    start: &Excerpt,
    ending: &Ending,
    frame: &Frame,
) -> Exit {
    let style = page.style();
    let total = ending.start.after(&ending.bytes);
    page.overview(|room| {
        let widest_gap = style.omitted(&format!("bytes {0}-{0}", total.offset));
        let mut room = room.less(Room::of(&widest_gap));
        let head = largest(start.bytes.len(), format, style, room.part(1, 2), |bytes| {
            start.within(Room { bytes, lines: usize::MAX })
        });
        head.fits(format, style, &mut room);
        let head_end = head.end();
        let most =
            ending.bytes.len().min((total.offset - head_end.offset) as usize).saturating_sub(1);
        let tail = largest(most, format, style, room, |bytes| last(ending, bytes));

        let omitted = if head_end.mid_line || tail.start.mid_line {
            format!("bytes {}-{}", head_end.offset, tail.start.offset.saturating_sub(1))
        } else {
            bounded_base::line_range(head_end.newlines + 1, tail.start.newlines)
        };
        let mut rows = rendered(&head, format, style);
        rows.push(style.omitted(&omitted));
        rows.extend(rendered(&tail, format, style));
        let what = format!(
            "showing the head and tail of {}, {} bytes",
            frame.total_of("line"),
            total.offset
        );
        (Frame { truncated: Some(what), ..frame.clone() }, rows)
    })
}

/// The largest of the excerpts that `of` makes, for a size up to `most`, that fits in `room`.
fn largest(
    most: usize,
    format: LineFormat<'_>,
    style: Style,
    room: Room,
    of: impl Fn(usize) -> Excerpt,
) -> Excerpt {
    of(bounded_page::largest(most.min(room.bytes), |size| {
        of(size).fits(format, style, &mut room.clone())
    })
    .unwrap_or(0))
}

/// The whole lines in the last `size` bytes, or those bytes if the last line is longer.
fn last(ending: &Ending, size: usize) -> Excerpt {
    let bytes = &ending.bytes;
    let from = bytes.len() - size;
    let before_last =
        bytes.get(from.saturating_sub(1)..bytes.len().saturating_sub(1)).unwrap_or_default();
    let from =
        memchr::memchr(b'\n', before_last).map_or(escape::boundary(bytes, from), |at| from + at);
    let start = ending.start.after(&bytes[..from]);
    Excerpt { target: 0, start, bytes: bytes[from..].to_vec(), complete: true }
}

fn rendered(excerpt: &Excerpt, format: LineFormat<'_>, style: Style) -> Vec<Rendered> {
    let mut rows = Vec::new();
    excerpt.each(format, false, |row, _| {
        rows.push(style.render(row));
        true
    });
    rows
}
