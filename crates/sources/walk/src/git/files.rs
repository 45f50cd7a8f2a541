//! Finds the files in which git keeps its data.

use std::env::var_os;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The git folders of a working tree.
#[derive(Debug)]
pub(super) struct GitFolders {
    /// It has this working tree's `HEAD`.
    pub own: PathBuf,
    /// It has what all the worktrees of the repository share.
    pub common: PathBuf,
    pub index: PathBuf,
}

/// The repository that git's variables describe, as they do in a hook.
struct Designated {
    top: PathBuf,
    git: PathBuf,
    index: Option<PathBuf>,
}

static DESIGNATED: LazyLock<Option<Designated>> = LazyLock::new(|| {
    let [git, top, index] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]
        .map(|name| var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from));
    git.as_ref().or(top.as_ref()).or(index.as_ref())?;
    let here = std::env::current_dir().ok()?;
    let (usual_top, git) = match git {
        Some(git) => (&*here, here.join(git)),
        None => {
            here.ancestors().map(|top| (top, top.join(".git"))).find(|(_, git)| git.exists())?
        }
    };
    let top = top.map_or(Ok(usual_top.into()), |top| top.canonicalize()).ok()?;
    // git changes to the top before it opens the index.
    let index = index.map(|index| top.join(index));
    Some(Designated { top, git, index })
});

/// The real path of a working tree that may have no `.git`, because a variable names its git folder.
pub(crate) fn designated_top() -> Option<&'static Path> {
    DESIGNATED.as_ref().map(|designated| &*designated.top)
}

impl GitFolders {
    pub fn of(top: &Path) -> Self {
        let designated = DESIGNATED.as_ref().filter(|designated| designated.top == top);
        let mut own = designated.map_or(top.join(".git"), |designated| designated.git.clone());
        // In a worktree or a submodule, `.git` is a file that says where to look.
        if let Some(pointer) = read_file(&own)
            && let Some(path) = pointer.strip_prefix(b"gitdir:")
        {
            own = real_path(own.parent().unwrap_or(top), path);
        }
        let common = read_file(&own.join("commondir")).map(|path| real_path(&own, &path));
        let index = designated.and_then(|designated| designated.index.clone());
        Self {
            common: common.unwrap_or_else(|| own.clone()),
            index: index.unwrap_or_else(|| own.join("index")),
            own,
        }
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
