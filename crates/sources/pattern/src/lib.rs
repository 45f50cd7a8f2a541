//! Reads a pattern in the dialect that its author meant, and finds it in text.
//!
//! `syntax` turns each typed pattern into a regular expression. `engine` holds the ways to search
//! for one, and a [`Pattern`] picks the fastest that is able to. `doubts` tells where text that
//! looks like a match is none.

mod doubts;
mod engine;
mod intent;
mod lines;
mod options;
mod pattern;
mod syntax;

pub use doubts::{Doubt, Doubts};
pub use intent::{as_operators, name_in, other_readings};
pub use lines::{Lines, MatchingLine};
pub use options::{Dialect, Options};
pub use pattern::Pattern;
