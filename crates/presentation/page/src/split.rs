//! Rows that are longer than a page, shown a piece at a time.

use std::ops::Range;

use bounded_base::escape;

use crate::room::Room;
use crate::row::{End, Field, Paint, Role, Row};
use crate::style::{Rendered, Style};

/// The largest size up to `most` that `fits`, given that smaller sizes fit if larger ones do.
pub fn largest(most: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut fitting, mut too_much) = (0, most + 1);
    while fitting < too_much {
        let middle = fitting.midpoint(too_much);
        if fits(middle) { fitting = middle + 1 } else { too_much = middle }
    }
    fitting.checked_sub(1)
}

/// A copy of as much of a row as one page could show.
pub(crate) struct Source {
    role: Role,
    above: Vec<Vec<u8>>,
    label: Vec<u8>,
    text: Option<Vec<u8>>,
    fields: Vec<(&'static str, Field<'static>)>,
    end: End,
    paint: Vec<(Range<usize>, Paint)>,
    /// How much of the row earlier pages showed.
    skipped: u64,
}

impl Source {
    pub fn copy(row: &Row<'_>, part: Range<usize>) -> Self {
        let (label, text) = crate::row::split(row, part.clone());
        let shift = |at: usize| at.saturating_sub(part.start);
        Self {
            role: row.role,
            above: row.above.iter().map(|line| line.to_vec()).collect(),
            label: label.to_vec(),
            text: row.text.is_some().then(|| text.to_vec()),
            fields: row.fields.iter().map(|(key, value)| (*key, value.to_static())).collect(),
            end: row.end,
            paint: row
                .paint
                .iter()
                .map(|(at, paint)| (shift(at.start)..shift(at.end), *paint))
                .collect(),
            skipped: part.start as u64,
        }
    }

    fn above(&self) -> Vec<&[u8]> {
        self.above.iter().map(Vec::as_slice).collect()
    }

    /// The row without its headings.
    fn row(&self) -> Row<'_> {
        Row {
            role: self.role,
            above: &[],
            label: &self.label,
            text: self.text.as_deref(),
            fields: &self.fields,
            end: self.end,
            paint: &self.paint,
        }
    }

    /// Gives up the headings, where they leave the row next to nothing of `room`, and returns
    /// what the row is without them.
    pub fn shed_headings(&mut self, style: Style, room: Room) -> Option<Rendered> {
        const LEAST_PIECE: usize = 48;
        let is_heading = self.role == Role::Heading;
        let own = if is_heading { self.row().size() } else { 0 };
        let Room { bytes, lines } = Row { above: &self.above(), ..self.row() }.headings();
        let crowded = bytes + own + LEAST_PIECE > room.bytes || lines >= room.lines.max(1);
        if style.json || !crowded || bytes + own == 0 {
            return None;
        }
        self.above.clear();
        let nothing = Rendered { role: Role::Heading, ..Rendered::default() };
        Some(if is_heading { nothing } else { style.render(&self.row()) })
    }

    /// The longest start of the row that fits in `room`, and how much of the row is then shown.
    /// If it `must` make progress, it gives up the row's headings for that.
    pub fn piece(&self, style: Style, room: Room, must: bool) -> Option<(Rendered, u64)> {
        let above = self.above();
        let row = Row { above: &above, ..self.row() };
        let bytes = [row.label, row.text.unwrap_or_default()].concat();
        let bare = Row { above: &[], ..row };
        [Some(row), must.then_some(bare)].into_iter().flatten().find_map(|row| {
            let render = |length| style.render_part(&row, 0..escape::boundary(&bytes, length));
            // The last byte is left for the next page: a piece never ends its row.
            let most = bytes.len().checked_sub(1)?.min(room.bytes + self.label.len());
            let length = escape::boundary(
                &bytes,
                largest(most, |length| room.holds(Room::of(&render(length))))?,
            );
            let implied = if style.json && !row.fields.is_empty() { self.label.len() } else { 0 };
            (length > implied).then(|| (render(length), self.skipped + length as u64))
        })
    }
}
