//! YAML, as JSON for the query engine. saphyr's parser reads it.

mod builder;
mod detect;
mod lenient;

use std::io::Read;

use bounded_base::view::{Result, Sink};
pub use detect::{is_start, may_start};
use saphyr_parser::{Parser, ScanError};

use self::builder::Builder;
use crate::format::Format;
use crate::json::{self, Source};
use crate::query::Query;
use crate::tree::{broken, read_whole};
use crate::wording::listed;

const LARGEST_MIB: u64 = 128;
/// Each mending means parsing again, so it ends once this many bytes have been parsed in vain.
const MOST_REPARSED: usize = 128 << 20;

pub fn records(input: &mut dyn Read, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    let (mut text, unread) = read_whole(input, "YAML", LARGEST_MIB)?;
    let (size, mut reparsed) = (text.len() as u64, 0);
    let mut last_fault = None;
    let (builder, error) = loop {
        let mut builder = Builder::new(size);
        let error = parse(&text, &mut builder)?;
        reparsed += text.len();
        let is_new = std::mem::replace(&mut last_fault, error.clone()) != error;
        match error.as_ref().and_then(|error| lenient::mend(&text, error)) {
            Some(mended) if is_new && reparsed <= MOST_REPARSED => text = mended,
            _ => break (builder, error),
        }
    };
    drop(text);
    let (mut converted, tags) = builder.finish();
    let position = |error: &ScanError| (error.marker().line(), error.marker().col() + 1);
    converted.fault = unread.or(error.map(|error| broken("YAML", position(&error), error.info())));
    if !tags.is_empty() {
        let tags: Vec<&str> = tags.iter().map(String::as_str).collect();
        sink.note(format!("values are shown without their tags: {}", listed(&tags, 100)));
    }
    json::view(Source::converted(converted, Format::Yaml, query.path)?, query, sink)
}

/// Feeds `builder` up to the first fault, and gives that.
fn parse(text: &str, builder: &mut Builder) -> Result<Option<ScanError>> {
    for event in Parser::new_from_str(text) {
        match event {
            Ok((event, span)) => builder.take(event, span)?,
            Err(error) => return Ok(Some(error)),
        }
    }
    Ok(None)
}
