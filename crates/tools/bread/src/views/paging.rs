//! Makes a page of a view's rows: reads the cursor, runs the view, and words the notices.

use std::os::unix::ffi::OsStrExt;

use bounded_base::{Exit, Result, escape, view};
use bounded_page::{Command, Page, Pager};

use super::input::Input;
use super::request::Request;
use super::rows::Rows;
use crate::args::View;
use crate::sources::Sources;
use crate::target::Span;

/// Shows a page of the rows that `produce` gives. It must give the same rows each time that it runs.
pub(super) fn show<'t>(
    request: &Request<'_>,
    mut sources: Sources<'t>,
    page: &mut Page,
    produce: impl FnOnce(&mut Sources<'t>, &mut Rows<'_>) -> Result<()>,
) -> Result<Exit> {
    let Request { view, reading, .. } = *request;
    let cursor = page.resume((reading, View { since: None, until: None, ..view.clone() }))?;
    let hints = page.hints();
    let pager = Pager::new(page, cursor.as_ref().map(|cursor| cursor.progress));
    let mut rows = Rows::new(request, pager, cursor.as_ref());
    if let Err(error) = produce(&mut sources, &mut rows) {
        sources.again(false, &mut rows.frame);
        return Err(error);
    }
    let _ = rows.end();
    if !rows.caught_up() && (rows.stale || rows.frame.errors.is_empty()) {
        return Err(rows.pager.page().stale("the rows before it changed"));
    }

    let Rows { pager, mut frame, .. } = rows;
    let filters = view.pattern.is_some() || view.has_window() || !view.conditions.is_empty();
    if filters && pager.seen() == 0 && reading.head.or(reading.tail) != Some(0) {
        frame.exit = Exit::NO_MATCH;
        if let Some(pattern) = &view.pattern
            && frame.errors.is_empty()
            && frame.notes.is_empty()
        {
            frame.note(format!("no row matches {}", escape::name(pattern.as_bytes())));
        }
    }
    let again = sources.again(!pager.fits(&frame) && !pager.falls_short(), &mut frame);
    let command = again.command.map(|command| with_fixed_times(request, command));
    let has_summary = (view.has_window() || view.selects_records())
        && sources.targets.iter().all(|target| target.span == Span::Whole);
    if has_summary && !view.summary && cursor.is_none() && reading.head.is_none() {
        let whole = command.clone().map(|command| command.without(&["tail", "expect"]));
        frame.narrow.extend(whole.map(|command| command.with("--summary")));
    }
    Ok(pager.finish(frame, |cut, frame| {
        frame.truncated = Some(format!("showing rows {} of {}", cut.rows, frame.total_text()));
        frame.next = command.clone().map(|command| hints.next(command, cut.progress, cut.place));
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
    match run(&mut Input::new(request, target, opened.text), rows) {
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
