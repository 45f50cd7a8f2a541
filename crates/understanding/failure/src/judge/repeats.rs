//! Takes worth from passages that repeat others, so that one cause cannot crowd out the rest.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::facts::Facts;
use super::passages::{self, Passage};
use crate::line::Cue;

/// Of a message that recurs more often than this, only a few copies are shown.
const MANY_COPIES: usize = 20;
const FEW_COPIES: usize = 2;
/// Errors that are worded alike but name different things may each need a fix of their own.
const FEW_VARIANTS: usize = 8;
/// The nth copy keeps n to this power of its worth.
const DECAY: f32 = -0.3;
/// A plain line this near to a headline repeats only lines near the same kind of headline.
const CONTEXT_LINES: usize = 8;

/// A passage, with four ever looser hashes of what it says.
struct Copy {
    text: u64,
    /// The message and its details, without places and source.
    substance: u64,
    shape: u64,
    wording: u64,
    worth: f32,
    is_warning: bool,
    /// Reports no problem, and is not near one.
    is_routine: bool,
    start: u32,
    end: u32,
}

pub(super) fn discount(facts: &[Facts], of_line: &mut [f32]) {
    let mut copies = copies(facts, of_line);
    let mut share_out = |key: fn(&Copy) -> u64, decay: f32, limit: fn(&[Copy]) -> usize| {
        // The bits of a positive float sort as the number does.
        copies.sort_by_cached_key(|copy| (key(copy), !copy.worth.to_bits(), copy.start));
        for group in copies.chunk_by_mut(|a, b| key(a) == key(b)) {
            let limit = limit(group);
            for (rank, copy) in group.iter_mut().enumerate() {
                let share = if rank < limit { libm::powf(rank as f32 + 1.0, decay) } else { 0.0 };
                copy.worth *= share;
                let lines = &mut of_line[copy.start as usize..copy.end as usize];
                lines.iter_mut().for_each(|worth| *worth *= share);
            }
        }
        copies.retain(|copy| copy.worth > 0.0);
    };
    share_out(|copy| copy.text, 0.0, |_| 1);
    share_out(|copy| copy.substance, 0.0, copies_shown);
    share_out(|copy| copy.shape, DECAY, copies_shown);
    share_out(|copy| copy.wording, DECAY, variants_shown);
}

fn variants_shown(group: &[Copy]) -> usize {
    if group[0].is_warning {
        FEW_COPIES
    } else if group.len() <= MANY_COPIES {
        MANY_COPIES
    } else {
        FEW_VARIANTS
    }
}

fn copies_shown(group: &[Copy]) -> usize {
    if group.len() <= MANY_COPIES {
        MANY_COPIES
    } else if group[0].is_routine {
        0
    } else {
        FEW_COPIES
    }
}

fn copies(facts: &[Facts], of_line: &[f32]) -> Vec<Copy> {
    let hasher = FixedState::default();
    let mut latest: Option<Passage> = None;
    let mut copies = Vec::new();
    let mut paragraph = 0;
    for passage in passages::split(facts) {
        let (lines, message) = (passage.lines.clone(), &facts[passage.message]);
        if lines.start > 0 && facts[lines.start - 1].cues.has(Cue::Blank) {
            paragraph = message.wording;
        }
        let context = latest
            .as_ref()
            .filter(|latest| {
                !passage.has_headline && lines.start < latest.lines.end + CONTEXT_LINES
            })
            .map(|latest| facts[latest.message].wording);
        let is_plain = !passage.has_headline && !message.cues.complains();
        let place = is_plain.then(|| context.unwrap_or(paragraph));
        let worth = of_line[lines.clone()].iter().copied().fold(0.0, f32::max);
        if worth > 0.0 {
            let texts = facts[lines.clone()].iter().map(|line| line.text);
            let details = facts[passage.message + 1..lines.end]
                .iter()
                .filter(|line| !line.cues.has_any(&[Cue::Location, Cue::Source, Cue::StackFrame]));
            copies.push(Copy {
                text: texts.fold(context.unwrap_or(0), |all, text| hasher.hash_one((all, text))),
                substance: details.fold(hasher.hash_one((message.text, place)), |all, line| {
                    hasher.hash_one((all, line.text))
                }),
                shape: hasher.hash_one((message.likeness, place)),
                wording: hasher.hash_one((message.wording, place)),
                worth,
                is_routine: is_plain
                    && context.is_none()
                    && !message.cues.has_any(&[Cue::Location, Cue::AssertionWord])
                    && !message.is_first,
                is_warning: message.cues.has(Cue::WarningLabel),
                start: lines.start as u32,
                end: lines.end as u32,
            });
        }
        if passage.has_headline {
            latest = Some(passage);
        }
    }
    copies
}
