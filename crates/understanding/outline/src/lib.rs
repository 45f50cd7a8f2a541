//! Definitions, outlines and spans in source code and Markdown.
//!
//! There is no grammar here. A lexer (`syntax`) tells code from comments and strings, and each of
//! the `languages` reads the first tokens of a statement to say what it defines. Two callers
//! share that: `likely` asks about one line, and `scan` asks about every statement of a file and
//! finds where each definition ends. The result is an `outline`, which `listing`, `holder` and
//! `lookup` answer questions from.

mod definition;
mod holder;
mod languages;
mod likely;
mod line;
mod listing;
mod lookup;
mod main_names;
mod occurrence;
mod outline;
mod rank;
mod rules;
mod scan;
mod syntax;
mod text;

pub use holder::{Holder, Holders};
pub use languages::Language;
pub use likely::definition_strength;
pub use listing::outline;
pub use lookup::{Found, Wanted};
pub use outline::{LARGEST_SOURCE, Outline, read_source};
pub use rank::{definition_rank, distance_from_main_code};
pub use text::is_word_byte;
