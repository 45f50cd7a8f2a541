//! Gives the roster its room before any detail, and decides how long the report should be.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use bounded_base::Sort;

use super::choose::Candidate;
use crate::judge::Failure;
use crate::line::FailureKind;

/// A short report has the roster and so much detail: more of it where the two stay within the last figure.
const DETAIL_BYTES: RangeInclusive<usize> = 1000..=3200;
const SHORT_BYTES: usize = 4400;
/// Where the roster cannot be shown whole, its first entries get this share of the room, up to a
/// number of bytes. The rest needs a second call in any case.
const PARTIAL_SHARE: (usize, usize) = (1, 2);
const MAX_PARTIAL_BYTES: usize = 3000;
/// Doubtful entries, and errors that passing tests may have printed, leave at least this much for detail.
const RESERVED_BYTES: usize = 1400;

/// Marks candidates as required, and keeps count of what they cost with the gaps between them.
pub(super) struct Plan<'a> {
    candidates: &'a mut [Candidate],
    /// The sample's index of each candidate.
    indexes: &'a [usize],
    gap_cost: usize,
    spent: usize,
}

impl<'a> Plan<'a> {
    /// The last line is required from the start.
    pub(super) fn new(
        candidates: &'a mut [Candidate],
        indexes: &'a [usize],
        gap_cost: usize,
    ) -> Self {
        let mut plan = Self { candidates, indexes, gap_cost, spent: gap_cost };
        plan.require(&indexes[indexes.len() - 1..], usize::MAX);
        plan
    }

    /// The length of a short report, once the roster has its room.
    pub(super) fn short_length(&self) -> usize {
        self.spent
            + SHORT_BYTES
                .saturating_sub(self.spent)
                .clamp(*DETAIL_BYTES.start(), *DETAIL_BYTES.end())
    }

    /// Requires all of these lines of the sample if the total then stays within `room`, or none.
    pub(super) fn require(&mut self, lines: &[usize], room: usize) -> bool {
        let spent_before = self.spent;
        let mut added = Vec::new();
        for at in lines.iter().filter_map(|line| self.indexes.binary_search(line).ok()) {
            if !self.candidates[at].required {
                self.spent = self.spent + self.candidates[at].cost + self.gap_cost
                    - self.gap_cost * self.closed_gaps(at);
                self.candidates[at].required = true;
                added.push(at);
            }
        }
        let fits = self.spent <= room;
        if !fits {
            self.spent = spent_before;
            added.into_iter().for_each(|at| self.candidates[at].required = false);
        }
        fits
    }

    /// On how many sides a candidate touches a required one, or an end of the stream.
    fn closed_gaps(&self, at: usize) -> usize {
        let above = self.candidates[at].adjacent && (at == 0 || self.candidates[at - 1].required);
        let below = self.candidates.get(at + 1).is_none_or(|next| next.adjacent && next.required);
        usize::from(above) + usize::from(below)
    }

    /// Requires the whole roster, if it fits.
    pub(super) fn require_all(&mut self, failures: &[Failure], room: usize) -> bool {
        let errors = failures.iter().filter(|failure| failure.kind == FailureKind::Error).count();
        let tests = failures.iter().filter(|failure| failure.kind == FailureKind::Test).count();
        let may_bury_tests = tests > 0 && errors > 2 * tests;
        let doubtful = failures.iter().filter(|failure| failure.is_doubtful).count();
        let reserved = if doubtful * 4 > failures.len() {
            RESERVED_BYTES.max(room / 3)
        } else if may_bury_tests {
            RESERVED_BYTES
        } else {
            0
        };
        let room = room.saturating_sub(reserved);
        self.require(&lines_of(failures.iter()), room)
    }

    /// Requires what matters most of a roster that does not fit: a name for each failed test and a
    /// place for each error if those fit, and else each different cause and the first names.
    pub(super) fn require_some(&mut self, failures: &[Failure], causes: &[usize], room: usize) {
        let mut lists: BTreeMap<u64, Vec<&Failure>> = BTreeMap::new();
        // Other errors stand in only where no test and no place is named.
        let is_named = |failure: &&Failure| failure.kind != FailureKind::Error;
        let has_named = failures.iter().any(|failure| is_named(&failure));
        for failure in failures.iter().filter(|failure| is_named(failure) || !has_named) {
            lists.entry(failure.list).or_default().push(failure);
        }
        let mut lists: Vec<_> = lists.into_values().collect();
        let is_doubtful = |list: &[&Failure]| list.iter().all(|failure| failure.is_doubtful);
        lists.retain(|list| !is_doubtful(list) || list[0].kind == FailureKind::Test);
        // A runner's closing summary names the tests most cheaply, since it has no gaps.
        lists.order_by_key(|list| {
            (is_doubtful(list), list[0].kind, self.mean_cost(list), list[0].index)
        });

        let mut said: HashSet<u64> = HashSet::new();
        let mut too_long = Vec::new();
        for mut list in lists {
            list.retain(|failure| !failure.words.iter().all(|word| said.contains(word)));
            let reserved =
                if is_doubtful(&list) { RESERVED_BYTES.max(room / 2) } else { room / 12 };
            if self.require(&lines_of(list.iter().copied()), room.saturating_sub(reserved)) {
                said.extend(list.iter().flat_map(|failure| &failure.words));
            } else if !is_doubtful(&list) {
                too_long.push(list);
            }
        }
        let share = |left: usize| (left * PARTIAL_SHARE.0 / PARTIAL_SHARE.1).min(MAX_PARTIAL_BYTES);
        let limit = self.spent + share(room.saturating_sub(self.spent)) / 2;
        for cause in causes {
            self.require(&[*cause], limit);
        }
        let names = share(room.saturating_sub(self.spent)) / too_long.len().max(1);
        for list in too_long {
            let limit = self.spent + names;
            list.iter().take_while(|failure| self.require(&failure.lines, limit)).count();
        }
    }

    fn mean_cost(&self, list: &[&Failure]) -> usize {
        let lines = lines_of(list.iter().copied());
        let gaps = lines.windows(2).filter(|pair| pair[0] + 1 != pair[1]).count();
        let found = lines.iter().filter_map(|line| self.indexes.binary_search(line).ok());
        (found.map(|at| self.candidates[at].cost).sum::<usize>() + gaps * self.gap_cost)
            / list.len()
    }
}

fn lines_of<'a>(failures: impl Iterator<Item = &'a Failure>) -> Vec<usize> {
    failures.flat_map(|failure| failure.lines.iter().copied()).collect()
}
