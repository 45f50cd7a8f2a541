//! Turns scores into worth, of which a repeat has less.

use bounded_base::Sort;

use super::facts::Facts;
use super::failures::Failure;
use super::passages::{self, Passage};
use super::{repeats, signals};
use crate::line::{Cue, FailureKind};

/// A line worth less than this share of the best is left out, even if there is room.
const FLOOR: f32 = 0.0007;
/// The nth of this many best failures with different wording is worth at least 1/n.
const LEADING_CAUSES: usize = 12;

/// With fewer failures than this, lines that merely complain make up the number.
const LEADING_COMPLAINTS: usize = 2;
/// So many of the first failures have their details raised.
const EXPLAINED_FAILURES: usize = 30;
const FAILURE_WORTH: f32 = 0.5;
/// An entry of the roster that is worth less than this share of the best line is doubtful.
const DOUBTFUL: f32 = 0.1;
/// A line outside the roster that speaks of failure with this worth may be one that it has missed.
const SUSPECT: f32 = 0.6;
/// So many rare lines are raised, to this worth.
const RARE_LINES: usize = 6;
const RARE_WORTH: f32 = 0.2;
/// How many lines at the start of a passage are tied together.
const TIED_LINES: usize = 7;
/// Each of those is worth at least this share of the line above it.
const DETAIL_SHARE: f32 = 0.6;
/// A stack frame of a library keeps this share of its worth.
const LIBRARY_SHARE: f32 = 0.1;

/// What each kept line adds to a report.
pub(crate) struct Worth {
    /// 0 for a line that is only good for filling a gap, and about 1 for the best.
    pub(crate) of_line: Vec<f32>,
    /// Whether a cut before the line would part a headline from its first details.
    pub(crate) tied: Vec<bool>,
    /// What the report must show before any other line.
    pub(crate) failures: Vec<Failure>,
    /// The indexes of the best messages with different wording, the best first.
    pub(crate) causes: Vec<usize>,
    /// The indexes of lines that may name a failure although the roster lacks them.
    pub(crate) suspects: Vec<usize>,
}

