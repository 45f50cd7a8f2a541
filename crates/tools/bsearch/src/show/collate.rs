//! Takes the events of a search in path order, and keeps its totals.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bounded_base::escape;
use bounded_input::Foreign;
use bounded_page::Frame;
use bounded_pattern::Doubt;
use bounded_walk::Skipped;

use super::definitions::Outliner;
use super::lines::{FileState, Lines};
use super::rows::Rows;
use super::summary::Summary;
use crate::job::{Event, Hits, Search, Source};
use crate::place::Start;
use crate::query::{Binary, Mode};

pub(crate) struct Collator<'a> {
    search: &'a Search<'a>,
    pub lines: Lines<'a>,
    start: Option<Start>,
    /// Whether a block of the current file has come, and what `-c` is to say of it.
    begun: bool,
    count: u64,
    /// The current file changed since the last page, which is no loss only if it has no match left.
    must_be_clear: bool,
    /// The current file could not be read to its end, so nothing says that it has no match.
    is_broken: bool,
    pub frame: Frame,
    pub skipped: Skipped,
    pub summary: Summary,
    pub files_searched: u64,
    pub bytes_searched: u64,
    pub matched: bool,
    /// The first file that raised each doubt.
    pub doubts: BTreeMap<Doubt, Vec<u8>>,
    /// The first file that we cannot unpack, and whether its raw bytes were searched.
    pub foreign: Option<(Vec<u8>, Foreign, bool)>,
    pub stale: bool,
    /// The offset in stdin after the line with which `-m` was met.
    pub stdin_rest: Option<u64>,
}

impl<'a> Collator<'a> {
    pub fn new(
        search: &'a Search<'a>,
        rows: Rows<'a>,
        outliner: Option<Outliner>,
        start: Option<Start>,
    ) -> Self {
        // A page may start right below the last row, and yet have its first row further down.
        let separate = start
            .as_ref()
            .is_some_and(|Start { place, .. }| place.within.separated || !place.first_of_file);
        Self {
            search,
            lines: Lines {
                query: search.query,
                rows,
                outliner,
                file: FileState::default(),
                separate,
            },
            start,
            begun: false,
            count: 0,
            must_be_clear: false,
            is_broken: false,
            frame: Frame::default(),
            skipped: Skipped::default(),
            summary: Summary::default(),
            files_searched: 0,
            bytes_searched: 0,
            matched: false,
            doubts: BTreeMap::new(),
            foreign: None,
            stale: false,
            stdin_rest: None,
        }
    }

