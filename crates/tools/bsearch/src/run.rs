//! From the command line to a search, or to a later page of a pipe's saved rows.

use std::fs::File;
use std::path::Path;

use bounded_base::{Error, Exit, Result, cause};
use bounded_input::{Decoding, Region, StdinKind};
use bounded_page::{Cursor, Frame, Page, Pager, Progress};
use bounded_pattern::{Doubts, Pattern};
use bounded_store::Store;
use bounded_walk::{Root, Skipped, Walker};
use rustix::fs::SeekFrom;

use crate::args::Bsearch;
use crate::ending::{Ending, SavedRows, finish};
use crate::job::{Keep, Search, Wanted, file_identity};
use crate::place::{Bookmark, SavedAt, Start};
use crate::query::{Mode, Query};
use crate::require::require;
use crate::show::{Collator, Outliner, Printer, Rows, Saved, replay};
use crate::{idle, large};

pub(crate) fn run(args: &Bsearch, page: &mut Page) -> Result<Exit> {
    let selection = &args.selection;
    args.habits.check(page.command(), selection.suggests_null_data())?;
    page.data_mode(selection.is_data());
    let given = args.patterns()?;
    let patterns = &given.all;
    let pattern = Pattern::new(patterns, selection.options())?;
    let query = selection.query(pattern.spans_lines());
    let paths = &args.operands[given.taken..];
    large::on_crash(page.fail_later(Error::new(cause(&Region::shrank()))));

    let (cursor, bookmark) = match page.resume((selection, patterns))? {
        Some(Cursor { progress, place: Bookmark::Saved { log, len, at } }) => {
            let path = Store::open().ok().and_then(|store| store.log_path(&log));
            let path = path.ok_or_else(|| page.stale("the saved rows of its pipe are gone"))?;
            let labels = selection.labels(paths.len() > 1);
            let printer = Printer::new(Pager::new(page, Some(progress)), &pattern, labels);
            return show_saved(printer, query, &SavedRows { id: log, path, len }, at, progress);
        }
        Some(Cursor { progress, place: Bookmark::InFile(bookmark) }) => {
            (Some(progress), Some(bookmark))
        }
        None => (None, None),
    };

    // A cursor is never into stdin, whatever the shell that it is pasted into leaves there.
    let unasked_stdin = paths.is_empty()
        && cursor.is_none()
        && !args.never_stdin()
        && bounded_input::stdin_kind() != StdinKind::Other;
    let walker = Walker {
        roots: match paths {
            [] if unasked_stdin => vec![Root::named(Path::new("-"))],
            [] => vec![Root::implied()],
            _ => paths.iter().map(|path| Root::named(Path::new(path))).collect(),
        },
        filter: selection.filter(page.command())?,
        no_ignore: selection.no_ignore > 0,
        follow: selection.dereference_recursive,
        depth: selection.max_depth,
        ..Walker::default()
    };
    let piped = |root: &&Root| !root.is_folder && bounded_input::is_piped(&root.path);
    let piped: Vec<_> = walker.roots.iter().filter(piped).collect();
    let reads_once = !piped.is_empty();
    let has_pipe = piped.iter().any(|root| {
        !bounded_input::is_stdin(&root.path) || bounded_input::stdin_kind() != StdinKind::File
    });
    let reads_stdin =
        query.most_lines > 0 && piped.iter().any(|root| bounded_input::is_stdin(&root.path));
    let stdin_start = reads_stdin.then(|| rustix::fs::tell(rustix::stdio::stdin()).ok()).flatten();
    let deadline = page.deadline(reads_once);
    let decoding = Decoding {
        decompress: selection.search_zip,
        encoding: selection.encoding,
        plain: selection.plain,
        eager: true,
        deadline,
        ..Decoding::default()
    };
    for path in &args.require {
        require(&walker, path, query.binary, decoding)?;
    }
    let start = bookmark.map(|bookmark| Start::find(bookmark, &walker, decoding));
    let start = start.transpose().map_err(|why| page.stale(why))?;
    let mut frame = Frame::default();
    let mut stdin = unasked_stdin.then(|| idle::open(page, deadline, &mut frame)).transpose()?;

    let saves = reads_once && !page.is_unlimited();
    let summarizes = cursor.is_none() && !selection.is_data() && !saves && !page.is_unlimited();
    let may_abridge = !reads_once && !selection.is_data() && !page.wants_rows();
    let labels = selection.labels(walker.roots.len() > 1 || walker.roots[0].is_folder);
    let doubts = || {
        if cursor.is_some() || query.invert {
            return Doubts::default();
        }
        Doubts::of(patterns, selection.encoding.is_some(), selection.plain)
    };
    // Long definitions are cut down only if the result does not fit. Finding that out takes a
    // first try, which ends with the page.
    let mut abridges = cursor.is_some();
    loop {
        let search = Search {
            walker: &walker,
            pattern: &pattern,
            query,
            decoding,
            wanted: wanted(query, page, saves, start.as_ref()),
            name: match &patterns[..] {
                [only] if summarizes && !query.invert => bounded_pattern::name_in(only),
                _ => None,
            },
            showing: true.into(),
            doubts: doubts(),
            resume: start
                .as_ref()
                .map(|Start { place, .. }| (place.root, place.path.clone(), place.within.offset)),
            most_bytes: u64::MAX,
            has_pipe,
            stdin: stdin.take().into(),
            on_silence: (has_pipe && !unasked_stdin).then(|| idle::note_for_named(page)).into(),
            output: page.is_unlimited().then(|| file_identity(rustix::stdio::stdout())).flatten(),
        };
        let pager = Pager::new(page, cursor);
        let outliner = query.enclosing.map(|_| Outliner {
            query,
            scanner: search.scanner(),
            limit: may_abridge.then(|| pager.room().part(1, 2)),
            abridges,
            oversize: Vec::new(),
            notes: Default::default(),
        });
        let rows = Rows {
            printer: Printer::new(pager, &pattern, labels),
            saved: saves.then(|| Saved::new(args.common.no_log)),
            file_has_rows: false,
        };
        let from = start.as_ref().map(|start| (start.place.root, start.relative.clone()));
        let mut collator = Collator::new(&search, rows, outliner, start.clone());
        collator.frame = frame.clone();
        walker.run(&search, from, deadline, |event| collator.take(event));
        if let Some(start) = stdin_start {
            // As grep does, leave a file on stdin where the next program is to go on.
            let rest =
                collator.stdin_rest.map_or(SeekFrom::End(0), |rest| SeekFrom::Start(start + rest));
            let _ = rustix::fs::seek(rustix::stdio::stdin(), rest);
        }
        let ending =
            Ending { args, search: &search, patterns: &given, cursor, unasked_stdin, summarizes };
        match ending.show(collator)? {
            Some(exit) => return Ok(exit),
            None => abridges = true,
        }
    }
}

