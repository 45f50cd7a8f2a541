//! Follows a log line by line, and tells which lines are inside a window.

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};
use bounded_input::{Lines, Peek};

use super::day::{Day, Written};
use super::fields::name_of;
use super::layout::Layout;
use super::range::{Fit, fit, fit_whole, only_order};
use super::stamp::{Form, Stamp};
use super::survey::{Survey, survey};
use super::timeline::{Detail, Moment, Timeline};
use super::units::DAY;
use super::window::Window;

/// How much is read to find timestamps, or a date that tells day from month.
const WINDOW_SAMPLE: usize = 8 << 20;
/// A summary can do without times, so it looks less far.
const SUMMARY_SAMPLE: usize = 512 << 10;

type LogLines<'a> = Lines<Peek<&'a mut dyn Read>>;

/// The earliest and the latest of some moments.
#[derive(Clone, Copy, Default)]
struct Extent(Option<(Moment, Moment)>);

impl Extent {
    #[inline]
    fn include(&mut self, moment: Moment) {
        let (earliest, latest) = self.0.get_or_insert((moment, moment));
        if latest.is_before(moment) {
            *latest = moment;
        } else if moment.is_before(*earliest) {
            *earliest = moment;
        }
    }
}

pub(crate) struct Selection {
    layout: Layout,
    fit: Fit,
    /// Whether the latest entry is inside the window, and with it the lines that continue it.
    inside: bool,
    /// The latest line ends in a colon.
    introduces: bool,
    all: Extent,
    selected: Extent,
    lines_before_first: u64,
    has_text_before_first: bool,
    /// How many JSON records had no time, and the field that they lacked. A summary keeps them.
    undated: Option<(u64, String)>,
}

