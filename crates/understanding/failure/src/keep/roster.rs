//! Every distinct line of the stream that names a failure, with the number of its copies.

use std::ops::{Range, RangeInclusive};

use bounded_base::hash::{Map, mix, mix_bytes};

use super::sample::Line;
use crate::line::{self, FailureKind, contains};

/// Each kind has a limit of its own, so that a flood of logged errors cannot shut out the tests.
const ENTRIES_OF_A_KIND: usize = 10_000;
const LISTED_ENTRIES: usize = 200_000;
const LISTED_BYTES: usize = 16 << 20;
/// An indented error this near below a failed test says why it failed, and is no failure more.
const DETAIL_LINES: u64 = 12;
/// How far above a bare `12:5` the name of its file is looked for.
const HEADING_LINES: usize = 200;

/// A line that names a failure.
pub struct Entry {
    /// Where it first occurs.
    pub line: u64,
    /// How often it occurs.
    pub count: u64,
    pub(crate) kind: FailureKind,
    text: Range<u32>,
    omitted_bytes: u64,
}

/// What the roster made of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Noted {
    NoFailure,
    /// It explains a failure that has its own entry, or there was no room for it.
    LeftOut,
    Copy {
        entry: usize,
    },
    /// `rank` is the number of earlier entries of its kind.
    New {
        entry: usize,
        rank: usize,
    },
}

#[derive(Default)]
pub struct Roster {
    entries: Vec<Entry>,
    by_identity: Map<u64, u32>,
    of_kind: [usize; FailureKind::COUNT],
    /// The first line that may have been missed.
    incomplete_from: Option<u64>,
    latest_test: Option<u64>,
    /// The line that completes the latest entry, and is part of it.
    continuation: Option<u64>,
    /// The latest line that began with a bare position, and a hash of the heading above it.
    latest_heading: (u64, u64),
    /// For a listing: the lines that it covers, and the text of the entries.
    listing: Option<(RangeInclusive<u64>, Vec<u8>)>,
}

impl Roster {
    pub(crate) fn for_listing(lines: RangeInclusive<u64>) -> Self {
        Self { listing: Some((lines, Vec::new())), ..Self::default() }
    }

    /// In the order of the stream.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The line from which failures may be missing, because there were too many to track.
    pub fn incomplete_from(&self) -> Option<u64> {
        self.incomplete_from
    }

    /// The start of an entry's line and the number of bytes after it. Only a listing has text.
    pub fn text(&self, entry: &Entry) -> (&[u8], u64) {
        let texts = self.listing.as_ref().map_or(&[][..], |(_, texts)| texts);
        (&texts[entry.text.start as usize..entry.text.end as usize], entry.omitted_bytes)
    }

    pub(super) fn may_miss_from(&mut self, line: u64) {
        self.incomplete_from.get_or_insert(line);
    }

    pub(super) fn add_copies(&mut self, noted: Noted, copies: u64) {
        if let Noted::Copy { entry } | Noted::New { entry, .. } = noted {
            self.entries[entry].count += copies;
        }
    }

    /// `next` is the text of the line after this one, and `before` has those above, nearest first.
    pub(super) fn note<'a>(
        &mut self,
        line: Line,
        next: &[u8],
        before: impl Iterator<Item = Line<'a>>,
    ) -> Noted {
        if self.listing.as_ref().is_some_and(|(lines, _)| !lines.contains(&line.number)) {
            return Noted::LeftOut;
        }
        let (indented, next) = (line::judged(line.text), line::judged(next).trim_ascii());
        let text = indented.trim_ascii();
        let mut key = line::identity(text);
        let continues = line::continues_on(text, next);
        if continues {
            key = mix_bytes(key, next);
        } else if line::starts_with_position(text) {
            key = mix(key, self.heading(line.number, before));
        }
        if let Some(&entry) = self.by_identity.get(&key) {
            self.continuation = continues.then_some(line.number + 1);
            let found = &mut self.entries[entry as usize];
            found.count += 1;
            if found.kind == FailureKind::Test {
                self.latest_test = Some(line.number);
            }
            return Noted::Copy { entry: entry as usize };
        }
        let is_indented = indented.first().is_some_and(u8::is_ascii_whitespace);
        let Some(kind) = FailureKind::of(text, is_indented, next) else { return Noted::NoFailure };
        let follows_test = self.latest_test.is_some_and(|test| line.number - test <= DETAIL_LINES);
        let is_continuation = self.continuation == Some(line.number);
        match kind {
            FailureKind::Test => self.latest_test = Some(line.number),
            FailureKind::Error if is_continuation => return Noted::LeftOut,
            // Errors listed under a failed step have places of their own, and each needs its fix.
            FailureKind::Diagnostic if contains(text, "error") => {}
            FailureKind::Crash => {}
            _ if is_detail(text, is_indented && follows_test) => return Noted::LeftOut,
            _ => {}
        }
        self.continuation = continues.then_some(line.number + 1);
        self.add(key, kind, line)
    }

    fn add(&mut self, key: u64, kind: FailureKind, line: Line) -> Noted {
        let (entry, rank) = (self.entries.len(), self.of_kind[kind as usize]);
        let has_room = match &self.listing {
            Some((_, texts)) => entry < LISTED_ENTRIES && texts.len() < LISTED_BYTES,
            None => rank < ENTRIES_OF_A_KIND,
        };
        if !has_room {
            self.may_miss_from(line.number);
            return Noted::LeftOut;
        }
        let Line { number, text, omitted_bytes } = line.clipped(line::JUDGED_BYTES);
        let text = self.listing.as_mut().map_or(0..0, |(_, texts)| {
            texts.extend_from_slice(text);
            (texts.len() - text.len()) as u32..texts.len() as u32
        });
        self.entries.push(Entry { line: number, count: 1, kind, text, omitted_bytes });
        self.by_identity.insert(key, entry as u32);
        self.of_kind[kind as usize] += 1;
        Noted::New { entry, rank }
    }

    /// A hash of the line that heads a list of positions, which names their file.
    fn heading<'a>(&mut self, number: u64, before: impl Iterator<Item = Line<'a>>) -> u64 {
        let (latest, known) = self.latest_heading;
        let heading = before.take(HEADING_LINES).find_map(|above| {
            let text = line::judged(above.text).trim_ascii();
            if above.number == latest {
                return Some(known);
            }
            (!line::starts_with_position(text)).then(|| mix_bytes(0, text))
        });
        self.latest_heading = (number, heading.unwrap_or(number));
        self.latest_heading.1
    }
}

/// Whether an error only explains a failed test that another line names.
fn is_detail(text: &[u8], is_under_test: bool) -> bool {
    let mut words = text.split(|&byte| byte == b' ');
    let is_place_and_type = words.next().is_some_and(|place| place.ends_with(b":"))
        && words.next().is_some_and(|name| name.ends_with(b"Error") && name.len() > 5)
        && words.next().is_none()
        && text.iter().any(u8::is_ascii_digit);
    is_under_test || text.starts_with(b"E  ") || is_place_and_type
}
