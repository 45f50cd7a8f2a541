//! Whether one line, seen without the rest of its file, defines a name.
//!
//! Nearly every line that a search finds only uses the name. The bytes next to the name turn
//! those down; the few that remain are read by the same code as an outline's statements.

use std::ops::Range;

use crate::{
    Language,
    header::{self, Cursor, Header, Kind, Place},
    text::{first_word, indentation, is_word_byte, last_word, line_start, words},
};

/// A definition names its subject early in the line. This also bounds the work on minified code.
const FURTHEST_NAME: usize = 200;

/// How far a header may reach past its line's start.
const LOOK_AHEAD: usize = 4 << 10;

/// How far back the start of an enum or a group is looked for.
const LOOK_BACK: usize = 32 << 10;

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
    let whole = text.get(line.clone())?;
    let code = whole.trim_ascii_start();
    let indented = code.len() < whole.len();
    let first = *code.first()?;
    if !may_start_definition(language, first, code) {
        return None;
    }
    let (before, after) = find_likely(language, code, name, indented)?;
    let start = line.end - code.len();
    let text = &text[..text.len().min(start + LOOK_AHEAD)];
    if first == b'}' {
        let (_, names) = header::names_after_body(&mut Cursor::at(language, text, start))?;
        return words(&text[names]).any(|word| word == name).then_some(ALIAS);
    }
    let place = if indented { Place::Unknown } else { Place::File };
    let defines = |start, place| {
        header::recognize(&mut Cursor::at(language, text, start), place)
            .filter(|header| line.contains(&header.name.start) && has_name(text, header, name))
    };
    let header = if before.is_empty() && indented && is_list_item(language, name, after) {
        defines(start, enclosing_list(language, text, line.start)?)
    } else if before.is_empty()
        && let Some(above) = type_on_line_above(language, text, line.start)
    {
        defines(above, place).or_else(|| defines(start, place))
    } else {
        defines(start, place)
    }?;
    strength(language, &header, code, indented)
}

const TOP_LEVEL: u8 = 90;
const ALIAS: u8 = 80;
const METHOD: u8 = 70;
const MACRO: u8 = 60;
const VALUE: u8 = 50;
const MEMBER: u8 = 30;
const PROTOTYPE: u8 = 20;
const MODULE: u8 = 10;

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

/// Turns down comments, continued expressions and the commonest statements.
#[inline]
fn may_start_definition(language: Language, first: u8, code: &[u8]) -> bool {
    match first {
        _ if language == Language::Markdown => false,
        b'i' => !code.starts_with(b"if "),
        b'r' => !code.starts_with(b"return "),
        b'l' if language == Language::Rust => !code.starts_with(b"let "),
        b'#' => !matches!(language, Language::Python | Language::Ruby),
        b'}' | b'[' => language.is_c(),
        b'@' | b'<' => true,
        b'*' => language.is_script() && code.get(1) != Some(&b' '),
        _ => is_word_byte(first),
    }
}

/// The text before and after the first occurrence of `name` that stands as a defined name does.
#[inline]
fn find_likely<'a>(
    language: Language,
    code: &'a [u8],
    name: &[u8],
    indented: bool,
) -> Option<(&'a [u8], &'a [u8])> {
    let initial = *name.first()?;
    let starts = code.len().checked_sub(name.len())?.min(FURTHEST_NAME);
    let mut in_word = false;
    for (at, &byte) in code[..=starts].iter().enumerate() {
        if byte == initial && !in_word && code[at..].starts_with(name) {
            let after = &code[at + name.len()..];
            if !after.first().is_some_and(|&next| is_word_byte(next)) {
                let (before, after) = (code[..at].trim_ascii_end(), after.trim_ascii());
                if stands_as_defined(language, before, name, after, indented) {
                    return Some((before, after));
                }
            }
        }
        in_word = is_word_byte(byte);
        // The names in an indented statement's arguments and values are only used.
        if matches!(byte, b'(' | b'=')
            && indented
            && !code.starts_with(b"pub(")
            && !matches!(code[0], b'@' | b'#' | b'_')
            && !code.starts_with(b"typedef")
        {
            break;
        }
    }
    None
}

fn stands_as_defined(
    language: Language,
    before: &[u8],
    name: &[u8],
    after: &[u8],
    indented: bool,
) -> bool {
    let keyword = last_word(before);
    let next = after.first().copied().unwrap_or(b'\n');
    if before.is_empty() && indented && is_list_item(language, name, after) {
        return true;
    }
    match language {
        Language::Rust => {
            matches!(
                keyword,
                b"fn" | b"struct" | b"enum" | b"union" | b"trait" | b"type" | b"mod" | b"macro"
            ) || next == b':' && matches!(keyword, b"const" | b"static" | b"mut" | b"ref")
                || before.ends_with(b"macro_rules!")
                || before.ends_with(b"r#")
        }
        Language::Python => {
            matches!(keyword, b"def" | b"class" | b"type")
                || !indented && matches!(next, b'=' | b':' | b',')
        }
        Language::Go => {
            keyword == b"type"
                || !indented
                    && (matches!(keyword, b"func" | b"var" | b"const")
                        || before.ends_with(b")") && next == b'(')
        }
        Language::Ruby => match first_word(before) {
            b"" => next == b'=' && name[0].is_ascii_uppercase(),
            b"def" | b"class" | b"module" | b"alias" | b"alias_method" => true,
            first => keyword == b"def" || first.starts_with(b"attr"),
        },
        Language::JavaScript | Language::TypeScript => match (before.last(), next) {
            (None, b'(') => {
                !after.ends_with(b");") && !after.ends_with(b")") || after.contains(&b':')
            }
            (None, b'<') => true,
            (None, b':') | (None | Some(b'.'), b'=') => may_be_function(&after[1..]),
            (Some(b'*' | b'#'), _) => true,
            _ if matches!(keyword, b"const" | b"let" | b"var") && indented && next == b'=' => {
                may_be_function(&after[1..])
            }
            _ => !keyword.is_empty() && !matches!(keyword, b"new" | b"await" | b"import" | b"as"),
        },
        Language::C | Language::Cpp | Language::Java => stands_as_declared(before, after, indented),
        Language::Markdown => false,
    }
}

