//! Where a row is, and how a later page finds that place again.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_input::{Body, Decoding, Goal, Input, Region, Text};
use bounded_walk::{Locator, Walker};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub root: usize,
    pub path: Vec<u8>,
    pub within: Within,
    /// No earlier row is from this file, so that a later page can take it afresh.
    pub first_of_file: bool,
    /// The line and offset of this row among the saved rows of a pipe.
    pub saved: (u64, u64),
}

/// The state of a file's search just before a row.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Within {
    pub offset: u64,
    pub newlines: u64,
    /// With context: how many lines from here on follow a match. With `-o`: the line's rows that are shown.
    pub owed: u64,
    /// A `--` comes before the row.
    pub separated: bool,
    /// Selected lines before the row, where `-m` limits them.
    pub selected: u64,
}

/// Where a later page starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    pub place: Place,
    /// The path from its root.
    pub relative: Vec<u8>,
    /// The file changed at the place. That is no loss only if it has no match left.
    pub must_be_clear: bool,
}

fn reopen(walker: &Walker, place: &Place, decoding: Decoding) -> Option<Input> {
    let handle =
        bounded_input::open(Path::new(OsStr::from_bytes(&place.path)), decoding.deadline).ok()?;
    Decoding { decompress: !walker.roots[place.root].is_folder, ..decoding }.apply(handle).ok()
}

/// What lies from `offset` on. An edit to earlier lines, such as fixing the matches shown, keeps it.
fn rest_anchor(region: &Region, offset: u64) -> u64 {
    const SAMPLE: u64 = 16 << 10;
    region.anchor([
        offset..offset + SAMPLE,
        region.len.saturating_sub(SAMPLE).max(offset)..region.len,
    ])
}

/// A [`Place`] as a cursor holds it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    file: Locator,
    separated: bool,
    /// `None` where the file is taken afresh.
    inside: Option<(Within, Anchors)>,
}

/// What shows whether a file is still the same at an offset.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Anchors {
    len: u64,
    around: u64,
    rest: u64,
}

impl Place {
    pub fn bookmark(&self, walker: &Walker, decoding: Decoding, mid_row: bool) -> Bookmark {
        let Within { offset, separated, .. } = self.within;
        let anchors = || match reopen(walker, self, decoding) {
            Some(Input { body: Body::Region(text), .. }) => Anchors {
                len: text.len,
                around: text.anchor_at(offset, text.len),
                rest: rest_anchor(&text, offset),
            },
            Some(Input { source: Some(raw), .. }) => {
                Anchors { len: raw.len, around: raw.anchor_at(raw.len, raw.len), rest: 0 }
            }
            _ => Anchors::default(),
        };
        let inside = (mid_row || !self.first_of_file).then(|| (self.within, anchors()));
        Bookmark { file: walker.locator(self.root, &self.path), separated, inside }
    }
}

impl Start {
    /// `None` if the place's file is gone.
    pub fn find(bookmark: &Bookmark, walker: &Walker, decoding: Decoding) -> Option<Self> {
        let Bookmark { file: locator, separated, inside } = *bookmark;
        let (within, Anchors { len, around: anchor, rest: rest_was }) = inside.unwrap_or_default();
        let (within, offset) = (Within { separated, ..within }, within.offset);
        let relative = walker.locate(locator)?;
        let root = &walker.roots[locator.root];
        let path = if relative.is_empty() {
            root.bytes().to_vec()
        } else {
            [root.prefix(), relative.clone()].concat()
        };
        let place = Place {
            root: locator.root,
            path,
            within,
            first_of_file: inside.is_none(),
            saved: (0, 0),
        };
        let mut start = Self { place, relative, must_be_clear: false };

        let holds = match (len > 0).then(|| reopen(walker, &start.place, decoding)).flatten() {
            Some(Input { body: Body::Region(text), .. })
                if text.len >= len && text.anchor_at(offset, len) == anchor =>
            {
                true
            }
            Some(Input { body: Body::Region(text), .. }) => {
                let moved = (text.len + offset)
                    .checked_sub(len)
                    .filter(|&moved| rest_anchor(&text, moved) == rest_was);
                let mut text = Text::new(Body::Region(text), decoding.deadline);
                let found = moved.is_some_and(|moved| text.skip(Goal::offset(moved)).is_ok())
                    && !text.at().mid_line;
                start.place.within =
                    Within { offset: text.at().offset, newlines: text.at().newlines, ..within };
                found
            }
            Some(Input { source: Some(raw), .. }) => raw.anchor_at(len, len) == anchor,
            _ => true,
        };
        if !holds {
            start.place.within = Within::default();
            start.must_be_clear = true;
        }
        Some(start)
    }
}
