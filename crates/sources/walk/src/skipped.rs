//! The account of what a walk did not look at.

use std::io;

use bounded_base::{Error, Sort, cause, escape};
use serde_json::{Map, Value};

use crate::listing::{Entry, FileKind, Listing, Scope};
use crate::rule_file::Rule;

/// How many paths of each reason are remembered, and how many of them a note names.
const MOST_KEPT: usize = 4000;
const MOST_NAMED: usize = 3;
const MOST_RULES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Ignored,
    Binary,
    Unreadable,
    Link,
    Loop,
    Special,
    Vanished,
    Worktree,
    Compressed,
}

/// Each reason with its key in JSON and its word in a note, in the order of [`Reason`].
const REASONS: [(Reason, &str, &str); 9] = [
    (Reason::Ignored, "ignored", "ignored"),
    (Reason::Binary, "binary", "binary"),
    (Reason::Unreadable, "unreadable", "unreadable"),
    (Reason::Link, "links", "linked"),
    (Reason::Loop, "loops", "in a link loop"),
    (Reason::Special, "special", "device, FIFO or socket"),
    (Reason::Vanished, "vanished", "vanished"),
    (Reason::Worktree, "worktrees", "worktree"),
    (Reason::Compressed, "compressed", "compressed"),
];

#[derive(Clone, Debug, Default)]
struct Tally {
    count: u64,
    /// Folders end in a slash.
    paths: Vec<Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Skipped {
    tallies: [Tally; REASONS.len()],
    /// How much each rule hid, and how much was in scope, to tell a rule that hides most.
    by_rule: Vec<(Rule, u64)>,
    seen: u64,
    /// A rule that hides most of a root's own entries, with a folder among them.
    sweeping: Option<Rule>,
    /// The first folder that the filter selected, and whether it selected any file.
    selected_folder: Option<Vec<u8>>,
    selected_file: bool,
}

impl Skipped {
    pub fn add(&mut self, reason: Reason, path: impl FnOnce() -> Vec<u8>) {
        let tally = &mut self.tallies[reason as usize];
        tally.count += 1;
        if tally.paths.len() < MOST_KEPT {
            tally.paths.push(path());
        }
    }

    /// Accounts for a path that could not be read. That is an error unless it is simply gone.
    pub fn failed(&mut self, path: &[u8], error: &io::Error) -> Option<Error> {
        let gone = error.kind() == io::ErrorKind::NotFound;
        self.add(if gone { Reason::Vanished } else { Reason::Unreadable }, || path.to_vec());
        (!gone).then(|| Error::about(path, cause(error)))
    }

    /// Accounts for the entries of a folder that the walk itself leaves out.
    pub fn folder(&mut self, listing: &Listing) {
        let path = |entry: &Entry| {
            [&listing.path(entry)[..], if entry.kind == FileKind::Folder { b"/" } else { b"" }]
                .concat()
        };
        let (mut here, mut hide_folders) = (Vec::new(), Vec::new());
        let mut candidates = 0;
        for entry in &listing.entries {
            match &entry.scope {
                Scope::In | Scope::Entered | Scope::Filtered => self.seen += 1,
                Scope::LinkedFolder => self.add(Reason::Link, || path(entry)),
                Scope::Loop => self.add(Reason::Loop, || path(entry)),
                Scope::Worktree => self.add(Reason::Worktree, || path(entry)),
                Scope::Ignored(rule) => {
                    self.add(Reason::Ignored, || path(entry));
                    tally(&mut self.by_rule, rule);
                    if listing.depth == 0 {
                        tally(&mut here, rule);
                        hide_folders.extend((entry.kind == FileKind::Folder).then_some(rule));
                    }
                }
                Scope::VersionControl => continue,
            }
            self.selected_file |=
                entry.kind != FileKind::Folder && matches!(entry.scope, Scope::In);
            if listing.depth == 0 {
                candidates += u64::from(listing.name(entry) != b".gitignore");
            }
        }
        if listing.selected && self.selected_folder.is_none() {
            self.selected_folder = Some(listing.own_path().to_vec());
        }
        let sweeps = |(rule, hidden): &(Rule, u64)| {
            2 * hidden > candidates && hide_folders.iter().any(|other| other.same_as(rule))
        };
        if let Some((rule, _)) = here.into_iter().find(sweeps) {
            self.sweeping.get_or_insert(rule);
        }
    }

