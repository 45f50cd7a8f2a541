//! The way in: text is pushed into a [`Digest`], which becomes the [`Evidence`] for reports.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::judge::{Analysis, Signal};
use crate::keep::{Block, Cutter, Roster, Sample, Scanner};
use crate::report::{self, Budget, Cost, Selection};

/// Takes in cleaned text. What it keeps does not depend on how the text is cut into pushes.
pub struct Digest {
    first_line: u64,
    cutter: Cutter,
    scanner: Scanner,
}

impl Digest {
    /// `first_line` is the number of the first line pushed.
    pub fn new(first_line: u64) -> Self {
        Self { first_line, cutter: Cutter::new(first_line), scanner: Scanner::default() }
    }

    /// A digest whose roster covers only these lines, is longer, and keeps the text of each entry.
    pub fn for_listing(lines: RangeInclusive<u64>) -> Self {
        Self { scanner: Scanner::with_roster(Roster::for_listing(lines)), ..Self::new(1) }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.cutter.push(text, &mut |block, next| self.scanner.take_in(block, next));
    }

    pub fn finish(self) -> Evidence {
        let tail = self.cutter.finish();
        let (sample, roster) = self.scanner.finish(&tail);
        Evidence { first_line: self.first_line, tail, sample, roster, analysis: OnceLock::new() }
    }
}

/// What a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// The roster, the lines that explain it, and the tail.
    Failure,
    /// The head, warnings and the tail.
    Success,
    /// This many last lines, or as many of them as fit.
    Tail(u64),
}

/// What was kept of a finished stream.
pub struct Evidence {
    first_line: u64,
    tail: Vec<Block>,
    sample: Sample,
    roster: Roster,
    /// Made on first use, since output that fits is never judged.
    analysis: OnceLock<Analysis>,
}

impl Evidence {
    /// How many lines were pushed. A last line with no newline counts.
    pub fn lines(&self) -> u64 {
        self.tail.last().map_or(0, |block| block.end_line() - self.first_line)
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Pieces in line order that cover every line, within `budget`.
    ///
    /// The last line is always among them, clipped if need be. The budget is exceeded only if it
    /// cannot hold one gap and that line clipped to nothing; a budget of one piece gets one gap.
    pub fn select(&self, focus: Focus, budget: Budget, cost: Cost) -> Selection<'_> {
        let tail = |count| report::tail(&self.tail, self.first_line, count, budget, cost);
        let excerpt = |worth| report::excerpt(&self.sample, self.analysis(), worth, budget, cost);
        let pieces = match focus {
            _ if self.lines() == 0 => Vec::new(),
            Focus::Tail(count) => tail(count),
            Focus::Failure => excerpt(self.analysis().in_failure()).unwrap_or_else(|| tail(1)),
            Focus::Success => excerpt(self.analysis().in_success()).unwrap_or_else(|| tail(1)),
        };
        let is_judged = focus == Focus::Failure && self.lines() > 0;
        let suspects = if is_judged { &self.analysis().in_failure().suspects[..] } else { &[] };
        Selection::new(pieces, &self.roster, suspects.iter().map(|&at| self.sample.line(at).number))
    }

    /// Gives `add` the text of each kept line with each of its signals, for fitting the weights.
    pub fn measure<'a>(&'a self, mut add: impl FnMut(usize, &'a [u8], Signal, f32)) {
        if self.lines() > 0 {
            self.analysis().measure(&mut |index, signal, strength| {
                add(index, self.sample.line(index).text, signal, strength);
            });
        }
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::of(&self.sample, &self.roster))
    }
}
