//! Shows rows that a tool has drawn itself: a whole result, or an overview of one that does not fit.

use bounded_base::Exit;

use crate::frame::Frame;
use crate::page::Page;
use crate::room::Room;
use crate::style::Rendered;

impl Page {
    /// Shows `rows` as the whole result, if they fit.
    pub fn whole(&mut self, frame: &Frame, rows: &[Rendered]) -> Option<Exit> {
        let layout = self.typesetter().fit_whole(frame, &self.body(rows))?;
        Some(self.finish(frame, rows, layout))
    }

    /// Shows a result that has no rows, or none but those that are out already.
    pub fn finish_with(&mut self, frame: &Frame) -> Exit {
        let layout = self.typesetter().fit(frame, &self.body([]), self.room());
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
        let mut room = most.less(self.typesetter().fit_cut(&frame, &self.body([])).size());
        for attempt in 0.. {
            let (mut frame, mut rows) = draw(room);
            if room.bytes == 0 || room.lines == 0 {
                rows.clear();
                frame.listing.clear();
            }
            let body = self.body(&rows);
            let layout = self.typesetter().fit_cut(&frame, &body);
            let mut size = layout.size();
            size += body.size;
            if self.room().holds(size) || (rows.is_empty() && frame.listing.is_empty()) {
                return self.finish(&frame, &rows, layout);
            }
            let excess = size.less(self.room());
            if frame.listing.is_empty() {
                room = room.min(body.size);
            }
            room = room.less(excess.part(1 << attempt.min(20), 1));
        }
        unreachable!("the room shrinks to nothing")
    }
}
