//! Ignore files: which ones hold in a folder, and what they say of a name.
//!
//! The ignore crate does the matching. Compiling a file and asking it cost more than listing a
//! folder, so a name is first compared with the plain text in each rule, and most get no further.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bounded_page::escape;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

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
                let _ =
                    builder.add_line(Some(number.to_string().into()), &without_alternatives(line));
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}

/// To git, braces are plain text.
fn without_alternatives(line: &str) -> String {
    let mut escaped = false;
    line.chars().fold(String::new(), |mut out, character| {
        if !escaped && matches!(character, '{' | '}') {
            out.push('\\');
        }
        escaped = !escaped && character == '\\';
        out.push(character);
        out
    })
}

/// Plain text of which a name must have some, if any rule of a file is to match it.
#[derive(Debug, Default)]
struct Sieve {
    /// Each with a set of the bytes that its clues end or start in.
    endings: (ByteSet, Vec<Clue>),
    beginnings: (ByteSet, Vec<Clue>),
    insides: Vec<Vec<u8>>,
}

type ByteSet = [u64; 4];

#[derive(Debug)]
struct Clue {
    /// The two bytes at the clue's outer end, and which of them count.
    edge: u16,
    mask: u16,
    text: Vec<u8>,
    whole: bool,
}

fn edge(mut bytes: impl Iterator<Item = u8>) -> u16 {
    u16::from_le_bytes([bytes.next().unwrap_or(0), bytes.next().unwrap_or(0)])
}

impl Sieve {
    fn of(text: &str) -> Self {
        let mut sieve = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty()) {
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_end().trim_end_matches('/');
            sieve.add(
                pattern.rsplit('/').next().unwrap_or_default().as_bytes(),
                pattern.contains('\\'),
            );
        }
        sieve
    }

    fn add(&mut self, glob: &[u8], has_escapes: bool) {
        let wild = |byte: &u8| b"*?[]".contains(byte);
        let (first, last) = (glob.iter().position(wild), glob.iter().rposition(wild));
        // A class may hold a slash, and then this is not all of the last component.
        let torn = first.is_some_and(|at| glob[at] == b']');
        let start = &glob[..first.unwrap_or(glob.len())];
        let end = &glob[last.map_or(0, |at| at + 1)..];
        let keep = |(set, clues): &mut (ByteSet, Vec<Clue>), text: &[u8], edge: u16| {
            set[usize::from(edge as u8 >> 6)] |= 1 << (edge & 63);
            let mask = if text.len() > 1 { 0xffff } else { 0xff };
            clues.push(Clue { edge, mask, text: text.to_vec(), whole: first.is_none() });
        };
        if has_escapes || torn {
            self.insides.push(Vec::new());
        } else if !end.is_empty() && end.len() >= start.len() {
            keep(&mut self.endings, end, edge(end.iter().rev().copied()));
        } else if !start.is_empty() {
            keep(&mut self.beginnings, start, edge(start.iter().copied()));
        } else {
            let before_class = glob.split(|&byte| byte == b'[').next().unwrap_or_default();
            let longest = before_class.split(wild).max_by_key(|run| run.len());
            self.insides.push(longest.unwrap_or_default().to_vec());
        }
    }

    fn may_match(&self, name: &[u8]) -> bool {
        let any =
            |(set, clues): &(ByteSet, Vec<Clue>), edge: u16, has: fn(&[u8], &[u8]) -> bool| {
                set[usize::from(edge as u8 >> 6)] >> (edge & 63) & 1 == 1
                    && clues.iter().any(|clue| {
                        edge & clue.mask == clue.edge
                            && has(name, &clue.text)
                            && (!clue.whole || name.len() == clue.text.len())
                    })
            };
        let inside = |text: &Vec<u8>| match text.first() {
            Some(first) => (0..name.len()).any(|at| {
                name[at] == *first && name.len() - at >= text.len() && name[at..].starts_with(text)
            }),
            None => true,
        };
        any(&self.endings, edge(name.iter().rev().copied()), <[u8]>::ends_with)
            || any(&self.beginnings, edge(name.iter().copied()), <[u8]>::starts_with)
            || self.insides.iter().any(inside)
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
        for level in rules.git.iter_mut().flatten().chain(&mut rules.own) {
            lift_rules_that_hide_the_root(level);
        }
        rules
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
            let files = [ignore::gitignore::gitconfig_excludes_path(), exclude_file(top)];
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

/// A named path is never filtered, so a rule that ignores the root, or a folder on the way to it,
/// does not hold inside it either.
fn lift_rules_that_hide_the_root(level: &mut Level) {
    let above = level.above.clone();
    for end in memchr::memchr_iter(b'/', &above) {
        let name = above[..end].rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        while level.file.sieve.may_match(name)
            && let Some(Some(rule)) = level.verdict(&above[..end], true)
        {
            let mut file = RuleFile::new(level.file.path.clone(), level.file.text.as_bytes());
            file.lifted = [&level.file.lifted[..], &[rule.line]].concat();
            level.file = Arc::new(file);
        }
    }
}

/// `info/exclude`. In a worktree or a submodule, `.git` is a file that says where to look.
fn exclude_file(top: &Path) -> Option<PathBuf> {
    let mut git = top.join(".git");
    if git.is_file() {
        git = top.join(std::fs::read_to_string(&git).ok()?.strip_prefix("gitdir:")?.trim());
        if let Ok(common) = std::fs::read_to_string(git.join("commondir")) {
            git = git.join(common.trim()).canonicalize().ok()?;
        }
    }
    Some(git.join("info/exclude"))
}
