//! The quick test for a suspicious line, and what makes two lines alike.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind, packed};

/// Only the start of a line is judged, since only that could be shown.
pub(crate) const JUDGED_BYTES: usize = 1024;

/// The SIMD search is fastest with at most 32 patterns of at least 4 bytes, and it heeds case.
/// Leaving out a first letter covers both of its cases.
const MARKERS: [&str; 32] = [
    "rror",
    "RROR",
    "ERR!",
    "fail",
    "Fail",
    "FAIL",
    "fatal",
    "Fatal",
    "FATAL",
    "panic",
    "xception",
    "Traceback",
    "ssert",
    "egmentation",
    "Abort",
    "Killed",
    "not ok",
    "✗ ",
    "✖ ",
    "● ",
    "xpected",
    "annot ",
    "ould not",
    "nable to",
    "not found",
    "o such ",
    "ndefined",
    "denied",
    "timed out",
    "warn",
    "Warn",
    "WARN",
];

enum Searcher {
    Simd(packed::Searcher),
    Portable(AhoCorasick),
}

static SEARCHER: LazyLock<Searcher> = LazyLock::new(|| match packed::Searcher::new(MARKERS) {
    Some(searcher) => Searcher::Simd(searcher),
    None => Searcher::Portable(
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(MARKERS)
            .expect("the markers are few and short"),
    ),
});

/// Where the first marker in `text` is.
pub(super) fn find(text: &[u8]) -> Option<Range<usize>> {
    match &*SEARCHER {
        Searcher::Simd(searcher) => searcher.find(text),
        Searcher::Portable(searcher) => searcher.find(text),
    }
    .map(|found| found.range())
}

/// Equal for lines of one shape that both have a marker or both lack one.
///
/// The sieve passes over lines with no marker unseen. By this definition none of them is like a
/// line with a marker, so the counts of those are exact.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Likeness(u64);

impl Likeness {
    pub(crate) fn of(line: &[u8]) -> Self {
        let start = &line[..line.len().min(2 * JUDGED_BYTES)];
        Self::new(line, find(start).is_some_and(|marker| marker.start < JUDGED_BYTES))
    }

    pub(super) fn new(line: &[u8], marked: bool) -> Self {
        Self(bounded_logs::shape(&line[..line.len().min(JUDGED_BYTES)]) << 1 | u64::from(marked))
    }

    /// The same as `new(line, true)`, and quicker where lines repeat.
    pub(super) fn of_marked(line: &[u8], shapes: &mut bounded_logs::Shapes) -> Self {
        Self(shapes.of(&line[..line.len().min(JUDGED_BYTES)]) << 1 | 1)
    }

    pub(super) fn is_marked(self) -> bool {
        self.0 & 1 == 1
    }
}
