//! Opens targets, and saves what comes from a pipe so that a hint can read it again.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bounded_base::{Error, Result, cause};
use bounded_input::{Decoded, Decoding, Handle, Input, Region, Text};
use bounded_page::{Command, Frame};
use bounded_store::{Gap, Log};

use crate::target::{Span, Target};

pub(crate) struct Opened {
    pub text: Text,
    /// The undecoded file.
    pub source: Option<Region>,
    pub decoded: Decoded,
    pub piped: bool,
}

pub(crate) struct Sources<'a> {
    pub targets: &'a [Target],
    decoding: Decoding,
    command: Command,
    out_of_time: Error,
    /// Where pipes are saved. `None` where there will be no later page.
    store: Option<bounded_store::Target>,
    spools: Vec<(usize, Spool)>,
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
        }
    }

    pub fn open(&mut self, index: usize) -> Result<Opened> {
        let target = &self.targets[index];
        let mut handle = bounded_input::open(&target.path, self.decoding.deadline)?;
        let piped = matches!(handle, Handle::Pipe(_)) || bounded_input::is_stdin(&target.path);
        if let Some(store) = self.store.clone().filter(|_| piped) {
            let spool = Spool(Arc::new(Mutex::new(Log::new(store))));
            self.spools.push((index, spool.clone()));
            handle = Handle::Reader(Box::new(Tee(handle.into_reader(), spool)));
        }
        let eager = self.decoding.eager || target.span.end() != Span::Whole.end();
        let input = Decoding { eager, ..self.decoding }
            .apply(handle)
            .map_err(|error| self.failure(index, &error))?;
        if input.binary && !matches!(target.span, Span::Bytes(..)) {
            return Err(self.binary(target, input, piped));
        }
        let Input { body, source, decoded, .. } = input;
        Ok(Opened { text: Text::new(body, self.decoding.deadline), source, decoded, piped })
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

    /// The target from its start, after it has been read to its end.
    pub fn rewind(&self, index: usize) -> Option<Opened> {
        let Some((_, spool)) = self.spools.iter().find(|(of, _)| *of == index) else {
            let path = &self.targets[index].path;
            return (path.is_file() && !bounded_input::is_stdin(path))
                .then(|| self.reopen(path))?;
        };
        let mut log = spool.log();
        let path = log.save().ok()?.to_owned();
        log.gap()
            .is_none()
            .then(|| self.reopen(&path))?
            .map(|opened| Opened { piped: true, ..opened })
    }

    fn binary(&self, target: &Target, input: Input, piped: bool) -> Error {
        let size = match input.source {
            Some(file) if file.len > 0 => format!("{} bytes", file.len),
            _ => format!("a NUL in its first {} bytes", bounded_input::BINARY_PROBE),
        };
        let start = self.command.sibling("bread", &[]).with_value("--bytes", "0-255");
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
            match log.save_for_hints(frame) {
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
