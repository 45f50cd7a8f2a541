//! The views of JSON and JSON Lines.
//!
//! `stream` finds the top-level values and `select` follows the path in each. What is selected
//! goes to one of `show`, `search`, `records` or `shape`, which all pull from the one `scanner`.

mod fault;
mod fields;
mod grammar;
mod path;
mod records;
mod scanner;
mod search;
mod select;
mod shape;
mod show;
mod stream;
mod summary;
mod text;
mod walk;

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};
pub use path::check_path;
pub use stream::format_of;

use self::path::{Step, Trail};
use self::records::Records;
use self::scanner::Scanner;
use self::search::Search;
use self::select::Selector;
use self::shape::Shapes;
use self::show::{Origin, Values};
use self::stream::Stream;
use crate::window::Window;
use crate::{Format, Query};

pub fn view(
    input: &mut dyn Read,
    format: Format,
    query: &Query,
    sink: &mut dyn Sink,
) -> Result<()> {
    let steps = path::parse(query.path.unwrap_or("."))?;
    let scanner = Scanner::new(Window::new(input), 1);
    let mut source = Source { scanner, stream: Stream::new(format), steps: &steps };
    if !query.fields.is_empty() || !query.conditions.is_empty() {
        filter(&mut source, query, sink)
    } else if query.summary {
        let mut shapes = Shapes::default();
        source.read(sink, |scanner, _, _, _| shapes.add(scanner))?;
        if shapes.root.count() == 0 {
            return Ok(());
        }
        sink.summary(source.describe());
        summary::rows(&shapes, Trail::of(&steps), query.matcher, sink)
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
    let outcome = source.read(sink, |scanner, trail, origin, sink| {
        records.read(scanner, trail, origin.alone, sink)
    });
    if let Err(error) = outcome {
        return records.release(sink).and(Err(error));
    }
    let mut root = Trail::of(source.steps);
    if records.were_elements {
        root.push_each();
    }
    let (passed, read) = (records.passed, counted(records.read, "record"));
    let Some(shapes) = records.finish(sink)? else { return Ok(()) };
    sink.summary(format!("{}; {passed} of {read} selected", source.format_name()));
    summary::rows(&shapes, root, None, sink)
}

/// The values that the path selects in the whole input.
struct Source<'a> {
    scanner: Scanner<'a>,
    stream: Stream,
    steps: &'a [Step],
}

impl Source<'_> {
    /// Calls `visit` at each selected value, which it must consume.
    fn read(
        &mut self,
        sink: &mut dyn Sink,
        mut visit: impl FnMut(&mut Scanner, &mut Trail, Origin, &mut dyn Sink) -> Result<()>,
    ) -> Result<()> {
        let Self { scanner, stream, steps } = self;
        let iterates = steps.iter().any(|step| matches!(step, Step::Each | Step::Slice(..)));
        let mut selector = Selector::new(steps);
        let mut read_all = || -> Result<()> {
            while stream.next(scanner)? {
                let of_records = stream.of_records;
                let origin = Origin { of_records, alone: !of_records && !iterates };
                selector
                    .select(scanner, &mut |scanner, trail| visit(scanner, trail, origin, sink))?;
            }
            Ok(())
        };
        let outcome = read_all();
        if let Some(report) = stream.damaged.report("line", "of broken JSON left out") {
            sink.damage(report);
        }
        outcome?;
        if stream.values == 0 && stream.damaged.count() > 0 {
            return Err(Error::Invalid("no JSON: no line holds a sound record".into()));
        } else if stream.values == 0 && stream.format == Format::Json {
            return Err(Error::Invalid("no JSON: the input is empty".into()));
        } else if stream.values == 0 {
            sink.note("the input is empty".into());
        }
        selector.finish(stream.of_records, sink)
    }

    fn format_name(&self) -> &'static str {
        if self.stream.of_records { "JSON Lines" } else { "JSON" }
    }

    fn describe(&self) -> String {
        let size = match self.stream.of_records {
            true => counted(self.stream.values, "record"),
            false => counted(self.scanner.offset(), "byte"),
        };
        format!("{}, {size}; each path below works as --path", self.format_name())
    }
}
