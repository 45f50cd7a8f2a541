//! Counts how often each value occurs, in bounded memory.
//!
//! A [`Counter`] is exact until it is full. It then drops its rarest values, so that a frequent one
//! is found wherever it first occurs. A [`Batch`] lets other threads do part of the work without
//! changing the result.

mod batch;
mod counter;

pub use batch::Batch;
pub use counter::Counter;
