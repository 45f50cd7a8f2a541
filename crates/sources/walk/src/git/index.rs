//! The paths in git's index, as `man gitformat-index` lays them out.
//!
//! The libraries decode every entry before they answer, and a large repository has megabytes of
//! them. A search of one small folder cannot afford that, so we bisect the file where it lies.

use std::collections::HashSet;
use std::fs::File;
use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

const HEADER: usize = 12;
/// An entry starts with this many bytes of times, sizes and the like, among which is its mode.
const STAT_DATA: usize = 40;
const MODE_AT: usize = 24;
/// A file, a program, a link, a submodule, and a folder that a sparse checkout leaves out.
const MODES: [u32; 5] = [0o100644, 0o100755, 0o120000, 0o160000, 0o040000];
const EXTENDED: u16 = 0x4000;
const LONGEST_STATED_NAME: usize = 0xfff;
/// Before version 4, every entry takes a multiple of this many bytes.
const ALIGNMENT: usize = 8;
/// Bisecting stops at a range this short, and looks no further than this for an entry's start.
const SHORT_RANGE: usize = 1024;
/// Copying this many bytes takes less time than copying a varying number of fewer.
const SHORT_NAME: usize = 32;
const ENTRIES_PER_CHECKPOINT: usize = 32;

/// The index of a working tree. One that is missing or damaged holds what could be read.
#[derive(Debug)]
pub(crate) struct Index(Vec<Table<Mmap>>);

impl Index {
    pub fn open(path: &Path, git: &Path, hash_length: usize) -> Self {
        let table = |path: &Path| {
            let file = path.is_file().then(|| File::open(path))?.ok()?;
            // SAFETY: git replaces an index by renaming, so the mapped file never changes.
            Table::new(unsafe { Mmap::map(&file) }.ok()?, hash_length)
        };
        let Some(mut own) = table(path) else { return Self(Vec::new()) };
        let mut names = git.read_dir().into_iter().flatten().flatten().map(|file| file.file_name());
        if names.any(|name| name.as_encoded_bytes().starts_with(b"sharedindex."))
            && let Some((name, deleted)) = own.split_from()
            && let Some(mut shared) = table(&git.join(name))
        {
            shared.delete(&deleted);
            return Self(vec![own, shared]);
        }
        Self(vec![own])
    }

    /// Calls [`Table::names_in`] of each file.
    pub fn names_in(&self, folder: &[u8], take: &mut dyn FnMut(&[u8])) {
        self.0.iter().for_each(|table| table.names_in(folder, take));
    }
}

/// One index file, whose entries are sorted by path.
#[derive(Debug)]
pub struct Table<B> {
    bytes: B,
    hash_length: usize,
    /// In version 4, each path is given by how it differs from the one before.
    compressed: bool,
    /// Where entries cannot be found by their looks: every so many of them, read in advance.
    checkpoints: Option<Vec<Position>>,
    /// The entries that a split index has removed from this one, by where they end.
    deleted: HashSet<usize>,
}

/// An entry's path, and the offset of the entry after it.
#[derive(Clone, Debug)]
struct Position {
    path: Vec<u8>,
    next: usize,
}

impl Position {
    fn start() -> Self {
        // Growing an allocation takes a lock that the other threads of a walk may hold.
        Self { path: Vec::with_capacity(256), next: HEADER }
    }
}

fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(number(bytes, at)?) as usize)
}

impl<B: Deref<Target = [u8]>> Table<B> {
    pub fn new(bytes: B, hash_length: usize) -> Option<Self> {
        let version = word(bytes.strip_prefix(b"DIRC")?, 0)?;
        let compressed = version == 4;
        let mut table =
            Self { bytes, hash_length, compressed, checkpoints: None, deleted: HashSet::new() };
        if compressed {
            table.set_checkpoints();
        }
        (2..=4).contains(&version).then_some(table)
    }

    /// Moves `position` on to the next entry, if a well-formed one is there.
    #[inline(always)]
    fn advance(&self, position: &mut Position) -> Option<()> {
        let entry = self.bytes.get(position.next..)?;
        MODES.contains(&(word(entry, MODE_AT)? as u32)).then_some(())?;
        let flags = u16::from_be_bytes(number(entry, STAT_DATA + self.hash_length)?);
        let mut at = STAT_DATA + self.hash_length + if flags & EXTENDED == 0 { 2 } else { 4 };
        let mut kept = 0;
        if self.compressed {
            let mut dropped = 0usize;
            loop {
                let byte = *entry.get(at)?;
                (dropped, at) = (dropped | usize::from(byte & 0x7f), at + 1);
                if byte < 0x80 {
                    break;
                }
                dropped = dropped.checked_add(1)?.checked_mul(0x80)?;
            }
            kept = position.path.len().checked_sub(dropped)?;
        }
        let (rest, stated) = (entry.get(at..)?, usize::from(flags) & LONGEST_STATED_NAME);
        // A probe must check the stated length. Version 4 is never probed, and is read whole.
        let length = if self.compressed && stated < LONGEST_STATED_NAME {
            stated.checked_sub(kept).filter(|&length| rest.get(length) == Some(&0))?
        } else {
            memchr::memchr(0, rest).filter(|it| (kept + it).min(LONGEST_STATED_NAME) == stated)?
        };
        position.path.truncate(kept);
        match rest.first_chunk::<SHORT_NAME>() {
            Some(more) if length <= SHORT_NAME => position.path.extend_from_slice(more),
            _ => position.path.extend_from_slice(&rest[..length]),
        }
        position.path.truncate(kept + length);
        let size = at + length + 1;
        position.next += if self.compressed { size } else { size.next_multiple_of(ALIGNMENT) };
        Some(())
    }

