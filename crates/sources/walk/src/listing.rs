//! One folder's entries, read with as few system calls as there can be.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat, StatFs};

use crate::rule_file::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A link that is not followed, or that leads nowhere.
    Link,
    /// A device, FIFO or socket.
    Special,
}

impl From<FileType> for FileKind {
    fn from(kind: FileType) -> Self {
        match kind {
            FileType::RegularFile => Self::File,
            FileType::Directory => Self::Folder,
            FileType::Symlink => Self::Link,
            _ => Self::Special,
        }
    }
}

impl FileKind {
    pub fn of(stat: &Stat) -> Self {
        FileType::from_raw_mode(stat.st_mode).into()
    }
}

/// What the walk does with an entry.
#[derive(Clone, Debug)]
pub enum Scope {
    /// A file that is in scope, or a folder at the depth limit.
    In,
    /// A folder that the walk goes into.
    Entered,
    Ignored(Rule),
    /// The user's own globs and types leave it out.
    Filtered,
    /// They leave out this link, but it leads to a folder in which they might find something.
    LinkedFolder,
    VersionControl,
    /// Another worktree of the same repository, which would give every result a second time.
    Worktree,
    /// A link to a folder that this walk is already in, or has been to by another link.
    Loop,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The name's first bytes as a number, which settles most comparisons.
    pub(crate) key: u64,
    name: Range<u32>,
    pub kind: FileKind,
    /// It is a link, and `kind` is that of its target.
    pub followed: bool,
    /// The filter wants it for its own sake. A folder is entered whether it does or not.
    pub selected: bool,
    pub scope: Scope,
}

/// A folder and its entries, in the walk's order.
#[derive(Debug, Default)]
pub struct Listing {
    /// The folder's path as it is shown, with a slash at the end. Empty for an implied `.`.
    pub prefix: Vec<u8>,
    /// Which root it is under, and how much of `prefix` is that root's.
    pub root: usize,
    pub root_length: usize,
    /// 0 for a root.
    pub depth: usize,
    /// Whether the filter wants the folder itself, as [`Entry::selected`] says.
    pub selected: bool,
    pub entries: Vec<Entry>,
    /// All the names, each with a NUL after it.
    pub(crate) names: Names,
}

#[derive(Debug, Default)]
pub(crate) struct Names(Vec<u8>);

impl Names {
    pub fn get(&self, entry: &Entry) -> &[u8] {
        &self.0[entry.name.start as usize..entry.name.end as usize]
    }

    pub fn c_str(&self, entry: &Entry) -> &CStr {
        CStr::from_bytes_until_nul(&self.0[entry.name.start as usize..])
            .expect("a NUL ends each name")
    }
}

impl Listing {
    pub fn name(&self, entry: &Entry) -> &[u8] {
        self.names.get(entry)
    }

    pub fn path(&self, entry: &Entry) -> Vec<u8> {
        [&self.prefix, self.name(entry)].concat()
    }

    /// The folder's own path, without the slash.
    pub fn own_path(&self) -> &[u8] {
        match &self.prefix[..] {
            b"" => b".",
            b"/" => b"/",
            [path @ .., _slash] => path,
        }
    }
}

/// Entries that follow each other in the walk, with their open folder.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) folder: Arc<OwnedFd>,
    pub listing: Arc<Listing>,
    pub range: Range<usize>,
}

impl Batch {
    pub fn entries(&self) -> &[Entry] {
        &self.listing.entries[self.range.clone()]
    }

    pub fn open(&self, entry: &Entry) -> io::Result<File> {
        Ok(open_in(&self.folder, &self.listing.names, entry, OFlags::empty())?.into())
    }

    pub fn stat(&self, entry: &Entry) -> io::Result<Stat> {
        let flags = if entry.followed { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
        Ok(rustix::fs::statat(&self.folder, self.listing.names.c_str(entry), flags)?)
    }

    pub fn leads_to_folder(&self, link: &Entry) -> bool {
        let target =
            rustix::fs::statat(&self.folder, self.listing.names.c_str(link), AtFlags::empty());
        target.is_ok_and(|target| FileKind::of(&target) == FileKind::Folder)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        Ok(rustix::fs::fstat(&self.folder)?)
    }

    pub fn link_target(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        Ok(rustix::fs::readlinkat(&self.folder, self.listing.names.c_str(entry), Vec::new())?
            .into_bytes())
    }

    /// Whether a read that comes back short has met the end of the file. Local file systems promise
    /// that, which saves a system call for each file; /proc, FUSE and network mounts do not.
    pub fn short_read_is_end(&self) -> bool {
        rustix::fs::fstatfs(&self.folder).is_ok_and(|system| is_local(&system))
    }
}

#[cfg(target_os = "linux")]
fn is_local(system: &StatFs) -> bool {
    const EXT4_XFS_BTRFS_TMPFS_OVERLAY: [u32; 5] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630];
    EXT4_XFS_BTRFS_TMPFS_OVERLAY.contains(&(system.f_type as u32))
}

