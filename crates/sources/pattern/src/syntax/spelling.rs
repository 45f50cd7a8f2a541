//! The spellings that every dialect is translated to.

use regex_syntax::hir::Hir;

/// A pattern in the syntax of the engine that can run it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Regex {
    /// For the regex crate, whose time is linear in the text.
    Linear(String),
    /// For PCRE2, because it has a back-reference, a look-around or the like.
    Backtracking(String),
}

/// `.*` must cross a lone CR and bytes that are not UTF-8, or a line that holds one is missed.
pub(super) const ANY_BYTE: &str = "(?-u:.)";
/// These are spelled so that they can be told from plain text, and spelled again later.
pub(crate) const LINE_END: &str = "(?:$)";
pub(crate) const NEWLINE: &str = r"(?:\n)";
pub(super) const WORD_START: &str = r"\b{start}";
pub(super) const WORD_END: &str = r"\b{end}";
pub(crate) const RAW_BYTE: &str = r"(?-u:\x";

pub(super) fn literal(character: char) -> String {
    regex_syntax::escape(character.encode_utf8(&mut [0; 4]))
}

pub(super) fn raw_byte(byte: u8) -> String {
    format!("{RAW_BYTE}{byte:02x})")
}

/// Replaces the few spellings that PCRE2 does not share with the regex crate.
pub(super) fn for_pcre(regex: &str) -> String {
    regex.replace(ANY_BYTE, ".").replace(WORD_START, r"\b(?=\w)").replace(WORD_END, r"\b(?<=\w)")
}

/// The meaning of a linear regex, or what is wrong with it.
pub(crate) fn parse(regex: &str) -> Result<Hir, String> {
    let mut parser = regex_syntax::ParserBuilder::new().utf8(false).multi_line(true).build();
    parser.parse(regex).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => "it cannot be read".into(),
    })
}
