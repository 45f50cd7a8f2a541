//! Chooses the rows of one file: its selected lines, their context and their definitions.

use std::io;
use std::ops::Range;

use bounded_input::Region;
use bounded_outline::Holder;

use super::backlog::{Backlog, LineStart};
use super::definitions::{Outline, Outliner, Oversize};
use super::printer::{LineRole, Shown};
use super::rows::Rows;
use crate::job::{Contents, Hits, Source};
use crate::place::Within;
use crate::query::{Context, Enclosing, Mode, Query};

/// The lines that are shown on each side of a match in a definition that is too long.
const ABRIDGED_CONTEXT: u64 = 3;

/// The state of the file whose blocks are coming.
#[derive(Default)]
pub(crate) struct FileState {
    /// Where the next block starts.
    pub block: LineStart,
    pub selected: u64,
    /// Rows of the first line that an earlier page showed.
    pub parts_shown: u64,
    /// The first line that has been neither shown nor passed over.
    next: LineStart,
    /// Lines before this index are context for the last selected one.
    context_until: u64,
    /// The index after that of the last line shown.
    shown_until: Option<u64>,
    /// The number of the last line that was shown and is a definition's header, or 0.
    announced: u64,
    backlog: Backlog,
    /// `Some(None)` for a file that cannot be outlined.
    outline: Option<Option<Outline>>,
}

impl FileState {
    /// The state in which an earlier page left a file.
    pub fn resumed(within: Within, first_of_file: bool) -> Self {
        let start = LineStart { offset: within.offset, index: within.newlines };
        Self {
            block: start,
            next: start,
            selected: within.selected,
            parts_shown: within.parts_shown,
            context_until: start.index + within.context_left,
            shown_until: (!within.separated && !first_of_file).then_some(start.index),
            announced: within.announced,
            ..Self::default()
        }
    }

    /// Whether lines that are yet to come are context for one that has been.
    pub fn awaits_context(&self) -> bool {
        self.context_until > self.block.index
    }

    fn outline(&self) -> Option<&Outline> {
        self.outline.as_ref()?.as_ref()
    }
}

pub(crate) struct Lines<'a> {
    pub query: Query,
    pub rows: Rows<'a>,
    pub outliner: Option<Outliner>,
    pub file: FileState,
    /// Whether a `--` goes before the next group of lines.
    pub separate: bool,
}

