//! Pipes and sockets, whose writer may be slow, silent or gone.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, Instant};

use bounded_base::Deadline;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// What a pipe holds unless it is widened.
const PIPE_SIZE: usize = 64 << 10;
/// How long a reader is left without a word.
const PATIENCE: Duration = Duration::from_secs(2);
/// A writer that has sent this much is busy and not slow, so only an unbroken silence counts.
const BUSY: u64 = 1 << 20;
/// On macOS, poll sleeps on when the last writer of a named FIFO leaves. A read tells.
const FIFO_RECHECK: Duration = Duration::from_millis(100);

/// Lets a fast writer run further ahead, so that the two ends wake each other less often. Only
/// Linux needs asking: macOS enlarges a busy pipe by itself, up to the 64 KiB that it allows.
pub fn widen(pipe: impl std::os::fd::AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&pipe, 16 * PIPE_SIZE);
    let _ = pipe;
}

/// A pipe or socket, whose reads end with the deadline.
pub struct Pipe {
    file: File,
    /// It was opened by its name in the file system, and so without blocking.
    named: bool,
    /// A byte that was read to see whether anyone writes.
    first: Option<u8>,
    widened: bool,
    deadline: Deadline,
    received: u64,
    /// The time spent waiting that counts against [`PATIENCE`].
    waited: Duration,
    on_stall: Option<Box<dyn FnOnce(u64) + Send>>,
}

impl Pipe {
    pub(crate) fn new(file: File, named: bool, deadline: Deadline) -> Self {
        let (first, widened, received, waited, on_stall) = Default::default();
        Self { file, named, first, widened, deadline, received, waited, on_stall }
    }

    /// Calls `tell` with the number of bytes so far, once the writer has kept us waiting for a
    /// couple of seconds.
    pub fn on_stall(&mut self, tell: impl FnOnce(u64) + Send + 'static) {
        self.on_stall = Some(Box::new(tell));
    }

    /// Whether a read would return, with data or with the end, before `limit` is over.
    pub fn speaks_within(&self, limit: Option<Duration>) -> bool {
        let limit = limit.and_then(|limit| Timespec::try_from(limit).ok());
        let mut fds = [PollFd::new(&self.file, PollFlags::IN)];
        self.first.is_some()
            || rustix::io::retry_on_intr(|| poll(&mut fds, limit.as_ref())) != Ok(0)
    }

    pub(crate) fn has_writer(&mut self) -> bool {
        // In `cmd >fifo & bread fifo` the writer may be a moment behind.
        self.speaks_within(Some(Duration::from_millis(100)));
        let mut byte = [0];
        let read = self.file.read(&mut byte);
        self.first = matches!(read, Ok(1)).then_some(byte[0]);
        !matches!(read, Ok(0))
    }

    /// Waits until a read is worth trying. False if `deadline` passes first.
    pub fn wait_until(&mut self, deadline: Deadline) -> bool {
        loop {
            let patience = self.on_stall.as_ref().map(|_| PATIENCE.saturating_sub(self.waited));
            let limits = [deadline.remaining(), patience, self.named.then_some(FIFO_RECHECK)];
            let since = Instant::now();
            let speaks = self.speaks_within(limits.into_iter().flatten().min());
            self.waited += since.elapsed();
            if !speaks && deadline.passed() {
                return false;
            }
            if self.waited >= PATIENCE
                && let Some(tell) = self.on_stall.take()
            {
                tell(self.received);
            }
            if speaks || self.named {
                return true;
            }
        }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(slot) = buffer.first_mut()
            && let Some(byte) = self.first.take()
        {
            *slot = byte;
            let length = 1 + self.file.read(&mut buffer[1..]).unwrap_or(0);
            self.received += length as u64;
            return Ok(length);
        }
        let mut wait = self.deadline.remaining().is_some() || self.on_stall.is_some();
        let length = loop {
            if wait && !self.wait_until(self.deadline) {
                return Err(ErrorKind::TimedOut.into());
            }
            match self.file.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    wait = true
                }
                done => break done?,
            }
        };
        if length == PIPE_SIZE && !std::mem::replace(&mut self.widened, true) {
            widen(&self.file);
        }
        self.received += length as u64;
        if self.received > BUSY {
            self.waited = Duration::ZERO;
        }
        Ok(length)
    }
}
