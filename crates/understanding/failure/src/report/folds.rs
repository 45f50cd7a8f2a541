//! Says in each gap how many of its lines are like a shown problem.

use std::collections::BTreeMap;

use bounded_base::Sort;
use foldhash::HashMap;

use super::piece::{Cost, Piece, position};
use crate::judge::{Analysis, Worth};
use crate::keep::{Likeness, Sample};

const MAX_FOLDS: usize = 5;
/// Counts may take this part of the budget, and no more than so many bytes.
const BUDGET_PART: usize = 7;
const MAX_BYTES: usize = 600;
/// Fewer omitted copies than this are not worth the bytes of counting them.
const MIN_COPIES: u64 = 3;

/// What lines must share to be counted together.
#[derive(PartialEq, Eq, Hash)]
enum FoldKey {
    Wording(u64),
    /// Stricter, but all that is known of lines that were not kept.
    Likeness(Likeness),
}

/// A shown line, and the omitted lines like it.
struct Fold {
    number: u64,
    worth: f32,
    /// Counts, by the position of their gap among the pieces.
    omitted: BTreeMap<usize, u64>,
}

impl Fold {
    fn total(&self) -> u64 {
        self.omitted.values().sum()
    }
}

/// `shown` holds the sample's indexes of the lines among `pieces`. A line's copies are counted in
/// all gaps or in none, so that they add up to the true total.
pub(super) fn add(
    pieces: &mut [Piece],
    shown: &[usize],
    sample: &Sample,
    analysis: &Analysis,
    worth: &Worth,
    budget_bytes: usize,
    cost: Cost,
) {
    let mut folds = find(pieces, shown, sample, analysis, worth);
    folds.retain(|fold| fold.total() >= MIN_COPIES);
    let rank = |fold: &Fold| fold.worth * libm::logf(fold.total() as f32);
    folds.order_by(|a, b| rank(b).total_cmp(&rank(a)).then(a.number.cmp(&b.number)));
    let mut room = (budget_bytes / BUDGET_PART).min(MAX_BYTES);
    for fold in folds.iter().take(MAX_FOLDS) {
        let mut changed = Vec::new();
        for (&at, &copies) in &fold.omitted {
            let mut gap = pieces[at].clone();
            if let Piece::Gap { repeats, .. } = &mut gap {
                repeats.push((copies, fold.number));
            }
            changed.push((at, gap));
        }
        let at = position(pieces, fold.number);
        let mut line = pieces[at].clone();
        if let Piece::Line { count, .. } = &mut line {
            *count += fold.total();
        }
        changed.push((at, line));
        let added = changed.iter().map(|(at, new)| cost(new).saturating_sub(cost(&pieces[*at])));
        if let Some(rest) = room.checked_sub(added.sum()) {
            room = rest;
            changed.into_iter().for_each(|(at, new)| pieces[at] = new);
        }
    }
}

fn find(
    pieces: &[Piece],
    shown: &[usize],
    sample: &Sample,
    analysis: &Analysis,
    worth: &Worth,
) -> Vec<Fold> {
    let span = sample.line(sample.len() - 1).number - sample.line(0).number + 1;
    let all_kept = span == sample.len() as u64;
    let key = |index| {
        if all_kept {
            FoldKey::Wording(analysis.wording(index))
        } else {
            FoldKey::Likeness(analysis.likeness(index))
        }
    };
    let mut folds: HashMap<FoldKey, Fold> = HashMap::default();
    for &index in shown.iter().filter(|&&index| analysis.is_problem(index)) {
        if all_kept || sample.skipped.is_exact(analysis.likeness(index)) {
            let number = sample.line(index).number;
            let fold = Fold { number, worth: 0.0, omitted: BTreeMap::new() };
            let fold = folds.entry(key(index)).or_insert(fold);
            fold.worth = fold.worth.max(worth.of_line[index]);
        }
    }
    let kept = (0..sample.len()).map(|index| (key(index), sample.line(index).number, 1));
    let skipped = sample
        .skipped
        .counts()
        .map(|(likeness, number, lines)| (FoldKey::Likeness(likeness), number, lines));
    for (key, number, lines) in kept.chain(skipped) {
        if let Some(fold) = folds.get_mut(&key) {
            let at = position(pieces, number);
            if matches!(pieces[at], Piece::Gap { .. }) {
                *fold.omitted.entry(at).or_default() += lines;
            }
        }
    }
    folds.into_values().collect()
}
