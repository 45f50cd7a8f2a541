//! When nothing matches: a look at what was skipped, so that "nothing found" can be trusted.

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::Ordering;

use bounded_base::escape;
use bounded_input::Decoding;
use bounded_pattern::{Doubt, Doubts};
use bounded_walk::{Reason, Root, Skipped, Walker};

use crate::job::{Event, Search, Wanted};
use crate::query::{Binary, Mode, Query};

/// The work allowed, in bytes. It is a fixed amount and not a time, so the answer is always the same.
const ALLOWANCE: u64 = 192 << 20;
/// What opening a file or a folder costs, in the same bytes.
const OPENING: u64 = 8 << 10;
const MOST_OF_A_FILE: u64 = 16 << 20;
const MOST_NAMED: usize = 5;

#[derive(Default)]
struct Findings {
    /// Paths by the advice that gets their lines.
    matching: Vec<(String, Vec<Vec<u8>>)>,
    unzip: &'static str,
    unfinished: bool,
}

/// Notes on the skipped files that match. Their lines are not shown: they may hold secrets.
/// `unzip` is the flag that searches archives.
pub(crate) fn look_further(
    search: &Search<'_>,
    skipped: &Skipped,
    unzip: &'static str,
) -> Vec<String> {
    let ignored = skipped.paths(Reason::Ignored);
    let binary =
        if search.query.binary == Binary::Skip { &[] } else { skipped.paths(Reason::Binary) };
    let compressed = skipped.paths(Reason::Compressed);
    let (folders, files): (Vec<_>, Vec<_>) = ignored.iter().partition(|path| path.ends_with(b"/"));
    let mut groups =
        vec![(files, true), (binary.iter().collect(), false), (compressed.iter().collect(), false)];
    // Each folder has a share of its own, so that node_modules cannot use up that of gen.
    groups.extend(folders.into_iter().map(|folder| (vec![folder], true)));
    groups.retain(|(paths, _)| !paths.is_empty());

    let mut findings = Findings {
        unzip,
        unfinished: [Reason::Ignored, Reason::Binary, Reason::Compressed]
            .into_iter()
            .any(|reason| skipped.count(reason) > skipped.paths(reason).len() as u64),
        ..Findings::default()
    };
    let mut left = ALLOWANCE;
    for (index, (paths, ignored)) in groups.iter().enumerate() {
        let share = left / (groups.len() - index).min(8) as u64;
        left = left.saturating_sub(findings.try_paths(search, paths, *ignored, share));
    }
    let mut notes: Vec<_> = findings
        .matching
        .iter()
        .map(|(advice, paths)| {
            let names: Vec<_> =
                paths.iter().take(MOST_NAMED).map(|path| escape::name(path)).collect();
            let more = paths
                .len()
                .checked_sub(MOST_NAMED + 1)
                .map_or(String::new(), |more| format!(" and {} more", more + 1));
            format!("but there are matches in {}{more} ({advice})", names.join(", "))
        })
        .collect();
    if !groups.is_empty() && notes.is_empty() {
        let kinds = [("ignored", ignored), ("binary", binary), ("compressed", compressed)];
        let kinds: Vec<_> =
            kinds.iter().filter(|kind| !kind.1.is_empty()).map(|kind| kind.0).collect();
        let kinds = kinds.join(" and ");
        notes.push(if findings.unfinished {
            format!("nor in some of the {kinds} ones; the rest were not tried")
        } else {
            format!("nor in the {kinds} ones")
        });
    }
    notes
}

impl Findings {
    /// Returns the work done, which ends soon after `share`.
    fn try_paths(
        &mut self,
        search: &Search<'_>,
        paths: &[&Vec<u8>],
        ignored: bool,
        share: u64,
    ) -> u64 {
        let paths = paths.iter().map(|path| Path::new(OsStr::from_bytes(path)));
        // Named paths are read whatever they are, but a walk passes links and FIFOs by.
        let readable = |path: &&Path| {
            let stat = if search.walker.follow { path.metadata() } else { path.symlink_metadata() };
            let tried = stat.is_ok_and(|stat| stat.is_file() || stat.is_dir())
                && !bounded_input::is_stdin(path);
            self.unfinished |= !tried;
            tried
        };
        let roots = paths.filter(readable).map(Root::named).collect();
        let walker = Walker { roots, no_ignore: true, ..search.walker.clone() };
        let wider = Search {
            walker: &walker,
            query: Query {
                mode: Mode::FilesWith,
                binary: Binary::Text,
                enclosing: None,
                ..search.query
            },
            decoding: Decoding { decompress: true, ..search.decoding },
            wanted: Wanted { most: 1, ..Wanted::default() },
            name: None,
            showing: false.into(),
            doubts: if search.query.invert {
                Doubts::default()
            } else {
                Doubts::only(Doubt::Utf16)
            },
            resume: None,
            most_bytes: MOST_OF_A_FILE,
            stdin: None.into(),
            on_silence: None.into(),
            ..*search
        };
        let mut work = 0;
        walker.run(&wider, None, search.decoding.deadline, |event| {
            match event {
                Event::Block(source, ..) if source.settled.load(Ordering::Relaxed) => {}
                Event::Block(source, offset, hits) => {
                    work += hits.length as u64;
                    self.unfinished |= offset + hits.length as u64 >= MOST_OF_A_FILE;
                    if hits.selected > 0 {
                        source.settled.store(true, Ordering::Relaxed);
                        let binary = source.binary.load(Ordering::Relaxed)
                            && search.query.binary != Binary::Text;
                        let compressed =
                            source.decoded.compression.is_some() && !search.decoding.decompress;
                        let obstacles = [
                            (ignored, "ignored", "-u"),
                            (compressed, "compressed", self.unzip),
                            (binary, "binary", "-a"),
                        ];
                        let met = obstacles.into_iter().filter(|obstacle| obstacle.0);
                        let (kinds, flags): (Vec<_>, Vec<_>) =
                            met.map(|(_, kind, flag)| (kind, flag)).unzip();
                        self.add(
                            format!("{}; add {}", kinds.join(" and "), flags.join(" ")),
                            &source.path,
                        );
                    }
                }
                Event::Doubt(_, path) => {
                    let also = if ignored { " and -u" } else { "" };
                    self.add(
                        format!("UTF-16 with no BOM; add --encoding utf-16le or utf-16be{also}"),
                        &path,
                    );
                }
                Event::Passed { files, bytes } => work += files * OPENING + bytes,
                Event::OutOfTime(..) => work = ALLOWANCE,
                Event::Unreadable(..) | Event::Failed(..) | Event::Foreign(..) => {
                    self.unfinished = true;
                    work += OPENING;
                }
                _ => work += OPENING,
            }
            self.unfinished |= work >= share;
            if work < share { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        work
    }

    fn add(&mut self, advice: String, path: &[u8]) {
        match self.matching.iter_mut().find(|(known, _)| *known == advice) {
            Some((_, paths)) if paths.last().is_some_and(|last| last == path) => {}
            Some((_, paths)) => paths.push(path.to_vec()),
            None => self.matching.push((advice, vec![path.to_vec()])),
        }
    }
}
