//! Fills one page from a stream of rows, and counts the rest.

mod cut;
mod stream;

use bounded_base::{Error, Exit, counted};

use crate::cursor::Progress;
use crate::frame::Frame;
use crate::layout::{Body, Layout};
use crate::page::Page;
use crate::room::Room;
use crate::row::{Rendered, Role, Row, Style};
use crate::split::Source;

/// Where a page ends, for the tool to describe and to continue from.
pub struct Cut<'a, P> {
    /// The place of the first row that is not shown to its end.
    pub place: &'a P,
    /// How far the result has got at that row.
    pub progress: Progress,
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
    start: Option<Progress>,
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
    pub fn new(page: &'p mut Page, start: Option<Progress>) -> Self {
        let mut style = Style { unbroken: true, ..page.style };
        // `--stat` measures the text that a plain call would give.
        style.json &= !page.settings.stat;
        style.color &= !page.settings.stat;
        Self {
            style,
            skip: start.as_ref().map_or(0, |start| start.skip as usize),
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
        let total_known = self.start.as_ref().is_some_and(|start| start.row + self.seen > 0);
        self.page.is_closed() || (total_known && self.is_full())
    }

    /// Counted rows so far, on this page and after it.
    pub fn seen(&self) -> u64 {
        self.seen
    }

    /// Whether the last page showed the start of the row that comes next.
    pub fn resumes_a_row(&self) -> bool {
        self.skip > 0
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

    /// The room for the rows of a whole result.
    pub fn room(&self) -> Room {
        self.room
    }

    /// The room for rows beside the notices of a cut, before those are known.
    pub fn room_if_cut(&self) -> Room {
        const WORDS: usize = 260;
        let command = self.page.command().to_string().len();
        let command = if command < self.room.bytes / 2 { command } else { 0 };
        self.room.less(Room { bytes: WORDS + command, lines: 4 })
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
            // The first row's headings may have to go, and then the page has room for more rows.
            self.held_size += match row.role {
                Role::Heading if self.held.is_empty() => Room::default(),
                _ if self.held.is_empty() && !self.style.json => {
                    Room::of(&held.shown).less(row.headings())
                }
                _ => Room::of(&held.shown),
            };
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

    fn earlier(&self) -> u64 {
        self.start.as_ref().map_or(0, |start| start.row)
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
                "refused: --strict, and the result ({}) does not fit in {} bytes and {}; \
                 --no-limit gives it all",
                frame.total_of("row"),
                cap.bytes,
                counted(cap.lines as u64, "line"),
            );
            return self.page.fail_with(Error::with_exit(Exit::REFUSED, message), frame);
        }
        self.finish_cut(&frame, &mut describe)
    }

    /// Whether the rows so far are fewer than `--expect` asks for.
    pub fn falls_short(&self) -> bool {
        let total = (self.earlier() + self.seen).max(self.start.as_ref().map_or(0, |at| at.total));
        self.page.settings.expect.is_some_and(|expected| total < expected)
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
}
