//! Makes a page of a view's rows: reads the cursor, runs the view, and words the notices.

use std::os::unix::ffi::OsStrExt;

use bounded_base::{Exit, Result, escape, view};
use bounded_page::{Command, Page, Pager, Progress};
use bounded_pattern::as_operators;

use super::bookmark::{Bookmark, Change, Lengths};
use super::input::Input;
use super::place::RowPlace;
use super::request::Request;
use super::rows::Rows;
use crate::args::{Tail, View};
use crate::kinds::InputKind;
use crate::sources::Sources;
use crate::span::Span;

/// Shows a page of the rows that `produce` gives. It must give the same rows each time that it runs.
pub(super) fn show<'t>(
    request: &Request<'_>,
    mut sources: Sources<'t>,
    page: &mut Page,
    produce: impl FnOnce(&mut Sources<'t>, &mut Rows<'_>) -> Result<()>,
) -> Result<Exit> {
    let Request { view, reading, .. } = *request;
    let cursor =
        page.resume::<Bookmark>((reading, View { since: None, until: None, ..view.clone() }))?;
    let hints = page.hints();
    let pager = Pager::new(page, cursor.as_ref().map(|cursor| cursor.progress));
    let bookmark = cursor.map(|cursor| cursor.place);
    let mut rows = Rows::new(request, pager, bookmark.as_ref().map(|bookmark| bookmark.place));
    let change =
        bookmark.as_ref().map_or(Change::Lengths, |bookmark| bookmark.resume(&mut sources));
    match change {
        Change::None => {}
        Change::Ignored => {
            rows.frame.note("the input has grown; these pages leave out what was added")
        }
        Change::Lengths => rows.pager.count_again(),
        Change::Content => {
            return Err(rows.pager.page().stale("the file changed there, or is gone"));
        }
    }
    if let Err(error) = produce(&mut sources, &mut rows) {
        sources.again(false, &mut rows.frame);
        return Err(error);
    }
    let _ = rows.end();
    if rows.stale || (rows.tracker.goal.is_some() && rows.frame.errors.is_empty()) {
        return Err(rows.pager.page().stale("the rows before it changed"));
    }

    let Rows { mut pager, mut frame, contents, overview, are_filtered, .. } = rows;
    if let Some(error) = request.pattern.as_ref().and_then(|pattern| pattern.failure())
        && frame.errors.is_empty()
    {
        frame.error(error);
    }
    let wants_none = reading.head == Some(0) || reading.tail == Some(Tail::Last(0));
    if are_filtered && pager.seen() == 0 && !wants_none {
        frame.exit = Exit::NO_MATCH;
        if request.pattern.is_some() && frame.errors.is_empty() && frame.notes.is_empty() {
            let names: Vec<_> =
                view.patterns.iter().map(|each| escape::name(each.as_bytes())).collect();
            let skipped = matches!(reading.tail, Some(Tail::From(2..)));
            let which = if skipped { "too few rows match" } else { "no row matches" };
            frame.note(format!("{which} {}", names.join(" or ")));
        }
        frame.notes.extend(view.patterns.iter().find_map(|each| as_operators(each.as_bytes())));
    }
    let again = sources.again(!pager.fits(&frame) && !pager.falls_short(), &mut frame);
    let command = again.command.map(|command| with_fixed_times(request, command));
    let has_summary = (view.has_window() || view.selects_records())
        && sources.targets.iter().all(|target| target.span == Span::Whole);
    if has_summary && !view.aggregates() && bookmark.is_none() && reading.head.is_none() {
        let whole = command.clone().map(|command| command.without(&["tail", "expect"]));
        frame.narrow.extend(whole.map(|command| command.with("--summary")));
    }
    let is_first_page = bookmark.is_none();
    let mut lengths = match change {
        Change::Lengths => None,
        _ => bookmark.map(Bookmark::into_lengths),
    };
    let wants_rows = pager.page().wants_rows() || reading.limits_rows();
    if let Some(mut draw) = overview
        && is_first_page
        && !(wants_rows || pager.fits(&frame) || pager.falls_short())
    {
        frame.total = pager.seen();
        let lengths = Lengths::of(request, &sources, &again.targets);
        let start = Bookmark::new(RowPlace::default(), lengths, &sources, &again.targets);
        frame.next = command.map(|command| hints.next(command, Progress::default(), start));
        return Ok(pager.page().overview(|room| {
            let mut frame = frame.clone();
            let rows = draw(room, &mut frame);
            (frame, rows)
        }));
    }
    let summary = pager.page().summary();
    Ok(pager.finish(frame, |mut cut, frame| {
        let unfinished = &contents[contents.partition_point(|(end, _)| *end <= cut.progress.row)..];
        if is_first_page && !unfinished.is_empty() {
            let mut summary = summary.clone();
            let title = format!("{} of {} not shown in full:", unfinished.len(), contents.len());
            summary.section(&title, unfinished.iter().map(|(_, part)| part.clone()));
            frame.summary = summary.into_lines();
        }
        frame.truncated = Some(format!("showing rows {} of {}", cut.rows, frame.total_text()));
        let Some(command) = command.clone() else { return };
        // The page passes over what it showed of the label, and `Rows` over the text, which may come in pieces.
        let mut place = *cut.place;
        place.shown += cut.progress.skip.saturating_sub(place.label);
        cut.progress.skip = if place.shown > 0 { place.label } else { cut.progress.skip };
        let lengths = lengths.get_or_insert_with(|| Lengths::of(request, &sources, &again.targets));
        let bookmark = Bookmark::new(place, lengths.clone(), &sources, &again.targets);
        frame.next = Some(hints.next(command, cut.progress, bookmark));
    }))
}

