//! Items in Rust.

use std::ops::Range;

use super::{Cursor, Header, Kind, Place};

pub fn header(cursor: &mut Cursor) -> Option<Header> {
    cursor.skip_attributes()?;
    let keyword = keyword(cursor)?;
    let (kind, inside) = match keyword {
        b"fn" => (Kind::Function, Place::Body),
        b"struct" | b"union" | b"trait" => (Kind::Type, Place::Members),
        b"enum" => (Kind::Type, Place::Variants),
        b"mod" => (Kind::Module, Place::File),
        b"macro" => (Kind::Macro, Place::Template),
        b"macro_rules" if cursor.eat(b"!") => (Kind::Macro, Place::Template),
        b"type" => return name(cursor).map(|name| cursor.statement(Kind::Type, name)),
        b"const" | b"static" => return value(cursor),
        b"impl" => return implementation(cursor),
        _ => return None,
    };
    let name = name(cursor)?;
    while !matches!(cursor.token.text, b"{" | b";") {
        cursor.skip_in_type()?;
    }
    Some(match kind {
        Kind::Function => cursor.function(name),
        _ if cursor.is(b"{") => cursor.block(kind, name, inside),
        _ => cursor.statement(kind, name),
    })
}

/// Reads past visibility and qualifiers, and past the word that says what the item is.
fn keyword<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    loop {
        cursor.word()?;
        match (cursor.previous.text, cursor.token.text) {
            (b"pub", b"(") | (b"extern", [b'"', ..]) => cursor.skip()?,
            (b"pub" | b"default" | b"async" | b"unsafe" | b"safe" | b"auto" | b"extern", _)
            | (b"const", b"fn" | b"async" | b"unsafe" | b"extern" | b"trait" | b"impl") => {}
            (keyword, _) => return Some(keyword),
        }
    }
}

fn name(cursor: &mut Cursor) -> Option<Range<usize>> {
    let prefix = if cursor.token.text.starts_with(b"r#") { 2 } else { 0 };
    cursor.word().map(|word| word.start + prefix..word.end)
}

fn value(cursor: &mut Cursor) -> Option<Header> {
    if matches!(cursor.token.text, b"mut" | b"ref") {
        cursor.bump();
    }
    let name = name(cursor)?;
    cursor.is(b":").then(|| cursor.statement(Kind::Value, name))
}

/// An `impl` goes by the name of its type, and has its trait as an alias.
fn implementation(cursor: &mut Cursor) -> Option<Header> {
    let mut name = cursor.previous.end()..cursor.previous.end();
    let mut implemented = 0..0;
    let mut named = false;
    while !cursor.is(b"{") {
        match cursor.token.text {
            b";" => return None,
            b"where" | b"+" => named = true,
            b"for" if !named => implemented = name.clone(),
            _ if cursor.token.is_word() && !named => name = cursor.token.range(),
            _ => {}
        }
        cursor.skip_in_type()?;
    }
    Some(Header { aliases: implemented, ..cursor.block(Kind::Extension, name, Place::Members) })
}
