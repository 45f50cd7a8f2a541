//! logfmt, the `key=value` lines of many servers, as JSON Lines for the query engine.

mod syntax;

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::Mutex;

use bounded_base::counted;
use bounded_base::view::{Given, Result, Row, Sink, relay};
use bounded_input::Lines;
use syntax::push_record;
pub use syntax::{has_pairs, is_start};

use crate::blocks::{LARGEST_BLOCK, with_full_reads};
use crate::format::Format;
use crate::json::{self, Source};
use crate::query::{Matcher, Part, Query};

/// The field that carries a line itself through the engine.
const WHOLE_LINE: &str = "_line";
const UNPOISONED: &str = "no thread panics";

pub fn records(input: &mut dyn Read, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    let (lines, made) = match query.part {
        Part::From { offset, line, .. } => (Lines::new(input).starting_at(line, offset), offset),
        _ => (Lines::new(input), 0),
    };
    // A count shows no records, so it is about the lines as they are written.
    let matcher = query.matcher.filter(|_| query.is_counted || query.values_of.is_some());
    let gives_lines = query.is_counted
        && query.values_of.is_none()
        && query.fields.is_empty()
        && query.path.is_none();
    let query = &Query {
        matcher: query.matcher.filter(|_| matcher.is_none()),
        values_of: query.values_of.or(gives_lines.then_some(WHOLE_LINE)),
        ..*query
    };
    let origins = &Origins::default();
    let (json, given, unpaired, clipped) = Default::default();
    let mut reader =
        AsJson { lines, matcher, gives_lines, origins, made, json, given, unpaired, clipped };
    let mut with_file_offsets = relay(sink, |given, sink| match given {
        // A later page must know its first row again, however long the engine held that back.
        Given::Row(row) if row.restart == Some(made) => sink.row(row),
        Given::Row(row) => {
            sink.row(Row { restart: row.restart.and_then(|at| origins.of(at)), ..row })
        }
        Given::Header(text) => sink.header(text),
    });
    let sink = &mut with_file_offsets;
    let outcome = with_full_reads(&mut reader, query.eager, |input| {
        json::view(Source::new(input, Format::Logfmt, query)?, query, sink)
    });
    if let Some((count, first)) = reader.unpaired {
        let lines = counted(count, "line");
        sink.note(format!("left out {lines} with no key=value (first on line {first})"));
    }
    if let Some(line) = reader.clipped {
        sink.damage(format!("only the first 16 MiB of line {line} were read"));
    }
    outcome
}

/// The offsets of the latest records, in the JSON and in the file. The engine is a block behind at most.
#[derive(Default)]
struct Origins(Mutex<VecDeque<(u64, u64)>>);

impl Origins {
    fn add(&self, in_json: u64, in_file: u64) {
        let mut recent = self.0.lock().expect(UNPOISONED);
        while recent.pop_front_if(|(at, _)| in_json - *at > 2 * LARGEST_BLOCK).is_some() {}
        recent.push_back((in_json, in_file));
    }

    fn of(&self, in_json: u64) -> Option<u64> {
        let mut recent = self.0.lock().expect(UNPOISONED);
        while recent.pop_front_if(|(at, _)| *at < in_json).is_some() {}
        recent.front().filter(|(at, _)| *at == in_json).map(|&(_, in_file)| in_file)
    }
}

/// Gives a line of JSON for each line of logfmt, which is empty where that has no pair.
struct AsJson<'r, 'q> {
    lines: Lines<&'r mut dyn Read>,
    matcher: Option<Matcher<'q>>,
    gives_lines: bool,
    origins: &'q Origins,
    /// The offset that the engine gives the end of `json`.
    made: u64,
    json: Vec<u8>,
    given: usize,
    /// How many lines had words and no pair, and the first.
    unpaired: Option<(u64, u64)>,
    clipped: Option<u64>,
}

impl Read for AsJson<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.json.len() {
            let Some(line) = self.lines.next_line()? else { return Ok(0) };
            self.json.clear();
            self.given = 0;
            if self.matcher.is_none_or(|matches| matches(line.text)) {
                if push_record(line.text, &mut self.json) {
                    if self.gives_lines {
                        self.json.pop();
                        write!(self.json, r#","{WHOLE_LINE}":"#)?;
                        json::push_quoted(line.text.trim_ascii_end(), &mut self.json);
                        self.json.push(b'}');
                    }
                    self.origins.add(self.made, line.offset);
                } else if !line.text.trim_ascii().is_empty() {
                    self.unpaired.get_or_insert((0, line.number)).0 += 1;
                }
            }
            self.clipped = self.clipped.or(line.clipped.then_some(line.number));
            self.json.push(b'\n');
            self.made += self.json.len() as u64;
        }
        let length = (&self.json[self.given..]).read(buffer)?;
        self.given += length;
        Ok(length)
    }
}
