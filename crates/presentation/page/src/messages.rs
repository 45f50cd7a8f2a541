//! Chooses the errors, notes, summary lines and hints that there is room for.

use bounded_base::escape;

use crate::frame::Frame;
use crate::room::Room;
use crate::style::Style;

/// The optional messages that were found room for.
#[derive(Default)]
pub(crate) struct Chosen {
    pub errors: Vec<String>,
    pub notes: Vec<String>,
    pub summary: Vec<String>,
    pub narrow: Vec<usize>,
}

pub(crate) struct Chooser {
    pub style: Style,
    /// What the summary of a cut page may take.
    pub summary_share: Room,
}

impl Chooser {
    /// What a message costs, with the longest marker that it may get.
    fn cost(&self, message: &str) -> Room {
        let mut bytes = Vec::new();
        if self.style.json {
            escape::json(message.as_bytes(), &mut bytes);
        } else {
            self.style.write_notice(message, &mut bytes);
        }
        let bytes = bytes.len() + "[summary] ".len() + self.style.returns(1);
        Room { bytes, lines: usize::from(!self.style.json) }
    }

    pub fn choose(&self, frame: &Frame, notes: &[String], mut room: Room) -> Chosen {
        let mut chosen = Chosen::default();
        let cut = frame.truncated.is_some();
        let summary = if cut || frame.summary_always { &frame.summary[..] } else { &[] };

        let share = room.part(1, if notes.is_empty() && summary.is_empty() { 1 } else { 2 });
        chosen.errors = self.as_many_as_fit(&frame.errors, frame.more_errors, share, &mut room);
        let share = room.part(1, if summary.is_empty() { 1 } else { 2 });
        chosen.notes = self.as_many_as_fit(notes, 0, share, &mut room);

        let mut share = if cut { room.min(self.summary_share) } else { room };
        for line in summary {
            let cost = self.cost(line);
            if share.take(cost) {
                room.take(cost);
                chosen.summary.push(line.clone());
            }
        }
        let narrow = if cut { &frame.narrow[..] } else { &[] };
        for (index, command) in narrow.iter().enumerate() {
            let spelled =
                if self.style.json { command.json().to_string() } else { command.to_string() };
            if room.take(self.cost(&spelled)) {
                chosen.narrow.push(index);
            }
        }
        chosen
    }

    /// The first messages that fit in `share`, the last of them with a count of the others. The
    /// first one may go past the share, up to `room`, and is shortened rather than dropped.
    fn as_many_as_fit(
        &self,
        all: &[String],
        more: u64,
        share: Room,
        room: &mut Room,
    ) -> Vec<String> {
        const SHORTEST_USEFUL: usize = 40;
        const COUNT: Room = Room { bytes: " (and 1000000 more)".len(), lines: 0 };
        let Some(first) = all.first() else { return Vec::new() };
        let mut left = *room;
        if (all.len() > 1 || more > 0) && !left.take(COUNT) {
            return Vec::new();
        }
        let mut first = first.clone();
        while !left.take(self.cost(&first)) {
            if first.len() <= SHORTEST_USEFUL {
                return Vec::new();
            }
            first = escape::shorten(&first, (first.len() * 9 / 10).min(left.bytes));
        }
        let mut share = share.less(room.less(left));
        let mut kept = vec![first];
        for message in &all[1..] {
            let cost = self.cost(message);
            if !share.take(cost) {
                break;
            }
            left.take(cost);
            kept.push(message.clone());
        }
        let dropped = (all.len() - kept.len()) as u64 + more;
        if dropped > 0
            && let Some(last) = kept.last_mut()
        {
            *last += &format!(" (and {dropped} more)");
        }
        *room = left;
        kept
    }
}
