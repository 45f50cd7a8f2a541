//! Sorting with one copy of the algorithm.
//!
//! The standard sorts are compiled again for every use, at about 10 kB each. Ours sort positions
//! through a function pointer instead. The few sorts that a job spends its time in call std directly.

use std::cmp::Ordering;

/// Stable sorts of a slice.
pub trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(at, from)| self.swap(at, from));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let swaps = swaps(self.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(at, from)| self.swap(at, from));
    }
}

/// For each position in turn, the position to swap it with to put the items in order.
#[inline(never)]
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for at in 0..length {
        // An item from an earlier position has been swapped away, perhaps more than once.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bounded_testing::seeded(200))]

        #[test]
        fn both_agree_with_the_standard_stable_sort(mut items in prop::collection::vec((0..9_u8, 0..999_u32), 0..99)) {
            let (mut by_comparison, mut by_key) = (items.clone(), items.clone());
            by_comparison.order_by(|a, b| a.0.cmp(&b.0));
            by_key.order_by_key(|item| item.0);
            items.sort_by_key(|item| item.0);
            prop_assert_eq!([&by_comparison, &by_key], [&items; 2]);
        }
    }
}
