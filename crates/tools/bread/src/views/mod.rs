//! Views: whatever bread shows that is not the plain lines of a file.
//!
//! Most views turn one input into rows, and are listed in `table`. Those in `REPORTS` take over the
//! whole call, because they draw an overview or read all their inputs as one. Rows of either sort
//! reach the page through `paging`.

mod code;
mod errors;
mod html;
mod input;
mod logs;
mod matching;
mod paging;
mod records;
mod request;
mod rows;
mod table;

use bounded_base::{Exit, Result};
use bounded_page::Page;
pub(crate) use request::Request;

use crate::sources::Sources;

/// A view of the whole call.
struct Report {
    applies: fn(&Request<'_>, &Sources<'_>, &Page) -> bool,
    show: fn(&Request<'_>, Sources<'_>, &mut Page) -> Result<Exit>,
}

/// The first that applies is shown.
const REPORTS: &[Report] = &[Report { applies: errors::wants_report, show: errors::report }];

pub(crate) fn show(request: &Request<'_>, sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    let report = REPORTS.iter().find(|report| (report.applies)(request, &sources, page));
    report.map_or(each_input as _, |report| report.show)(request, sources, page)
}

/// The view of each input in turn.
fn each_input(request: &Request<'_>, sources: Sources<'_>, page: &mut Page) -> Result<Exit> {
    request.refuse_ranges(sources.targets)?;
    paging::show(request, sources, page, |sources, rows| {
        for (index, target) in sources.targets.iter().enumerate() {
            rows.begin(target, sources.targets.len() > 1);
            paging::read(request, sources, index, rows, |input, rows| {
                table::run(request, input, rows)
            })?;
            if rows.end().is_break() {
                break;
            }
        }
        Ok(())
    })
}
