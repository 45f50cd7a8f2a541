//! Reduces a stream of any length to its head, its tail and the surroundings of suspicious lines.

mod blocks;
mod markers;
mod sample;
mod sieve;
mod tally;

pub(crate) use blocks::{Block, Cutter};
pub(crate) use markers::{JUDGED_BYTES, Likeness};
pub(crate) use sample::{Line, Sample};
pub(crate) use sieve::Sieve;
