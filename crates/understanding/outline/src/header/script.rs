//! Declarations, methods and function values in JavaScript and TypeScript.

use std::ops::Range;

use super::{Cursor, Ending, Header, Kind, Place};
use crate::lexer::{Class, Gap};

pub fn header(cursor: &mut Cursor, place: Place) -> Option<Header> {
    cursor.skip_attributes()?;
    let modified = skip_modifiers(cursor);
    let keyword = cursor.token;
    if modified && place == Place::File && cursor.eat(b"global") {
        return Some(cursor.block(Kind::Module, keyword.range(), Place::File));
    }
    if is_declaration(cursor, place) {
        return declaration(cursor, place);
    }
    let is_control = matches!(
        keyword.text,
        b"if" | b"for" | b"while" | b"switch" | b"catch" | b"with" | b"return" | b"default"
    );
    if is_control && place != Place::Members {
        return None;
    }
    member(cursor, place, modified)
}

/// Each modifier is a valid name too, so it counts only with a name after it.
fn skip_modifiers(cursor: &mut Cursor) -> bool {
    let start = cursor.token.start;
    while matches!(
        cursor.token.text,
        b"export"
            | b"default"
            | b"declare"
            | b"abstract"
            | b"async"
            | b"static"
            | b"public"
            | b"private"
            | b"protected"
            | b"readonly"
            | b"override"
            | b"accessor"
            | b"get"
            | b"set"
    ) {
        let next = cursor.peek();
        if next.class == Class::Mark && !matches!(next.text, b"*" | b"[")
            || next.gap != Gap::SameLine
        {
            break;
        }
        cursor.bump();
    }
    cursor.token.start > start
}

fn is_declaration(cursor: &Cursor, place: Place) -> bool {
    match cursor.token.text {
        _ if place == Place::Members => false,
        b"function" | b"class" => cursor.peek().text != b":",
        b"const" | b"let" | b"var" => true,
        b"interface" | b"enum" | b"type" | b"namespace" | b"module" => {
            let next = cursor.peek();
            next.class != Class::Mark && next.gap == Gap::SameLine
        }
        _ => false,
    }
}

fn declaration(cursor: &mut Cursor, place: Place) -> Option<Header> {
    let default = (cursor.previous.text == b"default").then(|| cursor.previous.range());
    cursor.bump();
    if cursor.previous.text == b"const" && cursor.is(b"enum") {
        cursor.bump();
    }
    let (kind, inside) = match cursor.previous.text {
        b"function" => {
            cursor.eat(b"*");
            let name = cursor.word().or(default)?;
            skip_signature(cursor)?;
            return Some(cursor.function(name));
        }
        b"type" => {
            let name = cursor.word()?;
            if cursor.is(b"<") {
                cursor.skip_in_type()?;
            }
            return cursor.is(b"=").then(|| cursor.statement(Kind::Type, name));
        }
        b"class" | b"interface" => (Kind::Type, Place::Members),
        b"enum" => (Kind::Type, Place::Variants),
        b"namespace" | b"module" => (Kind::Module, Place::File),
        _ => return variable(cursor, place),
    };
    let name = if matches!(cursor.token.text, b"{" | b"extends") { default? } else { key(cursor)? };
    skip_to_body(cursor)?;
    Some(cursor.block(kind, name, inside))
}

fn variable(cursor: &mut Cursor, place: Place) -> Option<Header> {
    let name = cursor.word()?;
    if cursor.is(b":") {
        skip_type(cursor)?;
    }
    if cursor.eat(b"=") {
        if let Some(header) = cursor.attempt(|cursor| callable(cursor, name.clone())) {
            return Some(header);
        }
        if is_import(cursor) {
            return None;
        }
    }
    (place == Place::File).then(|| cursor.statement(Kind::Value, name))
}

/// `require(…)`, bare or in the wrapper that a compiler puts around it.
fn is_import(cursor: &mut Cursor) -> bool {
    cursor.is(b"require")
        || cursor
            .attempt(|cursor| {
                cursor.word()?;
                (cursor.eat(b"(") && cursor.is(b"require")).then_some(())
            })
            .is_some()
}

