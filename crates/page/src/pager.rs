//! Fills one page from a stream of rows, and counts the rest.

use crate::cursor::Cursor;
use crate::error::{Error, Exit};
use crate::escape;
use crate::frame::{Frame, counted};
use crate::layout::{Body, Layout};
use crate::page::{Page, Room};
use crate::row::{End, Rendered, Role, Row, Style};
use crate::split::Source;

/// Rows without a cap are written in blocks of about this size.
const WRITE_BLOCK: usize = 64 << 10;

/// Where a page ends, for the tool to describe and to continue from.
pub struct Cut<'a, P> {
    /// The place of the first row that is not shown to its end.
    pub place: &'a P,
    /// A cursor for that row, which lacks only its `place`.
    pub cursor: Cursor,
    /// The places of the first and the last row of which anything is shown.
    pub shown: Option<(&'a P, &'a P)>,
    /// The numbers of those rows in the whole result, in words: `1-251`.
    pub rows: String,
}

/// A row that waits to see whether it fits.
struct Held<P> {
    place: P,
    /// Its form on a cut page.
    shown: Rendered,
    /// `shown` is a brief form, such as windows on a long line.
    brief: bool,
    /// Its full form, where `shown` is brief and the whole result might yet fit.
    full: Option<Rendered>,
    /// Its source, where it may have to be split.
    source: Option<Source>,
}

impl<P> Held<P> {
    fn in_full(&self) -> Option<&Rendered> {
        if self.brief { self.full.as_ref() } else { Some(&self.shown) }
    }
}

/// Takes rows, each with its place `P` in the input, and shows as many as fit.
pub struct Pager<'p, P> {
    page: &'p mut Page,
    start: Option<Cursor>,
    /// What to leave out of the next row, since the last page showed it.
    skip: usize,
    held: Vec<Held<P>>,
    held_size: Room,
    /// Where rows stopped coming although the page had room.
    stopped: Option<P>,
    /// Counted rows since the start of this page, and those of them that are out already.
    seen: u64,
    released: u64,
    released_brief: u64,
    /// Without a cap: rendered rows that are not yet written, and what is known of all so far.
    block: Vec<u8>,
    streamed: Body,
    style: Style,
    unlimited: bool,
    room: Room,
}

impl<'p, P> Pager<'p, P> {
    pub fn new(page: &'p mut Page, start: Option<Cursor>) -> Self {
        let mut style = Style { unbroken: true, ..page.style };
        // `--stat` measures the text that a plain call would give.
        style.json &= !page.settings.stat;
        style.color &= !page.settings.stat;
        Self {
            style,
            skip: start.as_ref().map_or(0, |cursor| cursor.skip as usize),
            start,
            held: Vec::new(),
            held_size: Room::default(),
            stopped: None,
            seen: 0,
            released: 0,
            released_brief: 0,
            block: Vec::new(),
            streamed: Body::default(),
            unlimited: page.is_unlimited(),
            room: page.room(),
            page,
        }
    }

    pub fn page(&mut self) -> &mut Page {
        self.page
    }

