//! Leaves out the copies of a status block that a program redraws by moving the cursor up.
//!
//! Text passes straight through until the cursor goes back to an earlier row. From then on recent
//! rows are held, and one that is drawn over is dropped unless it names a new failure.

use std::collections::{BTreeMap, VecDeque};

use bounded_base::hash::{Map, fingerprint};
use bounded_base::vocabulary::mentions_failure;

use super::escape::Move;

/// How many items and bytes are held at most. As many items with no move end the holding.
const MOST_ITEMS: usize = 4096;
const MOST_BYTES: usize = 1 << 20;
/// Scripts clear the screen between their steps too, so the first jumps prove no redraw.
const INNOCENT_JUMPS: u32 = 3;
/// How many overwritten failures stay that differ only in a counter, and of how many kinds.
const MOST_ALIKE: u8 = 3;
const MOST_KINDS: usize = 1 << 16;

/// What is left of the text.
pub enum Shown<'a> {
    /// As [`super::Plain::with_rows`] writes it.
    Text(&'a [u8]),
    /// A whole line, with its LF, of which nothing is left.
    DroppedLine,
}

enum Item {
    Row(Vec<u8>),
    Dropped,
    LineEnd,
}

#[derive(Default)]
pub struct Redraws {
    /// How many rows have been dropped.
    pub dropped: u64,
    /// The cursor's row. Only differences between rows mean anything.
    cursor: i64,
    saved_cursor: i64,
    jumps: u32,
    /// For how many more items text is held.
    holds_for: usize,
    /// The row that is being written, and whether its line had text before it.
    open: Vec<u8>,
    line_has_text: bool,
    held: VecDeque<Item>,
    held_bytes: usize,
    /// The serial number of the first held item, and that of the last one on each row.
    first: u64,
    on_row: BTreeMap<i64, u64>,
    failures: Map<u64, u8>,
    /// Whether a row of the line that is going out has been shown, and whether one was dropped.
    showed: bool,
    skipped: bool,
}

impl Redraws {
    pub fn push(&mut self, mut text: &[u8], out: &mut impl FnMut(Shown<'_>)) {
        while self.holds_for > 0 && !text.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            self.open.extend_from_slice(&text[..end]);
            match text.get(end) {
                Some(b'\n') => self.end_line(),
                Some(_) => self.end_row(),
                None => {}
            }
            text = text.get(end + 1..).unwrap_or_default();
            if self.open.len() > MOST_BYTES || (self.holds_for == 1 && !self.line_has_text) {
                self.finish(out);
            }
            self.release(MOST_ITEMS, out);
        }
        if let Some(&last) = text.last() {
            (self.showed, self.line_has_text) = (last != b'\n', last != b'\n');
            out(Shown::Text(text));
        }
    }

    pub fn moved(&mut self, to: Move) {
        /// Far from the rows that scrolling reaches, whose place on the screen we do not know.
        const SCREEN: i64 = i64::MIN / 2;
        if to == Move::Save {
            self.saved_cursor = self.cursor;
            return;
        }
        self.end_row();
        self.cursor = match to {
            Move::Up(rows) => self.cursor - i64::from(rows),
            Move::Down(rows) => self.cursor + i64::from(rows),
            Move::To(row) => SCREEN + i64::from(row),
            Move::Save | Move::Restore => self.saved_cursor,
        };
        let is_jump = matches!(to, Move::To(_) | Move::Restore);
        self.jumps = self.jumps.saturating_add(is_jump.into());
        if matches!(to, Move::Up(_)) || (is_jump && self.jumps > INNOCENT_JUMPS) {
            self.holds_for = MOST_ITEMS;
        }
    }

    /// Hands `out` all that is held.
    pub fn finish(&mut self, out: &mut impl FnMut(Shown<'_>)) {
        self.end_row();
        self.release(0, out);
        self.on_row.clear();
        self.holds_for = 0;
    }

    fn end_row(&mut self) {
        if self.open.is_empty() {
            return;
        }
        let row = std::mem::take(&mut self.open);
        if let Some(index) = self.index_on_row()
            && let Item::Row(old) = std::mem::replace(&mut self.held[index], Item::Dropped)
        {
            if old != row && self.is_new_failure(&old) {
                self.held[index] = Item::Row(old);
            } else {
                self.held_bytes -= old.len();
                self.dropped += 1;
            }
        }
        self.hold_row(row);
        self.line_has_text = true;
    }

    fn end_line(&mut self) {
        self.end_row();
        // A newline is also how programs step down over the rows that they leave as they are.
        match (std::mem::take(&mut self.line_has_text), self.index_on_row()) {
            (true, _) => {}
            (false, Some(_)) => self.held.push_back(Item::Dropped),
            (false, None) => self.hold_row(Vec::new()),
        }
        self.held.push_back(Item::LineEnd);
        self.cursor += 1;
        self.holds_for = (self.holds_for - 1).max(1);
    }

    fn index_on_row(&self) -> Option<usize> {
        Some(self.on_row.get(&self.cursor)?.checked_sub(self.first)? as usize)
    }

    fn hold_row(&mut self, row: Vec<u8>) {
        self.on_row.insert(self.cursor, self.first + self.held.len() as u64);
        if self.on_row.len() > 2 * MOST_ITEMS {
            self.on_row.retain(|_, serial| *serial >= self.first);
        }
        self.held_bytes += row.len();
        self.held.push_back(Item::Row(row));
    }

    fn is_new_failure(&mut self, row: &[u8]) -> bool {
        if !mentions_failure(row) {
            return false;
        }
        let is_name =
            |word: &&[u8]| word.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > 2;
        let names: Vec<_> = row.split(u8::is_ascii_whitespace).filter(is_name).collect();
        if self.failures.len() == MOST_KINDS {
            self.failures.clear();
        }
        let count = self.failures.entry(fingerprint(names, 63)).or_default();
        *count = count.saturating_add(1);
        *count <= MOST_ALIKE
    }

    /// Hands `out` the oldest items, until at most `most` are left.
    fn release(&mut self, most: usize, out: &mut impl FnMut(Shown<'_>)) {
        while (self.held.len() > most || self.held_bytes > MOST_BYTES)
            && let Some(item) = self.held.pop_front()
        {
            self.first += 1;
            match item {
                Item::Row(row) => {
                    if std::mem::replace(&mut self.showed, true) {
                        out(Shown::Text(b"\r"));
                    }
                    self.held_bytes -= row.len();
                    out(Shown::Text(&row));
                }
                Item::Dropped => self.skipped = true,
                Item::LineEnd => {
                    let is_gone = self.skipped && !self.showed;
                    out(if is_gone { Shown::DroppedLine } else { Shown::Text(b"\n") });
                    (self.showed, self.skipped) = (false, false);
                }
            }
        }
    }
}
