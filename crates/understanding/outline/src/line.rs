//! Ways to read the header on one line, for the languages' `line_header`.

use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::syntax::{Cursor, Header, Scope};
use crate::text::{first_word, indentation, is_word_byte, line_start};

/// How far a header may reach past the start of its line.
const LOOK_AHEAD: usize = 4 << 10;

/// How far back the start of an enum or a group is looked for.
const LOOK_BACK: usize = 32 << 10;

pub fn cursor_at<'a>(rules: &'static Rules, found: &Occurrence<'a>, at: usize) -> Cursor<'a> {
    let end = found.text.len().min(found.code_start + LOOK_AHEAD);
    Cursor::at(&rules.syntax, &found.text[..end], at)
}

/// Reads the statement at the offset `at`, in the scope that the line's indentation suggests.
pub fn read_from(rules: &'static Rules, found: &Occurrence, at: usize) -> Option<Header> {
    let scope = if found.is_indented() { Scope::Unknown } else { Scope::File };
    rules.recognize(&mut cursor_at(rules, found, at), scope)
}

/// Reads the line as the start of a statement.
pub fn statement(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    read_from(rules, found, found.code_start)
}

/// As `statement`, but a line that looks like a variant counts where an enum holds it.
pub fn statement_or_variant(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    if found.looks_like_variant() { variant(rules, found) } else { statement(rules, found) }
}

pub fn variant(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    let is_statement = |code: &[u8]| code.ends_with(b";") && !matches!(code, [b'/' | b'*', ..]);
    let (opener, _) = list_opener(found, is_statement)?;
    let mut cursor = Cursor::at(&rules.syntax, &found.text[..found.line_start], opener);
    let (_, Scope::Variants) = rules.recognize(&mut cursor, Scope::File)?.body? else {
        return None;
    };
    rules.recognize(&mut cursor_at(rules, found, found.code_start), Scope::Variants)
}

/// The nearest line above that is indented less, with its offset, unless the lines between show
/// that this is no list. A list holds no statements, so in a function the search soon ends.
pub fn list_opener<'a>(
    found: &Occurrence<'a>,
    is_statement: fn(&[u8]) -> bool,
) -> Option<(usize, &'a [u8])> {
    let own = indentation(&found.text[found.line_start..]);
    for (offset, line) in lines_above(found) {
        let code = line.trim_ascii_start();
        if indentation(line) >= own {
            // Nor does a list hold a name twice, as a long table of values does.
            if is_statement(code) || first_word(code) == found.name {
                return None;
            }
        } else if code.first().is_some_and(|&first| is_word_byte(first)) {
            return Some((offset, line));
        }
    }
    None
}

/// The lines above the occurrence, nearest first, each with its offset.
pub fn lines_above<'a>(found: &Occurrence<'a>) -> impl Iterator<Item = (usize, &'a [u8])> {
    let (text, mut start) = (found.text, found.line_start);
    let limit = start.saturating_sub(LOOK_BACK);
    std::iter::from_fn(move || {
        let end = start.checked_sub(1).filter(|&end| end >= limit)?;
        start = limit + line_start(&text[limit..], end - limit);
        Some((start, text[start..end].trim_ascii_end()))
    })
}
