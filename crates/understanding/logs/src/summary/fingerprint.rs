//! The one pass that a summary makes over every line: a hash of all but its numbers.
//!
//! Lines with one fingerprint are taken to have one template, so only the first of them needs
//! to be split into words. The work is done on bit masks, 64 bytes at a time.

use std::ops::Range;

use bounded_base::hash::{mix, mix_bytes};
use wide::u8x16;

use crate::words::is_code;

const BLOCK: usize = 64;
/// The places of this many numbers are kept, which is more than an example can show.
pub(super) const MOST_NUMBERS: usize = 128;

/// A line as its numbers, which are the runs of letters and digits that hold a digit, and the gaps
/// around them. Lines must be under 64 KiB.
pub(super) struct Fingerprint {
    /// The sum of the gaps' hashes, so that some can be taken out again.
    pub hash: u64,
    count: usize,
    length: usize,
    /// The start and the end of each number. The last entry takes whatever overflows.
    numbers: [(u16, u16); MOST_NUMBERS + 1],
    gaps: [u64; MOST_NUMBERS + 1],
}

impl Default for Fingerprint {
    fn default() -> Self {
        Self { hash: 0, count: 0, length: 0, numbers: [(0, 0); _], gaps: [0; _] }
    }
}

impl Fingerprint {
    #[inline]
    pub fn read(&mut self, line: &[u8]) {
        // In glog's `E0729`, the letter is the level.
        let mut hash = match line {
            [letter @ b'A'..=b'Z', b'0'..=b'9', ..] => mix(0, (*letter).into()),
            _ => 0,
        };
        let (mut coloured, mut start, mut count) = (false, 0, 0);
        // Where the gap in hand starts. It is hashed in one piece, so that the result does not
        // depend on where blocks end.
        let mut gap = 0;
        while start < line.len() {
            let (digits, runs) = classify(&line[start..], &mut coloured);
            // A run that touches the end of the block is left for the next, which sees all of it.
            let length = match runs.leading_ones() as usize {
                BLOCK => BLOCK,
                unfinished => BLOCK - unfinished,
            };
            let numbers = spread(digits, runs) & (u64::MAX >> (BLOCK - length));
            let mut firsts = numbers & !(numbers << 1);
            let mut lasts = numbers & !(numbers >> 1);
            while firsts != 0 {
                let first = start + firsts.trailing_zeros() as usize;
                let end = start + lasts.trailing_zeros() as usize + 1;
                firsts &= firsts - 1;
                lasts &= lasts - 1;
                let term = match line[gap..first] {
                    // Most often this is the one mark inside a time or an address.
                    [mark] if mark != b' ' => mix(count as u64, mark.into()),
                    _ if is_code(line, first..end) => continue,
                    ref between => mix_bytes(count as u64, between),
                };
                let kept = count.min(MOST_NUMBERS);
                (self.gaps[kept], self.numbers[kept]) = (term, (first as u16, end as u16));
                (hash, gap, count) = (hash.wrapping_add(term), end, count + 1);
            }
            start += length;
        }
        let last = mix_bytes(count as u64, &line[gap..]);
        (self.count, self.length) = (count.min(MOST_NUMBERS), line.len());
        (self.gaps[self.count], self.hash) = (last, hash.wrapping_add(last));
    }

    #[inline]
    pub fn number(&self, index: usize) -> Range<usize> {
        self.numbers[index].0.into()..self.numbers[index].1.into()
    }

    pub fn numbers(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count).map(|index| self.number(index))
    }

    /// The text before number `index`, or after the last.
    #[inline]
    pub fn gap(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.number(before).end);
        start..if index == self.count { self.length } else { self.number(index).start }
    }

    /// A hash of all but these gaps, if the line has them. They are in rising order.
    #[inline]
    pub fn without(&self, gaps: &[usize]) -> Option<u64> {
        let has_all = self.count < MOST_NUMBERS && *gaps.last()? <= self.count;
        let rest = || gaps.iter().fold(self.hash, |hash, &gap| hash.wrapping_sub(self.gaps[gap]));
        has_all.then(|| gaps.iter().fold(rest(), |hash, &gap| mix(hash, gap as u64)))
    }
}

/// Masks of the digits among the first 64 bytes, and of all that may be part of a number.
#[inline]
fn classify(bytes: &[u8], coloured: &mut bool) -> (u64, u64) {
    let mut padded = [0; BLOCK];
    let block = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let lanes = block.as_chunks::<16>().0.iter().map(|lane| u8x16::from_array(*lane));
    *coloured |=
        lanes.clone().fold(false, |found, lane| found | lane.simd_eq(u8x16::splat(0x1b)).any());
    // A colour code joins digits to the next word, as in `31mERROR`, so then only a to f count.
    let more_letters = if *coloured { 5 } else { 25 };
    let (mut digits, mut letters) = (0, 0);
    for (index, lane) in lanes.enumerate() {
        digits |= within(lane, b'0', 9) << (16 * index);
        letters |= within(lane | u8x16::splat(0x20), b'a', more_letters) << (16 * index);
    }
    (digits, digits | letters)
}

/// A mask of the bytes from `first` to `first + more`.
#[inline]
fn within(lane: u8x16, first: u8, more: u8) -> u64 {
    let distance = lane - u8x16::splat(first);
    distance.min(u8x16::splat(more)).simd_eq(distance).to_bitmask().into()
}

/// The runs of ones in `runs` that hold a bit of `seeds`.
#[inline]
fn spread(seeds: u64, runs: u64) -> u64 {
    // A carry fills each run upwards from its lowest seed; doubling steps then fill it downwards.
    let mut filled = (runs.wrapping_add(seeds) ^ runs) & runs | seeds;
    let mut open = runs;
    for step in [1, 2, 4, 8, 16, 32] {
        filled |= open & (filled >> step);
        open &= open >> step;
    }
    filled
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn fingerprint(line: &[u8]) -> u64 {
        let mut fingerprint = super::Fingerprint::default();
        fingerprint.read(line);
        fingerprint.hash
    }

    proptest! {
        #![proptest_config(bounded_testing::seeded(256))]

        #[test]
        fn numbers_of_any_length_do_not_count_and_words_do(
            parts in prop::collection::vec(
                ("[ :]([a-z]{1,30} )?", "[a-z]{0,9}[0-9][0-9a-zA-Z]{0,20}", "[0-9]{1,12}"),
                1..12,
            ),
        ) {
            let one: String = parts.iter().map(|(text, hex, _)| format!("{text}{hex}")).collect();
            let two: String = parts.iter().map(|(text, _, int)| format!("{text}{int}")).collect();
            prop_assert_eq!(fingerprint(one.as_bytes()), fingerprint(two.as_bytes()));
            let [cafe, face] = [" cafe", " face"].map(|word| format!("{one}{word}"));
            prop_assert_ne!(fingerprint(cafe.as_bytes()), fingerprint(face.as_bytes()));
        }
    }
}
