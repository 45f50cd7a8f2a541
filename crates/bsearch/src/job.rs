//! The parallel side of a search: from roots to folders, files and blocks, and their hits.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bounded_code::Language;
use bounded_input::{BINARY_PROBE, Body, CHUNK, Decoded, Decoding, Handle, Region};
use bounded_ordered::{Job, Step, Steps};
use bounded_page::{Error, cause};
use bounded_pattern::Pattern;
use bounded_walk::{Batch, Found, Kind, Listing, Reason, Scope, Visit, Walker};

use crate::args::{Binary, Mode};
use crate::long_line::{self, Bytes};
use crate::scan::{Hits, Scanner, Wanted};

/// Files in one task: enough to make the hand-over cheap, few enough to stop soon.
const BATCH: usize = 24;
/// Read past a chunk's end, since its last line usually ends there.
const OVERHANG: usize = 2 << 10;
/// A line from a pipe or an archive has no file to be mapped from, so it must fit in memory.
const LONGEST_STREAMED_LINE: usize = 3 << 29;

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
    Root(usize, Option<Vec<u8>>),
    Folder(Visit),
    Files(Batch),
    /// The lines that start in this range.
    Chunks(Arc<Source>, Region, Range<u64>),
    Stream(Arc<Source>, Box<Stream>),
}

