//! Turns scores into worth, of which a repeat has less.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::cues::Cue;
use super::passages::{self, Passage};
use super::{Facts, Worth, signals};

/// A line worth less than this share of the best is left out, even if there is room.
const FLOOR: f32 = 0.0005;
/// Of a cause that recurs more often than this, only a few passages are shown.
const MANY_COPIES: usize = 12;
const FEW_COPIES: usize = 3;
/// A plain line this near to a headline is a repeat only of lines near the same kind of headline.
const CONTEXT_LINES: usize = 8;
/// How many lines at the start of a passage are tied together.
const TIED_LINES: usize = 7;
/// Each of those is worth at least this share of the line above it.
const DETAIL_SHARE: f32 = 0.5;

pub(super) fn in_failure(facts: &[Facts]) -> Worth {
    let mut scores = vec![0.0f32; facts.len()];
    signals::measure(facts, &mut |index, signal, strength| {
        scores[index] += signal.weight() * strength;
    });
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    settle(facts, scores.into_iter().map(|score| (score - best).exp()).collect())
}

pub(super) fn in_success(facts: &[Facts]) -> Worth {
    const HEAD_LINES: usize = 8;
    const TAIL_LINES: f32 = 30.0;
    let worth = facts.iter().enumerate().map(|(index, line)| {
        let head = if index < HEAD_LINES { 1.0 / (1.0 + index as f32) } else { 0.0 };
        let tail = if line.lines_after < TAIL_LINES { 1.0 / (1.0 + line.lines_after) } else { 0.0 };
        let warns = line.cues.has_any(&[Cue::WarningLabel, Cue::FailureLabel]);
        // The slight slope puts earlier warnings first.
        let warning = if warns { 0.6 - 0.1 * index as f32 / facts.len() as f32 } else { 0.0 };
        head.max(tail).max(warning)
    });
    let mut worth = settle(facts, worth.collect());
    worth.of_line[0] = 1.0;
    worth
}

fn settle(facts: &[Facts], mut of_line: Vec<f32>) -> Worth {
    discount_repeats(facts, &mut of_line);
    let mut tied = vec![false; facts.len()];
    for Passage { lines, message, .. } in passages::split(facts) {
        for index in lines.clone().skip(1).take(TIED_LINES - 1) {
            tied[index] = true;
            of_line[index] = of_line[index].max(of_line[index - 1] * DETAIL_SHARE);
        }
        // What leads up to the message says where it arose.
        for index in (lines.start..message).rev().take(TIED_LINES - 1) {
            tied[index + 1] = true;
            of_line[index] = of_line[index].max(of_line[index + 1] * DETAIL_SHARE);
        }
    }
    let floor = of_line.iter().copied().fold(0.0, f32::max) * FLOOR;
    of_line.iter_mut().filter(|worth| **worth < floor).for_each(|worth| *worth = 0.0);
    Worth { of_line, tied }
}

/// A passage, as one of those that tell of the same cause.
struct Copy {
    cause: u64,
    /// A hash of its exact text.
    text: u64,
    worth: f32,
    start: u32,
    end: u32,
}

fn discount_repeats(facts: &[Facts], of_line: &mut [f32]) {
    let mut copies = copies(facts, of_line);
    copies.sort_unstable_by(|a, b| {
        a.cause.cmp(&b.cause).then(b.worth.total_cmp(&a.worth)).then(a.start.cmp(&b.start))
    });
    for group in copies.chunk_by(|a, b| a.cause == b.cause) {
        let limit = if group.len() > MANY_COPIES { FEW_COPIES } else { MANY_COPIES };
        let mut shown: Vec<u64> = Vec::new();
        for copy in group {
            let mut share = 0.0;
            if shown.len() < limit && !shown.contains(&copy.text) {
                shown.push(copy.text);
                share = 1.0 / shown.len() as f32;
            }
            let lines = &mut of_line[copy.start as usize..copy.end as usize];
            lines.iter_mut().for_each(|worth| *worth *= share);
        }
    }
}

fn copies(facts: &[Facts], of_line: &[f32]) -> Vec<Copy> {
    let hasher = FixedState::default();
    let mut latest: Option<Passage> = None;
    let mut copies = Vec::new();
    for passage in passages::split(facts) {
        let lines = passage.lines.clone();
        let context = latest
            .as_ref()
            .filter(|latest| {
                !passage.has_headline && lines.start < latest.lines.end + CONTEXT_LINES
            })
            .map(|latest| facts[latest.message].likeness);
        let worth = of_line[lines.clone()].iter().copied().fold(0.0, f32::max);
        if worth > 0.0 {
            copies.push(Copy {
                cause: hasher.hash_one((facts[passage.message].likeness, context)),
                text: facts[lines.clone()]
                    .iter()
                    .fold(0, |all, line| hasher.hash_one((all, line.text))),
                worth,
                start: lines.start as u32,
                end: lines.end as u32,
            });
        }
        if passage.has_headline {
            latest = Some(passage);
        }
    }
    copies
}
