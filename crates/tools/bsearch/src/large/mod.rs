//! Text that must be seen in one piece, however large: a long line, or a whole file for `-U`.
//!
//! Past a few megabytes it is mapped from a file, so that it stays out of our own memory.

mod mapping;
mod spool;

pub(crate) use mapping::{line_at, load, on_crash, shrank};
pub(crate) use spool::{Spool, unnamed_file};
