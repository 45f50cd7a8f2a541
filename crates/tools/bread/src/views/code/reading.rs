//! Reads source files, and gives their lines to the page.

use std::io::{self, Read};
use std::path::Path;

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_input::{Decoding, Text};
use bounded_outline::{Language, read_source};

use crate::kinds::{InputKind, SAMPLE};
use crate::views::input::Input;

pub(super) fn language_of(input: &Input<'_>) -> Result<Language> {
    match input.kind {
        InputKind::Code(language) => Ok(language),
        _ => Err(Error::Invalid(
            "is not code that we know; name its language, such as --as python".into(),
        )),
    }
}

/// The text of a file that is no operand, decoded as an operand's would be. A binary file has none.
pub(super) fn read_file(path: &Path, decoding: Decoding) -> Result<Vec<u8>> {
    let handle = bounded_input::open(path, decoding.deadline)
        .map_err(|error| Error::Invalid(error.message))?;
    let input = decoding.apply(handle)?;
    if input.binary {
        return Ok(Vec::new());
    }
    let mut text = read_source(&mut Text::new(input.body, decoding.deadline))?;
    if bounded_input::ends_lines_with_cr(&text[..text.len().min(SAMPLE)]) {
        bounded_input::cr_to_lf(io::Cursor::new(std::mem::take(&mut text)))
            .read_to_end(&mut text)?;
    }
    Ok(text)
}

/// Each line of `text` with its number, counted from `first`.
pub(super) fn numbered(text: &[u8], first: u64) -> impl Iterator<Item = (u64, &[u8])> {
    (first..).zip(text.split(|&byte| byte == b'\n'))
}

pub(super) fn show_line(sink: &mut dyn Sink, line: u64, text: &[u8]) -> Result<()> {
    sink.row(Row { label: &format!("{line}:"), text, line: Some(line), ..Row::default() })
}
