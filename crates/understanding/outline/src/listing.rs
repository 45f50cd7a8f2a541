//! The outline of a file: one row for each definition or heading.

use std::io::Read;

use bounded_base::counted;
use bounded_base::escape::clip;
use bounded_base::view::{Result, Row, Sink};

use crate::definition::Definition;
use crate::languages::Language;
use crate::outline::{Outline, is_titled, read_source};
use crate::syntax::SymbolKind;

/// Enough for most signatures, and short enough for a page to hold those of a large file.
const LONGEST_SIGNATURE: usize = 120;

/// How much of a signature may come before the name, so that clipping never hides the name.
const LONGEST_PREAMBLE: usize = 72;

const DEEPEST_INDENT: usize = 16;

/// Gives a row for each definition or heading, labelled `FIRST-LAST:` and indented under the
/// one that holds it.
pub fn outline(input: &mut dyn Read, language: Language, sink: &mut dyn Sink) -> Result<()> {
    let text = read_source(input)?;
    let source = Outline::new(language, &text)?;
    if let Some(caveat) = source.caveat() {
        sink.note(caveat.into());
    }
    let listed = listed(&source.definitions);
    let count = listed.iter().filter(|&&is_listed| is_listed).count();
    sink.summary(format!(
        "{}, {}, {}",
        language.name(),
        counted(source.line_count(), "line"),
        counted(count as u64, source.noun())
    ));
    if count == 0 {
        let noun = source.noun();
        sink.note(format!("no {noun}s found; without --summary the text itself is shown"));
    }
    let mut text = Vec::new();
    for (definition, _) in source.definitions.iter().zip(listed).filter(|&(_, listed)| listed) {
        text.clear();
        text.resize(2 * usize::from(definition.depth).min(DEEPEST_INDENT), b' ');
        write_signature(source.text, definition, &mut text);
        let Definition { first_line, last_line, .. } = *definition;
        sink.row(Row {
            label: &format!("{first_line}-{last_line}:"),
            text: &text,
            line: Some(first_line.into()),
            end_line: Some(last_line.into()),
            ..Row::default()
        })?;
    }
    Ok(())
}

/// Which definitions get a row. A field or variant does only if it holds one that does.
fn listed(definitions: &[Definition]) -> Vec<bool> {
    let mut listed = vec![false; definitions.len()];
    for (index, definition) in definitions.iter().enumerate().rev() {
        listed[index] |= definition.kind != SymbolKind::Member;
        if let Some(parent) = definition.parent {
            listed[parent as usize] |= listed[index];
        }
    }
    listed
}

fn write_signature(source: &[u8], definition: &Definition, row: &mut Vec<u8>) {
    let Definition { mut signature, name, aliases, .. } = *definition;
    let named_after_body = aliases.start > signature.end;
    if !named_after_body && name.start.saturating_sub(signature.start) as usize > LONGEST_PREAMBLE {
        let preamble = &source[name.start as usize - LONGEST_PREAMBLE..name.start as usize];
        let kept = preamble.iter().skip_while(|byte| !byte.is_ascii_whitespace()).count();
        signature.start = name.start - kept as u32;
        row.extend_from_slice("… ".as_bytes());
    }
    let mut shown = signature.of(source).trim_ascii_end();
    while let (false, [rest @ .., b';' | b'{' | b'\\']) = (is_titled(definition), shown) {
        shown = rest.trim_ascii_end();
    }
    write_on_one_line(shown, row);
    if named_after_body {
        row.extend_from_slice(" {…} ".as_bytes());
        write_on_one_line(aliases.of(source), row);
    }
}

fn write_on_one_line(text: &[u8], row: &mut Vec<u8>) {
    let start = row.len();
    for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        if word[0] == b')' {
            if row.len() > start {
                row.pop_if(|last| *last == b',');
            }
        } else if row.len() > start && row.last() != Some(&b'(') {
            row.push(b' ');
        }
        row.extend_from_slice(&word[..word.len().min(LONGEST_SIGNATURE + 1)]);
        if row.len() - start > LONGEST_SIGNATURE {
            row.truncate(start + clip(&row[start..], LONGEST_SIGNATURE).len());
            row.extend_from_slice("…".as_bytes());
            return;
        }
    }
}
