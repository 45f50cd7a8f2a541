//! Reads a command's output as it comes, in fixed memory, for all that a report may need.

mod digester;
mod matches;
mod secrets;
mod watch;
mod whole;

pub(crate) use matches::Matched;
pub(crate) use watch::{Seen, Watch};
