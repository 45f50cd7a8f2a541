//! What all the threads of a search share.

use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bounded_input::{Decoding, Handle, Region};
use bounded_outline::Language;
use bounded_parallel::Step;
use bounded_pattern::{Doubts, Pattern};
use bounded_walk::Walker;

use super::event::{Contents, Event, Source, Steps};
use super::scan::{Hits, Keep, Scanner, Wanted};
use crate::large;
use crate::query::Query;

pub(crate) struct Search<'a> {
    pub walker: &'a Walker,
    pub pattern: &'a Pattern,
    pub query: Query,
    /// Its `decompress` is for the files of a walk; a named archive is always unpacked.
    pub decoding: Decoding,
    /// What is wanted of each block while the page has room.
    pub wanted: Wanted<'a>,
    /// The name whose definitions are looked for.
    pub name: Option<&'a [u8]>,
    /// Cleared once the page is full, after which blocks are only counted.
    pub showing: AtomicBool,
    pub doubts: Doubts,
    /// The file in which an earlier page ended, by root and path, and the offset to go on from.
    pub resume: Option<(usize, Vec<u8>, u64)>,
    /// How much of one file is searched.
    pub most_bytes: u64,
    pub has_pipe: bool,
    /// stdin, where it was opened before the search.
    pub stdin: Mutex<Option<Handle>>,
    /// Says that a named pipe keeps us waiting.
    pub on_silence: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    /// The file that rows stream to, which must not be searched for them.
    pub output: Option<(u64, u64)>,
}

/// What each thread keeps between tasks.
pub(crate) struct Scratch {
    pub scanner: Scanner,
    pub buffer: Vec<u8>,
}

/// The device and inode of a regular file.
#[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
pub(crate) fn file_identity(file: impl AsFd) -> Option<(u64, u64)> {
    let stat = rustix::fs::fstat(file).ok()?;
    rustix::fs::FileType::from_raw_mode(stat.st_mode)
        .is_file()
        .then_some((stat.st_dev as u64, stat.st_ino as u64))
}

impl Search<'_> {
    pub fn scanner(&self) -> Scanner {
        Scanner::new(self.pattern, self.query, self.decoding.deadline)
    }

    pub(super) fn is_showing(&self) -> bool {
        self.showing.load(Ordering::Relaxed)
    }

    /// What is wanted of a file that is one block.
    pub(super) fn wanted_of_file(&self, path: &[u8]) -> Wanted<'_> {
        let showing = self.is_showing();
        Wanted {
            rows: if showing { self.wanted.rows } else { 0 },
            keep: if showing { self.wanted.keep } else { Keep::SelectedLines },
            definitions: self
                .name
                .and_then(|name| Some((Language::of_path(path)?, name)))
                .filter(|(language, name)| !language.reserves(name)),
            ..self.wanted
        }
    }

    pub(super) fn wanted_of_block(&self, source: &Source) -> Wanted<'_> {
        let mut wanted = Wanted { among_others: true, ..self.wanted_of_file(&source.path) };
        if wanted.keep == Keep::BlockWithHits && !matches!(source.contents, Contents::InFile(_)) {
            wanted.keep = Keep::Block;
        }
        wanted
    }

    /// Reports what may hide a match in `block`, which has these `hits`.
    pub(super) fn check_doubts(
        &self,
        scanner: &Scanner,
        block: &[u8],
        hits: &Hits,
        path: impl Fn() -> Vec<u8>,
        steps: &mut Steps,
    ) {
        let matches_more = |other: &[u8]| {
            let wanted = Wanted { most: hits.selected + 1, ..Wanted::default() };
            hits.selected < self.wanted.most && scanner.scan(other, wanted).selected > hits.selected
        };
        let doubts = self.doubts.raised_by(block, matches_more);
        steps.extend(doubts.map(|doubt| Step::Output(Event::Doubt(doubt, path()))));
    }

    /// Reports the `hits` of a block among others. False if the search of its file has failed.
    pub(super) fn report(
        &self,
        scanner: &Scanner,
        source: &Arc<Source>,
        (offset, block): (u64, &[u8]),
        hits: Hits,
        steps: &mut Steps,
    ) -> bool {
        if large::shrank() {
            steps.push(Step::Output(Event::broken(source, &Region::shrank())));
            return false;
        }
        self.check_doubts(scanner, block, &hits, || source.path.clone(), steps);
        report_hits(source, offset, hits, steps)
    }
}

pub(super) fn report_hits(
    source: &Arc<Source>,
    offset: u64,
    mut hits: Hits,
    steps: &mut Steps,
) -> bool {
    let failure = hits.failure.take();
    steps.push(Step::Output(Event::Block(source.clone(), offset, Box::new(hits))));
    steps.extend(failure.iter().map(|error| Step::Output(Event::broken(source, error))));
    failure.is_none()
}
