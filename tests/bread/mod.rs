//! bread, as its users run it.

mod exact;
mod hostile;
mod input;
mod paging;
mod views;
