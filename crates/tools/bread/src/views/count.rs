//! `--count-by`: one count over all the inputs, of whatever the other flags select.

use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use bounded_base::view::{self, Given, Row, Sink, relay};
use bounded_base::{Error, Exit, Result, Sort, counted, escape};
use bounded_counting::{Batch, Counter};
use bounded_documents::{Heading, RowLines, without_needless_escapes};
use bounded_input::{Feed, Lines, Peek};
use bounded_logs::Histogram;
use bounded_page::Page;
use bounded_parallel::PerThread;
use bounded_pattern::Pattern;

use super::input::Input;
use super::matching::Search;
use super::request::{Request, no_ranges};
use super::rows::Rows;
use super::{paging, records, table, timed};
use crate::kinds::SAMPLE;
use crate::sources::Sources;
use crate::span::Span;

pub(super) fn applies(request: &Request<'_>, _: &Sources<'_>, _: &Page) -> bool {
    request.view.count_by.is_some()
}

pub(super) fn show(request: &Request<'_>, sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    request.refuse_ranges(sources.targets)?;
    if let Some(target) = sources.targets.iter().find(|target| target.location.is_some()) {
        return Err(Error::about(
            target.name(),
            "--count-by takes one range at most; pipe the rest in",
        ));
    }
    let name = request.view.count_by.as_deref().unwrap_or_default();
    paging::show(request, sources, page, |sources, rows| {
        let mut count = None;
        for index in 0..sources.targets.len() {
            paging::read(request, sources, index, rows, |input, rows| {
                // The first input settles what the key means, so that all are counted alike.
                let count = match &mut count {
                    Some(count) => count,
                    None => count.insert(Count::new(name, request, input)?),
                };
                count.add(request, input, rows)
            })?;
        }
        if let Some(count) = count {
            count.show(rows);
        }
        Ok(())
    })
}

enum Count<'a> {
    Values(Key<'a>, Counter),
    Times(Histogram),
}

#[derive(Clone)]
enum Key<'a> {
    Field(&'a str),
    Line,
    /// Each `--match`, compiled to tell its first group.
    Match(Vec<Pattern>),
}

impl<'a> Count<'a> {
    fn new(name: &'a str, request: &Request<'_>, input: &Input<'_>) -> view::Result<Self> {
        let invalid = |error: Error| view::Error::Invalid(error.message);
        let patterns = &request.view.patterns;
        let word = name.strip_prefix(':').unwrap_or(name);
        let step = request.view.period();
        let is_reserved = matches!(word, "line" | "match") || step.is_some();
        let key = match (word, step) {
            _ if !is_reserved || word == name && records::has_field(request, input, name) => {
                Key::Field(name)
            }
            (_, Some(step)) if step >= Duration::from_millis(1) => {
                return Ok(Self::Times(Histogram::new(step)));
            }
            (_, Some(_)) => return Err(invalid(Error::new("--count-by needs 1ms or more"))),
            ("line", _) => Key::Line,
            _ if patterns.is_empty() => {
                return Err(invalid(Error::new("--count-by match needs --match REGEX")));
            }
            _ => {
                let compiled = patterns.iter().map(|each| Pattern::with_group(each.as_bytes()));
                Key::Match(compiled.collect::<Result<_>>().map_err(invalid)?)
            }
        };
        Ok(Self::Values(key, Counter::default()))
    }

