//! The plain read: the lines of files, a page at a time.
//!
//! The result is a row of parts. With a share of K files, parts 0 to K-1 are their starts; the
//! part K+i is whatever is left of target i.

mod cursor;
mod ends;
mod excerpt;
mod first_page;
mod reader;
mod seek;
mod stream;

use bounded_base::{Error, Exit, Result};
use bounded_page::{Page, Pager};

pub(crate) use self::excerpt::LineFormat;
use self::reader::Reader;
use crate::args::Reading;
use crate::kinds::InputKind;
use crate::sources::Sources;

pub(crate) fn show(
    sources: Sources<'_>,
    format: LineFormat<'_>,
    reading: &Reading,
    page: &mut Page,
) -> Result<Exit> {
    let numbers = reading.number || page.style().json;
    // A tail or a byte range counts its lines in one of two ways, and a cursor is of one of them.
    let spans = sources
        .targets
        .iter()
        .map(|target| (target.span, numbers && target.span.lines().is_none()));
    let mut cursor = page.resume((reading, spans.collect::<Vec<_>>()))?;
    let mut reader = Reader::new(sources, format, numbers);
    let first_page = cursor.is_none() && !page.is_unlimited();
    let resumed = cursor.as_mut().map(|cursor| {
        reader.resume(cursor).ok_or_else(|| page.stale("the file changed there, or is gone"))
    });
    let (place, starts) = resumed.transpose()?.unwrap_or_default();
    let hints = page.hints();
    let mut pager = Pager::new(page, cursor.map(|cursor| cursor.progress));
    let mut overview = None;
    if first_page {
        overview = reader.first_page(&mut pager);
    } else {
        reader.go_on(&mut pager, place, &starts);
    }
    if reader.opened == 0 && reader.frame.errors.len() == 1 && reader.sources.targets.len() == 1 {
        reader.sources.again(false, &mut reader.frame);
        return Err(Error::new(reader.frame.errors.remove(0)));
    }
    let cut = !pager.fits(&reader.frame) && !pager.falls_short();
    let again = reader.sources.again(cut, &mut reader.frame);
    if let (Some(view), Some(command)) =
        (reader.kind.and_then(InputKind::best_view), &again.command)
    {
        let whole_file =
            command.clone().without(&["head", "tail", "bytes", "number", "raw", "expect"]);
        reader.frame.narrow.push(whole_file.with(view).on([&again.targets[0].path]));
    }
    let mut frame = std::mem::take(&mut reader.frame);
    if let Some((start, ending)) = overview
        && cut
    {
        frame.total = reader.end.lines();
        frame.next = again.command.clone().map(Into::into);
        // Half of an input would be described as if it were the whole.
        if !frame.uncounted
            && let Some(overview) = reader.examiner.finish()
        {
            let reader = again.command.map(|command| command.without(&["number", "expect"]));
            return Ok(overview.show(pager.page(), &frame, reader.as_ref(), format.numbered));
        }
        return Ok(ends::show(pager.page(), reader.format, &start, &ending, &frame));
    }
    Ok(pager.finish(frame, |cut, frame| reader.describe(cut, &again, hints, frame)))
}
