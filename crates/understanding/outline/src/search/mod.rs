//! Whether one line, seen without the rest of its file, defines a name.
//!
//! Nearly every line that a search finds only uses the name, and `screen` turns those down by a
//! few bytes. The rest are read by the same code as an outline's statements.

mod above;
mod screen;

use std::ops::Range;

use screen::Occurrence;

use crate::Language;
use crate::header::{self, Cursor, Header, Kind, Place};
use crate::text::{first_word, words};

/// How far a header may reach past its line's start.
const LOOK_AHEAD: usize = 4 << 10;

const TOP_LEVEL: u8 = 90;
const ALIAS: u8 = 80;
const METHOD: u8 = 70;
const MACRO: u8 = 60;
const VALUE: u8 = 50;
const MEMBER: u8 = 30;
const PROTOTYPE: u8 = 20;
const MODULE: u8 = 10;

/// How likely the line `text[line]` is to be the definition of `name` that a searcher wants,
/// higher for likelier, or `None` if it does not define it.
///
/// `text` is a run of whole lines around that line, and `line` excludes the newline.
pub fn definition_strength(
    language: Language,
    text: &[u8],
    line: Range<usize>,
    name: &[u8],
) -> Option<u8> {
    let occurrence = screen::likely_definition(language, text.get(line.clone())?, name)?;
    confirm(language, text, line, &occurrence)
}

#[inline(never)]
fn confirm(
    language: Language,
    text: &[u8],
    line: Range<usize>,
    occurrence: &Occurrence,
) -> Option<u8> {
    let &Occurrence { code, before, name, indented, .. } = occurrence;
    let start = line.end - code.len();
    let text = &text[..text.len().min(start + LOOK_AHEAD)];
    if language.is_c()
        && let Some(brace) = memchr::memrchr(b'}', before)
    {
        let (_, names) = header::names_after_body(&mut Cursor::at(language, text, start + brace))?;
        return words(&text[names]).any(|word| word == name).then_some(ALIAS);
    }
    let defines = |start, place| {
        header::recognize(&mut Cursor::at(language, text, start), place)
            .filter(|header| line.contains(&header.name.start) && has_name(text, header, name))
    };
    let place = if indented { Place::Unknown } else { Place::File };
    let header = if occurrence.is_list_item(language) {
        defines(start, above::enclosing_list(language, text, line.start, name)?)
    } else if before.is_empty()
        && let Some(above) = above::type_on_line_above(language, text, line.start)
    {
        defines(above, place).or_else(|| defines(start, place))
    } else {
        defines(start, place)
    }?;
    // `empty?` is only a second best for `empty`.
    let is_exact = &text[header.name.clone()] == name || !header.aliases.is_empty();
    strength(language, &header, code, indented).map(|each| if is_exact { each } else { each / 2 })
}

fn strength(language: Language, header: &Header, code: &[u8], indented: bool) -> Option<u8> {
    let strength = match header.kind {
        Kind::Type if indented && language != Language::Ruby => {
            if header.body.is_some() {
                ALIAS
            } else {
                VALUE
            }
        }
        Kind::Type => TOP_LEVEL,
        Kind::Function if indented || !header.owner.is_empty() => METHOD,
        Kind::Function => TOP_LEVEL,
        Kind::Macro if language == Language::Rust => TOP_LEVEL,
        Kind::Macro => MACRO,
        Kind::Value => VALUE,
        Kind::Member => MEMBER,
        Kind::Prototype => PROTOTYPE,
        Kind::Module => MODULE,
        Kind::Extension | Kind::Section => return None,
    };
    // What other files can use is likelier to be what all the matches refer to.
    let reach = match first_word(code) {
        b"pub" | b"export" | b"public" => 2,
        b"private" => 0,
        b"static" if language.is_c() && !indented && !is_inline(code) => 0,
        _ => 1,
    };
    Some(strength + reach)
}

fn is_inline(code: &[u8]) -> bool {
    words(code).take(4).any(|word| word.ends_with(b"inline") || word == b"__inline__")
}

fn has_name(text: &[u8], header: &Header, name: &[u8]) -> bool {
    // `#private`, `empty?` and `save!` are searched for without their marks too.
    let own = &text[header.name.clone()];
    let bare = match own {
        [b'#', bare @ ..] | [bare @ .., b'?' | b'!' | b'='] => bare,
        _ => own,
    };
    own == name || bare == name || words(&text[header.aliases.clone()]).any(|alias| alias == name)
}