    fn add(
        &mut self,
        request: &Request<'_>,
        input: &mut Input<'_>,
        remarks: &mut dyn Sink,
    ) -> view::Result<()> {
        let view = request.view;
        let pattern = request.pattern.as_ref();
        let has_own_rows = view.transforms() || view.errors || input.target.span != Span::Whole;
        match self {
            Self::Times(histogram) if !has_own_rows && !timed::is_tree(input) => {
                let (heading, kind) = (timed::heading(input), input.kind);
                let matcher = |line: &[u8]| {
                    timed::original(heading.as_ref(), line)
                        .is_some_and(|line| request.line_passes(kind, line))
                };
                let (window, matcher) = (request.window.as_ref(), pattern.map(|_| &matcher as _));
                timed::as_log(input, heading.as_ref(), RowLines::Joined, remarks, |log, remarks| {
                    histogram.add(log, window, matcher, remarks)
                })
            }
            Self::Times(histogram) => count_rows_by_time(histogram, request, input, remarks),
            Self::Values(Key::Field(_), _) if input.target.span != Span::Whole => {
                Err(view::Error::Invalid(no_ranges().message))
            }
            Self::Values(Key::Field(name), counter) => {
                let take = |value: &[u8], times| counter.add(value, times);
                records::select(request, Some(name), input, &mut values(remarks, take))
            }
            Self::Values(key, counter) if has_own_rows || view.has_window() => {
                let take = |text: &[u8], times| {
                    if times > 0 {
                        key.each_value(text, |it| counter.add(it, times));
                    }
                };
                table::run(request, input, &mut values(remarks, take))?;
                key.check()
            }
            Self::Values(key, counter) => {
                let deadline = input.deadline;
                let unescapes = input.kind.is_json() && pattern.is_some();
                let copies = PerThread::new((key.clone(), pattern.cloned()));
                let inspect = |block: &[u8]| {
                    deadline.check()?;
                    let (key, pattern) = &*copies.get();
                    let block =
                        &if unescapes { without_needless_escapes(block) } else { block.into() };
                    let search =
                        pattern.as_ref().map(|pattern| Search { request, pattern, deadline });
                    let values = search.map(|search| key.values_in(block, search)).transpose()?;
                    Ok::<_, io::Error>((Batch::of(values.as_deref().unwrap_or(block)), values))
                };
                input.each_chunk(0, inspect, |chunk, found| {
                    let (batch, values) = found?;
                    if chunk.clipped {
                        remarks.damage(CLIPPED.into());
                    }
                    batch.add_to(counter, values.as_deref().unwrap_or(chunk.bytes));
                    Ok(())
                })?;
                key.check()
            }
        }
    }

    fn show(self, rows: &mut Rows<'_>) {
        if let Self::Values(_, counter) = &self
            && counter.shortfall() > 0
        {
            rows.frame.uncounted = true;
            rows.frame.notes.insert(0, format!(
                "counts are not exact past {} distinct values or {} MiB of them: each is at least \
                 as shown and at most {} more, and values as rare as that may be missing",
                Counter::MOST_VALUES,
                Counter::MOST_BYTES >> 20,
                counter.shortfall(),
            ));
        }
        if let Self::Times(histogram) = &self {
            histogram.notes().into_iter().for_each(|note| rows.note(note));
        }
        let mut left = match &self {
            Self::Values(_, counter) => counter.distinct(),
            Self::Times(histogram) => histogram.periods(),
        };
        let by_frequency = matches!(self, Self::Values(..));
        let mut tie: Option<Tie> = None;
        let take = |count: u64, text: &[u8]| {
            match &mut tie {
                Some(tie) if tie.count == count => {
                    tie.add(text);
                    return Ok(());
                }
                Some(_) => return Err(view::Error::Satisfied),
                None if rows.counted(left) => return Err(view::Error::Satisfied),
                None => left -= 1,
            }
            let label = &format!("{count} ");
            match rows.row(Row { label, text, count: Some(count), ..Row::default() }) {
                Err(view::Error::Satisfied) if by_frequency && rows.head_is_met() => {
                    tie = Some(Tie { count, ..Tie::default() });
                    Ok(())
                }
                outcome => outcome,
            }
        };
        let ending = match self {
            Self::Values(_, counter) => counter.each(take),
            Self::Times(histogram) => histogram.each(take),
        };
        tie.and_then(Tie::note).into_iter().for_each(|note| rows.note(note));
        if let Err(view::Error::Io(error)) = ending {
            rows.damage(bounded_base::cause(&error));
        }
    }
}

/// The values that `--head` leaves out although they have the count of its last row.
#[derive(Default)]
struct Tie {
    count: u64,
    values: u64,
    first: Vec<String>,
}

impl Tie {
    fn add(&mut self, value: &[u8]) {
        const MOST_NAMED: usize = 5;
        self.values += 1;
        if self.first.len() < MOST_NAMED {
            self.first.push(escape::shorten(&escape::line(escape::clip(value, 200)), 60));
        }
    }

    fn note(self) -> Option<String> {
        let Self { count, values, first } = self;
        let more = if values > first.len() as u64 { ", …" } else { "" };
        let names = first.join(", ");
        (values > 0).then(|| {
            format!(
                "--head leaves out {} with a count of {count}: {names}{more}",
                counted(values, "value")
            )
        })
    }
}

const CLIPPED: &str = "a value of over 16 MiB is counted by its first 16 MiB";

