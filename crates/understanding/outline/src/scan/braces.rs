//! Spans in the languages whose bodies are in braces.

use bounded_base::view::Result;

use super::builder::Builder;
use crate::definition::Scan;
use crate::rules::{Opening, Rules};
use crate::syntax::{Cursor, Ending, Gap, Header, Lexer, Scope, SymbolKind, Token, TokenKind};
use crate::text::{first_word, indentation, line_start};

pub fn scan(rules: &'static Rules, text: &[u8]) -> Result<Scan> {
    scan_from(rules, text, 0)
}

/// As `scan`, where the code starts at the offset `start`.
pub fn scan_from(rules: &'static Rules, text: &[u8], start: usize) -> Result<Scan> {
    let lexer = Lexer::new(&rules.syntax, text, start);
    let scan = Scanner::new(rules, lexer, false).run()?;
    if !scan.unbalanced {
        return Ok(scan);
    }
    // One missing brace would otherwise make the rest of the file part of one function.
    drop(scan);
    Ok(Scan { unbalanced: true, ..Scanner::new(rules, lexer, true).run()? })
}

/// A definition whose end has not come yet.
#[derive(Clone, Copy)]
struct Open {
    /// How many brackets are open around it.
    depth: usize,
    body: Option<(usize, Scope)>,
    ending: Ending,
    kind: SymbolKind,
    /// That of the line on which it starts.
    indentation: usize,
}

#[derive(Clone, Copy)]
struct Bracket {
    inside: Scope,
    /// That of the line on which its statement starts.
    indentation: usize,
    /// That of its own line.
    line_indentation: usize,
}

struct Scanner<'a> {
    rules: &'static Rules,
    lexer: Lexer<'a>,
    found: Builder<'a, Open>,
    brackets: Vec<Bracket>,
    /// How many brackets were open at each enclosing `#if`.
    conditions: Vec<usize>,
    previous: Token<'a>,
    /// Whether the next token starts a statement.
    at_start: bool,
    /// The end of the last header.
    header_end: usize,
    /// That of the last line that started with a statement.
    indentation: usize,
    /// That of the current line. Both are kept only where indentation decides something.
    line_indentation: usize,
    /// Whether a `}` that starts a line closes all that is indented as far as it is.
    by_indentation: bool,
    unbalanced: bool,
}

impl<'a> Scanner<'a> {
    fn new(rules: &'static Rules, lexer: Lexer<'a>, by_indentation: bool) -> Self {
        Self {
            rules,
            lexer,
            found: Builder::new(lexer.text),
            brackets: Vec::new(),
            conditions: Vec::new(),
            previous: Token::default(),
            at_start: true,
            header_end: 0,
            indentation: 0,
            line_indentation: 0,
            by_indentation,
            unbalanced: false,
        }
    }

    fn run(mut self) -> Result<Scan> {
        loop {
            let token = self.lexer.next();
            match token.kind {
                TokenKind::End => break,
                TokenKind::Directive => {
                    self.at_start |= token.gap == Gap::Paragraph;
                    self.directive(token)?;
                }
                _ => {
                    self.step(token)?;
                    self.previous = token;
                }
            }
        }
        self.close_from(0, self.previous.end());
        let unbalanced = self.unbalanced || !self.brackets.is_empty();
        Ok(Scan { unbalanced, ..self.found.finish(self.previous.end()) })
    }

    fn scope(&self) -> Scope {
        self.brackets.last().map_or(Scope::File, |bracket| bracket.inside)
    }

    /// The definition that the current statement belongs to.
    fn current(&self) -> Option<Open> {
        self.found.innermost().filter(|open| open.depth == self.brackets.len())
    }

    fn step(&mut self, token: Token<'a>) -> Result<()> {
        if token.gap != Gap::SameLine
            && (self.by_indentation || self.rules.braces.has_hanging_lines)
        {
            let text = self.lexer.text;
            self.line_indentation = indentation(&text[line_start(text, token.start)..]);
        }
        let in_header = token.start < self.header_end;
        if !in_header {
            self.start_statement(token)?;
        }
        self.at_start = false;
        let depth = self.brackets.len();
        match token.text {
            b"(" | b"[" | b"{" => self.open_bracket(token)?,
            b")" | b"]" | b"}" => self.close_bracket(token)?,
            _ if in_header => {}
            b";" => {
                self.close_from(depth, token.end());
                self.at_start = true;
                // An enum may have methods after its variants.
                if let Some(Bracket { inside: inside @ Scope::Variants, .. }) =
                    self.brackets.last_mut()
                {
                    *inside = Scope::Members;
                }
            }
            b"," => {
                if self.current().is_some_and(|open| open.ending == Ending::Item) {
                    self.close_from(depth, token.end());
                }
                self.at_start = self.scope() == Scope::Variants;
            }
            _ => {}
        }
        Ok(())
    }

