//! Finds the lines that have no marker and yet deserve a look, because their shape is new.

use std::collections::HashSet;

use bounded_base::hash::mix;
use foldhash::fast::FixedState;

use crate::line::JUDGED_BYTES;

/// The work that a stream may cause here. It keeps the time for huge output small, and covers
/// over a million lines that differ only in digits, or 100,000 of any sort.
const WORK: u32 = 1_500_000;
const WORK_OF_A_SHAPE: u32 = 12;
/// Few enough to stay in the processor's cache.
const OUTLINE_SLOTS: usize = 1 << 15;
/// A new shape is rare if new ones have lately come no more often than once in this many lines.
const RARE_ONCE_IN: u32 = 100;
/// So many rare lines may come together.
const RARE_TOGETHER: u32 = 8;

#[derive(Default)]
pub(super) struct Novelty {
    /// The shapes of lines that were looked at and name no failure.
    routine: HashSet<u64, FixedState>,
    /// Recent outlines of such lines: the upper half of each, in the slot that its lower half picks.
    outlines: Vec<u32>,
    work: u32,
    /// Grows with each routine line, and shrinks with each new shape.
    calm: u32,
}

/// A line that is not known to be routine.
pub(super) struct Novel {
    shape: u64,
    pub(super) is_rare: bool,
}

impl Novelty {
    pub(super) fn is_exhausted(&self) -> bool {
        self.work >= WORK
    }

    pub(super) fn stop(&mut self) {
        self.work = WORK;
    }

    pub(super) fn of(&mut self, line: &[u8]) -> Option<Novel> {
        let line = &line[..line.len().min(JUDGED_BYTES)];
        self.work += 1 + line.len() as u32 / 128;
        self.calm = (self.calm + 1).min(RARE_ONCE_IN * RARE_TOGETHER);
        let outline = outline(line);
        self.outlines.resize(OUTLINE_SLOTS, 0);
        let (slot, tag) = (outline as usize % OUTLINE_SLOTS, (outline >> 32) as u32 | 1);
        if self.outlines[slot] == tag {
            return None;
        }
        self.work += WORK_OF_A_SHAPE;
        let shape = bounded_logs::shape(line);
        if self.routine.contains(&shape) {
            self.outlines[slot] = tag;
            return None;
        }
        let is_rare = self.calm >= RARE_ONCE_IN;
        self.calm = self.calm.saturating_sub(RARE_ONCE_IN);
        Some(Novel { shape, is_rare })
    }

    pub(super) fn learn_routine(&mut self, line: &Novel) {
        self.routine.insert(line.shape);
    }
}

/// A hash of the upper half of each byte. It is far quicker than a shape, and equal for lines that
/// differ only in digits.
fn outline(line: &[u8]) -> u64 {
    const UPPER_HALVES: u64 = u64::MAX / 255 * 0xf0;
    let (words, rest) = line.as_chunks::<8>();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = words.iter().map(|word| u64::from_le_bytes(*word)).chain([last]);
    words.fold(line.len() as u64, |hash, word| mix(hash, word & UPPER_HALVES))
}
