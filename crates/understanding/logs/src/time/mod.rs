//! Timestamps in logs, and the bounds that are compared with them.
//!
//! `scan` reads the parts of a time and `stamp` a whole one. `survey` samples a log to learn its
//! `layout`, which finds the stamp of each entry, also in its `fields`. `timeline` supplies what
//! stamps leave out.
//! `bound` and `window` read what the user typed, `range` fits that to one log, and `selection`
//! applies it line by line. `histogram` counts entries by period.

mod bound;
mod day;
mod fields;
mod histogram;
mod layout;
mod range;
mod scan;
mod selection;
mod stamp;
mod survey;
mod timeline;
mod units;
mod window;

pub use fields::Named;
pub use histogram::Histogram;
pub use layout::has_timestamp;
pub(crate) use layout::header_stamp;
pub(crate) use selection::Selection;
pub use stamp::Form;
pub use window::Window;
