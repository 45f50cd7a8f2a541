//! Line shapes, time windows and summaries of logs. `docs/logs.md` has the rules that they follow.

mod entries;
mod level;
mod names;
mod shape;
mod summary;
mod time;
mod words;

pub use entries::{entries, entries_from};
pub use shape::{Shapes, shape};
pub use summary::summarize;
pub use time::{Form, Histogram, Named, Window, has_timestamp};
