//! What every layer needs: errors, deadlines, safe text, hashes, and the interface of a view.

mod deadline;
mod duration;
mod error;
pub mod escape;
pub mod hash;
mod nearest;
mod sort;
pub mod view;
pub mod vocabulary;
mod words;

pub use deadline::Deadline;
pub use duration::duration;
pub use error::{Error, Exit, Result, cause};
pub use nearest::{meant, nearest};
pub use sort::Sort;
pub use words::{counted, line_range};
