//! Finds where each definition of a file starts and ends.

pub mod braces;
mod builder;

pub use builder::Builder;