impl Lines<'_> {
    /// Shows what the next block adds.
    pub fn block(&mut self, source: &Source, hits: &Hits) -> io::Result<()> {
        let start = self.file.block;
        if self.query.has_surroundings() && self.rows.are_wanted() {
            self.remember(source, hits)?;
        }
        for line in &hits.lines {
            let counts_parts = self.query.mode == Mode::Parts && self.query.most_lines < u64::MAX;
            if self.file.selected == self.query.most_lines
                || !(self.rows.are_wanted() || counts_parts)
            {
                break;
            }
            let at = LineStart {
                offset: start.offset + line.offset as u64,
                index: start.index + line.index,
            };
            let text = &hits.text[line.kept.clone()];
            let parts = hits.covered.as_ref().map(|covered| covered.parts_of(line.offset));
            if self.query.mode == Mode::Parts {
                self.parts(source, at, text, parts);
            } else {
                self.select(source, at, text, parts)?;
            }
            self.file.selected += 1;
        }
        self.show_context(source, self.file.context_until, start.offset + hits.length as u64)
    }

    /// Keeps the block at hand, or the whole file once its definitions are needed.
    fn remember(&mut self, source: &Source, hits: &Hits) -> io::Result<()> {
        let file = &mut self.file;
        if let Some(outliner) = &mut self.outliner
            && file.outline.is_none()
            && (!hits.lines.is_empty() || file.awaits_context())
        {
            let printer = &self.rows.printer;
            let outline =
                outliner.outline(source, |holder| printer.cost_beside_text(source.into(), holder));
            if let Some(outline) = file.outline.insert(outline) {
                file.backlog = Backlog::of_whole(outline.text());
            }
        }
        if file.outline().is_some() || hits.length == 0 {
            return Ok(());
        }
        let stored = match &source.contents {
            Contents::InFile(all) => Some(Region {
                base: all.base + file.block.offset,
                len: hits.length as u64,
                ..all.clone()
            }),
            _ => None,
        };
        let held = (!hits.text.is_empty()).then(|| hits.text.clone());
        file.backlog.add(file.block, held, stored, self.query.context.unwrap_or_default().before)
    }

    #[inline]
    fn select(
        &mut self,
        source: &Source,
        line: LineStart,
        text: &[u8],
        parts: Option<&[Range<usize>]>,
    ) -> io::Result<()> {
        let holder = self.file.outline().and_then(|outline| outline.holder(line.index));
        let mut until = 0;
        if self.query.has_surroundings() {
            self.show_context(source, self.file.context_until, line.offset)?;
            let around = self.extent(source, line.index, holder.as_ref());
            let first = around.start.max(self.file.next.index);
            if let Some(holder) = &holder
                && holder.header_line <= first
                && holder.header_line != self.file.announced
                && self
                    .file
                    .outline()
                    .is_some_and(|outline| outline.whole_around(line.index).is_none())
            {
                self.announce(source, holder, line, first)?;
            }
            self.file.next = self.file.backlog.go_back(line, first)?;
            self.show_context(source, line.index, line.offset)?;
            until = around.end;
        }
        let column = match parts {
            _ if !self.query.columns => None,
            Some(parts) => parts.first().cloned(),
            None => self.rows.printer.pattern.matches(text).next(),
        };
        let shown = Shown {
            column: self.query.columns.then(|| column.map_or(1, |found| found.start as u64 + 1)),
            parts,
            ..Shown::of(text, LineRole::Match, line, holder.as_ref())
        };
        self.show(source, shown, holder.as_ref());
        self.file.context_until = self.file.context_until.max(until);
        Ok(())
    }

    /// The lines to show for the selected line at `index`.
    fn extent(&mut self, source: &Source, index: u64, holder: Option<&Holder>) -> Range<u64> {
        let Context { before, after } = self.query.context.unwrap_or_default();
        let context = index.saturating_sub(before)..index + 1 + after;
        let (Some(outline), Some(holder), Some(outliner)) =
            (self.file.outline(), holder, &mut self.outliner)
        else {
            return context;
        };
        let (first_line, last_line) = (holder.first_line, holder.last_line);
        let is_it = |known: &Oversize| known.first_line == first_line && known.path == source.path;
        if outline.is_oversize(holder) && !outliner.oversize.iter().any(is_it) {
            let row = self.rows.printer.pager.seen();
            outliner.oversize.push(Oversize {
                path: source.path.clone(),
                first_line,
                last_line,
                row,
            });
        }
        let more = match outline.whole_around(index) {
            Some(whole) => whole,
            None if self.query.enclosing == Some(Enclosing::Header) => return context,
            None => {
                index.saturating_sub(ABRIDGED_CONTEXT).max(first_line - 1)
                    ..(index + 1 + ABRIDGED_CONTEXT).min(last_line)
            }
        };
        context.start.min(more.start)..context.end.max(more.end)
    }

    /// Shows the header of `holder` by itself, before the rows of `line` that start at `first`.
    fn announce(
        &mut self,
        source: &Source,
        holder: &Holder,
        line: LineStart,
        first: u64,
    ) -> io::Result<()> {
        let header =
            LineStart { offset: holder.header_start as u64, index: holder.header_line - 1 };
        let text = self.file.backlog.line_at(header.offset)?;
        let shown = Shown::of(&text, LineRole::Header, header, Some(holder));
        if header.index >= self.file.next.index {
            self.show(source, shown, Some(holder));
            return Ok(());
        }
        // After the match of an inner definition, the outer one is named again. A page that starts
        // with this row must not go back to it, since the matches in between have been shown.
        let place = self.file.backlog.go_back(line, first)?;
        self.file.shown_until = None;
        let within = self.within(place);
        self.rows.line(source, Shown { separated: within.separated, ..shown }, within);
        (self.file.announced, self.separate) = (holder.header_line, true);
        Ok(())
    }

    /// Shows the next lines as context, up to an index or an offset.
    #[inline]
    fn show_context(&mut self, source: &Source, until: u64, end: u64) -> io::Result<()> {
        while self.file.next.index < until && self.file.next.offset < end && self.rows.are_wanted()
        {
            let line = self.file.next;
            let text = self.file.backlog.line_at(line.offset)?;
            let holder = self.file.outline().and_then(|outline| outline.holder(line.index));
            let is_header =
                self.file.outline().is_some_and(|outline| outline.heads_a_match(line.index));
            let role = if is_header { LineRole::Header } else { LineRole::Context };
            self.show(source, Shown::of(&text, role, line, holder.as_ref()), holder.as_ref());
        }
        Ok(())
    }

    /// Shows a whole line, and moves past it.
    #[inline]
    fn show(&mut self, source: &Source, shown: Shown<'_>, holder: Option<&Holder>) {
        let Shown { number, offset, text, .. } = shown;
        let within = self.within(LineStart { offset, index: number - 1 });
        self.rows.line(source, Shown { separated: within.separated, ..shown }, within);
        self.file.next = LineStart { offset: offset + text.len() as u64 + 1, index: number };
        (self.file.shown_until, self.separate) = (Some(number), true);
        if shown.role != LineRole::Context
            && holder.is_some_and(|holder| holder.header_line == number)
        {
            self.file.announced = number;
        }
    }

    /// A row for each match in a line. As in grep, context shows only in where `--` goes.
    fn parts(
        &mut self,
        source: &Source,
        line: LineStart,
        text: &[u8],
        known: Option<&[Range<usize>]>,
    ) {
        let Context { before, after } = self.query.context.unwrap_or_default();
        if self.file.shown_until.is_some_and(|until| until + after + before >= line.index) {
            self.file.shown_until = Some(line.index);
        }
        let holder = self.file.outline().and_then(|outline| outline.holder(line.index));
        let skipped = std::mem::take(&mut self.file.parts_shown);
        let found = self.rows.printer.pattern.matches(if known.is_some() { b"" } else { text });
        let all = known.unwrap_or_default().iter().cloned().chain(found);
        let mut parts = (0..).zip(all).skip(skipped as usize);
        while self.rows.are_wanted()
            && let Some((parts_shown, part)) = parts.next()
        {
            let within = Within { parts_shown, ..self.within(line) };
            let text = if self.query.parts_in_full { text } else { &text[part.clone()] };
            let shown = Shown {
                column: self.query.columns.then_some(part.start as u64 + 1),
                separated: within.separated,
                ..Shown::of(text, LineRole::Match, line, holder.as_ref())
            };
            self.rows.line(source, shown, within);
            (self.file.shown_until, self.separate) = (Some(line.index), true);
        }
        self.file.shown_until = Some(line.index + 1);
        // The block's own count of parts is of no use where `-m` ends in the middle of it.
        if self.query.most_lines < u64::MAX {
            self.rows.printer.pager.count(parts.count() as u64);
        }
    }

    /// The state of the search just before a row for `line`.
    #[inline]
    fn within(&self, line: LineStart) -> Within {
        let file = &self.file;
        Within {
            offset: line.offset,
            newlines: line.index,
            context_left: file.context_until.saturating_sub(line.index),
            parts_shown: 0,
            separated: self.query.context.is_some()
                && self.separate
                && file.shown_until != Some(line.index),
            selected: if self.query.most_lines < u64::MAX { file.selected } else { 0 },
            announced: file.announced,
        }
    }

    /// Where to go on if the search stops now. Lines that may yet be shown as context lie ahead.
    pub fn pause(&mut self) -> Within {
        let file = &mut self.file;
        let before = self.query.context.unwrap_or_default().before;
        let first = file.block.index.saturating_sub(before).max(file.next.index);
        let line = match self.query.enclosing {
            Some(_) => file.next,
            None => file.backlog.go_back(file.block, first).unwrap_or(file.next),
        };
        self.within(line)
    }
}
