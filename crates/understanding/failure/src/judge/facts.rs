//! What is known about each kept line, from itself and from the others.

use bounded_base::hash::mix_bytes;
use foldhash::{HashMap, HashSet};

use crate::keep::{Likeness, Roster, Sample};
use crate::line::{self, Cue, Cues, wording};

/// What is known about one kept line.
pub(super) struct Facts {
    pub(super) cues: Cues,
    pub(super) likeness: Likeness,
    /// See [`wording::wording`].
    pub(super) wording: u64,
    /// How many lines directly above are entries of the same list.
    pub(super) list_depth: u16,
    /// A hash of the text, without the space around it.
    pub(super) text: u64,
    pub(super) bytes: u16,
    pub(super) indent: u16,
    /// Whether it directly follows the line kept before it.
    pub(super) adjacent: bool,
    /// Whether no earlier line is like it.
    pub(super) is_first: bool,
    /// How many lines are like it, itself included.
    pub(super) frequency: f32,
    pub(super) lines_after: f32,
}

impl Facts {
    pub(super) fn is_routine(&self) -> bool {
        self.frequency >= 30.0 || self.list_depth >= 4
    }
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

/// What a line says by itself, and its opening. Its place among the others is filled in later.
fn alone(sample: &Sample, index: usize, last_number: u64) -> (Facts, u64) {
    let line = sample.line(index);
    let text = line::judged(line.text);
    let facts = Facts {
        cues: Cues::of(text),
        wording: wording::wording(text),
        list_depth: 0,
        likeness: Likeness::of(line.text),
        text: mix_bytes(0, text.trim_ascii()),
        bytes: text.trim_ascii().len() as u16,
        indent: (text.len() - text.trim_ascii_start().len()) as u16,
        adjacent: sample.is_adjacent(index),
        is_first: false,
        frequency: 1.0,
        lines_after: (last_number - line.number) as f32,
    };
    (facts, wording::opening(text))
}

pub(super) fn of(sample: &Sample, roster: &Roster) -> Vec<Facts> {
    const LINES_A_TASK: usize = 2000;
    let last_number = sample.line(sample.len() - 1).number;
    let parts = bounded_parallel::map((0..sample.len()).step_by(LINES_A_TASK).collect(), |first| {
        let indexes = first..sample.len().min(first + LINES_A_TASK);
        indexes.map(|index| alone(sample, index, last_number)).collect::<Vec<_>>()
    });
    let mut frequencies: HashMap<Likeness, u64> = HashMap::default();
    let (mut list, mut facts) = (List::default(), Vec::with_capacity(sample.len()));
    for (line, opening) in parts.into_iter().flatten() {
        let frequency = frequencies.entry(line.likeness).or_default();
        *frequency += 1;
        let list_depth = list.advance(line.cues, opening, line.wording);
        facts.push(Facts { list_depth, is_first: *frequency == 1, ..line });
    }
    for (likeness, _, lines) in sample.skipped.counts() {
        frequencies.entry(likeness).and_modify(|frequency| *frequency += lines);
    }
    for line in &mut facts {
        line.frequency = frequencies[&line.likeness] as f32;
    }
    let entries = roster.entries().iter().filter_map(|entry| sample.index_of(entry.line));
    let failures: HashSet<u64> = entries.map(|index| facts[index].text).collect();
    for line in &mut facts {
        line.cues.set(Cue::NamesFailure, failures.contains(&line.text));
    }
    facts
}
