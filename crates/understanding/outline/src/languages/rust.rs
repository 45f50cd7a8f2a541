//! Rust.

use std::ops::Range;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX, doc_block};
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Opening, Rules};
use crate::syntax::{
    Attachment, Cursor, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, TokenKind,
    nested_slash_comment,
};
use crate::text::{first_word, run_of};

pub static RULES: Rules = Rules {
    syntax: Syntax { comment: nested_slash_comment, attachment, special, ..SYNTAX },
    header,
    // An item may follow `#![attribute]`.
    braces: BraceRules {
        starts_statement: |before, _| before.text == b"]",
        scope_inside,
        ..BRACES
    },
    prefilter,
    line_header,
    separator: "::",
    ..DEFAULT
};

fn attachment(comment: &[u8]) -> Attachment {
    match comment {
        [_, _, b'!', ..] => Attachment::Enclosing,
        [b'/', b'/', b'/', rest @ ..] if !rest.starts_with(b"/") => Attachment::Next,
        _ => doc_block(comment),
    }
}

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    let word = first_word(lexer.rest());
    let rest = &lexer.rest()[word.len()..];
    match (word, rest) {
        (b"", [b'"', ..]) => lexer.string(1, Quotes::long(b"\"")),
        (b"", [b'\'', rest @ ..]) if !is_lifetime(rest) => lexer.plain_string(),
        (b"r", [b'#', name @ ..]) if !first_word(name).is_empty() => {
            Some((TokenKind::Word, lexer.at + 2 + first_word(name).len()))
        }
        (b"r" | b"br" | b"cr", _) => {
            let hashes = run_of(b'#', &rest[..rest.len().min(255)]);
            (rest.get(hashes.len()) == Some(&b'"')).then_some(())?;
            lexer.string(word.len() + hashes.len() + 1, Quotes::raw(&[b"\"", hashes].concat()))
        }
        _ => None,
    }
}

/// `'a` is a lifetime and `'a'` a character.
fn is_lifetime(after_quote: &[u8]) -> bool {
    let name = first_word(after_quote);
    !name.is_empty() && after_quote.get(name.len()) != Some(&b'\'')
}

/// A macro's arguments, and a block such as `extern "C" {`, hold items as their surroundings do.
fn scope_inside(opening: &Opening) -> Option<Scope> {
    let is_block = opening.bracket == b"{"
        && matches!(opening.outside, Scope::File | Scope::Members)
        && !opening.in_definition;
    (is_block || opening.previous.text == b"!").then_some(opening.outside)
}

fn header(cursor: &mut Cursor, _: Scope) -> Option<Header> {
    cursor.skip_attributes()?;
    let keyword = keyword(cursor)?;
    let (kind, inside) = match keyword {
        b"fn" => (SymbolKind::Function, Scope::Body),
        b"struct" | b"union" | b"trait" => (SymbolKind::Type, Scope::Members),
        b"enum" => (SymbolKind::Type, Scope::Variants),
        b"mod" => (SymbolKind::Module, Scope::File),
        b"macro" => (SymbolKind::Macro, Scope::Template),
        b"macro_rules" if cursor.eat(b"!") => (SymbolKind::Macro, Scope::Template),
        b"type" => return name(cursor).map(|name| cursor.statement(SymbolKind::Type, name)),
        b"const" | b"static" => return value(cursor),
        b"impl" => return implementation(cursor),
        _ => return None,
    };
    let name = name(cursor)?;
    while !matches!(cursor.token.text, b"{" | b";") {
        cursor.skip_in_type()?;
    }
    Some(match kind {
        SymbolKind::Function => cursor.function(name),
        _ => cursor.block_or_statement(kind, name, inside),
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
    cursor.is(b":").then(|| cursor.statement(SymbolKind::Value, name))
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
    Some(cursor.block(SymbolKind::Extension, name, Scope::Members).also_named(implemented))
}

fn prefilter(found: &Occurrence) -> bool {
    match found.previous_word() {
        b"fn" | b"struct" | b"enum" | b"union" | b"trait" | b"type" | b"mod" | b"macro" => true,
        b"const" | b"static" | b"mut" | b"ref" => found.next() == b':',
        _ => {
            looks_like_variant(found)
                || found.before.ends_with(b"macro_rules!")
                || found.before.ends_with(b"r#")
        }
    }
}

fn looks_like_variant(found: &Occurrence) -> bool {
    found.looks_like_variant()
        || found.before.is_empty() && found.name[0].is_ascii_uppercase() && found.next() == b'{'
}

fn line_header(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    if looks_like_variant(found) {
        line::variant(rules, found)
    } else {
        line::statement(rules, found)
    }
}
