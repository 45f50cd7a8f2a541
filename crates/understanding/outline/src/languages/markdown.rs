//! Markdown. A section runs to the next heading of its level or above.

use std::ops::Range;

use bounded_base::view::Result;

use super::defaults::RULES as DEFAULT;
use crate::definition::Scan;
use crate::rules::Rules;
use crate::scan::Builder;
use crate::syntax::{Header, SymbolKind};
use crate::text::{indentation, lines, run_of};

pub static RULES: Rules = Rules { scan, ..DEFAULT };

/// Lines in which nothing is a heading.
#[derive(Clone, Copy)]
enum Verbatim<'a> {
    /// With the run of backticks or tildes that opened it, and how far that is indented.
    Fence(&'a [u8], usize),
    Comment,
}

/// What the lines since the last blank one are.
#[derive(Clone, Copy)]
enum Block {
    None,
    /// With its offset. An underline makes it a heading.
    Paragraph(usize),
    /// A list item, quote, table or HTML.
    Other,
}

fn scan(_: &Rules, text: &[u8]) -> Result<Scan> {
    let mut found = Builder::<usize>::new(text);
    let mut verbatim = None;
    let mut block = Block::None;
    let body = front_matter_end(text);
    for (start, line) in lines(text).skip_while(|&(start, _)| start < body) {
        let content = line.trim_ascii();
        let indentation = indentation(line);
        let end = start + line.trim_ascii_end().len();
        if let Some(open) = verbatim {
            verbatim = (!closes(open, content, indentation)).then_some(open);
            continue;
        }
        let is_indented_code =
            matches!(block, Block::None) && indentation > 3 && fence(content).is_none();
        verbatim = if is_indented_code { None } else { opens(content, indentation) };
        if indentation <= 3
            && let Some((level, name)) = hashed_heading(content)
        {
            let at = end - content.len();
            open_section(&mut found, level, at..end, at + name.start..at + name.end)?;
            block = Block::None;
            continue;
        }
        block = match (block, content) {
            _ if content.is_empty() || verbatim.is_some() => Block::None,
            _ if indentation > 3 => block,
            (Block::Paragraph(first), [mark @ (b'=' | b'-'), ..]) if is_all(content, *mark) => {
                let name = first..text[..start].trim_ascii_end().len();
                open_section(&mut found, if *mark == b'=' { 1 } else { 2 }, name.clone(), name)?;
                Block::None
            }
            (_, [mark @ (b'-' | b'*' | b'_'), _, _, ..]) if is_all(content, *mark) => Block::None,
            (_, [b'>' | b'|' | b'<', ..]) => Block::Other,
            _ if list_item(content).is_some() => Block::Other,
            (Block::None, _) => Block::Paragraph(end - content.len()),
            _ => block,
        };
    }
    Ok(found.finish(text.trim_ascii_end().len()))
}

fn open_section(
    found: &mut Builder<usize>,
    level: usize,
    signature: Range<usize>,
    name: Range<usize>,
) -> Result<()> {
    let start = signature.start;
    close_sections(found, level, start);
    found.open(Header::new(SymbolKind::Section, name, signature), start, level)
}

/// Closes the sections of `level` and below at the last text before `next`.
fn close_sections(found: &mut Builder<usize>, level: usize, next: usize) {
    let end = found.text[..next].trim_ascii_end().len();
    while found.innermost().is_some_and(|open| open >= level) {
        found.close(end);
    }
}

/// The offset after YAML or TOML front matter, or 0.
fn front_matter_end(text: &[u8]) -> usize {
    let mut lines = lines(text).map(|(start, line)| (start + line.len(), line.trim_ascii_end()));
    let Some((_, mark @ (b"---" | b"+++"))) = lines.next() else { return 0 };
    // With a blank line after it, the mark is a rule.
    let mut lines = lines.peekable();
    if lines.peek().is_some_and(|(_, line)| line.is_empty()) {
        return 0;
    }
    lines.find(|&(_, line)| line == mark || line == b"...").map_or(0, |(end, _)| end)
}

/// The level of `## Title ##`, and where its title is.
fn hashed_heading(content: &[u8]) -> Option<(usize, Range<usize>)> {
    let level = run_of(b'#', content).len();
    let rest = &content[level..];
    if !(1..=6).contains(&level) || !rest.first().is_none_or(u8::is_ascii_whitespace) {
        return None;
    }
    let unclosed =
        &rest[..rest.len() - rest.iter().rev().take_while(|&&byte| byte == b'#').count()];
    let title = if unclosed.last().is_some_and(u8::is_ascii_whitespace) { unclosed } else { rest };
    let end = level + title.trim_ascii_end().len();
    Some((level, end - title.trim_ascii().len()..end))
}

fn opens(content: &[u8], indentation: usize) -> Option<Verbatim<'_>> {
    if content.starts_with(b"<!--") && !closes(Verbatim::Comment, content, 0) {
        return Some(Verbatim::Comment);
    }
    let item = list_item(content).unwrap_or(content);
    fence(item).map(|run| Verbatim::Fence(run, indentation + content.len() - item.len()))
}

fn closes(open: Verbatim, content: &[u8], indentation: usize) -> bool {
    match open {
        Verbatim::Fence(run, opened_at) => {
            content.starts_with(run) && is_all(content, run[0]) && indentation <= opened_at + 3
        }
        Verbatim::Comment => memchr::memmem::find(content, b"-->").is_some(),
    }
}

fn fence(content: &[u8]) -> Option<&[u8]> {
    let mark = *content.first().filter(|mark| b"`~".contains(mark))?;
    let (run, rest) = content.split_at(run_of(mark, content).len());
    // Backticks that come again on the line are inline code.
    (run.len() >= 3 && !(mark == b'`' && rest.contains(&mark))).then_some(run)
}

/// The text after a bullet or a number.
fn list_item(content: &[u8]) -> Option<&[u8]> {
    let digits = content.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits, &content[digits..]) {
        (0, [b'-' | b'*' | b'+', b' ', rest @ ..]) | (1.., [b'.' | b')', b' ', rest @ ..]) => {
            Some(rest.trim_ascii_start())
        }
        _ => None,
    }
}

fn is_all(content: &[u8], mark: u8) -> bool {
    content.iter().all(|&byte| byte == mark)
}
