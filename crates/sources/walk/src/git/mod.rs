//! What git's own files say about a repository's scope. git itself is never run.

mod config;
mod files;
pub mod index;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bounded_base::Sort;
use config::Settings;
use files::GitFolders;
pub(crate) use files::{designated_top, is_repository, read_file};
use index::Index;

use crate::names::composed;

#[derive(Debug)]
pub(crate) struct Repository {
    /// The real path of the working tree.
    pub top: PathBuf,
    folders: GitFolders,
    settings: Settings,
    has_worktrees: bool,
    /// It is read only once a rule would hide something.
    index: OnceLock<Index>,
}

impl Repository {
    /// `top` is a real path.
    pub fn open(top: PathBuf) -> Self {
        let folders = GitFolders::of(&top);
        let settings = Settings::read(&folders.own, &folders.common);
        // A bare repository has no files of its own, so the worktrees beside it are no copies.
        let is_bare = settings.bare && folders.own == folders.common;
        let has_worktrees = !is_bare && folders.common.join("worktrees").is_dir();
        Self { top, folders, settings, has_worktrees, index: OnceLock::new() }
    }

    pub fn ignores_case(&self) -> bool {
        self.settings.ignore_case
    }

    pub fn composes_names(&self) -> bool {
        self.settings.precompose
    }

    /// The user's excludes and `info/exclude`, the weaker first.
    pub fn exclude_files(&self) -> impl Iterator<Item = PathBuf> {
        let users = self.settings.excludes_file.as_ref().map(|path| self.top.join(path));
        users.into_iter().chain([self.folders.common.join("info/exclude")])
    }

    /// Whether `folder` is the top of another worktree of this repository.
    pub fn has_worktree_at(&self, folder: impl FnOnce() -> Vec<u8>) -> bool {
        if !self.has_worktrees {
            return false;
        }
        let folder = folder();
        let folder = Path::new(OsStr::from_bytes(&folder));
        if !folder.join(".git").exists() {
            return false;
        }
        let (theirs, ours) = (GitFolders::of(folder), &self.folders.common);
        match theirs.common.canonicalize() {
            Ok(common) => ours.canonicalize().is_ok_and(|ours| ours == common),
            // A repository that was moved, or is mounted in a container, still has the old paths.
            Err(_) => theirs.own.file_name().is_some_and(|name| {
                let record = Path::new("worktrees").join(name);
                theirs.own.ends_with(&record) && ours.join(record).is_dir()
            }),
        }
    }

    /// The tracked entries of `folder`, whose path from the top is empty or ends in a slash.
    pub fn tracked_in(&self, folder: &[u8]) -> Tracked<'_> {
        let GitFolders { index, own, .. } = &self.folders;
        let index = self.index.get_or_init(|| Index::open(index, own, self.settings.hash_length));
        let (text, keys) = (Vec::with_capacity(1000), Vec::with_capacity(60));
        let mut tracked = Tracked { repository: self, text, keys };
        index.names_in(folder, &mut |name| tracked.add(name));
        if tracked.keys.is_empty()
            && (self.ignores_case() || self.composes_names())
            && let Some(folder) = self.spelling_in(index, folder)
        {
            index.names_in(&folder, &mut |name| tracked.add(name));
        }
        let Tracked { text, keys, .. } = &mut tracked;
        if !keys.is_sorted_by_key(|at| &text[at.clone()]) {
            keys.order_by_key(|at| &text[at.clone()]);
        }
        tracked
    }

    /// The index may spell a folder, or one above it, in another way than the disk does.
    fn spelling_in(&self, index: &Index, folder: &[u8]) -> Option<Vec<u8>> {
        let mut spelled = Vec::new();
        for part in folder.split_inclusive(|&byte| byte == b'/') {
            let (wanted, mut known) = (self.key(part), None);
            index.names_in(&spelled, &mut |name| {
                if known.is_none() && self.key(name) == wanted {
                    known = Some(name.to_vec());
                }
            });
            spelled.extend(known?);
        }
        Some(spelled)
    }

    /// The same bytes for all the names that git takes for one.
    fn key<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        let mut key = if self.composes_names() { composed(name) } else { name.into() };
        if self.ignores_case() && key.iter().any(u8::is_ascii_uppercase) {
            key.to_mut().make_ascii_lowercase();
        }
        key
    }
}

/// What the index has in one folder. A built tree needs this for every folder, so the names share
/// one allocation.
pub(crate) struct Tracked<'a> {
    repository: &'a Repository,
    text: Vec<u8>,
    /// Parts of the text, in the order of their bytes.
    keys: Vec<Range<usize>>,
}

impl Tracked<'_> {
    fn add(&mut self, name: &[u8]) {
        let start = self.text.len();
        self.text.extend_from_slice(&self.repository.key(name));
        self.keys.push(start..self.text.len());
    }

    /// Whether `name` is tracked, or is a folder with something tracked in it.
    pub fn has(&self, name: &[u8], is_folder: bool) -> bool {
        let has =
            |key: &[u8]| self.keys.binary_search_by(|at| self.text[at.clone()].cmp(key)).is_ok();
        let key = self.repository.key(name);
        has(&key) || (is_folder && has(&[&key[..], b"/"].concat()))
    }
}
