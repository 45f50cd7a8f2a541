//! C#.

use std::ops::Range;

use super::defaults::{RULES as DEFAULT, SYNTAX};
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::syntax::{
    Cursor, Ending, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, TokenKind,
};
use crate::text::{first_word, run_of};

pub static RULES: Rules =
    Rules { syntax: Syntax { special, ..SYNTAX }, header, prefilter, ..DEFAULT };

const MODIFIERS: &str = "public private protected internal static readonly override virtual abstract sealed async partial const event delegate extern unsafe volatile required new ref file fixed implicit explicit";

/// Words that start a statement and look like a type before a name.
const STATEMENTS: &str = "return throw else case await yield using goto do from not alias global";

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    let rest = lexer.rest();
    let prefix = &rest[..rest.iter().take(8).take_while(|byte| b"$@".contains(byte)).count()];
    let quotes = run_of(b'"', &rest[prefix.len()..]);
    let code: &[u8] = if prefix.contains(&b'$') { b"{" } else { b"" };
    match (prefix.contains(&b'@'), quotes.len()) {
        _ if rest.starts_with(b"#") => Some(lexer.directive_line()),
        (true, 0) => Some((TokenKind::Word, lexer.at + 1 + first_word(&rest[1..]).len())),
        (true, _) => lexer.string(
            prefix.len() + 1,
            Quotes { doubles: true, ..Quotes::raw(b"\"").with_code(code) },
        ),
        (false, 3..) => lexer.string(prefix.len() + quotes.len(), Quotes::raw(quotes)),
        (false, 1) if !code.is_empty() => lexer.string(
            prefix.len() + 1,
            Quotes { doubles: true, ..Quotes::short(b"\"").with_code(code) },
        ),
        _ => lexer.plain_string(),
    }
}

/// What the modifiers say.
#[derive(Default)]
struct Modifiers {
    /// One of them cannot stand in a function.
    is_member: bool,
    is_shared: bool,
    is_delegate: bool,
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.skip_bracketed_attributes()?;
    let mut modifiers = Modifiers::default();
    while cursor.is_any(MODIFIERS) && (cursor.peek().is_word() || cursor.peek().text == b"(") {
        if cursor.is(b"new") && scope != Scope::Members && !modifiers.is_member {
            return None;
        }
        modifiers.is_member |= !cursor.is_any("async const ref unsafe fixed");
        modifiers.is_shared |= cursor.is_any("static const event");
        modifiers.is_delegate |= cursor.is(b"delegate");
        cursor.bump();
    }
    if cursor.is_any("class struct interface enum record namespace") && cursor.peek().is_word() {
        return named_block(cursor);
    }
    if cursor.is_any(STATEMENTS) && cursor.peek().text != b"::" {
        return None;
    }
    let name = member_name(cursor, scope)?;
    match cursor.token.text {
        b"(" => {
            cursor.skip_to_body(&[b"=>", b"=", b"."])?;
            let has_body = cursor.is(b"{") || cursor.is(b"=>");
            match cursor.token.text {
                _ if !has_body && scope == Scope::Body => None,
                b"=>" => Some(cursor.statement(SymbolKind::Function, name)),
                _ if modifiers.is_delegate => Some(cursor.statement(SymbolKind::Type, name)),
                _ => Some(cursor.function(name)),
            }
        }
        _ if scope == Scope::Body || scope == Scope::Unknown && !modifiers.is_member => None,
        b"{" => {
            // A property may have a first value after its accessors.
            let header = cursor.block(SymbolKind::Value, name, Scope::Body);
            let has_value = cursor.skip().is_some() && cursor.is(b"=");
            Some(if has_value { header.ending(Ending::Statement) } else { header })
        }
        b"=>" => Some(cursor.statement(SymbolKind::Value, name)),
        b"=" | b";" | b"," => {
            let kind = if modifiers.is_shared { SymbolKind::Value } else { SymbolKind::Member };
            let header = cursor.statement(kind, name).ending(Ending::Declarator);
            Some(header.also_named(cursor.further_names()))
        }
        _ => None,
    }
}

/// A type or a namespace.
fn named_block(cursor: &mut Cursor) -> Option<Header> {
    let (kind, inside) = match cursor.token.text {
        b"namespace" => (SymbolKind::Module, Scope::File),
        b"enum" => (SymbolKind::Type, Scope::Variants),
        _ => (SymbolKind::Type, Scope::Members),
    };
    cursor.bump();
    if cursor.is_any("class struct") {
        cursor.bump();
    }
    let (owner, name) = cursor.dotted_name()?;
    cursor.skip_to_body(&[])?;
    Some(cursor.block_or_statement(kind, name, inside).owned_by(owner))
}

/// Reads a member's type and name, and stops at what follows them.
fn member_name(cursor: &mut Cursor, scope: Scope) -> Option<Range<usize>> {
    let start = cursor.token.start;
    if cursor.eat(b"~") {
        return cursor.word().map(|name| start..name.end);
    }
    if cursor.peek().text == b"(" && cursor.token.is_word() && !cursor.is(b"operator") {
        return if scope == Scope::Members { cursor.word() } else { None };
    }
    if !cursor.is(b"operator") {
        skip_type(cursor)?;
    }
    loop {
        let name = cursor.word()?;
        match cursor.previous.text {
            b"operator" => {
                while !cursor.is(b"(") {
                    (!cursor.at_statement_end()).then(|| cursor.skip())??;
                }
                return Some(name.start..cursor.previous.end());
            }
            b"when" | b"is" | b"or" | b"and" | b"switch" | b"with" | b"as" => return None,
            _ if cursor.is(b"[") => cursor.skip()?,
            _ => cursor.skip_generics()?,
        }
        // In `IList<T>.Add`, the interface comes before the name.
        if !cursor.eat(b".") && !cursor.eat(b"::") {
            return Some(name);
        }
    }
}

fn skip_type(cursor: &mut Cursor) -> Option<()> {
    (cursor.token.is_word() || cursor.is(b"(")).then(|| cursor.skip())??;
    loop {
        match cursor.token.text {
            b"<" => cursor.skip_in_type()?,
            b"[" if matches!(cursor.peek().text, b"]" | b",") => cursor.skip()?,
            b"?" | b"*" => cursor.bump(),
            b"." | b"::" => {
                cursor.bump();
                cursor.word()?;
            }
            _ => return Some(()),
        }
    }
}

fn prefilter(found: &Occurrence) -> bool {
    match found.previous_word() {
        b"class" | b"struct" | b"interface" | b"enum" | b"record" | b"namespace" => true,
        b"new" | b"var" | b"await" => false,
        _ if found.is_further_name() => true,
        // An explicit implementation has a type, a blank and the interface before its name.
        _ if found.before.ends_with(b".") => {
            found.before.iter().any(u8::is_ascii_whitespace) && !found.before.contains(&b'=')
        }
        _ => {
            found.looks_like_variant()
                || found.follows_type() && b"(<{=;,/\n".contains(&found.next())
        }
    }
}
