//! The source lines of the definitions or sections that have a given name.

use std::io::Read;

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_base::{counted, nearest};

use crate::Language;
use crate::header::Kind;
use crate::scan::Definition;
use crate::source::{Source, shortened};
use crate::text::{line_start, lines, words};

/// How many bytes the list of several definitions may take of the first page.
const LONGEST_LIST: usize = 1_500;

const SUGGESTIONS: usize = 5;

/// Gives the lines of each definition of `name`, with its comment and attributes, labelled `LINE:`.
pub fn symbol(
    input: &mut dyn Read,
    language: Language,
    name: &str,
    sink: &mut dyn Sink,
) -> Result<()> {
    let source = Source::read(input, language, sink)?;
    let found = match language {
        Language::Markdown => sections_named(&source, name),
        _ => definitions_named(&source, name),
    };
    match found[..] {
        [] => return Err(unknown(&source, name)),
        [_] => {}
        _ => sink.summary(list(&source, &found)),
    }
    let mut shown = 0;
    let mut shown_end = 0;
    for definition in found {
        // One may lie inside another, or start on the line where the last one ended.
        let first = definition.first_line.max(shown + 1);
        if first > definition.last_line {
            continue;
        }
        let start = match first == definition.first_line {
            true => line_start(&source.text, definition.start as usize),
            false => shown_end,
        };
        for (line, (offset, text)) in
            (first..=definition.last_line).zip(lines(&source.text[start..]))
        {
            let label = &format!("{line}:");
            sink.row(Row { label, text, line: Some(line.into()), ..Row::default() })?;
            (shown, shown_end) = (line, start + offset + text.len() + 1);
        }
    }
    Ok(())
}

fn definitions_named<'a>(source: &'a Source, wanted: &str) -> Vec<&'a Definition> {
    let wanted = wanted.trim();
    let (qualifiers, name) = split_qualified(wanted);
    let qualifiers: Vec<&[u8]> = words(qualifiers.as_bytes()).collect();
    let mut found: Vec<_> = source
        .definitions
        .iter()
        .filter(|each| {
            has_name(source, each, wanted)
                || has_name(source, each, name) && is_within(source, each, &qualifiers)
        })
        .collect();
    // A type's `impl` blocks and the fields named like a function are not what was asked for.
    let is_minor = |each: &&Definition| matches!(each.kind, Kind::Extension | Kind::Member);
    if !found.iter().all(is_minor) {
        found.retain(|each| !is_minor(each));
    }
    found
}

/// Splits at the last `.`, `::` or `#`, and drops the `()` of a name typed as a call.
fn split_qualified(wanted: &str) -> (&str, &str) {
    let call = wanted.strip_suffix("()").filter(|name| !name.ends_with("operator"));
    let wanted = call.unwrap_or(wanted);
    match wanted.rfind(['.', ':', '#']) {
        // In `Class.#private` the mark belongs to the name.
        Some(at) if wanted[..at].ends_with('.') => wanted.split_at(at),
        Some(at) => (&wanted[..at], &wanted[at + 1..]),
        None => ("", wanted),
    }
}

fn has_name(source: &Source, definition: &Definition, name: &str) -> bool {
    let own = definition.name.of(&source.text);
    !name.is_empty()
        && (own == name.as_bytes()
            || own.strip_prefix(b"#") == Some(name.as_bytes())
            || words(definition.aliases.of(&source.text)).any(|alias| alias == name.as_bytes()))
}

/// Whether `qualifiers` name what holds the definition, in order. Levels may be left out.
fn is_within(source: &Source, definition: &Definition, qualifiers: &[&[u8]]) -> bool {
    let mut missing =
        qualifiers.iter().rev().filter(|word| !matches!(**word, b"self" | b"prototype")).peekable();
    let outer = source.ancestry(definition).skip(1);
    let scopes = outer.flat_map(|each| [each.name, each.aliases, each.owner]);
    for scope in [definition.owner].into_iter().chain(scopes) {
        let scope = scope.of(&source.text);
        // The limit keeps a huge name from being split again for each of its members.
        for word in scope[scope.len().saturating_sub(256)..].rsplit(|byte| b":, *".contains(byte)) {
            missing.next_if(|wanted| **wanted == word);
        }
        if missing.peek().is_none() {
            return true;
        }
    }
    false
}

/// Sections match as typed in any letter case, or failing that by their letters and digits alone,
/// which passes over markup and takes a link's `#anchor`.
fn sections_named<'a>(source: &'a Source, wanted: &str) -> Vec<&'a Definition> {
    let as_typed: fn(&str) -> String = |title| title.trim().to_lowercase();
    let letters: fn(&str) -> String =
        |title| title.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    for fold in [as_typed, letters] {
        let title = |section: &Definition| fold(&shortened(section.name.of(&source.text)));
        let key = |typed: &str| fold(&shortened(typed.as_bytes()));
        let whole = key(wanted.trim_start_matches('#'));
        let path: Vec<String> = wanted.rsplit(" > ").map(key).collect();
        let is_at_path = |section| {
            let mut outer = source.ancestry(section).skip(1);
            path[1..].iter().all(|wanted| outer.any(|each| title(each) == *wanted))
        };
        let is_wanted = |section: &&'a Definition| {
            let own = title(section);
            !own.is_empty() && (own == whole || own == path[0] && is_at_path(section))
        };
        let found: Vec<_> = source.definitions.iter().filter(is_wanted).collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// Offers every match on the first page, even where the first one fills it.
fn list(source: &Source, found: &[&Definition]) -> String {
    let mut list = format!("{}: ", counted(found.len() as u64, source.noun()));
    let mut last_name = String::new();
    for (index, definition) in found.iter().enumerate() {
        if list.len() > LONGEST_LIST {
            return format!("{list} and {} more; --summary lists them", found.len() - index);
        }
        let name = source.qualified_name(definition);
        list += if index == 0 { "" } else { ", " };
        // Overloads share a name, which is then given once.
        if name != last_name {
            list += &format!("{name} ");
        }
        list += &format!("{}-{}", definition.first_line, definition.last_line);
        last_name = name;
    }
    list
}

fn unknown(source: &Source, wanted: &str) -> Error {
    let noun = source.noun();
    let shown = shortened(wanted.as_bytes());
    let name_of = |each: &Definition| each.name.of(&source.text);
    let mut names = source
        .definitions
        .iter()
        .filter_map(|each| std::str::from_utf8(name_of(each)).ok())
        .filter(|name| !name.is_empty())
        .peekable();
    if names.peek().is_none() {
        let language = source.language.name();
        return Error::Invalid(format!(
            "no {noun} named '{shown}': read as {language}, the text has no {noun}s; \
             --as KIND sets another language"
        ));
    }
    let last_part =
        if source.language == Language::Markdown { wanted } else { split_qualified(wanted).1 };
    let suggestions: Vec<String> = nearest(last_part, names, SUGGESTIONS)
        .into_iter()
        .flat_map(|name| {
            source.definitions.iter().filter(move |each| name_of(each) == name.as_bytes()).take(2)
        })
        .map(|each| source.qualified_name(each))
        .fold(Vec::new(), |mut list, name| {
            if list.len() < SUGGESTIONS && !list.contains(&name) {
                list.push(name);
            }
            list
        });
    Error::Invalid(format!(
        "no {noun} named '{shown}'; the nearest: {}; --summary lists them all",
        suggestions.join(", ")
    ))
}
