//! Steps through the tokens of a header.
//!
//! A method that gives `None` has met something that no header holds, or the end of the text.

use std::ops::Range;

use super::header::{Ending, Header, Scope, SymbolKind};
use super::lexer::{Lexer, Syntax};
use super::token::{Gap, Token, TokenKind};
use crate::text::is_listed;

const MOST_EFFORT: usize = 128 << 10;

pub struct Cursor<'a> {
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    pub previous: Token<'a>,
    signature_start: usize,
    effort: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor on `token`, which is the last that `lexer` gave.
    pub fn new(lexer: Lexer<'a>, token: Token<'a>) -> Self {
        let previous = Token { start: token.start, ..Token::default() };
        Self { lexer, token, previous, signature_start: token.start, effort: 0 }
    }

    /// A cursor on the first token of `text[start..]`.
    pub fn at(syntax: &'static Syntax, text: &'a [u8], start: usize) -> Self {
        let mut lexer = Lexer::new(syntax, text, start);
        let token = lexer.next();
        Self::new(lexer, token)
    }

    pub fn text(&self) -> &'a [u8] {
        self.lexer.text
    }

    /// How many bytes were stepped over, in attempts that were undone too.
    pub fn effort(&self) -> usize {
        self.effort
    }

    /// Moves on by one token. Of `#if` and `#else` inside a header, the first branch is read.
    pub fn bump(&mut self) {
        self.previous = self.token;
        self.token = self.lexer.next();
        while self.token.kind == TokenKind::Directive {
            let gap = self.token.gap;
            self.token = if self.token.is_alternative() {
                self.lexer.skip_branch()
            } else {
                self.lexer.next()
            };
            self.token.gap = self.token.gap.max(gap);
        }
        self.effort += self.token.end() - self.previous.end();
    }

    pub fn peek(&self) -> Token<'a> {
        self.lexer.peek()
    }

    /// Runs `read`, and goes back if it fails. Attempts in a loop could take quadratic time, so
    /// they stop being made once they have cost more than any real header does.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.effort > MOST_EFFORT {
            return None;
        }
        let (lexer, token, previous) = (self.lexer, self.token, self.previous);
        let result = read(self);
        if result.is_none() {
            *self = Self { lexer, token, previous, ..*self };
        }
        result
    }

    pub fn is(&self, text: &[u8]) -> bool {
        self.token.text == text
    }

    pub fn eat(&mut self, text: &[u8]) -> bool {
        let found = self.is(text);
        if found {
            self.bump();
        }
        found
    }

    pub fn word(&mut self) -> Option<Range<usize>> {
        self.token.is_word().then(|| {
            self.bump();
            self.previous.range()
        })
    }

    /// Reads `a.b.c`, and gives the range of `a.b` and that of `c`.
    pub fn dotted_name(&mut self) -> Option<(Range<usize>, Range<usize>)> {
        let mut name = self.word()?;
        let mut owner = name.start..name.start;
        while self.is(b".") && self.peek().is_word() {
            owner.end = name.end;
            self.bump();
            name = self.word()?;
        }
        Some((owner, name))
    }

    /// Passes over `, b, *c` and gives its range.
    pub fn further_names(&mut self) -> Range<usize> {
        let start = self.previous.end();
        let further = |cursor: &mut Self| {
            cursor.bump();
            while cursor.eat(b"*") {}
            cursor.word()
        };
        while self.is(b",") && self.attempt(further).is_some() {}
        start..self.previous.end()
    }

    /// Whether the token is one of the words in `list`, which are separated by spaces.
    pub fn is_any(&self, list: &str) -> bool {
        self.token.is_word() && is_listed(self.token.text, list)
    }

    /// Whether the token is one of the one-byte `marks`.
    pub fn is_any_mark(&self, marks: &[u8]) -> bool {
        matches!(self.token.text, [mark] if marks.contains(mark))
    }

    pub fn on_same_line(&self) -> bool {
        self.token.gap == Gap::SameLine
    }

    pub fn at_statement_end(&self) -> bool {
        self.is(b";")
            || self.token.closes()
            || self.token.kind == TokenKind::End
            || !self.on_same_line()
                && (self.lexer.syntax.line_break_ends)(&self.previous, &self.token)
    }

    /// Passes over one token, or over a pair of brackets with all that they hold.
    pub fn skip(&mut self) -> Option<()> {
        self.skip_with(|_| {})
    }

    /// As `skip`, and calls `visit` on each token that stands directly inside the brackets.
    pub fn skip_with(&mut self, mut visit: impl FnMut(&Self)) -> Option<()> {
        let mut depth = 0usize;
        loop {
            if depth == 1 {
                visit(self);
            }
            if self.token.opens() {
                depth += 1;
            } else if self.token.closes() {
                depth = depth.checked_sub(1)?;
            } else if self.token.kind == TokenKind::End {
                return None;
            }
            self.bump();
            if depth == 0 {
                return Some(());
            }
        }
    }

    /// As `skip`, where `<` and `>` are brackets too.
    pub fn skip_in_type(&mut self) -> Option<()> {
        let mut depth = 0usize;
        loop {
            match self.token.text {
                b"<" => depth += 1,
                b">" => depth = depth.saturating_sub(1),
                b";" if depth > 0 => return None,
                _ => {}
            }
            self.skip()?;
            if depth == 0 {
                return Some(());
            }
        }
    }

    /// Passes over `<T>`, if that stands here.
    pub fn skip_generics(&mut self) -> Option<()> {
        if self.is(b"<") { self.skip_in_type() } else { Some(()) }
    }

    /// Moves on to a `{`, to one of `stops`, or to the end of the statement.
    pub fn skip_to_body(&mut self, stops: &[&[u8]]) -> Option<()> {
        while !self.is(b"{") && !stops.contains(&self.token.text) && !self.at_statement_end() {
            self.attempt(Self::skip_in_type).or_else(|| self.skip())?;
        }
        Some(())
    }

    /// Passes over `[Attributes]`. The signature starts after them.
    pub fn skip_bracketed_attributes(&mut self) -> Option<()> {
        while self.is(b"[") {
            self.skip()?;
            self.start_signature();
        }
        Some(())
    }

    /// Passes over `#[attributes]` and `@annotations`. The signature starts after them.
    pub fn skip_attributes(&mut self) -> Option<()> {
        loop {
            if self.is(b"#") && self.peek().text == b"[" {
                self.bump();
                self.skip()?;
            } else if self.is(b"@") && self.peek().text != b"interface" {
                self.skip_annotation()?;
            } else {
                self.start_signature();
                return Some(());
            }
        }
    }

    /// Passes over `@a.b(…)`, which may have a target as in `@get:Name` or `@get:[A B]`.
    pub fn skip_annotation(&mut self) -> Option<()> {
        while self.eat(b"@") || self.eat(b".") || self.eat(b":") {
            if self.is(b"[") {
                return self.skip();
            }
            self.word()?;
        }
        if self.is(b"<") && self.token.start == self.previous.end() {
            self.skip_in_type()?;
        }
        if self.is(b"(") && self.on_same_line() { self.skip() } else { Some(()) }
    }

    pub fn start_signature(&mut self) {
        self.signature_start = self.token.start;
    }

    /// The header read so far, of a definition that ends with its statement.
    pub fn statement(&self, kind: SymbolKind, name: Range<usize>) -> Header {
        let end = self.previous.end().max(name.end);
        Header::new(kind, name, self.signature_start..end)
    }

    /// The header read so far, of a definition whose body opens at the cursor.
    pub fn block(&self, kind: SymbolKind, name: Range<usize>, inside: Scope) -> Header {
        let body = Some((self.token.start, inside));
        Header { body, ending: Ending::Body, ..self.statement(kind, name) }
    }

    /// A block if a body opens at the cursor, and otherwise a statement.
    pub fn block_or_statement(
        &self,
        kind: SymbolKind,
        name: Range<usize>,
        inside: Scope,
    ) -> Header {
        if self.is(b"{") { self.block(kind, name, inside) } else { self.statement(kind, name) }
    }

    /// A function if a body opens at the cursor, and otherwise its prototype.
    pub fn function(&self, name: Range<usize>) -> Header {
        if self.is(b"{") {
            self.block(SymbolKind::Function, name, Scope::Body)
        } else {
            self.statement(SymbolKind::Prototype, name)
        }
    }
}
