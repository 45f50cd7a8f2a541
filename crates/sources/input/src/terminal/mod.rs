//! Terminal output as plain text.
//!
//! [`Plain`] acts out movement inside a line, and keeps the line numbers of the raw output.
//! [`Redraws`] can follow it, to leave out rows that movement between lines has drawn over.

mod escape;
mod line;
mod plain;
mod redraws;
mod row;

pub use escape::{Move, sequence_length};
pub use plain::{Plain, ROW_MARK, Receiver};
pub use redraws::{Redraws, Shown};

/// The same as [`plain`], without a copy where there is nothing to take out.
#[inline]
pub fn stripped(text: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if memchr::memchr(0x1b, text).is_some() { plain(text).into() } else { text.into() }
}

/// `text` without its escape sequences, for a line or an excerpt that is at hand in one piece.
pub fn plain(mut text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    while let Some(escape) = memchr::memchr(0x1b, text) {
        kept.extend_from_slice(&text[..escape]);
        text = &text[escape + sequence_length(&text[escape..])..];
    }
    kept.extend_from_slice(text);
    kept
}