/// Opens target `index` for `run`, and reports what goes wrong with it. Only a lone target that
/// cannot be opened is an error of the whole call.
pub(super) fn read<'p>(
    request: &Request<'_>,
    sources: &mut Sources<'_>,
    index: usize,
    rows: &mut Rows<'p>,
    run: impl FnOnce(&mut Input<'_>, &mut Rows<'p>) -> view::Result<()>,
) -> Result<()> {
    let target = &sources.targets[index];
    let opened = match sources.open(index) {
        Ok(opened) => opened,
        Err(error) if sources.targets.len() == 1 => return Err(error),
        Err(error) => {
            rows.frame.error(error);
            return Ok(());
        }
    };
    opened.decoded.note().into_iter().for_each(|note| rows.frame.note(note));
    rows.speak_of(Some(target), sources.targets.len() > 1);
    let mut input = Input::new(request, target, opened.text);
    input.is_decoded = opened.decoded.encoding.is_some() || request.reading.encoding.is_some();
    rows.are_filtered |= input.kind == InputKind::Diff && request.view.path().is_some();
    let streams =
        opened.piped && opened.decoded.compression.is_none() && rows.pager.page().is_unlimited();
    input.trickles = streams.then(|| rows.trickles.clone());
    let outcome = run(&mut input, rows);
    rows.trickles = Default::default();
    let doubts = request.take_doubts();
    match outcome {
        Ok(()) if !rows.later_page => {
            doubts.into_iter().for_each(|doubt| rows.frame.note(doubt.note(target.name())));
        }
        // Where reading stopped early, the doubts depend on how far the threads had got.
        Ok(()) | Err(view::Error::Satisfied) => {}
        Err(view::Error::Io(error)) => sources.report(index, &error, &mut rows.frame),
        Err(view::Error::Invalid(why)) => {
            view::Sink::damage(rows, why);
            rows.frame.uncounted = true;
        }
    }
    rows.speak_of(None, false);
    Ok(())
}

/// `15m` must mean the same moment on the next page.
fn with_fixed_times(request: &Request<'_>, mut command: Command) -> Command {
    let (since, until) = request.window.as_ref().map(|window| window.fixed()).unwrap_or_default();
    for (flag, time) in [("--since", since), ("--until", until)] {
        command = time.iter().fold(command, |command, time| command.with_value(flag, time));
    }
    command
}
