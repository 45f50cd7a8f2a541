//! The parallel side of a search: from roots to folders, files and blocks, and their hits.

mod chunks;
mod files;
mod stream;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bounded_base::{Error, cause};
use bounded_input::{CHUNK, Decoded, Decoding, Handle, Region};
use bounded_outline::Language;
use bounded_parallel::{Job, Step, Steps};
use bounded_pattern::Pattern;
use bounded_walk::{Batch, Listing, Progress, Reason, Visitor, Walker};
use chunks::OVERHANG;
use stream::Stream;

use crate::args::{Binary, Mode};
use crate::scan::{Hits, Scanner, Wanted};

/// A file that is being searched.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub path: Vec<u8>,
    pub root: usize,
    pub named: bool,
    pub stdin: bool,
    pub binary: AtomicBool,
    pub decoded: Decoded,
    /// Nothing more is wanted from it.
    pub settled: AtomicBool,
}

pub(crate) enum Task {
    /// The lines that start in this range.
    Chunks(Arc<Source>, Region, Range<u64>),
    Stream(Arc<Source>, Box<Stream>),
}

pub(crate) enum Event {
    /// A block of `source` that starts at `offset`. `last` ends the file.
    Block {
        source: Arc<Source>,
        offset: u64,
        length: usize,
        hits: Hits,
        last: bool,
    },
    /// Files that were searched whole and gave nothing.
    Passed {
        files: u64,
        bytes: u64,
    },
    Folder(Arc<Listing>),
    Skipped(Reason, Vec<u8>),
    Unreadable(Vec<u8>, io::Error),
    /// A named path that cannot be searched, or damage in the middle of a file.
    Failed(Option<Arc<Source>>, Error),
    NotUtf8(Vec<u8>),
    /// The deadline passed before this path of this root was finished.
    OutOfTime(usize, Vec<u8>),
}

pub(crate) struct Search<'a> {
    pub walker: &'a Walker,
    pub pattern: &'a Pattern,
    pub invert: bool,
    pub mode: Mode,
    pub binary: Binary,
    pub decoding: Decoding,
    /// What is wanted of each block while the page has room.
    pub wanted: Wanted<'a>,
    /// The name whose definitions are looked for.
    pub name: Option<&'a [u8]>,
    /// Cleared once the page is full, after which blocks are only counted.
    pub showing: AtomicBool,
    /// Set while a pattern that is not ASCII has met no file that is not UTF-8.
    pub doubts_encoding: AtomicBool,
    /// The file in which an earlier page ended, by root and path, and the offset to go on from.
    pub resume: Option<(usize, Vec<u8>, u64)>,
    /// How much of one file is searched.
    pub most_bytes: u64,
    pub has_pipe: bool,
    /// stdin, where it was opened before the search.
    pub stdin: Mutex<Option<Handle>>,
    /// The file that rows stream to, which must not be searched for them.
    pub output: Option<(u64, u64)>,
}

pub(crate) struct Scratch {
    scanner: Scanner,
    buffer: Vec<u8>,
}

impl Job for Search<'_> {
    type Task = Task;
    type Output = Event;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch {
            scanner: Scanner::new(self.pattern, self.invert),
            buffer: vec![0; 1 + CHUNK + OVERHANG],
        }
    }

    fn work(&self, scratch: &mut Scratch, task: Task, steps: &mut Steps<Self>) {
        match task {
            Task::Chunks(source, ..) | Task::Stream(source, _)
                if source.settled.load(Ordering::Relaxed) => {}
            Task::Chunks(source, region, range) if range.end - range.start > CHUNK as u64 => {
                let chunks = bounded_parallel::divide(range, CHUNK as u64);
                steps.extend(
                    chunks.map(|range| {
                        Step::Task(Task::Chunks(source.clone(), region.clone(), range))
                    }),
                );
            }
            Task::Chunks(source, region, range) => {
                let searched = self.chunk(scratch, &source, &region, range, steps);
                steps.extend(searched.err().map(|error| Step::Output(broken(source, &error))));
            }
            Task::Stream(source, stream) => self.stream(scratch, source, stream, steps),
        }
    }

    fn weight(event: &Event) -> usize {
        match event {
            Event::Block { hits, .. } => hits.text.len() + size_of_val(&hits.lines[..]),
            _ => 0,
        }
    }

    fn sequential(&self) -> bool {
        self.has_pipe
    }
}

impl Visitor for Search<'_> {
    /// Enough files to make the hand-over cheap, and few enough to stop soon.
    fn batch_size(&self) -> Option<usize> {
        Some(24)
    }

    fn named(&self, _: &mut Scratch, root: usize, steps: &mut Steps<Self>) {
        self.named_file(root, steps);
    }

    fn entries(&self, scratch: &mut Scratch, batch: &Batch, steps: &mut Steps<Self>) {
        self.files(scratch, batch, steps);
    }

    fn progress(&self, progress: Progress<'_>) -> Event {
        match progress {
            Progress::Entered { folder, .. } => Event::Folder(folder.listing.clone()),
            Progress::Unreadable { path, error, .. } => Event::Unreadable(path, error),
            Progress::OutOfTime { root, path } => Event::OutOfTime(root, path),
        }
    }
}

fn broken(source: Arc<Source>, error: &io::Error) -> Event {
    if error.kind() == io::ErrorKind::TimedOut {
        return Event::OutOfTime(source.root, source.path.clone());
    }
    let error = Error::about(&source.path, cause(error));
    Event::Failed(Some(source), error)
}

impl Search<'_> {
    fn check_encoding(
        &self,
        block: &[u8],
        path: impl FnOnce() -> Vec<u8>,
    ) -> Option<Step<Task, Event>> {
        let doubtful =
            self.doubts_encoding.load(Ordering::Relaxed) && str::from_utf8(block).is_err();
        doubtful.then(|| Step::Output(Event::NotUtf8(path())))
    }

    fn wanted_of(&self, path: &[u8], among_others: bool) -> Wanted<'_> {
        Wanted {
            rows: if self.showing.load(Ordering::Relaxed) { self.wanted.rows } else { 0 },
            definitions: self
                .name
                .and_then(|name| Some((Language::of_path(path)?, name)))
                .filter(|(language, name)| !language.reserves(name)),
            among_others,
            ..self.wanted
        }
    }

    fn found(
        &self,
        source: &Arc<Source>,
        offset: u64,
        length: usize,
        hits: Hits,
    ) -> Step<Task, Event> {
        Step::Output(Event::Block { source: source.clone(), offset, length, hits, last: false })
    }
}
