//! The ordered side of a search: turns blocks, as they come in path order, into rows and totals.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bounded_base::escape;
use bounded_page::Frame;
use bounded_walk::{Reason, Skipped};

use crate::args::{Binary, Context, Mode};
use crate::job::{Event, Search, Source};
use crate::long_line::Bytes;
use crate::place::{Place, Start, Within};
use crate::printer::{Printer, Shown};
use crate::scan::Hits;
use crate::summary::Summary;

/// A line that is context if a selected one follows soon enough.
#[derive(Debug)]
struct Waiting {
    index: u64,
    offset: u64,
    /// Shared rather than copied, since a line may be larger than memory.
    block: Arc<Bytes>,
    range: Range<usize>,
}

/// The file whose blocks are coming.
#[derive(Debug, Default)]
struct Current {
    begun: bool,
    /// Where the next block starts.
    offset: u64,
    newlines: u64,
    selected: u64,
    /// Lines before this index are context for the last selected one.
    context_until: u64,
    /// The index after that of the last line shown.
    shown_until: Option<u64>,
    waiting: VecDeque<Waiting>,
    /// Rows of the first line that an earlier page showed.
    parts_shown: u64,
    must_be_clear: bool,
}

pub(crate) struct Collator<'a> {
    search: &'a Search<'a>,
    pub printer: Printer<'a>,
    context: Option<Context>,
    /// `-m`.
    most: u64,
    start: Option<Start>,
    file: Current,
    /// Whether a `--` goes before the next group of lines.
    separate: bool,
    pub frame: Frame,
    pub skipped: Skipped,
    pub summary: Summary,
    pub files_searched: u64,
    pub bytes_searched: u64,
    pub matched: bool,
    pub not_utf8: Option<Vec<u8>>,
    pub stale: bool,
}

impl<'a> Collator<'a> {
    pub fn new(
        search: &'a Search<'a>,
        printer: Printer<'a>,
        context: Option<Context>,
        most: u64,
        start: Option<Start>,
    ) -> Self {
        Self {
            search,
            printer,
            context,
            most,
            separate: start.as_ref().is_some_and(|start| start.place.within.separated),
            start,
            file: Current::default(),
            frame: Frame::default(),
            skipped: Skipped::default(),
            summary: Summary::default(),
            files_searched: 0,
            bytes_searched: 0,
            matched: false,
            not_utf8: None,
            stale: false,
        }
    }

    pub fn take(&mut self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Block { source, offset, length, mut hits, last } => {
                self.block(&source, offset, &mut hits);
                self.file.offset = offset + length as u64;
                self.bytes_searched += length as u64;
                if last {
                    self.end_file(&source);
                }
                if self.search.has_pipe {
                    self.printer.pager.flush();
                }
            }
            Event::Passed { files, .. } => self.files_searched += files,
            Event::Folder(listing) => self.skipped.folder(&listing),
            Event::Skipped(reason, path) => self.skipped.add(reason, || path),
            Event::Unreadable(path, error) => {
                if let Some(error) = self.skipped.failed(&path, &error) {
                    self.frame.error(error);
                }
            }
            Event::Failed(Some(source), _) if source.settled.swap(true, Ordering::Relaxed) => {}
            Event::Failed(_, error) => self.frame.error(error),
            Event::NotUtf8(path) => {
                self.not_utf8.get_or_insert(path);
                self.search.doubts_encoding.store(false, Ordering::Relaxed);
            }
            Event::OutOfTime(root, path) => {
                self.out_of_time(root, path);
                return ControlFlow::Break(());
            }
        }
        let counts_parts = self.search.mode == Mode::Parts && self.most < u64::MAX;
        if !self.printer.wants_rows() && !counts_parts {
            self.search.showing.store(false, Ordering::Relaxed);
        }
        let answered = self.search.mode == Mode::Quiet && self.matched;
        if answered || self.stale || self.printer.pager.is_done() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn out_of_time(&mut self, root: usize, path: Vec<u8>) {
        let error = self.printer.pager.page().out_of_time();
        self.frame.errors.insert(0, error.message);
        self.frame.uncounted = true;
        // Lines that wait as context have not been shown, so the next page starts with them.
        let (newlines, offset) = self
            .file
            .waiting
            .front()
            .map_or((self.file.newlines, self.file.offset), |line| (line.index, line.offset));
        let place = match self.start.take().filter(|start| start.place.path == path) {
            Some(unreached) => unreached.place,
            None => Place {
                root,
                path,
                within: self.within(newlines, offset),
                first_of_file: !self.printer.file_has_rows,
                saved: self.printer.saved_so_far(),
            },
        };
        self.printer.pager.stop_at(place);
    }

    fn begin_file(&mut self, source: &Source) {
        self.file.begun = true;
        let Some(start) = self.start.take().filter(|start| start.place.path == source.path) else {
            return;
        };
        let Within { offset, newlines, owed, separated, selected } = start.place.within;
        let parts = self.search.mode == Mode::Parts;
        self.printer.file_has_rows = !start.place.first_of_file;
        self.file = Current {
            begun: true,
            offset,
            newlines,
            selected,
            context_until: if parts { 0 } else { newlines + owed },
            shown_until: (!separated && !start.place.first_of_file).then_some(newlines),
            waiting: VecDeque::new(),
            parts_shown: if parts { owed } else { 0 },
            must_be_clear: start.must_be_clear,
        };
    }

    fn hides_lines(&self, source: &Source) -> bool {
        source.binary.load(Ordering::Relaxed) && self.search.binary != Binary::Text
    }

