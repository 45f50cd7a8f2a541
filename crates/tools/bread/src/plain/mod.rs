//! The plain read: the lines of files, a page at a time.
//!
//! The result is a row of parts. With a [`Share`] of K files, parts 0 to K-1 are their starts; the
//! part K+i is whatever is left of target i.

mod cursor;
mod ends;
mod excerpt;
mod seek;
mod stream;

use std::io;

use bounded_base::hash::fingerprint;
use bounded_base::{Error, Exit, Result, counted, escape};
use bounded_input::{Goal, Position};
use bounded_overview::Examiner;
use bounded_page::{Cursor, End, Frame, Page, Pager, Role, Row};
use bounded_store::Log;

use self::cursor::Bookmark;
pub(crate) use self::excerpt::LineFormat;
use self::excerpt::{Excerpt, Share, with_bare_header};
use self::seek::Ending;
use crate::kinds::InputKind;
use crate::sources::{Opened, Sources};
use crate::target::Span;

/// More than a page's bytes by this much proves that an excerpt does not fit.
const SPARE: usize = 8;
/// What is read ahead is saved too, and must not put a gap in the log.
const MOST_OF_A_PIPE: u64 = Log::CAPACITY - 2 * bounded_input::CHUNK as u64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowStart {
    part: usize,
    /// `None` at the start of the part.
    at: Option<Position>,
    label: usize,
}