    /// Whether further rows would only be counted.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.stopped.is_some() || !self.room.holds(self.held_size) || self.page.is_closed()
    }

    /// Whether there is nothing more to learn: the page is full and the total known, or the reader gone.
    pub fn is_done(&self) -> bool {
        let total_known = self.start.as_ref().is_some_and(|cursor| cursor.row + self.seen > 0);
        self.page.is_closed() || (total_known && self.is_full())
    }

    /// Counted rows so far, on this page and after it.
    pub fn seen(&self) -> u64 {
        self.seen
    }

    /// Counts rows that are not pushed.
    pub fn count(&mut self, rows: u64) {
        self.seen += rows;
    }

    /// Ends the page before the row at `place`, though there may be room for it.
    pub fn stop_at(&mut self, place: P) {
        if !self.is_full() {
            self.stopped = Some(place);
        }
    }

    /// A row longer than this shows its brief form, unless the whole result fits.
    pub fn longest_row(&self) -> usize {
        const FRAME: usize = 330;
        let bytes = self.page.cap().bytes;
        if self.unlimited { usize::MAX } else { (bytes / 8).max(500).min(bytes - FRAME) }
    }

    #[inline]
    pub fn push(&mut self, row: &Row<'_>, place: impl FnOnce() -> P) {
        if self.unlimited {
            return self.stream(row);
        }
        if !self.is_full() {
            let held = self.hold(row, place());
            self.held_size += Room::of(&held.shown);
            self.held.push(held);
        }
        self.seen += u64::from(row.role == Role::Result);
    }

    /// Pushes a row that is longer than [`Self::longest_row`], with its brief form.
    pub fn push_long(&mut self, row: &Row<'_>, brief: &Row<'_>, place: impl FnOnce() -> P) {
        let could_fit = self.skip == 0 && self.held_size.bytes + row.size() <= self.room.bytes;
        let taken = !self.is_full();
        self.push(brief, place);
        if let Some(held) = self.held.last_mut().filter(|_| taken) {
            held.brief = true;
            held.full = could_fit.then(|| self.page.style.render(row));
        }
    }

    /// Pushes a line of our own between rows: an `[omitted: …]`, or without a cap a `[summary]`.
    pub fn push_notice(&mut self, notice: Rendered, place: P) {
        if self.unlimited {
            self.streamed.size.bytes += notice.bytes.len();
            self.block.extend(notice.bytes);
        } else if !self.is_full() && !notice.bytes.is_empty() {
            self.held_size += Room::of(&notice);
            self.held.push(Held { place, shown: notice, brief: false, full: None, source: None });
        }
    }

    /// How rows are spelled where there is no cap.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Without a cap: writes `rows` rows that need no label and no escaping, as they are.
    pub fn push_verbatim(&mut self, bytes: &[u8], rows: u64) {
        debug_assert!(self.unlimited && self.skip == 0 && !self.style.json);
        self.style.mid_line = !bytes.ends_with(b"\n");
        self.seen += rows;
        self.streamed.size.bytes += bytes.len();
        self.streamed.open = bytes.last().map_or(self.streamed.open, |&last| last != b'\n');
        if !self.page.settings.stat {
            self.flush();
            if self.block.is_empty() && self.may_write() {
                self.page.write_rows(bytes, Body { size: Room::default(), ..self.streamed });
            } else {
                self.block.extend_from_slice(bytes);
            }
        }
    }

    #[inline]
    fn stream(&mut self, row: &Row<'_>) {
        let mut row = *row;
        let mut from = std::mem::take(&mut self.skip).min(row.size());
        self.streamed.returned += u64::from(row.role != Role::Heading);
        self.seen += u64::from(row.role == Role::Result && row.end != End::Continues);
        loop {
            // A huge line is written in parts, so that it is never copied whole.
            let to = match row.text {
                Some(text)
                    if !self.style.json
                        && row.size() - from > row.label.len() + 2 * WRITE_BLOCK =>
                {
                    row.label.len() + escape::boundary(text, from + WRITE_BLOCK)
                }
                _ => row.size(),
            };
            let before = self.block.len();
            self.streamed.changes |= self.style.write(&row, from..to, &mut self.block);
            self.streamed.size.bytes += self.block.len() - before;
            self.streamed.open =
                self.block.last().map_or(self.streamed.open, |&last| last != b'\n');
            self.style.mid_line = to < row.size() || row.end == End::Continues;
            if self.block.len() >= WRITE_BLOCK {
                self.flush();
            }
            if to == row.size() {
                return;
            }
            (from, row.above) = (to, &[]);
        }
    }

    /// `--expect` keeps stdout empty until it is met.
    fn may_write(&self) -> bool {
        self.page.settings.expect.is_none_or(|expected| self.earlier() + self.seen >= expected)
    }

    fn earlier(&self) -> u64 {
        self.start.as_ref().map_or(0, |cursor| cursor.row)
    }

    /// Writes the rows that are certain to be shown, for a reader who waits on a slow input.
    pub fn flush(&mut self) {
        let settings = &self.page.settings;
        if settings.stat {
            self.block.clear();
        } else if self.unlimited && self.may_write() && !self.block.is_empty() {
            self.page.write_rows(&self.block, Body { size: Room::default(), ..self.streamed });
            self.block.clear();
        } else if !self.unlimited && !settings.json && !settings.strict && self.may_write() {
            self.release();
        }
    }

    /// Writes held rows, leaving room for the notices of a cut.
    fn release(&mut self) {
        let cap = self.page.cap();
        let notices = Room { bytes: (cap.bytes / 8).max(400), lines: 8 };
        let mut room = self.page.room().less(notices);
        let mut bytes = Vec::new();
        let mut body = self.page.body([]);
        let mut count = 0;
        for held in &self.held {
            // A brief row waits: if it turns out to be the whole result, it is shown in full.
            if held.full.is_some() || !room.take(Room::of(&held.shown)) {
                break;
            }
            bytes.extend_from_slice(&held.shown.bytes);
            body.add(&held.shown);
            self.released += u64::from(held.shown.role == Role::Result);
            self.released_brief += u64::from(held.brief);
            count += 1;
        }
        self.held.drain(..count);
        self.held_size = self.held_size.less(body.size);
        self.page.write_rows(&bytes, body);
        self.room = self.page.room();
    }

    fn hold(&mut self, row: &Row<'_>, place: P) -> Held<P> {
        let skip = std::mem::take(&mut self.skip).min(row.size());
        // A few bytes more than the room prove that the row does not fit.
        let part = skip..row.size().min(skip + self.room.bytes + row.label.len() + 8);
        let style = self.page.style;
        let mut row = *row;
        // In JSON the fields stand for the label. Where they alone fill a page, or half of the
        // label is out already, the row goes on as a plain piece of text.
        if style.json && (1..row.label.len()).contains(&skip) {
            row.fields = &[];
        }
        let shown = style.render_part(&row, part.clone());
        let may_split = self.held.is_empty() || shown.bytes.len() > self.room.bytes / 2;
        let source = may_split.then(|| Source::copy(&row, part));
        Held { place, shown, brief: false, full: None, source }
    }

    /// Shows the page. `describe` completes the frame of a cut one: at least `truncated`, and
    /// `next` if there can be one. It may be called several times, for fewer and fewer rows.
    pub fn finish(
        mut self,
        mut frame: Frame,
        mut describe: impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> Exit {
        frame.total = self.earlier() + self.seen;
        if let Some(start) = &self.start {
            let reached_end = !self.is_full() && !frame.uncounted;
            frame.uncounted = !reached_end && (!start.total_exact || frame.total > start.total);
            frame.total = frame.total.max(start.total);
        }
        if self.page.settings.stat {
            return self.page.show_size(frame, self.streamed.size);
        }
        if self.unlimited {
            self.flush();
            return self.page.finish_with(&frame);
        }
        if let Some(layout) = self.as_whole(&frame) {
            return self.page.finish(&frame, self.held.iter().filter_map(Held::in_full), layout);
        }
        if self.page.settings.strict {
            let cap = self.page.cap();
            let message = format!(
                "refused: --strict, and the result ({} rows) does not fit in {} bytes and {}; \
                 --no-limit gives it all",
                frame.total_text(),
                cap.bytes,
                counted(cap.lines as u64, "line"),
            );
            return self.page.fail_with(Error::with_exit(Exit::REFUSED, message), frame);
        }
        self.finish_cut(&frame, &mut describe)
    }

    /// Whether [`Self::finish`] would show a whole result, so that nothing need be saved for later.
    pub fn fits(&self, frame: &Frame) -> bool {
        self.unlimited || self.as_whole(frame).is_some()
    }

    /// The layout of the rows as the whole result, or as its last page, if they all fit in full.
    fn as_whole(&self, frame: &Frame) -> Option<Layout> {
        if self.stopped.is_some() || !self.room.holds(self.held_size) || self.released_brief > 0 {
            return None;
        }
        let rows: Vec<&Rendered> = self.held.iter().map(Held::in_full).collect::<Option<_>>()?;
        let mut frame = frame.clone();
        if self.earlier() > 0 && self.seen > 0 && !self.page.style.json {
            let numbers = self.numbers(self.seen);
            frame.note(format!("last page: rows {numbers} of {}", frame.total_text()));
        }
        self.page.fit_whole(&frame, &self.page.body(rows))
    }

    fn numbers(&self, shown: u64) -> String {
        let earlier = self.earlier();
        format!("{}-{}", earlier + shown.min(1), earlier + shown)
    }

    fn finish_cut(
        mut self,
        frame: &Frame,
        describe: &mut impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> Exit {
        let mut kept = self.fitting(self.room);
        let (mut cut, mut layout) = loop {
            let (cut, layout) = self.lay_out(frame, kept, None, describe);
            let fitting = self.fitting(self.room.less(layout.size()));
            if fitting >= kept {
                break (cut, layout);
            }
            kept = fitting;
        };

        // A row that no page could hold is split here, rather than after a page left half empty.
        let alone = self.room.less(layout.size());
        let nothing_shown = kept == 0 && self.page.written.returned == 0;
        let oversize = self.held.get(kept).filter(|held| {
            held.source.is_some() && (nothing_shown || held.shown.bytes.len() > alone.bytes)
        });
        let mut piece = None;
        if let Some(source) = oversize.and_then(|held| held.source.as_ref()) {
            let taken = self.page.body(self.held[..kept].iter().map(|held| &held.shown)).size;
            let mut room = alone.less(taken);
            while (nothing_shown || room.bytes > self.room.bytes / 3)
                && let Some(candidate) = source.piece(self.page, room, nothing_shown)
            {
                let split = self.lay_out(frame, kept, Some(&candidate), describe);
                let left = self.room.less(split.1.size()).less(taken);
                if left.holds(Room::of(&candidate.0)) {
                    (cut, layout) = split;
                    piece = Some(candidate.0);
                    break;
                }
                room = left.min(room.less(Room { bytes: 1, lines: 0 }));
            }
        }
        if nothing_shown && piece.is_none() && !self.held.is_empty() {
            let message = "the cap leaves no room for a row beside its notices; raise --max-lines";
            return self.page.fail_with(Error::new(message), frame.clone());
        }
        let held = std::mem::take(&mut self.held);
        let rows = held[..kept].iter().map(|held| &held.shown).chain(&piece);
        self.page.finish(&cut, rows, layout)
    }

    /// How many of the held rows fit in `room`.
    fn fitting(&self, mut room: Room) -> usize {
        self.held.iter().take_while(|held| room.take(Room::of(&held.shown))).count()
    }

    /// The frame for a page of `kept` rows and a `piece` of the next, with how much of it that is.
    fn lay_out(
        &self,
        frame: &Frame,
        kept: usize,
        piece: Option<&(Rendered, u64)>,
        describe: &mut impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> (Frame, Layout) {
        let whole_rows = &self.held[..kept];
        let touched = &self.held[..kept + usize::from(piece.is_some())];
        let results = |rows: &[Held<P>]| {
            self.released
                + rows.iter().filter(|held| held.shown.role == Role::Result).count() as u64
        };
        let mut frame = frame.clone();
        if let Some(place) = self.held.get(kept).map(|held| &held.place).or(self.stopped.as_ref()) {
            let cursor = Cursor {
                row: self.earlier() + results(whole_rows),
                skip: piece.map_or(0, |piece| piece.1),
                total: frame.total,
                total_exact: !frame.uncounted,
                place: Vec::new(),
            };
            let shown = touched.first().zip(touched.last()).map(|(a, b)| (&a.place, &b.place));
            describe(
                Cut { place, cursor, shown, rows: self.numbers(results(touched)) },
                &mut frame,
            );
        } else {
            let numbers = self.numbers(results(touched));
            frame.truncated = Some(format!("showing rows {numbers} of {}", frame.total_text()));
        }
        let brief = self.released_brief + touched.iter().filter(|held| held.brief).count() as u64;
        if let Some(what) = &mut frame.truncated {
            if piece.is_some() {
                *what += "; the last goes on";
            }
            if brief > 0 {
                *what += &format!("; {} in part", counted(brief, "long line"));
            }
        }
        let rows = whole_rows.iter().map(|held| &held.shown).chain(piece.map(|piece| &piece.0));
        let layout = self.page.fit_cut(&frame, &self.page.body(rows));
        (frame, layout)
    }
}
