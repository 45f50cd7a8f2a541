//! find's words, in any order, become flags and then a condition, or an error.
#![no_main]

use std::ffi::OsString;

use bounded_bls::{Bls, find_condition};
use bounded_cli::Tool;

const WORDS: [&str; 16] = [
    "-name",
    "-type",
    "-size",
    "-mmin",
    "-mindepth",
    "-prune",
    "-print0",
    "-exec",
    "-perm",
    "!",
    "(",
    ")",
    "-o",
    ";",
    "--glob",
    "--",
];

libfuzzer_sys::fuzz_target!(|input: Vec<(u8, &str)>| {
    let word = |&(choice, other): &(u8, &str)| {
        OsString::from(WORDS.get(usize::from(choice) % 24).copied().unwrap_or(other))
    };
    let Ok(ours) = Bls::respell(&input.iter().map(word).collect::<Vec<_>>()) else { return };
    let tests = ours.windows(2).filter(|pair| pair[0] == "--find").map(|pair| pair[1].clone());
    let _ = find_condition(&tests.collect::<Vec<_>>());
});
