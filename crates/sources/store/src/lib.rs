//! The private folder of saved logs.
//!
//! An entry is `ID.log`, raw bytes, and for a run of brun also `ID.run`, its record. Whoever writes
//! an entry holds a lock on it, so "live" is a fact that the kernel keeps and no process id is ever
//! trusted. Nothing here fails its caller: a log that cannot be saved is a reason to put in a note.

mod folder;
mod log;
mod run;

pub use folder::Store;
pub use log::{Gap, Log, Target};
pub use run::{Ending, Record, Run, Stage};