fn wanted(query: Query, page: &Page, saves: bool, start: Option<&Start>) -> Wanted<'static> {
    let Query { mode, most_lines, .. } = query;
    let every_row = saves || page.is_unlimited() || (mode == Mode::Parts && most_lines < u64::MAX);
    let shown_before = start.map_or(0, |start| start.place.within.parts_shown);
    Wanted {
        rows: match (mode.shows_lines(), every_row) {
            (false, _) => 0,
            (true, true) => u64::MAX,
            (true, false) => page.lookahead().rows as u64 + 1 + shown_before,
        },
        most: if mode.shows_lines() || mode == Mode::Counts {
            most_lines
        } else {
            most_lines.min(1)
        },
        parts: mode == Mode::Parts || query.counts_matches,
        keep: if query.has_surroundings() { Keep::BlockWithHits } else { Keep::SelectedLines },
        ..Wanted::default()
    }
}

fn show_saved(
    mut printer: Printer<'_>,
    query: Query,
    saved: &SavedRows,
    at: SavedAt,
    progress: Progress,
) -> Result<Exit> {
    let log =
        File::open(&saved.path).map(|file| Region { file: file.into(), base: 0, len: saved.len });
    log.and_then(|log| replay(&log, at, &mut printer))
        .map_err(|error| Error::new(cause(&error)))?;
    let mut frame = Frame { uncounted: !progress.total_exact, ..Frame::default() };
    frame.extra.push(("skipped", Skipped::default().counts()));
    let shown = progress.row + printer.pager.seen();
    if !printer.pager.is_full() && shown < progress.total {
        frame.truncated = Some(format!("the saved rows end at {shown} of {}", progress.total));
        frame.error(Error::new("the log was full; the rest needs a new run with --no-limit"));
    }
    let command = printer.pager.page().command().clone();
    Ok(finish(printer, &command, frame, query.mode, Some(Some(saved)), &[], |place| {
        saved.bookmark(place)
    }))
}