    /// Reads every entry, and returns the offset at which they end.
    fn each(&self, mut take: impl FnMut(usize, &Position)) -> usize {
        let mut position = Position::start();
        for number in 0..word(&self.bytes, 8).unwrap_or(0) {
            if self.advance(&mut position).is_none() {
                break;
            }
            take(number, &position);
        }
        position.next
    }

    fn set_checkpoints(&mut self) -> usize {
        let mut checkpoints = Vec::new();
        let end = self.each(|number, position| {
            if number % ENTRIES_PER_CHECKPOINT == 0 {
                checkpoints.push(position.clone());
            }
        });
        self.checkpoints = Some(checkpoints);
        end
    }

    /// A position from `low` on that is not far before the first entry whose path is `wanted` or later.
    fn before(&self, wanted: &[u8], mut low: Position) -> Position {
        if let Some(checkpoints) = &self.checkpoints {
            let earlier = checkpoints.partition_point(|position| position.path[..] < *wanted);
            return checkpoints[..earlier]
                .last()
                .filter(|it| it.next > low.next)
                .map_or(low, Position::clone);
        }
        // An entry is known by a valid mode, and by a path of the stated length at the right
        // distance from it. Where none is found, searching further left is slower but never wrong.
        let (mut high, mut probe) = (self.bytes.len(), Position::start());
        while low.next + SHORT_RANGE < high {
            let middle = low.next + ((high - low.next) / 2).next_multiple_of(ALIGNMENT);
            let found = (middle..middle + SHORT_RANGE).step_by(ALIGNMENT).any(|start| {
                probe.next = start;
                self.bytes.get(start - 1) == Some(&0)
                    && self.advance(&mut probe).is_some()
                    && !probe.path.is_empty()
            });
            if found && probe.path[..] < *wanted {
                std::mem::swap(&mut low, &mut probe);
            } else {
                high = middle;
            }
        }
        low
    }

    /// Gives `take` the names directly in `folder`. Those of subfolders end in a slash, as it does.
    pub fn names_in(&self, folder: &[u8], take: &mut dyn FnMut(&[u8])) {
        let mut wanted = folder.to_vec();
        let mut position = self.before(&wanted, Position::start());
        while self.advance(&mut position).is_some() {
            if position.path < wanted || self.deleted.contains(&position.next) {
                continue;
            }
            let Some(rest) = position.path.strip_prefix(folder) else { break };
            let Some(slash) = memchr::memchr(b'/', rest) else {
                take(rest);
                continue;
            };
            take(&rest[..=slash]);
            // The digit 0 sorts right after the slash, so this leaps over the subfolder.
            wanted = [folder, &rest[..slash], b"0"].concat();
            position = self.before(&wanted, position);
        }
    }

    /// For a split index: the file that has most of its entries, and the bitmap of those that are gone.
    pub fn split_from(&mut self) -> Option<(String, Vec<u8>)> {
        let mut at = self.set_checkpoints();
        loop {
            let data = self.bytes.get(at + 8..)?.get(..word(&self.bytes, at + 4)?)?;
            if self.bytes[at..].starts_with(b"link") {
                let (hash, bitmaps) = data.split_at_checked(self.hash_length)?;
                let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
                return Some((format!("sharedindex.{hash}"), bitmaps.to_vec()));
            }
            at += 8 + data.len();
        }
    }

    /// Removes the entries whose numbers are set in an EWAH bitmap.
    pub fn delete(&mut self, bitmap: &[u8]) {
        let words = bitmap.get(8..).unwrap_or_default().as_chunks().0.iter();
        let mut words =
            words.take(word(bitmap, 4).unwrap_or(0)).map(|word| u64::from_be_bytes(*word));
        // A marker word stands for a run of equal words, and says how many plain ones follow it.
        let (mut filler, mut run, mut plain, mut current) = (0, 0, 0, 0);
        let mut deleted = HashSet::new();
        self.each(|number, position| {
            if number % 64 == 0 {
                while run == 0 && plain == 0 {
                    let marker = words.next().unwrap_or(1 << 1);
                    filler = if marker & 1 == 1 { u64::MAX } else { 0 };
                    (run, plain) = (marker >> 1 & 0xffff_ffff, marker >> 33);
                }
                if run > 0 {
                    (current, run) = (filler, run - 1);
                } else {
                    (current, plain) = (words.next().unwrap_or(0), plain - 1);
                }
            }
            if current >> (number % 64) & 1 == 1 {
                deleted.insert(position.next);
            }
        });
        self.deleted = deleted;
    }
}
