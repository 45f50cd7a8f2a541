//! The judgement of a sample, which every report on it shares.

use std::sync::OnceLock;

use super::facts::{self, Facts};
use super::failures::{self, Failure};
use super::weights::Signal;
use super::worth::{self, Worth};
use super::{passages, signals};
use crate::keep::{Likeness, Roster, Sample};
use crate::line::Cue;

pub(crate) struct Analysis {
    facts: Vec<Facts>,
    problems: Vec<bool>,
    failures: Vec<Failure>,
    in_failure: OnceLock<Worth>,
    in_success: OnceLock<Worth>,
}

impl Analysis {
    pub(crate) fn of(sample: &Sample, roster: &Roster) -> Self {
        let facts = facts::of(sample, roster);
        let mut problems = vec![false; facts.len()];
        for passage in passages::split(&facts) {
            let cues = facts[passage.message].cues;
            let is_quoted = cues.has_any(&[Cue::StackFrame, Cue::Source, Cue::Pointer]);
            problems[passage.message] = passage.has_headline
                || !is_quoted && (cues.has(Cue::LeadingLocation) || cues.complains());
        }
        let failures = failures::find(sample, &facts, roster);
        Self { facts, problems, failures, in_failure: OnceLock::new(), in_success: OnceLock::new() }
    }

    pub(crate) fn in_failure(&self) -> &Worth {
        self.in_failure.get_or_init(|| worth::in_failure(&self.facts, &self.failures))
    }

    pub(crate) fn in_success(&self) -> &Worth {
        self.in_success.get_or_init(|| worth::in_success(&self.facts))
    }

    pub(crate) fn measure(&self, add: &mut impl FnMut(usize, Signal, f32)) {
        signals::measure(&self.facts, add);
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
