//! The overviews that brun and bread share.

mod diff;
mod examiner;
mod failure;
mod json;
mod kind;

pub use examiner::Examiner;
pub use failure::{draw, render, roster_size, with_row};
pub use kind::Overview;
