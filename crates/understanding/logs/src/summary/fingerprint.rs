//! The one pass that a summary makes over every line: a hash of all but its numbers.
//!
//! Lines with one fingerprint are taken to have one template, so only the first of them needs
//! to be split into words. The work is done on bit masks, 64 bytes at a time.

use bounded_base::hash::{mix, mix_bytes};
use wide::u8x16;

use crate::words::starts_code;

const BLOCK: usize = 64;

/// Hashes the line without its numbers: the runs of letters and digits that hold a digit.
#[inline]
pub(super) fn fingerprint(line: &[u8]) -> u64 {
    // In glog's `E0729`, the letter is the level.
    let mut hash = line
        .first()
        .filter(|first| first.is_ascii_uppercase())
        .map_or(0, |&first| mix(0, first.into()));
    let mut coloured = false;
    let mut start = 0;
    // Where the text after the latest number starts. It is hashed in one piece, so that the result
    // does not depend on where blocks end.
    let mut text = 0;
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
            let number = start + firsts.trailing_zeros() as usize;
            hash = match line[text..number] {
                // Most often this is the one mark inside a time or an address.
                [mark] => mix(hash, mark.into()),
                ref between if starts_code(line, number) => {
                    mix(mix_bytes(hash, between), line[number].into())
                }
                ref between => mix_bytes(hash, between),
            };
            text = start + lasts.trailing_zeros() as usize + 1;
            firsts &= firsts - 1;
            lasts &= lasts - 1;
        }
        start += length;
    }
    mix_bytes(hash, &line[text..])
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

    use super::fingerprint;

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
