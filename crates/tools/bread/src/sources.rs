//! Opens targets, and saves what comes from a pipe so that a hint can read it again.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bounded_base::{Deadline, Error, Result, cause};
use bounded_input::{
    Decoded, Decoding, Foreign, Goal, Handle, Input, Peek, Pipe, Region, StdinKind, Text,
};
use bounded_page::{Command, Frame};
use bounded_store::{Gap, Log};

use crate::kinds::SAMPLE;
use crate::span::Span;
use crate::target::Target;

/// Agent hosts leave an idle socket on stdin, which nobody will ever write to.
const MOST_SILENCE: Duration = Duration::from_secs(20);
/// Where the first header of a tar archive names its format.
const TAR_MARK_AT: usize = 257;

pub(crate) struct Opened {
    pub text: Text,
    /// The undecoded file.
    pub source: Option<Region>,
    pub decoded: Decoded,
    pub piped: bool,
}

pub(crate) struct Sources<'a> {
    pub targets: &'a [Target],
    pub decoding: Decoding,
    command: Command,
    out_of_time: Error,
    /// Where pipes are saved. `None` where there will be no later page.
    store: Option<bounded_store::Target>,
    spools: Vec<(usize, Spool)>,
    /// Says that a pipe keeps us waiting, given how many bytes it has sent.
    on_stall: Option<Box<dyn FnOnce(u64) + Send + Sync>>,
    /// stdin, where it is a file that others may go on reading.
    shared_file: Option<(usize, Region)>,
    /// Where each file ends, once that is settled.
    lengths: Vec<Option<u64>>,
}

#[derive(Clone)]
struct Spool(Arc<Mutex<Log>>);

impl Spool {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Tee(Box<dyn Read + Send>, Spool);

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.log().write(&buffer[..length]);
        Ok(length)
    }
}

/// The user's command as it can be run again.
pub(crate) struct Again {
    /// `None` if a pipe could not be saved.
    pub command: Option<Command>,
    /// The targets, with saved files in place of pipes.
    pub targets: Vec<Target>,
    pub gap: Option<Gap>,
}

impl<'a> Sources<'a> {
    pub fn new(
        targets: &'a [Target],
        decoding: Decoding,
        page: &bounded_page::Page,
        no_log: bool,
    ) -> Self {
        let store = (!page.is_unlimited() && !page.is_strict())
            .then(|| bounded_store::Target::store_unless(no_log));
        Self {
            targets,
            decoding,
            command: page.command().clone(),
            out_of_time: page.out_of_time(),
            store,
            spools: Vec::new(),
            on_stall: Some(Box::new(stall_note(page))),
            shared_file: None,
            lengths: vec![None; targets.len()],
        }
    }

    pub fn open(&mut self, index: usize) -> Result<Opened> {
        let target = &self.targets[index];
        let mut handle = bounded_input::open(&target.path, self.decoding.deadline)?;
        let piped = matches!(handle, Handle::Pipe(_)) || bounded_input::is_stdin(&target.path);
        match &mut handle {
            Handle::Pipe(pipe) => self.watch(pipe)?,
            Handle::File(file, base) if piped => {
                self.shared_file = Region::of(file, *base).ok().map(|region| (index, region));
            }
            _ => {}
        }
        if piped && let Some(store) = self.store.clone() {
            let spool = Spool(Arc::new(Mutex::new(Log::new(store))));
            self.spools.push((index, spool.clone()));
            handle = Handle::Reader(Box::new(Tee(handle.into_reader(), spool)));
        }
        let eager = self.decoding.eager || target.span.end() != Span::Whole.end();
        let input = Decoding { eager, ..self.decoding }
            .apply_within(
                handle,
                self.lengths[index].filter(|&length| length > 0).unwrap_or(u64::MAX),
            )
            .map_err(|error| self.failure(index, &error))?;
        if input.binary && !matches!(target.span, Span::Bytes(..)) {
            return Err(self.binary(target, input, piped));
        }
        let Input { body, source, decoded, .. } = input;
        self.lengths[index] = source.as_ref().map(|file| file.len);
        if decoded.compression.is_some()
            || decoded.encoding.is_some_and(|name| !name.starts_with("UTF-8"))
        {
            self.shared_file = None;
        }
        Ok(Opened { text: Text::new(body, self.decoding.deadline), source, decoded, piped })
    }

    fn watch(&mut self, pipe: &mut Pipe) -> Result<()> {
        if let Some(tell) = self.on_stall.take() {
            pipe.on_stall(tell);
        }
        let unasked_socket = self.command.operands.is_empty()
            && self.decoding.deadline.remaining().is_none()
            && bounded_input::stdin_kind() == StdinKind::Socket;
        if unasked_socket && !pipe.wait_until(Deadline::after(MOST_SILENCE)) {
            return Err(Error::new("gave up on stdin, a silent socket; name a file, or - to wait"));
        }
        Ok(())
    }

    /// If target `index` is stdin and a file, leaves it at `goal` for the next reader, as `head` does.
    pub fn give_back(&self, index: usize, goal: Goal) {
        if let Some((_, file)) = self.shared_file.as_ref().filter(|(of, _)| *of == index)
            && goal != Goal::END
        {
            // There is nobody to tell if this fails: our own result is whole.
            let _ = bounded_input::leave_at(file, goal);
        }
    }

