//! The top level of the input: one document, or one value after another.

use std::io;

use bounded_base::counted;
use bounded_base::view::Result;

use super::fault::Fault;
use super::grammar::{Comment, Grammar, Outcome, Problem, after_comments};
use super::scanner::{Extent, Scanner};
use super::types::JsonType;
use crate::format::Format;

/// A record up to this size is checked before any of it is shown, so a bad one can be left out.
const LARGEST_CHECKED: usize = 16 << 20;

/// A first value that is larger is taken for a document, and is not read twice to find out.
const LARGEST_FIRST_RECORD: usize = 1 << 20;

/// How much white space is passed when looking at what follows a value.
const LOOKAHEAD: usize = 256;

pub struct Stream {
    /// The input is known to have several values.
    pub of_records: bool,
    pub values: u64,
    pub damaged: Damaged,
    pub format: Format,
}

/// Counts the lines that hold no record, and locates the first few.
#[derive(Default)]
pub struct Damaged {
    pub count: u64,
    first: Vec<String>,
}

impl Damaged {
    fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < 5 {
            self.first.push(describe());
        }
    }

    pub fn report(&self) -> Option<String> {
        let more = if self.count > self.first.len() as u64 { "; …" } else { "" };
        let (lines, places) = (counted(self.count, "line"), self.first.join("; "));
        (self.count > 0).then(|| format!("{lines} of broken JSON left out: {places}{more}"))
    }
}

impl Stream {
    pub fn new(format: Format) -> Self {
        Self { of_records: false, values: 0, damaged: Damaged::default(), format }
    }

    /// Moves to the next value, past any bad lines. The caller consumes it.
    pub fn next(&mut self, scanner: &mut Scanner) -> Result<bool> {
        while scanner.peek()?.is_some() {
            let is_first = self.values == 0 && self.damaged.count == 0;
            let fault = if matches!(self.format, Format::Yaml | Format::Toml) {
                None
            } else if is_first && self.format == Format::Json {
                self.check_document(scanner)?
            } else {
                self.check_record(scanner)?
            };
            let Some(fault) = fault else {
                self.values += 1;
                return Ok(true);
            };
            // The lines of an indented value are no records, so there is nowhere to resume.
            let opening = scanner.ahead(3)?;
            if matches!(opening, [b'{' | b'[', b'\n', ..] | [b'{' | b'[', b'\r', b'\n']) {
                return Err(fault.into());
            }
            let line = scanner.line();
            self.damaged.add(|| match fault.position.line == line {
                true => fault.to_string(),
                false => format!("line {line}: the record is not finished"),
            });
            self.of_records |= is_first;
            scanner.skip_line()?;
        }
        scanner.open_comment.take().map_or(Ok(false), |fault| Err(fault.into()))
    }

    /// A broken document is shown as far as it goes, so its fault is left for the view to meet,
    /// unless the lines after it are records.
    fn check_document(&mut self, scanner: &mut Scanner) -> io::Result<Option<Fault>> {
        match scanner.check(LARGEST_FIRST_RECORD)? {
            Ok(Some(extent)) => self.of_records = is_followed_by_a_value(scanner, extent)?,
            Err(fault) if format_of(scanner.ahead(64 << 10)?) == Some(Format::JsonLines) => {
                return Ok(Some(fault));
            }
            _ => {}
        }
        Ok(None)
    }

    fn check_record(&mut self, scanner: &mut Scanner) -> io::Result<Option<Fault>> {
        let extent = match scanner.check(LARGEST_CHECKED)? {
            Ok(Some(extent)) => extent,
            other => return Ok(other.err()),
        };
        // Without this, the line `404 not found` would hold the record 404.
        let is_container = matches!(scanner.raw(extent), [b'{' | b'[', ..]);
        let after = following(scanner, extent, |byte| matches!(byte, b' ' | b'\t' | b'/'))?;
        let blanks = after.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        match after.get(blanks) {
            None | Some(b'\n' | b'\r') => {}
            Some(b'{' | b'[') if is_container => {}
            Some(_) if Comment::opening(&after[blanks..]).is_some() => {}
            Some(_) => {
                return Ok(Some(scanner.fault_after(extent, blanks, END_OF_LINE)));
            }
        }
        self.of_records =
            self.of_records || self.values > 0 || is_followed_by_a_value(scanner, extent)?;
        Ok(None)
    }
}

const END_OF_LINE: Problem = Problem::Expected("the end of the line");

/// The bytes after a value, up to the first that is not `undecided`. Asking for more would hold
/// back the last record of a slow pipe.
fn following<'s>(
    scanner: &'s mut Scanner,
    extent: Extent,
    undecided: fn(u8) -> bool,
) -> io::Result<&'s [u8]> {
    let mut end = extent.length() + 1;
    while end < extent.length() + LOOKAHEAD
        && scanner.ahead(end)?.get(end - 1).is_some_and(|&byte| undecided(byte))
    {
        end += 1;
    }
    Ok(&scanner.ahead(end)?[extent.length()..])
}

fn is_followed_by_a_value(scanner: &mut Scanner, extent: Extent) -> io::Result<bool> {
    let after = following(scanner, extent, |byte| byte.is_ascii_whitespace())?;
    Ok(after_comments(after).first().copied().and_then(JsonType::starting_with).is_some())
}

/// The format of an input that starts with `text`, if that is JSON.
pub fn format_of(text: &[u8]) -> Option<Format> {
    let text = after_comments(text);
    if !matches!(text, [b'{' | b'[', ..]) {
        return None;
    }
    let first_value = |text: &[u8]| {
        let mut grammar = Grammar::default();
        grammar.begin(0);
        grammar.run(text, false)
    };
    let opens_object = |text: &[u8]| {
        text.strip_prefix(b"{").is_some_and(|rest| after_comments(rest).starts_with(b"\""))
    };
    match first_value(text) {
        (_, Outcome::Incomplete | Outcome::Broken(Problem::TooDeep)) => Some(Format::Json),
        (end, Outcome::Complete) => match after_comments(&text[end..]) {
            [] => Some(Format::Json),
            // `[1] [main] started` is a log.
            rest @ [b'{' | b'[', ..] if !matches!(first_value(rest).1, Outcome::Broken(_)) => {
                Some(Format::JsonLines)
            }
            _ => opens_object(text).then_some(Format::JsonLines),
        },
        // Broken, but meant as JSON: the view names the fault, or reads the lines after it.
        (_, Outcome::Broken(_)) => {
            let second_line = text.split(|&byte| byte == b'\n').nth(1).unwrap_or_default();
            if opens_object(text) && opens_object(second_line) {
                return Some(Format::JsonLines);
            }
            let inside = text.strip_prefix(b"[").unwrap_or(text).trim_ascii_start();
            opens_object(inside).then_some(Format::Json)
        }
    }
}

/// Whether an input that starts with `text` holds objects that do not have a line each: in a list, or
/// one after another as jq prints them.
pub fn is_nested(text: &[u8]) -> bool {
    let has_list = memchr::memchr_iter(b'[', text)
        .any(|at| text[at + 1..].trim_ascii_start().starts_with(b"{"));
    let second_line = text.split(|&byte| byte == b'\n').nth(1).unwrap_or_default().trim_ascii();
    let has_a_line_each = matches!(second_line, [b'{', .., b'}'] | [b'{', .., b'}', b',']);
    match format_of(text) {
        Some(Format::Json) => has_list && !has_a_line_each,
        Some(_) => matches!(text, [b'{', b'\n' | b'\r', ..]),
        None => false,
    }
}
