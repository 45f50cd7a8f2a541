//! Which ignore files hold in a folder, and what they and git's index say of its entries.

use std::cell::OnceCell;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::git::{Repository, Tracked, designated_top, is_repository};
use crate::names::composed;
use crate::rule_file::{Rule, RuleFile};

pub(crate) const REPOSITORY_MARKS: [&str; 2] = [".git", ".jj"];

/// A folder from which rules, or the index, spell their paths.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// A shown path is made relative to the folder by cutting this many bytes off its front.
    cut: usize,
    /// For a folder above the root, the path from it to the root then goes in their place.
    to_root: Arc<[u8]>,
}

impl Origin {
    /// The folder that is shown as `prefix`.
    pub fn at(prefix: &[u8]) -> Self {
        Self { cut: prefix.len(), to_root: Arc::default() }
    }

    fn path(&self, prefix: &[u8], name: &[u8]) -> Vec<u8> {
        [&self.to_root, &prefix[self.cut..], name].concat()
    }
}

/// An ignore file as it applies under one root.
#[derive(Clone, Debug)]
struct Level {
    file: Arc<RuleFile>,
    origin: Origin,
    /// Rules that do not hold, because they would hide a root that the user named.
    lifted: Vec<usize>,
}

enum Verdict {
    Ignored(Rule),
    /// A rule with `!` lets it back in.
    Allowed,
}

impl Level {
    #[inline]
    fn verdict(&self, name: &[u8], path: impl Fn() -> Vec<u8>, is_folder: bool) -> Option<Verdict> {
        let index = self.file.last_match(name, path, is_folder, &self.lifted)?;
        Some(if self.file.is_negation(index) {
            Verdict::Allowed
        } else {
            Verdict::Ignored(Rule { file: self.file.clone(), index })
        })
    }
}

/// The rules that hold in a folder. In each list the weakest file comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// `None` outside a repository, where `.gitignore` means nothing.
    git: Option<GitRules>,
    /// `.ignore` files, which hold anywhere and overrule git.
    own: Vec<Level>,
}

#[derive(Clone, Debug)]
struct GitRules {
    repository: Arc<Repository>,
    top: Origin,
    levels: Vec<Level>,
    /// The rule that ignores this whole folder, which is entered only for its tracked files.
    covering: Option<Rule>,
}

impl GitRules {
    #[inline]
    fn rule(&self, prefix: &[u8], name: &[u8], is_folder: bool) -> Option<Rule> {
        if self.covering.is_some() {
            return self.covering.clone();
        }
        let name = if self.repository.composes_names() { composed(name) } else { name.into() };
        let verdict = self.levels.iter().rev().find_map(|level| {
            let path = || {
                let path = level.origin.path(prefix, &name);
                if self.repository.composes_names() { composed(&path).into_owned() } else { path }
            };
            level.verdict(&name, path, is_folder)
        });
        match verdict? {
            Verdict::Ignored(rule) => Some(rule),
            Verdict::Allowed => None,
        }
    }
}

/// The repository whose real path is `top`. The roots of one command are mostly in the same one.
fn repository(top: PathBuf) -> Arc<Repository> {
    static LATEST: Mutex<Option<Arc<Repository>>> = Mutex::new(None);
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    let known = latest().clone().filter(|known| known.top == top);
    let repository = known.unwrap_or_else(|| Arc::new(Repository::open(top)));
    latest().insert(repository).clone()
}

impl Rules {
    /// The rules that the folders above a root set for it. `root` is its real path, and `prefix`
    /// is how it is shown.
    pub fn above(root: &Path, prefix: &[u8]) -> Self {
        let mut rules = Self::default();
        let folders: Vec<_> = root.ancestors().skip(1).collect();
        let is_marked = |folder: &&Path| {
            designated_top() == Some(folder)
                || REPOSITORY_MARKS.iter().any(|mark| folder.join(mark).exists())
        };
        let mut marked = root.ancestors().filter(is_marked).peekable();
        let nearest = marked.peek().copied();
        let top = marked.find(|folder| is_repository(folder)).or(nearest);
        for folder in folders.into_iter().rev() {
            let to_root = root.strip_prefix(folder).unwrap_or(root).as_os_str().as_bytes();
            let origin = Origin { cut: prefix.len(), to_root: [to_root, b"/"].concat().into() };
            let top = (top == Some(folder)).then(|| folder.to_owned());
            rules.enter(top, &origin, |name, ignores_case| {
                // git does not follow an ignore file that is a link.
                let path = folder.join(name);
                path.symlink_metadata()
                    .ok()?
                    .is_file()
                    .then(|| RuleFile::load(&path, ignores_case))?
            });
        }
        for up in (0..root.components().count()).rev() {
            while rules.lift_rule_that_hides(up) {}
        }
        rules
    }

