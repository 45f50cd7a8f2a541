//! A glob as people type it, and the paths of an entry that it is tried on.
//!
//! One glob may have several readings. Braces give alternatives, brackets may be part of a real name
//! as in `app/[id]`, and a leading slash means the top of the walk or of the disk.

use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use bounded_base::{Error, Result, escape};

use super::wildcard::Wildcard;

const MOST_READINGS: usize = 4096;

/// Whose rules a glob follows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Syntax {
    /// As in grep's `--include`, a single `*` also matches slashes.
    pub like_grep: bool,
    pub ignores_case: bool,
    pub excludes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Subject {
    Name,
    RelativePath,
    AbsolutePath,
}

#[derive(Clone, Debug)]
struct Reading {
    wildcard: Wildcard,
    subject: Subject,
    folders_only: bool,
}

#[derive(Clone, Debug)]
pub struct Glob(Vec<Reading>);

/// The ways to spell a root, each empty or with a slash at the end. A glob is tried with all of them,
/// so that it gives the same answer however the root was typed.
#[derive(Debug, Default)]
pub struct RootPaths {
    relative: Vec<Vec<u8>>,
    absolute: Vec<u8>,
}

fn as_prefix(path: &Path) -> Vec<u8> {
    path.join("").as_os_str().as_bytes().to_vec()
}

impl RootPaths {
    pub fn new(typed: &Path, real: &Path) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let own_name = Path::new(real.file_name().unwrap_or_default());
        let mut relative = vec![Vec::new(), as_prefix(real.strip_prefix(here).unwrap_or(own_name))];
        // The typed path differs from the real one where it goes through a link.
        let parts = typed.components().filter(|part| *part != Component::CurDir);
        if parts.clone().all(|part| matches!(part, Component::Normal(_))) {
            relative.push(as_prefix(&parts.collect::<PathBuf>()));
        }
        relative.dedup();
        Self { relative, absolute: as_prefix(real) }
    }
}

impl Glob {
    pub fn new(typed: &str, syntax: Syntax) -> Result<Self> {
        let bad = |why| Error::new(format!("bad glob '{}': {why}", escape::name(typed.as_bytes())));
        let mut glob = Self(Vec::new());
        for text in alternatives(typed).map_err(bad)? {
            let absolute = absolute(&text, syntax.excludes);
            let texts = bracket_readings(&text).into_iter().map(|text| (text, false));
            let absolute = absolute.iter().flat_map(|(folder, rest)| {
                bracket_readings(rest)
                    .into_iter()
                    .map(move |rest| (format!("{folder}{rest}"), true))
            });
            texts.chain(absolute).for_each(|(text, absolute)| glob.add(&text, absolute, syntax));
        }
        Ok(glob)
    }

    fn add(&mut self, text: &str, is_absolute: bool, syntax: Syntax) {
        let bare = text.trim_end_matches('/');
        let names_folders = bare.len() < text.len();
        let (subject, bare) = match bare.strip_prefix("./").or(bare.strip_prefix('/')) {
            _ if is_absolute => (Subject::AbsolutePath, bare),
            Some(from_top) => (Subject::RelativePath, from_top.trim_start_matches("./")),
            None if bare.contains('/') => (Subject::RelativePath, bare),
            None => (Subject::Name, bare),
        };
        let mut push = |text: &str, subject, folders_only| {
            let wildcard = Wildcard::new(text.as_bytes(), syntax.ignores_case);
            if syntax.like_grep && subject != Subject::Name {
                self.0.push(Reading { wildcard: wildcard.clone(), subject, folders_only });
            }
            self.0.push(Reading { wildcard: wildcard.within_folders(), subject, folders_only });
        };
        push(bare, subject, names_folders);
        // grep sees a `./` in front of the paths under `.`, which such a star matches.
        if syntax.like_grep
            && let Some(rest) = bare.strip_prefix("*/")
        {
            push(rest, subject, names_folders);
        }
        // Whoever names a folder means what is in it.
        match subject {
            _ if !names_folders => {}
            _ if matches!(bare, "" | ".") => push("**", Subject::RelativePath, false),
            Subject::Name => push(&format!("**/{bare}/**"), Subject::RelativePath, false),
            _ => push(&format!("{bare}/**"), subject, false),
        }
    }

    /// Whether it matches a path that is on no disk, such as one in a diff, or a folder above it.
    pub fn matches_path(&self, path: &[u8]) -> bool {
        let root = RootPaths { relative: vec![Vec::new()], absolute: Vec::new() };
        let mut start = 0;
        path.split(|&byte| byte == b'/').any(|name| {
            let folder = &path[..start];
            start += name.len() + 1;
            self.matches(&root, folder, name, start <= path.len())
        })
    }

