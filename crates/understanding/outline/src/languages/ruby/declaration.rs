//! Methods, classes, modules, constants, attributes and tests in Ruby.

use std::ops::Range;

use crate::syntax::{Cursor, Ending, Header, Scope, SymbolKind, TokenKind};
use crate::text::{first_word, line_end};

const TEST_WORDS: &str = "context describe example feature it scenario shared_context shared_examples shared_examples_for should specify test xcontext xdescribe xit";

pub fn header(cursor: &mut Cursor, _: Scope) -> Option<Header> {
    if cursor.eat(b"RSpec") && !cursor.eat(b".") {
        return None;
    }
    if cursor.is_any(TEST_WORDS) {
        return test(cursor);
    }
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
            Some(cursor.statement(SymbolKind::Extension, first.end..first.end).ending(Ending::Body))
        }
        b"class" | b"module" => {
            cursor.eat(b"::");
            let (owner, name) = constant_path(cursor)?;
            Some(cursor.statement(SymbolKind::Type, name).owned_by(owner).ending(Ending::Body))
        }
        b"attr_reader" | b"attr_writer" | b"attr_accessor" | b"attr" => {
            let name = symbol(cursor)?;
            let end = line_end(cursor.text(), name.end);
            let list = cursor.text()[name.end..end].iter().take_while(|&&byte| byte != b'#');
            let aliases = name.end..name.end + list.count();
            Some(cursor.statement(SymbolKind::Value, name).also_named(aliases))
        }
        b"alias" | b"alias_method" => {
            symbol(cursor).map(|name| cursor.statement(SymbolKind::Value, name))
        }
        [b'A'..=b'Z', ..] if cursor.is(b"=") && cursor.peek().text != b"~" => {
            Some(cursor.statement(SymbolKind::Value, first))
        }
        _ => None,
    }
}

/// `it "adds" do` or `describe Cart do`.
fn test(cursor: &mut Cursor) -> Option<Header> {
    cursor.bump();
    cursor.eat(b"(");
    let name = match cursor.token.within(b"\"'") {
        Some(title) => cursor.skip().map(|()| title)?,
        None if cursor.is(b":") => symbol(cursor)?,
        None => constant_path(cursor)
            .map(|(owner, name)| if owner.is_empty() { name } else { owner.start..name.end })?,
    };
    let header = cursor.statement(SymbolKind::Test, name);
    while cursor.token.kind != TokenKind::End && !cursor.is(b"do") && !cursor.is(b"{") {
        cursor.bump();
    }
    match cursor.token.text {
        b"do" => Some(header.ending(Ending::Body)),
        b"{" => Some(header),
        // The block opens on a later line.
        _ => matches!(cursor.previous.text, b"," | b"\\" | b"+").then_some(header),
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
    Some(cursor.statement(SymbolKind::Function, name).owned_by(owner).ending(ending))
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