    /// Opens the definition that starts at `token`, if one does.
    fn start_statement(&mut self, token: Token<'a>) -> Result<()> {
        let starts_line = token.gap != Gap::SameLine;
        if starts_line
            && (self.rules.syntax.line_break_ends)(&self.previous, &token)
            && !self.hangs(token)?
        {
            self.close_from(self.brackets.len(), self.previous.end());
            self.at_start = true;
        }
        match self.current() {
            Some(open) if open.ending == Ending::Declarator && self.previous.text == b"," => {
                return self.start_declarator(token, open);
            }
            Some(_) => return Ok(()),
            None if self.at_start
                || (self.rules.braces.starts_statement)(&self.previous, &token) => {}
            None => return Ok(()),
        }
        // A label stands left of the statements around it.
        if starts_line && self.by_indentation && !token.closes() && self.lexer.peek().text != b":" {
            self.indentation = self.line_indentation;
        }
        match self.header(token)? {
            Some(header) => self.open(header, token),
            None => Ok(()),
        }
    }

    fn header(&mut self, token: Token<'a>) -> Result<Option<Header>> {
        self.found.header(self.rules, self.lexer, token, self.scope())
    }

    fn open(&mut self, header: Header, token: Token) -> Result<()> {
        self.header_end = self.header_end.max(header.signature.end);
        let Header { body, ending, kind, .. } = header;
        let (depth, indentation) = (self.brackets.len(), self.line_indentation);
        self.found.open(header, token.lead, Open { depth, body, ending, kind, indentation })
    }

    /// Whether the line that `token` starts is indented under the current definition, as a
    /// getter is under its property, and defines nothing itself.
    fn hangs(&mut self, token: Token<'a>) -> Result<bool> {
        Ok(self.rules.braces.has_hanging_lines
            && self.current().is_some_and(|open| self.line_indentation > open.indentation)
            && self.header(token)?.is_none())
    }

    /// After a comma in the declaration `first`, opens the next variable, if one starts here.
    fn start_declarator(&mut self, token: Token<'a>, first: Open) -> Result<()> {
        let Some(mut header) = self.found.look_ahead(self.lexer, token, declarator)? else {
            return Ok(());
        };
        self.close_from(self.brackets.len(), self.previous.end());
        match self.header(token)? {
            Some(function) if function.kind == SymbolKind::Function => header = function,
            _ if self.scope() == Scope::Body => return Ok(()),
            _ if first.kind != SymbolKind::Function => header.kind = first.kind,
            _ => {}
        }
        self.open(header.ending(Ending::Declarator), token)
    }

    fn open_bracket(&mut self, token: Token<'a>) -> Result<()> {
        self.found.check_depth(self.brackets.len(), token.start)?;
        let inside = self.scope_inside(token);
        self.brackets.push(Bracket {
            inside,
            indentation: self.indentation.min(self.line_indentation),
            line_indentation: self.line_indentation,
        });
        self.at_start = true;
        Ok(())
    }

    fn scope_inside(&self, bracket: Token) -> Scope {
        let (current, outside) = (self.current(), self.scope());
        if let Some((start, inside)) = current.and_then(|open| open.body)
            && start == bracket.start
        {
            return inside;
        }
        if outside == Scope::Template {
            return outside;
        }
        let usual = if bracket.text == b"{" { Scope::Body } else { Scope::Expression };
        let (previous, in_definition) = (self.previous, current.is_some());
        let opening = Opening { bracket: bracket.text, previous, outside, in_definition };
        (self.rules.braces.scope_inside)(&opening).unwrap_or(usual)
    }