/// A method, a field, or a function that is assigned to a name or a property.
fn member(cursor: &mut Cursor, place: Place, modified: bool) -> Option<Header> {
    let in_type = place == Place::Members || modified;
    cursor.eat(b"*");
    let mut name = key(cursor)?;
    let mut owner = 0..0;
    while cursor.is(b".") {
        if !matches!(cursor.previous.text, b"prototype" | b"this") {
            owner = name;
        }
        cursor.bump();
        name = cursor.word()?;
    }
    if matches!(cursor.token.text, b"?" | b"!") && in_type {
        cursor.bump();
    }
    match cursor.token.text {
        b"(" | b"<" if owner.is_empty() => {
            let typed = skip_signature(cursor)?;
            let is_prototype = in_type || typed && place == Place::Unknown;
            return (cursor.is(b"{") || is_prototype).then(|| cursor.function(name));
        }
        b":" if in_type => skip_type(cursor)?,
        b":" => {
            cursor.bump();
            let header = callable(cursor, name)?;
            // `onClose: () => void` is a type.
            let is_type =
                matches!(cursor.token.text, b"void" | b"boolean" | b"string" | b"Promise");
            return (!is_type).then(|| header.ending(Ending::Item));
        }
        _ => {}
    }
    if cursor.eat(b"=")
        && let Some(header) = cursor.attempt(|cursor| callable(cursor, name.clone()))
    {
        return Some(header.owned_by(owner));
    }
    in_type.then(|| cursor.statement(Kind::Member, name))
}

/// A word, a quoted name without its quotes, or a computed name with its brackets.
fn key(cursor: &mut Cursor) -> Option<Range<usize>> {
    let token = cursor.token;
    match token.text {
        [b'"' | b'\'', _, ..] => cursor.skip().map(|()| token.start + 1..token.end() - 1),
        b"[" => cursor.skip().map(|()| token.start..cursor.previous.end()),
        _ => cursor.word(),
    }
}

/// The header of `name`, if the value at the cursor is a function or a class.
fn callable(cursor: &mut Cursor, mut name: Range<usize>) -> Option<Header> {
    cursor.eat(b"async");
    if cursor.eat(b"function") || cursor.eat(b"class") {
        let is_class = cursor.previous.text == b"class";
        cursor.eat(b"*");
        if !cursor.is(b"extends")
            && let Some(own_name) = cursor.word()
            && &cursor.text()[name.clone()] == b"exports"
        {
            name = own_name;
        }
        if is_class {
            skip_to_body(cursor)?;
            return Some(cursor.block(Kind::Type, name, Place::Members).ending(Ending::Statement));
        }
        skip_signature(cursor)?;
        return Some(cursor.statement(Kind::Function, name));
    }
    let typed = cursor.word().is_none() && skip_signature(cursor)?;
    (cursor.eat(b"=>") || typed).then(|| cursor.statement(Kind::Function, name))
}

/// Passes over `<T>(parameters): Result`, and tells whether there was a result.
fn skip_signature(cursor: &mut Cursor) -> Option<bool> {
    if cursor.is(b"<") {
        cursor.skip_in_type()?;
    }
    // What can only be an argument is turned down early: a callback may be a whole module long.
    let first = cursor.peek();
    if !cursor.is(b"(") || first.class == Class::Literal || matches!(first.text, b"function" | b"(")
    {
        return None;
    }
    cursor.skip()?;
    let typed = cursor.is(b":");
    if typed {
        skip_type(cursor)?;
    }
    Some(typed)
}

/// Passes over a colon and the type after it.
fn skip_type(cursor: &mut Cursor) -> Option<()> {
    cursor.bump();
    while !cursor.at_statement_end() {
        let wants_type = matches!(
            cursor.previous.text,
            b":" | b"|" | b"&" | b"=>" | b"?" | b"is" | b"extends" | b"keyof" | b"readonly"
        );
        match cursor.token.text {
            b"=" | b"," => break,
            b"{" if !wants_type => break,
            b"=>" if cursor.previous.text != b")" => break,
            _ => cursor.skip_in_type()?,
        }
    }
    Some(())
}

fn skip_to_body(cursor: &mut Cursor) -> Option<()> {
    while !cursor.is(b"{") {
        (!cursor.at_statement_end()).then(|| cursor.skip_in_type())??;
    }
    Some(())
}
