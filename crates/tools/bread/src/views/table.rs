//! The views of one input. A new view is a module and a row of `VIEWS`.

use std::ops::RangeInclusive;

use bounded_base::view::{Result, Row, Sink};
use bounded_pattern::Pattern;

use super::input::Input;
use super::request::Request;
use super::{code, diff, errors, html, logs, matching, records};

struct View {
    applies: fn(&Request<'_>, &Input<'_>) -> bool,
    run: fn(&Request<'_>, &mut Input<'_>, &mut dyn Sink) -> Result<()>,
    /// The view applies `--match` itself. The rows of any other are filtered by their text.
    matches: bool,
}

/// The first that applies is run.
const VIEWS: &[View] = &[
    View { applies: errors::applies, run: errors::run, matches: false },
    View { applies: diff::applies, run: diff::run, matches: true },
    View { applies: records::applies, run: records::run, matches: true },
    View { applies: code::applies, run: code::run, matches: false },
    View { applies: html::applies, run: html::run, matches: false },
    View { applies: logs::applies, run: logs::run, matches: false },
    View { applies: |_, _| true, run: matching::run, matches: true },
];

/// Gives `sink` the rows of `input` that the request selects.
pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let view = VIEWS.iter().find(|view| (view.applies)(request, input));
    let view = view.expect("the last view applies to any input");
    let pattern = if view.matches { None } else { request.pattern.as_ref() };
    let (first, last) = input.target.span.lines().unwrap_or((1, u64::MAX));
    if pattern.is_none() && (first, last) == (1, u64::MAX) {
        return (view.run)(request, input, sink);
    }
    (view.run)(request, input, &mut Filter { sink, pattern, lines: first..=last })
}

/// Passes on the rows that match and lie in the target's range.
struct Filter<'a> {
    sink: &'a mut dyn Sink,
    pattern: Option<&'a Pattern>,
    lines: RangeInclusive<u64>,
}

impl Sink for Filter<'_> {
    fn row(&mut self, row: Row<'_>) -> Result<()> {
        let passes = row.line.is_none_or(|line| self.lines.contains(&line))
            && self.pattern.is_none_or(|pattern| pattern.is_match(row.text));
        if passes { self.sink.row(row) } else { Ok(()) }
    }

    fn header(&mut self, text: &[u8]) -> Result<()> {
        self.sink.header(text)
    }

    fn summary(&mut self, text: String) {
        self.sink.summary(text);
    }

    fn note(&mut self, text: String) {
        self.sink.note(text);
    }

    fn damage(&mut self, text: String) {
        self.sink.damage(text);
    }
}
