//! The common values of a field, in bounded memory.

use bounded_base::Sort;
use bounded_base::escape::clip;
use bounded_base::hash::{Map, mix_bytes};

use crate::wording::brief;

/// Exact while the distinct values fit. Past that it is a Misra-Gries sketch: the frequent values
/// stay, and their counts are lower bounds.
#[derive(Clone)]
pub struct Tally {
    /// Keyed by hash, so that a long value takes no more room than a short one.
    values: Map<u64, Counted>,
    capacity: usize,
    exact: bool,
}

#[derive(Clone)]
struct Counted {
    count: u64,
    /// Empty in a sketch until the value comes again, since most never do and are not shown.
    start: Box<[u8]>,
}

const SHOWN_CHARACTERS: usize = 40;
const KEPT_BYTES: usize = 4 * (SHOWN_CHARACTERS + 1);

impl Tally {
    pub fn new(capacity: usize) -> Self {
        Self { values: Map::default(), capacity, exact: true }
    }

    #[inline]
    pub fn add(&mut self, value: &[u8]) {
        let key = mix_bytes(value.len() as u64, value);
        let start = || clip(value, KEPT_BYTES).into();
        if let Some(known) = self.values.get_mut(&key) {
            known.count += 1;
            if known.start.is_empty() {
                known.start = start();
            }
        } else if self.values.len() < self.capacity {
            let start = if self.exact { start() } else { Box::default() };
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
            self.values = Map::default();
        }
    }

    /// The number of distinct values, or else a number that it exceeds.
    pub fn distinct(&self) -> Result<usize, usize> {
        if self.exact { Ok(self.values.len()) } else { Err(self.capacity) }
    }

    /// The most common values first, each quoted and cut short.
    pub fn common(&self, most: usize) -> Vec<(String, u64)> {
        let mut all: Vec<&Counted> = self.values.values().collect();
        all.order_by(|a, b| b.count.cmp(&a.count).then_with(|| a.start.cmp(&b.start)));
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
