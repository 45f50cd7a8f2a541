//! What is said beside the result while work goes on.

use bounded_base::escape;

use crate::output::Stream;
use crate::page::Page;
use crate::room::Room;
use crate::runner::CiRunner;
use crate::status::Status;
use crate::style::Style;

const ERASE_TO_END: &[u8] = b"\x1b[K";

impl Page {
    /// Puts a note on stderr now, while work goes on. If this is false, as it is for JSON, the
    /// note belongs in the frame.
    pub fn note_now(&mut self, note: &str) -> bool {
        self.interject(&format!("[note: {note}]"))
    }

    /// The same for a note that may become due where the page is out of reach, such as inside a
    /// read. Of all such notes, only the first that is called is written.
    pub fn note_later(&self, note: &str) -> impl FnOnce() + Send + Sync + use<> {
        let bytes = self.spell_aside(&format!("[note: {note}]"));
        let cost = self.cost_of_aside(&bytes, 1);
        let (mut output, spent) = (self.output.twin(), self.spent_later.clone());
        move || {
            if cost.is_some_and(|cost| spent.set(cost).is_ok()) {
                let _ = output.write(Stream::Err, &bytes);
            }
        }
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
        self.aside(&self.spell_aside(notice), 1)
    }

    fn spell_aside(&self, notice: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        let color = self.style.color && self.destination.merged;
        Style { color, ..self.style }.write_notice(notice, &mut bytes);
        bytes
    }

    /// Draws `status` and the start of the `latest` output over the last ones, if stderr is a terminal.
    pub fn live_status(&mut self, status: &Status, latest: &[u8]) -> bool {
        const LONGEST_LATEST: usize = 56;
        // Under a small cap, redraws must leave room for the announcement.
        let may_draw = self.announced || self.spent.bytes < self.cap().bytes / 6;
        let status = status.spell(usize::MAX);
        // A line that wraps cannot be drawn over. No character is wider than it has bytes.
        let spare =
            self.output.columns(Stream::Err).unwrap_or(usize::MAX).saturating_sub(status.len() + 2);
        let latest = format!(" {}", escape::line(latest).replace('\t', " "));
        let latest =
            escape::clip(latest.as_bytes(), spare.min(LONGEST_LATEST).min(self.cap().bytes / 20));
        let mut line = b"\r".to_vec();
        self.style.write_notice(&status, &mut line);
        line.pop();
        line.extend([latest.trim_ascii_end(), ERASE_TO_END].concat());
        may_draw && self.output.is_terminal(Stream::Err) && self.aside(&line, 0)
    }

    pub fn wipe_status(&mut self) {
        let line = [b"\r", ERASE_TO_END].concat();
        self.spent.bytes += line.len();
        self.write(Stream::Err, &line);
    }

    /// Asides count against the cap like all else, so together they get a quarter of it.
    fn cost_of_aside(&self, bytes: &[u8], lines: usize) -> Option<Room> {
        let cost = Room { bytes: bytes.len() + self.style.returns(lines), lines };
        (!self.style.json && self.cap().part(1, 4).less(self.spent).holds(cost)).then_some(cost)
    }

    fn aside(&mut self, bytes: &[u8], lines: usize) -> bool {
        let Some(cost) = self.cost_of_aside(bytes, lines) else { return false };
        self.spent += cost;
        self.write(Stream::Err, bytes);
        true
    }

    pub fn write_for(&mut self, runner: &'static dyn CiRunner) {
        self.style.runner = Some(runner);
    }

    /// Writes commands that mask secrets. They alone are unescaped and outside the cap.
    pub fn tell_runner(&mut self, commands: &[u8]) {
        self.write(if self.style.json { Stream::Err } else { Stream::Out }, commands);
    }
}
