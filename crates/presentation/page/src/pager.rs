//! Fills one page from a stream of rows, and counts the rest.

use crate::cursor::Progress;
use crate::page::Page;
use crate::room::Room;
use crate::row::{End, Role, Row};
use crate::split::Source;
use crate::style::{Rendered, Style};
use crate::uncapped::Uncapped;

/// A row that waits to see whether it fits.
pub(crate) struct Held<P> {
    pub place: P,
    /// Its form on a cut page.
    pub shown: Rendered,
    /// `shown` is a brief form, such as windows on a long line.
    pub brief: bool,
    /// Its full form, where `shown` is brief and the whole result might yet fit.
    pub full: Option<Rendered>,
    /// Its source, where it may have to be split.
    pub source: Option<Source>,
}

impl<P> Held<P> {
    pub fn in_full(&self) -> Option<&Rendered> {
        if self.brief { self.full.as_ref() } else { Some(&self.shown) }
    }
}

/// Takes rows, each with its place `P` in the input, and shows as many as fit.
pub struct Pager<'p, P> {
    pub(crate) page: &'p mut Page,
    pub(crate) start: Option<Progress>,
    /// What to leave out of the next row, since the last page showed it.
    skip: usize,
    pub(crate) held: Vec<Held<P>>,
    pub(crate) held_size: Room,
    /// Where rows stopped coming although the page had room.
    pub(crate) stopped: Option<P>,
    /// Counted rows since the start of this page, and those of them that are out already.
    pub(crate) seen: u64,
    pub(crate) released: u64,
    pub(crate) released_brief: u64,
    pub(crate) uncapped: Uncapped,
    pub(crate) unlimited: bool,
    pub(crate) recounts: bool,
    pub(crate) room: Room,
}

impl<'p, P> Pager<'p, P> {
    pub fn new(page: &'p mut Page, start: Option<Progress>) -> Self {
        Self {
            uncapped: Uncapped::new(page),
            skip: start.as_ref().map_or(0, |start| start.skip as usize),
            start,
            held: Vec::new(),
            held_size: Room::default(),
            stopped: None,
            seen: 0,
            released: 0,
            released_brief: 0,
            unlimited: page.is_unlimited(),
            recounts: false,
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
        self.page.is_closed() || (total_known && !self.recounts && self.is_full())
    }

    /// For a later page whose input has changed: the first page's total no longer holds.
    pub fn count_again(&mut self) {
        self.recounts = true;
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
            let from = std::mem::take(&mut self.skip).min(row.size());
            self.seen += u64::from(row.role == Role::Result && row.end != End::Continues);
            let withheld = self.falls_short();
            return self.uncapped.row(self.page, row, from, withheld);
        }
        if !self.is_full() {
            let held = self.hold(row, place());
            // The first row's headings may have to go, and then the page has room for more rows.
            self.held_size += match row.role {
                Role::Heading if self.held.is_empty() => Room::default(),
                _ if self.held.is_empty() && !self.page.style.json => {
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
        if taken && let Some(held) = self.held.last_mut() {
            held.brief = true;
            held.full = could_fit.then(|| self.page.style.render(row));
        }
    }

    /// Pushes a line of our own between rows: an `[omitted: …]`, or without a cap a `[summary]`.
    pub fn push_notice(&mut self, notice: Rendered, place: P) {
        if self.unlimited {
            let withheld = self.falls_short();
            self.uncapped.verbatim(self.page, &notice.bytes, withheld);
        } else if !self.is_full() && !notice.bytes.is_empty() {
            self.held_size += Room::of(&notice);
            self.held.push(Held { place, shown: notice, brief: false, full: None, source: None });
        }
    }

    /// How rows are spelled where there is no cap.
    pub fn style(&self) -> Style {
        self.uncapped.style
    }

    /// How many counted rows the earlier pages showed.
    pub fn earlier(&self) -> u64 {
        self.start.as_ref().map_or(0, |start| start.row)
    }

    fn hold(&mut self, row: &Row<'_>, place: P) -> Held<P> {
        let skip = std::mem::take(&mut self.skip).min(row.size());
        // A few bytes more than the room prove that the row does not fit.
        let part = skip..row.size().min(skip + self.room.bytes + row.label.len() + 8);
        let style = self.page.style;
        let shown = style.render_part(row, part.clone());
        let may_split = self.held.is_empty() || shown.bytes.len() > self.room.bytes / 2;
        let source = may_split.then(|| Source::copy(row, part));
        Held { place, shown, brief: false, full: None, source }
    }

    /// Whether the rows so far are fewer than `--expect` asks for.
    pub fn falls_short(&self) -> bool {
        let total = || (self.earlier() + self.seen).max(self.start.map_or(0, |at| at.total));
        self.page.settings.expect.is_some_and(|expected| total() < expected)
    }

    /// Without a cap: writes `rows` rows that need no label and no escaping, as they are.
    pub fn push_verbatim(&mut self, bytes: &[u8], rows: u64) {
        debug_assert!(self.unlimited && self.skip == 0 && !self.style().json);
        self.seen += rows;
        let withheld = self.falls_short();
        self.uncapped.verbatim(self.page, bytes, withheld);
    }

    /// Writes the rows that are certain to be shown, for a reader who waits on a slow input.
    pub fn flush(&mut self) {
        let withheld = self.falls_short();
        if self.unlimited {
            self.uncapped.flush(self.page, withheld);
        } else if !withheld && !self.page.settings.json && !self.page.settings.strict {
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
}
