//! Where a row is in a view's result, so that a later page can find it again.
//!
//! A later page runs the view again and passes over the rows that were shown. A hash of those is
//! part of the place, so input that changed under them is noticed. The passing starts at a
//! checkpoint: the first row of an input, or a later one at which the view can start afresh.

use std::hash::{DefaultHasher, Hasher};

use bounded_base::view::Row;
use serde::{Deserialize, Serialize};

/// Nearer to the start than this, reading again costs nothing and the cursor stays short.
const LEAST_RESTART: u64 = 1 << 20;

/// A line at which a view can start afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Restart {
    pub line: u64,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RowPlace {
    pub input: usize,
    /// The rows of that input before the checkpoint.
    checkpoint: u64,
    pub restart: Option<Restart>,
    /// The rows from the checkpoint to this one, and their hash.
    passed: u64,
    hash: u64,
    /// How much of this row's text earlier pages showed.
    pub shown: u64,
    /// Headers come before it, so the page that starts with it shows them.
    pub has_headers: bool,
    /// The length of its label.
    #[serde(skip)]
    pub label: u64,
}

/// What to do with a row.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// An earlier page showed it.
    Old,
    New(RowPlace),
    /// The rows before it are not what they were.
    Stale,
}

/// Knows the place of each row as it comes.
#[derive(Default)]
pub(super) struct Tracker {
    next: RowPlace,
    hasher: DefaultHasher,
    /// Where this page starts, until that is reached.
    pub goal: Option<RowPlace>,
    at_checkpoint: bool,
    /// The input is a file that a later page could seek in.
    pub seekable: bool,
}

impl Tracker {
    pub fn new(goal: Option<RowPlace>) -> Self {
        Self { goal, ..Self::default() }
    }

    /// The rows that follow are those of `input`, after its first `rows`.
    pub fn start(&mut self, input: usize, rows: u64) {
        self.checkpoint(rows, None);
        self.next.input = input;
    }

    fn checkpoint(&mut self, rows: u64, restart: Option<Restart>) {
        (self.next.checkpoint, self.next.restart, self.next.passed) = (rows, restart, 0);
        self.hasher = DefaultHasher::new();
    }

    /// Whether the headers of the rows that are coming were on an earlier page.
    pub fn has_passed_headers(&self) -> bool {
        self.goal.is_some_and(|goal| !goal.has_headers)
    }

    pub fn input(&self) -> usize {
        self.next.input
    }

    /// The rows of this input so far.
    pub fn rows(&self) -> u64 {
        self.next.checkpoint + self.next.passed
    }

    /// Judges a row by its first piece.
    pub fn judge(&mut self, row: &Row<'_>) -> Verdict {
        let restart = row.line.zip(row.restart).map(|(line, offset)| Restart { line, offset });
        let mut shown = 0;
        if let Some(goal) = self.goal {
            if !self.at_checkpoint {
                self.at_checkpoint = match goal.restart {
                    Some(_) => restart == goal.restart,
                    None => self.rows() == goal.checkpoint,
                };
                if !self.at_checkpoint {
                    return Verdict::Old;
                }
                self.checkpoint(goal.checkpoint, goal.restart);
            }
            if self.next.passed < goal.passed {
                return Verdict::Old;
            } else if self.hash() != goal.hash {
                return Verdict::Stale;
            }
            (self.goal, shown) = (None, goal.shown);
        }
        if self.seekable && restart.is_some_and(|restart| restart.offset >= LEAST_RESTART) {
            self.checkpoint(self.rows(), restart);
        }
        Verdict::New(RowPlace { hash: self.hash(), shown, ..self.next })
    }

    /// Moves past a piece of a row. Its content matters only if a cursor may point behind it.
    pub fn pass(&mut self, row: &Row<'_>, matters: bool) {
        if self.goal.map_or(matters, |_| self.at_checkpoint) {
            self.hasher.write(row.text);
            if !row.continues {
                self.hasher.write(row.label.as_bytes());
                self.hasher.write_u8(b'\n');
            }
        }
        self.next.passed += u64::from(!row.continues);
    }

    fn hash(&self) -> u64 {
        // With no rows behind it there is nothing to check, and a zero is short.
        if self.next.passed == 0 { 0 } else { self.hasher.finish() >> (u64::BITS - 28) }
    }
}