    pub fn take(&mut self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Block(source, offset, hits) => return self.block(&source, offset, &hits),
            Event::End(source) => self.end_file(&source),
            Event::Passed { files, .. } => self.files_searched += files,
            Event::Folder(listing) => self.skipped.folder(&listing),
            Event::Skipped(reason, path) => self.skipped.add(reason, || path),
            Event::Foreign(path, format, searched) => {
                self.foreign.get_or_insert((path, format, searched));
            }
            Event::Unreadable(path, error) => {
                if let Some(error) = self.skipped.failed(&path, &error) {
                    self.frame.error(error);
                }
            }
            Event::Failed(Some(source), _) if source.settled.swap(true, Ordering::Relaxed) => {}
            Event::Failed(source, error) => {
                self.is_broken |= source.is_some();
                self.frame.error(error);
            }
            Event::Doubt(doubt, path) => {
                self.doubts.entry(doubt).or_insert(path);
                self.search.doubts.settle(doubt);
            }
            Event::OutOfTime(root, path) => {
                self.out_of_time(root, path);
                return ControlFlow::Break(());
            }
        }
        self.go_on()
    }

    /// Whether the page holds a definition that is to be cut down if the result does not fit.
    pub fn shows_oversize(&self) -> bool {
        let outliner = self.lines.outliner.as_ref();
        outliner.is_some_and(|outliner| !outliner.abridges && !outliner.oversize.is_empty())
    }

    fn go_on(&mut self) -> ControlFlow<()> {
        let query = &self.search.query;
        if self.search.has_pipe {
            self.lines.rows.printer.pager.flush();
        }
        let counts_parts = query.mode == Mode::Parts && query.most_lines < u64::MAX;
        if !self.lines.rows.are_wanted() && !counts_parts {
            self.search.showing.store(false, Ordering::Relaxed);
        }
        let pager = &self.lines.rows.printer.pager;
        let answered = query.mode == Mode::Quiet && self.matched;
        if answered || self.stale || pager.is_done() || (pager.is_full() && self.shows_oversize()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn out_of_time(&mut self, root: usize, path: Vec<u8>) {
        let error = self.lines.rows.printer.pager.page().out_of_time();
        self.frame.errors.insert(0, error.message);
        self.frame.uncounted = true;
        self.summary.cut_short(self.lines.file.selected > 0);
        let place = match self.start.take() {
            Some(unreached) if unreached.place.path == path => unreached.place.into(),
            _ => {
                let within = self.lines.pause();
                self.lines.rows.place(root, path, within)
            }
        };
        self.lines.rows.printer.pager.stop_at(place);
    }

    fn begin_file(&mut self, source: &Source) {
        self.begun = true;
        if let Some(Start { place, must_be_clear, .. }) = self.start.take()
            && place.path == source.path
        {
            self.lines.rows.file_has_rows = !place.first_of_file;
            self.lines.file = FileState::resumed(place.within, place.first_of_file);
            self.must_be_clear = must_be_clear;
        }
    }

    fn hides_lines(&self, source: &Source) -> bool {
        source.binary.load(Ordering::Relaxed) && self.search.query.binary != Binary::Text
    }

    fn block(&mut self, source: &Arc<Source>, offset: u64, hits: &Hits) -> ControlFlow<()> {
        if !self.begun {
            self.begin_file(source);
        }
        if source.settled.load(Ordering::Relaxed) {
            return self.go_on();
        }
        let query = self.search.query;
        self.bytes_searched += hits.length as u64;
        self.lines.file.block.offset = offset;
        let before = self.lines.file.selected;
        if source.stdin
            && let Some(last) = query.most_lines.checked_sub(before + 1)
            && let Some(line) = hits.lines.get(last as usize)
            && source.decoded.compression.is_none()
            && source.decoded.encoding.is_none()
        {
            self.stdin_rest = Some(offset + (line.offset + line.kept.len()) as u64 + 1);
        }
        let selected = hits.selected.min(query.most_lines - before);
        self.matched |= selected > 0;
        self.stale |= selected > 0 && self.must_be_clear;
        self.count += if query.counts_matches { hits.rows } else { selected };

        let hidden = self.hides_lines(source);
        let mut outcome = Ok(());
        if query.mode.shows_lines() && hidden && selected > 0 {
            let name = escape::name(&source.path);
            self.frame.note(format!("binary file {name} matches; -a shows its lines"));
        } else if query.mode.shows_lines() && !hidden && !self.stale {
            let rows = match query.mode {
                Mode::Parts if query.most_lines < u64::MAX => 0,
                Mode::Parts => hits.rows.saturating_sub(self.lines.file.parts_shown),
                _ => selected,
            };
            let seen = self.lines.rows.printer.pager.seen();
            outcome = self.lines.block(source, hits);
            let pager = &mut self.lines.rows.printer.pager;
            pager.count(rows.saturating_sub(pager.seen() - seen));
            self.summary.block(source, self.lines.file.block.index, hits, self.search.name);
        }
        let file = &mut self.lines.file;
        file.selected = before + selected;
        file.block.offset += hits.length as u64;
        file.block.index += hits.newlines;
        let needs_all = query.mode == Mode::Counts || (query.mode.shows_lines() && !hidden);
        let enough = if needs_all { query.most_lines } else { query.most_lines.min(1) };
        if file.selected >= enough && !file.awaits_context() {
            source.settled.store(true, Ordering::Relaxed);
        }
        match outcome {
            Ok(()) => self.go_on(),
            Err(error) => self.take(Event::broken(source, &error)),
        }
    }

    fn end_file(&mut self, source: &Source) {
        let selected = std::mem::take(&mut self.lines.file).selected;
        let count = std::mem::take(&mut self.count);
        let is_whole = !std::mem::take(&mut self.is_broken);
        self.files_searched += u64::from(is_whole);
        let rows = &mut self.lines.rows;
        match self.search.query.mode {
            Mode::Counts if selected > 0 || source.named => rows.file(source, Some(count)),
            Mode::FilesWith if selected > 0 => rows.file(source, None),
            Mode::FilesWithout if selected == 0 && is_whole => rows.file(source, None),
            Mode::Files => {
                rows.file(source, None);
                self.matched = true;
            }
            Mode::Lines if !self.hides_lines(source) => {
                self.summary.file(source, selected, self.search.walker)
            }
            _ => {}
        }
        (self.begun, self.must_be_clear, self.lines.rows.file_has_rows) = (false, false, false);
        if source.named
            && let Some(note) = source.decoded.note()
        {
            self.frame.note(note);
        }
    }
}
