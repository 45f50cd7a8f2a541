//! Python.

use bounded_base::view::Result;

use super::defaults::{RULES as DEFAULT, SYNTAX, hash_comment};
use crate::definition::Scan;
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::scan::Builder;
use crate::syntax::{
    Cursor, Gap, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, TokenKind,
};
use crate::text::{indentation, line_start};

pub static RULES: Rules = Rules {
    syntax: Syntax { comment: hash_comment, special, ..SYNTAX },
    header,
    scan,
    prefilter,
    line_header: line::statement,
    ..DEFAULT
};

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        rest @ ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
            lexer.string(3, Quotes::long(&rest[..3]))
        }
        _ => lexer.plain_string(),
    }
}

fn prefilter(found: &Occurrence) -> bool {
    matches!(found.previous_word(), b"def" | b"class" | b"type")
        || !found.is_indented() && matches!(found.next(), b'=' | b':' | b',')
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.eat(b"async");
    let first = cursor.word()?;
    let kind = match cursor.previous.text {
        b"def" => SymbolKind::Function,
        b"class" => SymbolKind::Type,
        b"type" if cursor.token.is_word() && cursor.on_same_line() => {
            let name = cursor.word()?;
            let is_alias = matches!(cursor.token.text, b"=" | b"[");
            return is_alias.then(|| cursor.statement(SymbolKind::Type, name));
        }
        b"else" | b"try" | b"except" | b"finally" | b"lambda" => return None,
        _ => {
            let kind = match scope {
                Scope::File => SymbolKind::Value,
                Scope::Members => SymbolKind::Member,
                _ => return None,
            };
            let aliases = cursor.further_names();
            let assigns = matches!(cursor.token.text, b"=" | b":");
            return assigns.then(|| cursor.statement(kind, first).also_named(aliases));
        }
    };
    cursor.on_same_line().then_some(())?;
    let name = cursor.word()?;
    matches!(cursor.token.text, b"(" | b"[" | b":").then_some(())?;
    // The keyword is proof enough: a signature that does not close is cut short, not rejected.
    while !cursor.is(b":") && cursor.on_same_line() && cursor.attempt(Cursor::skip).is_some() {}
    Some(cursor.statement(kind, name))
}

#[derive(Clone, Copy)]
struct Open {
    indentation: usize,
    inside: Scope,
}

/// A definition ends before the next statement that is not indented under it.
fn scan(rules: &'static Rules, text: &[u8]) -> Result<Scan> {
    let mut found = Builder::<Open>::new(text);
    let mut lexer = Lexer::new(&rules.syntax, text, 0);
    let mut brackets = 0usize;
    let mut previous_end = 0;
    let mut decorators = None;
    loop {
        let token = lexer.next();
        if token.kind == TokenKind::End {
            close_from(&mut found, 0, previous_end);
            return Ok(found.finish(previous_end));
        }
        // These words cannot stand in brackets, so one left open does no harm beyond them.
        let is_keyword = matches!(token.text, b"def" | b"class");
        if token.gap != Gap::SameLine && (brackets == 0 || is_keyword) {
            brackets = 0;
            let indentation = indentation(&text[line_start(text, token.start)..]);
            close_from(&mut found, indentation, previous_end);
            let start = decorators.take().unwrap_or(token.start);
            let scope = found.innermost().map_or(Scope::File, |open| open.inside);
            if token.text == b"@" {
                decorators = Some(start);
            } else if let Some(header) = found.header(rules, lexer, token, scope)? {
                let inside = match header.kind {
                    SymbolKind::Type => Scope::Members,
                    SymbolKind::Function => Scope::Body,
                    _ => Scope::Expression,
                };
                found.open(header, start, Open { indentation, inside })?;
            }
        }
        brackets = (brackets + usize::from(token.opens())).saturating_sub(token.closes().into());
        previous_end = token.end();
    }
}

fn close_from(found: &mut Builder<Open>, indentation: usize, end: usize) {
    while let Some(open) = found.innermost().filter(|open| open.indentation >= indentation) {
        match open.inside {
            Scope::Expression => found.close_statement(end),
            _ => found.close(end),
        }
    }
}
