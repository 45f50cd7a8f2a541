//! A report of the worthiest lines and the tail.

use super::choose::{Candidate, Chooser};
use super::{Cost, clip_to_cost, folds, gap, shown};
use crate::judge::{Analysis, Worth};
use crate::keep::{Line, Sample};
use crate::{Budget, Piece};

/// The tail is shown whatever its worth: this many lines, within this part of the budget.
const TAIL_LINES: usize = 8;
const TAIL_PART: usize = 10;
/// Lines of no worth are candidates only this near to one that has some.
const BRIDGE_LINES: usize = 3;
/// Only so many of the worthiest lines compete, or more if the budget could hold them.
const CONTENDERS: usize = 4000;

/// More than any sample costs. It keeps the sums of an unlimited budget from overflowing.
const MAX_BYTES: usize = 1 << 27;

/// `None` if the budget is too small for more than the last line.
pub(crate) fn excerpt<'a>(
    sample: &'a Sample,
    analysis: &Analysis,
    worth: &Worth,
    budget: Budget,
    cost: Cost,
) -> Option<Vec<Piece<'a>>> {
    let budget = Budget { bytes: budget.bytes.min(MAX_BYTES), ..budget };
    // No piece counts for less than its part of the bytes, so that one limit enforces both.
    let least = budget.bytes / budget.lines.max(1);
    let (first_line, last_line) = (sample.line(0).number, sample.line(sample.len() - 1).number);
    let gap_cost = gap(first_line.midpoint(last_line), last_line + 1).map_or(0, |gap| cost(&gap));

    let indexes = contenders(worth, budget);
    let longest = (budget.bytes / 3).clamp(80, 2000).max(budget.bytes / 8);
    let lines: Vec<Line> = (indexes.iter())
        .map(|&index| {
            let is_minor_end = index + 1 == sample.len() && worth.of_line[index] < 0.1;
            let limit =
                if is_minor_end { longest.min(80 + budget.bytes / TAIL_PART) } else { longest };
            clip_to_cost(sample.line(index), limit, cost)
        })
        .collect();
    let mut candidates: Vec<Candidate> = (0..lines.len())
        .map(|at| {
            let expected = if at == 0 { first_line } else { lines[at - 1].number + 1 };
            let adjacent = lines[at].number == expected;
            Candidate {
                worth: worth.of_line[indexes[at]],
                cost: cost(&shown(lines[at])).max(least),
                adjacent,
                tied: adjacent && worth.tied[indexes[at]],
                required: false,
            }
        })
        .collect();
    require_tail(&mut candidates, budget.bytes / TAIL_PART);

    let chooser = Chooser { candidates: &candidates, gap_cost: gap_cost.max(least) };
    let mut room = budget.bytes;
    for attempt in 0.. {
        let chosen = chooser.choose(room);
        let chosen = || (0..lines.len()).filter(|&at| chosen[at]);
        let mut pieces = Vec::new();
        let mut next = first_line;
        for line in chosen().map(|at| lines[at]) {
            pieces.extend(gap(next, line.number));
            pieces.push(shown(line));
            next = line.number + 1;
        }
        let kept: Vec<usize> = chosen().map(|at| indexes[at]).collect();
        folds::add(&mut pieces, &kept, sample, analysis, worth, budget.bytes, cost);
        let excess = pieces.iter().map(cost).sum::<usize>().saturating_sub(budget.bytes);
        let excess = excess.max(pieces.len().saturating_sub(budget.lines) * least.max(1));
        if excess == 0 {
            return Some(pieces);
        } else if room == 0 {
            break;
        }
        // The counts in the gaps are known only now. Make room for them, faster each time.
        room = room.saturating_sub(excess.max(1 << attempt));
    }
    None
}

/// The indexes of the lines that could be shown, in order.
fn contenders(worth: &Worth, budget: Budget) -> Vec<usize> {
    let count = worth.of_line.len();
    let mut worthy: Vec<usize> = (0..count).filter(|&index| worth.of_line[index] > 0.0).collect();
    let limit = CONTENDERS.max(budget.lines.min(budget.bytes / 16));
    if worthy.len() > limit {
        worthy.sort_by(|&a, &b| worth.of_line[b].total_cmp(&worth.of_line[a]));
        worthy.truncate(limit);
    }
    let mut included = vec![false; count];
    included[count.saturating_sub(TAIL_LINES)..].fill(true);
    for index in worthy {
        included[index.saturating_sub(BRIDGE_LINES)..count.min(index + BRIDGE_LINES + 1)]
            .fill(true);
    }
    (0..count).filter(|&index| included[index]).collect()
}

fn require_tail(candidates: &mut [Candidate], room: usize) {
    let mut spent = 0;
    for (from_end, line) in candidates.iter_mut().rev().take(TAIL_LINES).enumerate() {
        spent += line.cost;
        line.required = from_end == 0 || spent <= room;
    }
}