    /// Whether it matches `name` in the folder whose path from the root is `folder`.
    pub fn matches(&self, root: &RootPaths, folder: &[u8], name: &[u8], is_folder: bool) -> bool {
        self.0.iter().filter(|reading| is_folder || !reading.folders_only).any(|reading| {
            let under = |top: &Vec<u8>| reading.wildcard.matches(&[top, folder, name].concat());
            match reading.subject {
                Subject::Name => reading.wildcard.matches(name),
                Subject::RelativePath => root.relative.iter().any(under),
                Subject::AbsolutePath => under(&root.absolute),
            }
        })
    }
}

/// The texts that the braces in `glob` stand for. Braces without a comma may also be part of a name.
fn alternatives(glob: &str) -> std::result::Result<Vec<String>, &'static str> {
    let (mut done, mut open) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(text) = open.pop() {
        let Some(cuts) = first_braces(text.as_bytes())? else {
            done.push(text);
            continue;
        };
        let (before, after) = (&text[..cuts[0]], &text[cuts[cuts.len() - 1] + 1..]);
        for pair in cuts.windows(2) {
            let inside = &text[pair[0] + 1..pair[1]];
            open.push(format!("{before}{inside}{after}"));
            if cuts.len() == 2 {
                open.push(format!(r"{before}\{{{inside}\}}{after}"));
            }
        }
        if done.len() + open.len() > MOST_READINGS {
            return Err("its braces give too many alternatives");
        }
    }
    Ok(done)
}

/// The offsets of the first `{`, of its commas and of its `}`.
fn first_braces(text: &[u8]) -> std::result::Result<Option<Vec<usize>>, &'static str> {
    let (mut cuts, mut depth, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        match text[at] {
            b'\\' if at + 1 == text.len() => return Err("it ends in a backslash"),
            b'\\' => at += 1,
            b'[' => {
                // A bracket that comes first in a class is one of its members.
                let first = at + 1 + usize::from(matches!(text.get(at + 1), Some(b'!' | b'^')));
                let end = text.get(first + 1..).and_then(|rest| memchr::memchr(b']', rest));
                at = first + 1 + end.ok_or(r"a [ is not closed; write \[ for the sign itself")?;
            }
            b'{' => {
                cuts.extend((depth == 0).then_some(at));
                depth += 1;
            }
            b',' if depth == 1 => cuts.push(at),
            b'}' if depth == 1 => return Ok(Some([&cuts[..], &[at]].concat())),
            b'}' if depth > 1 => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    if depth > 0 { Err(r"a { is not closed; write \{ for the sign itself") } else { Ok(None) }
}

/// `glob` with the brackets in each of its parts as classes, and as plain text.
fn bracket_readings(glob: &str) -> Vec<String> {
    let mut readings = vec![String::new()];
    for part in glob.split_inclusive('/') {
        let is_ambiguous = part.contains('[') && !part.contains(r"\[");
        let mut plain = Vec::new();
        if is_ambiguous && readings.len() < MOST_READINGS.isqrt() {
            plain.extend(
                readings.iter().map(|start| format!("{start}{}", part.replace('[', r"\["))),
            );
        }
        readings.iter_mut().for_each(|start| *start += part);
        readings.extend(plain);
    }
    readings
}

/// For a glob that starts with the path of a folder from outside, `/…` or `../…`: the folder's real
/// path as a glob, and the rest.
fn absolute(glob: &str, excludes: bool) -> Option<(String, &str)> {
    if !glob.starts_with('/') && !glob.starts_with("../") {
        return None;
    }
    let mut slashes = glob.rmatch_indices('/').map(|(at, _)| at).filter(|&at| at > 0);
    let (real, rest) =
        slashes.find_map(|at| Some((Path::new(&glob[..at]).canonicalize().ok()?, &glob[at..])))?;
    // In /app, `!/app/**` is about the subfolder app, since nobody excludes all that there is.
    let takes_all = rest.bytes().all(|sign| matches!(sign, b'/' | b'*'));
    if excludes && takes_all && std::env::current_dir().ok()?.starts_with(&real) {
        return None;
    }
    let mut folder = String::new();
    for sign in real.to_str()?.trim_end_matches('/').chars() {
        folder.extend(r"*?[\".contains(sign).then_some('\\').into_iter().chain([sign]));
    }
    Some((folder, rest))
}