impl Selection {
    /// Selects the entries inside `window`, and notes what had to be assumed.
    pub fn of_window<'a>(
        input: &'a mut dyn Read,
        window: &Window,
        sink: &mut dyn Sink,
    ) -> Result<(Self, LogLines<'a>)> {
        let fix = "leave out --since and --until, and choose lines with --match or --tail";
        let (survey, input) = with_timestamps(input, fix, sink)?;
        let fit = fit(window, &survey).map_err(Error::Invalid)?;
        if !fit.assumed.is_empty() {
            sink.note(format!("{}: {}", fit.range.spell(fit.detail), fit.assumed.join("; ")));
        }
        Ok((Self::new(survey.layout, fit, false), Lines::new(input)))
    }

    /// Selects every line of a log whose times must be certain.
    pub fn of_all_times<'a>(
        input: &'a mut dyn Read,
        sink: &mut dyn Sink,
    ) -> Result<(Self, LogLines<'a>)> {
        let (survey, input) = with_timestamps(input, "count by a field, line or match", sink)?;
        only_order(&survey).map_err(Error::Invalid)?;
        let fit = fit_whole(&survey);
        Ok((Self::new(survey.layout, fit, true), Lines::new(input)))
    }

    /// Selects every line, to learn the time span. There is none if the log has no timestamps.
    pub fn of_all(input: &mut dyn Read) -> (Option<Self>, LogLines<'_>) {
        let mut input = Peek::new(input);
        let selection = survey(&mut input, SUMMARY_SAMPLE).map(|survey| {
            let fit = fit_whole(&survey);
            Self { undated: None, ..Self::new(survey.layout, fit, true) }
        });
        (selection, Lines::new(input))
    }

    fn new(layout: Layout, fit: Fit, inside: bool) -> Self {
        let (all, selected) = Default::default();
        Self {
            layout,
            fit,
            inside,
            introduces: false,
            all,
            selected,
            lines_before_first: 0,
            has_text_before_first: false,
            undated: Some(Default::default()),
        }
    }

    /// Takes the next line of the log.
    #[inline]
    pub fn admits(&mut self, line: &[u8]) -> bool {
        self.read(line);
        self.inside
    }

    /// The same, and gives the line's timestamp if it starts an entry.
    #[inline]
    pub fn read(&mut self, line: &[u8]) -> Option<Stamp> {
        let is_introduced =
            std::mem::replace(&mut self.introduces, line.trim_ascii_end().ends_with(b":"));
        let stamp = self.layout.stamp(line, is_introduced).filter(|stamp| !self.is_duration(stamp));
        let moment = stamp.as_ref().and_then(|stamp| self.fit.timeline.place(stamp));
        match moment {
            Some(moment) => {
                self.all.include(moment);
                self.inside = self.fit.range.holds(moment);
                if self.inside {
                    self.selected.include(moment);
                }
            }
            None if self.leaves_out_record(line) => self.inside = false,
            None if self.all.0.is_none() && !self.inside => {
                self.lines_before_first += 1;
                self.has_text_before_first |= !line.trim_ascii().is_empty();
            }
            None => {}
        }
        moment.and(stamp)
    }

    /// Whether this is like `00:00:05 elapsed`, in a log that has dates and is not near midnight.
    #[inline]
    fn is_duration(&self, stamp: &Stamp) -> bool {
        const HOUR: i128 = DAY / 24;
        stamp.form == Form::Time
            && stamp.time < HOUR
            && self.layout.has_dates()
            && (HOUR..DAY - 2 * HOUR).contains(&self.fit.timeline.time_of_day())
    }

    /// A record continues no other, so without a time it is in no window.
    fn leaves_out_record(&mut self, line: &[u8]) -> bool {
        let Some((field, (count, name))) =
            self.layout.field_of_record(line).zip(self.undated.as_mut())
        else {
            return false;
        };
        if *count == 0 {
            *name = name_of(field);
        }
        *count += 1;
        true
    }

    pub fn is_inside(&self) -> bool {
        self.inside
    }

    /// Whether a timestamp means the same whatever came before it.
    pub fn is_absolute(&self, stamp: &Stamp) -> bool {
        let has_year =
            matches!(stamp.date, Written::Epoch(_) | Written::Plain(Day { year: Some(_), .. }));
        has_year && self.fit.detail == Detail::Full
    }

    pub(super) fn detail(&self) -> Detail {
        self.fit.detail
    }

    /// The day of the first entry, as it is written.
    pub(super) fn first_day(&self) -> Option<Day> {
        self.fit.first_day
    }

    pub(super) fn timeline(&self) -> Timeline {
        self.fit.timeline.clone()
    }

    /// The earliest and latest times selected.
    pub fn span(&self) -> Option<String> {
        let span = self.spell(self.selected)?;
        Some(match &self.fit.doubt {
            Some(doubt) => format!("{span}, {doubt}"),
            None => span,
        })
    }

    fn spell(&self, extent: Extent) -> Option<String> {
        let (earliest, latest) = extent.0?;
        Some(format!("{} to {}", earliest.spell(self.fit.detail), latest.spell(self.fit.detail)))
    }

    /// Says what the window left out that the user may not expect.
    pub fn finish(&self, sink: &mut dyn Sink) {
        if let (None, Some(span)) = (self.selected.0, self.spell(self.all)) {
            let window = self.fit.range.spell(self.fit.detail);
            sink.note(format!("no entries {window}; the log runs from {span}"));
        }
        if let Some((count @ 1.., field)) = &self.undated {
            sink.note(format!(
                "left out {} with no date in field {field}",
                counted(*count, "record")
            ));
        }
        match self.lines_before_first {
            _ if !self.has_text_before_first => {}
            1 => sink.note("line 1 is before the first timestamp, so in no window".to_owned()),
            last => {
                sink.note(format!("lines 1-{last} are before the first timestamp, so in no window"))
            }
        }
    }
}

/// Surveys a log that must have timestamps. `fix` says what to do if it has none.
fn with_timestamps<'a>(
    input: &'a mut dyn Read,
    fix: &str,
    sink: &mut dyn Sink,
) -> Result<(Survey, Peek<&'a mut dyn Read>)> {
    let mut input = Peek::new(input);
    if let Some(survey) = survey(&mut input, WINDOW_SAMPLE) {
        if let Some(field) = survey.layout.unusual_field() {
            sink.note(format!("the times are those of the field {field}"));
        }
        return Ok((survey, input));
    }
    let place = if input.into_peeked()? < WINDOW_SAMPLE { "the input" } else { "the first 8 MiB" };
    Err(Error::Invalid(format!(
        "no timestamps in {place} (looked for ISO 8601, syslog, Apache, epoch and JSON fields); {fix}"
    )))
}
