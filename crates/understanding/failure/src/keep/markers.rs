//! The quick test for a suspicious line, and what makes two lines alike.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, Match, MatchKind, packed};

use crate::line::JUDGED_BYTES;

/// A marker that has been found on more lines than this is a flood.
const FLOOD_LINES: u32 = 20_000;

/// Parts of the commonest words of the vocabulary, which pick the lines that get a closer look.
///
/// The SIMD search is fastest with at most 32 patterns of at least 4 bytes, and it heeds case.
/// Leaving out a first letter covers both of its cases.
const MARKERS: [&str; 32] = [
    "rror",
    "RROR",
    "ERR!",
    "fail",
    "Fail",
    "FAIL",
    "atal",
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
    "✕ ",
    "✘ ",
    " × ",
    "f memory",
    "annot ",
    "ould not",
    "not found",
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

impl Searcher {
    fn new(markers: &[&str]) -> Self {
        packed::Searcher::new(markers).map(Self::Simd).unwrap_or_else(|| {
            let searcher =
                AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(markers);
            Self::Portable(searcher.expect("the markers are few and short"))
        })
    }

    fn find(&self, text: &[u8]) -> Option<Match> {
        match self {
            Self::Simd(searcher) => searcher.find(text),
            Self::Portable(searcher) => searcher.find(text),
        }
    }
}

static ALL_MARKERS: LazyLock<Searcher> = LazyLock::new(|| Searcher::new(&MARKERS));

/// The search for the markers that are still of interest.
#[derive(Default)]
pub(super) struct Markers {
    /// What is left once a marker has been dropped.
    remaining: Option<(Vec<&'static str>, Searcher)>,
    /// How often each was found.
    hits: [u32; MARKERS.len()],
}

impl Markers {
    /// Where the first marker in `text` is.
    pub(super) fn find(&mut self, text: &[u8]) -> Option<Range<usize>> {
        let searcher = self.remaining.as_ref().map_or(&*ALL_MARKERS, |(_, searcher)| searcher);
        let found = searcher.find(text)?;
        let hits = &mut self.hits[found.pattern().as_usize()];
        *hits = hits.saturating_add(1);
        Some(found.range())
    }

    /// Stops looking for the markers that flood the stream, and says whether there were any.
    pub(super) fn drop_floods(&mut self) -> bool {
        let has_flood = self.hits.iter().any(|&hits| hits > FLOOD_LINES);
        if has_flood {
            let markers = self.remaining.as_ref().map_or(&MARKERS[..], |(markers, _)| markers);
            let rest = markers.iter().zip(self.hits).filter(|&(_, hits)| hits <= FLOOD_LINES);
            let (rest, hits): (Vec<&str>, Vec<u32>) = rest.unzip();
            self.hits = std::array::from_fn(|at| hits.get(at).copied().unwrap_or(0));
            let searcher = Searcher::new(&rest);
            self.remaining = Some((rest, searcher));
        }
        has_flood
    }
}

/// Equal for lines of one shape that both have a marker or both lack one.
///
/// The scanner does not count lines with no marker. By this definition none of them is like a
/// line with a marker, so the counts of those are exact.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Likeness(u64);

impl Likeness {
    pub(crate) fn of(line: &[u8]) -> Self {
        let start = &line[..line.len().min(2 * JUDGED_BYTES)];
        Self::new(line, ALL_MARKERS.find(start).is_some_and(|marker| marker.start() < JUDGED_BYTES))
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
