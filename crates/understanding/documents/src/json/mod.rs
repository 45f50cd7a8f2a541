//! The query engine, which reads JSON and whatever was turned into JSON.
//!
//! A `source` finds the top-level values with `stream` and follows the path in each with `select`.
//! What is selected goes to one of `show`, `search`, `records` or `shape`, which all pull from the
//! one `scanner`.

mod fault;
mod fields;
mod filter;
mod grammar;
mod path;
mod records;
mod sample;
mod scanner;
mod search;
mod select;
mod shape;
mod show;
mod sketch;
mod source;
mod stream;
mod summary;
mod text;
mod types;
mod walk;

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Result, Sink};
pub use grammar::is_number;
pub use path::check_path;
pub use sample::Sample;
pub use scanner::Scanner;
pub use sketch::{Sketch, sketch};
pub use source::{Converted, Source};
pub use stream::{format_of, is_nested};
pub use text::{compacted, content, push_quoted, without_needless_escapes};
pub use types::JsonType;
pub use walk::each_child_of;

use self::path::Trail;
use self::records::Records;
use self::search::Search;
use self::shape::Shapes;
use self::show::Values;
use crate::format::Format;
use crate::query::Query;

pub fn document(input: &mut dyn Read, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    view(Source::new(input, Format::Json, query)?, query, sink)
}

pub fn lines(input: &mut dyn Read, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    view(Source::new(input, Format::JsonLines, query)?, query, sink)
}

pub fn view(mut source: Source, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    if query.names_fields() || query.by_record {
        filter(&mut source, query, sink)
    } else if query.summary {
        let mut shapes = Shapes::default();
        let outcome = source.read(sink, |scanner, _, _, _| shapes.add(scanner));
        // A broken document is described as far as it goes.
        if shapes.root.count() > 0 {
            sink.summary(source.describe());
            let shown = summary::rows(&shapes, Trail::of(source.steps()), query.matcher, sink);
            return outcome.and(shown);
        }
        outcome
    } else if let Some(matcher) = query.matcher {
        let mut search = Search::new(matcher);
        source.read(sink, |scanner, trail, origin, sink| {
            search.of_records = origin.of_records;
            search.search(scanner, trail, None, sink)
        })?;
        search.finish(sink);
        Ok(())
    } else {
        let mut values = Values::default();
        source.read(sink, |scanner, trail, origin, sink| values.show(scanner, trail, origin, sink))
    }
}

fn filter(source: &mut Source, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    let mut records = Records::new(query)?;
    let is_text = !matches!(source.stream.format, Format::Yaml | Format::Toml);
    let mut read_all = || {
        while source.next(sink, &mut |scanner, trail, origin, sink| {
            records.read(scanner, trail, origin, sink)
        })? {
            if is_text && source.stream.of_records && source.steps().is_empty() {
                source.stream.values +=
                    records.read_lines(&mut source.scanner, source.has_offsets, sink)?;
            }
        }
        Ok(())
    };
    let outcome = read_all();
    if let Err(error) = source.finish(outcome, sink) {
        return records.release(sink).and(Err(error));
    }
    let mut root = Trail::of(source.steps());
    if records.were_elements {
        root.push_each();
    }
    let (passed, read) = (records.filter.passed, counted(records.filter.read, "record"));
    let Some(shapes) = records.finish(&root, sink)? else { return Ok(()) };
    sink.summary(format!("{}; {passed} of {read} selected", source.format_name()));
    summary::rows(&shapes, root, None, sink)
}
