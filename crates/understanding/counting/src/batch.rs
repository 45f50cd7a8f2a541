//! Counts a block of lines on one thread, for a counter that another thread owns.

use crate::counter::Counter;

/// With more distinct lines than this in a block, merging would cost as much as counting them.
const MOST_VALUES: usize = 2048;
const MOST_BYTES: usize = 64 << 10;

/// The counts of a block's lines, if they repeat enough to make that worth while.
pub struct Batch(Option<Counter>);

impl Batch {
    pub fn of(block: &[u8]) -> Self {
        let mut counter = Counter::within(MOST_VALUES, MOST_BYTES);
        let all_fit = lines(block).all(|line| counter.try_add(line, 1));
        Self(all_fit.then_some(counter))
    }

    /// Has the same effect as adding each line of `block`, from which this batch was made.
    pub fn add_to(self, counter: &mut Counter, block: &[u8]) {
        if !self.0.is_some_and(|counted| counter.try_merge(&counted)) {
            lines(block).for_each(|line| counter.add(line, 1));
        }
    }
}

/// The lines of `block`, without their LF or CRLF.
#[inline]
fn lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let open_end = block.last().is_some_and(|&last| last != b'\n').then_some(block.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', block).chain(open_end).map(move |end| {
        let line = &block[std::mem::replace(&mut start, end + 1)..end];
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    fn rows(counter: Counter) -> Vec<(u64, Vec<u8>)> {
        let mut rows = Vec::new();
        let _ = counter.each(|count, value| {
            rows.push((count, value.to_vec()));
            Ok::<(), ()>(())
        });
        rows
    }

    proptest! {
        #![proptest_config(bounded_testing::seeded(64))]

        #[test]
        fn counts_are_within_the_shortfall_however_the_blocks_fall(
            values in prop::collection::vec("[ab]{0,2}|[a-z]{0,9}", 0..900),
            (most_values, most_bytes) in (4..900_usize, 100..20_000_usize),
            block in 1..50_usize,
        ) {
            let [mut plain, mut batched] = [(); 2].map(|()| Counter::within(most_values, most_bytes));
            let mut truth = BTreeMap::new();
            for value in &values {
                plain.add(value.as_bytes(), 1);
                *truth.entry(value.as_bytes()).or_insert(0) += 1;
            }
            for values in values.chunks(block) {
                let block = values.join("\n") + "\n";
                Batch::of(block.as_bytes()).add_to(&mut batched, block.as_bytes());
            }
            let (shortfall, found) = (plain.shortfall(), rows(plain));
            prop_assert_eq!(&found, &rows(batched));
            prop_assert!(found.is_sorted_by_key(|(count, value)| (!count, value)));
            prop_assert!(shortfall == 0 || truth.len() >= most_values.min(most_bytes / 24));
            for (value, count) in truth {
                let shown = found.iter().find(|row| row.1 == value).map_or(0, |row| row.0);
                prop_assert!(shown <= count && count <= shown + shortfall);
            }
        }
    }
}