pub(crate) struct Reader<'a> {
    sources: Sources<'a>,
    format: LineFormat<'a>,
    /// Whether rows show their line numbers, which must then be the true ones.
    numbers: bool,
    frame: Frame,
    share: Share,
    /// A hash of the shared starts, which must be the same for the rests to follow them.
    starts_check: u64,
    /// How many targets could be opened.
    opened: usize,
    /// The last one's size, where that is known without reading it.
    size: Option<u64>,
    after_rows: bool,
    kind: Option<InputKind>,
    /// Where the last span that was read to its end ended.
    end: Position,
    examiner: Examiner,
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
            opened: 0,
            size: None,
            after_rows: false,
            kind: None,
            end,
            examiner: Examiner::default(),
        }
    }

    pub fn show(mut self, page: &mut Page, mut cursor: Option<Cursor<Bookmark>>) -> Result<Exit> {
        let first_page = cursor.is_none() && !page.is_unlimited();
        let resumed = cursor.as_mut().map(|cursor| {
            self.resume(cursor).ok_or_else(|| page.stale("the file changed there, or is gone"))
        });
        let (place, starts) = resumed.transpose()?.unwrap_or_default();
        let hints = page.hints();
        let mut pager = Pager::new(page, cursor.map(|cursor| cursor.progress));
        let mut overview = None;
        if first_page {
            overview = self.first_page(&mut pager);
        } else {
            self.go_on(&mut pager, place, &starts);
        }
        if self.opened == 0 && self.frame.errors.len() == 1 && self.sources.targets.len() == 1 {
            self.sources.again(false, &mut self.frame);
            return Err(Error::new(self.frame.errors.remove(0)));
        }
        let cut = !pager.fits(&self.frame) && !pager.falls_short();
        let again = self.sources.again(cut, &mut self.frame);
        if let (Some(view), Some(command)) =
            (self.kind.and_then(InputKind::best_view), &again.command)
        {
            let whole_file =
                command.clone().without(&["head", "tail", "bytes", "number", "raw", "expect"]);
            self.frame.narrow.push(whole_file.with(view).on([&again.targets[0].path]));
        }
        let mut frame = std::mem::take(&mut self.frame);
        if let Some((start, ending)) = overview.filter(|_| cut) {
            frame.total = self.end.lines();
            frame.next = again.command.clone().map(Into::into);
            // Half of an input would be described as if it were the whole.
            if !frame.uncounted
                && let Some(overview) = self.examiner.finish()
            {
                let reader = again.command.map(|command| command.without(&["number", "expect"]));
                return Ok(overview.show(pager.page(), &frame, reader.as_ref()));
            }
            return Ok(ends::show(pager.page(), self.format, &start, &ending, &frame));
        }
        Ok(pager.finish(frame, |cut, frame| self.describe(cut, &again, hints, frame)))
    }

    /// Opens a target at the start of its span, or at `at`.
    fn open(&mut self, index: usize, at: Option<Position>) -> Option<Opened> {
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

    fn check(&mut self, index: usize, outcome: io::Result<()>) -> bool {
        outcome.map_err(|error| self.sources.report(index, &error, &mut self.frame)).is_ok()
    }

    /// Reads a little more than `most` bytes, and says whether reading can go on.
    fn excerpt(&mut self, index: usize, opened: &mut Opened, most: usize) -> (Excerpt, bool) {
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

    /// Reads the start of each target and counts the rest. A pipe alone is shown by both its ends,
    /// if it does not fit, and those are returned.
    fn first_page(&mut self, pager: &mut Pager<'_, RowStart>) -> Option<(Excerpt, Ending)> {
        let (room, style) = (pager.room(), pager.page().style());
        let several = self.sources.targets.len() > 1;
        let may_share = several && self.format.headers && !pager.page().wants_rows();
        let (mut starts, mut rows, mut ending) =
            (Vec::new(), vec![0; self.sources.targets.len()], None);
        let (mut unspent, mut all_fit) = (room, true);
        for (index, target) in self.sources.targets.iter().enumerate() {
            let Some(mut opened) = self.open(index, None) else { continue };
            let wanted = all_fit || (may_share && index < room.lines.min(room.bytes / 16));
            let (mut start, readable) =
                self.excerpt(index, &mut opened, if wanted { room.bytes } else { 0 });
            let bare_pipe = opened.piped && target.span == Span::Whole;
            // `yes | bread` must end, and what could not be saved could not be read later.
            let goal = if bare_pipe { Goal::offset(MOST_OF_A_PIPE) } else { target.span.end() };
            if bare_pipe && !several && !pager.page().wants_rows() {
                let goal = if readable { goal } else { Goal::offset(0) };
                self.examiner.push(&start.bytes);
                let mut found = seek::read_ending(
                    &mut opened.text,
                    goal,
                    u64::MAX,
                    room.bytes,
                    start.bytes.clone(),
                    |bytes| self.examiner.push(bytes),
                );
                self.check(index, found.failure.take().map_or(Ok(()), Err));
                ending = Some(found);
            } else if readable && !start.complete {
                let counted = opened.text.skip(goal);
                self.check(index, counted);
            }
            self.end = opened.text.at();
            self.sources.give_back(index, target.span.end());
            if bare_pipe && goal.reached(self.end) {
                self.frame.error(Error::about(
                    target.name(),
                    "stopped reading at 256 MiB; --tail, a view or bsearch reads it all",
                ));
                self.frame.uncounted = true;
            }
            self.note_range(index, start.start);
            if !start.bytes.is_empty() {
                rows[index] = self.end.lines() - start.start.newlines;
            }
            start.complete |= self.end == start.end() && !self.frame.uncounted;
            all_fit = all_fit && start.complete && start.fits(self.format, style, &mut unspent);
            // A pipe is saved only as far as it was read, and a view of that would mislead.
            let has_all = !opened.piped || target.span.end() == Goal::END;
            if !several && !all_fit && has_all {
                self.kind = Some(InputKind::of(
                    target.name(),
                    if start.start.offset == 0 { &start.bytes } else { b"" },
                ));
            }
            starts.extend(wanted.then_some(start));
        }

        let omitted = |part: &Excerpt| {
            let last = part.start.newlines + rows[part.target];
            style.omitted(&bounded_base::line_range(part.end().newlines + 1, last))
        };
        if may_share && !all_fit {
            self.share = Share::largest(&starts, self.format, style, pager.room_if_cut(), omitted);
        }
        if self.share.files == 0 {
            starts.iter().for_each(|start| self.push(pager, start.target, start));
        } else {
            starts.retain(|start| start.target < self.share.files);
            let parts: Vec<_> = starts.iter().map(|start| start.within(self.share.quota)).collect();
            self.starts_check = fingerprint(&parts, 20);
            for part in &parts {
                self.push(pager, part.target, part);
                if !part.complete {
                    pager.push_notice(
                        omitted(part),
                        RowStart { part: part.target + 1, ..RowStart::default() },
                    );
                }
            }
            pager.stop_at(RowStart { part: self.share.files, ..RowStart::default() });
        }
        pager.count(rows.iter().sum::<u64>().saturating_sub(pager.seen()));
        starts.pop().zip(ending)
    }

    /// Says what a range that the user typed came to, where that is not what they would assume.
    fn note_range(&mut self, index: usize, start: Position) {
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

    fn push(&mut self, pager: &mut Pager<'_, RowStart>, part: usize, excerpt: &Excerpt) {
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
    fn go_on(&mut self, pager: &mut Pager<'_, RowStart>, mut place: RowStart, starts: &[Excerpt]) {
        for part in place.part..self.share.files + self.sources.targets.len() {
            let (index, at) = (self.target_of(part), place.at.take());
            let start = starts.iter().find(|start| start.target == index);
            if pager.is_full() {
                return;
            } else if let Some(start) = start.filter(|_| part < self.share.files) {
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

    fn target_of(&self, part: usize) -> usize {
        part.checked_sub(self.share.files).unwrap_or(part)
    }
}