impl Key<'_> {
    #[inline]
    fn each_value(&self, line: &[u8], mut take: impl FnMut(&[u8])) {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        match self {
            Self::Match(patterns) if patterns.len() == 1 => {
                patterns[0].groups(line).for_each(|group| take(&line[group]));
            }
            Self::Match(patterns) => {
                // What two patterns find in the same place occurs only once.
                let mut groups: Vec<_> = patterns.iter().flat_map(|it| it.groups(line)).collect();
                groups.order_by_key(|group| (group.start, group.end));
                groups.dedup();
                groups.into_iter().for_each(|group| take(&line[group]));
            }
            _ => take(line),
        }
    }

    /// The values of the lines of `block` that match, each on a line.
    fn values_in(&self, block: &[u8], search: Search<'_>) -> io::Result<Vec<u8>> {
        let mut values = Vec::new();
        let mut add = |value: &[u8]| {
            values.extend_from_slice(value);
            values.push(b'\n');
        };
        match self {
            Self::Match(patterns) if patterns.len() == 1 && patterns[0].takes_block(block) => {
                let found = patterns[0].groups(block).map(|group| add(&block[group])).count();
                search
                    .request
                    .check_doubts(block, |other| patterns[0].groups(other).count() > found);
            }
            _ => _ = search.first_pass(block, |line| self.each_value(&block[line], &mut add))?,
        }
        Ok(values)
    }

    fn check(&self) -> view::Result<()> {
        let Self::Match(patterns) = self else { return Ok(()) };
        let failure = patterns.iter().find_map(Pattern::failure);
        failure.map_or(Ok(()), |error| Err(view::Error::Invalid(error.message)))
    }
}

/// A sink that gives `take` the text and the count of each row, and passes remarks on. A header
/// comes with a count of 0.
fn values(remarks: &mut dyn Sink, mut take: impl FnMut(&[u8], u64) + Send) -> impl Sink {
    // The pieces so far of a long row.
    let mut pieces = Vec::new();
    relay(remarks, move |given, remarks| {
        let row = match given {
            Given::Header(text) => Row { text, count: Some(0), ..Row::default() },
            Given::Row(row) => row,
        };
        let kept = escape::clip(row.text, Lines::<&[u8]>::LONGEST - pieces.len());
        if !row.continues && kept.len() < row.text.len() {
            remarks.damage(CLIPPED.into());
        }
        if row.continues || !pieces.is_empty() {
            pieces.extend_from_slice(kept);
        }
        if !row.continues {
            take(if pieces.is_empty() { kept } else { &pieces }, row.count.unwrap_or(1));
            pieces.clear();
        }
        Ok(())
    })
}

/// Counts the rows of a view by their times, as a log of their own.
fn count_rows_by_time(
    histogram: &mut Histogram,
    request: &Request<'_>,
    input: &mut Input<'_>,
    remarks: &mut dyn Sink,
) -> view::Result<()> {
    let (mut counting, format) = (histogram.clone(), records::format(request, input));
    let is_table = request.view.selects_records() && Heading::of(input.start(), format).is_some();
    let mut feed = Feed::new(move |selected| {
        let (mut selected, mut remarks) = (Peek::new(selected), view::Collected::default());
        let heading = is_table.then(|| Heading::of(selected.peek(SAMPLE), format)).flatten();
        let count = |log: &mut dyn Read, sink: &mut dyn Sink| counting.add(log, None, None, sink);
        let counted =
            timed::as_log(&mut selected, heading.as_ref(), RowLines::Joined, &mut remarks, count);
        (counted, counting, remarks.notes)
    });
    let (are_records, mut undated) = (request.view.selects_records() || timed::is_tree(input), 0);
    let take = |text: &[u8], times| match times {
        1.. if are_records && !bounded_logs::has_timestamp(text) => undated += 1,
        _ => [text, b"\n"].into_iter().for_each(|part| feed.push(part)),
    };
    let select = if timed::is_tree(input) && input.target.span == Span::Whole {
        records::run
    } else {
        table::run
    };
    let selected = select(request, input, &mut values(remarks, take));
    let (outcome, notes);
    (outcome, *histogram, notes) = feed.finish()?;
    let left_out =
        (undated > 0).then(|| format!("left out {} with no date", counted(undated, "record")));
    notes.into_iter().chain(left_out).for_each(|note| remarks.note(note));
    selected.and(outcome)
}
