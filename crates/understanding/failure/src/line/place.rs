//! The place of an error, where a compiler gives it on a line of its own.

use super::form::{contains, is_source, location};
use super::judged;

/// So many blank lines and lines of quoted source may part a message from its place.
pub(crate) const REACH: usize = 8;

/// Is an arrow to the place of the message above it, as in `--> a.rs:3:5`.
fn is_arrow(text: &[u8]) -> bool {
    matches!(text, [b'-' | b',' | 0xe2, ..])
        && ["--> ", ",-[", "┌─", "╭─", "╭▸", "└─ "].iter().any(|it| text.starts_with(it.as_bytes()))
        && text.contains(&b':')
}

fn starts_with_place(text: &[u8]) -> bool {
    location(text).is_some_and(|at| !text[..at].contains(&b' ') || text.starts_with(b"File \""))
}

/// A line that gives the place of a message, and how many lines below the message it is.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) offset: i64,
    pub(crate) text: &'a [u8],
}

pub(crate) fn below<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Option<Place<'a>> {
    nearest(lines, 1, |text, is_indented| {
        let is_bare = || text.ends_with(b":") && !text.contains(&b' ') && starts_with_place(text);
        let is_framed = || {
            let inside = text.strip_prefix("│".as_bytes()).map(<[u8]>::trim_ascii_start);
            inside.is_some_and(|text| text.starts_with(b"on ") && contains(text, " line "))
        };
        is_arrow(text) || is_indented && is_bare() || is_framed()
    })
}

/// `lines` has the nearest first.
pub(crate) fn above<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Option<Place<'a>> {
    nearest(lines, -1, |text, is_indented| {
        let is_heading = text.ends_with("━".as_bytes())
            || text.ends_with(b":") && text[text.len().saturating_sub(2)].is_ascii_digit();
        is_heading && !is_indented && starts_with_place(text)
    })
}

fn nearest<'a>(
    lines: impl Iterator<Item = &'a [u8]>,
    direction: i64,
    is_place: fn(&[u8], bool) -> bool,
) -> Option<Place<'a>> {
    for (distance, line) in (1..).zip(lines.take(REACH).map(judged)) {
        let text = line.trim_ascii();
        if is_place(text, line.first().is_some_and(u8::is_ascii_whitespace)) {
            return Some(Place { offset: direction * distance, text });
        }
        if !text.is_empty() && !is_source(text) {
            break;
        }
    }
    None
}
