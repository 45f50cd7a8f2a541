//! The crate as its callers see it.

mod any_input;
mod languages;
mod lookup;
mod outline;
mod search;

use bounded_base::view::{Collected, Result};
use bounded_outline::Language;

fn named(language: &str) -> Language {
    Language::named(language).unwrap()
}

fn outline_of(language: &str, text: impl AsRef<[u8]>) -> Result<Collected> {
    let mut sink = Collected::default();
    bounded_outline::outline(&mut text.as_ref(), named(language), &mut sink).map(|()| sink)
}

/// Checks the rows of an outline with both kinds of line ending, and that its brackets match.
#[track_caller]
fn check_outline(language: &str, text: &str, rows: &[&str]) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let outline = outline_of(language, &text).unwrap();
        assert_eq!(outline.rows, rows, "{text:?}");
        assert!(outline.notes.is_empty(), "{:?}", outline.notes);
    }
}

/// The number and strength of each line that defines `name`.
fn definitions_of(language: &str, text: impl AsRef<[u8]>, name: &str) -> Vec<(usize, u8)> {
    let text = text.as_ref();
    let mut start = 0;
    let mut found = Vec::new();
    for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
        let range = start..start + line.len();
        start = range.end + 1;
        let strength =
            bounded_outline::definition_strength(named(language), text, range, name.as_bytes());
        found.extend(strength.map(|strength| (index + 1, strength)));
    }
    found
}