    /// A named path is never filtered, so the rule that ignores the root, or the folder `up` levels
    /// above it, does not hold inside it either. Returns whether there was one.
    fn lift_rule_that_hides(&mut self, up: usize) -> bool {
        let gits = self.git.iter_mut().flat_map(|git| &mut git.levels);
        let deciding = gits.chain(&mut self.own).rev().find_map(|level| {
            let to_root = &level.origin.to_root;
            let path = &to_root[..memchr::memrchr_iter(b'/', to_root).nth(up)?];
            let name = path.rsplit(|&byte| byte == b'/').next()?;
            let verdict = level.verdict(name, || path.to_vec(), true)?;
            Some((level, verdict))
        });
        let Some((level, Verdict::Ignored(rule))) = deciding else { return false };
        level.lifted.push(rule.index);
        true
    }

    /// Adds a folder's own ignore files, which `load` gives by name. If the folder is the top of a
    /// repository, `top` is its real path, and git's rules start afresh.
    pub fn enter(
        &mut self,
        top: Option<PathBuf>,
        origin: &Origin,
        load: impl Fn(&str, bool) -> Option<RuleFile>,
    ) {
        let level = |file: Option<RuleFile>| {
            let file = Arc::new(file.filter(|file| !file.is_empty())?);
            Some(Level { file, origin: origin.clone(), lifted: Vec::new() })
        };
        if let Some(top) = top
            && (self.git.is_none() || is_repository(&top))
        {
            let repository = repository(top);
            let load = |path: PathBuf| level(RuleFile::load(&path, repository.ignores_case()));
            let levels = repository.exclude_files().filter_map(load).collect();
            self.git = Some(GitRules { repository, top: origin.clone(), levels, covering: None });
        }
        if let Some(git) = &mut self.git {
            git.levels.extend(level(load(".gitignore", git.repository.ignores_case())));
        }
        self.own.extend(level(load(".ignore", false)));
    }

    /// The rules with which the subfolder `name` of the folder shown as `prefix` starts.
    pub fn inherited(self: &Arc<Self>, prefix: &[u8], name: &[u8]) -> Arc<Self> {
        if let Some(git) = &self.git
            && git.covering.is_none()
            && let Some(rule) = git.rule(prefix, name, true)
            && self.own_verdict(prefix, name, true).is_none()
        {
            let git = GitRules { covering: Some(rule), ..git.clone() };
            return Arc::new(Self { git: Some(git), own: self.own.clone() });
        }
        self.clone()
    }

    #[inline]
    fn own_verdict(&self, prefix: &[u8], name: &[u8], is_folder: bool) -> Option<Verdict> {
        let mut levels = self.own.iter().rev();
        levels.find_map(|level| level.verdict(name, || level.origin.path(prefix, name), is_folder))
    }

    pub fn in_folder<'a>(&'a self, prefix: &'a [u8]) -> FolderRules<'a> {
        FolderRules { rules: self, prefix, tracked: OnceCell::new() }
    }
}

/// The rules as they judge the entries of one folder.
pub(crate) struct FolderRules<'a> {
    rules: &'a Rules,
    prefix: &'a [u8],
    tracked: OnceCell<Tracked<'a>>,
}

impl FolderRules<'_> {
    /// The rule that ignores `name`, if one does. As in git, no rule of git's hides what is tracked.
    #[inline]
    pub fn ignores(&self, name: &[u8], is_folder: bool) -> Option<Rule> {
        match self.rules.own_verdict(self.prefix, name, is_folder) {
            Some(Verdict::Ignored(rule)) => return Some(rule),
            Some(Verdict::Allowed) => return None,
            None => {}
        }
        let git = self.rules.git.as_ref()?;
        let rule = git.rule(self.prefix, name, is_folder)?;
        let tracked =
            self.tracked.get_or_init(|| git.repository.tracked_in(&git.top.path(self.prefix, b"")));
        (!tracked.has(name, is_folder)).then_some(rule)
    }

    /// Whether the subfolder `name` is another worktree of this folder's repository.
    pub fn is_worktree(&self, name: &[u8]) -> bool {
        let path = || [self.prefix, name].concat();
        self.rules.git.as_ref().is_some_and(|git| git.repository.has_worktree_at(path))
    }
}
