//! Reduces a stream of any length to a roster of its failures, and a sample: its head, its tail
//! and the surroundings of suspicious lines.

mod blocks;
mod markers;
mod novelty;
mod roster;
mod sample;
mod scanner;
mod tally;

pub(crate) use blocks::{Block, Cutter};
pub(crate) use markers::Likeness;
pub use roster::{Entry, Roster};
pub(crate) use sample::{Line, Sample};
pub(crate) use scanner::Scanner;
