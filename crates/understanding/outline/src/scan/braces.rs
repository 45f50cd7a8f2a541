//! Spans in the languages whose bodies are in braces.

use bounded_base::view::Result;

use super::{Builder, Scan};
use crate::Language;
use crate::header::{self, Ending, Place};
use crate::lexer::{Class, Gap, Lexer, Token, break_ends_statement};
use crate::text::{indentation, line_start};

pub fn scan(language: Language, text: &[u8]) -> Result<Scan> {
    let scan = Scanner::new(language, text, false).run()?;
    if !scan.unbalanced {
        return Ok(scan);
    }
    // One missing brace would otherwise make the rest of the file part of one function.
    drop(scan);
    Ok(Scan { unbalanced: true, ..Scanner::new(language, text, true).run()? })
}

/// A definition whose end has not come yet.
#[derive(Clone, Copy)]
struct Open {
    /// How many brackets are open around it.
    depth: usize,
    body: Option<(usize, Place)>,
    ending: Ending,
}

#[derive(Clone, Copy)]
struct Bracket {
    inside: Place,
    /// That of the line on which its statement starts.
    indentation: usize,
    /// That of its own line.
    line_indentation: usize,
}

struct Scanner<'a> {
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
    /// That of the current line. Both are kept only when `by_indentation`.
    line_indentation: usize,
    /// Whether a `}` that starts a line closes all that is indented as far as it is.
    by_indentation: bool,
    unbalanced: bool,
}

impl<'a> Scanner<'a> {
    fn new(language: Language, text: &'a [u8], by_indentation: bool) -> Self {
        Self {
            lexer: Lexer::new(language, text, 0),
            found: Builder::new(text),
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
            match token.class {
                Class::End => break,
                Class::Directive => {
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
        Ok(Scan { definitions: self.found.definitions, unbalanced })
    }

    fn place(&self) -> Place {
        self.brackets.last().map_or(Place::File, |bracket| bracket.inside)
    }

    /// The definition that the current statement belongs to.
    fn current(&self) -> Option<Open> {
        self.found.innermost().filter(|open| open.depth == self.brackets.len())
    }

    fn step(&mut self, token: Token<'a>) -> Result<()> {
        if self.by_indentation && token.gap != Gap::SameLine {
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
                // A Java enum has its methods after its constants.
                if let Some(Bracket { inside: inside @ Place::Variants, .. }) =
                    self.brackets.last_mut()
                {
                    *inside = Place::Members;
                }
            }
            b"," => {
                if self.current().is_some_and(|open| open.ending == Ending::Item) {
                    self.close_from(depth, token.end());
                }
                self.at_start = self.place() == Place::Variants || self.lexer.language.is_script();
            }
            // After `public:`.
            b":" => self.at_start = self.lexer.language.is_c(),
            _ => {}
        }
        Ok(())
    }

    /// Opens the definition that starts at `token`, if one does.
    fn start_statement(&mut self, token: Token<'a>) -> Result<()> {
        let language = self.lexer.language;
        let depth = self.brackets.len();
        if break_ends_statement(language, &self.previous, &token) {
            self.close_from(depth, self.previous.end());
            self.at_start = true;
        }
        // What came before may have been a macro that needs no semicolon, or `#![attribute]`.
        let after_macro = language.is_c() && token.gap == Gap::Paragraph;
        let after_attribute = language == Language::Rust && self.previous.text == b"]";
        if !(self.at_start || after_macro || after_attribute) || self.current().is_some() {
            return Ok(());
        }
        // A label stands left of the statements around it.
        if token.gap != Gap::SameLine && !token.closes() && self.by_indentation && { self.lexer }
            .next()
            .text
            != b":"
        {
            self.indentation = self.line_indentation;
        }
        if let Some(header) = self.found.header(self.lexer, token, self.place())? {
            self.header_end = header.signature.end;
            let open = Open { depth, body: header.body, ending: header.ending };
            self.found.open(header, token.lead, open)?;
        }
        Ok(())
    }

    fn open_bracket(&mut self, token: Token<'a>) -> Result<()> {
        self.found.check_depth(self.brackets.len(), token.start)?;
        let inside = self.place_inside(token);
        self.brackets.push(Bracket {
            inside,
            indentation: self.indentation.min(self.line_indentation),
            line_indentation: self.line_indentation,
        });
        self.at_start = true;
        Ok(())
    }

    fn place_inside(&self, bracket: Token) -> Place {
        let (language, outside) = (self.lexer.language, self.place());
        if let Some((start, inside)) = self.current().and_then(|open| open.body)
            && start == bracket.start
        {
            return inside;
        }
        let after = self.previous;
        match (bracket.text, outside) {
            (_, Place::Template) => Place::Template,
            (b"(", Place::File) if language == Language::Go => {
                header::group_place(after.text).unwrap_or(Place::Expression)
            }
            // A macro's arguments hold items as its surroundings do.
            _ if language == Language::Rust && after.text == b"!" => outside,
            (b"{", Place::File | Place::Members) if language == Language::Rust => {
                if self.current().is_some() { Place::Body } else { outside }
            }
            // `extern "C" {`.
            (b"{", Place::File) if after.class == Class::Literal => outside,
            (b"{", _) => Place::Body,
            _ => Place::Expression,
        }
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
                } else if self.lexer.language.is_c() {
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
        let holds_code = |bracket: &Bracket| bracket.inside != Place::File;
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
        let names = self.found.look_ahead(self.lexer, brace, header::names_after_body)?;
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
        if let Some(header) = self.found.header(self.lexer, directive, Place::File)? {
            let open = Open { depth: self.brackets.len(), body: None, ending: header.ending };
            self.found.open(header, directive.lead, open)?;
            self.found.close_statement(directive.end());
        }
        Ok(())
    }
}
