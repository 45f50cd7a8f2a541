//! Unified diffs: git's, with or without their commits, and those of `diff -ru`.
//!
//! `reader` turns lines into events, with `header` and `hunk` for those parts and `prose` for what
//! lies between files. `select` and `summary` are the views. `changes` adds files up for an overview,
//! and `folders` folds them where there are too many to name.

mod changes;
mod file;
mod folders;
mod header;
mod hunk;
mod prose;
mod reader;
mod recognize;
mod select;
mod summary;

pub use changes::{Changes, Listing};
pub use file::{File, Status};
pub use hunk::Hunk;
pub use prose::Prose;
pub use reader::{Event, Line, lines, read};
pub use recognize::{MOST_FOREIGN_LINES, starts_like_diff};
pub use select::{Query, select};
pub use summary::summarize;
