//! The crate as its callers see it.

mod any_input;
mod outline;
mod search;
mod symbol;

use bounded_base::view::{Collected, Result};
use bounded_outline::Language;

fn outline_of(language: Language, text: impl AsRef<[u8]>) -> Result<Collected> {
    let mut sink = Collected::default();
    bounded_outline::outline(&mut text.as_ref(), language, &mut sink).map(|()| sink)
}

fn symbol_of(language: Language, text: impl AsRef<[u8]>, name: &str) -> Result<Collected> {
    let mut sink = Collected::default();
    bounded_outline::symbol(&mut text.as_ref(), language, name, &mut sink).map(|()| sink)
}

/// The number and strength of each line that defines `name`.
fn definitions_of(language: Language, text: impl AsRef<[u8]>, name: &str) -> Vec<(usize, u8)> {
    let text = text.as_ref();
    let mut start = 0;
    let mut found = Vec::new();
    for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
        let range = start..start + line.len();
        start = range.end + 1;
        let strength = bounded_outline::definition_strength(language, text, range, name.as_bytes());
        found.extend(strength.map(|strength| (index + 1, strength)));
    }
    found
}
