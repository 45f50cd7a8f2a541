//! Where a log keeps the timestamp of an entry. Any other date on a line is only mentioned.

use std::ops::Range;

use bounded_input::sequence_length;
use memchr::memmem::Finder;

use super::fields::{field_before, is_nested, is_time_field, name_of};
use super::scan::Scanner;
use super::stamp::{Form, Stamp};
use crate::level::Level;

/// How far into a line a timestamp without a field name is looked for.
const REACH: usize = 300;

/// Where on a line a timestamp stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum StampPosition {
    Start(Form),
    /// In a field of JSON or logfmt: `"time":` or `ts=`.
    Field(Form, Vec<u8>),
    /// In a field of an object within the record.
    Nested(Form, Vec<u8>),
    /// After this many words.
    Inside(Form, usize),
}

pub(super) struct Layout {
    place: StampPosition,
    field: Option<Finder<'static>>,
}

impl Layout {
    pub fn new(place: StampPosition) -> Self {
        let field = match &place {
            StampPosition::Field(_, name) | StampPosition::Nested(_, name) => {
                Some(Finder::new(name).into_owned())
            }
            _ => None,
        };
        Self { place, field }
    }

    /// The name of the field that holds the times, unless it is one that says so itself.
    pub fn unusual_field(&self) -> Option<String> {
        match &self.place {
            StampPosition::Field(_, field) if !is_time_field(field) => Some(name_of(field)),
            StampPosition::Nested(_, field) => {
                Some(format!("{} of an inner object", name_of(field)))
            }
            _ => None,
        }
    }

    /// The name of the field that holds the times, if `line` is a JSON record and so needs its own.
    pub fn field_of_record(&self, line: &[u8]) -> Option<&[u8]> {
        let field = self.field.as_ref()?.needle();
        (field.starts_with(b"\"") && matches!(line.trim_ascii_end(), [b'{', .., b'}']))
            .then_some(field)
    }

    pub fn has_dates(&self) -> bool {
        let (StampPosition::Start(form)
        | StampPosition::Field(form, _)
        | StampPosition::Nested(form, _)
        | StampPosition::Inside(form, _)) = self.place;
        form != Form::Time
    }

    /// The line's timestamp, if the line starts an entry. JSON that an entry introduces with a colon
    /// is part of it.
    #[inline]
    pub fn stamp(&self, line: &[u8], is_introduced: bool) -> Option<Stamp> {
        let usual = match self.place {
            StampPosition::Start(form) => Stamp::read_as(form, &line[opening(line)..]),
            StampPosition::Field(..) => in_field(self.field.as_ref()?, line, false),
            StampPosition::Nested(..) => in_field(self.field.as_ref()?, line, true),
            StampPosition::Inside(form, words) => inside(form, words, line),
        };
        usual.or_else(|| {
            entry_of_other_format(line).filter(|_| !(is_introduced && line.starts_with(b"{")))
        })
    }
}

/// The timestamp at `at`. In a JSON string, PHP escapes its slashes and .NET the plus of its zone.
#[inline]
fn stamp_at(line: &[u8], at: usize) -> Option<Stamp> {
    let plain = Stamp::read(&line[at..]);
    if plain.is_some_and(|stamp| line.get(at + stamp.length) != Some(&b'\\')) {
        return plain;
    }
    unescaped(line, at).or(plain)
}

fn unescaped(line: &[u8], at: usize) -> Option<Stamp> {
    const LONGEST: usize = 80;
    let rest = line[at.checked_sub(1)?..].strip_prefix(b"\"")?;
    let length = memchr::memchr(b'"', &rest[..rest.len().min(LONGEST)])?;
    memchr::memchr(b'\\', &rest[..length])?;
    let text: String = serde_json::from_slice(&line[at - 1..=at + length]).ok()?;
    Stamp::read(text.as_bytes()).map(|stamp| Stamp { length, ..stamp })
}

/// Whether a record, which is one line, holds a time anywhere.
pub fn has_timestamp(line: &[u8]) -> bool {
    word_starts(line, 16 << 10).any(|at| stamp_at(line, at).is_some())
}

/// Every place on the line that holds a timestamp, from left to right.
pub(super) fn places(line: &[u8]) -> impl Iterator<Item = StampPosition> {
    let reach = if line.starts_with(b"{") { line.len().min(16 << 10) } else { REACH };
    let mut end = 0;
    word_starts(line, reach).filter_map(move |at| {
        let stamp = (at >= end).then(|| stamp_at(line, at))??;
        end = at + stamp.length;
        if at == opening(line) {
            return Some(StampPosition::Start(stamp.form));
        }
        match field_before(&line[..at]) {
            Some(name) if is_nested(&line[..at]) => {
                Some(StampPosition::Nested(stamp.form, name.to_vec()))
            }
            Some(name) => Some(StampPosition::Field(stamp.form, name.to_vec())),
            None if continues_entry(line) => None,
            None => Some(StampPosition::Inside(stamp.form, count_words(&line[..at]))),
        }
    })
}

/// Where the first date with a time stands, if nothing before it reads like a message.
pub(crate) fn header_stamp(line: &[u8]) -> Option<Range<usize>> {
    let (at, stamp) = word_starts(line, REACH / 2)
        .find_map(|at| Some((at, Stamp::read_as(Form::DateAndTime, &line[at..])?)))?;
    let before = &line[..at];
    let in_message = is_prose(before) || before.contains(&b'{') || before.contains(&b'=');
    (!in_message).then_some(at..at + stamp.length)
}

