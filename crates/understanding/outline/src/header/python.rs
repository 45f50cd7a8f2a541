//! Functions, classes and assignments in Python.

use super::{Cursor, Header, Kind, Place};

pub fn header(cursor: &mut Cursor, place: Place) -> Option<Header> {
    cursor.eat(b"async");
    let first = cursor.word()?;
    let kind = match cursor.previous.text {
        b"def" => Kind::Function,
        b"class" => Kind::Type,
        b"type" if cursor.token.is_word() && cursor.on_same_line() => {
            let name = cursor.word()?;
            let is_alias = matches!(cursor.token.text, b"=" | b"[");
            return is_alias.then(|| cursor.statement(Kind::Type, name));
        }
        b"else" | b"try" | b"except" | b"finally" | b"lambda" => return None,
        _ => {
            let kind = match place {
                Place::File => Kind::Value,
                Place::Members => Kind::Member,
                _ => return None,
            };
            let aliases = cursor.further_names();
            let assigns = matches!(cursor.token.text, b"=" | b":");
            return assigns.then(|| Header { aliases, ..cursor.statement(kind, first) });
        }
    };
    let name = cursor.word()?;
    matches!(cursor.token.text, b"(" | b"[" | b":").then_some(())?;
    // The keyword is proof enough: a signature that does not close is cut short, not rejected.
    while !cursor.is(b":") && cursor.on_same_line() && cursor.attempt(Cursor::skip).is_some() {}
    Some(cursor.statement(kind, name))
}
