//! A file read whole, with its definitions.

use std::io::Read;

use bounded_base::view::{Error, Result, Sink};

use crate::Language;
use crate::scan::{Definition, scan};
use crate::text::prefix;

const LARGEST_MIB: usize = 32;

/// The most bytes that are outlined.
pub const LARGEST_SOURCE: usize = LARGEST_MIB << 20;

/// How much of a name goes into a message.
const LONGEST_NAME: usize = 100;

pub struct Source {
    pub language: Language,
    pub text: Vec<u8>,
    pub definitions: Vec<Definition>,
}

impl Source {
    pub fn read(input: &mut dyn Read, language: Language, sink: &mut dyn Sink) -> Result<Self> {
        let mut text = Vec::new();
        input.take((LARGEST_MIB << 20) as u64).read_to_end(&mut text)?;
        if input.take(1).read_to_end(&mut Vec::new())? > 0 {
            return Err(Error::Invalid(format!(
                "cannot find definitions in more than {LARGEST_MIB} MiB of text; find the name \
                 with bsearch, then read its lines as FILE:FIRST-LAST"
            )));
        }
        let scan = scan(language, &text)?;
        if scan.unbalanced {
            sink.note("brackets do not match, so line ranges follow the indentation".into());
        }
        Ok(Self { language, text, definitions: scan.definitions })
    }

    pub fn line_count(&self) -> usize {
        let unfinished = self.text.last().is_some_and(|&byte| byte != b'\n');
        memchr::memchr_iter(b'\n', &self.text).count() + usize::from(unfinished)
    }

    /// What this language calls a definition.
    pub fn noun(&self) -> &'static str {
        if self.language == Language::Markdown { "section" } else { "definition" }
    }

    /// A definition and those that hold it, innermost first.
    pub fn ancestry<'a>(&'a self, of: &'a Definition) -> impl Iterator<Item = &'a Definition> {
        std::iter::successors(Some(of), |inner| Some(&self.definitions[inner.parent? as usize]))
    }

    /// The name with up to two of its qualifiers, in a spelling that `--symbol` takes.
    pub fn qualified_name(&self, definition: &Definition) -> String {
        qualified_name(self.language, &self.text, &self.definitions, definition)
    }
}

pub fn qualified_name(
    language: Language,
    text: &[u8],
    all: &[Definition],
    definition: &Definition,
) -> String {
    let mut parts: Vec<String> =
        std::iter::successors(Some(definition), |inner| Some(&all[inner.parent? as usize]))
            .flat_map(|outer| [outer.name, outer.owner])
            .filter(|part| !part.is_empty())
            .take(3)
            .map(|part| shortened(part.of(text)))
            .collect();
    parts.reverse();
    parts.join(match language {
        Language::Markdown => " > ",
        Language::C | Language::Cpp | Language::Rust => "::",
        _ => ".",
    })
}

/// A name as a message shows it: on one line, and not too long.
pub fn shortened(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(prefix(name, LONGEST_NAME));
    name.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
