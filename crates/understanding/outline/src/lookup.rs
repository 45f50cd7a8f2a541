//! The definitions or sections that have a given name.

use std::ops::Range;

use bounded_base::nearest;

use crate::definition::Definition;
use crate::outline::{Outline, is_namespace, is_titled, shortened};
use crate::rank::{Traits, definition_rank};
use crate::syntax::SymbolKind;
use crate::text::{is_word_byte, line_start, lines, words};

/// A name as a user typed it: `parse`, `Parser.parse`, `Parser::parse()` or `Install > Linux`.
#[derive(Clone, Debug)]
pub struct Wanted<'a> {
    pub typed: &'a str,
    /// Its last part.
    pub name: &'a str,
    qualifiers: Vec<&'a [u8]>,
}

impl<'a> Wanted<'a> {
    pub fn new(typed: &'a str) -> Self {
        let typed = typed.trim();
        let call = typed.strip_suffix("()").filter(|name| !name.ends_with("operator"));
        let path = call.unwrap_or(typed);
        let (outer, name) = match (path.rsplit_once(" > "), path.rfind(['.', ':', '#', '\\'])) {
            (Some(parts), _) => parts,
            // In `Class.#private` the mark belongs to the name.
            (_, Some(at)) if path[..at].ends_with('.') => path.split_at(at),
            (_, Some(at)) if at + 1 < path.len() => (&path[..at], &path[at + 1..]),
            _ => ("", path),
        };
        // PHP writes a property as `Class::$name`.
        let name = if outer.ends_with(':') { name.trim_start_matches('$') } else { name };
        let is_noise = |word: &&[u8]| matches!(*word, b"self" | b"prototype" | b"crate");
        Self {
            typed,
            name,
            qualifiers: words(outer.as_bytes()).filter(|word| !is_noise(word)).collect(),
        }
    }

    /// Whether the name is one word, so that a longer word which holds it cannot be meant.
    pub fn is_word(&self) -> bool {
        self.name.bytes().all(is_word_byte)
    }
}

/// A definition that has the name.
#[derive(Clone, Debug)]
pub struct Found {
    /// The qualified name.
    pub symbol: String,
    pub first_line: u64,
    pub last_line: u64,
    /// Where its lines are in the text, without the last newline.
    pub bytes: Range<usize>,
    /// Lower for likelier, comparable between files.
    pub rank: u32,
    /// A field, a variant, an `impl` block, a test or a section: meant only if nothing else has
    /// the name.
    pub is_minor: bool,
}

