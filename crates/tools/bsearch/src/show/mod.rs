//! The ordered side of a search: from the hits of blocks, as they come in path order, to rows.
//!
//! `collate` keeps the totals, `lines` chooses what is shown of a file, `rows` gives each row its
//! place, and `printer` spells it.

mod backlog;
mod collate;
mod definitions;
mod lines;
mod log_writer;
mod printer;
mod rows;
mod saved;
mod summary;
mod windows;

pub(crate) use collate::Collator;
pub(crate) use definitions::{Outliner, Oversize};
pub(crate) use printer::{Labels, Printer};
pub(crate) use rows::Rows;
pub(crate) use saved::{Saved, replay};
