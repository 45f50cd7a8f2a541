//! A report of the roster, the worthiest other lines and the tail.

use bounded_base::Sort;

use super::choose::{Candidate, Chooser};
use super::folds;
use super::piece::{Budget, Cost, Piece, clip_to_cost, gap, shown};
use super::priority::Plan;
use crate::judge::{Analysis, Worth};
use crate::keep::{Line, Sample};
use crate::line::FailureKind;

/// The tail is shown whatever its worth: this many lines, within so many bytes and this part of
/// the budget.
const TAIL_LINES: usize = 8;
const TAIL_BYTES: usize = 320;
const TAIL_PART: usize = 16;
/// A line is clipped to this length, or to a third of the budget.
const LINE_BYTES: usize = 1500;
/// Where that makes the whole roster fit, its lines are clipped to one of these lengths.
const SHORT_LINE_BYTES: [usize; 2] = [320, 180];
/// Lines of no worth are candidates only this near to one that has some.
const BRIDGE_LINES: usize = 3;
/// Only so many of the worthiest lines compete.
const CONTENDERS: usize = 2000;

/// A report grows from short to this length, and no further however high the cap is.
const LONG_BYTES: usize = 7000;

/// More than any sample costs. It keeps the sums of an unlimited budget from overflowing.
const MAX_BYTES: usize = 1 << 27;

/// The lines that could be shown, clipped and priced.
struct Field<'a> {
    /// The sample's index of each.
    indexes: Vec<usize>,
    lines: Vec<Line<'a>>,
    candidates: Vec<Candidate>,
    gap_cost: usize,
    /// Where lines are scarce, no piece counts for less than its part of the bytes, so that one
    /// limit enforces both.
    least_cost: usize,
}

/// `None` if the budget is too small for more than the last line.
pub(crate) fn excerpt<'a>(
    sample: &'a Sample,
    analysis: &Analysis,
    worth: &Worth,
    budget: Budget,
    cost: Cost,
) -> Option<Vec<Piece<'a>>> {
    let budget = Budget { bytes: budget.bytes.min(MAX_BYTES), ..budget };
    let mut room = budget.bytes;
    let mut least_cost = 0;
    // The counts in the gaps, and the true size of each gap's notice, are known only at the end.
    // Where they do not fit, the next attempt leaves room for them, and more each time.
    for attempt in 0.. {
        let mut field = Field::new(sample, worth, budget, least_cost, cost);
        let short = field.plan(sample, worth, room, cost);
        let (chosen, length) = field.choose(short, room.min(LONG_BYTES), least_gain(worth));
        let chosen = || (0..field.lines.len()).filter(|&at| chosen[at]);
        let mut pieces = Vec::new();
        let mut next = sample.line(0).number;
        for line in chosen().map(|at| field.lines[at]) {
            pieces.extend(gap(next, line.number));
            pieces.push(shown(line));
            next = line.number + 1;
        }
        if pieces.len() > budget.lines && least_cost == 0 {
            least_cost = (budget.bytes / budget.lines.max(1)).max(1);
            continue;
        }
        let excess = |pieces: &[Piece]| {
            let bytes = pieces.iter().map(cost).sum::<usize>().saturating_sub(budget.bytes);
            bytes.max(pieces.len().saturating_sub(budget.lines) * least_cost)
        };
        let kept: Vec<usize> = chosen().map(|at| field.indexes[at]).collect();
        let uncounted = pieces.clone();
        folds::add(&mut pieces, &kept, sample, analysis, worth, length, cost);
        if excess(&pieces) == 0 {
            return Some(pieces);
        } else if field.is_all_required(&kept) && excess(&uncounted) == 0 {
            // Counts of copies must not push a failure out.
            return Some(uncounted);
        } else if room == 0 {
            break;
        }
        room = room.saturating_sub(excess(&pieces).max(1 << attempt));
    }
    None
}

impl<'a> Field<'a> {
    fn new(sample: &'a Sample, worth: &Worth, budget: Budget, least: usize, cost: Cost) -> Self {
        let (first_line, last_line) = (sample.line(0).number, sample.line(sample.len() - 1).number);
        let typical_gap = gap(first_line.midpoint(last_line), last_line + 1);
        let mut field = Self {
            indexes: contenders(worth),
            lines: Vec::new(),
            candidates: Vec::new(),
            // JSON has no rows for gaps, but the chooser keeps lines together by their price.
            gap_cost: typical_gap.map_or(0, |gap| cost(&gap)).max(least).max(1),
            least_cost: least,
        };
        let longest = (budget.bytes / 3).clamp(80, LINE_BYTES);
        for &index in &field.indexes {
            let is_minor_end = index + 1 == sample.len() && worth.of_line[index] < 0.1;
            let limit =
                if is_minor_end { longest.min(80 + tail_room(budget.bytes)) } else { longest };
            let line = clip_to_cost(sample.line(index), limit, cost);
            let adjacent = line.number == field.lines.last().map_or(first_line, |up| up.number + 1);
            field.lines.push(line);
            field.candidates.push(Candidate {
                worth: worth.of_line[index],
                cost: cost(&shown(line)).max(least),
                adjacent,
                tied: adjacent && worth.tied[index],
                required: false,
            });
        }
        field
    }

