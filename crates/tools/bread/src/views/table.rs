//! The views of one input. A new view is a module and a row of `VIEWS`.

use bounded_base::view::{Given, Result, Sink, relay};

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
    let filters = !view.matches && request.pattern.is_some();
    let (first, last) = input.target.span.lines().unwrap_or((1, u64::MAX));
    if !filters && (first, last) == (1, u64::MAX) {
        return (view.run)(request, input, sink);
    }
    let kind = input.kind;
    let mut filter = relay(sink, |given, sink| match given {
        Given::Header(text) => sink.header(text),
        Given::Row(row) if row.line.is_some_and(|line| line < first || line > last) => Ok(()),
        Given::Row(row) if filters && !request.line_passes(kind, row.text) => Ok(()),
        Given::Row(row) => sink.row(row),
    });
    (view.run)(request, input, &mut filter)
}
