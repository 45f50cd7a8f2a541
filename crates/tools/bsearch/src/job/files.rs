//! From a folder to its files. A small plain file is searched at once; the others become tasks.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bounded_base::Error;
use bounded_input::{BINARY_PROBE, Body, CHUNK, Decoding, Handle};
use bounded_parallel::{Step, Steps};
use bounded_walk::{Batch, FileKind, Reason, Scope};

use super::{Event, Scratch, Search, Source, Stream, Task, broken};
use crate::args::{Binary, Mode};
use crate::scan::Hits;

impl Search<'_> {
    pub(super) fn named_file(&self, root: usize, steps: &mut Steps<Self>) {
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
    pub(super) fn files(&self, scratch: &mut Scratch, batch: &Batch, steps: &mut Steps<Self>) {
        let listing = &batch.listing;
        let short_read_is_end = batch.entries().len() > 2 && batch.short_read_is_end();
        let decodes = self.decoding.plain || self.decoding.encoding.is_some();
        let (mut files, mut bytes) = (0, 0);
        for entry in batch.entries().iter().filter(|entry| matches!(entry.scope, Scope::In)) {
            let path = || listing.path(entry);
            let mut report = |event| steps.push(Step::Output(event));
            if entry.kind != FileKind::File {
                report(Event::Skipped(
                    if entry.kind == FileKind::Link { Reason::Link } else { Reason::Special },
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
                        let stream = Stream::new(Box::new(reader.take(self.most_bytes)), offset);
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
