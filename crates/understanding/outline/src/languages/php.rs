//! PHP.

use bounded_base::view::Result;
use memchr::memmem;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX, doc_block};
use crate::definition::Scan;
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Rules};
use crate::scan::braces;
use crate::syntax::{
    Cursor, Ending, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, Token, TokenKind,
    slash_comment,
};
use crate::text::{first_word, line_end, lines, words};

pub static RULES: Rules = Rules {
    syntax: Syntax { comment, attachment: doc_block, special, ..SYNTAX },
    header,
    scan,
    braces: BraceRules { starts_statement, ..BRACES },
    prefilter,
    line_header: line::statement,
    separator: "::",
    ..DEFAULT
};

const MODIFIERS: &str = "public private protected static final abstract readonly var";

/// Text with no opening tag at all is taken for code, as a pasted piece is.
fn scan(rules: &'static Rules, text: &[u8]) -> Result<Scan> {
    braces::scan_from(rules, text, code_start(text).unwrap_or(0))
}

/// The offset after the next `<?php`, `<?=` or `<?`.
fn code_start(text: &[u8]) -> Option<usize> {
    let mut tags = memmem::find_iter(text, b"<?").map(|at| at + 2);
    let at = tags.find(|&at| first_word(&text[at..]) != b"xml")?;
    Some(at + first_word(&text[at..]).len())
}

/// A comment to the end of the line also ends where the code does.
fn comment(text: &[u8]) -> Option<usize> {
    match text {
        [b'#', b'[', ..] => None,
        [b'#', ..] | [b'/', b'/', ..] => {
            let ends = |&at: &usize| text[at] == b'\n' || text[at..].starts_with(b"?>");
            Some(memchr::memchr2_iter(b'\n', b'?', text).find(ends).unwrap_or(text.len()))
        }
        _ => slash_comment(text),
    }
}

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        [b'\'', ..] => lexer.string(1, Quotes::long(b"'")),
        rest @ [b'"' | b'`', ..] => lexer.string(1, Quotes::long(&rest[..1]).with_code(b"{$")),
        rest @ [b'?', b'>', ..] => {
            Some((TokenKind::Literal, lexer.at + code_start(rest).unwrap_or(rest.len())))
        }
        rest @ [b'<', b'<', b'<', ..] => {
            heredoc_length(rest).map(|length| (TokenKind::Literal, lexer.at + length))
        }
        _ => None,
    }
}

fn heredoc_length(text: &[u8]) -> Option<usize> {
    let opening = text[3..].iter().take(8).take_while(|byte| b" \t\"'".contains(byte)).count();
    let tag = Some(first_word(&text[3 + opening..])).filter(|tag| !tag.is_empty())?;
    let body = line_end(text, 0);
    let closing = lines(&text[body..]).find_map(|(start, line)| {
        let code = line.trim_ascii_start();
        (first_word(code) == tag).then(|| body + start + line.len() - code.len() + tag.len())
    });
    Some(closing.unwrap_or(text.len()))
}

/// After `if (…):`, and after the HTML between two pieces of code.
fn starts_statement(before: &Token, _: &Token) -> bool {
    before.text == b":" || before.text.starts_with(b"?>")
}

fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    cursor.skip_attributes()?;
    let start = cursor.token.start;
    while cursor.is_any(MODIFIERS) && cursor.peek().text != b"::" {
        cursor.bump();
        // As in `private(set)`.
        if cursor.is(b"(") {
            cursor.skip()?;
        }
    }
    let is_modified = cursor.token.start > start;
    let keyword = cursor.token;
    // Keywords may be written in any letter case.
    let is = |word: &str| keyword.text.eq_ignore_ascii_case(word.as_bytes());
    if is("function") {
        cursor.bump();
        cursor.eat(b"&");
        let name = cursor.word()?;
        cursor.is(b"(").then(|| cursor.skip_to_body(&[]))??;
        return Some(cursor.function(name));
    }
    if ["class", "interface", "trait", "enum"].into_iter().any(is) {
        cursor.bump();
        let name = cursor.word()?;
        cursor.skip_to_body(&[])?;
        return cursor.is(b"{").then(|| cursor.block(SymbolKind::Type, name, Scope::Members));
    }
    match keyword.text {
        b"namespace" if cursor.peek().text != b"\\" => {
            cursor.bump();
            let name = cursor.token.start;
            cursor.skip_to_body(&[])?;
            let name = name.min(cursor.previous.end())..cursor.previous.end();
            Some(cursor.block_or_statement(SymbolKind::Module, name, Scope::File))
        }
        b"define" if !is_modified && cursor.peek().text == b"(" => {
            cursor.bump();
            cursor.bump();
            let name = cursor.token.within(b"\"'")?;
            cursor.bump();
            cursor.is(b",").then(|| cursor.statement(SymbolKind::Value, name))
        }
        b"const" => last_word_before_value(cursor, SymbolKind::Value),
        b"case" if scope == Scope::Members => last_word_before_value(cursor, SymbolKind::Member),
        _ if is_modified && scope == Scope::Members => {
            last_word_before_value(cursor, SymbolKind::Member)
        }
        _ => None,
    }
}

/// A constant, a case or a property, whose type may stand before its name.
fn last_word_before_value(cursor: &mut Cursor, kind: SymbolKind) -> Option<Header> {
    cursor.skip_to_body(&[b"=", b","])?;
    let last = cursor.previous;
    let name = last.start + usize::from(last.text.starts_with(b"$"))..last.end();
    let header = cursor.block_or_statement(kind, name, Scope::Body);
    last.is_word().then(|| if cursor.is(b"{") { header } else { header.ending(Ending::Declarator) })
}

fn prefilter(found: &Occurrence) -> bool {
    let word = found.previous_word();
    ["function", "class", "interface", "trait", "enum", "const", "namespace"]
        .iter()
        .any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()))
        || found.before.ends_with(b"&")
        || matches!(found.before, [.., b'\'' | b'"'])
            && words(found.before).any(|word| word == b"define")
        || found.next() == b'=' && !word.is_empty()
}
