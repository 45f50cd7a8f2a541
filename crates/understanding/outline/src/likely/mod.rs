//! Whether one line, seen without the rest of its file, defines a name.
//!
//! Nearly every line that a search finds only uses the name, and the language's prefilter turns
//! those down by a few bytes. The rest are read by the same code as an outline's statements.

use std::ops::Range;

use crate::languages::Language;
use crate::occurrence::Occurrence;
use crate::rank::Traits;
use crate::rules::Rules;
use crate::syntax::{Ending, SymbolKind};
use crate::text::{line_end, words};

/// How likely the line `text[line]` is to be the definition of `name` that a searcher wants,
/// higher for likelier, or `None` if it does not define it.
///
/// `text` is a run of whole lines around that line, and `line` excludes the newline.
pub fn definition_strength(
    language: Language,
    text: &[u8],
    line: Range<usize>,
    name: &[u8],
) -> Option<u8> {
    let rules = language.rules();
    let found = Occurrence::all(text, line, name).find(rules.prefilter)?;
    confirm(rules, &found)
}

#[inline(never)]
fn confirm(rules: &'static Rules, found: &Occurrence) -> Option<u8> {
    let header = (rules.line_header)(rules, found)?;
    let text = found.text;
    let line = found.code_start..line_end(text, found.code_start);
    let own = &text[header.name.clone()];
    let is_alias = header.kind != SymbolKind::Function
        && words(&text[header.aliases.clone()]).any(|alias| alias == found.name);
    let is_exact = own == found.name || is_alias;
    // `#private`, `empty?` and `save!` are searched for without their marks too.
    let is_near =
        matches!(own, [b'#', bare @ ..] | [bare @ .., b'?' | b'!' | b'='] if bare == found.name);
    if !line.contains(&header.name.start) || !is_exact && !is_near {
        return None;
    }
    let traits = Traits {
        kind: header.kind,
        is_nested: found.is_indented() || !header.owner.is_empty(),
        has_body: header.body.is_some() || header.ending == Ending::Body,
        code: &text[line],
    };
    traits.strength().map(|strength| if is_exact { strength } else { strength / 2 })
}

#[cfg(test)]
mod tests;
