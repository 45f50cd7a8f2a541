//! Every distinct line of the stream that names a failure, with the number of its copies.

use std::ops::{Range, RangeInclusive};

use bounded_base::hash::{Map, mix, mix_bytes};
use bounded_input::ROW_MARK;

use super::sample::Line;
use crate::line::{self, FailureKind, contains, place};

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
    /// The number of another line that gives its place.
    pub(crate) place: Option<u64>,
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
    heading: Heading,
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

    /// `after` and `before` have the lines around this one, nearest first.
    pub(super) fn note<'a>(
        &mut self,
        line: Line,
        mut after: impl Iterator<Item = &'a [u8]> + Clone,
        before: impl Iterator<Item = Line<'a>> + Clone,
    ) -> Noted {
        if self.listing.as_ref().is_some_and(|(lines, _)| !lines.contains(&line.number)) {
            return Noted::LeftOut;
        }
        let labelled = line::undated(line.text);
        let indented = line::without_labels(labelled);
        let text = indented.trim_ascii();
        let place = place::below(after.clone())
            .or_else(|| place::above(before.clone().map(|line| line.text)));
        let continues = text.ends_with(b":");
        // The other line without which this one does not say which failure it is.
        let completion = match place {
            Some(place) => place.text,
            None if continues => line::judged(after.next().unwrap_or_default()).trim_ascii(),
            None if line::starts_with_position(text) => self.heading.above(line.number, before),
            None => &[],
        };
        let context = mix_bytes(0, completion);
        // The same words from two jobs are two failures, so the label counts here.
        let labelled = labelled.trim_ascii();
        let timeless = line::timeless_identity(labelled).map(|key| mix(key, context));
        let exact = || mix(line::identity(labelled), context);
        let known = timeless.and_then(|key| self.by_identity.get(&key));
        if let Some(&entry) = known.or_else(|| self.by_identity.get(&exact())) {
            self.continuation = continues.then_some(line.number + 1);
            let found = &mut self.entries[entry as usize];
            found.count += 1;
            if found.kind == FailureKind::Test {
                self.latest_test = Some(line.number);
            }
            return Noted::Copy { entry: entry as usize };
        }
        let is_indented = indented.first().is_some_and(u8::is_ascii_whitespace);
        let Some(kind) = FailureKind::of(text, is_indented, place) else {
            return Noted::NoFailure;
        };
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
        // A time of day may be part of a test's name.
        let key = timeless.filter(|_| kind != FailureKind::Test).unwrap_or_else(exact);
        let place = place.map(|place| line.number.wrapping_add_signed(place.offset));
        let completion = self.listing.as_ref().map_or(Vec::new(), |_| completion.to_vec());
        self.add(key, kind, line, place, &completion)
    }

    fn add(
        &mut self,
        key: u64,
        kind: FailureKind,
        line: Line,
        place: Option<u64>,
        completion: &[u8],
    ) -> Noted {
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
            let start = texts.len();
            texts.extend_from_slice(text);
            if !completion.is_empty() && omitted_bytes == 0 {
                texts.extend_from_slice(ROW_MARK.as_bytes());
                texts.extend_from_slice(completion);
            }
            start as u32..texts.len() as u32
        });
        self.entries.push(Entry { line: number, count: 1, kind, place, text, omitted_bytes });
        self.by_identity.insert(key, entry as u32);
        self.of_kind[kind as usize] += 1;
        Noted::New { entry, rank }
    }
}

/// The line that heads a list of bare positions, and names their file.
#[derive(Default)]
struct Heading {
    text: Vec<u8>,
    /// The latest line that was found to be under it.
    latest: u64,
}

impl Heading {
    fn above<'a>(&mut self, number: u64, before: impl Iterator<Item = Line<'a>>) -> &[u8] {
        let text_of = |line: Line<'a>| line::judged(line.text).trim_ascii();
        let found = before.take(HEADING_LINES).find(|&above| {
            above.number == self.latest || !line::starts_with_position(text_of(above))
        });
        if found.is_none_or(|above| above.number != self.latest) {
            self.text = found.map_or(Vec::new(), |above| text_of(above).to_vec());
        }
        self.latest = number;
        &self.text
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
