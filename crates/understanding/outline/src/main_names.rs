//! The few names that say what a file is about.

use std::cmp::Reverse;
use std::collections::HashSet;

use bounded_base::Sort;

use crate::definition::Definition;
use crate::outline::{Outline, is_namespace, is_titled, shortened};
use crate::syntax::SymbolKind;
use crate::text::words;

impl Outline<'_> {
    /// The names at the top of the file, each once, the most telling first. Where there is just
    /// one, as in a file for one class, the names of its members follow, each after a dot.
    pub fn main_names(&self) -> Vec<String> {
        let outer = |each| self.ancestry(each).skip(1).filter(|outer| !self.only_groups(outer));
        let at_level = |level: usize| {
            let mut found: Vec<&Definition> = self
                .definitions
                .iter()
                .filter(|each| !each.name.is_empty() && each.kind != SymbolKind::Member)
                .filter(|each| !self.only_groups(each) && outer(each).take(2).count() == level)
                .collect();
            found.order_by_key(|each| self.importance(each));
            let mut seen = HashSet::new();
            found.retain(|each| seen.insert(each.name.of(self.text)));
            found
        };
        let name = |each: &Definition| {
            let name = shortened(each.name.of(self.text));
            if is_titled(each) { format!("\"{name}\"") } else { name }
        };
        let top = at_level(0);
        let mut names: Vec<String> = top.iter().map(|each| name(each)).collect();
        if let [only] = top[..]
            && only.kind != SymbolKind::Function
        {
            let members = at_level(1)
                .into_iter()
                .filter(|each| each.name.of(self.text) != only.name.of(self.text));
            names.extend(
                members.map(|each| {
                    format!("{}{}", if is_titled(each) { "" } else { "." }, name(each))
                }),
            );
        }
        names
    }

    /// A module of tests is named, but not looked into.
    fn only_groups(&self, definition: &Definition) -> bool {
        let is_declaration =
            definition.first_line == definition.last_line && definition.kind == SymbolKind::Module;
        let keeps_name = is_declaration
            && words(definition.signature.of(self.text)).take(3).any(|word| word == b"mod");
        is_namespace(definition, self.text)
            && !keeps_name
            && definition.name.of(self.text) != b"tests"
    }

    /// Lower first: types and functions before the rest, public before private, long before short.
    fn importance(&self, definition: &Definition) -> impl Ord + use<> {
        let has = |wanted: &[&[u8]]| {
            words(definition.signature.of(self.text)).take(2).any(|word| wanted.contains(&word))
        };
        let name = definition.name.of(self.text);
        let is_public = has(&[b"pub", b"export", b"public", b"open"]);
        let is_private =
            !is_public && (name.starts_with(b"_") || has(&[b"private", b"fileprivate", b"static"]));
        let lines =
            if is_titled(definition) { 0 } else { definition.last_line - definition.first_line };
        let is_main = match definition.kind {
            SymbolKind::Function => definition.owner.is_empty(),
            SymbolKind::Type | SymbolKind::Test | SymbolKind::Section => true,
            SymbolKind::Value | SymbolKind::Macro => is_public && lines > 0,
            _ => false,
        };
        (is_private, !is_main, !is_public, Reverse(lines))
    }
}
