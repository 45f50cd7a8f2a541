//! Ignore files: which ones hold in a folder, and what they say of a name.
//!
//! The ignore crate does the matching. Compiling a file and asking it cost more than listing a
//! folder, so a name is first compared with the plain text in each rule, and most get no further.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bounded_page::escape;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::git;
use crate::sieve::Sieve;

/// One line of an ignore file.
#[derive(Clone, Debug)]
pub struct Rule {
    file: Arc<RuleFile>,
    line: u32,
}

impl Rule {
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.line == other.line
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let text = self.file.text.lines().nth(self.line as usize).unwrap_or_default();
        write!(
            f,
            "rule '{}' at {}:{}",
            escape::name(text.as_bytes()),
            escape::name(&self.file.path),
            self.line + 1
        )
    }
}

#[derive(Debug)]
pub(crate) struct RuleFile {
    /// As it is shown.
    path: Vec<u8>,
    text: String,
    /// Lines that do not hold, because they would hide a root that the user named.
    lifted: Vec<u32>,
    sieve: Sieve,
    matcher: OnceLock<Gitignore>,
}

impl RuleFile {
    pub fn new(path: Vec<u8>, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        Self { path, sieve: Sieve::of(&text), text, lifted: Vec::new(), matcher: OnceLock::new() }
    }

    fn load(path: &Path) -> Option<Self> {
        let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
        let here = std::env::current_dir().unwrap_or_default();
        let shown = path.strip_prefix(here).unwrap_or(path);
        Some(Self::new(shown.as_os_str().as_bytes().to_vec(), &bytes))
    }

    fn matcher(&self) -> &Gitignore {
        self.matcher.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            builder.allow_unclosed_class(false);
            for (number, line) in
                (0u32..).zip(self.text.lines()).filter(|(number, _)| !self.lifted.contains(number))
            {
                // A glob remembers only where it is "from", so that carries its line. Like git, we
                // pass over a line that is no glob.
                if let Some(glob) = git::respell(line) {
                    let _ = builder.add_line(Some(number.to_string().into()), &glob);
                }
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}

/// An ignore file as it applies under one root.
#[derive(Clone, Debug)]
struct Level {
    file: Arc<RuleFile>,
    /// A shown path is made relative to the file's folder by cutting `cut` bytes off its front,
    /// and for a file above the root by putting `above` there.
    cut: usize,
    above: Arc<[u8]>,
}

impl Level {
    /// `Some(None)` where the file lets the path back in.
    fn verdict(&self, relative: &[u8], is_folder: bool) -> Option<Option<Rule>> {
        match self.file.matcher().matched(Path::new(OsStr::from_bytes(relative)), is_folder) {
            Match::None => None,
            Match::Whitelist(_) => Some(None),
            Match::Ignore(glob) => {
                let line = glob.from().and_then(Path::to_str).and_then(|line| line.parse().ok());
                Some(Some(Rule { file: self.file.clone(), line: line.unwrap_or(0) }))
            }
        }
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
            let verdict = level.file.sieve.may_match(name).then(|| level.verdict(path, true))??;
            Some((level, verdict))
        });
        let Some((level, Some(rule))) = deciding else { return false };
        let mut file = RuleFile::new(level.file.path.clone(), level.file.text.as_bytes());
        file.lifted = [&level.file.lifted[..], &[rule.line]].concat();
        level.file = Arc::new(file);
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
        let level = |file| Level { file: Arc::new(file), cut, above: above.into() };
        if let Some(top) = repository {
            let files = git::exclude_files(top);
            self.git = Some(
                files.iter().flatten().filter_map(|path| RuleFile::load(path)).map(level).collect(),
            );
        }
        if let Some(git) = &mut self.git {
            git.extend(load(".gitignore").map(level));
        }
        self.own.extend(load(".ignore").map(level));
    }

    /// The rule that ignores `name` in the folder shown as `prefix`, if one does.
    pub fn ignores(&self, prefix: &[u8], name: &[u8], is_folder: bool) -> Option<Rule> {
        let levels = self.own.iter().rev().chain(self.git.iter().flatten().rev());
        levels.filter(|level| level.file.sieve.may_match(name)).find_map(|level| {
            level.verdict(&[&level.above, &prefix[level.cut..], name].concat(), is_folder)
        })?
    }
}
