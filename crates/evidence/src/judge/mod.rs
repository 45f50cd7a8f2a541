//! Gives each kept line a worth: how much it would tell a reader.

mod cues;
mod passages;
mod signals;
mod weights;
mod words;
mod worth;

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::keep::{JUDGED_BYTES, Likeness, Sample};
use cues::{Cue, Cues};

/// What is known about one kept line.
struct Facts {
    cues: Cues,
    likeness: Likeness,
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

pub(crate) struct Analysis {
    facts: Vec<Facts>,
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
        let mut facts: Vec<Facts> = (0..sample.len())
            .map(|index| {
                let line = sample.line(index);
                let text = &line.text[..line.text.len().min(JUDGED_BYTES)];
                let likeness = Likeness::of(line.text);
                let frequency = frequencies.entry(likeness).or_default();
                *frequency += 1;
                Facts {
                    cues: Cues::of(text),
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
        Self { facts }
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

    /// Whether the line reports a problem that recurs, so that a reader wants to know how often.
    pub(crate) fn is_recurring_problem(&self, index: usize) -> bool {
        let Facts { cues, frequency, .. } = self.facts[index];
        let complains = [Cue::ErrorWord, Cue::FailureWord, Cue::TroubleWord, Cue::AssertionWord];
        frequency > 1.0
            && !cues.has_any(&[Cue::StackFrame, Cue::Source])
            && (cues.is_headline() || cues.has(Cue::LeadingLocation) || cues.has_any(&complains))
    }
}
