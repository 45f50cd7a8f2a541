//! Opens the targets at the right places, and gives the page their lines.

use std::io;

use bounded_base::{counted, escape};
use bounded_input::Position;
use bounded_overview::Examiner;
use bounded_page::{End, Frame, Pager, Role, Row};

use super::excerpt::{Excerpt, LineFormat, Share, with_bare_header};
use super::{seek, stream};
use crate::kinds::InputKind;
use crate::sources::{Opened, Sources};
use crate::span::Span;

/// More than a page's bytes by this much proves that an excerpt does not fit.
const SPARE: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowStart {
    pub part: usize,
    /// `None` at the start of the part.
    pub at: Option<Position>,
    pub label: usize,
}

pub(super) struct Reader<'a> {
    pub sources: Sources<'a>,
    pub format: LineFormat<'a>,
    /// Whether rows show their line numbers, which must then be the true ones.
    pub numbers: bool,
    pub frame: Frame,
    pub share: Share,
    /// A hash of the shared starts, which must be the same for the rests to follow them.
    pub starts_check: u64,
    /// On a later page: a hash of the lengths that the total was counted at.
    pub lengths_check: Option<u64>,
    /// How many targets could be opened.
    pub opened: usize,
    /// The last one's size, where that is known without reading it.
    pub size: Option<u64>,
    pub after_rows: bool,
    pub kind: Option<InputKind>,
    /// Where the last span that was read to its end ended.
    pub end: Position,
    pub examiner: Examiner,
}

impl<'a> Reader<'a> {
    pub fn new(sources: Sources<'a>, format: LineFormat<'a>, numbers: bool) -> Self {
        let (frame, share, end) = Default::default();
        Self {
            sources,
            format,
            numbers,
            frame,
            share,
            starts_check: 0,
            lengths_check: None,
            opened: 0,
            size: None,
            after_rows: false,
            kind: None,
            end,
            examiner: Examiner::default(),
        }
    }

    /// Opens a target at the start of its span, or at `at`.
    pub fn open(&mut self, index: usize, at: Option<Position>) -> Option<Opened> {
        let mut opened = self.sources.open(index).map_err(|error| self.frame.error(error)).ok()?;
        self.opened += 1;
        self.size = opened.text.region().map(|region| region.len);
        self.frame
            .notes
            .extend(opened.decoded.note().filter(|note| !self.frame.notes.contains(note)));
        let moved = match at {
            Some(at) => opened.text.jump(at),
            None => {
                seek::to_start(&mut opened.text, self.sources.targets[index].span, self.numbers)
            }
        };
        self.check(index, moved).then_some(opened)
    }

    pub fn check(&mut self, index: usize, outcome: io::Result<()>) -> bool {
        outcome.map_err(|error| self.sources.report(index, &error, &mut self.frame)).is_ok()
    }

    /// Reads a little more than `most` bytes, and says whether reading can go on.
    pub fn excerpt(&mut self, index: usize, opened: &mut Opened, most: usize) -> (Excerpt, bool) {
        let mut excerpt = Excerpt { target: index, start: opened.text.at(), ..Excerpt::default() };
        let read = seek::read_some(
            &mut opened.text,
            self.sources.targets[index].span.end(),
            most + SPARE,
            &mut excerpt.bytes,
        );
        excerpt.complete = excerpt.bytes.len() < most + SPARE;
        (excerpt, self.check(index, read))
    }

    /// Says what a range that the user typed came to, where that is not what they would assume.
    pub fn note_range(&mut self, index: usize, start: Position) {
        let target = &self.sources.targets[index];
        let (name, end) = (escape::name(target.name()), self.end);
        let mut length = format!("{name} has {}", counted(end.lines(), "line"));
        if end.lines() == 1
            && matches!(target.span, Span::Lines(..) | Span::Around(_))
            && self.sources.has_cr_line_ends(index)
        {
            let view = self.sources.sibling().with_value("--match", "").on([&target.operand]);
            length += &format!("; to count CR alone as a line's end: {view}");
        }
        let note = match target.span {
            _ if self.frame.uncounted => return,
            Span::Around(line) if end.lines() >= line => {
                format!("lines {}-{} of {name}; -n numbers them", start.newlines + 1, end.lines())
            }
            Span::Around(_) => length,
            Span::Lines(first, last)
                if end.lines() < if last == u64::MAX { first } else { last } =>
            {
                length
            }
            Span::Bytes(first, last)
                if end.offset <= if last == u64::MAX { first } else { last } =>
            {
                format!("{name} has {}", counted(end.offset, "byte"))
            }
            _ => return,
        };
        self.frame.note(note);
    }

    pub fn push(&mut self, pager: &mut Pager<'_, RowStart>, part: usize, excerpt: &Excerpt) {
        let shared = part < self.share.files;
        excerpt.each(self.format, std::mem::replace(&mut self.after_rows, true), |row, at| {
            // A line that a share ends in the middle of is counted where its end is shown.
            let role = if shared && row.end == End::Continues { Role::Context } else { row.role };
            pager.push(&Row { role, ..*row }, || RowStart {
                part,
                at: Some(at),
                label: row.label.len(),
            });
            !pager.is_full()
        });
    }

    /// Reads the parts in turn, from `place` on: for a later page, and for all of it without a cap.
    pub fn go_on(
        &mut self,
        pager: &mut Pager<'_, RowStart>,
        mut place: RowStart,
        starts: &[Excerpt],
    ) {
        for part in place.part..self.share.files + self.sources.targets.len() {
            let (index, at) = (self.target_of(part), place.at.take());
            let start = starts.iter().find(|start| start.target == index);
            if pager.is_full() {
                return;
            } else if let Some(start) = start
                && part < self.share.files
            {
                let at = at.unwrap_or(start.start);
                let bytes = start
                    .bytes
                    .get((at.offset - start.start.offset) as usize..)
                    .unwrap_or_default()
                    .to_vec();
                self.push(pager, part, &Excerpt { start: at, bytes, ..*start });
            } else if index < self.share.files && start.is_none_or(|start| start.complete) {
                continue;
            } else if let Some(mut opened) = self.open(index, at.or(start.map(Excerpt::end))) {
                if pager.page().is_unlimited() {
                    self.stream(pager, index, &mut opened);
                } else {
                    let (excerpt, _) = self.excerpt(index, &mut opened, pager.room().bytes);
                    self.push(pager, part, &excerpt);
                }
            }
        }
    }

    fn stream(&mut self, pager: &mut Pager<'_, RowStart>, index: usize, opened: &mut Opened) {
        let (start, goal) = (opened.text.at(), self.sources.targets[index].span.end());
        let mut rows =
            self.format.rows(index, start, std::mem::replace(&mut self.after_rows, true));
        let outcome = stream::all(&mut opened.text, goal, &mut rows, pager);
        with_bare_header(&rows, |row| pager.push(row, RowStart::default));
        self.end = opened.text.at();
        self.sources.give_back(index, goal);
        if self.check(index, outcome) && !pager.is_full() {
            self.note_range(index, start);
        }
    }

    pub fn target_of(&self, part: usize) -> usize {
        part.checked_sub(self.share.files).unwrap_or(part)
    }
}
