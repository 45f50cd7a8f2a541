//! Completes the page of a search: the exit code, the notes, the summary and the hints.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bounded_base::{Error, Exit, Result, cause, counted, escape};
use bounded_input::{Foreign, Region};
use bounded_page::{Command, Cut, Frame, Progress};
use bounded_store::{Log, Target};
use bounded_walk::Reason;

use crate::args::{Bsearch, Patterns};
use crate::job::Search;
use crate::place::{Bookmark, Place};
use crate::query::Mode;
use crate::show::{Collator, Oversize, Printer, Rows};
use crate::{idle, large, second_look};

/// More hints of one kind would crowd out the rows.
const MOST_OVERSIZE_HINTS: usize = 3;

/// The log that holds the rows of a pipe, without a gap up to `len`.
pub(crate) struct SavedRows {
    pub id: String,
    pub path: PathBuf,
    pub len: u64,
}

impl SavedRows {
    pub fn bookmark(&self, cut: &Cut<'_, Place>) -> Option<Bookmark> {
        let Place::Saved(at) = *cut.place else { return None };
        (at.row < self.len).then(|| Bookmark::Saved { log: self.id.clone(), len: self.len, at })
    }
}

pub(crate) struct Ending<'a> {
    pub args: &'a Bsearch,
    pub search: &'a Search<'a>,
    pub patterns: &'a Patterns,
    pub cursor: Option<Progress>,
    pub unasked_stdin: bool,
    pub summarizes: bool,
}

