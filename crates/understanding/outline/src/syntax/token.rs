//! A token, and what lies before it.

use std::ops::Range;

use crate::text::first_word;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Mark,
    /// A string, character, number or regular expression, or a run of markup.
    Literal,
    /// A whole line for a preprocessor, with its continuation lines.
    Directive,
    #[default]
    End,
}

/// What lies between a token and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    SameLine,
    NewLine,
    /// A blank line, or a comment on a line of its own.
    Paragraph,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub gap: Gap,
    pub text: &'a [u8],
    pub start: usize,
    /// Where the comments directly above it start; without any, `start`.
    pub lead: usize,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, b"(" | b"[" | b"{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, b")" | b"]" | b"}")
    }

    /// Whether an expression can end with this token.
    pub fn ends_operand(&self) -> bool {
        self.kind != TokenKind::Mark || self.closes() || matches!(self.text, b"++" | b"--")
    }

    /// What stands between the first and the last byte, if those are `quotes`.
    pub fn within(&self, quotes: &[u8]) -> Option<Range<usize>> {
        let [first, .., last] = self.text else { return None };
        (first == last && quotes.contains(first)).then(|| self.start + 1..self.end() - 1)
    }

    /// A directive's name, such as `define`, and what follows it.
    pub fn directive(&self) -> Option<(&'a [u8], &'a [u8])> {
        if self.kind != TokenKind::Directive {
            return None;
        }
        let line = self.text[1..].trim_ascii_start();
        let name = first_word(line);
        Some((name, line[name.len()..].trim_ascii_start()))
    }

    /// Whether this is `#else` or a kind of `#elif`.
    pub fn is_alternative(&self) -> bool {
        self.directive().is_some_and(|(name, _)| name.starts_with(b"el"))
    }
}
