//! The ways to search, from the fastest to the most able.

mod automaton;
mod backtracker;
mod bounds;
mod set;

use std::io;
use std::ops::Range;

pub(crate) use automaton::Automaton;
pub(crate) use backtracker::Backtracker;
pub(crate) use bounds::Bounds;
use memchr::memmem::Finder;
pub(crate) use set::{Set, fold_case};

#[derive(Clone, Debug)]
pub(crate) enum Engine {
    /// One pattern of plain text.
    Text(Box<Finder<'static>>, Bounds),
    Automaton(Box<Automaton>),
    /// Hundreds of patterns or more.
    Set(Set),
    Backtracker(Backtracker),
}

/// A place in a block of lines before whose line none matches.
pub(crate) struct Candidate {
    pub at: usize,
    /// Its own line does match.
    pub certain: bool,
}

impl Engine {
    /// The first match in `text` that starts at `from` or later.
    pub fn find_at(&self, text: &[u8], from: usize) -> io::Result<Option<Range<usize>>> {
        Ok(match self {
            Self::Text(finder, bounds) => find_text(finder, *bounds, text, from),
            Self::Automaton(automaton) => automaton.find_at(text, from),
            Self::Set(set) => set.find_at(text, from),
            Self::Backtracker(backtracker) => backtracker.find_at(text, from)?,
        })
    }

    pub fn is_match(&self, line: &[u8]) -> io::Result<bool> {
        Ok(match self {
            Self::Automaton(automaton) => automaton.is_match(line),
            Self::Set(set) => set.is_match(line),
            _ => self.find_at(line, 0)?.is_some(),
        })
    }

    /// The first group of a match that was `found`, if the pattern has a group.
    pub fn first_group(&self, text: &[u8], found: Range<usize>) -> Option<Range<usize>> {
        match self {
            Self::Automaton(automaton) => automaton.first_group(text, found),
            Self::Backtracker(backtracker) => backtracker.first_group(text, found.start),
            Self::Text(..) | Self::Set(_) => None,
        }
    }

    #[inline]
    pub fn candidate(&self, lines: &[u8]) -> Option<Candidate> {
        match self {
            Self::Text(finder, bounds) => find_text(finder, *bounds, lines, 0)
                .map(|found| Candidate { at: found.start, certain: true }),
            Self::Automaton(automaton) => {
                automaton.candidate(lines).map(|(at, certain)| Candidate { at, certain })
            }
            Self::Set(_) | Self::Backtracker(_) => Some(Candidate { at: 0, certain: false }),
        }
    }

    /// Whether [`Self::candidate`] runs a regex, and so needs prepared text.
    pub fn runs_regex_on_blocks(&self) -> bool {
        matches!(self, Self::Automaton(automaton) if !automaton.has_clue())
    }
}

#[inline]
fn find_text(
    finder: &Finder<'_>,
    bounds: Bounds,
    text: &[u8],
    mut from: usize,
) -> Option<Range<usize>> {
    loop {
        let start = from + finder.find(text.get(from..)?)?;
        let found = start..start + finder.needle().len();
        if bounds.admit(text, &found) {
            return Some(found);
        }
        from = start + 1;
    }
}