#[cfg(not(target_os = "linux"))]
fn is_local(system: &StatFs) -> bool {
    let name = system.f_fstypename.map(|letter| letter as u8);
    name.starts_with(b"apfs\0") || name.starts_with(b"hfs\0")
}

/// Opens an entry as what the listing said it was: if it has since become a link or a FIFO, that is
/// neither followed nor waited on.
pub(crate) fn open_in(
    folder: &OwnedFd,
    names: &Names,
    entry: &Entry,
    more: OFlags,
) -> io::Result<OwnedFd> {
    let follow = if entry.followed { OFlags::empty() } else { OFlags::NOFOLLOW };
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | follow | more;
    Ok(rustix::fs::openat(folder, names.c_str(entry), flags, Mode::empty())?)
}

/// The entries of `folder`, sorted by the bytes of their names.
pub(crate) fn read(folder: &OwnedFd, follow: bool) -> io::Result<(Vec<Entry>, Names)> {
    // Most folders fit in this, so their lists are not copied as they grow.
    let mut entries = Vec::with_capacity(20);
    let mut names = Names(Vec::with_capacity(400));
    each_entry(folder, |name, mut kind| {
        let bytes = name.to_bytes();
        if matches!(bytes, b"." | b"..") {
            return;
        }
        let ask = |flags| {
            rustix::fs::statat(folder, name, flags)
                .ok()
                .map(|stat| FileType::from_raw_mode(stat.st_mode))
        };
        if kind == FileType::Unknown {
            kind = ask(AtFlags::SYMLINK_NOFOLLOW).unwrap_or(FileType::RegularFile);
        }
        let target = (follow && kind == FileType::Symlink).then(|| ask(AtFlags::empty())).flatten();
        let start = names.0.len() as u32;
        names.0.extend_from_slice(name.to_bytes_with_nul());
        let key = match bytes.first_chunk() {
            Some(first) => u64::from_be_bytes(*first),
            None => bytes.iter().rev().fold(0, |key, &byte| key >> 8 | u64::from(byte) << 56),
        };
        entries.push(Entry {
            key,
            name: start..start + bytes.len() as u32,
            kind: target.unwrap_or(kind).into(),
            followed: target.is_some(),
            selected: true,
            scope: Scope::In,
        });
    })?;
    entries.sort_unstable_by(|a, b| a.key.cmp(&b.key).then_with(|| names.get(a).cmp(names.get(b))));
    Ok((entries, names))
}

#[cfg(target_os = "linux")]
fn each_entry(folder: &OwnedFd, mut take: impl FnMut(&CStr, FileType)) -> io::Result<()> {
    /// ext4 marks the last entry with this position, which saves the call that would return nothing.
    const END: u64 = i64::MAX as u64;
    let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
    let mut entries = rustix::fs::RawDir::new(folder, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        take(entry.file_name(), entry.file_type());
        if entry.next_entry_cookie() == END {
            break;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
use each_entry_by_readdir as each_entry;

#[cfg(any(test, not(target_os = "linux")))]
fn each_entry_by_readdir(
    folder: &OwnedFd,
    mut take: impl FnMut(&CStr, FileType),
) -> io::Result<()> {
    for entry in rustix::fs::Dir::read_from(folder)? {
        let entry = entry?;
        take(entry.file_name(), entry.file_type());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_reader_gives_the_same_entries() {
        let top = tempfile::tempdir().unwrap();
        // More names than one call of the system returns.
        for number in 0..1200 {
            File::create(top.path().join(format!("{number:0>80}"))).unwrap();
        }
        std::fs::create_dir(top.path().join("folder")).unwrap();
        std::os::unix::fs::symlink("folder", top.path().join("link")).unwrap();
        let open = || OwnedFd::from(File::open(top.path()).unwrap());
        let (mut usual, mut portable) = (Vec::new(), Vec::new());
        each_entry(&open(), |name, kind| usual.push((name.to_owned(), kind))).unwrap();
        each_entry_by_readdir(&open(), |name, kind| portable.push((name.to_owned(), kind)))
            .unwrap();
        assert_eq!(usual.len(), 1204);
        assert_eq!(usual, portable);
    }
}