    /// Marks the candidates that must be shown, and returns the length of a short report.
    fn plan(&mut self, sample: &'a Sample, worth: &Worth, room: usize, cost: Cost) -> usize {
        let failures = &worth.failures;
        let mut shorter = SHORT_LINE_BYTES.into_iter();
        let mut plan = loop {
            self.candidates.iter_mut().for_each(|line| line.required = false);
            let mut plan = Plan::new(&mut self.candidates, &self.indexes, self.gap_cost);
            if plan.require_all(failures, room) {
                break plan;
            }
            match shorter.next() {
                Some(limit) => self.clip_failures(sample, worth, limit, cost),
                None => {
                    plan.require_some(failures, &worth.causes, room);
                    break plan;
                }
            }
        };
        // Where lines are scarcer than bytes, the report is short already.
        let length = if self.least_cost > 0 { room } else { plan.short_length().min(room) };
        let mut tail_left = tail_room(length);
        for index in (0..sample.len()).rev().take(TAIL_LINES) {
            let line_cost = cost(&shown(sample.line(index))).max(self.least_cost);
            let Some(left) = tail_left.checked_sub(line_cost) else { break };
            tail_left = left;
            plan.require(&[index], length);
        }
        length
    }

    /// The candidates to show, and the one of the two lengths that they were chosen for.
    fn choose(&self, short: usize, long: usize, least_gain: f32) -> (Vec<bool>, usize) {
        let chooser = Chooser { candidates: &self.candidates, gap_cost: self.gap_cost };
        let few = chooser.choose(short);
        let more = (long > short).then(|| chooser.choose(long));
        match more.filter(|more| chooser.share(more) - chooser.share(&few) >= least_gain) {
            Some(more) => (more, long),
            None => (few, short),
        }
    }

    /// Clips the roster's lines, except the few that say most.
    fn clip_failures(&mut self, sample: &'a Sample, worth: &Worth, limit: usize, cost: Cost) {
        let spared = &worth.causes[..worth.causes.len().min(2)];
        let lines = worth.failures.iter().flat_map(|failure| &failure.lines);
        for index in lines.filter(|index| !spared.contains(index)) {
            if let Ok(at) = self.indexes.binary_search(index)
                && self.candidates[at].cost > limit
            {
                // The limit is on the text, so that a name survives in JSON as it does in text.
                let line = sample.line(*index).clipped(limit);
                let clipped_cost = cost(&shown(line)).max(self.least_cost);
                if clipped_cost < self.candidates[at].cost {
                    (self.lines[at], self.candidates[at].cost) = (line, clipped_cost);
                }
            }
        }
    }

    fn is_all_required(&self, kept: &[usize]) -> bool {
        self.candidates.iter().filter(|line| line.required).count() + 2 >= kept.len()
    }
}

/// The share of all the worth that a long report must add to a short one.
fn least_gain(worth: &Worth) -> f32 {
    let failures = worth.failures.iter().filter(|failure| failure.is_telling());
    // Under many failed tests, further lines are mostly more of the same.
    if failures.filter(|failure| failure.kind == FailureKind::Test).count() >= 5 {
        0.15
    } else {
        0.03
    }
}

fn tail_room(bytes: usize) -> usize {
    (bytes / TAIL_PART).min(TAIL_BYTES)
}

/// The indexes of the lines that could be shown, in order.
fn contenders(worth: &Worth) -> Vec<usize> {
    let count = worth.of_line.len();
    let mut worthy: Vec<usize> = (0..count).filter(|&index| worth.of_line[index] > 0.0).collect();
    if worthy.len() > CONTENDERS {
        worthy.order_by(|&a, &b| worth.of_line[b].total_cmp(&worth.of_line[a]));
        worthy.truncate(CONTENDERS);
    }
    let mut included = vec![false; count];
    included[count.saturating_sub(TAIL_LINES)..].fill(true);
    let failures = worth.failures.iter().flat_map(|failure| failure.lines.iter().copied());
    for index in worthy.into_iter().chain(failures) {
        included[index.saturating_sub(BRIDGE_LINES)..count.min(index + BRIDGE_LINES + 1)]
            .fill(true);
    }
    (0..count).filter(|&index| included[index]).collect()
}
