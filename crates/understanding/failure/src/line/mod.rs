//! What can be seen in a line by itself, or with its neighbours.

mod cues;
mod form;
mod identity;
mod margin;
pub(crate) mod place;
mod verdict;
pub(crate) mod wording;

pub(crate) use cues::{Cue, Cues};
pub(crate) use form::{contains, is_list_item, starts_with_position};
pub(crate) use identity::{identity, timeless_identity, without_duration};
pub(crate) use margin::without_labels;
pub(crate) use verdict::FailureKind;

/// Only the start of a line is judged, since only that could be shown.
pub(crate) const JUDGED_BYTES: usize = 1024;

/// The start of a line, without a time in front.
pub(crate) fn undated(line: &[u8]) -> &[u8] {
    margin::without_time(&line[..line.len().min(JUDGED_BYTES)])
}

/// The part of a line that is judged: its start, without a time or a job's label in front.
pub(crate) fn judged(line: &[u8]) -> &[u8] {
    without_labels(undated(line))
}