/// The length of what may come before a timestamp that still starts its line.
#[inline]
fn opening(line: &[u8]) -> usize {
    let mut scanner = Scanner { rest: line };
    while let Some(b'\x1b' | b'[' | b'(' | b'"' | b'<') = scanner.rest.first() {
        if scanner.attempt(syslog_priority).is_none() {
            scanner.rest = &scanner.rest[sequence_length(scanner.rest).max(1)..];
        }
    }
    line.len() - scanner.rest.len()
}

/// `<34>`, or `<34>1 ` with a version.
fn syslog_priority(scanner: &mut Scanner<'_>) -> Option<()> {
    scanner.one_of(b"<")?;
    scanner.number(1..=3)?;
    scanner.one_of(b">")?;
    scanner.rest = scanner.rest.strip_prefix(b"1 ").unwrap_or(scanner.rest);
    Some(())
}

/// Where a timestamp could start: not inside a word, a file name or a colour code.
fn word_starts(line: &[u8], reach: usize) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < reach {
            let start = at;
            if line.get(start)?.is_ascii_alphanumeric() {
                let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-/".contains(byte);
                at += line[start..].iter().take_while(in_word).count();
                return Some(start);
            }
            at += sequence_length(&line[start..]).max(1);
        }
        None
    })
}

fn in_field(field: &Finder<'_>, line: &[u8], nested: bool) -> Option<Stamp> {
    // The limit keeps a line that is full of such fields from taking quadratic time.
    for at in field.find_iter(line).take(16) {
        let before = &line[..at];
        let mut value = Scanner { rest: &line[at + field.needle().len()..] };
        value.skip(b" \"");
        if before.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') {
            continue;
        }
        if is_nested(before) == nested
            && let Some(stamp) = stamp_at(line, line.len() - value.rest.len())
        {
            return Some(stamp);
        }
    }
    None
}

/// The timestamp of an entry that another logger wrote. Any line may hold one, so it must stand where
/// loggers put it: first, in a field for the time, in brackets, or behind a level or a source.
#[inline(never)]
fn entry_of_other_format(line: &[u8]) -> Option<Stamp> {
    if continues_entry(line) {
        return None;
    }
    let first = opening(line);
    word_starts(line, REACH).find_map(|at| {
        let before = &line[..at];
        if at == first {
            let stamp = Stamp::read(&line[at..])?;
            let ends = matches!(line.get(at + stamp.length), Some(b' ' | b']'));
            return match stamp.form {
                Form::DateAndTime => Some(stamp),
                Form::Time if ends => Some(stamp),
                Form::Epoch if ends && line[at..][..stamp.length].contains(&b'.') => Some(stamp),
                _ => None,
            };
        }
        if let Some(field) = field_before(before) {
            let is_record = line.starts_with(b"{") || !is_prose(before);
            return (is_record && is_time_field(field) && !is_nested(before))
                .then(|| Stamp::read(&line[at..]))?;
        }
        let stamp = Stamp::read_as(Form::DateAndTime, &line[at..])?;
        is_header(before).then_some(stamp)
    })
}

/// Whether `text` is like `10.0.0.1 - - [`, `ERROR [main] `, `[GIN] `, `web_1 | ` or Redis's `1:M `.
fn is_header(text: &[u8]) -> bool {
    let mut words = text.split(|byte| !byte.is_ascii_alphabetic());
    let has_form = match text.trim_ascii_end() {
        [.., b'['] | [b'0'..=b'9', .., b':', b'A'..=b'Z'] => true,
        [b'[', name @ .., b']'] if name.iter().all(u8::is_ascii_alphanumeric) => true,
        [source @ .., b' ', b'|'] => count_words(source) == 1,
        _ => words
            .any(|word| word.iter().all(u8::is_ascii_uppercase) && Level::named(word).is_some()),
    };
    has_form && !is_prose(text) && !text.contains(&b'{')
}

fn inside(form: Form, usual_words: usize, line: &[u8]) -> Option<Stamp> {
    if continues_entry(line) {
        return None;
    }
    for at in word_starts(line, REACH) {
        let Some(stamp) = Stamp::read_as(form, &line[at..]) else { continue };
        let before = &line[..at];
        if usual_words != 1 && is_label(before) {
            return None;
        }
        // A header may vary in length, but only a full date and time is trusted out of its place.
        let in_header = form == Form::DateAndTime && !is_prose(before) && !before.contains(&b'{');
        if in_header || count_words(before) == usual_words {
            return Some(stamp);
        }
    }
    None
}

/// Whether `text` is like `Expires: `, which says what a date is about.
fn is_label(text: &[u8]) -> bool {
    let name = text.trim_ascii().strip_suffix(b":");
    name.is_some_and(|name| count_words(name) == 1 && Level::named(name).is_none())
}

/// Whether the line looks like part of a stack trace.
fn continues_entry(line: &[u8]) -> bool {
    let first_word = line.split(|&byte| byte == b' ').next().unwrap_or_default();
    let names_exception =
        |ending: &[u8]| first_word.len() > ending.len() && first_word.ends_with(ending);
    line.starts_with(b"\t")
        || line.starts_with(b"  ")
        || line.starts_with(b"Caused by")
        || names_exception(b"Exception:")
        || names_exception(b"Error:")
}

fn count_words(text: &[u8]) -> usize {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count()
}

/// Whether a word in lower case follows another plain word, as in a sentence.
fn is_prose(text: &[u8]) -> bool {
    let mut after_word = false;
    text.split(|&byte| byte == b' ').any(|word| {
        let prose = after_word && word.len() > 1 && word.iter().all(u8::is_ascii_lowercase);
        after_word = word.len() > 1
            && word[0].is_ascii_alphabetic()
            && word[1..].iter().all(u8::is_ascii_lowercase);
        prose
    })
}
