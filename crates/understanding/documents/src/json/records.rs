//! Finds the records in the selected values, and gives the rows that the filter makes of them.

use bounded_base::view::{Error, Result, Sink};

use super::filter::Filter;
use super::path::Trail;
use super::scanner::Scanner;
use super::shape::Shapes;
use super::show;
use super::source::Origin;
use super::types::JsonType;
use super::walk::each_child;
use crate::blocks::{self, Strings};
use crate::query::{Part, Query};

/// Rows wait until every field has been seen, so that a typo gives an error and not a page of `{}`.
const MOST_WAITING: usize = 4 << 20;

pub struct Records<'a> {
    pub filter: Filter<'a>,
    output: Output,
    /// The rows are records, which may need a label, and not values to be counted.
    gives_records: bool,
    /// The records were the elements of a selected array.
    pub were_elements: bool,
    /// Up to this offset, the lines are known not to be one sound record each.
    irregular_until: u64,
}

enum Output {
    Waiting { rows: Vec<(String, Vec<u8>, Trail, u64)>, bytes: usize },
    Rows,
    Summary(Box<Shapes>),
}

/// What a piece of JSON Lines gave. Its lines count from 0.
struct Batch<'a> {
    filter: Filter<'a>,
    rows: Strings,
    /// The line of each row, and the offset of that line if the row is the first from it.
    row_lines: Vec<(u64, Option<u64>)>,
    lines: u64,
}

impl<'a> Records<'a> {
    pub fn new(query: &Query<'a>) -> Result<Self> {
        let gives_records = query.values_of.is_none();
        let output = match query.summary && gives_records {
            true => Output::Summary(Box::default()),
            false => Output::Waiting { rows: Vec::new(), bytes: 0 },
        };
        let mut filter = Filter::new(query)?;
        if matches!(query.part, Part::From { .. }) {
            filter.picker.trust_names();
        }
        Ok(Self { filter, output, gives_records, were_elements: false, irregular_until: 0 })
    }

    /// Reads a selected value: a record, or an array of them.
    pub fn read(
        &mut self,
        scanner: &mut Scanner,
        trail: &mut Trail,
        origin: Origin,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let is_array = scanner.next_type()? == JsonType::Array;
        let are_elements = is_array && (origin.alone || !self.filter.picker.reads_arrays());
        self.were_elements |= are_elements;
        let mut record = |scanner: &mut Scanner, trail: &mut Trail, _: Option<&str>| {
            scanner.next_type()?;
            let (line, is_labelled) = (scanner.line(), trail.is_keyed && self.gives_records);
            self.filter.apply(scanner, |text, picker| {
                let label = is_labelled.then(|| show::label(trail, line, origin.of_records));
                let row = (&label.unwrap_or_default()[..], text, &*trail, line);
                self.output.give(row, picker.has_seen_all(), sink)
            })
        };
        if are_elements {
            each_child(scanner, trail, record).map(drop)
        } else {
            record(scanner, trail, None)
        }
    }

    /// Reads on through JSON Lines on all cores, for as long as each line is a sound record.
    /// Returns how many records that was.
    pub fn read_lines(
        &mut self,
        scanner: &mut Scanner,
        has_offsets: bool,
        sink: &mut dyn Sink,
    ) -> Result<u64> {
        let before = self.filter.read;
        while self.filter.picker.has_seen_all() && scanner.offset() >= self.irregular_until {
            let (start, block) = (scanner.offset(), scanner.lines_ahead()?);
            let (end, is_blank) = (start + block.len() as u64, block.trim_ascii().is_empty());
            let filter = &self.filter;
            let batches = bounded_parallel::map(blocks::pieces(block, blocks::line_end), |piece| {
                Batch::of(piece, filter).map(|batch| (batch, piece.len()))
            });
            for (batch, length) in batches.into_iter().map_while(|batch| batch) {
                let trail = Trail::default();
                for (text, (line, start)) in batch.rows.iter().zip(batch.row_lines) {
                    let line = scanner.line() + line;
                    if has_offsets {
                        trail.restart.set(start.map(|start| (line, scanner.offset() + start)));
                    }
                    self.output.give(("", text, &trail, line), true, sink)?;
                }
                self.filter.merge(batch.filter);
                scanner.pass_lines(batch.lines, length);
            }
            if scanner.offset() < end || is_blank {
                self.irregular_until = end + 1;
            }
        }
        Ok(self.filter.read - before)
    }

