//! Tokens, just exact enough to keep brackets in comments and strings from counting.
//!
//! A lexer owns nothing, so copying one is how to look ahead.

use super::token::{Gap, Token, TokenKind};
use crate::text::{first_word, line_end};

/// The kind of a token, and the offset of its end.
pub type Lexeme = (TokenKind, usize);

/// How a language spells what is not a plain word or mark.
pub struct Syntax {
    /// The length of the comment that starts the given text, which starts with `/` or `#`.
    pub comment: fn(&[u8]) -> Option<usize>,
    pub attachment: fn(comment: &[u8]) -> Attachment,
    /// Reads a string or another token of the language's own. It is asked at each of
    /// ``" ' ` / # @ < ?``, at a word that `"`, `'`, `#` or `@` follows, and at braces while the
    /// lexer's `markup` is not zero.
    pub special: fn(&mut Lexer) -> Option<Lexeme>,
    /// Whether a line that starts with `#` is for C's preprocessor.
    pub has_preprocessor: bool,
    /// Whether a line break between two tokens ends a statement.
    pub line_break_ends: fn(before: &Token, after: &Token) -> bool,
}

/// Which definition a comment on lines of its own belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attachment {
    /// The one directly below it.
    Adjacent,
    /// The next one, even across blank lines.
    Next,
    /// The one around it.
    Enclosing,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub syntax: &'static Syntax,
    pub text: &'a [u8],
    pub at: usize,
    /// The last token, which tells a regular expression from a division.
    pub previous: &'a [u8],
    pub previous_kind: TokenKind,
    /// What is open in markup such as JSX, in a form that is the language's own.
    pub markup: u128,
    /// Whether the text at `at` is markup, in which nothing is a comment.
    pub in_markup: bool,
    /// The end of a line on which a literal did not close. Trying again from each later quote
    /// on that line would take quadratic time.
    pub(super) unquoted_until: usize,
    /// How many strings enclose this lexer.
    pub(super) nesting: u8,
}

impl<'a> Lexer<'a> {
    pub fn new(syntax: &'static Syntax, text: &'a [u8], at: usize) -> Self {
        Self {
            syntax,
            text,
            at,
            previous: b"",
            previous_kind: TokenKind::End,
            markup: 0,
            in_markup: false,
            unquoted_until: 0,
            nesting: 0,
        }
    }

    /// A copy that meets the end after `length` more bytes.
    pub fn limited(mut self, length: usize) -> Self {
        self.text = &self.text[..self.text.len().min(self.at + length)];
        self
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Token<'a> {
        { *self }.next()
    }