pub(crate) struct Stream {
    reader: Box<dyn Read + Send>,
    /// It starts with an unfinished line of `filled` bytes, which is at `offset` in the input.
    buffer: Vec<u8>,
    filled: usize,
    offset: u64,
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
            Task::Root(root, from) if self.walker.roots[root].is_folder => {
                self.folder(&Visit::root(root, from), steps)
            }
            Task::Root(root, _) => self.named_file(root, steps),
            Task::Folder(visit) => self.folder(&visit, steps),
            Task::Files(batch) => self.files(scratch, &batch, steps),
            Task::Chunks(source, ..) | Task::Stream(source, _)
                if source.settled.load(Ordering::Relaxed) => {}
            Task::Chunks(source, region, range) if range.end - range.start > CHUNK as u64 => {
                let chunks = bounded_ordered::divide(range, CHUNK as u64);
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

fn broken(source: Arc<Source>, error: &io::Error) -> Event {
    if error.kind() == io::ErrorKind::TimedOut {
        return Event::OutOfTime(source.root, source.path.clone());
    }
    let error = Error::about(&source.path, cause(error));
    Event::Failed(Some(source), error)
}

impl Search<'_> {
    fn folder(&self, visit: &Visit, steps: &mut Steps<Self>) {
        if self.decoding.deadline.passed() && !visit.is_resumed() {
            return steps.push(Step::Output(Event::OutOfTime(
                visit.root_index(),
                self.walker.path_of(visit),
            )));
        }
        self.walker.expand(visit, |found| match found {
            Found::Entries { batch, first } => {
                steps.extend(first.then(|| Step::Output(Event::Folder(batch.listing.clone()))));
                steps.extend(batch.divide(BATCH).map(|part| Step::Task(Task::Files(part))));
            }
            Found::Folder(visit) => steps.push(Step::Task(Task::Folder(visit))),
            Found::Unreadable(path, error) => {
                steps.push(Step::Output(Event::Unreadable(path, error)))
            }
        });
    }

    fn named_file(&self, root: usize, steps: &mut Steps<Self>) {
        let named = &self.walker.roots[root];
        let stdin = bounded_input::is_stdin(&named.path);
        let path = if stdin { b"(standard input)" } else { named.bytes() }.to_vec();
        let early = self.stdin.lock().ok().filter(|_| stdin).and_then(|mut handle| handle.take());
        match early.map_or_else(|| bounded_input::open(&named.path, self.decoding.deadline), Ok) {
            Ok(handle) => self.decode(
                handle,
                Source { path, root, named: true, stdin, ..Source::default() },
                steps,
            ),
            Err(error) => steps.push(Step::Output(Event::Failed(None, error))),
        }
    }

    /// Most files are small and need no decoding: they take an open, a read and a close.
    fn files(&self, scratch: &mut Scratch, batch: &Batch, steps: &mut Steps<Self>) {
        let listing = &batch.listing;
        let short_read_is_end = batch.entries().len() > 2 && batch.short_read_is_end();
        let decodes = self.decoding.plain || self.decoding.encoding.is_some();
        let (mut files, mut bytes) = (0, 0);
        for entry in batch.entries().iter().filter(|entry| matches!(entry.scope, Scope::In)) {
            let path = || listing.path(entry);
            let mut report = |event| steps.push(Step::Output(event));
            if entry.kind != Kind::File {
                report(Event::Skipped(
                    if entry.kind == Kind::Link { Reason::Link } else { Reason::Special },
                    path(),
                ));
                continue;
            }
            if self.decoding.deadline.passed() {
                return report(Event::OutOfTime(listing.root, path()));
            }
            let buffer = &mut scratch.buffer[..if decodes { BINARY_PROBE } else { CHUNK }];
            let read = batch
                .open(entry)
                .and_then(|file| Ok((fill(&file, buffer, short_read_is_end)?, file)));
            let (length, file) = match read {
                Ok(read) => read,
                Err(error) => {
                    report(Event::Unreadable(path(), error));
                    continue;
                }
            };
            let block = &buffer[..length];
            let source = || Source { path: path(), root: listing.root, ..Source::default() };
            let resumes = self
                .resume
                .as_ref()
                .is_some_and(|(_, resumed, _)| resumed.ends_with(listing.name(entry)));
            let as_it_is = !decodes && bounded_input::is_plain_start(block);
            if as_it_is && self.binary != Binary::Text && bounded_input::is_binary(block) {
                report(Event::Skipped(Reason::Binary, path()));
            } else if !as_it_is || length == CHUNK || resumes {
                self.decode(Handle::File(file, 0), source(), steps);
            } else {
                let hits = scratch.scanner.scan(block, self.wanted_of(listing.name(entry), false));
                if hits.selected == 0 && self.mode != Mode::FilesWithout {
                    steps.extend(self.check_encoding(block, path));
                    (files, bytes) = (files + 1, bytes + length as u64);
                } else if !self.is_output(&file) {
                    let source = Arc::new(Source {
                        binary: bounded_input::is_binary(block).into(),
                        ..source()
                    });
                    report(Event::Block { source, offset: 0, length, hits, last: true });
                }
            }
        }
        steps.push(Step::Output(Event::Passed { files, bytes }));
    }

    fn is_output(&self, file: &File) -> bool {
        self.output.is_some() && self.output == crate::file_identity(file)
    }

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
            definitions: self.name.and_then(|name| Some((Language::of_path(path)?, name))),
            among_others,
            ..self.wanted
        }
    }

    /// The general way, for a file that is named, large, compressed or encoded.
    fn decode(&self, handle: Handle, mut source: Source, steps: &mut Steps<Self>) {
        if matches!(&handle, Handle::File(file, _) if self.is_output(file)) {
            let error = Error::about(&source.path, "is also the output; write that elsewhere");
            return steps.extend(source.named.then_some(Step::Output(Event::Failed(None, error))));
        }
        let input = match (Decoding { decompress: source.named, ..self.decoding }).apply(handle) {
            Ok(input) => input,
            Err(error) => return steps.push(Step::Output(Event::Unreadable(source.path, error))),
        };
        if input.binary
            && (self.binary == Binary::Skip || (self.binary == Binary::Named && !source.named))
        {
            return steps.push(Step::Output(Event::Skipped(Reason::Binary, source.path)));
        }
        (source.binary, source.decoded) = (input.binary.into(), input.decoded);
        let resumed = self
            .resume
            .as_ref()
            .filter(|(root, path, _)| (*root, path) == (source.root, &source.path));
        let offset = resumed.map_or(0, |resumed| resumed.2);
        let source = Arc::new(source);
        match input.body {
            Body::Region(region) => {
                let range = offset..region.len.min(self.most_bytes);
                steps.extend(
                    (!range.is_empty())
                        .then(|| Step::Task(Task::Chunks(source.clone(), region, range))),
                );
            }
            Body::Stream(mut reader) => {
                steps.push(match io::copy(&mut (&mut reader).take(offset), &mut io::sink()) {
                    Ok(_) => {
                        let stream = Stream {
                            reader: Box::new(reader.take(self.most_bytes)),
                            buffer: vec![0; CHUNK],
                            filled: 0,
                            offset,
                        };
                        Step::Task(Task::Stream(source.clone(), Box::new(stream)))
                    }
                    Err(error) => Step::Output(broken(source.clone(), &error)),
                })
            }
        }
        steps.push(Step::Output(Event::Block {
            source,
            offset: 0,
            length: 0,
            hits: Hits::default(),
            last: true,
        }));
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

    fn chunk(
        &self,
        scratch: &mut Scratch,
        source: &Arc<Source>,
        region: &Region,
        range: Range<u64>,
        steps: &mut Steps<Self>,
    ) -> io::Result<()> {
        self.decoding.deadline.check()?;
        // The byte before the range tells whether a line starts with it.
        let base = range.start.saturating_sub(1);
        let own = (range.end - base) as usize;
        let length = region.read_at(base, &mut scratch.buffer[..own + OVERHANG])?;
        let bytes = &scratch.buffer[..length];
        let line_after = |from: usize, to: usize| {
            memchr::memchr(b'\n', &bytes[from..to]).map(|at| from + at + 1)
        };
        let Some(start) = (if range.start == 0 { Some(0) } else { line_after(0, own - 1) }) else {
            return Ok(());
        };
        let end =
            line_after(own - 1, length).or((base + length as u64 == region.len).then_some(length));
        let whole = end.unwrap_or_else(|| {
            memchr::memrchr(b'\n', &bytes[start..own]).map_or(start, |at| start + at + 1)
        });

        let wanted = self.wanted_of(&source.path, true);
        let block = &bytes[start..whole];
        steps.extend(self.check_encoding(block, || source.path.clone()));
        steps.push(self.found(
            source,
            base + start as u64,
            block.len(),
            scratch.scanner.scan(block, wanted),
        ));
        if end.is_none() {
            let offset = base + whole as u64;
            let searched = Region {
                len: region.len.min(self.most_bytes.saturating_add(OVERHANG as u64)),
                ..region.clone()
            };
            let line = long_line::read(&searched, offset, &bytes[whole..], self.decoding.deadline)?;
            steps.extend(self.check_encoding(&line, || source.path.clone()));
            let (length, hits) = (line.len(), scratch.scanner.scan_owned(line, wanted));
            if long_line::shrank() {
                return Err(Region::shrank());
            }
            steps.push(self.found(source, offset, length, hits));
        }
        Ok(())
    }

    /// Reads once and searches the lines that this completes, so that rows come as input does.
    fn stream(
        &self,
        scratch: &mut Scratch,
        source: Arc<Source>,
        mut stream: Box<Stream>,
        steps: &mut Steps<Self>,
    ) {
        let Stream { reader, buffer, filled, offset } = &mut *stream;
        let (whole, outcome) = loop {
            let before = *filled;
            match make_room(buffer, before).and_then(|()| reader.read(&mut buffer[before..])) {
                Ok(0) => break (before, Ok(false)),
                Ok(length) => *filled += length,
                // What came before damage is searched, but a line that time cut short is not one.
                Err(error) if error.kind() == io::ErrorKind::TimedOut || before > CHUNK => {
                    break (0, Err(error));
                }
                Err(error) => break (before, Err(error)),
            }
            if let Some(at) = memchr::memrchr(b'\n', &buffer[before..*filled]) {
                break (before + at + 1, Ok(true));
            }
        };
        // The decoder could judge only what a pipe had sent at first.
        let unjudged = (BINARY_PROBE as u64).saturating_sub(*offset).min(whole as u64) as usize;
        if !self.decoding.plain && bounded_input::is_binary(&buffer[..unjudged]) {
            source.binary.store(true, Ordering::Relaxed);
        }
        let wanted = self.wanted_of(&source.path, true);
        steps.extend(self.check_encoding(&buffer[..whole], || source.path.clone()));
        let hits = if whole > 16 * CHUNK {
            let rest = buffer[whole..*filled].to_vec();
            let mut block = std::mem::replace(buffer, rest);
            block.truncate(whole);
            scratch.scanner.scan_owned(Bytes::Owned(block), wanted)
        } else {
            let hits = scratch.scanner.scan(&buffer[..whole], wanted);
            buffer.copy_within(whole..*filled, 0);
            hits
        };
        steps.push(self.found(&source, *offset, whole, hits));
        *offset += whole as u64;
        *filled -= whole;
        match outcome {
            Ok(true) => steps.push(Step::Task(Task::Stream(source, stream))),
            Ok(false) => {}
            Err(error) => steps.push(Step::Output(broken(source, &error))),
        }
    }
}

/// Makes sure that a good read fits after the first `filled` bytes.
fn make_room(buffer: &mut Vec<u8>, filled: usize) -> io::Result<()> {
    if buffer.len() - filled < CHUNK / 4 {
        if filled > LONGEST_STREAMED_LINE || buffer.try_reserve(CHUNK).is_err() {
            return Err(io::Error::other(
                "a line is longer than 1.5 GiB or than memory allows; search it as a plain file",
            ));
        }
        buffer.resize(buffer.len() + CHUNK, 0);
    }
    Ok(())
}

/// Reads from the start of `file` until it ends or `buffer` is full.
fn fill(file: &File, buffer: &mut [u8], short_read_is_end: bool) -> io::Result<usize> {
    let mut length = 0;
    loop {
        let read = file.read_at(&mut buffer[length..], length as u64)?;
        length += read;
        if read == 0 || length == buffer.len() || short_read_is_end {
            return Ok(length);
        }
    }
}
