//! The way back to a folder that has been listed.
//!
//! A process may have as few as 256 open files, so only the folders near a root stay open while
//! their entries wait. A deeper one is opened again by its path from the nearest that did.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use rustix::fs::{Mode, OFlags, Stat};

/// Folders at this depth and below do not stay open.
const LEVELS_HELD: usize = 12;
/// The longest path that every system takes in one call.
const LONGEST_PATH: usize = 1000;

/// A file's device and inode.
pub(crate) type Identity = (u64, u64);

#[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
pub(crate) fn identity(stat: &Stat) -> Identity {
    (stat.st_dev as u64, stat.st_ino as u64)
}

#[derive(Debug)]
pub(crate) struct Handle {
    anchor: Arc<OwnedFd>,
    /// The path from `anchor`, with a slash after each name, and what it led to.
    below: Option<(Vec<u8>, Identity)>,
}

impl Handle {
    pub fn held(folder: &Arc<OwnedFd>) -> Self {
        Self { anchor: folder.clone(), below: None }
    }

    /// The handle of `folder`, which is this one's subfolder `name` at `depth`.
    pub fn child(&self, folder: &Arc<OwnedFd>, name: &[u8], depth: usize) -> io::Result<Self> {
        if depth < LEVELS_HELD {
            return Ok(Self::held(folder));
        }
        let above = self.below.as_ref().map_or(&[][..], |(path, _)| path);
        let below = ([above, name, b"/"].concat(), identity(&rustix::fs::fstat(folder)?));
        Ok(Self { anchor: self.anchor.clone(), below: Some(below) })
    }

    pub fn open(&self) -> io::Result<Arc<OwnedFd>> {
        let mut folder = self.anchor.clone();
        let Some((path, expected)) = &self.below else { return Ok(folder) };
        let mut rest = &path[..];
        while let Some(slash) = memchr::memrchr(b'/', &rest[..rest.len().min(LONGEST_PATH)]) {
            let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
            folder = Arc::new(rustix::fs::openat(&folder, &rest[..slash], flags, Mode::empty())?);
            rest = &rest[slash + 1..];
        }
        // If the path now leads elsewhere, the folder that we listed is gone.
        if identity(&rustix::fs::fstat(&folder)?) != *expected {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(folder)
    }
}