    /// Whether anything but folders was in scope.
    pub fn met_file(&self) -> bool {
        self.selected_file
    }

    /// For globs that selected no file: the likely reason, if they did select a folder.
    pub fn glob_advice(&self) -> Option<String> {
        let folder = escape::name(self.selected_folder.as_ref()?);
        let advice = "a glob that ends in / takes the files in it";
        (!self.selected_file).then(|| format!("only folders such as {folder} match; {advice}"))
    }

    pub fn count(&self, reason: Reason) -> u64 {
        self.tallies[reason as usize].count
    }

    /// The first of the paths that were skipped for `reason`.
    pub fn paths(&self, reason: Reason) -> &[Vec<u8>] {
        &self.tallies[reason as usize].paths
    }

    /// The value of the JSON key `skipped`.
    pub fn counts(&self) -> Value {
        let usual =
            |reason| matches!(reason, Reason::Ignored | Reason::Binary | Reason::Unreadable);
        let keys = REASONS.iter().filter(|(reason, ..)| usual(*reason) || self.count(*reason) > 0);
        let counts: Map<_, _> =
            keys.map(|&(reason, key, _)| (key.into(), self.count(reason).into())).collect();
        Value::Object(counts)
    }

    /// The account in words. `verb` says what was not done, such as "searched", and `flag` gives
    /// the tool's flag that includes what was skipped for a reason.
    pub fn notes(&self, verb: &str, flag: impl Fn(Reason) -> Option<&'static str>) -> Vec<String> {
        let mut notes = Vec::new();
        let overall =
            || self.by_rule.iter().find(|(_, hidden)| *hidden > self.seen).map(|(rule, _)| rule);
        if let (Some(rule), Some(flag)) =
            (self.sweeping.as_ref().or_else(overall), flag(Reason::Ignored))
        {
            notes.push(format!("{rule} hides most of this tree; {flag} includes it"));
        }
        let describe = |&(reason, _, word): &(Reason, &str, &str)| {
            let mut paths: Vec<_> = self.paths(reason).iter().collect();
            // What is near the top is what a reader knows, and is usually the most.
            paths.order_by_key(|path| {
                bytecount::count(path.strip_suffix(b"/").unwrap_or(path), b'/')
            });
            let mut names: Vec<_> = paths
                .iter()
                .take(MOST_NAMED)
                .map(|path| escape::shorten(&escape::line(path), 60))
                .collect();
            names.extend((self.count(reason) > MOST_NAMED as u64).then(|| "…".to_owned()));
            // Other worktrees are left out by the same switch as what is ignored.
            let flag = flag(if reason == Reason::Worktree { Reason::Ignored } else { reason });
            let fix = flag.map_or(String::new(), |flag| format!("; add {flag}"));
            let count = self.count(reason);
            let plural = if reason == Reason::Worktree && count > 1 { "s" } else { "" };
            format!("{count} {word}{plural} ({}{fix})", names.join(", "))
        };
        let parts: Vec<_> =
            REASONS.iter().filter(|(reason, ..)| self.count(*reason) > 0).map(describe).collect();
        if !parts.is_empty() {
            notes.push(format!("not {verb}: {}", parts.join(", ")));
        }
        notes
    }
}

fn tally(counts: &mut Vec<(Rule, u64)>, rule: &Rule) {
    match counts.iter().position(|(known, _)| known.same_as(rule)) {
        Some(at) => counts[at].1 += 1,
        None => {
            if counts.len() == MOST_RULES {
                counts.order_by_key(|(_, hidden)| std::cmp::Reverse(*hidden));
                counts.truncate(MOST_RULES / 2);
            }
            counts.push((rule.clone(), 1));
        }
    }
}