impl Ending<'_> {
    /// `None` if nothing was shown, because the search is to be run again with long definitions cut down.
    pub fn show(&self, mut collator: Collator<'_>) -> Result<Option<Exit>> {
        let mut frame = std::mem::take(&mut collator.frame);
        let pager = &mut collator.lines.rows.printer.pager;
        let seen = pager.seen();
        let rows_are_gone =
            seen == 0 && frame.errors.is_empty() && self.cursor.is_some_and(|at| at.row < at.total);
        if collator.stale || rows_are_gone {
            let why =
                if collator.stale { "its file changed there" } else { "its matches are gone" };
            return Err(pager.page().stale(why));
        }
        let (command, mut summary) = (pager.page().command().clone(), pager.page().summary());
        if large::shrank() && frame.errors.is_empty() {
            frame.error(Error::new(cause(&Region::shrank())));
        }
        let mut oversize = Vec::new();
        let shows_oversize = collator.shows_oversize();
        if let Some(outliner) = collator.lines.outliner.take() {
            frame.notes.extend(outliner.notes.into_iter().flatten());
            if outliner.abridges {
                oversize = outliner.oversize;
            }
        }
        self.conclude(&collator, &command, &mut frame);
        let pager = &collator.lines.rows.printer.pager;
        if shows_oversize && !pager.fits(&frame) {
            return Ok(None);
        }
        let command =
            if pager.fits(&frame) { command } else { self.repeatable(command, &mut frame) };
        if self.summarizes && !pager.fits(&frame) {
            let total = format!("{}{}", frame.at_least(), counted(seen, "matching line"));
            let narrower = collator.summary.finish(&total, &mut summary);
            frame.summary = summary.into_lines();
            frame.narrow = narrower.iter().map(|path| self.on_path(&command, path)).collect();
            if (2..seen).contains(&collator.summary.file_count()) {
                frame.narrow.push(command.clone().with("-c"));
            }
        }

        let Search { walker, decoding, query, .. } = *self.search;
        let Rows { mut printer, saved, .. } = collator.lines.rows;
        let Some(mut saved) = saved else {
            return Ok(Some(finish(
                printer,
                &command,
                frame,
                query.mode,
                None,
                &oversize,
                |cut| match cut.place {
                    Place::InFile(place) => {
                        Some(place.bookmark(walker, decoding, cut.progress.skip > 0))
                    }
                    Place::Saved(_) => None,
                },
            )));
        };
        let mut log = None;
        if printer.pager.fits(&frame) || printer.pager.page().is_strict() {
            saved.finish().discard();
        } else {
            let (end, is_full) = (saved.end().row, !saved.has_room());
            let mut file = saved.finish();
            if let Some(path) = file.save_for_hints(|note| frame.note(note)) {
                let len = file.gap().map_or(end, |gap| gap.offset);
                log = Some(SavedRows { id: file.id().into(), path, len });
                if is_full {
                    frame.note("the log is full, so the later pages lack the last rows");
                }
            }
        }
        let log = log.as_ref();
        Ok(Some(finish(printer, &command, frame, query.mode, Some(log), &[], |cut| {
            log?.bookmark(cut)
        })))
    }

    /// `command` as hints give it: patterns that came from a pipe are read from a saved copy.
    fn repeatable(&self, command: Command, frame: &mut Frame) -> Command {
        let Some(from) = self.patterns.piped_from else { return command };
        let mut log = Log::new(Target::store_unless(self.args.common.no_log));
        self.patterns.all[from..]
            .iter()
            .for_each(|pattern| log.write(&[pattern, &b"\n"[..]].concat()));
        match log.save_for_hints(|note| frame.note(note)) {
            Some(path) => command.with_value("--file", path),
            None => command,
        }
    }

    /// The same search on one path.
    fn on_path(&self, command: &Command, path: &[u8]) -> Command {
        let pattern = self.args.operands[..self.patterns.taken].iter().cloned();
        command
            .clone()
            .without(&["require", "expect"])
            .on(pattern.chain([OsStr::from_bytes(path).into()]))
    }

    /// The flag that searches archives.
    fn unzip(&self) -> &'static str {
        if self.args.selection.suggests_null_data() { "--search-zip" } else { "-z" }
    }

    fn conclude(&self, collator: &Collator<'_>, command: &Command, frame: &mut Frame) {
        let mode = self.search.query.mode;
        let matched = collator.matched || self.cursor.is_some_and(|cursor| cursor.total > 0);
        frame.exit = if matched { Exit::DONE } else { Exit::NO_MATCH };
        if mode == Mode::Quiet && matched {
            frame.errors.clear();
        } else if self.args.no_messages && !frame.uncounted && !frame.errors.is_empty() {
            frame.errors.clear();
            frame.exit = Exit::ERROR;
        }
        frame.errors.extend(self.search.pattern.failure().map(|error| error.message));
        frame.extra.push(("skipped", collator.skipped.counts()));
        if mode == Mode::Quiet {
            frame.notes.clear();
        }
        // The first page gave the account of the whole walk, unless it ran out of time.
        if (mode == Mode::Quiet && matched) || self.cursor.is_some_and(|cursor| cursor.total_exact)
        {
            return;
        }

        let blind_spots = self.blind_spots(collator, matched);
        let finished = !frame.uncounted && self.cursor.is_none() && self.search.wanted.most > 0;
        let failed = frame.exit == Exit::ERROR || !frame.errors.is_empty();
        let explains = match mode {
            Mode::FilesWithout | Mode::Files => false,
            Mode::Quiet => !blind_spots.is_empty(),
            _ => collator.files_searched > 0 || !failed,
        };
        if explains && finished && !matched {
            frame.notes.splice(0..0, self.explain_no_match(collator, command));
        }
        frame.notes.extend(blind_spots);
    }

    /// Notes on what may hold a match that the search could not see.
    fn blind_spots(&self, collator: &Collator<'_>, matched: bool) -> Vec<String> {
        let mut notes: Vec<_> =
            collator.doubts.iter().map(|(doubt, path)| doubt.note(path)).collect();
        if let Some((path, Foreign { name, reader }, searched)) = &collator.foreign
            && (!matched || *searched || self.search.decoding.decompress)
        {
            let path = escape::name(path);
            notes.push(format!("{path} is {name}, which is not unpacked; pipe `{reader}` in"));
        }
        let flag = |reason| match reason {
            Reason::Ignored | Reason::Worktree => Some("-u"),
            Reason::Binary => Some("-a"),
            Reason::Compressed => Some(self.unzip()),
            Reason::Link if !self.search.walker.follow => Some("-R"),
            _ => None,
        };
        if !self.args.no_messages || collator.skipped.count(Reason::Unreadable) == 0 {
            let verb = if self.search.query.mode == Mode::Files { "listed" } else { "searched" };
            notes.extend(collator.skipped.notes(verb, flag));
        }
        notes
    }

    fn explain_no_match(&self, collator: &Collator<'_>, command: &Command) -> Vec<String> {
        let mut note = match collator.files_searched {
            _ if self.unasked_stdin && collator.bytes_searched == 0 => {
                format!("stdin is empty; {}", idle::both_commands(command))
            }
            _ if self.unasked_stdin => "no match in stdin".into(),
            0 if !self.search.walker.filter.is_empty() => {
                let advice = collator.skipped.glob_advice().map(|advice| format!("; {advice}"));
                format!(
                    "no match: no file passed the globs and types{}",
                    advice.unwrap_or_default()
                )
            }
            files => format!("no match in {}", counted(files, "file")),
        };
        for further in second_look::look_further(self.search, &collator.skipped, self.unzip()) {
            note += &format!(", {further}");
        }
        let readings = match &self.patterns.all[..] {
            [only] if !self.search.query.invert => {
                bounded_pattern::other_readings(only, self.args.selection.options())
            }
            _ => None,
        };
        [note].into_iter().chain(readings).collect()
    }
}

