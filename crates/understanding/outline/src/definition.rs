//! What a scan of a file finds.

use std::ops::Range;

use crate::syntax::SymbolKind;

/// A range of the text, at half the size of a `Range<usize>`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..self.end as usize]
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl From<Range<usize>> for Span {
    /// Offsets fit, because the size of the input is limited.
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: SymbolKind,
    pub name: Span,
    pub aliases: Span,
    pub owner: Span,
    /// What an outline shows.
    pub signature: Span,
    /// The offset of its comment, its first attribute, or itself.
    pub start: u32,
    pub first_line: u32,
    pub last_line: u32,
    /// The index of the definition that holds it.
    pub parent: Option<u32>,
    pub depth: u16,
}

pub struct Scan {
    /// In the order in which they start.
    pub definitions: Vec<Definition>,
    /// Whether brackets did not match, so that ends were told from indentation.
    pub unbalanced: bool,
}