    /// The tokens up to the end of the text.
    pub fn tokens(mut self) -> impl Iterator<Item = Token<'a>> {
        std::iter::repeat_with(move || self.next()).take_while(|token| token.kind != TokenKind::End)
    }

    pub fn next(&mut self) -> Token<'a> {
        if self.in_markup
            && let Some(token) = self.resume_markup()
        {
            return token;
        }
        let (gap, lead) = self.skip_gap();
        let start = self.at;
        let mut kind = self.read();
        if self.previous == b"#" && gap != Gap::SameLine && self.syntax.has_preprocessor {
            let mut ahead = *self;
            while ahead.skip_gap().0 == Gap::SameLine && ahead.read() != TokenKind::End {
                *self = ahead;
            }
            kind = TokenKind::Directive;
        }
        Token { kind, gap, text: &self.text[start..self.at], start, lead }
    }

    /// Passes over the rest of a branch of `#if`, and gives the directive that ends it.
    pub fn skip_branch(&mut self) -> Token<'a> {
        let mut depth = 0usize;
        loop {
            let token = self.next();
            match token.directive() {
                Some((b"if" | b"ifdef" | b"ifndef", _)) => depth += 1,
                Some((b"endif", _)) if depth > 0 => depth -= 1,
                Some((b"endif", _)) => return token,
                _ if token.kind == TokenKind::End || depth == 0 && token.is_alternative() => {
                    return token;
                }
                _ => {}
            }
        }
    }

    /// The markup after a `}`. The token takes that brace in, so that text such as `(` is never
    /// mistaken for the mark.
    fn resume_markup(&mut self) -> Option<Token<'a>> {
        let start = self.at - 1;
        let found = (self.syntax.special)(self);
        self.in_markup = false;
        let (kind, end) = found.filter(|&(_, end)| end > self.at)?;
        (self.at, self.previous, self.previous_kind) = (end, &self.text[start..end], kind);
        Some(Token { kind, gap: Gap::SameLine, text: self.previous, start, lead: start })
    }

    fn read(&mut self) -> TokenKind {
        let start = self.at;
        let (kind, end) = self.classify();
        self.at = end.min(self.text.len());
        (self.previous, self.previous_kind) = (&self.text[start..self.at], kind);
        kind
    }

    fn classify(&mut self) -> Lexeme {
        let (at, rest) = (self.at, self.rest());
        let word = first_word(rest).len();
        let may_be_special = match rest.get(word) {
            Some(b'"' | b'\'' | b'#' | b'@') => true,
            Some(b'`' | b'/' | b'<' | b'?') => word == 0,
            Some(b'{' | b'}') => word == 0 && self.markup != 0,
            _ => false,
        };
        if may_be_special && let Some(lexeme) = (self.syntax.special)(self) {
            return lexeme;
        }
        match rest {
            [] => (TokenKind::End, at),
            [b'0'..=b'9', ..] => (TokenKind::Literal, at + word),
            _ if word > 0 => (TokenKind::Word, at + word),
            [b'-' | b'=', b'>', ..]
            | [b'=' | b'!' | b'<', b'=', ..]
            | [b':', b':', ..]
            | [b'+', b'+', ..]
            | [b'-', b'-', ..] => (TokenKind::Mark, at + 2),
            _ => (TokenKind::Mark, at + 1),
        }
    }

    /// Passes over blanks and comments. Gives the next token's `gap` and `lead`.
    fn skip_gap(&mut self) -> (Gap, usize) {
        let mut gap = if self.previous.is_empty() { Gap::NewLine } else { Gap::SameLine };
        let mut lead = None;
        let mut line_is_blank = false;
        let mut documents = false;
        loop {
            match self.text[self.at..] {
                [b' ' | b'\t' | b'\r' | b'\x0c', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                // A byte order mark may stand wherever files were joined.
                [b'\\', b'\r', b'\n', ..] | [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [b'\n', ..] => {
                    self.at += 1;
                    gap = gap.max(if line_is_blank { Gap::Paragraph } else { Gap::NewLine });
                    if line_is_blank && !documents {
                        lead = None;
                    }
                    line_is_blank = true;
                }
                [b'/' | b'#', ..] => {
                    let Some(length) = (self.syntax.comment)(self.rest()) else { break };
                    let attachment = (self.syntax.attachment)(&self.rest()[..length]);
                    if attachment == Attachment::Enclosing {
                        lead = None;
                    } else if gap != Gap::SameLine {
                        gap = Gap::Paragraph;
                        lead = lead.or(Some(self.at));
                        documents |= attachment == Attachment::Next;
                    }
                    line_is_blank = false;
                    self.at += length;
                }
                _ => break,
            }
        }
        (gap, lead.unwrap_or(self.at))
    }
}

/// The length of a `//` or `/* */` comment.
pub fn slash_comment(text: &[u8]) -> Option<usize> {
    comment_length(text, false)
}

/// As `slash_comment`, where `/* */` may hold another.
pub fn nested_slash_comment(text: &[u8]) -> Option<usize> {
    comment_length(text, true)
}

fn comment_length(text: &[u8], nests: bool) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => return Some(line_end(text, 0)),
        [b'/', b'*', ..] => {}
        _ => return None,
    }
    let (mut at, mut depth) = (2, 1usize);
    while let Some(length) = memchr::memchr(b'/', &text[at..]) {
        at += length + 1;
        if length > 0 && text[at - 2] == b'*' {
            depth -= 1;
            if depth == 0 {
                return Some(at);
            }
        } else if nests && text.get(at) == Some(&b'*') {
            depth += 1;
            at += 1;
        }
    }
    Some(text.len())
}
