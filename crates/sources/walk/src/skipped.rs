//! The account of what a walk did not look at.

use std::io;

use bounded_base::{Error, cause, escape};
use serde_json::{Map, Value};

use crate::listing::{Entry, FileKind, Listing, Scope};
use crate::rules::Rule;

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
}

impl Reason {
    const ALL: [Self; 7] = [
        Self::Ignored,
        Self::Binary,
        Self::Unreadable,
        Self::Link,
        Self::Loop,
        Self::Special,
        Self::Vanished,
    ];

    fn key(self) -> &'static str {
        ["ignored", "binary", "unreadable", "links", "loops", "special", "vanished"][self as usize]
    }

    fn word(self) -> &'static str {
        [
            "ignored",
            "binary",
            "unreadable",
            "linked",
            "in a link loop",
            "device, FIFO or socket",
            "vanished",
        ][self as usize]
    }
}

#[derive(Clone, Debug, Default)]
struct Tally {
    count: u64,
    /// Folders end in a slash.
    paths: Vec<Vec<u8>>,
}

#[derive(Debug, Default)]
pub struct Skipped {
    tallies: [Tally; Reason::ALL.len()],
    /// How much each rule hid, and how much was in scope, to tell a rule that hides most.
    by_rule: Vec<(Rule, u64)>,
    seen: u64,
    sweeping: Option<Rule>,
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
        let mut here = Vec::new();
        let mut candidates = 0;
        for entry in &listing.entries {
            match &entry.scope {
                Scope::In | Scope::Entered => self.seen += 1,
                Scope::Loop => self.add(Reason::Loop, || path(entry)),
                Scope::Ignored(rule) => {
                    self.add(Reason::Ignored, || path(entry));
                    tally(&mut self.by_rule, rule);
                    if listing.depth == 0 {
                        tally(&mut here, rule);
                    }
                }
                Scope::Filtered | Scope::VersionControl => continue,
            }
            candidates += u64::from(listing.name(entry) != b".gitignore");
        }
        if let Some((rule, _)) = here.into_iter().find(|(_, hidden)| 2 * hidden > candidates) {
            self.sweeping.get_or_insert(rule);
        }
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
        let keys =
            Reason::ALL.into_iter().filter(|&reason| usual(reason) || self.count(reason) > 0);
        let counts: Map<_, _> =
            keys.map(|reason| (reason.key().into(), self.count(reason).into())).collect();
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
        let describe = |reason: Reason| {
            let mut paths: Vec<_> = self.paths(reason).iter().collect();
            // What is near the top is what a reader knows, and is usually the most.
            paths.sort_by_key(|path| {
                bytecount::count(path.strip_suffix(b"/").unwrap_or(path), b'/')
            });
            let mut names: Vec<_> = paths
                .iter()
                .take(MOST_NAMED)
                .map(|path| escape::shorten(&escape::line(path), 60))
                .collect();
            names.extend((self.count(reason) > MOST_NAMED as u64).then(|| "…".to_owned()));
            let fix = flag(reason).map_or(String::new(), |flag| format!("; add {flag}"));
            format!("{} {} ({}{fix})", self.count(reason), reason.word(), names.join(", "))
        };
        let parts: Vec<_> = Reason::ALL
            .into_iter()
            .filter(|&reason| self.count(reason) > 0)
            .map(describe)
            .collect();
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
                counts.sort_by_key(|(_, hidden)| std::cmp::Reverse(*hidden));
                counts.truncate(MOST_RULES / 2);
            }
            counts.push((rule.clone(), 1));
        }
    }
}
