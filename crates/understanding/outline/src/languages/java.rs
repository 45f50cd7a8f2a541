//! Java.

use super::defaults::{RULES as DEFAULT, SYNTAX, doc_block};
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::syntax::{Cursor, Ending, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax};

pub static RULES: Rules = Rules {
    syntax: Syntax { attachment: doc_block, special, ..SYNTAX },
    header,
    prefilter,
    ..DEFAULT
};

const MODIFIERS: &str = "public private protected static final abstract synchronized native default sealed strictfp transient volatile";

/// Words that start a statement and look like a type before a name.
const STATEMENTS: &str = "return new throw else case assert import package yield do break continue";

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        [b'"', b'"', b'"', ..] => lexer.string(3, Quotes::long(b"\"\"\"")),
        _ => lexer.plain_string(),
    }
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.skip_attributes()?;
    let (mut is_member, mut is_static) = (false, false);
    loop {
        match cursor.token.text {
            b"@" if cursor.peek().text != b"interface" => cursor.skip_annotation()?,
            b"<" => cursor.skip_in_type()?,
            b"non" if cursor.peek().text == b"-" => {
                cursor.bump();
                cursor.bump();
            }
            _ if cursor.is_any(MODIFIERS) || cursor.is(b"@") => {
                is_member |= !cursor.is(b"final");
                is_static |= cursor.is(b"static");
                cursor.bump();
            }
            _ => break,
        }
    }
    if cursor.is_any("class interface enum record") && cursor.peek().is_word() {
        let inside = if cursor.is(b"enum") { Scope::Variants } else { Scope::Members };
        cursor.bump();
        let name = cursor.word()?;
        cursor.skip_to_body(&[b"="])?;
        return cursor.is(b"{").then(|| cursor.block(SymbolKind::Type, name, inside));
    }
    if cursor.is_any(STATEMENTS) {
        return None;
    }
    let first = cursor.token.range();
    skip_type(cursor)?;
    let name = match cursor.word() {
        Some(name) => name,
        None if scope == Scope::Members && cursor.is_any_mark(b"({") => first,
        None => return None,
    };
    if cursor.is_any_mark(b"({") {
        cursor.skip_to_body(&[b"default", b"=", b"->"])?;
        return (cursor.is(b"{") || scope != Scope::Body).then(|| cursor.function(name));
    }
    let kind = match scope {
        Scope::Body => return None,
        Scope::Unknown if !is_member => return None,
        _ if is_static || scope == Scope::File => SymbolKind::Value,
        _ => SymbolKind::Member,
    };
    let header = cursor.statement(kind, name).ending(Ending::Declarator);
    cursor.is_any_mark(b"=;,[").then(|| header.also_named(cursor.further_names()))
}

fn skip_type(cursor: &mut Cursor) -> Option<()> {
    cursor.word()?;
    loop {
        match cursor.token.text {
            b"<" => cursor.skip_in_type()?,
            b"[" if cursor.peek().text == b"]" => cursor.skip()?,
            b"@" => cursor.skip_annotation()?,
            b"." => {
                cursor.bump();
                while cursor.is(b"@") {
                    cursor.skip_annotation()?;
                }
                cursor.word()?;
            }
            _ => return Some(()),
        }
    }
}

fn prefilter(found: &Occurrence) -> bool {
    match found.previous_word() {
        b"class" | b"interface" | b"enum" | b"record" => true,
        b"new" => false,
        _ if found.is_further_name() => true,
        _ => {
            found.looks_like_variant() || found.follows_type() && b"(=;,[\n".contains(&found.next())
        }
    }
}