pub(super) fn in_failure(facts: &[Facts], failures: &[Failure]) -> Worth {
    let mut scores = vec![0.0f32; facts.len()];
    signals::measure(facts, &mut |index, signal, strength| {
        scores[index] += signal.weight() * strength;
    });
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut worth: Vec<f32> = scores.into_iter().map(|score| libm::expf(score - best)).collect();
    let mut failures = failures.to_vec();
    for failure in &mut failures {
        failure.is_doubtful = worth[failure.index] < DOUBTFUL;
    }
    worth.iter_mut().zip(facts).for_each(|(worth, line)| *worth *= usefulness(line));
    repeats::discount(facts, &mut worth);
    let causes = lift_leading_causes(facts, &mut worth);
    lift_failures(&failures, &mut worth);
    let is_explained = failures.iter().any(Failure::is_telling);
    lift_rare_lines(facts, if is_explained { RARE_WORTH / 10.0 } else { RARE_WORTH }, &mut worth);
    let worth = settle(facts, worth);
    let is_suspect = |&index: &usize| {
        let cues = facts[index].cues;
        worth.of_line[index] >= SUSPECT && cues.speaks_of_failure() && !cues.has(Cue::NamesFailure)
    };
    Worth { failures, causes, suspects: (0..facts.len()).filter(is_suspect).collect(), ..worth }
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

/// A score tells how likely a line is to belong to the failure. Of such lines, those that say what
/// went wrong matter most, and a message must not lose to the scraps around it for being long.
fn usefulness(line: &Facts) -> f32 {
    const TYPICAL_BYTES: f32 = 70.0;
    let by_length = libm::powf((f32::from(line.bytes) + 10.0) / TYPICAL_BYTES, 0.4);
    by_length * if line.cues.speaks_of_failure() { 2.0 } else { 1.0 }
}

/// However good the ordinary lines near the end look, they must not displace the only errors.
fn lift_leading_causes(facts: &[Facts], worth: &mut [f32]) -> Vec<usize> {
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
    messages.order_by(|a, b| b.0.cmp(&a.0).then(worth[b.1].total_cmp(&worth[a.1])));
    let mut lifted: Vec<usize> = Vec::new();
    for &(is_failure, message) in &messages {
        let limit = if is_failure { LEADING_CAUSES } else { LEADING_COMPLAINTS };
        if lifted.len() < limit
            && lifted.iter().all(|&at| facts[at].wording != facts[message].wording)
        {
            lifted.push(message);
            worth[message] = worth[message].max(1.0 / lifted.len() as f32);
        }
    }
    // The places that are left go to messages under a failure that differ only in their values.
    for (_, message) in messages.into_iter().filter(|&(is_failure, _)| is_failure) {
        let is_detail = !facts[message].cues.has(Cue::NamesFailure);
        if is_detail
            && lifted.len() < LEADING_CAUSES
            && lifted.iter().all(|&at| facts[at].text != facts[message].text)
        {
            lifted.push(message);
            worth[message] = worth[message].max(1.0 / lifted.len() as f32);
        }
    }
    lifted
}

/// The roster is shown in any case. This worth is for passing on to the lines that explain it.
fn lift_failures(failures: &[Failure], worth: &mut [f32]) {
    let named = failures.iter().filter(|failure| failure.kind != FailureKind::Error);
    for (rank, failure) in named.take(EXPLAINED_FAILURES).enumerate() {
        let most = if failure.is_doubtful { FAILURE_WORTH / 50.0 } else { FAILURE_WORTH };
        worth[failure.index] = worth[failure.index].max(most / ((1 + rank) as f32).sqrt());
    }
}

/// A line of its own amid repetition may be the cause, whatever its words.
fn lift_rare_lines(facts: &[Facts], most: f32, worth: &mut [f32]) {
    const REACH: usize = 8;
    let mut rare: Vec<usize> = (0..facts.len())
        .filter(|&index| {
            let line = &facts[index];
            let sides = [
                &facts[index.saturating_sub(REACH)..index],
                &facts[index + 1..facts.len().min(index + 1 + REACH)],
            ];
            line.is_first
                && line.frequency <= 3.0
                && line.list_depth == 0
                && !line.cues.has_any(&[Cue::Blank, Cue::Wordless, Cue::SuccessWord, Cue::NamesFailure])
                && sides.iter().all(|side| side.iter().filter(|it| it.is_routine()).count() >= REACH / 2)
                // A line that only resumes a list after an interruption is not rare.
                && sides[1].iter().all(|below| below.wording != line.wording)
        })
        .collect();
    // Where such lines are common, they are the ordinary variety of the output.
    let lifted = if rare.len() <= RARE_LINES { most } else { most / rare.len() as f32 };
    rare.order_by(|&a, &b| worth[b].total_cmp(&worth[a]));
    for index in rare.into_iter().take(RARE_LINES) {
        worth[index] = worth[index].max(lifted);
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
    // A line such as `Received:` says nothing without the next.
    for (index, line) in facts.iter().enumerate().skip(1) {
        if line.adjacent && facts[index - 1].cues.has(Cue::EndsWithColon) {
            tied[index] = true;
            of_line[index] = of_line[index].max(of_line[index - 1] * DETAIL_SHARE);
        }
    }
    // A library's frames seldom help, and must not come between the reader and the program's own.
    for (index, line) in facts.iter().enumerate().skip(1) {
        let follows_frame = facts[index - 1].cues.has(Cue::StackFrame);
        if line.cues.has(Cue::LibraryFrame) && follows_frame {
            of_line[index] *= LIBRARY_SHARE;
            tied[index] = false;
        }
    }
    let floor = of_line.iter().copied().fold(0.0, f32::max) * FLOOR;
    of_line.iter_mut().filter(|worth| **worth < floor).for_each(|worth| *worth = 0.0);
    Worth { of_line, tied, failures: Vec::new(), causes: Vec::new(), suspects: Vec::new() }
}
