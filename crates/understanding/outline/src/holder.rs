//! The definition that holds a line.

use crate::definition::Definition;
use crate::languages::Language;
use crate::outline::Outline;
use crate::syntax::SymbolKind;
use crate::text::line_start;

/// The innermost named definition around a line. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    /// The qualified name, such as `Parser.parse`.
    pub symbol: String,
    /// The line on which the name stands, and the offset at which that line starts.
    pub header_line: u64,
    pub header_start: usize,
    /// The line of its comment, its first attribute or itself, and that line's offset.
    pub first_line: u64,
    pub first_start: usize,
    pub last_line: u64,
}

/// The definitions of one file, ready to say which of them holds a line.
pub struct Holders<'a>(Outline<'a>);

impl<'a> Holders<'a> {
    /// Outlines the whole `text` of the file at `path`. Gives `None` if it is past the limits.
    pub fn of_file(path: &[u8], text: &'a [u8]) -> Option<Self> {
        let language = Language::of_file(path, text).unwrap_or(Language::OTHER);
        Outline::new(language, text).ok().map(Self)
    }

    /// Whether the language is not one that we know, so that indentation decided.
    pub fn is_by_indentation(&self) -> bool {
        self.0.language == Language::OTHER
    }

    pub fn holder(&self, line: u64) -> Option<Holder> {
        self.0.holder(line)
    }
}

impl Outline<'_> {
    /// A field, or a constant inside a function, says less about a line than what is around it.
    fn is_detail(&self, definition: &Definition) -> bool {
        let parent = self.ancestry(definition).nth(1).map(|parent| parent.kind);
        definition.kind == SymbolKind::Member
            || definition.kind == SymbolKind::Value
                && matches!(parent, Some(SymbolKind::Function | SymbolKind::Test))
    }

    /// The definition that holds `line`. A definition holds its own header and comment.
    pub fn holder(&self, line: u64) -> Option<Holder> {
        let started = self.definitions.partition_point(|each| u64::from(each.first_line) <= line);
        let found = self.ancestry(&self.definitions[started.checked_sub(1)?]).find(|each| {
            u64::from(each.last_line) >= line && !each.name.is_empty() && !self.is_detail(each)
        })?;
        let first_start = line_start(self.text, found.start as usize);
        let header = found.name.start.min(found.signature.end);
        let header_start = line_start(self.text, header as usize);
        let above = memchr::memchr_iter(b'\n', &self.text[first_start..header_start]).count();
        Some(Holder {
            symbol: self.qualified_name(found),
            header_line: u64::from(found.first_line) + above as u64,
            header_start,
            first_line: found.first_line.into(),
            first_start,
            last_line: found.last_line.into(),
        })
    }
}
