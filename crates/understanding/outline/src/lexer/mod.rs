//! Tokens, just exact enough to keep brackets in comments and strings from counting.
//!
//! A lexer owns nothing, so copying one is how to look ahead.

mod literal;

use std::ops::Range;

use crate::Language;
use crate::text::{first_word, line_end};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    Word,
    Mark,
    /// A string, character, number or regular expression.
    Literal,
    /// A whole line of C's preprocessor, with its continuation lines.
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
    pub class: Class,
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
        self.class == Class::Word
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, b"(" | b"[" | b"{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, b")" | b"]" | b"}")
    }

    /// A directive's name, such as `define`, and what follows it.
    pub fn directive(&self) -> Option<(&'a [u8], &'a [u8])> {
        let line = self.text.get(1..).filter(|_| self.class == Class::Directive)?;
        let line = line.trim_ascii_start();
        let name = first_word(line);
        Some((name, line[name.len()..].trim_ascii_start()))
    }

    /// Whether this is `#else` or a kind of `#elif`.
    pub fn is_alternative(&self) -> bool {
        self.directive().is_some_and(|(name, _)| name.starts_with(b"el"))
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub language: Language,
    pub text: &'a [u8],
    at: usize,
    /// The last token, which tells a regular expression from a division.
    previous: &'a [u8],
    /// The end of a line on which a literal did not close. Trying again from each later quote
    /// on that line would take quadratic time.
    unquoted_until: usize,
    /// How many template literals enclose this lexer.
    nesting: u8,
}

impl<'a> Lexer<'a> {
    pub fn new(language: Language, text: &'a [u8], at: usize) -> Self {
        Self { language, text, at, previous: b"", unquoted_until: 0, nesting: 0 }
    }

    /// A copy that meets the end after `length` more bytes.
    pub fn limited(mut self, length: usize) -> Self {
        self.text = &self.text[..self.text.len().min(self.at + length)];
        self
    }

    pub fn next(&mut self) -> Token<'a> {
        let mut token = self.plain_token();
        if token.text == b"#" && token.gap != Gap::SameLine && self.language.is_c() {
            let mut ahead = *self;
            loop {
                let gap = ahead.skip_gap().0;
                if gap != Gap::SameLine || ahead.read() == Class::End {
                    break;
                }
                *self = ahead;
            }
            token.class = Class::Directive;
            token.text = &self.text[token.start..self.at];
        }
        token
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
                _ if token.class == Class::End || depth == 0 && token.is_alternative() => {
                    return token;
                }
                _ => {}
            }
        }
    }

    fn plain_token(&mut self) -> Token<'a> {
        let (gap, lead) = self.skip_gap();
        let start = self.at;
        let class = self.read();
        Token { class, gap, text: self.previous, start, lead }
    }

    fn read(&mut self) -> Class {
        let start = self.at;
        let (class, end) = self.classify();
        self.at = end.min(self.text.len());
        self.previous = &self.text[start..self.at];
        class
    }

    fn classify(&mut self) -> (Class, usize) {
        let (at, rest) = (self.at, &self.text[self.at..]);
        let word = first_word(rest);
        let end = at + word.len();
        match rest {
            [] => (Class::End, at),
            [b'0'..=b'9', ..] => (Class::Literal, self.number_end(end)),
            [b'r', b'#', name @ ..] | [b'#', name @ ..] if self.has_name_prefix(rest[0], name) => {
                (Class::Word, end + 1 + first_word(name).len())
            }
            _ if !word.is_empty() => match self.raw_string_end(word) {
                Some(end) => (Class::Literal, end),
                None => (Class::Word, end),
            },
            [b'"' | b'\'' | b'`' | b'/', ..] => match self.literal_end() {
                Some(end) => (Class::Literal, end),
                None => (Class::Mark, at + 1),
            },
            [b'-' | b'=', b'>', ..]
            | [b'=' | b'!' | b'<', b'=', ..]
            | [b':', b':', ..]
            | [b'+', b'+', ..]
            | [b'-', b'-', ..] => (Class::Mark, at + 2),
            _ => (Class::Mark, at + 1),
        }
    }

    /// Rust's `r#type` and JavaScript's `#private` are one word each.
    fn has_name_prefix(&self, first: u8, name: &[u8]) -> bool {
        let applies =
            if first == b'r' { self.language == Language::Rust } else { self.language.is_script() };
        applies && !first_word(name).is_empty()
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
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\n', ..] => {
                    self.at += 1;
                    gap = gap.max(if line_is_blank { Gap::Paragraph } else { Gap::NewLine });
                    if line_is_blank && !documents {
                        lead = None;
                    }
                    line_is_blank = true;
                }
                [b'/' | b'#', ..] => {
                    let Some(end) = self.comment_end() else { break };
                    let comment = &self.text[self.at..end];
                    if self.language == Language::Rust && comment.get(2) == Some(&b'!') {
                        lead = None;
                    } else if gap != Gap::SameLine {
                        gap = Gap::Paragraph;
                        lead = lead.or(Some(self.at));
                        documents |= self.is_doc_comment(comment);
                    }
                    line_is_blank = false;
                    self.at = end;
                }
                _ => break,
            }
        }
        (gap, lead.unwrap_or(self.at))
    }

    /// Whether the language ties this comment to the next item even across blank lines.
    fn is_doc_comment(&self, comment: &[u8]) -> bool {
        match (self.language, comment) {
            (_, [_, _, b'/', b'/', ..] | [_, _, b'*', b'*', ..]) => false,
            (Language::Rust, [b'/', b'/', b'/', ..]) => true,
            (Language::Rust | Language::Java, [b'/', b'*', b'*', ..]) => true,
            _ => false,
        }
    }

    fn comment_end(&self) -> Option<usize> {
        let hashes = matches!(self.language, Language::Python | Language::Ruby);
        match self.text[self.at..] {
            [b'#', ..] if hashes => Some(line_end(self.text, self.at)),
            [b'/', b'/', ..] if !hashes => Some(line_end(self.text, self.at)),
            [b'/', b'*', ..] if !hashes => Some(self.block_comment_end()),
            _ => None,
        }
    }

    fn block_comment_end(&self) -> usize {
        let nests = self.language == Language::Rust;
        let (mut at, mut depth) = (self.at + 2, 1usize);
        while let Some(length) = memchr::memchr(b'/', &self.text[at..]) {
            at += length + 1;
            if length > 0 && self.text[at - 2] == b'*' {
                depth -= 1;
                if depth == 0 {
                    return at;
                }
            } else if nests && self.text.get(at) == Some(&b'*') {
                depth += 1;
                at += 1;
            }
        }
        self.text.len()
    }
}

/// Whether a line break between these tokens ends a statement, where semicolons are optional.
pub fn break_ends_statement(language: Language, before: &Token, after: &Token) -> bool {
    if after.gap == Gap::SameLine {
        return false;
    }
    let complete = before.class != Class::Mark || before.closes();
    let complete = complete || matches!(before.text, b"++" | b"--");
    if language.is_script() {
        let continues = match after.text {
            b"@" | b"++" | b"--" | b"!" => false,
            b"[" | b"(" | b"*" if before.text == b"}" => false,
            b"extends" | b"implements" | b"instanceof" => true,
            _ => after.class == Class::Mark,
        };
        let pending = matches!(before.text, b"extends" | b"keyof" | b"typeof" | b"as" | b"new");
        (complete || matches!(before.text, b">" | b"!")) && !continues && !pending
    } else {
        language == Language::Go && complete
    }
}