    fn block(&mut self, source: &Source, offset: u64, hits: &mut Hits) {
        if !self.file.begun {
            self.begin_file(source);
        }
        if source.settled.load(Ordering::Relaxed) {
            return;
        }
        let before = self.file.selected;
        let selected = hits.selected.min(self.most - before);
        self.matched |= selected > 0;
        self.stale |= selected > 0 && self.file.must_be_clear;
        if self.stale {
            return;
        }
        let shows_lines = matches!(self.search.mode, Mode::Lines | Mode::Parts);
        let hidden = self.hides_lines(source);
        if shows_lines && hidden && selected > 0 {
            self.frame.note(format!(
                "binary file {} matches; -a shows its lines",
                escape::name(&source.path)
            ));
        } else if shows_lines && !hidden {
            let rows = match self.search.mode {
                Mode::Parts if self.most == u64::MAX => {
                    hits.rows.saturating_sub(self.file.parts_shown)
                }
                Mode::Parts => 0,
                _ => selected,
            };
            let seen = self.printer.pager.seen();
            self.lines(source, offset, hits);
            let pushed = self.printer.pager.seen() - seen;
            self.printer.pager.count(rows.saturating_sub(pushed));
            self.summary.block(source, self.file.newlines, hits, self.search.name);
        }
        self.file.selected = before + selected;
        self.file.newlines += hits.newlines;
        let enough = match self.search.mode {
            Mode::Counts => self.most,
            Mode::Lines | Mode::Parts if !hidden => self.most,
            _ => self.most.min(1),
        };
        if self.file.selected >= enough && self.file.context_until <= self.file.newlines {
            source.settled.store(true, Ordering::Relaxed);
        }
    }

    /// Chooses what is shown among a block's lines, which hold all that might be.
    fn lines(&mut self, source: &Source, block_offset: u64, hits: &mut Hits) {
        if hits.lines.is_empty() {
            return;
        }
        let block = Arc::new(std::mem::take(&mut hits.text));
        let Context { before, after } = self.context.unwrap_or_default();
        for line in &hits.lines {
            let (index, offset) =
                (self.file.newlines + line.index, block_offset + line.offset as u64);
            let text = &block[line.kept.clone()];
            let selected = line.selected && self.file.selected < self.most;
            if self.search.mode == Mode::Parts {
                if selected {
                    self.parts(source, index, offset, text);
                }
            } else if !self.printer.wants_rows() {
                return;
            } else if selected {
                while let Some(line) = self.file.waiting.pop_front() {
                    if line.index + before >= index {
                        self.show(source, line.index, line.offset, &line.block[line.range], false);
                    }
                }
                self.show(source, index, offset, text, true);
                self.file.context_until = index + 1 + after;
            } else if index < self.file.context_until {
                self.show(source, index, offset, text, false);
            } else if before > 0 {
                let (block, range) = (block.clone(), line.kept.clone());
                self.file.waiting.push_back(Waiting { index, offset, block, range });
                self.file.waiting.drain(..self.file.waiting.len().saturating_sub(before as usize));
            }
            self.file.selected += u64::from(selected);
        }
    }

    fn within(&self, newlines: u64, offset: u64) -> Within {
        Within {
            offset,
            newlines,
            owed: self.file.context_until.saturating_sub(newlines),
            separated: self.context.is_some()
                && self.separate
                && self.file.shown_until != Some(newlines),
            selected: if self.most < u64::MAX { self.file.selected } else { 0 },
        }
    }

    fn show(&mut self, source: &Source, index: u64, offset: u64, text: &[u8], selected: bool) {
        self.printer.line(source, &Shown { text, selected, within: self.within(index, offset) });
        self.file.shown_until = Some(index + 1);
        self.separate = true;
    }

    fn parts(&mut self, source: &Source, index: u64, offset: u64, line: &[u8]) {
        let shown = std::mem::take(&mut self.file.parts_shown);
        let mut parts = (0..).zip(self.search.pattern.matches(line)).skip(shown as usize);
        while self.printer.wants_rows()
            && let Some((owed, part)) = parts.next()
        {
            let within = Within { owed, ..self.within(index, offset) };
            self.printer.line(source, &Shown { text: &line[part], selected: true, within });
        }
        // The block's own count of parts is of no use where `-m` ends in the middle of it.
        if self.most < u64::MAX {
            self.printer.pager.count(parts.count() as u64);
        }
    }

    fn end_file(&mut self, source: &Source) {
        let selected = std::mem::take(&mut self.file).selected;
        self.files_searched += 1;
        match self.search.mode {
            Mode::Counts if selected > 0 || source.named => {
                self.printer.file(source, Some(selected))
            }
            Mode::FilesWith if selected > 0 => self.printer.file(source, None),
            Mode::FilesWithout if selected == 0 => self.printer.file(source, None),
            Mode::Lines if !self.hides_lines(source) => {
                self.summary.file(source, selected, self.search.walker)
            }
            _ => {}
        }
        self.printer.file_has_rows = false;
        if let Some(note) = source.decoded.note().filter(|_| source.named) {
            self.frame.note(note);
        }
    }
}

/// The flag that makes bsearch look at what it skipped.
pub(crate) fn including_flag(reason: Reason, follows: bool) -> Option<&'static str> {
    match reason {
        Reason::Ignored => Some("-u"),
        Reason::Binary => Some("-a"),
        Reason::Link if !follows => Some("-R"),
        _ => None,
    }
}
