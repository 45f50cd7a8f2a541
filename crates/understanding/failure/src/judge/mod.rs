//! Gives each kept line a worth: how much it would tell a reader.

mod cues;
mod margin;
mod passages;
mod repeats;
mod signals;
mod weights;
mod wording;
mod words;
mod worth;

use std::hash::BuildHasher;

use cues::{Cue, Cues};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::keep::{JUDGED_BYTES, Likeness, Sample};

/// What is known about one kept line.
struct Facts {
    cues: Cues,
    likeness: Likeness,
    /// See [`wording::wording`].
    wording: u64,
    /// How many lines directly above are entries of the same list.
    list_depth: u16,
    /// A hash of the text, without the space around it.
    text: u64,
    bytes: u16,
    indent: u16,
    /// Whether it directly follows the line kept before it.
    adjacent: bool,
    /// Whether no earlier line is like it.
    is_first: bool,
    /// How many lines are like it, itself included.
    frequency: f32,
    lines_after: f32,
}

/// Follows runs of lines that begin alike, are worded alike, or are all stack frames.
#[derive(Default)]
struct List {
    opening: u64,
    wording: u64,
    in_stack: bool,
    depth: u16,
}

impl List {
    fn advance(&mut self, cues: Cues, opening: u64, wording: u64) -> u16 {
        let in_stack = cues.has(Cue::StackFrame);
        let continues = opening != 0 && opening == self.opening
            || wording == self.wording
            || in_stack && self.in_stack;
        let depth = if continues { self.depth.saturating_add(1) } else { 0 };
        *self = Self { opening, wording, in_stack, depth };
        depth
    }
}

pub(crate) struct Analysis {
    facts: Vec<Facts>,
    problems: Vec<bool>,
}

/// What each kept line adds to a report.
pub(crate) struct Worth {
    /// From 0, for a line that is only good for filling a gap, to 1.
    pub(crate) of_line: Vec<f32>,
    /// Whether a cut before the line would part a headline from its first details.
    pub(crate) tied: Vec<bool>,
}

impl Analysis {
    pub(crate) fn of(sample: &Sample) -> Self {
        let last_number = sample.line(sample.len() - 1).number;
        let mut frequencies: HashMap<Likeness, u64> = HashMap::default();
        let mut list = List::default();
        let mut facts: Vec<Facts> = (0..sample.len())
            .map(|index| {
                let line = sample.line(index);
                let text = margin::strip(&line.text[..line.text.len().min(JUDGED_BYTES)]);
                let likeness = Likeness::of(line.text);
                let frequency = frequencies.entry(likeness).or_default();
                *frequency += 1;
                let (cues, wording) = (Cues::of(text), wording::wording(text));
                Facts {
                    cues,
                    wording,
                    list_depth: list.advance(cues, wording::opening(text), wording),
                    likeness,
                    text: FixedState::default().hash_one(text.trim_ascii()),
                    bytes: text.trim_ascii().len() as u16,
                    indent: (text.len() - text.trim_ascii_start().len()) as u16,
                    adjacent: sample.is_adjacent(index),
                    is_first: *frequency == 1,
                    frequency: 1.0,
                    lines_after: (last_number - line.number) as f32,
                }
            })
            .collect();
        for (likeness, _, lines) in sample.skipped.counts() {
            frequencies.entry(likeness).and_modify(|frequency| *frequency += lines);
        }
        for line in &mut facts {
            line.frequency = frequencies[&line.likeness] as f32;
        }
        let mut problems = vec![false; facts.len()];
        for passage in passages::split(&facts) {
            let cues = facts[passage.message].cues;
            let is_quoted = cues.has_any(&[Cue::StackFrame, Cue::Source, Cue::Pointer]);
            problems[passage.message] = passage.has_headline
                || !is_quoted && (cues.has(Cue::LeadingLocation) || cues.complains());
        }
        Self { facts, problems }
    }

    pub(crate) fn worth_in_failure(&self) -> Worth {
        worth::in_failure(&self.facts)
    }

    pub(crate) fn worth_in_success(&self) -> Worth {
        worth::in_success(&self.facts)
    }

    pub(crate) fn likeness(&self, index: usize) -> Likeness {
        self.facts[index].likeness
    }

    pub(crate) fn wording(&self, index: usize) -> u64 {
        self.facts[index].wording
    }

    /// Whether the line reports a problem, so that a reader wants to know how often it recurs.
    pub(crate) fn is_problem(&self, index: usize) -> bool {
        self.problems[index]
    }
}
