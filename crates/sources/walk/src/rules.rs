//! Ignore files: which ones hold in a folder, and what they say of a name.
//!
//! The ignore crate does the matching. Compiling a rule and asking it cost more than listing a
//! folder, so a name is first compared with the plain text in each rule, and a rule is compiled
//! only once a name gets past that.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bounded_base::escape;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::git;
use crate::sieve::Sieve;

/// One line of an ignore file.
#[derive(Clone, Debug)]
pub struct Rule {
    file: Arc<RuleFile>,
    index: usize,
}

impl Rule {
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.index == other.index
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Line { number, text, .. } = &self.file.lines[self.index];
        write!(
            f,
            "rule '{}' at {}:{}",
            escape::name(text.as_bytes()),
            escape::name(&self.file.path),
            number
        )
    }
}

#[derive(Debug)]
struct Line {
    number: usize,
    text: String,
    matcher: OnceLock<Arc<Gitignore>>,
}

#[derive(Debug)]
pub(crate) struct RuleFile {
    /// As it is shown.
    path: Vec<u8>,
    lines: Vec<Line>,
    sieve: Sieve,
}

impl RuleFile {
    pub fn new(path: Vec<u8>, bytes: &[u8]) -> Self {
        let mut file = Self { path, lines: Vec::new(), sieve: Sieve::default() };
        let text = String::from_utf8_lossy(bytes);
        for (number, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            if !text.is_empty() && !text.starts_with('#') {
                file.sieve.add(text, file.lines.len());
                file.lines.push(Line { number, text: text.into(), matcher: OnceLock::new() });
            }
        }
        file
    }

    fn load(path: &Path) -> Option<Self> {
        let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
        let here = std::env::current_dir().unwrap_or_default();
        let shown = path.strip_prefix(here).unwrap_or(path);
        Some(Self::new(shown.as_os_str().as_bytes().to_vec(), &bytes))
    }
}

/// The matcher of one rule. The packages of a large repository repeat the same rules, so they share it.
fn compile(rule: &str) -> Arc<Gitignore> {
    const MOST_SHARED: usize = 1024;
    static SHARED: Mutex<BTreeMap<String, Arc<Gitignore>>> = Mutex::new(BTreeMap::new());
    let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = shared().get(rule) {
        return known.clone();
    }
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    // Like git, we pass over a line that is no glob.
    if let Some(glob) = git::respell(rule) {
        let _ = builder.add_line(None, &glob);
    }
    let matcher = Arc::new(builder.build().unwrap_or_else(|_| Gitignore::empty()));
    let mut shared = shared();
    if shared.len() < MOST_SHARED {
        shared.insert(rule.into(), matcher.clone());
    }
    matcher
}

/// An ignore file as it applies under one root.
#[derive(Clone, Debug)]
struct Level {
    file: Arc<RuleFile>,
    /// A shown path is made relative to the file's folder by cutting `cut` bytes off its front,
    /// and for a file above the root by putting `above` there.
    cut: usize,
    above: Arc<[u8]>,
    /// Rules that do not hold, because they would hide a root that the user named.
    lifted: Vec<usize>,
}

impl Level {
    /// What the last rule to match `name` says: `Some(None)` where it lets the path back in.
    #[inline]
    fn verdict(
        &self,
        name: &[u8],
        relative: impl Fn() -> Vec<u8>,
        is_folder: bool,
    ) -> Option<Option<Rule>> {
        let mut last = None;
        self.file.sieve.sift(name, |index| {
            if last.is_none_or(|(later, _)| index > later) && !self.lifted.contains(&index) {
                let line = &self.file.lines[index];
                let matcher = line.matcher.get_or_init(|| compile(&line.text));
                match matcher.matched(Path::new(OsStr::from_bytes(&relative())), is_folder) {
                    Match::None => {}
                    found => last = Some((index, found.is_ignore())),
                }
            }
        });
        last.map(|(index, ignores)| ignores.then(|| Rule { file: self.file.clone(), index }))
    }
}

/// The ignore files that hold in a folder, the weakest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// `None` outside a repository, where `.gitignore` means nothing.
    git: Option<Vec<Level>>,
    /// `.ignore` files, which hold anywhere and come before git's.
    own: Vec<Level>,
}

pub(crate) const REPOSITORY_MARKS: [&str; 2] = [".git", ".jj"];

impl Rules {
    /// The rules that the folders above `root` set for it. `cut` is the length of its shown prefix.
    pub fn above(root: &Path, cut: usize) -> Self {
        let mut rules = Self::default();
        let Ok(root) = root.canonicalize() else { return rules };
        let folders: Vec<_> = root.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            let mut above =
                root.strip_prefix(folder).unwrap_or(&root).as_os_str().as_bytes().to_vec();
            above.push(b'/');
            let marked = REPOSITORY_MARKS.iter().any(|mark| folder.join(mark).exists());
            rules.enter(marked.then_some(folder), cut, &above, |name| {
                RuleFile::load(&folder.join(name))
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
        let mut levels = self.own.iter_mut().rev().chain(self.git.iter_mut().flatten().rev());
        let deciding = levels.find_map(|level| {
            let path = &level.above[..memchr::memrchr_iter(b'/', &level.above).nth(up)?];
            let name = path.rsplit(|&byte| byte == b'/').next()?;
            let verdict = level.verdict(name, || path.to_vec(), true)?;
            Some((level, verdict))
        });
        let Some((level, Some(rule))) = deciding else { return false };
        level.lifted.push(rule.index);
        true
    }

    /// Adds a folder's own ignore files, which `load` gives by name. A repository starts afresh.
    pub fn enter(
        &mut self,
        repository: Option<&Path>,
        cut: usize,
        above: &[u8],
        load: impl Fn(&str) -> Option<RuleFile>,
    ) {
        let level =
            |file| Level { file: Arc::new(file), cut, above: above.into(), lifted: Vec::new() };
        if let Some(top) = repository {
            let files = git::exclude_files(top);
            self.git = Some(
                files
                    .iter()
                    .flatten()
                    .filter_map(|path| RuleFile::load(path))
                    .filter(|file| !file.lines.is_empty())
                    .map(level)
                    .collect(),
            );
        }
        if let Some(git) = &mut self.git {
            git.extend(load(".gitignore").map(level));
        }
        self.own.extend(load(".ignore").map(level));
    }

    /// The rule that ignores `name` in the folder shown as `prefix`, if one does.
    pub fn ignores(&self, prefix: &[u8], name: &[u8], is_folder: bool) -> Option<Rule> {
        self.own.iter().rev().chain(self.git.iter().flatten().rev()).find_map(|level| {
            level.verdict(name, || [&level.above, &prefix[level.cut..], name].concat(), is_folder)
        })?
    }
}
