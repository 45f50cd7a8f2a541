//! What a view's cursor holds, and what a later page does about inputs that have changed since.

use bounded_base::hash::fingerprint;
use serde::{Deserialize, Serialize};

use super::place::RowPlace;
use super::request::Request;
use crate::kinds::InputKind;
use crate::sources::Sources;
use crate::target::Target;

/// Each length adds some letters to the cursor.
const MOST_PINNED: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Bookmark {
    pub place: RowPlace,
    /// The bytes around the place's restart, if it has one.
    anchor: Option<u64>,
    lengths: Lengths,
}

/// How long the inputs were when the total was counted.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Lengths {
    /// A hash of them. Rows that an input gains come after the others, so only the total changes.
    Checked(u64),
    /// Each of them, with a hash of the inputs' starts and ends. One more line could reorder a
    /// summary, so later pages read only what the first one did.
    Pinned(Vec<u64>, u64),
}

impl Lengths {
    /// `targets` are those of the next page, with saved copies in place of pipes.
    pub fn of(request: &Request<'_>, sources: &Sources<'_>, targets: &[Target]) -> Self {
        let lengths = sources.lengths(targets);
        let is_code = |target: &Target| {
            let kind = request.view.kind.unwrap_or_else(|| InputKind::of(target.name(), b""));
            matches!(kind, InputKind::Code(_))
        };
        let reorders = request.view.aggregates() && !targets.iter().all(is_code);
        if reorders
            && targets.len() <= MOST_PINNED
            && let Some(ends) = ends(sources, targets, &lengths)
        {
            return Self::Pinned(lengths, ends);
        }
        Self::Checked(fingerprint(lengths, 14))
    }
}

fn ends(sources: &Sources<'_>, targets: &[Target], lengths: &[u64]) -> Option<u64> {
    let anchors = targets.iter().zip(lengths).map(|(target, &length)| {
        Some(sources.reopen(&target.path)?.source?.anchor_at(length, length))
    });
    Some(fingerprint(anchors.collect::<Option<Vec<_>>>()?, 21))
}

fn anchor(sources: &Sources<'_>, targets: &[Target], place: RowPlace) -> Option<u64> {
    let offset = place.restart?.offset;
    let opened = sources.reopen(&targets.get(place.input)?.path)?;
    Some(opened.text.region()?.anchor_at(offset, offset))
}

/// What has become of the inputs since the last page.
pub(super) enum Change {
    None,
    /// They are read up to their old ends.
    Ignored,
    /// The total must be counted again.
    Lengths,
    /// The cursor no longer holds.
    Content,
}

impl Bookmark {
    pub fn new(
        place: RowPlace,
        lengths: Lengths,
        sources: &Sources<'_>,
        targets: &[Target],
    ) -> Self {
        Self { place, anchor: anchor(sources, targets, place), lengths }
    }

    /// Compares the inputs with what they were, and has `sources` keep to pinned lengths.
    pub fn resume(&self, sources: &mut Sources<'_>) -> Change {
        let targets = sources.targets;
        let now = sources.lengths(targets);
        match &self.lengths {
            _ if anchor(sources, targets, self.place) != self.anchor => Change::Content,
            // A folder's length says nothing of the files in it.
            _ if targets.iter().any(|target| target.path.is_dir()) => Change::Lengths,
            Lengths::Checked(hash) if *hash == fingerprint(&now, 14) => Change::None,
            Lengths::Pinned(then, _) if *then == now => Change::None,
            Lengths::Pinned(then, hash) if ends(sources, targets, then) == Some(*hash) => {
                sources.pin(then);
                Change::Ignored
            }
            _ => Change::Lengths,
        }
    }

    pub fn into_lengths(self) -> Lengths {
        self.lengths
    }
}
