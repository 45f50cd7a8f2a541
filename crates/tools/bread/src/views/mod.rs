//! Views: whatever bread shows that is not the plain lines of a file.
//!
//! Most views turn one input into rows, and are listed in `table`. Those in `REPORTS` take over the
//! whole call, because they draw an overview or read all their inputs as one. Rows of either sort
//! reach the page through `paging`.

mod bookmark;
mod code;
mod count;
mod diff;
mod errors;
mod html;
mod input;
mod logs;
mod matching;
mod paging;
mod place;
mod records;
mod request;
mod rows;
mod table;
mod timed;

use bounded_base::{Exit, Result, escape};
use bounded_input::Goal;
use bounded_page::Page;
pub(crate) use request::Request;

use crate::sources::Sources;

/// A view of the whole call.
struct Report {
    applies: fn(&Request<'_>, &Sources<'_>, &Page) -> bool,
    show: fn(&Request<'_>, Sources<'_>, &mut Page) -> Result<Exit>,
}

/// The first that applies is shown.
const REPORTS: &[Report] = &[
    Report { applies: count::applies, show: count::show },
    Report { applies: errors::wants_report, show: errors::report },
    Report { applies: code::folder::applies, show: code::folder::show },
    Report { applies: code::symbols::applies, show: code::symbols::show },
    Report { applies: code::excerpts::applies, show: code::excerpts::show },
];

pub(crate) fn show(request: &Request<'_>, sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    let report = REPORTS.iter().find(|report| (report.applies)(request, &sources, page));
    report.map_or(each_input as _, |report| report.show)(request, sources, page)
}

/// The view of each input in turn.
fn each_input(request: &Request<'_>, sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    request.refuse_ranges(sources.targets)?;
    paging::show(request, sources, page, |sources, rows| {
        let named = sources.targets.len() > 1 || request.reading.verbose;
        let mut counts = Vec::new();
        for (index, target) in sources.targets.iter().enumerate() {
            if !rows.begin_input(index, target, named) {
                continue;
            }
            let before = rows.pager.seen();
            paging::read(request, sources, index, rows, |input, rows| {
                rows.tracker.seekable = input.region.is_some();
                input.restart = rows.tracker.goal.and_then(|goal| goal.restart);
                table::run(request, input, rows)
            })?;
            if let Some(line) = rows.end_of_head() {
                sources.give_back(index, Goal::newlines(line));
            }
            if rows.end().is_break() {
                break;
            }
            counts.push(format!("{} {}", escape::name(target.name()), rows.pager.seen() - before));
        }
        // The first file may fill the page, and the others must not pass unseen.
        if counts.len() > 1 && !rows.later_page && !rows.pager.fits(&rows.frame) {
            rows.frame.summary.insert(
                0,
                rows.pager.page().shorten(&format!("rows by file: {}", counts.join(", "))),
            );
        }
        Ok(())
    })
}
