//! Orders patterns so that the first page holds some of each kind that a reader looks for.

use std::cmp::Reverse;

use bounded_base::Sort;

use super::pattern::Pattern;
use super::severity::Severity;

/// Takes turns between four lists, so that none drowns another: the gravest, the rarest
/// suspicious ones, the most frequent, and the rarest.
pub(super) fn reading_order(patterns: &[Pattern]) -> Vec<&Pattern> {
    // Sorting is stable, so ties stay in the order of the log.
    let list = |least: Severity, rank: fn(&Pattern) -> (u8, i128)| {
        let mut list: Vec<usize> =
            (0..patterns.len()).filter(|&index| patterns[index].severity >= least).collect();
        list.order_by_key(|&index| Reverse(rank(&patterns[index])));
        list.into_iter()
    };
    let mut turns = [
        (10, list(Severity::Doubtful, |pattern| (pattern.severity as u8, pattern.count.into()))),
        (
            3,
            list(Severity::Doubtful, |pattern| {
                (pattern.severity as u8, -i128::from(pattern.count))
            }),
        ),
        (5, list(Severity::Routine, |pattern| (0, pattern.count.into()))),
        (3, list(Severity::Routine, |pattern| (0, -i128::from(pattern.count)))),
    ];
    let mut taken = vec![false; patterns.len()];
    let mut ordered = Vec::with_capacity(patterns.len());
    while ordered.len() < patterns.len() {
        for (share, list) in &mut turns {
            let fresh = list.filter(|&index| !std::mem::replace(&mut taken[index], true));
            ordered.extend(fresh.take(*share).map(|index| &patterns[index]));
        }
    }
    ordered
}
