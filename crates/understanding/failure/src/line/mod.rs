//! What can be seen in a line by itself, or with the next one.

mod cues;
mod form;
mod identity;
mod margin;
mod verdict;
pub(crate) mod wording;

pub(crate) use cues::{Cue, Cues};
pub(crate) use form::{contains, continues_on, is_list_item, starts_with_position};
pub(crate) use identity::{identity, without_duration};
pub(crate) use verdict::FailureKind;

/// Only the start of a line is judged, since only that could be shown.
pub(crate) const JUDGED_BYTES: usize = 1024;

/// The part of a line that is judged: its start, without a time in front.
pub(crate) fn judged(line: &[u8]) -> &[u8] {
    margin::strip(&line[..line.len().min(JUDGED_BYTES)])
}
