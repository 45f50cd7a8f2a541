//! Pieces of text that several views share.

use std::borrow::Cow;

use bounded_base::escape::clip;
use bounded_base::nearest;

/// `3`, or `3 to 9`.
pub fn span<T: std::fmt::Display + PartialEq>(least: T, most: T) -> String {
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}

/// The start of `text` on one line, with `…` where it was cut.
pub fn brief(text: &[u8], characters: usize) -> String {
    let start = String::from_utf8_lossy(clip(text, 4 * (characters + 1)));
    let mut rest = start.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = rest.by_ref().take(characters).collect();
    if rest.next().is_some() {
        shown.push('…');
    }
    shown
}

/// As many of `names` as fit in about `room` bytes, and the number of the others.
pub fn listed(names: &[&str], room: usize) -> String {
    let mut list = String::new();
    for (index, name) in names.iter().enumerate() {
        if list.len() > room {
            return format!("{list} and {} more", names.len() - index);
        }
        if index > 0 {
            list.push_str(", ");
        }
        list.push_str(&brief(if name.is_empty() { b"\"\"" } else { name.as_bytes() }, 80));
    }
    list
}

/// The real `names` in their order, after the nearest to `wanted` when there are many.
pub fn alternatives(wanted: &str, noun: &str, names: &[&str]) -> String {
    match names.len() {
        0 => format!("there are no {noun}"),
        1..=6 => format!("the {noun} are {}", listed(names, 600)),
        _ => {
            let nearest = listed(&nearest(wanted, names.iter().copied(), 3), 200);
            format!("nearest: {nearest}; the {noun} are {}", listed(names, 500))
        }
    }
}

/// The whole lines among the first few thousand bytes, which are enough to tell a format by.
pub fn first_lines(start: &[u8]) -> Cow<'_, str> {
    let text = clip(start, 8 << 10);
    let is_cut = text.len() < start.len();
    let end = if is_cut { memchr::memrchr(b'\n', text).unwrap_or(0) } else { text.len() };
    String::from_utf8_lossy(&text[..end])
}
