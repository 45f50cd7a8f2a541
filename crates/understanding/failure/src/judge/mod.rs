//! Gives each kept line a worth: how much it would tell a reader.

mod analysis;
mod facts;
mod failures;
mod passages;
mod repeats;
mod signals;
mod weights;
mod worth;

pub(crate) use analysis::Analysis;
pub(crate) use failures::Failure;
pub use weights::Signal;
pub(crate) use worth::Worth;