    /// Shows the rows that wait, when the view ends before the fields could be checked.
    pub fn release(&mut self, sink: &mut dyn Sink) -> Result<()> {
        self.output.release(sink)
    }

    /// Gives the shapes of the records that passed, if a summary was asked for. `root` is their path.
    pub fn finish(mut self, root: &Trail, sink: &mut dyn Sink) -> Result<Option<Shapes>> {
        if self.filter.read == 0 {
            sink.note("there are no records".into());
            return Ok(None);
        }
        let fix = (self.filter.read == 1 && !self.were_elements).then(|| match root.as_str() {
            "" | "." => "--path chooses the records, as in --path '.items[]' or '.[]'".into(),
            _ => format!("--path '{}[]' takes its members for records", root.describe()),
        });
        match (self.filter.picker.unknown_field(), fix) {
            (Some(message), Some(fix)) => return Err(Error::Invalid(format!("{message}; {fix}"))),
            (Some(message), None) => return Err(Error::Invalid(message)),
            (None, Some(fix)) if self.filter.picker.fields.is_empty() => {
                sink.note(format!("this is a single record; {fix}"));
            }
            (None, _) => {}
        }
        self.release(sink)?;
        self.filter.report(sink);
        Ok(match self.output {
            Output::Summary(shapes) if self.filter.passed > 0 => Some(*shapes),
            _ => None,
        })
    }
}

impl<'a> Batch<'a> {
    /// `None` unless the piece is whole objects, each at the end of a line. The stream deals with
    /// anything else, since it can tell what comes before and after.
    fn of(piece: &[u8], filter: &Filter<'a>) -> Option<Self> {
        if piece.len() > 8 * blocks::PIECE {
            return None;
        }
        let (mut filter, mut rows, mut row_lines) = (filter.fork(), Strings::default(), Vec::new());
        let mut scanner = Scanner::over(piece.into(), 0);
        while let Some(first) = scanner.peek().ok()? {
            let (line, mut start) = (scanner.line(), scanner.line_start());
            let outcome = filter.apply(&mut scanner, |text, _| {
                rows.push(text);
                row_lines.push((line, start.take().map(|(_, offset)| offset)));
                Ok(())
            });
            if first != b'{' || outcome.is_err() || !scanner.is_at_line_end() {
                return None;
            }
        }
        let lines = scanner.line();
        scanner.open_comment.is_none().then_some(Self { filter, rows, row_lines, lines })
    }
}

impl Output {
    #[inline]
    fn give(
        &mut self,
        (label, text, trail, line): (&str, &[u8], &Trail, u64),
        are_fields_known: bool,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        match self {
            Self::Summary(shapes) => return shapes.add(&mut Scanner::over(text.into(), line)),
            Self::Waiting { rows, bytes } => {
                *bytes += label.len() + text.len() + trail.as_str().len() + 100;
                if !are_fields_known && *bytes <= MOST_WAITING {
                    rows.push((label.into(), text.into(), trail.clone(), line));
                    trail.restart.take();
                    return Ok(());
                }
                self.release(sink)?;
            }
            Self::Rows => {}
        }
        show::row(sink, label, text, trail, line)
    }

    fn release(&mut self, sink: &mut dyn Sink) -> Result<()> {
        if let Self::Waiting { rows, .. } = self {
            let rows = std::mem::take(rows);
            *self = Self::Rows;
            for (label, text, trail, line) in rows {
                show::row(sink, &label, &text, &trail, line)?;
            }
        }
        Ok(())
    }
}
