//! Finds the files in which git keeps its data.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The git folders of a working tree.
#[derive(Debug)]
pub(super) struct GitFolders {
    /// It has this working tree's index and `HEAD`.
    pub own: PathBuf,
    /// It has what all the worktrees of the repository share.
    pub common: PathBuf,
}

impl GitFolders {
    pub fn of(top: &Path) -> Self {
        let mut own = top.join(".git");
        // In a worktree or a submodule, `.git` is a file that says where to look.
        if let Some(pointer) = read_file(&own)
            && let Some(path) = pointer.strip_prefix(b"gitdir:")
        {
            own = real_path(top, path);
        }
        let common = read_file(&own.join("commondir")).map(|path| real_path(&own, &path));
        Self { common: common.unwrap_or_else(|| own.clone()), own }
    }
}

fn real_path(folder: &Path, written: &[u8]) -> PathBuf {
    let path = folder.join(OsStr::from_bytes(written.trim_ascii()));
    path.canonicalize().unwrap_or(path)
}

/// A regular file's bytes. A FIFO by that name is not waited on.
pub(crate) fn read_file(path: &Path) -> Option<Vec<u8>> {
    if path.is_file() { std::fs::read(path).ok() } else { None }
}

/// Whether the `.git` or `.jj` in `folder` is more than a name, as that of a test fixture may be.
pub(crate) fn is_repository(folder: &Path) -> bool {
    GitFolders::of(folder).own.join("HEAD").exists() || folder.join(".jj").is_dir()
}
