//! JavaScript's templates, regular expressions and optional semicolons.

use crate::syntax::{Lexeme, Lexer, Quotes, Token, TokenKind};
use crate::text::{first_word, is_word_byte};

pub fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    match lexer.rest() {
        [b'`', ..] => lexer.string(1, Quotes::long(b"`").with_code(b"${")),
        [b'#', name @ ..] if !first_word(name).is_empty() => {
            Some((TokenKind::Word, lexer.at + 1 + first_word(name).len()))
        }
        [b'/', ..] if expects_value(lexer) => lexer.regex(),
        // After `if (a)` or a block, only the method that it calls shows a regular expression.
        [b'/', next, ..] if matches!(lexer.previous, b")" | b"}") && *next != b' ' => {
            let (kind, end) = lexer.limited(256).regex()?;
            let after = &lexer.text[end + first_word(&lexer.text[end..]).len()..];
            (after.starts_with(b".test(") || after.starts_with(b".exec(")).then_some((kind, end))
        }
        _ => lexer.plain_string(),
    }
}

/// Whether a value comes next, and not an operator.
pub fn expects_value(lexer: &Lexer) -> bool {
    let earlier = || {
        let end = lexer.text[..lexer.at].trim_ascii_end().len();
        lexer.text[..end.saturating_sub(lexer.previous.len())].last()
    };
    match lexer.previous {
        b")" | b"]" | b"}" | b"++" | b"--" | b"<" => false,
        // TypeScript's `size! / 2`.
        b"!" => !earlier().is_some_and(|&byte| is_word_byte(byte) || b")]".contains(&byte)),
        b"return" | b"typeof" | b"case" | b"in" | b"of" | b"else" | b"throw" | b"yield"
        | b"await" | b"void" | b"do" | b"default" => earlier() != Some(&b'.'),
        _ => !matches!(lexer.previous_kind, TokenKind::Word | TokenKind::Literal),
    }
}

pub fn line_break_ends(before: &Token, after: &Token) -> bool {
    let continues = match after.text {
        // Without semicolons, one may guard the start of the next statement.
        b";" | b"@" | b"++" | b"--" | b"!" => false,
        b"[" | b"(" | b"*" if before.text == b"}" => false,
        b"extends" | b"implements" | b"instanceof" => true,
        _ => after.kind == TokenKind::Mark,
    };
    let pending =
        matches!(before.text, b"extends" | b"implements" | b"keyof" | b"typeof" | b"as" | b"new");
    (before.ends_operand() || matches!(before.text, b">" | b"!")) && !continues && !pending
}
