//! JavaScript and TypeScript, which are read alike because `.js` files carry types too.

mod declaration;
mod jsx;
mod tokens;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX};
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Rules};
use crate::syntax::{Lexeme, Lexer, Syntax};
use crate::text::first_word;

/// For `.ts` files, where `<T>value` is a cast.
pub static RULES: Rules = rules(tokens::special);

pub static RULES_WITH_JSX: Rules =
    rules(|lexer| jsx::special(lexer).or_else(|| tokens::special(lexer)));

const fn rules(special: fn(&mut Lexer) -> Option<Lexeme>) -> Rules {
    Rules {
        syntax: Syntax { special, line_break_ends: tokens::line_break_ends, ..SYNTAX },
        header: declaration::header,
        braces: BraceRules {
            starts_statement: |before, after| before.text == b"," || after.text == b"function",
            defines_in_expressions: true,
            ..BRACES
        },
        prefilter,
        ..DEFAULT
    }
}

fn prefilter(found: &Occurrence) -> bool {
    let after = found.after;
    match (found.before, found.next()) {
        _ if found.looks_like_variant() => true,
        ([], b'(') => !after.ends_with(b");") && !after.ends_with(b")") || after.contains(&b':'),
        ([b'/', ..] | [b'*', b' ', _, ..], _) => false,
        ([], b'<') | ([.., b'*' | b'#'], _) => true,
        ([], b':') | ([] | [.., b'.'], b'=') => may_be_function(&after[1..]),
        // A method may follow its decorator on one line.
        ([b'@', .., b')'], _) => true,
        ([.., b','], _) => {
            !found.is_indented() && matches!(found.first_word(), b"var" | b"let" | b"export")
        }
        (_, next) => match found.previous_word() {
            b"const" | b"let" | b"var" if found.is_indented() && next == b'=' => {
                may_be_function(&after[1..])
            }
            b"" | b"new" | b"await" | b"import" | b"as" | b"return" => false,
            _ => true,
        },
    }
}

/// A function, or a call whose arguments may hold one.
fn may_be_function(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    matches!(first_word(value), b"function" | b"async" | b"class")
        || matches!(value, [] | [b'(' | b'<', ..] | [.., b'(' | b'{' | b'<'])
        || memchr::memmem::find(value, b"=>").is_some()
        || memchr::memmem::find(value, b"function").is_some()
}
