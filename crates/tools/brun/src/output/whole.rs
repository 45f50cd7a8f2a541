//! The output as a whole, for as long as it may be shown so.

use bounded_input::Shown;
use bounded_page::{End, Pager, TextRows};

/// Cleaned text. A CR divides the rows of one line, and the lines that were redrawn are missing.
pub(crate) struct Whole {
    /// Parts of the text, each with the number of missing lines before it.
    parts: Vec<(u64, Vec<u8>)>,
    /// How many more bytes may come. `None` once too many have.
    room: Option<usize>,
}

impl Whole {
    pub fn within(room: Option<usize>) -> Self {
        Self { parts: vec![(0, Vec::new())], room }
    }

    pub fn is_kept(&self) -> bool {
        self.room.is_some()
    }

    pub fn push(&mut self, shown: &Shown<'_>) {
        let (Some(room), Some((missing, part))) = (self.room, self.parts.last_mut()) else {
            return;
        };
        match shown {
            Shown::Text(text) if text.len() > room => self.room = None,
            Shown::Text(text) => {
                part.extend_from_slice(text);
                self.room = Some(room - text.len());
            }
            Shown::DroppedLine if part.is_empty() => *missing += 1,
            Shown::DroppedLine => self.parts.push((1, Vec::new())),
        }
    }

    pub fn show(&self, rows: &mut TextRows<'_>, pager: &mut Pager<'_, ()>) {
        for (missing, text) in &self.parts {
            rows.newlines += missing;
            by_rows(rows, text, |rows, text| {
                rows.each(text, End::Nothing, |row, _| {
                    pager.push(row, || ());
                    true
                });
            });
        }
    }
}

/// Gives `take` cleaned text with LF for each CR, and keeps the rows of a line under its number.
pub(super) fn by_rows<'a>(
    rows: &mut TextRows<'a>,
    text: &[u8],
    mut take: impl FnMut(&mut TextRows<'a>, &[u8]),
) {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\r', text) {
        take(rows, &[&text[start..end], b"\n"].concat());
        rows.newlines -= 1;
        start = end + 1;
    }
    take(rows, &text[start..]);
}
