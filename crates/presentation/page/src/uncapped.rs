//! Rows without a cap, which are written in blocks as they come.

use bounded_base::escape;

use crate::layout::Body;
use crate::page::Page;
use crate::room::Room;
use crate::row::{End, Role, Row};
use crate::style::Style;

const WRITE_BLOCK: usize = 64 << 10;

pub(crate) struct Uncapped {
    pub style: Style,
    /// What is known of all rows so far.
    pub body: Body,
    /// Rendered rows that are not yet written.
    block: Vec<u8>,
}

impl Uncapped {
    pub fn new(page: &Page) -> Self {
        let mut style = Style { unbroken: true, ..page.style };
        // `--stat` measures the text that a plain call would give.
        style.json &= !page.settings.stat;
        style.color &= !page.settings.stat;
        Self { style, body: Body::default(), block: Vec::new() }
    }

    /// Takes `row` from its byte `from` on. While rows are `withheld`, nothing is written.
    pub fn row(&mut self, page: &mut Page, row: &Row<'_>, mut from: usize, withheld: bool) {
        let mut row = *row;
        self.body.returned += u64::from(row.role != Role::Heading && row.end != End::Continues);
        loop {
            // A huge line is written in parts, so that it is never copied whole.
            let to = match row.text {
                Some(text) if row.size() - from > row.label.len() + 2 * WRITE_BLOCK => {
                    row.label.len() + escape::boundary(text, from + WRITE_BLOCK)
                }
                _ => row.size(),
            };
            let before = self.block.len();
            self.body.changes |= self.style.write(&row, from..to, &mut self.block);
            self.body.size.bytes += self.block.len() - before;
            self.body.open = self.block.last().map_or(self.body.open, |&last| last != b'\n');
            self.style.mid_line = to < row.size() || row.end == End::Continues;
            if self.block.len() >= WRITE_BLOCK {
                self.flush(page, withheld);
            }
            if to == row.size() {
                return;
            }
            (from, row.above) = (to, &[]);
        }
    }

    /// Takes bytes that need no escaping, and writes them without a copy where it can.
    pub fn verbatim(&mut self, page: &mut Page, bytes: &[u8], withheld: bool) {
        let Some(&last) = bytes.last() else { return };
        self.flush(page, withheld);
        self.body.size.bytes += bytes.len();
        self.body.open = last != b'\n';
        self.style.mid_line = self.body.open;
        match (page.settings.stat, withheld) {
            (true, _) => {}
            (false, true) => self.block.extend_from_slice(bytes),
            (false, false) => page.write_rows(bytes, Body { size: Room::default(), ..self.body }),
        }
    }

    pub fn flush(&mut self, page: &mut Page, withheld: bool) {
        if page.settings.stat {
            self.block.clear();
        } else if !withheld && !self.block.is_empty() {
            page.write_rows(&self.block, Body { size: Room::default(), ..self.body });
            self.block.clear();
        }
    }
}
