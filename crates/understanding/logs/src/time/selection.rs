//! Follows a log line by line, and tells which lines are inside a window.

use std::io::Read;

use bounded_base::view::{Error, Result, Sink};
use bounded_input::Lines;

use super::layout::Layout;
use super::lookahead::Lookahead;
use super::range::{Fit, fit, fit_whole};
use super::survey::survey;
use super::timeline::Moment;
use super::window::Window;

/// How much is read to find timestamps, or a date that tells day from month.
const WINDOW_SAMPLE: usize = 8 << 20;
/// A summary can do without times, so it looks less far.
const SUMMARY_SAMPLE: usize = 512 << 10;

type LogLines<'a> = Lines<Lookahead<'a>>;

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
    all: Extent,
    selected: Extent,
    lines_before_first: u64,
}

impl Selection {
    /// Selects the entries inside `window`, and notes what had to be assumed.
    pub fn of_window<'a>(
        input: &'a mut dyn Read,
        window: &Window,
        sink: &mut dyn Sink,
    ) -> Result<(Self, LogLines<'a>)> {
        let mut input = Lookahead::new(input);
        let Some(survey) = survey(&mut input, WINDOW_SAMPLE) else {
            let place =
                if input.into_peeked()? < WINDOW_SAMPLE { "the input" } else { "the first 8 MiB" };
            return Err(Error::Invalid(format!(
                "no timestamps in {place} (looked for ISO 8601, syslog, Apache, epoch and JSON \
                 fields); leave out --since and --until, and choose lines with --match or --tail"
            )));
        };
        let fit = fit(window, &survey).map_err(Error::Invalid)?;
        if !fit.assumed.is_empty() {
            sink.note(format!("{}: {}", fit.range.spell(fit.detail), fit.assumed.join("; ")));
        }
        Ok((Self::new(survey.layout, fit, false), Lines::new(input)))
    }

    /// Selects every line, to learn the time span. There is none if the log has no timestamps.
    pub fn of_all(input: &mut dyn Read) -> (Option<Self>, LogLines<'_>) {
        let mut input = Lookahead::new(input);
        let selection = survey(&mut input, SUMMARY_SAMPLE).map(|survey| {
            let fit = fit_whole(&survey);
            Self::new(survey.layout, fit, true)
        });
        (selection, Lines::new(input))
    }

    fn new(layout: Layout, fit: Fit, inside: bool) -> Self {
        let (all, selected) = Default::default();
        Self { layout, fit, inside, all, selected, lines_before_first: 0 }
    }

    /// Takes the next line of the log.
    #[inline]
    pub fn admits(&mut self, line: &[u8]) -> bool {
        match self.layout.stamp(line).and_then(|stamp| self.fit.timeline.place(&stamp)) {
            Some(moment) => {
                self.all.include(moment);
                self.inside = self.fit.range.holds(moment);
                if self.inside {
                    self.selected.include(moment);
                }
            }
            None if self.all.0.is_none() && !self.inside => self.lines_before_first += 1,
            None => {}
        }
        self.inside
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
        match self.lines_before_first {
            0 => {}
            1 => sink.note("line 1 is before the first timestamp, so in no window".to_owned()),
            last => {
                sink.note(format!("lines 1-{last} are before the first timestamp, so in no window"))
            }
        }
    }
}
