//! A file's text with its definitions.

use std::io::Read;

use bounded_base::escape::clip;
use bounded_base::view::{Error, Result};

use crate::definition::{Definition, Scan};
use crate::languages::Language;
use crate::syntax::SymbolKind;

/// The most bytes that are outlined.
pub const LARGEST_SOURCE: usize = 32 << 20;

/// How much of a name goes into a message.
const LONGEST_NAME: usize = 100;

/// Reads all of `input`, or just enough of it for [`Outline::new`] to refuse.
pub fn read_source(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    input.take(LARGEST_SOURCE as u64 + 1).read_to_end(&mut text)?;
    Ok(text)
}

pub struct Outline<'a> {
    pub(crate) language: Language,
    pub(crate) text: &'a [u8],
    pub(crate) definitions: Vec<Definition>,
    unbalanced: bool,
}

impl<'a> Outline<'a> {
    pub fn new(language: Language, text: &'a [u8]) -> Result<Self> {
        if text.len() > LARGEST_SOURCE {
            return Err(Error::Invalid(format!(
                "cannot find definitions in more than {} MiB of text; find the name with \
                 bsearch, then read its lines as FILE:FIRST-LAST",
                LARGEST_SOURCE >> 20
            )));
        }
        let rules = language.rules();
        let Scan { definitions, unbalanced } = (rules.scan)(rules, text)?;
        Ok(Self { language, text, definitions, unbalanced })
    }

    /// What a reader should know where the line ranges are only a guess.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.language == Language::OTHER {
            Some("there are no rules for this language, so line ranges follow the indentation")
        } else {
            self.unbalanced
                .then_some("brackets do not match, so line ranges follow the indentation")
        }
    }

    pub fn line_count(&self) -> u64 {
        let unfinished = self.text.last().is_some_and(|&byte| byte != b'\n');
        memchr::memchr_iter(b'\n', self.text).count() as u64 + u64::from(unfinished)
    }

    /// What this language calls a definition.
    pub fn noun(&self) -> &'static str {
        if self.language.is_prose() { "section" } else { "definition" }
    }

    /// A definition and those that hold it, innermost first.
    pub(crate) fn ancestry<'s>(
        &'s self,
        of: &'s Definition,
    ) -> impl Iterator<Item = &'s Definition> {
        std::iter::successors(Some(of), |inner| Some(&self.definitions[inner.parent? as usize]))
    }

    /// The name with up to two of its qualifiers, in a spelling that `--symbol` takes.
    pub(crate) fn qualified_name(&self, definition: &Definition) -> String {
        let mut parts: Vec<String> = self
            .ancestry(definition)
            .flat_map(|outer| [outer.name, outer.owner])
            .filter(|part| !part.is_empty())
            .take(3)
            .map(|part| shortened(part.of(self.text)))
            .collect();
        parts.reverse();
        let has_title = self.ancestry(definition).any(is_titled);
        parts.join(if has_title { " > " } else { self.language.rules().separator })
    }
}

/// Whether it only groups what it holds, as a namespace or a Ruby module does.
pub fn is_namespace(definition: &Definition, text: &[u8]) -> bool {
    definition.kind == SymbolKind::Module || definition.signature.of(text).starts_with(b"module ")
}

/// Whether its name is free text, and not a word of the language.
pub fn is_titled(definition: &Definition) -> bool {
    matches!(definition.kind, SymbolKind::Section | SymbolKind::Test)
}

/// A name as a message shows it: on one line, and not too long.
pub fn shortened(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(clip(name, LONGEST_NAME));
    name.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
