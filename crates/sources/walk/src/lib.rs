//! What is in scope: the one walk over folders that bsearch, bls and bread share.
//!
//! A [`Walker`] holds the roots and the rules. [`Walker::each_file`] calls a function for each file in
//! scope, and [`Walker::run`] gives a [`Visitor`] every folder and entry. Both work on all cores and
//! deliver their results in order. Everything is opened relative to its folder, so depth has no limit.

mod drive;
mod files;
mod filter;
mod git;
mod handle;
mod listing;
mod locate;
mod names;
mod prefilter;
mod require;
mod rule_file;
mod rules;
mod skipped;
mod walker;

pub use drive::{Progress, Visitor};
pub use files::{Coverage, FileInScope};
pub use filter::{Condition, Filter, Glob, NameRule, Wildcard};
pub use git::index::Table as IndexFile;
pub use listing::{Batch, Entry, FileKind, Listing, Scope};
pub use locate::Locator;
pub use rule_file::Rule;
pub use skipped::{Reason, Skipped};
pub use walker::{Order, Root, Walker};