/// Shows the page with its hints. `saved` is `Some` for the rows of a pipe, with their log if it exists.
pub(crate) fn finish(
    printer: Printer<'_>,
    command: &Command,
    mut frame: Frame,
    mode: Mode,
    saved: Option<Option<&SavedRows>>,
    oversize: &[Oversize],
    bookmark: impl Fn(&Cut<'_, Place>) -> Option<Bookmark>,
) -> Exit {
    let Printer { mut pager, first_brief, .. } = printer;
    let page = pager.page();
    let (hints, excerpt) = (page.hints(), page.excerpt_bytes());
    let bread =
        command.sibling("bread", if saved.is_some() { &[] } else { &["plain", "encoding"] });
    if let Some((path, offset)) = first_brief {
        let file = match saved {
            Some(log) => log.filter(|log| offset < log.len).map(|log| OsString::from(&log.path)),
            None => Some(OsStr::from_bytes(&path).into()),
        };
        let bytes = format!("{offset}-{}", offset + excerpt);
        frame.narrow.extend(file.map(|file| bread.clone().with_value("--bytes", bytes).on([file])));
    }

    // Says which of the long definitions among the page's first `rows` matches are shown in part.
    let other_hints = frame.narrow.clone();
    let note_abridged = |rows: u64, frame: &mut Frame| {
        let abridged = &oversize[..oversize.partition_point(|each| each.row < rows)];
        let read = |Oversize { path, first_line, last_line, .. }: &Oversize| {
            let target = [path, format!(":{first_line}-{last_line}").as_bytes()].concat();
            bread.clone().on([OsStr::from_bytes(&target)])
        };
        frame.narrow = abridged
            .iter()
            .take(MOST_OVERSIZE_HINTS)
            .map(read)
            .chain(other_hints.clone())
            .collect();
        if !abridged.is_empty() {
            let count = counted(abridged.len() as u64, "long definition");
            let earlier = frame.truncated.take().map_or("showing ".into(), |what| what + "; ");
            frame.truncated = Some(format!("{earlier}{count} in part"));
        }
    };
    note_abridged(u64::MAX, &mut frame);
    let unit = match mode {
        Mode::Lines => "matching lines",
        Mode::Parts => "matches",
        _ => "files",
    };
    let earlier = pager.earlier();
    pager.finish(frame, |cut, frame| {
        frame.truncated = Some(format!("showing {} of {} {unit}", cut.rows, frame.total_text()));
        note_abridged(cut.progress.row - earlier, frame);
        frame.next = bookmark(&cut).map(|place| hints.next(command.clone(), cut.progress, place));
    })
}
