//! Definitions, outlines and spans in source code and Markdown.
//!
//! There is no grammar here. The `lexer` tells code from comments and strings, and `header` reads
//! the first tokens of a statement to say what it defines. Two callers share that: `search` asks
//! about one line, and `scan` asks about every statement of a file and finds where each
//! definition ends. `outline` and `symbol` turn a scanned `source` into rows.

mod header;
mod holder;
mod language;
mod lexer;
mod outline;
mod rank;
mod scan;
mod search;
mod source;
mod symbol;
mod text;

pub use holder::{Holder, Holders};
pub use language::Language;
pub use outline::outline;
pub use rank::definition_rank;
pub use search::definition_strength;
pub use source::LARGEST_SOURCE;
pub use symbol::symbol;
