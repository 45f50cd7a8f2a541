//! Writes rows before the result is known: all of them without a cap, the certain ones with it.

use bounded_base::escape;

use super::Pager;
use crate::layout::Body;
use crate::room::Room;
use crate::row::{End, Role, Row};

/// Rows without a cap are written in blocks of about this size.
const WRITE_BLOCK: usize = 64 << 10;

impl<P> Pager<'_, P> {
    /// Without a cap: writes `rows` rows that need no label and no escaping, as they are.
    pub fn push_verbatim(&mut self, bytes: &[u8], rows: u64) {
        debug_assert!(self.unlimited && self.skip == 0 && !self.style.json);
        self.style.mid_line = !bytes.ends_with(b"\n");
        self.seen += rows;
        self.streamed.size.bytes += bytes.len();
        self.streamed.open = bytes.last().map_or(self.streamed.open, |&last| last != b'\n');
        if !self.page.settings.stat {
            self.flush();
            if self.block.is_empty() && !self.falls_short() {
                self.page.write_rows(bytes, Body { size: Room::default(), ..self.streamed });
            } else {
                self.block.extend_from_slice(bytes);
            }
        }
    }

    #[inline]
    pub(super) fn stream(&mut self, row: &Row<'_>) {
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

    /// Writes the rows that are certain to be shown, for a reader who waits on a slow input.
    pub fn flush(&mut self) {
        let settings = &self.page.settings;
        if settings.stat {
            self.block.clear();
        } else if self.unlimited && !self.falls_short() && !self.block.is_empty() {
            self.page.write_rows(&self.block, Body { size: Room::default(), ..self.streamed });
            self.block.clear();
        } else if !self.unlimited && !settings.json && !settings.strict && !self.falls_short() {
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
