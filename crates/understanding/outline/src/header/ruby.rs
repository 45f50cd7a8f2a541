//! Methods, classes, modules, constants and attributes in Ruby.

use std::ops::Range;

use super::{Cursor, Ending, Header, Kind};
use crate::text::{first_word, line_end};

pub fn header(cursor: &mut Cursor) -> Option<Header> {
    // `private def name`, and whatever else takes a definition as its argument.
    if cursor.token.is_word() && !cursor.is(b"def") {
        cursor.attempt(|cursor| {
            cursor.bump();
            (cursor.is(b"def") && cursor.on_same_line()).then_some(())
        });
    }
    let first = cursor.word()?;
    cursor.on_same_line().then_some(())?;
    match cursor.previous.text {
        b"def" => method(cursor),
        b"class" if cursor.is(b"<") => {
            Some(cursor.statement(Kind::Extension, first.end..first.end).ending(Ending::Body))
        }
        b"class" | b"module" => {
            cursor.eat(b"::");
            let (owner, name) = constant_path(cursor)?;
            Some(cursor.statement(Kind::Type, name).owned_by(owner).ending(Ending::Body))
        }
        b"attr_reader" | b"attr_writer" | b"attr_accessor" | b"attr" => {
            let name = symbol(cursor)?;
            let end = line_end(cursor.text(), name.end);
            let list = cursor.text()[name.end..end].iter().take_while(|&&byte| byte != b'#');
            let aliases = name.end..name.end + list.count();
            Some(Header { aliases, ..cursor.statement(Kind::Value, name) })
        }
        b"alias" | b"alias_method" => {
            symbol(cursor).map(|name| cursor.statement(Kind::Value, name))
        }
        [b'A'..=b'Z', ..] if cursor.is(b"=") && cursor.peek().text != b"~" => {
            Some(cursor.statement(Kind::Value, first))
        }
        _ => None,
    }
}

fn constant_path(cursor: &mut Cursor) -> Option<(Range<usize>, Range<usize>)> {
    let start = cursor.token.start;
    let mut owner = 0..0;
    loop {
        cursor.token.text.first().filter(|first| first.is_ascii_uppercase())?;
        let name = cursor.word()?;
        if !cursor.eat(b"::") {
            return Some((owner, name));
        }
        owner = start..name.end;
    }
}

fn symbol(cursor: &mut Cursor) -> Option<Range<usize>> {
    cursor.eat(b"(");
    cursor.eat(b":");
    method_name(cursor)
}

fn method(cursor: &mut Cursor) -> Option<Header> {
    let mut owner = 0..0;
    if cursor.token.is_word() && matches!(cursor.peek().text, b"." | b"::") {
        if !cursor.is(b"self") {
            owner = cursor.token.range();
        }
        cursor.bump();
        cursor.bump();
    }
    let name = method_name(cursor)?;
    if cursor.is(b"(") && cursor.on_same_line() {
        cursor.attempt(Cursor::skip);
    }
    let is_endless = cursor.is(b"=") && cursor.on_same_line();
    let ending = if is_endless { Ending::Statement } else { Ending::Body };
    Some(cursor.statement(Kind::Function, name).owned_by(owner).ending(ending))
}

/// A word with its `?`, `!` or `=`, or an operator such as `<=>`.
fn method_name(cursor: &mut Cursor) -> Option<Range<usize>> {
    let start = cursor.token.start;
    let rest = &cursor.text()[start..];
    let length = match first_word(rest).len() {
        0 => rest.iter().take(3).take_while(|byte| b"[]=<>+-*/%&|^~!@`".contains(byte)).count(),
        word => word + usize::from(matches!(rest.get(word), Some(b'?' | b'!' | b'='))),
    };
    while cursor.token.start < start + length {
        cursor.bump();
    }
    (length > 0).then_some(start..start + length)
}
