//! Chooses the lines of a log that explain a failure, in one pass and fixed memory.
//!
//! `line` says what can be seen in a single line. `keep` reduces the stream to a roster of its
//! failures and a sample of bounded size, `judge` gives each line of the sample a worth, and
//! `report` spends a budget on the roster and then on the worthiest lines.
//! `docs/internals/failure-lines.md` describes the method.

mod digest;
mod judge;
mod keep;
mod line;
mod report;

pub use digest::{Digest, Evidence, Focus};
pub use judge::Signal;
pub use keep::{Entry, Roster};
pub use report::{Budget, Piece, Selection};
