//! What is said on stderr while work goes on.

use crate::output::Stream;
use crate::page::Page;
use crate::room::Room;
use crate::status::Status;
use crate::style::Style;

const ERASE_TO_END: &[u8] = b"\x1b[K";

impl Page {
    /// Puts a note on stderr now, while work goes on. If this is false, as it is for JSON, the
    /// note belongs in the frame.
    pub fn note_now(&mut self, note: &str) -> bool {
        self.interject(&format!("[note: {note}]"))
    }

    /// Puts `status` on stderr now, with as many details as there is room for.
    pub fn announce(&mut self, status: &Status) {
        self.announced = true;
        let mut most = self.cap().bytes / 4;
        while most > 0 && !self.interject(&status.spell(most)) {
            most = most * 3 / 4;
        }
    }

    fn interject(&mut self, notice: &str) -> bool {
        let mut bytes = Vec::new();
        let color = self.style.color && self.destination.merged;
        Style { color, ..self.style }.write_notice(notice, &mut bytes);
        self.aside(&bytes, 1)
    }

    /// Draws `status` over the last one, if stderr is a terminal.
    pub fn live_status(&mut self, status: &Status) -> bool {
        // Under a small cap, redraws must leave room for the announcement.
        let may_draw = self.announced || self.spent.bytes < self.cap().bytes / 6;
        let mut line = b"\r".to_vec();
        self.style.write_notice(&status.spell(usize::MAX), &mut line);
        line.pop();
        line.extend_from_slice(ERASE_TO_END);
        may_draw && self.output.is_terminal(Stream::Err) && self.aside(&line, 0)
    }

    pub fn wipe_status(&mut self) {
        let line = [b"\r", ERASE_TO_END].concat();
        self.spent.bytes += line.len();
        self.write(Stream::Err, &line);
    }

    /// Asides count against the cap like all else, so together they get a quarter of it.
    fn aside(&mut self, bytes: &[u8], lines: usize) -> bool {
        let cost = Room { bytes: bytes.len() + self.style.returns(lines), lines };
        let allowed = !self.style.json && self.cap().part(1, 4).less(self.spent).holds(cost);
        if allowed {
            self.spent += cost;
            self.write(Stream::Err, bytes);
        }
        allowed
    }
}
