//! Declarations in Go.

use std::ops::Range;

use super::{Cursor, Ending, Header, Kind, Place};

/// The place inside the parentheses that follow `keyword`, if they group declarations.
pub fn group_place(keyword: &[u8]) -> Option<Place> {
    match keyword {
        b"const" | b"var" => Some(Place::Values),
        b"type" => Some(Place::Types),
        _ => None,
    }
}

pub fn header(cursor: &mut Cursor, place: Place) -> Option<Header> {
    match place {
        Place::Values => value(cursor, Kind::Value),
        Place::Types => named_type(cursor),
        Place::Members if cursor.peek().text == b"(" => function(cursor),
        Place::Members => value(cursor, Kind::Member),
        _ if cursor.eat(b"type") => named_type(cursor),
        Place::File if cursor.eat(b"func") => function(cursor),
        Place::File if cursor.eat(b"const") || cursor.eat(b"var") => value(cursor, Kind::Value),
        _ => None,
    }
}

fn value(cursor: &mut Cursor, kind: Kind) -> Option<Header> {
    let name = cursor.word()?;
    let aliases = cursor.further_names();
    (!cursor.is(b".")).then(|| Header { aliases, ..cursor.statement(kind, name) })
}

fn named_type(cursor: &mut Cursor) -> Option<Header> {
    let name = cursor.word()?;
    while !cursor.at_statement_end() {
        if cursor.is(b"{") {
            return Some(cursor.block(Kind::Type, name, Place::Members).ending(Ending::Statement));
        }
        cursor.skip()?;
    }
    Some(cursor.statement(Kind::Type, name))
}

fn function(cursor: &mut Cursor) -> Option<Header> {
    let owner = if cursor.is(b"(") { receiver(cursor)? } else { 0..0 };
    let name = cursor.word()?;
    matches!(cursor.token.text, b"(" | b"[").then_some(())?;
    while !cursor.at_statement_end() {
        if cursor.is(b"{") && !matches!(cursor.previous.text, b"struct" | b"interface") {
            break;
        }
        cursor.skip()?;
    }
    Some(cursor.function(name).owned_by(owner))
}

/// The type in `(list *List[T])`.
fn receiver(cursor: &mut Cursor) -> Option<Range<usize>> {
    let mut owner = 0..0;
    cursor.skip_with(|inside| {
        if inside.token.is_word() {
            owner = inside.token.range();
        }
    })?;
    Some(owner)
}
