//! The walker that bsearch and bls share.
//!
//! [`Walker::expand`] lists one folder and says, in order, what is in it. The tools make each
//! [`Visit`] a task of `bounded-ordered`, which is what makes the walk parallel and its order stable.
//! Everything is opened relative to its folder, so depth has no limit and no path is resolved twice.

mod filter;
mod git;
mod listing;
mod locate;
mod require;
mod rules;
mod sieve;
mod skipped;
mod walker;

pub use filter::{Filter, NameRule};
pub use listing::{Batch, Entry, Kind, Listing, Scope};
pub use locate::Locator;
pub use rules::Rule;
pub use skipped::{Reason, Skipped};
pub use walker::{Found, Order, Root, VERSION_CONTROL, Visit, Walker};
