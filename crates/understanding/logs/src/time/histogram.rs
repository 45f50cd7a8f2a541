//! Counts the entries of one or more logs by period.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};
use bounded_input::Peek;

use super::day::Day;
use super::selection::Selection;
use super::timeline::{Detail, Moment, Timeline};
use super::units::{DAY, SECOND};
use super::window::Window;

const MOST_PERIODS: usize = 1_000_000;
/// Periods are counted from a Monday, 1970-01-05, so that weeks start on one.
const ORIGIN: i128 = 4 * DAY;

/// Which lines to count.
pub type Matcher<'a> = &'a dyn Fn(&[u8]) -> bool;

#[derive(Clone, Default)]
pub struct Histogram {
    step: i128,
    /// By period since [`ORIGIN`], and apart for logs that write more or less of the date.
    counts: [BTreeMap<i64, u64>; 3],
    /// The month and the stand-in year of the first log that has no year.
    anchor: Option<(i8, i16)>,
    /// The first entry that has a zone. Those in other zones are moved to its clock.
    clock: Option<Moment>,
    moved: bool,
    continuing: u64,
    untimed: u64,
}

impl Histogram {
    pub fn new(step: Duration) -> Self {
        Self { step: step.as_nanos() as i128, ..Self::default() }
    }

    /// Counts a log's entries, or with a `matcher` its matching lines, each at the time of its entry.
    pub fn add(
        &mut self,
        input: &mut dyn Read,
        window: Option<&Window>,
        matcher: Option<Matcher<'_>>,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let mut input = Peek::new(input);
        // A log that has just been rotated is empty.
        if input.peek(1).is_empty() {
            return Ok(input.into_peeked().map(drop)?);
        }
        let (mut selection, mut lines) = match window {
            Some(window) => Selection::of_window(&mut input, window, sink)?,
            None => Selection::of_all_times(&mut input, sink)?,
        };
        let (detail, mut timeline) = (selection.detail(), self.timeline(&selection));
        // Most entries fall in the period of the one before, so that is counted here.
        let (mut period, mut span, mut count) = (None, 0..0, 0);
        let ending = loop {
            let line = match lines.next_line() {
                Ok(Some(line)) => line.text,
                end => break end.map(drop),
            };
            let stamp = selection.read(line);
            if let Some(moment) = stamp.and_then(|stamp| timeline.place(&stamp)) {
                let time = self.on_one_clock(moment) - ORIGIN;
                if !span.contains(&time) {
                    self.count(detail, period, std::mem::take(&mut count))?;
                    let start = time.div_euclid(self.step);
                    (period, span) =
                        (Some(start as i64), start * self.step..(start + 1) * self.step);
                }
            }
            if !selection.is_inside() || matcher.is_some_and(|matches| !matches(line)) {
                continue;
            }
            match period {
                _ if matcher.is_none() && line.trim_ascii().is_empty() => {}
                None => self.untimed += 1,
                Some(_) if stamp.is_some() || matcher.is_some() => count += 1,
                Some(_) => self.continuing += 1,
            }
        };
        self.count(detail, period, count)?;
        ending?;
        selection.finish(sink);
        Ok(())
    }

    /// Logs with no year are taken to start within six months of the first, in whatever order they come.
    fn timeline(&mut self, selection: &Selection) -> Timeline {
        let timeline = selection.timeline();
        let Some(Day { year: None, month, .. }) = selection.first_day() else { return timeline };
        // The February among those months then has a 29th.
        let (first, year) =
            *self.anchor.get_or_insert((month, if month <= 8 { 2000 } else { 1999 }));
        timeline
            .in_unknown_year(year + i16::from(month - first < -6) - i16::from(month - first > 6))
    }

    fn on_one_clock(&mut self, moment: Moment) -> i128 {
        if moment.offset.is_none() {
            return moment.wall;
        }
        let time = moment.on_clock_of(*self.clock.get_or_insert(moment));
        self.moved |= time != moment.wall;
        time
    }

    fn count(&mut self, detail: Detail, period: Option<i64>, count: u64) -> Result<()> {
        let (Some(period), 1..) = (period, count) else { return Ok(()) };
        *self.counts[detail as usize].entry(period).or_default() += count;
        if self.periods() > MOST_PERIODS as u64 {
            self.counts = Default::default();
            let fix = "count by a longer one, or narrow the time with --since and --until";
            return Err(Error::Invalid(format!("over {MOST_PERIODS} periods have entries; {fix}")));
        }
        Ok(())
    }

    pub fn periods(&self) -> u64 {
        self.counts.iter().map(|counts| counts.len() as u64).sum()
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.moved
            && let Some(clock) = self.clock
        {
            notes.push(format!(
                "entries differ in zone; all are counted in that of the first, {}",
                clock.spell(Detail::Full)
            ));
        }
        if self.step % DAY == 0 && ![DAY, 7 * DAY].contains(&self.step) {
            notes.push(format!(
                "each row is the first of {} days, which follow no calendar",
                self.step / DAY
            ));
        }
        if self.step == 7 * DAY && !self.counts[Detail::NoYear as usize].is_empty() {
            notes.push("the log has no year, so its weeks may not start on a Monday".into());
        }
        if self.continuing > 0 {
            notes.push(format!(
                "counting entries, not the {} continuing them",
                counted(self.continuing, "line")
            ));
        }
        if self.untimed > 0 {
            notes.push(format!(
                "not counted: {} before the first timestamp",
                counted(self.untimed, "line")
            ));
        }
        notes
    }

    /// Gives `take` the count and the start of each period that has entries, in time order.
    pub fn each<E>(
        self,
        mut take: impl FnMut(u64, &[u8]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let clock = match self.step {
            step if step % DAY == 0 => "",
            step if step % (60 * SECOND) == 0 => " %H:%M",
            step if step % SECOND == 0 => " %H:%M:%S",
            _ => " %H:%M:%S%.3f",
        };
        for detail in [Detail::NoDate, Detail::NoYear, Detail::Full] {
            let counts = &self.counts[detail as usize];
            let start = |period: i64| ORIGIN + i128::from(period) * self.step;
            let days = |end: Option<&i64>| end.map_or(0, |&period| start(period).div_euclid(DAY));
            let (first_day, last_day) =
                (days(counts.keys().next()), days(counts.keys().next_back()));
            for (period, &count) in counts {
                let date = match detail {
                    Detail::Full => "%Y-%m-%d".into(),
                    Detail::NoYear => "%b %-d".into(),
                    Detail::NoDate if first_day == last_day && !clock.is_empty() => String::new(),
                    Detail::NoDate => format!("day {}", days(Some(period)) - first_day + 1),
                };
                let moment = Moment { wall: start(*period), offset: None };
                take(count, moment.format(&(date + clock)).trim_start().as_bytes())?;
            }
        }
        Ok(())
    }
}
