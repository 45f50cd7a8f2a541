//! bread, as its users run it.

mod code;
mod counting;
mod diffs;
mod exact;
mod habits;
mod hostile;
mod input;
mod paging;
mod records;
mod view_paging;
mod views;
