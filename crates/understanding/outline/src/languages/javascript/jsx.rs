//! JSX. Tags and their text are literals, so that `image/*` or `don't` in them starts nothing.
//! The code in their braces is read as usual.
//!
//! The lexer's `markup` is a stack of what is open, at two bits for each entry.

use super::tokens::expects_value;
use crate::syntax::{Lexeme, Lexer, TokenKind, slash_comment};
use crate::text::{first_word, is_word_byte};

const BRACE: u128 = 1;
const TAG: u128 = 2;
const CHILDREN: u128 = 3;

/// How far the closing tag is looked for where `<T>(` may start a generic function.
const NEAR: usize = 4 << 10;

pub fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        _ if lexer.in_markup => Some(markup(lexer, lexer.at)),
        [b'{', ..] => {
            push(lexer, BRACE);
            None
        }
        [b'}', ..] => {
            lexer.markup >>= 2;
            lexer.in_markup = top(lexer) >= TAG;
            None
        }
        [b'<', rest @ ..] if expects_value(lexer) && starts_element(rest) => {
            push(lexer, TAG);
            Some(markup(lexer, lexer.at + 1))
        }
        _ => None,
    }
}

fn top(lexer: &Lexer) -> u128 {
    lexer.markup & 3
}

fn push(lexer: &mut Lexer, entry: u128) {
    lexer.markup = lexer.markup << 2 | entry;
}

/// Tells a tag from type parameters such as `<T,>`, `<T extends U>` and `<T>(value: T) => …`.
fn starts_element(after_bracket: &[u8]) -> bool {
    let name = first_word(after_bracket);
    let rest = after_bracket[name.len()..].trim_ascii_start();
    match (name, rest) {
        ([], _) => after_bracket.starts_with(b">"),
        ([b'0'..=b'9', ..] | b"const", _) | (_, [b',' | b'=' | b'[' | b'|', ..]) => false,
        (_, [b':', next, ..]) => is_word_byte(*next),
        ([b'A'..=b'Z', ..], [b'>', after @ ..]) if after.trim_ascii_start().starts_with(b"(") => {
            let near = &after[..after.len().min(NEAR)];
            memchr::memmem::find(near, &[b"</", name, b">"].concat()).is_some()
        }
        _ => first_word(rest) != b"extends",
    }
}

/// Reads from `at` to the next code in braces, or to the end of the outermost element.
fn markup(lexer: &mut Lexer, mut at: usize) -> Lexeme {
    let text = lexer.text;
    let past = |mark, from: usize| {
        memchr::memchr(mark, &text[from..]).map_or(text.len(), |length| from + length + 1)
    };
    while top(lexer) >= TAG {
        match (top(lexer), &text[at..]) {
            (_, [] | [b'{', ..]) => break,
            // Markup cannot hold this brace, so a closing tag is missing, and the code goes on.
            (_, [b'}', ..]) => lexer.markup >>= 2,
            (CHILDREN, [b'<', b'/', ..]) | (TAG, [b'/', b'>', ..]) => {
                at = past(b'>', at);
                lexer.markup >>= 2;
            }
            (CHILDREN, [b'<', ..]) => {
                at += 1;
                push(lexer, TAG);
            }
            (TAG, [b'>', ..]) => {
                at += 1;
                lexer.markup |= CHILDREN;
            }
            (TAG, [quote @ (b'"' | b'\''), ..]) => at = past(*quote, at + 1),
            (TAG, rest @ [b'/', ..]) => at += slash_comment(rest).unwrap_or(1),
            (TAG, rest @ [b'<', ..]) => at += type_arguments_length(rest),
            _ => at += 1,
        }
    }
    (TokenKind::Literal, at)
}

/// The length of `<Row>` in `<Table<Row> …>`.
fn type_arguments_length(text: &[u8]) -> usize {
    let mut depth = 0;
    for (at, pair) in text.windows(2).enumerate() {
        match pair {
            [_, b'<'] => depth += 1,
            [b'=', b'>'] => {}
            [_, b'>'] if depth == 0 => return at + 2,
            [_, b'>'] => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
