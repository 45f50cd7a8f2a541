//! The values that a path selects in the whole input.

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};

use super::path::{self, Step, Trail};
use super::scanner::Scanner;
use super::select::Selector;
use super::stream::Stream;
use crate::format::Format;
use crate::query::{Part, Query};

/// JSON that was made from a document of another format.
#[derive(Default)]
pub struct Converted {
    pub json: Vec<u8>,
    /// The document's line for each line of `json`.
    pub lines: Vec<u32>,
    pub documents: u64,
    /// The size of the original, in bytes.
    pub size: u64,
    /// Why `json` has only the start of the original.
    pub fault: Option<Error>,
}

/// How a value was come by.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The input has several top-level values.
    pub of_records: bool,
    /// The path can select nothing but this value.
    pub alone: bool,
}

/// Called at each selected value, which it must consume.
pub trait Visit: FnMut(&mut Scanner, &mut Trail, Origin, &mut dyn Sink) -> Result<()> {}
impl<F: FnMut(&mut Scanner, &mut Trail, Origin, &mut dyn Sink) -> Result<()>> Visit for F {}

pub struct Source<'a> {
    pub scanner: Scanner<'a>,
    pub stream: Stream,
    /// Offsets in the JSON lead to those of the file, so a later page can start at one.
    pub has_offsets: bool,
    selector: Selector,
    original_size: Option<u64>,
    fault: Option<Error>,
}

impl<'a> Source<'a> {
    pub fn new(input: &'a mut dyn Read, format: Format, query: &Query) -> Result<Self> {
        let mut source = Self::of(Scanner::new(input), format, query.path)?;
        source.has_offsets = !matches!(query.part, Part::Lines { .. });
        if let Part::From { offset, line, .. } = query.part {
            source.scanner = source.scanner.starting_at(line, offset);
            let format = if format == Format::Logfmt { format } else { Format::JsonLines };
            source.stream = Stream { of_records: true, ..Stream::new(format) };
        }
        Ok(source)
    }

    pub fn converted(converted: Converted, format: Format, path: Option<&str>) -> Result<Self> {
        let Converted { json, lines, documents, size, fault } = converted;
        let scanner = Scanner::over(json, 1).with_source_lines(lines.into());
        let mut source = Self::of(scanner, format, path)?;
        source.stream.of_records = documents > 1;
        Ok(Self { original_size: Some(size), fault, ..source })
    }

    fn of(scanner: Scanner<'a>, format: Format, path: Option<&str>) -> Result<Self> {
        let selector = Selector::new(path::parse(path.unwrap_or("."))?);
        let mut stream = Stream::new(format);
        stream.of_records = format == Format::Logfmt;
        Ok(Self { scanner, stream, has_offsets: false, selector, original_size: None, fault: None })
    }

    pub fn steps(&self) -> &[Step] {
        self.selector.steps()
    }

    /// Visits what is selected in the next top-level value. False if there is none.
    pub fn next(&mut self, sink: &mut dyn Sink, visit: &mut impl Visit) -> Result<bool> {
        if !self.stream.next(&mut self.scanner)? {
            return Ok(false);
        }
        let iterates = self.steps().iter().any(|step| matches!(step, Step::Each | Step::Slice(..)));
        let of_records = self.stream.of_records;
        let origin = Origin { of_records, alone: !of_records && !iterates };
        let visit =
            &mut |scanner: &mut Scanner, trail: &mut Trail| visit(scanner, trail, origin, sink);
        let trail = &mut Trail::default();
        if of_records && self.has_offsets {
            trail.restart.set(self.scanner.line_start());
        }
        self.selector.select(&mut self.scanner, trail, visit).map(|()| true)
    }

    /// Visits every selected value.
    pub fn read(&mut self, sink: &mut dyn Sink, mut visit: impl Visit) -> Result<()> {
        let mut outcome = Ok(true);
        while matches!(outcome, Ok(true)) {
            outcome = self.next(sink, &mut visit);
        }
        self.finish(outcome.map(drop), sink)
    }

    /// Reports what was wrong with the input or the path, once reading has come to `outcome`.
    pub fn finish(&mut self, outcome: Result<()>, sink: &mut dyn Sink) -> Result<()> {
        let Stream { values, format, of_records, ref damaged } = self.stream;
        damaged.report().into_iter().for_each(|report| sink.damage(report));
        outcome?;
        self.fault.take().map_or(Ok(()), Err)?;
        if values == 0 && damaged.count > 0 {
            return Err(Error::Invalid("no JSON: no line holds a sound record".into()));
        } else if values == 0 && format == Format::Json {
            return Err(Error::Invalid("no JSON: the input is empty".into()));
        } else if values == 0 {
            sink.note(format!("the input has no {}s", self.noun()));
        }
        self.selector.finish(of_records.then_some(self.noun()), sink)
    }

    /// What each of several top-level values is.
    fn noun(&self) -> &'static str {
        if self.stream.format == Format::Yaml { "document" } else { "record" }
    }

    pub fn format_name(&self) -> &'static str {
        match self.stream.format {
            Format::Yaml => "YAML",
            Format::Toml => "TOML",
            Format::Logfmt => "logfmt",
            _ if self.stream.of_records => "JSON Lines",
            _ => "JSON",
        }
    }

    pub fn describe(&self) -> String {
        let size = match self.stream.of_records {
            true => counted(self.stream.values, self.noun()),
            false => counted(self.original_size.unwrap_or(self.scanner.offset()), "byte"),
        };
        format!("{}, {size}; each path below works as --path", self.format_name())
    }
}
