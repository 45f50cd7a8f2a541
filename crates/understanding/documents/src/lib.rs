//! Views of JSON, JSON Lines, CSV, TSV and HTML.
//!
//! Each view streams its input once and holds one value, record or line at a time.

mod format;
mod html;
mod json;
mod number;
mod query;
mod table;
mod tally;
mod window;
mod wording;

use std::io::Read;

use bounded_base::view::{Error, Result, Sink};
pub use format::Format;
pub use html::page_text;
pub use json::check_path;
pub use query::{Matcher, Query};

/// Every view of JSON, JSON Lines, CSV and TSV.
pub fn records(
    input: &mut dyn Read,
    format: Format,
    query: &Query,
    sink: &mut dyn Sink,
) -> Result<()> {
    match format {
        Format::Json | Format::JsonLines => json::view(input, format, query, sink),
        Format::Csv => table::view(input, b',', query, sink),
        Format::Tsv => table::view(input, b'\t', query, sink),
        Format::Html => Err(Error::Invalid("HTML has no records; --text gives its text".into())),
    }
}
