//! From a folder to its files. A small plain file is searched at once; the others become tasks.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bounded_base::Error;
use bounded_input::{BINARY_PROBE, Body, Buffer, CHUNK, Decoding, Foreign, Handle, Region};
use bounded_outline::LARGEST_SOURCE;
use bounded_parallel::Step;
use bounded_walk::{Batch, FileKind, Reason, Scope};
use bytes::Bytes;

use super::event::{Contents, Event, Source, Steps, Task};
use super::scan::{Keep, Reading};
use super::search::{Scratch, Search, file_identity, report_hits};
use crate::large::{self, Spool};
use crate::query::{Binary, Mode};

impl Search<'_> {
    pub(super) fn named_file(&self, root: usize, steps: &mut Steps) {
        let named = &self.walker.roots[root];
        let stdin = bounded_input::is_stdin(&named.path);
        let path = if stdin { b"(standard input)" } else { named.bytes() }.to_vec();
        let source = Source { path, root, named: true, stdin, ..Source::default() };
        let early =
            if stdin { self.stdin.lock().ok().and_then(|mut held| held.take()) } else { None };
        match early.map_or_else(|| bounded_input::open(&named.path, self.decoding.deadline), Ok) {
            Ok(_) if self.query.mode == Mode::Files => {
                steps.push(Step::Output(Event::End(source.into())))
            }
            Ok(mut handle) => {
                if let Handle::Pipe(pipe) = &mut handle
                    && let Some(tell) = self.on_silence.lock().ok().and_then(|mut it| it.take())
                {
                    pipe.on_stall(|received| (received == 0).then(tell).unwrap_or_default());
                }
                self.decode(handle, source, steps);
            }
            Err(error) => steps.push(Step::Output(Event::Failed(None, error))),
        }
    }

    /// Most files are small and need no decoding: they take an open, a read and a close.
    pub(super) fn files(&self, scratch: &mut Scratch, batch: &Batch, steps: &mut Steps) {
        let listing = &batch.listing;
        let short_read_is_end = batch.entries().len() > 2 && batch.short_read_is_end();
        let decodes = self.decoding.plain || self.decoding.encoding.is_some();
        let room = bounded_input::landing(
            &mut scratch.buffer,
            0,
            if decodes { BINARY_PROBE } else { CHUNK },
        );
        let (mut files, mut bytes) = (0, 0);
        for entry in batch.entries().iter().filter(|entry| matches!(entry.scope, Scope::In)) {
            let (name, path) = (listing.name(entry), || listing.path(entry));
            let source = || Source { path: path(), root: listing.root, ..Source::default() };
            let mut report = |event| steps.push(Step::Output(event));
            let unopened = match entry.kind {
                FileKind::File if self.query.mode == Mode::Files => {
                    Some(Event::End(source().into()))
                }
                FileKind::File => None,
                // It lies at the depth that the user gave as the limit.
                FileKind::Folder => continue,
                FileKind::Link => Some(Event::Skipped(Reason::Link, path())),
                FileKind::Special => Some(Event::Skipped(Reason::Special, path())),
            };
            if let Some(event) = unopened {
                report(event);
                continue;
            }
            if self.decoding.deadline.passed() {
                return report(Event::OutOfTime(listing.root, path()));
            }
            let buffer = &mut scratch.buffer[room.clone()];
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
            let resumes =
                self.resume.as_ref().is_some_and(|(_, resumed, _)| resumed.ends_with(name));
            let as_it_is = !decodes
                && bounded_input::is_plain_start(block)
                && Foreign::of(&block[..length.min(BINARY_PROBE)]).is_none();
            let binary = bounded_input::is_binary(block);
            if !self.decoding.decompress && bounded_input::compression_of(block).is_some() {
                report(Event::Skipped(Reason::Compressed, path()));
            } else if as_it_is && binary && self.query.binary != Binary::Text {
                report(Event::Skipped(Reason::Binary, path()));
            } else if !as_it_is || length == CHUNK || resumes {
                self.decode(Handle::File(file, 0), source(), steps);
            } else {
                let hits = scratch.scanner.scan(block, self.wanted_of_file(name));
                self.check_doubts(&scratch.scanner, block, &hits, path, steps);
                if hits.selected == 0
                    && hits.failure.is_none()
                    && self.query.mode != Mode::FilesWithout
                {
                    (files, bytes) = (files + 1, bytes + length as u64);
                } else if !self.is_output(&file) {
                    let contents = match self.query.enclosing {
                        Some(_) => Contents::Held(hits.text.clone()),
                        None => Contents::Absent,
                    };
                    let source = Arc::new(Source { binary: binary.into(), contents, ..source() });
                    report_hits(&source, 0, hits, steps);
                    steps.push(Step::Output(Event::End(source)));
                }
            }
        }
        steps.push(Step::Output(Event::Passed { files, bytes }));
    }

    fn is_output(&self, file: &File) -> bool {
        self.output.is_some() && self.output == file_identity(file)
    }

    /// The general way, for a file that is named, large, compressed or encoded.
    fn decode(&self, handle: Handle, mut source: Source, steps: &mut Steps) {
        let mut report = |event| steps.push(Step::Output(event));
        if matches!(&handle, Handle::File(file, _) if self.is_output(file)) {
            let error = Error::about(&source.path, "is also the output; write that elsewhere");
            return steps.extend(source.named.then_some(Step::Output(Event::Failed(None, error))));
        }
        let decompress = source.named || self.decoding.decompress;
        let input = match (Decoding { decompress, ..self.decoding }).apply(handle) {
            Ok(input) => input,
            Err(error) => return report(Event::Unreadable(source.path, error)),
        };
        match (self.query.binary, input.foreign) {
            (Binary::Named, Some(Foreign { name, reader })) if source.named => {
                let why = format!(
                    "not searched: it is {name}; pipe `{reader}` in, or add -a for its raw bytes"
                );
                return report(Event::Failed(None, Error::about(&source.path, why)));
            }
            (binary, Some(format)) => {
                report(Event::Foreign(source.path.clone(), format, binary == Binary::Text))
            }
            (_, None) => {}
        }
        let takes_binary = self.query.binary == Binary::Text
            || (self.query.binary == Binary::Named && source.named);
        if input.binary && !takes_binary {
            return report(Event::Skipped(Reason::Binary, source.path));
        }
        (source.binary, source.decoded) = (input.binary.into(), input.decoded);
        let offset = match &self.resume {
            Some((root, path, offset)) if (*root, path) == (source.root, &source.path) => *offset,
            _ => 0,
        };

        let (body, outcome) = self.prepare(input.body, offset);
        source.contents = match &body {
            _ if self.wanted.keep == Keep::SelectedLines => Contents::Absent,
            Prepared::Chunks(region) => Contents::InFile(region.clone()),
            Prepared::Whole(text) => Contents::Held(text.clone()),
            Prepared::Stream(_) => Contents::Absent,
        };
        let source = Arc::new(source);
        let task = match body {
            Prepared::Chunks(region) => {
                let range = offset..region.len.min(self.most_bytes);
                (!range.is_empty()).then(|| Task::Chunks(source.clone(), region, range))
            }
            Prepared::Whole(text) => (offset < text.len() as u64).then(|| {
                let reading = Reading { text, at: offset as usize, spans: Default::default() };
                Task::Whole(source.clone(), Box::new(reading))
            }),
            Prepared::Stream(reader) => outcome.is_ok().then(|| {
                Task::Stream(source.clone(), Box::new(Buffer::new(reader).starting_at(offset)))
            }),
        };
        steps.extend(task.map(Step::Task));
        steps.extend(outcome.err().map(|error| Step::Output(Event::broken(&source, &error))));
        steps.push(Step::Output(Event::End(source)));
    }

    /// What could be made ready to search from `offset` on, and the error that ended that.
    fn prepare(&self, body: Body, offset: u64) -> (Prepared, io::Result<()>) {
        let spans_lines = self.pattern.spans_lines();
        let whole = |text: io::Result<Bytes>, outcome| match text {
            Ok(text) => (Prepared::Whole(text), outcome),
            Err(error) => (Prepared::Whole(Bytes::new()), Err(error)),
        };
        let mut reader: Box<dyn Read + Send> = match body {
            Body::Region(region) if spans_lines => {
                let len = region.len.min(self.most_bytes);
                return whole(large::load(&Region { len, ..region }), Ok(()));
            }
            Body::Region(region) => return (Prepared::Chunks(region), Ok(())),
            Body::Stream(reader) => Box::new(reader.take(self.most_bytes)),
        };
        if spans_lines || (self.query.enclosing.is_some() && self.is_showing()) {
            let most = if spans_lines { u64::MAX } else { LARGEST_SOURCE as u64 };
            let (mut spool, mut input) = (Spool::default(), Buffer::new(&mut reader));
            let ended = loop {
                let more = input.fill_by(CHUNK);
                let read = input.unread().len();
                match spool.add(input.take(read)).and(more) {
                    Ok(true) if spool.len <= most => {}
                    end => break end.map(|more| !more),
                }
            };
            match (spool.finish(), ended) {
                // It is too large to outline, and so is searched as any stream is.
                (Ok(start), Ok(false)) => reader = Box::new(io::Cursor::new(start).chain(reader)),
                (text, ended) => return whole(text, ended.map(drop)),
            }
        }
        let skipped = io::copy(&mut (&mut reader).take(offset), &mut io::sink());
        (Prepared::Stream(reader), skipped.map(drop))
    }
}

enum Prepared {
    Chunks(Region),
    Stream(Box<dyn Read + Send>),
    Whole(Bytes),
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
