//! Structs, classes, enums and namespaces in C and C++.

use std::ops::Range;

use crate::rules::TrailingNames;
use crate::syntax::{Cursor, Ending, Header, Scope, SymbolKind};

/// Whether a word is spelled as macros and compiler attributes are.
pub fn looks_like_macro(word: &[u8]) -> bool {
    word.starts_with(b"__") || is_upper_case(word)
}

pub fn is_upper_case(word: &[u8]) -> bool {
    word.len() > 2 && !word.iter().any(u8::is_ascii_lowercase)
}

/// Reads from the keyword to the body. Fails where the keyword only names a type.
pub fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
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
            _ if token.is_word() => {
                cursor.bump();
                let is_attribute = looks_like_macro(token.text) || token.text == b"alignas";
                if !cursor.is(b"(") {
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
        b"namespace" => (SymbolKind::Module, Scope::File),
        b"enum" => (SymbolKind::Type, Scope::Variants),
        _ if name.is_empty() && scope != Scope::File => (SymbolKind::Member, Scope::Members),
        _ => (SymbolKind::Type, Scope::Members),
    };
    let ending = if is_namespace { Ending::Body } else { Ending::Statement };
    Some(cursor.block(kind, name, inside).owned_by(owner).ending(ending))
}

fn skip_bases(cursor: &mut Cursor) -> Option<()> {
    cursor.skip_to_body(&[b"="])?;
    cursor.is(b"{").then_some(())
}

/// With the cursor on the `}` of `typedef struct { … } a, *b;`: the name `a`, and the text that
/// holds it and all further names.
pub fn names_after_body(cursor: &mut Cursor) -> Option<TrailingNames> {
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
