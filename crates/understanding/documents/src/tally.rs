//! The common values of a field, in bounded memory.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::wording::brief;

/// Exact while the distinct values fit. Past that it is a Misra-Gries sketch: the frequent values
/// stay, and their counts are lower bounds.
pub struct Tally {
    /// Keyed by hash, so that a long value takes no more room than a short one.
    values: HashMap<u64, Counted, FixedState>,
    capacity: usize,
    exact: bool,
}

struct Counted {
    count: u64,
    start: Box<[u8]>,
}

const SHOWN_CHARACTERS: usize = 40;
const KEPT_BYTES: usize = 4 * (SHOWN_CHARACTERS + 1);

impl Tally {
    pub fn new(capacity: usize) -> Self {
        Self { values: HashMap::default(), capacity, exact: true }
    }

    pub fn add(&mut self, value: &[u8]) {
        let key = FixedState::default().hash_one(value);
        if let Some(known) = self.values.get_mut(&key) {
            known.count += 1;
        } else if self.values.len() < self.capacity {
            let start = value[..value.len().min(KEPT_BYTES)].into();
            self.values.insert(key, Counted { count: 1, start });
        } else {
            self.exact = false;
            self.values.retain(|_, known| {
                known.count -= 1;
                known.count > 0
            });
        }
    }

    /// Like [`Self::add`], but stops counting once it cannot be exact.
    pub fn add_while_exact(&mut self, value: &[u8]) {
        if self.exact {
            self.add(value);
        }
    }

    /// Takes in the counts of `other`. The result has no counts unless it is exact.
    pub fn merge(&mut self, other: Self) {
        for (key, Counted { count, start }) in other.values {
            self.values.entry(key).or_insert(Counted { count: 0, start }).count += count;
        }
        self.exact &= other.exact && self.values.len() <= self.capacity;
        if !self.exact {
            self.values = HashMap::default();
        }
    }

    /// The number of distinct values, or else a number that it exceeds.
    pub fn distinct(&self) -> Result<usize, usize> {
        if self.exact { Ok(self.values.len()) } else { Err(self.capacity) }
    }

    /// The most common values first, each quoted and cut short.
    pub fn common(&self, most: usize) -> Vec<(String, u64)> {
        let mut all: Vec<&Counted> = self.values.values().collect();
        all.sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| a.start.cmp(&b.start)));
        all.iter().take(most).map(|known| (quoted(&known.start), known.count)).collect()
    }
}

/// A value as summaries and notes show it.
pub fn quoted(value: &[u8]) -> String {
    format!("\"{}\"", brief(value, SHOWN_CHARACTERS))
}

/// `"a" (3), "b" (1)`.
pub fn with_counts(common: &[(String, u64)], qualifier: &str) -> String {
    let each = common.iter().map(|(value, count)| format!("{value} ({qualifier}{count})"));
    each.collect::<Vec<_>>().join(", ")
}
