//! Collects definitions as a scanner opens and closes them, within the limits.

use bounded_base::view::{Error, Result};

use crate::definition::{Definition, Scan};
use crate::rules::Rules;
use crate::syntax::{Cursor, Header, Lexer, Scope, SymbolKind, Token};
use crate::text::line_end;

/// With the largest input, this many keep memory under 64 MB.
const MOST_DEFINITIONS: usize = 400_000;

/// Of brackets, and of definitions in one another.
const DEEPEST_NESTING: usize = 1_000;

/// How far a header may reach, with its attributes and parameters.
const LONGEST_HEADER: usize = 64 << 10;

/// More of a value than an outline shows.
const LONGEST_VALUE: usize = 512;

/// `State` is what a scanner needs to tell where an open definition ends.
pub struct Builder<'a, State> {
    pub text: &'a [u8],
    definitions: Vec<Definition>,
    open: Vec<(usize, State)>,
    /// An offset and its line. Each question is near the last, so counting is linear.
    counted: (usize, u32),
    /// How many more bytes may be read ahead for headers.
    allowance: usize,
}

impl<'a, State: Copy> Builder<'a, State> {
    pub fn new(text: &'a [u8]) -> Self {
        let allowance = 8 * text.len() + 16 * LONGEST_HEADER;
        Self { text, definitions: Vec::new(), open: Vec::new(), counted: (0, 1), allowance }
    }

    /// Looks ahead with `read` from `token`, the last that `lexer` gave.
    ///
    /// Real code reads each byte ahead about once. Text in which every statement leaves a bracket
    /// open would take quadratic time, and is refused instead.
    pub fn look_ahead<T>(
        &mut self,
        lexer: Lexer<'a>,
        token: Token<'a>,
        read: impl FnOnce(&mut Cursor<'a>) -> T,
    ) -> Result<T> {
        let mut cursor = Cursor::new(lexer.limited(LONGEST_HEADER), token);
        let found = read(&mut cursor);
        match self.allowance.checked_sub(cursor.effort()) {
            Some(rest) => self.allowance = rest,
            None => return Err(self.refusal(token.start, "too many statements do not end")),
        }
        Ok(found)
    }

    pub fn header(
        &mut self,
        rules: &Rules,
        lexer: Lexer<'a>,
        token: Token<'a>,
        scope: Scope,
    ) -> Result<Option<Header>> {
        self.look_ahead(lexer, token, |cursor| rules.recognize(cursor, scope))
    }

    pub fn innermost(&self) -> Option<State> {
        self.open.last().map(|&(_, state)| state)
    }

    pub fn innermost_definition(&mut self) -> Option<&mut Definition> {
        self.open.last().map(|&(index, _)| &mut self.definitions[index])
    }

    pub fn open(&mut self, header: Header, start: usize, state: State) -> Result<()> {
        if self.definitions.len() == MOST_DEFINITIONS {
            return Err(self.refusal(start, &format!("more than {MOST_DEFINITIONS} definitions")));
        }
        self.check_depth(self.open.len(), start)?;
        let first_line = self.line_of(start);
        self.definitions.push(Definition {
            kind: header.kind,
            name: header.name.into(),
            aliases: header.aliases.into(),
            owner: header.owner.into(),
            signature: header.signature.into(),
            start: start as u32,
            first_line,
            last_line: first_line,
            parent: self.open.last().map(|&(index, _)| index as u32),
            depth: self.open.len() as u16,
        });
        self.open.push((self.definitions.len() - 1, state));
        Ok(())
    }

    /// Closes the innermost definition, which ends before the offset `end`.
    pub fn close(&mut self, end: usize) {
        let last_line = self.line_of(end.saturating_sub(1));
        if let Some(definition) = self.innermost_definition() {
            definition.last_line = last_line.max(definition.first_line);
        }
        self.open.pop();
    }

    /// As `close`, for what has no body: its signature takes in the rest of its line, which is
    /// where a constant has its value.
    pub fn close_statement(&mut self, end: usize) {
        let text = self.text;
        if let Some(definition) = self.innermost_definition()
            && !matches!(
                definition.kind,
                SymbolKind::Function | SymbolKind::Prototype | SymbolKind::Test
            )
            && (definition.signature.end as usize) < end
        {
            let from = definition.signature.end as usize;
            let rest = &text[..end.min(from + LONGEST_VALUE)];
            definition.signature.end = line_end(rest, from) as u32;
        }
        self.close(end);
    }

    /// Closes what is still open at `end`.
    pub fn finish(mut self, end: usize) -> Scan {
        while !self.open.is_empty() {
            self.close(end);
        }
        Scan { definitions: self.definitions, unbalanced: false }
    }

    pub fn check_depth(&mut self, depth: usize, at: usize) -> Result<()> {
        if depth < DEEPEST_NESTING {
            return Ok(());
        }
        Err(self.refusal(at, &format!("nesting is deeper than {DEEPEST_NESTING} levels")))
    }

    fn refusal(&mut self, at: usize, cause: &str) -> Error {
        let line = self.line_of(at);
        Error::Invalid(format!(
            "cannot find definitions: {cause} by line {line}; find the name with bsearch, \
             then read its lines as FILE:FIRST-LAST"
        ))
    }

    fn line_of(&mut self, offset: usize) -> u32 {
        let (known, line) = self.counted;
        let between = &self.text[known.min(offset)..known.max(offset)];
        let breaks = memchr::memchr_iter(b'\n', between).count() as u32;
        self.counted = (offset, if offset < known { line - breaks } else { line + breaks });
        self.counted.1
    }
}