impl Outline<'_> {
    /// The definitions of `wanted`, in the order of the file, which is at `path`. One that lies
    /// in another is left out, as a constructor is with its class.
    pub fn find(&self, wanted: &Wanted, path: &[u8]) -> Vec<Found> {
        let named_within = |path: &[u8]| -> Vec<&Definition> {
            let has_name = |each: &&Definition| {
                self.has_name(each, wanted.typed)
                    || self.has_name(each, wanted.name)
                        && self.is_within(each, &wanted.qualifiers, path)
            };
            self.definitions.iter().filter(|each| !is_titled(each)).filter(has_name).collect()
        };
        let mut named = named_within(b"");
        // A qualifier is likelier to be a class than the file or a folder.
        let is_by_path = named.is_empty() && !wanted.qualifiers.is_empty();
        if is_by_path {
            named = named_within(path);
        }
        if named.is_empty() {
            named = self.titled(wanted.typed);
        }
        if !named.iter().all(|each| self.is_minor(each, wanted)) {
            named.retain(|each| !self.is_minor(each, wanted));
        }
        let mut found: Vec<Found> = Vec::new();
        for each in named {
            if found.last().is_none_or(|last| last.last_line < each.last_line.into()) {
                found.push(self.describe(each, wanted, path, is_by_path));
            }
        }
        found
    }

    /// Up to `most` qualified names that look like `wanted`, the nearest first.
    pub fn nearest(&self, wanted: &Wanted, most: usize) -> Vec<String> {
        let name_of = |each: &Definition| each.name.of(self.text);
        let names =
            self.definitions.iter().filter_map(|each| std::str::from_utf8(name_of(each)).ok());
        let mut list = Vec::new();
        for name in nearest(wanted.name, names.filter(|name| !name.is_empty()), most) {
            for each in
                self.definitions.iter().filter(|each| name_of(each) == name.as_bytes()).take(2)
            {
                let qualified = self.qualified_name(each);
                if list.len() < most && !list.contains(&qualified) {
                    list.push(qualified);
                }
            }
        }
        list
    }

    /// A function that has the name only as an argument of its macro is minor too.
    fn is_minor(&self, definition: &Definition, wanted: &Wanted) -> bool {
        match definition.kind {
            SymbolKind::Function => {
                !definition.aliases.is_empty()
                    && definition.name.of(self.text) != wanted.name.as_bytes()
            }
            SymbolKind::Extension | SymbolKind::Member => true,
            _ => is_titled(definition),
        }
    }

    fn describe(
        &self,
        definition: &Definition,
        wanted: &Wanted,
        path: &[u8],
        is_by_path: bool,
    ) -> Found {
        let parent =
            self.ancestry(definition).skip(1).find(|outer| !is_namespace(outer, self.text));
        let traits = Traits {
            kind: definition.kind,
            is_nested: parent.is_some() || !definition.owner.is_empty(),
            has_body: definition.last_line > definition.first_line
                && !definition.signature.of(self.text).starts_with(b"#"),
            code: definition.signature.of(self.text),
        };
        // What a function defines for itself is seldom what another file refers to.
        let is_local = parent
            .is_some_and(|outer| matches!(outer.kind, SymbolKind::Function | SymbolKind::Test));
        let strength =
            traits.strength().unwrap_or(0) >> (u8::from(is_local) + u8::from(is_by_path));
        let start = line_start(self.text, definition.start as usize);
        let more_lines = (definition.last_line - definition.first_line) as usize;
        let last = lines(&self.text[start..]).nth(more_lines);
        Found {
            symbol: self.qualified_name(definition),
            first_line: definition.first_line.into(),
            last_line: definition.last_line.into(),
            bytes: start..last.map_or(self.text.len(), |(at, line)| start + at + line.len()),
            rank: definition_rank(path, wanted.name.as_bytes(), strength),
            is_minor: self.is_minor(definition, wanted),
        }
    }

    fn has_name(&self, definition: &Definition, name: &str) -> bool {
        let (own, name) = (definition.name.of(self.text), name.as_bytes());
        !name.is_empty()
            && (own == name
                || own.strip_prefix(b"#") == Some(name)
                || words(definition.aliases.of(self.text)).any(|alias| alias == name))
    }

    /// Whether `qualifiers` name what holds the definition, in order. Levels may be left out.
    /// Outside all that the file defines come its namespace, its own name and its folders.
    fn is_within(&self, definition: &Definition, qualifiers: &[&[u8]], path: &[u8]) -> bool {
        let namespace = self.definitions.first().filter(|first| first.kind == SymbolKind::Module);
        let outer = self.ancestry(definition).skip(1).chain(namespace);
        let scopes = outer.flat_map(|each| [each.name, each.aliases, each.owner]);
        let own = [definition.aliases, definition.owner].into_iter().chain(scopes);
        let mut missing = qualifiers.iter().rev().peekable();
        for scope in own.map(|span| span.of(self.text)).chain([path]) {
            // The limit keeps a huge name from being split again for each of its members.
            for word in scope[scope.len().saturating_sub(256)..].rsplit(|&byte| !is_word_byte(byte))
            {
                missing.next_if(|wanted| **wanted == word);
            }
            if missing.peek().is_none() {
                return true;
            }
        }
        false
    }

    /// Sections and tests match as typed in any letter case, or failing that by their letters and
    /// digits alone, which passes over markup and takes a link's `#anchor`.
    fn titled(&self, wanted: &str) -> Vec<&Definition> {
        let as_typed: fn(&str) -> String = |title| title.trim().to_lowercase();
        let letters: fn(&str) -> String =
            |title| title.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
        for fold in [as_typed, letters] {
            let title = |section: &Definition| fold(&shortened(section.name.of(self.text)));
            let key = |typed: &str| fold(&shortened(typed.as_bytes()));
            let whole = key(wanted.trim_start_matches('#'));
            let path: Vec<String> =
                wanted.replace("::", " > ").replace(" › ", " > ").rsplit(" > ").map(key).collect();
            let is_at_path = |section| {
                let mut outer = self.ancestry(section).skip(1);
                path[1..].iter().all(|wanted| outer.any(|each| title(each) == *wanted))
            };
            let titled = self.definitions.iter().filter(|each| is_titled(each));
            let found: Vec<_> = titled
                .filter(|section| {
                    let own = title(section);
                    !own.is_empty() && (own == whole || own == path[0] && is_at_path(section))
                })
                .collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}
