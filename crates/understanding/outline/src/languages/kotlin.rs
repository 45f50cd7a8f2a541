//! Kotlin.

use std::ops::Range;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX, doc_block};
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Rules};
use crate::syntax::{
    Cursor, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, Token, TokenKind,
    nested_slash_comment,
};
use crate::text::{run_of, words};

pub static RULES: Rules = Rules {
    syntax: Syntax {
        comment: nested_slash_comment,
        attachment: doc_block,
        special,
        line_break_ends,
        ..SYNTAX
    },
    header,
    braces: BraceRules { has_hanging_lines: true, ..BRACES },
    prefilter,
    ..DEFAULT
};

const MODIFIERS: &str = "override private public internal protected open abstract final data sealed enum inner value annotation companion const lateinit suspend inline infix operator tailrec external expect actual";

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        [b'"', b'"', b'"', ..] => {
            let (kind, end) = lexer.string(3, Quotes::raw(b"\"\"\"").with_code(b"${"))?;
            // Of a longer run of quotes, the last three close the string.
            Some((kind, end + run_of(b'"', &lexer.text[end..]).len()))
        }
        [b'"', ..] => lexer.string(1, Quotes::short(b"\"").with_code(b"${")),
        [b'`', ..] => lexer.string(1, Quotes::short(b"`")).map(|(_, end)| (TokenKind::Word, end)),
        _ => lexer.plain_string(),
    }
}

fn line_break_ends(before: &Token, after: &Token) -> bool {
    let continues = matches!(
        after.text,
        b"." | b"?"
            | b":"
            | b"&"
            | b"|"
            | b"{"
            | b"="
            | b","
            | b"as"
            | b"by"
            | b"where"
            | b"else"
            | b"catch"
            | b"finally"
    );
    (before.ends_operand() || matches!(before.text, b">" | b"?" | b"!" | b"*")) && !continues
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.skip_attributes()?;
    let start = cursor.token.start;
    skip_modifiers(cursor)?;
    let has = |modifier: &[u8]| {
        words(&cursor.text()[start..cursor.token.start]).any(|word| word == modifier)
    };
    let (is_enum, is_constant, is_companion) = (has(b"enum"), has(b"const"), has(b"companion"));
    let is_modified = cursor.token.start > start;
    let keyword = cursor.word()?;
    match cursor.previous.text {
        b"fun" if cursor.is(b"interface") => {
            cursor.skip().and_then(|()| class(cursor, Scope::Members))
        }
        b"fun" => {
            let (owner, name) = name_after_receiver(cursor)?;
            cursor.is(b"(").then(|| function(cursor, name))?.map(|header| header.owned_by(owner))
        }
        b"constructor" if cursor.is(b"(") => function(cursor, keyword),
        b"init" if cursor.is(b"{") && scope == Scope::Members => function(cursor, keyword),
        b"object" if is_companion && !(cursor.token.is_word() && cursor.on_same_line()) => {
            cursor.skip_to_body(&[])?;
            Some(cursor.block_or_statement(
                SymbolKind::Type,
                keyword.end..keyword.end,
                Scope::Members,
            ))
        }
        b"class" if is_enum => class(cursor, Scope::Variants),
        b"class" | b"interface" | b"object" => class(cursor, Scope::Members),
        b"typealias" => name(cursor).map(|name| cursor.statement(SymbolKind::Type, name)),
        b"val" | b"var" if scope != Scope::Body && (scope != Scope::Unknown || is_modified) => {
            let (owner, name) = name_after_receiver(cursor)?;
            cursor.skip_to_body(&[b"=", b"by", b"get"])?;
            let is_listed = scope == Scope::File || is_constant || cursor.is_any("by get");
            let kind = if is_listed { SymbolKind::Value } else { SymbolKind::Member };
            Some(cursor.statement(kind, name).owned_by(owner))
        }
        _ => None,
    }
}

/// Each modifier is a valid name too, so it counts only with a word after it.
fn skip_modifiers(cursor: &mut Cursor) -> Option<()> {
    loop {
        if cursor.is(b"@") {
            cursor.skip_annotation()?;
        } else if cursor.is_any(MODIFIERS)
            && (cursor.peek().is_word() || cursor.peek().text == b"@")
        {
            cursor.bump();
        } else {
            return Some(());
        }
    }
}

/// A word, without the backticks that let it hold spaces.
fn name(cursor: &mut Cursor) -> Option<Range<usize>> {
    let word = cursor.word()?;
    Some(cursor.previous.within(b"`").unwrap_or(word))
}

/// Reads `<T> List<T>?.name`, and gives the receiver's type and the name.
fn name_after_receiver(cursor: &mut Cursor) -> Option<(Range<usize>, Range<usize>)> {
    cursor.skip_generics()?;
    let mut owner = 0..0;
    if cursor.is(b"(") {
        cursor.skip()?;
        cursor.eat(b"?");
        cursor.eat(b".").then_some(())?;
    }
    loop {
        let name = name(cursor)?;
        cursor.skip_generics()?;
        cursor.eat(b"?");
        if !cursor.eat(b".") {
            return Some((owner, name));
        }
        owner = name;
    }
}

fn function(cursor: &mut Cursor, name: Range<usize>) -> Option<Header> {
    cursor.skip_to_body(&[b"="])?;
    Some(if cursor.is(b"=") {
        cursor.statement(SymbolKind::Function, name)
    } else {
        cursor.function(name)
    })
}

fn class(cursor: &mut Cursor, inside: Scope) -> Option<Header> {
    let name = name(cursor)?;
    cursor.skip_generics()?;
    // The primary constructor may stand on a line of its own.
    cursor.attempt(|cursor| {
        skip_modifiers(cursor)?;
        cursor.eat(b"constructor");
        cursor.is(b"(").then(|| cursor.skip())?
    });
    cursor.skip_to_body(&[])?;
    Some(cursor.block_or_statement(SymbolKind::Type, name, inside))
}

fn prefilter(found: &Occurrence) -> bool {
    let has_keyword = || words(found.before).any(|word| matches!(word, b"fun" | b"val" | b"var"));
    match found.previous_word() {
        b"fun" | b"class" | b"interface" | b"object" | b"typealias" | b"val" | b"var" => true,
        _ if matches!(found.before, [.., b'.' | b'>' | b'`']) => has_keyword(),
        _ => found.looks_like_variant() || found.name == b"constructor",
    }
}
