//! find's tests, as bls takes them.
//!
//! `respell` turns each into a flag, such as `--find 'name=*.rs'`, so that it may stand anywhere on
//! the command line. `parse` makes one condition of those flags, by find's grammar.

mod parse;
mod respell;

pub use parse::condition;
pub(crate) use respell::respell;
