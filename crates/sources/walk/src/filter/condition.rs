//! Tests on an entry, combined as in an expression of find.

use std::ops::RangeInclusive;
use std::os::fd::BorrowedFd;

use rustix::fs::{AtFlags, Mode, OFlags, Stat};

use super::wildcard::Wildcard;
use crate::listing::{self, FileKind};

#[derive(Clone, Debug)]
pub enum Condition {
    Name(Wildcard),
    /// On the path as it is shown.
    Path(Wildcard),
    Kind(Vec<FileKind>),
    Bytes(RangeInclusive<i128>),
    /// In nanoseconds since 1970.
    Modified(RangeInclusive<i128>),
    Empty,
    DepthAtLeast(usize),
    Not(Box<Condition>),
    /// These two stop at the first condition that settles them.
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// It holds, and keeps the walk out of the folder.
    Prune,
    /// It holds, and selects the entry. Nothing else does.
    Select,
}

/// An entry as a filter sees it.
pub struct Candidate<'a> {
    /// Its shown path is `prefix` and then `name`, and this much of that is the root's.
    pub prefix: &'a [u8],
    pub root_length: usize,
    pub name: &'a [u8],
    pub kind: FileKind,
    pub followed: bool,
    pub depth: usize,
    /// A folder, and the entry's path from there.
    pub location: (BorrowedFd<'a>, &'a [u8]),
}

impl Candidate<'_> {
    pub fn stat(&self, follow: bool) -> Option<Stat> {
        let flags = if follow { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
        rustix::fs::statat(self.location.0, self.location.1, flags).ok()
    }

    fn is_empty(&self) -> Option<bool> {
        let (folder, path) = self.location;
        Some(match self.kind {
            FileKind::File => self.stat(self.followed)?.st_size == 0,
            FileKind::Folder => {
                let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
                let folder = rustix::fs::openat(folder, path, flags, Mode::empty()).ok()?;
                listing::read(&folder, false).ok()?.0.is_empty()
            }
            FileKind::Link | FileKind::Special => false,
        })
    }
}

/// What a filter makes of an entry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    pub selected: bool,
    /// If it is a folder, the walk stays out of it.
    pub pruned: bool,
}

impl Condition {
    pub(crate) fn holds(&self, entry: &Candidate<'_>, choice: &mut Choice) -> bool {
        let stat = || entry.stat(entry.followed);
        match self {
            Self::Name(wildcard) => wildcard.matches(entry.name),
            Self::Path(wildcard) => {
                let under =
                    |top: &[u8]| wildcard.matches(&[top, entry.prefix, entry.name].concat());
                // With no root given, find shows the `./` that we leave out.
                under(b"") || (entry.root_length == 0 && under(b"./"))
            }
            Self::Kind(kinds) => kinds.contains(&entry.kind),
            Self::Bytes(range) => stat().is_some_and(|stat| range.contains(&stat.st_size.into())),
            Self::Modified(range) => stat().is_some_and(|stat| {
                let whole = i128::from(stat.st_mtime) * 1_000_000_000;
                range.contains(&(whole + i128::from(stat.st_mtime_nsec)))
            }),
            Self::Empty => entry.is_empty() == Some(true),
            Self::DepthAtLeast(depth) => entry.depth >= *depth,
            Self::Not(inner) => !inner.holds(entry, choice),
            Self::All(parts) => parts.iter().all(|part| part.holds(entry, choice)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(entry, choice)),
            Self::Prune => {
                choice.pruned = true;
                true
            }
            Self::Select => {
                choice.selected = true;
                true
            }
        }
    }
}