fn may_be_function(value: &[u8]) -> bool {
    let value = value.trim_ascii_start();
    let word = first_word(value);
    matches!(word, b"function" | b"async" | b"class")
        || matches!(value[word.len()..].trim_ascii_start(), [b'=', b'>', ..])
        || matches!(value, [] | [b'(' | b'<', ..])
}

fn stands_as_declared(before: &[u8], after: &[u8], indented: bool) -> bool {
    let next = after.first().copied().unwrap_or(b'\n');
    let Some(&last) = before.last() else {
        return !indented || next == b'(' && !after.ends_with(b";");
    };
    let follows_type =
        is_word_byte(last) || matches!(last, b'*' | b'&' | b']' | b':' | b'>' | b')' | b'}');
    match last_word(before) {
        _ if before[0] == b'}' => !indented && next != b'(',
        b"define" | b"class" | b"interface" | b"record" | b"namespace" | b"using" => true,
        b"struct" | b"union" | b"enum" => next != b'*' && !after.ends_with(b";") || next == b'{',
        _ if before.ends_with(b"->") => false,
        _ if before.starts_with(b"typedef") => true,
        _ if next == b'(' => follows_type,
        _ if !indented => {
            follows_type
                && !matches!(next, b',' | b'*')
                && (next != b')' || before.ends_with(b"(*"))
        }
        _ => {
            follows_type
                && matches!(next, b'=' | b';' | b'[')
                && matches!(
                    first_word(before),
                    b"static" | b"constexpr" | b"inline" | b"public" | b"protected" | b"private"
                )
        }
    }
}

/// Whether a line that starts with `name` reads as an enum's variant or an entry of a Go group.
fn is_list_item(language: Language, name: &[u8], after: &[u8]) -> bool {
    let is_capital = name[0].is_ascii_uppercase();
    match (language, after) {
        (Language::Python | Language::Ruby | Language::JavaScript, _) => false,
        (Language::Go, [b':' | b'.' | b'(' | b'{' | b'[', ..] | [.., b',']) => false,
        (Language::Go, _) => true,
        (_, [] | [b',', ..] | [b'/', ..]) => is_capital,
        (_, [b'=', rest @ ..]) => is_capital && !rest.starts_with(b">") && !rest.ends_with(b";"),
        (Language::Rust, [b'(' | b'{', ..]) | (Language::Java, [b'(', .., b',' | b';']) => {
            is_capital
        }
        _ => false,
    }
}

/// The lines above the one at `start`, nearest first, each with its offset.
fn lines_above(text: &[u8], mut start: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let limit = start.saturating_sub(LOOK_BACK);
    std::iter::from_fn(move || {
        let end = start.checked_sub(1).filter(|&end| end >= limit)?;
        start = limit + line_start(&text[limit..], end - limit);
        Some((start, text[start..end].trim_ascii_end()))
    })
}

/// The place inside the enum or Go group that holds the line at `start`, going by indentation.
fn enclosing_list(language: Language, text: &[u8], start: usize) -> Option<Place> {
    let own = indentation(&text[start..]);
    // Only groups at the top of a Go file count, and their entries are one tab in.
    if language == Language::Go && own > 8 {
        return None;
    }
    let mut above = lines_above(text, start).filter(|(_, line)| !line.is_empty());
    let (opener, line) = loop {
        let (offset, line) = above.next()?;
        let code = line.trim_ascii_start();
        if indentation(line) >= own {
            // A list holds no statements.
            (!code.ends_with(b";") || matches!(code, [b'/' | b'*', ..])).then_some(())?;
        } else if code.first().is_some_and(|&first| is_word_byte(first)) {
            break (offset, line);
        }
    };
    if language == Language::Go {
        return header::group_place(first_word(line))
            .filter(|_| line.contains(&b'(') && !line.ends_with(b"{"));
    }
    let header = header::recognize(&mut Cursor::at(language, &text[..start], opener), Place::File)?;
    header.body.map(|(_, inside)| inside).filter(|&inside| inside == Place::Variants)
}

/// The start of the line above, if it may hold the result type of a function named on this one.
fn type_on_line_above(language: Language, text: &[u8], start: usize) -> Option<usize> {
    if !language.is_c() && language != Language::Java {
        return None;
    }
    let (above, line) = lines_above(text, start).next()?;
    let (&first, &last) = (line.trim_ascii_start().first()?, line.last()?);
    (is_word_byte(first) && (is_word_byte(last) || b"*&>".contains(&last))).then_some(above)
}
