//! Definitions, outlines and spans in source code and Markdown.
#![allow(dead_code)]

mod language;
mod rank;

use std::{io::Read, ops::Range};

use bounded_view::{Error, Result, Sink};
pub use language::Language;
pub use rank::definition_rank;

pub fn definition_strength(_: Language, _: &[u8], _: Range<usize>, _: &[u8]) -> Option<u8> {
    None
}

pub fn outline(_: &mut dyn Read, language: Language, _: &mut dyn Sink) -> Result<()> {
    Err(Error::Invalid(format!("{} has no outline yet", language.name())))
}

pub fn symbol(
    input: &mut dyn Read,
    language: Language,
    _: &str,
    sink: &mut dyn Sink,
) -> Result<()> {
    outline(input, language, sink)
}
