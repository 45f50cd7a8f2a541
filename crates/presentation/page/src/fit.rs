//! Fits a frame and its rows into what is left of the cap.

use bounded_base::Exit;

use crate::frame::Frame;
use crate::layout::{Allowance, Body, Layout};
use crate::page::Page;
use crate::room::Room;
use crate::row::Rendered;

impl Page {
    /// Lays out `frame` with as many of its optional messages as `most` allows.
    pub(crate) fn fit(&self, frame: &Frame, body: &Body, most: Room) -> Layout {
        let mut allowance = Allowance { optional: Room::default(), next: self.cap().bytes / 2 };
        let mut bare = self.lay_out(frame, body, allowance);
        if bare.size().bytes > self.room().bytes * 7 / 8 {
            allowance.next = 0;
            bare = self.lay_out(frame, body, allowance);
        }
        allowance.optional = most.less(bare.size());
        self.lay_out(frame, body, allowance)
    }

    /// The layout of a cut result: its frame leaves a third of the page to the rows, if it can.
    pub(crate) fn fit_cut(&self, frame: &Frame, body: &Body) -> Layout {
        let most = self.room().part(2, 3);
        let spare = self.room().less(body.size);
        let layout = self.fit(frame, body, most);
        // Rather fewer rows than an error or a blind spot that goes unmentioned.
        let last_resort = self.room().less(Room { bytes: 64, lines: 1 });
        match (layout.silenced, body.returned) {
            (false, _) => layout,
            (true, 0 | 1) => self.fit(frame, body, last_resort.min(spare)),
            (true, _) => self.fit(frame, body, last_resort),
        }
    }

    /// The layout for `rows` as a whole result, if they fit with what must be said of them.
    pub(crate) fn fit_whole(&self, frame: &Frame, body: &Body) -> Option<Layout> {
        let spare = self.room().less(body.size);
        let layout = self.fit(frame, body, spare);
        let fits = self.room().holds(body.size) && spare.holds(layout.size());
        (fits && (!layout.silenced || body.size.bytes == 0)).then_some(layout)
    }

    pub(crate) fn body<'r>(&self, rows: impl IntoIterator<Item = &'r Rendered>) -> Body {
        let mut body = Body { size: Room::default(), ..self.written };
        rows.into_iter().for_each(|row| body.add(row));
        body
    }

    /// Shows `rows` as the whole result, if they fit.
    pub fn whole(&mut self, frame: &Frame, rows: &[Rendered]) -> Option<Exit> {
        let layout = self.fit_whole(frame, &self.body(rows))?;
        Some(self.finish(frame, rows, layout))
    }

    /// Shows a result that has no rows, or none but those that are out already.
    pub fn finish_with(&mut self, frame: &Frame) -> Exit {
        let layout = self.fit(frame, &self.body([]), self.room());
        self.finish(frame, [], layout)
    }

    /// Shows an overview of a result that does not fit. `draw` is asked for rows that fill the
    /// room that it is given, and again, with less, until they fit beside its frame.
    pub fn overview(&mut self, draw: impl FnMut(Room) -> (Frame, Vec<Rendered>)) -> Exit {
        self.overview_within(Room::UNLIMITED.bytes, draw)
    }

    /// The same for an overview that needs no more than `bytes`, notices included, at any cap.
    pub fn overview_within(
        &mut self,
        bytes: usize,
        mut draw: impl FnMut(Room) -> (Frame, Vec<Rendered>),
    ) -> Exit {
        let frame = draw(Room::default()).0;
        let most = self.room().min(Room { bytes, ..Room::UNLIMITED });
        let mut room = most.less(self.fit_cut(&frame, &self.body([])).size());
        for attempt in 0.. {
            let (frame, mut rows) = draw(room);
            if room.bytes == 0 || room.lines == 0 {
                rows.clear();
            }
            let body = self.body(&rows);
            let layout = self.fit_cut(&frame, &body);
            let mut size = layout.size();
            size += body.size;
            if self.room().holds(size) || rows.is_empty() {
                return self.finish(&frame, &rows, layout);
            }
            let excess = size.less(self.room());
            room = room.min(body.size).less(excess.part(1 << attempt.min(20), 1));
        }
        unreachable!("the room shrinks to nothing")
    }
}
