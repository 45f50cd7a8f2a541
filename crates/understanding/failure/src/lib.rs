//! Chooses the lines of a log that explain a failure, in one pass and fixed memory.
//!
//! There are three steps. `keep` reduces the stream to a sample of bounded size, `judge` gives
//! each line of the sample a worth, and `report` spends a budget on the worthiest.
//! `docs/failure-lines.md` describes the method.

mod judge;
mod keep;
mod report;

use std::sync::OnceLock;

use judge::Analysis;
use keep::{Block, Cutter, Sample, Sieve};

/// Takes in cleaned text. What it keeps does not depend on how the text is cut into pushes.
pub struct Digest {
    first_line: u64,
    cutter: Cutter,
    sieve: Sieve,
}

impl Digest {
    /// `first_line` is the number of the first line pushed.
    pub fn new(first_line: u64) -> Self {
        Self { first_line, cutter: Cutter::new(first_line), sieve: Sieve::default() }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.cutter.push(text, &mut |block| self.sieve.take_in(block));
    }

    pub fn finish(self) -> Evidence {
        let tail = self.cutter.finish();
        let sample = self.sieve.finish(&tail);
        Evidence { first_line: self.first_line, tail, sample, analysis: OnceLock::new() }
    }
}

/// What a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// The lines that explain a failure, and the tail.
    Failure,
    /// The head, warnings and the tail.
    Success,
    /// This many last lines, or as many of them as fit.
    Tail(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The limit on the summed cost of the pieces.
    pub bytes: usize,
    /// The limit on the number of pieces.
    pub lines: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Line {
        number: u64,
        /// Without its newline.
        text: &'a [u8],
        /// This line, and those that gaps count as like it.
        count: u64,
        /// How much of the line follows `text`.
        omitted_bytes: u64,
    },
    /// Omitted lines, from `first` to `last` inclusive.
    Gap {
        first: u64,
        last: u64,
        /// Pairs of how many of these lines are like a shown line, and that line's number.
        repeats: Vec<(u64, u64)>,
    },
}

/// What was kept of a finished stream.
pub struct Evidence {
    first_line: u64,
    tail: Vec<Block>,
    sample: Sample,
    /// Made on first use: output that fits is never judged.
    analysis: OnceLock<Analysis>,
}

impl Evidence {
    /// How many lines were pushed. A last line with no newline counts.
    pub fn lines(&self) -> u64 {
        self.tail.last().map_or(0, |block| block.end_line() - self.first_line)
    }

    /// Pieces in line order that cover every line, within `budget`.
    ///
    /// The last line is always among them, clipped if need be. The budget is exceeded only if it
    /// cannot hold one gap and that line clipped to nothing; a budget of one piece gets one gap.
    pub fn select(
        &self,
        focus: Focus,
        budget: Budget,
        cost: &dyn Fn(&Piece) -> usize,
    ) -> Vec<Piece<'_>> {
        let tail = |count| report::tail(&self.tail, self.first_line, count, budget, cost);
        let analysis = || self.analysis.get_or_init(|| Analysis::of(&self.sample));
        let worth = match focus {
            _ if self.lines() == 0 => return Vec::new(),
            Focus::Tail(count) => return tail(count),
            Focus::Failure => analysis().worth_in_failure(),
            Focus::Success => analysis().worth_in_success(),
        };
        report::excerpt(&self.sample, analysis(), &worth, budget, cost).unwrap_or_else(|| tail(1))
    }
}
