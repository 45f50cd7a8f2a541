//! Swift.

use std::ops::Range;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX};
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Rules};
use crate::syntax::{
    Cursor, Ending, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, Token, TokenKind,
    nested_slash_comment,
};
use crate::text::{first_word, is_listed, run_of};

pub static RULES: Rules = Rules {
    syntax: Syntax { comment: nested_slash_comment, special, line_break_ends, ..SYNTAX },
    header,
    braces: BraceRules { has_hanging_lines: true, ..BRACES },
    prefilter,
    line_header: line::statement,
    ..DEFAULT
};

const MODIFIERS: &str = "public private internal fileprivate open package static final override mutating nonmutating required convenience lazy weak unowned dynamic optional indirect nonisolated isolated distributed prefix postfix infix consuming borrowing __consuming";

const KEYWORDS: &str =
    "func class struct enum protocol actor extension typealias associatedtype macro var let case";

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    let hashes = run_of(b'#', &lexer.rest()[..lexer.rest().len().min(16)]);
    let rest = &lexer.rest()[hashes.len()..];
    let quote = match rest {
        [b'"', b'"', b'"', b'\r' | b'\n' | b' ', ..] => &rest[..3],
        [b'"', ..] => &rest[..1],
        [b'/', ..] if !hashes.is_empty() => &rest[..1],
        [b'/', next, ..]
            if *next != b' '
                && matches!(lexer.previous, b"=" | b"(" | b":" | b",")
                && *next != b')' =>
        {
            return lexer.regex();
        }
        [b'`', ..] => {
            return lexer.string(1, Quotes::short(b"`")).map(|(_, end)| (TokenKind::Word, end));
        }
        _ => {
            let is_directive =
                !hashes.is_empty() && is_listed(first_word(rest), "if elseif else endif");
            return is_directive.then(|| lexer.directive_line());
        }
    };
    if !hashes.is_empty() {
        return lexer.string(hashes.len() + quote.len(), Quotes::raw(&[quote, hashes].concat()));
    }
    let quotes = if quote.len() == 1 { Quotes::short(quote) } else { Quotes::long(quote) };
    lexer.string(quote.len(), quotes.with_code(b"\\("))
}

fn line_break_ends(before: &Token, after: &Token) -> bool {
    let continues = match after.text {
        b"where" | b"throws" | b"rethrows" | b"as" | b"else" | b"catch" => true,
        b"@" | b"#" | b"(" | b"[" => false,
        _ => after.kind == TokenKind::Mark,
    };
    let is_complete = before.ends_operand() || matches!(before.text, b">" | b"?" | b"!");
    // `prefix operator ~` ends in a mark, and a declaration follows it all the same.
    let declares =
        || is_listed(after.text, MODIFIERS) || matches!(after.text, b"func" | b"extension");
    is_complete && !continues && before.text != b"where" || !is_complete && declares()
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.skip_attributes()?;
    let start = cursor.token.start;
    let is_static = skip_modifiers(cursor)?;
    let is_local = scope == Scope::Body || scope == Scope::Unknown && cursor.token.start == start;
    let keyword = cursor.word()?;
    match cursor.previous.text {
        b"func" => {
            let name = name(cursor).or_else(|| operator(cursor))?;
            function(cursor, name)
        }
        b"init" | b"subscript" if scope != Scope::Body && cursor.is_any_mark(b"(<?!") => {
            function(cursor, keyword)
        }
        b"deinit" if cursor.is(b"{") => function(cursor, keyword),
        b"class" | b"struct" | b"enum" | b"protocol" | b"actor" if cursor.on_same_line() => {
            let name = name(cursor)?;
            cursor.skip_to_body(&[])?;
            cursor.is(b"{").then(|| cursor.block(SymbolKind::Type, name, Scope::Members))
        }
        b"extension" if scope != Scope::Body => {
            let (owner, name) = cursor.dotted_name().unwrap_or((0..0, keyword.end..keyword.end));
            cursor.skip_to_body(&[])?;
            cursor
                .is(b"{")
                .then(|| cursor.block(SymbolKind::Extension, name, Scope::Members).owned_by(owner))
        }
        b"typealias" | b"associatedtype" => {
            name(cursor).map(|name| cursor.statement(SymbolKind::Type, name))
        }
        b"macro" if cursor.on_same_line() => {
            name(cursor).map(|name| cursor.statement(SymbolKind::Macro, name))
        }
        b"case" if scope == Scope::Members => {
            let name = name(cursor)?;
            let aliases = cursor.further_names();
            Some(cursor.statement(SymbolKind::Member, name).also_named(aliases))
        }
        b"var" | b"let" if !is_local => {
            let name = name(cursor)?;
            let aliases = cursor.further_names();
            cursor.skip_to_body(&[b"=", b","])?;
            let is_listed = scope == Scope::File || is_static || cursor.is(b"{");
            let kind = if is_listed { SymbolKind::Value } else { SymbolKind::Member };
            Some(cursor.statement(kind, name).also_named(aliases).ending(Ending::Declarator))
        }
        _ => None,
    }
}

/// Tells whether they make a member belong to its type.
fn skip_modifiers(cursor: &mut Cursor) -> Option<bool> {
    let mut is_static = false;
    loop {
        let is_class_member = cursor.is(b"class") && {
            let next = cursor.peek().text;
            is_listed(next, MODIFIERS) || is_listed(next, "func var let subscript")
        };
        if cursor.is(b"@") {
            cursor.skip_annotation()?;
        } else if is_class_member || cursor.is_any(MODIFIERS) {
            is_static |= is_class_member || cursor.is(b"static");
            cursor.bump();
            // As in `private(set)`.
            if cursor.is(b"(") {
                is_listed(cursor.peek().text, "set safe unsafe nonsending")
                    .then(|| cursor.skip())??;
            }
        } else {
            return Some(is_static);
        }
    }
}

/// A word, without the backticks that let a keyword be one.
fn name(cursor: &mut Cursor) -> Option<Range<usize>> {
    let word = cursor.word()?;
    Some(cursor.previous.within(b"`").unwrap_or(word))
}

fn operator(cursor: &mut Cursor) -> Option<Range<usize>> {
    let start = cursor.token.start;
    let mut end = start;
    while cursor.token.kind == TokenKind::Mark && cursor.token.start == end && !cursor.is(b"(") {
        end = cursor.token.end();
        cursor.bump();
    }
    (start < end).then_some(start..end)
}

fn function(cursor: &mut Cursor, name: Range<usize>) -> Option<Header> {
    cursor.skip_to_body(&[])?;
    // These may stand on a line of their own, after the parameters.
    while cursor.is(b"(") || cursor.is(b"async") && !is_listed(cursor.peek().text, KEYWORDS) {
        cursor.skip()?;
        cursor.skip_to_body(&[])?;
    }
    Some(cursor.function(name))
}

fn prefilter(found: &Occurrence) -> bool {
    is_listed(found.previous_word(), KEYWORDS)
        || found.before.ends_with(b"`")
        || found.is_further_name()
        || matches!(found.name, b"init" | b"deinit" | b"subscript")
}