    fn close_bracket(&mut self, token: Token<'a>) -> Result<()> {
        let is_brace = token.text == b"}";
        if self.by_indentation && is_brace && token.gap != Gap::SameLine && !self.realign() {
            self.at_start = true;
            return Ok(());
        }
        self.close_from(self.brackets.len(), self.previous.end());
        match self.brackets.pop() {
            Some(bracket) => self.indentation = bracket.indentation,
            None => self.unbalanced = true,
        }
        self.at_start = is_brace;
        match self.current() {
            Some(Open { body: Some((start, _)), ending, .. })
                if start < token.start && is_brace =>
            {
                if ending == Ending::Body {
                    self.found.close(token.end());
                } else {
                    self.take_names_after_body(token)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Drops the brackets that were left open inside what the `}` that starts this line closes.
    /// Gives false if that brace is one too many.
    fn realign(&mut self) -> bool {
        let indentation = self.line_indentation;
        let holds_code = |bracket: &Bracket| bracket.inside != Scope::File;
        while let [.., outer, _] = &self.brackets[..]
            && outer.indentation >= indentation
            && holds_code(outer)
        {
            self.close_from(self.brackets.len(), self.previous.end());
            self.brackets.pop();
        }
        self.brackets.last().is_some_and(|bracket| bracket.line_indentation >= indentation)
    }

    fn take_names_after_body(&mut self, brace: Token<'a>) -> Result<()> {
        let Some(read) = self.rules.braces.names_after_body else { return Ok(()) };
        let names = self.found.look_ahead(self.lexer, brace, read)?;
        if let (Some((name, all)), Some(definition)) = (names, self.found.innermost_definition()) {
            definition.aliases = all.into();
            if definition.name.is_empty() {
                definition.name = name.into();
            }
        }
        Ok(())
    }

    /// Closes the definitions that have at least `depth` brackets around them.
    fn close_from(&mut self, depth: usize, end: usize) {
        while let Some(open) = self.found.innermost().filter(|open| open.depth >= depth) {
            match open.body {
                Some(_) => self.found.close(end),
                None => self.found.close_statement(end),
            }
        }
    }

    /// Every branch of an `#if` is read, unless the first left a bracket or a header open: then
    /// the others are taken to do the same again.
    fn directive(&mut self, mut token: Token<'a>) -> Result<()> {
        loop {
            let depth = self.brackets.len();
            match token.directive() {
                Some((b"if" | b"ifdef" | b"ifndef", condition)) => {
                    self.found.check_depth(self.conditions.len(), token.start)?;
                    self.conditions.push(depth);
                    if condition != b"0" {
                        return Ok(());
                    }
                    token = self.lexer.skip_branch();
                    if token.is_alternative() {
                        return Ok(());
                    }
                }
                Some((b"endif", _)) => {
                    self.conditions.pop();
                    return Ok(());
                }
                _ if token.is_alternative() => {
                    let body = self.current().and_then(|open| open.body);
                    let header_end = body.map_or(self.header_end, |(start, _)| start);
                    let unchanged = self.conditions.last().is_none_or(|&before| before == depth);
                    if unchanged && token.start >= header_end {
                        return Ok(());
                    }
                    token = self.lexer.skip_branch();
                }
                Some((b"define", _)) => return self.define(token),
                _ => return Ok(()),
            }
        }
    }

    fn define(&mut self, directive: Token<'a>) -> Result<()> {
        if let Some(header) = macro_header(&directive) {
            self.open(header, directive)?;
            self.found.close_statement(directive.end());
        }
        Ok(())
    }
}

/// The header of `#define NAME`.
pub fn macro_header(directive: &Token) -> Option<Header> {
    let (b"define", rest) = directive.directive()? else { return None };
    let start = directive.end() - rest.len();
    let end = start + first_word(rest).len();
    (start < end).then(|| Header::new(SymbolKind::Macro, start..end, directive.start..end))
}

/// Reads `b = 2`, `*b;` or `b[3]`, which the `V>` of `Map<K, V>` is not.
fn declarator(cursor: &mut Cursor) -> Option<Header> {
    while cursor.eat(b"*") {}
    let name = cursor.word()?;
    let aliases = cursor.further_names();
    let follows = matches!(cursor.token.text, b"=" | b"[" | b":") || cursor.at_statement_end();
    follows.then(|| cursor.statement(SymbolKind::Value, name).also_named(aliases))
}
