//! Go.

use std::ops::Range;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX};
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Opening, Rules};
use crate::syntax::{Cursor, Ending, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax};
use crate::text::{first_word, indentation};

pub static RULES: Rules = Rules {
    syntax: Syntax { special, line_break_ends: |before, _| before.ends_operand(), ..SYNTAX },
    header,
    braces: BraceRules { scope_inside, ..BRACES },
    prefilter,
    line_header,
    ..DEFAULT
};

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        [b'`', ..] => lexer.string(1, Quotes::raw(b"`")),
        _ => lexer.plain_string(),
    }
}

fn scope_inside(opening: &Opening) -> Option<Scope> {
    match (opening.bracket, opening.outside) {
        (b"(", Scope::File) => group_scope(opening.previous.text),
        _ => None,
    }
}

/// The scope inside the parentheses that follow `keyword`, if they group declarations.
fn group_scope(keyword: &[u8]) -> Option<Scope> {
    match keyword {
        b"const" | b"var" => Some(Scope::Values),
        b"type" => Some(Scope::Types),
        _ => None,
    }
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    match scope {
        Scope::Values => value(cursor, SymbolKind::Value),
        Scope::Types => named_type(cursor),
        Scope::Members if cursor.peek().text == b"(" => function(cursor),
        Scope::Members => value(cursor, SymbolKind::Member),
        _ if cursor.eat(b"type") => named_type(cursor),
        Scope::File if cursor.eat(b"func") => function(cursor),
        Scope::File if cursor.eat(b"const") || cursor.eat(b"var") => {
            value(cursor, SymbolKind::Value)
        }
        _ => None,
    }
}

fn value(cursor: &mut Cursor, kind: SymbolKind) -> Option<Header> {
    let name = cursor.word()?;
    let aliases = cursor.further_names();
    (!cursor.is(b".")).then(|| cursor.statement(kind, name).also_named(aliases))
}

fn named_type(cursor: &mut Cursor) -> Option<Header> {
    let name = cursor.word()?;
    while !cursor.at_statement_end() {
        if cursor.is(b"{") {
            return Some(
                cursor.block(SymbolKind::Type, name, Scope::Members).ending(Ending::Statement),
            );
        }
        cursor.skip()?;
    }
    Some(cursor.statement(SymbolKind::Type, name))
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

fn prefilter(found: &Occurrence) -> bool {
    match found.previous_word() {
        b"type" => true,
        _ if found.is_indented() => looks_like_entry(found),
        b"func" | b"var" | b"const" => true,
        _ => {
            matches!(found.before, [.., b')' | b','])
                && matches!(found.first_word(), b"func" | b"var" | b"const")
        }
    }
}

/// Whether the line reads as an entry of a group. Those that count are one tab in.
fn looks_like_entry(found: &Occurrence) -> bool {
    found.before.is_empty()
        && (1..=8).contains(&indentation(&found.text[found.line_start..]))
        && !matches!(found.after, [b':' | b'.' | b'(' | b'{', ..] | [.., b','])
}

fn line_header(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    if !looks_like_entry(found) {
        return line::statement(rules, found);
    }
    let is_statement = |code: &[u8]| matches!(first_word(code), b"if" | b"for" | b"return");
    let (_, opener) = line::list_opener(found, is_statement)?;
    if !opener.contains(&b'(') || opener.ends_with(b"{") {
        return None;
    }
    header(&mut line::cursor_at(rules, found, found.code_start), group_scope(first_word(opener))?)
}
