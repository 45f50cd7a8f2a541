//! All that the rest of the crate asks of a language. Each module in `languages` fills one in.

use std::ops::Range;

use bounded_base::view::Result;

use crate::definition::Scan;
use crate::occurrence::Occurrence;
use crate::syntax::{Cursor, Ending, Header, Scope, SymbolKind, Syntax, Token};

pub struct Rules {
    pub syntax: Syntax,
    /// Reads the statement at the cursor, and gives its header if it is a definition.
    pub header: fn(&mut Cursor, Scope) -> Option<Header>,
    /// Finds every definition of a file.
    pub scan: fn(&'static Rules, &[u8]) -> Result<Scan>,
    pub braces: BraceRules,
    /// Turns down the lines that only use a name. It runs for every matching line of a search,
    /// and may let through what is no definition, but must pass all that `line_header` finds.
    pub prefilter: fn(&Occurrence) -> bool,
    /// Reads the header that a line holds, without the rest of its file.
    pub line_header: fn(&'static Rules, &Occurrence) -> Option<Header>,
    /// Common words that cannot be names, beside `if`, `else` and `return`.
    pub reserved: &'static [&'static str],
    /// What joins the parts of a qualified name.
    pub separator: &'static str,
}

/// The name that follows a body, and the text that holds it and all further names.
pub type TrailingNames = (Range<usize>, Range<usize>);

/// What the scanner of braces needs to know beside the headers.
pub struct BraceRules {
    /// Whether a statement starts between two tokens, other than after `;` or a bracket.
    pub starts_statement: fn(before: &Token, after: &Token) -> bool,
    /// The scope inside a bracket that is no definition's body, where that is not the usual one.
    pub scope_inside: fn(&Opening) -> Option<Scope>,
    /// With the cursor on the `}` of a body, reads names that follow it, as `typedef` has them.
    pub names_after_body: Option<fn(&mut Cursor) -> Option<TrailingNames>>,
    /// Whether a definition may stand in parentheses.
    pub defines_in_expressions: bool,
    /// Whether a definition without a body goes on over the lines that are indented under it.
    pub has_hanging_lines: bool,
}

/// An opening bracket in its surroundings.
pub struct Opening<'a> {
    pub bracket: &'a [u8],
    pub previous: Token<'a>,
    pub outside: Scope,
    /// Whether it is part of a statement that defines something.
    pub in_definition: bool,
}

impl Rules {
    pub fn recognize(&self, cursor: &mut Cursor, scope: Scope) -> Option<Header> {
        match scope {
            Scope::Template => None,
            Scope::Expression if !self.braces.defines_in_expressions => None,
            Scope::Variants => variant(cursor),
            _ => (self.header)(cursor, scope),
        }
    }
}

fn variant(cursor: &mut Cursor) -> Option<Header> {
    cursor.skip_bracketed_attributes()?;
    cursor.skip_attributes()?;
    let name = cursor.word()?;
    let follows = matches!(cursor.token.text, b"," | b"=" | b"(" | b"{" | b"}" | b";" | b"");
    follows.then(|| cursor.statement(SymbolKind::Member, name).ending(Ending::Item))
}
