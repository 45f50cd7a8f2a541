//! Tells YAML from other text that has no name.

use std::collections::BTreeSet;

use saphyr_parser::{Event, Parser};

use crate::wording::first_lines;

/// Whether the first line that says anything is one that YAML often starts with.
pub fn may_start(start: &[u8]) -> bool {
    let text = first_lines(start);
    let mut lines = text.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with('#'));
    lines.next().is_some_and(|line| {
        line.starts_with("%YAML")
            || line.split(" #").next() == Some("---")
            || line.starts_with("- ")
            || key_of(line).is_some()
    })
}

fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':'))?;
    let is_word = key.chars().all(|c| c.is_alphanumeric() || "_-./\"'$@".contains(c));
    (is_word && !key.is_empty()).then_some(key)
}

/// Much prose and many logs are sound YAML too, so it takes more: containers at the top, no key
/// twice in a map, and either nesting or several keys in small letters.
pub fn is_start(start: &[u8]) -> bool {
    if !may_start(start) {
        return false;
    }
    let text = first_lines(start);
    // For each open container, the keys of a map and how many items it has had.
    let mut open: Vec<(Option<BTreeSet<String>>, usize)> = Vec::new();
    let (mut is_nested, mut small_keys) = (false, 0);
    for event in Parser::new_from_str(&text) {
        let event = match event {
            Ok((event, _)) => event,
            // The start may end inside a quoted string or brackets.
            Err(_) if text.len() + 1 < start.len() && small_keys > 10 && is_nested => break,
            Err(_) => return false,
        };
        let is_item = !matches!(event, Event::SequenceEnd | Event::MappingEnd);
        match (&event, open.last_mut()) {
            (Event::Scalar(key, ..), Some((Some(keys), items))) if items.is_multiple_of(2) => {
                if !keys.insert(key.to_string()) {
                    return false;
                }
                let is_small =
                    key.starts_with(char::is_lowercase) && !key.contains([' ', '.', '/']);
                let is_level = matches!(&key[..], "error" | "warning" | "note" | "info" | "fatal");
                small_keys += usize::from(is_small && !is_level);
            }
            (Event::Scalar(text, _, _, _), None) if !matches!(&text[..], "" | "~") => return false,
            _ => {}
        }
        open.last_mut().into_iter().for_each(|(_, items)| *items += usize::from(is_item));
        match event {
            Event::MappingStart(..) => open.push((Some(BTreeSet::new()), 0)),
            Event::SequenceStart(..) => open.push((None, 0)),
            Event::SequenceEnd | Event::MappingEnd => drop(open.pop()),
            _ => {}
        }
        is_nested |= open.len() > 1 && open.iter().any(|(keys, _)| keys.is_some());
    }
    is_nested || small_keys >= 2
}
