//! Ruby.

mod blocks;
mod declaration;

use super::defaults::{RULES as DEFAULT, SYNTAX, hash_comment};
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::syntax::{Lexeme, Lexer, Quotes, Syntax};
use crate::text::words;

pub static RULES: Rules = Rules {
    syntax: Syntax { comment: hash_comment, special, ..SYNTAX },
    header: declaration::header,
    scan: blocks::scan,
    prefilter,
    line_header: line::statement,
    ..DEFAULT
};

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match (lexer.previous, lexer.rest()) {
        (_, [b'"', ..]) => lexer.string(1, Quotes::short(b"\"").with_code(b"#{")),
        (b"(" | b"," | b"=" | b"~" | b"when" | b"if", [b'/', ..]) => lexer.regex(),
        _ => lexer.plain_string(),
    }
}

fn prefilter(found: &Occurrence) -> bool {
    match found.first_word() {
        b"" => found.next() == b'=' && found.name[0].is_ascii_uppercase(),
        b"def" | b"class" | b"module" | b"alias" | b"alias_method" => true,
        first => first.starts_with(b"attr") || words(found.before).nth(1) == Some(b"def"),
    }
}
