//! One folder's entries, read with as few system calls as there can be.

use std::ffi::CStr;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat};

use crate::rules::Rule;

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
    VersionControl,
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
    pub scope: Scope,
}

/// A folder and its entries, in the walk's order.
#[derive(Debug)]
pub struct Listing {
    /// The folder's path as it is shown, with a slash at the end. Empty for an implied `.`.
    pub prefix: Vec<u8>,
    /// Which root it is under, and how much of `prefix` is that root's.
    pub root: usize,
    pub root_length: usize,
    /// 0 for a root.
    pub depth: usize,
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
        #[cfg(target_os = "linux")]
        {
            const EXT4_XFS_BTRFS_TMPFS_OVERLAY: [u32; 5] =
                [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630];
            let local = |kind| EXT4_XFS_BTRFS_TMPFS_OVERLAY.contains(&kind);
            rustix::fs::fstatfs(&self.folder).is_ok_and(|system| local(system.f_type as u32))
        }
        #[cfg(not(target_os = "linux"))]
        false
    }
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
    let mut entries = Vec::with_capacity(16);
    let mut names = Names(Vec::with_capacity(256));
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
        let key = bytes
            .iter()
            .take(8)
            .enumerate()
            .fold(0, |key, (at, &byte)| key | u64::from(byte) << (56 - 8 * at));
        entries.push(Entry {
            key,
            name: start..start + bytes.len() as u32,
            kind: target.unwrap_or(kind).into(),
            followed: target.is_some(),
            scope: Scope::In,
        });
    })?;
    entries.sort_unstable_by(|a, b| a.key.cmp(&b.key).then_with(|| names.get(a).cmp(names.get(b))));
    Ok((entries, names))
}

#[cfg(target_os = "linux")]
fn each_entry(folder: &OwnedFd, mut take: impl FnMut(&CStr, FileType)) -> io::Result<()> {
    let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
    let mut entries = rustix::fs::RawDir::new(folder, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        take(entry.file_name(), entry.file_type());
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn each_entry(folder: &OwnedFd, mut take: impl FnMut(&CStr, FileType)) -> io::Result<()> {
    for entry in rustix::fs::Dir::read_from(folder)? {
        let entry = entry?;
        take(entry.file_name(), entry.file_type());
    }
    Ok(())
}
