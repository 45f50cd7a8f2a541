//! The `--summary` view of a log.
//!
//! Every line gets a `fingerprint`. A new fingerprint gets a `template`: the words after its
//! `header`. The `table` counts lines by template, `merge` joins the templates that differ in a
//! value, and `order` decides what a reader sees first. A pattern's `example` marks what varies, which
//! `numbers` watches for. A `stencil` is a shortcut for lines that each have a new word.

mod example;
mod excerpt;
mod fingerprint;
mod header;
mod merge;
mod numbers;
mod order;
mod pattern;
mod severity;
mod stencil;
mod table;
mod template;
mod token;

use std::io::{self, Read};

use bounded_base::counted;
use bounded_base::view::{Result, Row, Sink};
use bounded_input::{Feed, Line, Lines};

use self::excerpt::excerpt;
use self::order::reading_order;
use self::table::Table;
use crate::level::Level;
use crate::time::{Selection, Window};

/// How much of the first and the last line is shown.
const EDGE_BYTES: usize = 160;

/// Describes a log, or the part of it inside a window: some facts, then a row for each pattern
/// with its first line and its count. If reading fails, it describes what was read.
pub fn summarize(input: &mut dyn Read, window: Option<&Window>, sink: &mut dyn Sink) -> Result<()> {
    let Some(window) = window else { return summarize_all(input, sink) };
    let (mut selection, lines) = Selection::of_window(input, window, sink)?;
    let mut tally = Tally::default();
    let ending = each_line(lines, |line| {
        if selection.admits(line.text) {
            tally.add(line);
        }
    });
    if ending.is_ok() {
        selection.finish(sink);
    }
    tally.report(selection.span(), ending.is_ok(), sink)?;
    Ok(ending?)
}

/// Every line is wanted, so one thread groups the lines while this one reads their times.
fn summarize_all(input: &mut dyn Read, sink: &mut dyn Sink) -> Result<()> {
    let mut feed = Feed::new(|copy| {
        let mut tally = Tally::default();
        each_line(Lines::new(copy), |line| tally.add(line)).map(|()| tally)
    });
    let mut input = feed.copying(input);
    let (mut selection, lines) = Selection::of_all(&mut input);
    let ending =
        each_line(lines, |line| selection.iter_mut().for_each(|it| _ = it.read(line.text)));
    let span = selection.and_then(|selection| selection.span());
    feed.finish()??.report(span, ending.is_ok(), sink)?;
    Ok(ending?)
}

fn each_line(mut lines: Lines<impl Read>, mut take: impl FnMut(Line<'_>)) -> io::Result<()> {
    while let Some(line) = lines.next_line()? {
        take(line);
    }
    Ok(())
}

#[derive(Default)]
struct Tally {
    table: Table,
    lines: u64,
    /// The number and the start of the first and the last line that are not blank.
    first: Option<(u64, Vec<u8>)>,
    last: (u64, Vec<u8>),
}

impl Tally {
    #[inline]
    fn add(&mut self, line: Line<'_>) {
        self.lines += 1;
        let text = line.text.trim_ascii_end();
        self.table.add(text, line.number);
        if !text.is_empty() {
            self.last.0 = line.number;
            self.last.1.clear();
            // Colour codes take room that they will not have in the excerpt.
            self.last.1.extend_from_slice(&text[..text.len().min(4 * EDGE_BYTES)]);
            self.first.get_or_insert_with(|| self.last.clone());
        }
    }

    /// The facts come in order of importance, as a small page drops the later ones.
    fn report(mut self, span: Option<String>, complete: bool, sink: &mut dyn Sink) -> Result<()> {
        let patterns = self.table.finish();
        let at_least = |exact: bool| if exact { "" } else { "at least " };
        let dropped = self.table.dropped();
        sink.summary(format!(
            "{}{} in {}{}; each row is COUNTx FIRST-LINE:example, and «this» varies",
            at_least(complete),
            counted(self.lines, "line"),
            at_least(dropped == 0),
            counted(patterns.len() as u64, "pattern"),
        ));
        if dropped > 0 {
            sink.summary(format!(
                "counts are not exact: too many patterns to keep, so {dropped} lines are in no row"
            ));
        }
        if let Some(span) = span {
            sink.summary(format!("time: {span}"));
        }
        let mut levels: Vec<String> = (Level::GRAVEST_FIRST.into_iter())
            .filter(|&level| self.table.lines_at(level) > 0)
            .map(|level| format!("{} {}", self.table.lines_at(level), level.name()))
            .collect();
        if !levels.is_empty() {
            let declared: u64 =
                Level::GRAVEST_FIRST.map(|level| self.table.lines_at(level)).iter().sum();
            levels.extend(
                (declared < self.lines).then(|| format!("{} with none", self.lines - declared)),
            );
            sink.summary(format!("levels: {}", levels.join(", ")));
        }
        if let Some(first) = &self.first {
            for (edge, (number, text)) in [("first", first), ("last", &self.last)] {
                let text = excerpt(text, EDGE_BYTES);
                sink.summary(format!("{edge}: {number}:{}", String::from_utf8_lossy(&text)));
            }
        }
        reading_order(&patterns).into_iter().try_for_each(|pattern| {
            sink.row(Row {
                label: &format!("{}x {}:", pattern.count, pattern.first_line),
                text: &pattern.example.marked(),
                line: Some(pattern.first_line),
                count: Some(pattern.count),
                ..Row::default()
            })
        })
    }
}
