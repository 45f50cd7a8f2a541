//! Names that look the same and differ in their bytes.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// `name` with each accent joined to its letter. A keyboard gives that form, and macOS may store
/// the other.
pub(crate) fn composed(name: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => text.nfc().collect::<String>().into_bytes().into(),
        _ => name.into(),
    }
}

/// The same bytes for all the names that a case-insensitive disk takes for one.
pub(crate) fn folded(name: &[u8]) -> Vec<u8> {
    let name = composed(name);
    str::from_utf8(&name)
        .map_or_else(|_| name.to_ascii_lowercase(), |text| text.to_lowercase().into())
}
