//! Turns scores into worth, of which a repeat has less.

use super::cues::Cue;
use super::passages::{self, Passage};
use super::{Facts, Worth, repeats, signals};

/// A line worth less than this share of the best is left out, even if there is room.
const FLOOR: f32 = 0.0007;
/// The nth of this many best failures with different wording is worth at least 1/n.
const LEADING_CAUSES: usize = 12;

/// With fewer failures than this, lines that merely complain make up the number.
const LEADING_COMPLAINTS: usize = 2;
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
    let mut worth: Vec<f32> = scores.into_iter().map(|score| libm::expf(score - best)).collect();
    repeats::discount(facts, &mut worth);
    lift_leading_causes(facts, &mut worth);
    settle(facts, worth)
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
    let mut worth: Vec<f32> = worth.collect();
    repeats::discount(facts, &mut worth);
    let mut worth = settle(facts, worth);
    worth.of_line[0] = 1.0;
    worth
}

/// However good the ordinary lines near the end look, they must not displace the only errors.
fn lift_leading_causes(facts: &[Facts], worth: &mut [f32]) {
    let mut messages: Vec<(bool, usize)> = passages::split(facts)
        .filter_map(|passage| {
            let (cues, is_failure) = (facts[passage.message].cues, passage.is_failure(facts));
            let is_complaint = cues.complains()
                && !cues.has_any(&[Cue::WarningWord, Cue::SuccessWord, Cue::StackFrame]);
            (is_failure || is_complaint && !passage.has_headline)
                .then_some((is_failure, passage.message))
        })
        .filter(|&(_, message)| worth[message] > 0.0 && !facts[message].cues.has(Cue::ExitStatus))
        .collect();
    messages.sort_by(|a, b| b.0.cmp(&a.0).then(worth[b.1].total_cmp(&worth[a.1])));
    let mut lifted = Vec::new();
    for (is_failure, message) in messages {
        let limit = if is_failure { LEADING_CAUSES } else { LEADING_COMPLAINTS };
        if lifted.len() < limit && !lifted.contains(&facts[message].wording) {
            lifted.push(facts[message].wording);
            worth[message] = worth[message].max(1.0 / lifted.len() as f32);
        }
    }
}

fn settle(facts: &[Facts], mut of_line: Vec<f32>) -> Worth {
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
