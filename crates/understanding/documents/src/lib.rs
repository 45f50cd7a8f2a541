//! Views of documents: JSON, YAML, TOML, logfmt, notebooks and CSV.
//!
//! There is one query engine, in `json`. YAML, TOML and logfmt are turned into JSON for it, with
//! their own line numbers. Tables have columns and no paths, so `csv` shares only the conditions.
//! All but YAML and TOML are read as a stream, in bounded memory.

mod blocks;
mod condition;
mod csv;
mod date;
mod format;
mod formats;
mod json;
mod logfmt;
mod notebook;
mod number;
mod query;
mod tally;
mod toml;
mod tree;
mod wording;
mod yaml;

pub use csv::{DatedLines, Heading, RowLines};
pub use format::Format;
pub use formats::{has_field, records};
pub use json::{Sample, Sketch, check_path, is_nested, sketch, without_needless_escapes};
pub use notebook::notebook_text;
pub use query::{Matcher, Part, Query};