    /// Opens a file once more: a target's own, or the one that it was saved in.
    pub fn reopen(&self, path: &Path) -> Option<Opened> {
        let handle = bounded_input::open(path, self.decoding.deadline).ok()?;
        let Input { body, source, decoded, .. } = self.decoding.apply(handle).ok()?;
        Some(Opened {
            text: Text::new(body, self.decoding.deadline),
            source,
            decoded,
            piped: false,
        })
    }

    /// Whether target `index` is a file that views split at CR, so that their line numbers differ
    /// from those of a plain read.
    pub fn has_cr_line_ends(&self, index: usize) -> bool {
        let path = &self.targets[index].path;
        let opened = if bounded_input::is_piped(path) { None } else { self.reopen(path) };
        opened.is_some_and(|file| {
            bounded_input::ends_lines_with_cr(Peek::new(file.text).peek(SAMPLE))
        })
    }

    /// bread with only the flags that shape the page.
    pub fn sibling(&self) -> Command {
        self.command.sibling("bread", &[])
    }

    /// The length of the file behind each of `targets`: as it was opened, or else as it is now.
    pub fn lengths(&self, targets: &[Target]) -> Vec<u64> {
        let now = |target: &Target| target.path.metadata().map_or(0, |file| file.len());
        targets
            .iter()
            .zip(&self.lengths)
            .map(|(target, known)| known.unwrap_or_else(|| now(target)))
            .collect()
    }

    /// Has each target read only up to its length in `lengths`.
    pub fn pin(&mut self, lengths: &[u64]) {
        self.lengths = lengths.iter().copied().map(Some).collect();
    }

    fn binary(&self, target: &Target, input: Input, piped: bool) -> Error {
        if let Some(Foreign { name, reader }) = input.foreign {
            let path = Command::quote([&target.path]);
            let reader = if piped { reader.into() } else { reader.replace("FILE", &path) };
            return Error::about(
                target.name(),
                format!("is {name}, which bread cannot read; try: {reader} | bread"),
            );
        }
        let start = Peek::new(Text::new(input.body, self.decoding.deadline)).peek(512).to_vec();
        if start.get(TAR_MARK_AT..).is_some_and(|mark| mark.starts_with(b"ustar")) {
            let path = if piped { "-".into() } else { Command::quote([&target.path]) };
            return Error::about(
                target.name(),
                format!(
                    "is a tar archive; list it: tar -tf {path} | bread ; read a file in it: tar -xOf {path} NAME | bread"
                ),
            );
        }
        let size = match input.source {
            Some(file) if file.len > 0 => format!("{} bytes", file.len),
            _ => format!("a NUL in its first {} bytes", bounded_input::BINARY_PROBE),
        };
        let start = self.sibling().with_value("--bytes", "0-255");
        let start = if piped { start } else { start.on([&target.path]) };
        Error::about(
            target.name(),
            format!(
                "is binary ({size}); --raw gives its bytes, --encoding reads UTF-16, or see its start: {start}"
            ),
        )
    }

    pub fn failure(&self, index: usize, error: &io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::TimedOut => self.out_of_time.clone(),
            _ => Error::about(self.targets[index].name(), cause(error)),
        }
    }

    /// Reports a read that failed partway, after which the total is only what was seen.
    pub fn report(&self, index: usize, error: &io::Error, frame: &mut Frame) {
        let error = self.failure(index, error);
        if !frame.errors.contains(&error.message) {
            frame.error(error);
        }
        frame.uncounted = true;
    }

    /// Keeps the pipes' bytes if the result is `cut`, and otherwise deletes them: they may hold secrets.
    pub fn again(&self, cut: bool, frame: &mut Frame) -> Again {
        let mut again = Again {
            command: Some(self.command.clone()),
            targets: self.targets.to_vec(),
            gap: None,
        };
        for (index, spool) in &self.spools {
            let mut log = spool.log();
            if !cut {
                log.discard();
                continue;
            }
            match log.save_for_hints(|note| frame.note(note)) {
                Some(path) => {
                    let target = &mut again.targets[*index];
                    (target.operand, target.path) = (target.moved_to(&path), path);
                }
                None => again.command = None,
            }
            again.gap = again.gap.or(log.gap());
        }
        let operands: Vec<OsString> =
            again.targets.iter().map(|target| target.operand.clone()).collect();
        again.command = again.command.map(|command| command.on(operands));
        again
    }
}

/// A pipe whose lines are passed on as they come needs a note only while it has sent none.
fn stall_note(page: &bounded_page::Page) -> impl FnOnce(u64) + Send + Sync + use<> {
    let needs_end = ["tail", "stat", "summary", "errors", "count-by"]
        .iter()
        .any(|flag| page.command().has(flag));
    let streams = page.is_unlimited() && !needs_end;
    let silent =
        page.note_later("waiting for a pipe that has sent nothing; name a file to read one");
    let slow = page.note_later(if needs_end {
        "waiting for the pipe to end; --timeout 10s would stop at what has come"
    } else {
        "waiting for the pipe to end; --no-limit shows lines as they come"
    });
    move |received| match received {
        0 => silent(),
        _ if streams => {}
        _ => slow(),
    }
}
