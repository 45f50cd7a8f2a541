//! Counts the marked lines that were not kept, for each gap between kept lines.

use foldhash::HashMap;

use super::markers::Likeness;

const MAX_KINDS: usize = 50_000;
const MAX_COUNTS: usize = 1 << 17;

struct Count {
    likeness: Likeness,
    /// The number of the gap's first line.
    gap_start: u64,
    lines: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    counts: Vec<Count>,
    /// Each kind's latest entry in `counts`, or `None` once a line of it went uncounted.
    latest: HashMap<Likeness, Option<u32>>,
    /// Whether there were more kinds than `latest` could take.
    overflowed: bool,
    /// Whether marked lines have passed unread, so that no count can be trusted.
    abandoned: bool,
}

impl Tally {
    pub(super) fn add(&mut self, likeness: Likeness, gap_start: u64, lines: u64) {
        let full = self.latest.len() >= MAX_KINDS;
        match self.latest.get(&likeness) {
            Some(&Some(index)) if self.counts[index as usize].gap_start == gap_start => {
                self.counts[index as usize].lines += lines;
            }
            Some(None) => {}
            None if full => self.overflowed = true,
            _ if self.counts.len() >= MAX_COUNTS => _ = self.latest.insert(likeness, None),
            _ => {
                self.latest.insert(likeness, Some(self.counts.len() as u32));
                self.counts.push(Count { likeness, gap_start, lines });
            }
        }
    }

    pub(super) fn abandon(&mut self) {
        self.abandoned = true;
    }

    /// Whether every skipped line of this kind was counted.
    pub(crate) fn is_exact(&self, likeness: Likeness) -> bool {
        !self.abandoned
            && likeness.is_marked()
            && self.latest.get(&likeness).map_or(!self.overflowed, Option::is_some)
    }

    /// Each count as the kind, the number of the gap's first line, and how many lines.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (Likeness, u64, u64)> {
        self.counts.iter().map(|count| (count.likeness, count.gap_start, count.lines))
    }
}
