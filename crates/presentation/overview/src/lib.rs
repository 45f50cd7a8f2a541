//! The overviews that brun and bread share.

mod failure;

pub use failure::{draw, render, with_row};
