//! Structs, classes, enums and namespaces in C, C++ and Java.

use std::ops::Range;

use super::c::looks_like_macro;
use super::{Cursor, Ending, Header, Kind, Place};
use crate::Language;

pub fn is_keyword(word: &[u8], java: bool) -> bool {
    match word {
        b"class" | b"enum" => true,
        b"struct" | b"union" | b"namespace" => !java,
        b"interface" | b"record" => java,
        _ => false,
    }
}

/// Reads from the keyword to the body. Fails where the keyword only names a type.
pub fn header(cursor: &mut Cursor, place: Place) -> Option<Header> {
    let java = cursor.language() == Language::Java;
    let keyword = cursor.token.text;
    let is_namespace = keyword == b"namespace";
    cursor.bump();
    let mut name = cursor.previous.end()..cursor.previous.end();
    let mut owner = 0..0;
    while !cursor.is(b"{") {
        let token = cursor.token;
        match token.text {
            b"class" | b"struct" | b"final" => cursor.bump(),
            b"::" => {
                owner = name.clone();
                cursor.bump();
            }
            b"<" => cursor.skip_in_type()?,
            b"[" if name.is_empty() => cursor.skip()?,
            b":" => skip_bases(cursor)?,
            _ if java && !name.is_empty() => skip_bases(cursor)?,
            _ if token.is_word() => {
                cursor.bump();
                let is_attribute = looks_like_macro(token.text) || token.text == b"alignas";
                if java || !cursor.is(b"(") {
                    name = token.range();
                } else if is_attribute
                    && (is_namespace
                        || !cursor.text()[name.clone()].iter().any(u8::is_ascii_lowercase))
                {
                    cursor.skip()?;
                } else {
                    return None;
                }
            }
            _ => return None,
        }
    }
    let (kind, inside) = match keyword {
        b"namespace" => (Kind::Module, Place::File),
        b"enum" => (Kind::Type, Place::Variants),
        _ if name.is_empty() && place != Place::File => (Kind::Member, Place::Members),
        _ => (Kind::Type, Place::Members),
    };
    let ending = if java || is_namespace { Ending::Body } else { Ending::Statement };
    (!java || !name.is_empty())
        .then(|| cursor.block(kind, name, inside).owned_by(owner).ending(ending))
}

fn skip_bases(cursor: &mut Cursor) -> Option<()> {
    while !cursor.is(b"{") {
        if matches!(cursor.token.text, b";" | b"=") {
            return None;
        }
        cursor.attempt(Cursor::skip_in_type).or_else(|| cursor.skip())?;
    }
    Some(())
}

/// With the cursor on the `}` of `typedef struct { … } a, *b;`: the name `a`, and the text that
/// holds it and all further names.
pub fn names_after_body(cursor: &mut Cursor) -> Option<(Range<usize>, Range<usize>)> {
    cursor.bump();
    let mut name: Option<Range<usize>> = None;
    let mut end = 0;
    while !matches!(cursor.token.text, b";" | b"=" | b"[") {
        if let Some(word) = cursor.word() {
            let is_attribute =
                |range: &Range<usize>| cursor.text()[range.clone()].starts_with(b"__");
            if cursor.is(b"(") {
                cursor.skip()?;
            } else if name.as_ref().is_none_or(is_attribute) {
                end = word.end;
                name = Some(word);
            } else if !is_attribute(&word) {
                end = word.end;
            }
        } else if !cursor.eat(b"*") && !cursor.eat(b",") {
            return None;
        }
    }
    let is_name = |range: &Range<usize>| &cursor.text()[range.clone()] != b"__packed";
    name.filter(is_name).map(|name| (name.clone(), name.start..end))
}
