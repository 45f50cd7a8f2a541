//! Where a row is, and how a later page finds that place again.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_input::{Body, Decoding, Goal, Input, Region, Text};
use bounded_walk::{Locator, Walker};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub(crate) enum Place {
    InFile(InFile),
    Saved(SavedAt),
}

impl From<InFile> for Place {
    fn from(place: InFile) -> Self {
        Self::InFile(place)
    }
}

/// A [`Place`] as a cursor holds it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Bookmark {
    InFile(FileBookmark),
    /// The id of a log, and the length up to which it has no gap.
    Saved {
        log: String,
        len: u64,
        at: SavedAt,
    },
}

/// Among the saved rows of a pipe: the offsets of a row, and of the name of its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SavedAt {
    pub file: u64,
    pub row: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct InFile {
    pub root: usize,
    pub path: Vec<u8>,
    pub within: Within,
    /// No earlier row is from this file, so that a later page can take it afresh.
    pub first_of_file: bool,
}

/// The state of a file's search just before a row.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Within {
    pub offset: u64,
    pub newlines: u64,
    /// How many lines from here on are context for an earlier match.
    pub context_left: u64,
    /// With `-o`: how many rows of this line have been shown.
    pub parts_shown: u64,
    /// A `--` comes before the row.
    #[serde(skip)]
    pub separated: bool,
    /// Selected lines before the row, where `-m` limits them.
    pub selected: u64,
    /// The line of the last header of a definition that was shown, or 0.
    pub announced: u64,
}

/// Where a later page starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Start {
    pub place: InFile,
    /// The path from its root.
    pub relative: Vec<u8>,
    /// The file changed at the place. That is no loss only if it has no match left.
    pub must_be_clear: bool,
}

fn reopen(place: &InFile, decoding: Decoding) -> Option<Input> {
    let handle =
        bounded_input::open(Path::new(OsStr::from_bytes(&place.path)), decoding.deadline).ok()?;
    Decoding { decompress: true, ..decoding }.apply(handle).ok()
}

/// What lies from `offset` on. An edit to earlier lines, such as fixing the matches shown, keeps it.
fn rest_anchor(region: &Region, offset: u64) -> u64 {
    const SAMPLE: u64 = 16 << 10;
    region.anchor([
        offset..offset + SAMPLE,
        region.len.saturating_sub(SAMPLE).max(offset)..region.len,
    ])
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct FileBookmark {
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

impl InFile {
    pub fn bookmark(&self, walker: &Walker, decoding: Decoding, mid_row: bool) -> Bookmark {
        let Within { offset, separated, .. } = self.within;
        let anchors = || match reopen(self, decoding) {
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
        Bookmark::InFile(FileBookmark {
            file: walker.locator(self.root, &self.path),
            separated,
            inside,
        })
    }
}

impl Start {
    /// The error says why the place cannot be found again.
    pub fn find(
        bookmark: FileBookmark,
        walker: &Walker,
        decoding: Decoding,
    ) -> Result<Self, &'static str> {
        let FileBookmark { file: locator, separated, inside } = bookmark;
        let (within, Anchors { len, around: anchor, rest: rest_was }) = inside.unwrap_or_default();
        let (within, offset) = (Within { separated, ..within }, within.offset);
        let relative = walker.locate(locator).ok_or("its file is gone")?;
        let root = &walker.roots[locator.root];
        let path = if relative.is_empty() {
            root.bytes().to_vec()
        } else {
            [root.prefix(), relative.clone()].concat()
        };
        let place = InFile { root: locator.root, path, within, first_of_file: inside.is_none() };
        let mut start = Self { place, relative, must_be_clear: false };

        let input = (len > 0).then(|| reopen(&start.place, decoding)).flatten();
        let shrank = match &input {
            Some(Input { body: Body::Region(now), .. } | Input { source: Some(now), .. }) => {
                now.len < len
            }
            _ => false,
        };
        let holds = match input {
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
        if !holds && shrank {
            return Err("its file shrank");
        } else if !holds {
            start.place.within = Within::default();
            start.must_be_clear = true;
        }
        Ok(start)
    }
}
