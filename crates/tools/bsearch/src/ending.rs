//! Completes the page of a search: the exit code, the notes, the summary and the hints.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use bounded_base::{Error, Exit, Result, cause, counted, escape};
use bounded_input::Region;
use bounded_page::{Command, Frame, Progress};
use bounded_walk::Reason;

use crate::args::{Bsearch, Mode};
use crate::collate::{Collator, including_flag};
use crate::job::Search;
use crate::printer::Printer;
use crate::{idle, long_line, nothing};

pub(crate) struct Ending<'a> {
    pub args: &'a Bsearch,
    pub search: &'a Search<'a>,
    pub patterns: &'a [Vec<u8>],
    /// How many operands are the pattern.
    pub taken: usize,
    pub cursor: Option<Progress>,
    pub unasked_stdin: bool,
    pub summarizes: bool,
}

impl Ending<'_> {
    pub fn show(&self, mut collator: Collator<'_>) -> Result<Exit> {
        let page = collator.printer.pager.page();
        if collator.stale {
            return Err(page.stale("its file changed there"));
        }
        let (command, hints) = (page.command().clone(), page.hints());
        let (mut summary, excerpt) = (page.summary(), page.excerpt_bytes());
        let mut frame = std::mem::take(&mut collator.frame);
        if long_line::shrank() && frame.errors.is_empty() {
            frame.error(Error::new(cause(&Region::shrank())));
        }
        self.conclude(&collator, &command, &mut frame);
        if self.summarizes {
            let at_least = frame.at_least();
            let total = counted(collator.printer.pager.seen(), "matching line");
            let narrower = collator.summary.finish(&format!("{at_least}{total}"), &mut summary);
            frame.summary = summary.into_lines();
            frame.narrow = narrower.iter().map(|path| self.on_path(&command, path)).collect();
            if (2..collator.printer.pager.seen()).contains(&collator.summary.file_count()) {
                frame.narrow.push(command.clone().with("-c"));
            }
        }

        let Printer { mut pager, mut saved, first_brief, .. } = collator.printer;
        let mut has_gap = false;
        let saved = match &mut saved {
            Some(saved) if pager.fits(&frame) || pager.page().is_strict() => {
                saved.log.discard();
                None
            }
            Some(saved) => {
                saved.flush();
                let file = saved.log.save_for_hints(&mut frame).map(OsString::from);
                has_gap = saved.log.gap().is_some();
                Some(file)
            }
            None => None,
        };
        let bread =
            || command.sibling("bread", if saved.is_some() { &[] } else { &["plain", "encoding"] });
        // Past a gap in the saved rows, a window's offsets would lead to other bytes.
        if let Some((path, offset)) = first_brief.filter(|_| !has_gap) {
            let file = saved.clone().unwrap_or(Some(OsStr::from_bytes(&path).into()));
            let bytes = format!("{offset}-{}", offset + excerpt);
            frame.narrow.extend(file.map(|file| bread().with_value("--bytes", bytes).on([file])));
        }
        let unit = match self.search.mode {
            Mode::Lines => "matching lines",
            Mode::Parts => "matches",
            _ => "files",
        };
        Ok(pager.finish(frame, |cut, frame| {
            frame.truncated =
                Some(format!("showing {} of {} {unit}", cut.rows, frame.total_text()));
            frame.next = match &saved {
                None => {
                    let bookmark = cut.place.bookmark(
                        self.search.walker,
                        self.search.decoding,
                        cut.progress.skip > 0,
                    );
                    Some(hints.next(command.clone(), cut.progress, bookmark))
                }
                Some(file) => file.clone().map(|mut file| {
                    let (line, offset) = cut.place.saved;
                    let reader =
                        if self.args.selection.is_data() { bread().with("--raw") } else { bread() };
                    if cut.progress.skip > 0 || self.args.selection.null() {
                        return reader
                            .with_value("--bytes", format!("{}-", offset + cut.progress.skip))
                            .on([file])
                            .into();
                    }
                    file.push(format!(":{line}-"));
                    reader.on([file]).into()
                }),
            };
        }))
    }

    /// The same search on one path.
    fn on_path(&self, command: &Command, path: &[u8]) -> Command {
        let pattern = self.args.operands[..self.taken].iter().cloned();
        command
            .clone()
            .without(&["require", "expect"])
            .on(pattern.chain([OsStr::from_bytes(path).into()]))
    }

    fn conclude(&self, collator: &Collator<'_>, command: &Command, frame: &mut Frame) {
        let mode = self.search.mode;
        let matched =
            collator.matched || self.cursor.as_ref().is_some_and(|cursor| cursor.total > 0);
        frame.exit = if matched { Exit::DONE } else { Exit::NO_MATCH };
        if mode == Mode::Quiet && matched {
            frame.errors.clear();
        } else if self.args.no_messages && !frame.uncounted && !frame.errors.is_empty() {
            frame.errors.clear();
            frame.exit = Exit::ERROR;
        }
        // The first page gave the account of the whole walk, unless it ran out of time.
        let speaks =
            mode != Mode::Quiet && self.cursor.as_ref().is_none_or(|cursor| !cursor.total_exact);
        let finished = !frame.uncounted && self.cursor.is_none() && self.search.wanted.most > 0;
        let searched_nothing =
            collator.files_searched == 0 && (frame.exit == Exit::ERROR || !frame.errors.is_empty());
        if speaks && finished && !matched && mode != Mode::FilesWithout && !searched_nothing {
            self.explain_nothing(collator, command, frame);
        }
        if mode == Mode::Quiet {
            frame.notes.clear();
        }
        let follows = self.search.walker.follow;
        let silenced = self.args.no_messages && collator.skipped.count(Reason::Unreadable) > 0;
        frame.extra.push(("skipped", collator.skipped.counts()));
        if speaks && !silenced {
            let flag = |reason| including_flag(reason, follows);
            frame.notes.extend(collator.skipped.notes("searched", flag));
        }
    }

    fn explain_nothing(&self, collator: &Collator<'_>, command: &Command, frame: &mut Frame) {
        let mut notes = vec![match collator.files_searched {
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
        }];
        for further in nothing::look_further(self.search, &collator.skipped) {
            notes[0] += &format!(", {further}");
        }
        if let Some(path) = &collator.not_utf8 {
            notes.push(format!(
                "{} is not UTF-8; try --encoding latin1, or its real encoding",
                escape::name(path)
            ));
        }
        if let ([pattern], false) = (self.patterns, self.search.invert) {
            let asked = self.args.selection.options().dialect;
            notes.extend(bounded_pattern::other_readings(pattern, asked));
        }
        frame.notes.splice(0..0, notes);
    }
}
