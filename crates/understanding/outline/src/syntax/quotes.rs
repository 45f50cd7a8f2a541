//! Where strings end.

use super::lexer::{Lexeme, Lexer};
use super::token::TokenKind;
use crate::text::line_end;

/// Code in strings is the only recursion. Deeper strings are read as plain ones.
const DEEPEST_INTERPOLATION: u8 = 16;

/// One way to write a string.
#[derive(Clone, Copy)]
pub struct Quotes<'a> {
    pub closing: &'a [u8],
    /// Whether a backslash hides the byte after it.
    pub escapes: bool,
    /// Whether the closing quote, or the start of code, stands for itself when written twice.
    pub doubles: bool,
    /// What starts code inside the string, such as `${`. It holds the bracket that it opens.
    pub interpolation: &'a [u8],
    pub spans_lines: bool,
}

impl<'a> Quotes<'a> {
    /// A string with escapes that has to close on its line.
    pub const fn short(closing: &'a [u8]) -> Self {
        Self { closing, escapes: true, doubles: false, interpolation: b"", spans_lines: false }
    }

    pub const fn long(closing: &'a [u8]) -> Self {
        Self { spans_lines: true, ..Self::short(closing) }
    }

    pub const fn raw(closing: &'a [u8]) -> Self {
        Self { escapes: false, ..Self::long(closing) }
    }

    pub const fn with_code(self, interpolation: &'a [u8]) -> Self {
        Self { interpolation, ..self }
    }
}

impl Lexer<'_> {
    /// The string whose text starts `opening` bytes from here. A short one may fail to close.
    pub fn string(&mut self, opening: usize, quotes: Quotes) -> Option<Lexeme> {
        if !quotes.spans_lines && self.at < self.unquoted_until {
            return None;
        }
        let Quotes { closing, interpolation, .. } = quotes;
        let has_code = !interpolation.is_empty() && self.nesting < DEEPEST_INTERPOLATION;
        let mut at = self.at + opening;
        while let Some(rest @ &[byte, ..]) = self.text.get(at..) {
            let starts = |mark: &[u8]| byte == mark[0] && rest.starts_with(mark);
            let is_code = has_code && starts(interpolation);
            if quotes.doubles && (is_code || starts(closing)) && rest.get(1) == Some(&byte) {
                at += 2;
            } else if starts(closing) {
                return Some((TokenKind::Literal, at + closing.len()));
            } else if is_code {
                at = self.interpolation_end(at + interpolation.len());
            } else if byte == b'\\' && quotes.escapes {
                at += if rest.starts_with(b"\\\r\n") { 3 } else { 2 };
            } else if byte == b'\n' && !quotes.spans_lines {
                break;
            } else {
                at += 1;
            }
        }
        if quotes.spans_lines {
            return Some((TokenKind::Literal, self.text.len()));
        }
        self.unquoted_until = at;
        None
    }

    /// The `"string"` or `'c'` that starts here, as C writes them.
    pub fn plain_string(&mut self) -> Option<Lexeme> {
        match self.rest() {
            rest @ [b'"' | b'\'', ..] => self.string(1, Quotes::short(&rest[..1])),
            _ => None,
        }
    }

    /// The `/regular expression/` that starts here, if it closes on its line.
    pub fn regex(&mut self) -> Option<Lexeme> {
        if self.at < self.unquoted_until {
            return None;
        }
        let mut at = self.at + 1;
        let mut in_class = false;
        loop {
            match self.text[at..] {
                [] | [b'\n', ..] | [b'\\', b'\n', ..] => break,
                [b'\\', _, ..] => at += 1,
                [b'[', ..] => in_class = true,
                [b']', ..] => in_class = false,
                [b'/', ..] if !in_class => return Some((TokenKind::Literal, at + 1)),
                _ => {}
            }
            at += 1;
        }
        self.unquoted_until = line_end(self.text, at);
        None
    }

    /// The rest of this line, as a directive.
    pub fn directive_line(&self) -> Lexeme {
        let line = &self.text[..line_end(self.text, self.at)];
        (TokenKind::Directive, line.trim_ascii_end().len())
    }

    fn interpolation_end(&mut self, at: usize) -> usize {
        let mut inner = Lexer {
            nesting: self.nesting + 1,
            unquoted_until: self.unquoted_until,
            ..Lexer::new(self.syntax, self.text, at)
        };
        let mut depth = 1usize;
        while depth > 0 {
            let token = inner.next();
            if token.kind == TokenKind::End {
                break;
            }
            depth = depth + usize::from(token.opens()) - usize::from(token.closes());
        }
        self.unquoted_until = inner.unquoted_until;
        inner.at
    }
}
