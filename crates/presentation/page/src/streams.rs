//! The stdout and stderr of this process.

use std::io::{self, IsTerminal};
use std::os::fd::BorrowedFd;
use std::sync::{Once, OnceLock};

use bounded_base::Exit;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FileType, fstat};
use rustix::io::Errno;

use crate::output::{Destination, LastWords, Output, Stream};

pub struct StandardStreams;

/// A write of this size fills a pipe, and more are likely to follow.
const BULK: usize = 64 << 10;

static LAST_WORDS: OnceLock<LastWords> = OnceLock::new();

impl Output for StandardStreams {
    fn destination(&self) -> Destination {
        let Ok(out) = fstat(fd(Stream::Out)) else { return Destination::default() };
        let merged = fstat(fd(Stream::Err))
            .is_ok_and(|err| (err.st_dev, err.st_ino) == (out.st_dev, out.st_ino));
        let file_type = FileType::from_raw_mode(out.st_mode);
        let terminal = file_type.is_char_device() && self.is_terminal(Stream::Out);
        let color = terminal
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        Destination { merged, redirected: !merged && file_type.is_file(), terminal, color }
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        fd(stream).is_terminal()
    }

    fn columns(&self, stream: Stream) -> Option<usize> {
        let columns = rustix::termios::tcgetwinsize(fd(stream)).ok()?.ws_col;
        (columns > 0).then_some(columns.into())
    }

    /// It waits where the caller left the descriptor non-blocking.
    fn write(&mut self, stream: Stream, mut bytes: &[u8]) -> io::Result<()> {
        static WIDENED: Once = Once::new();
        if stream == Stream::Out && bytes.len() >= BULK {
            WIDENED.call_once(|| bounded_input::widen(fd(stream)));
        }
        while !bytes.is_empty() {
            match rustix::io::write(fd(stream), bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR) => {}
                Err(Errno::AGAIN) => {
                    let _ = poll(&mut [PollFd::new(&fd(stream), PollFlags::OUT)], None);
                }
                Err(errno) => return Err(errno.into()),
            }
        }
        Ok(())
    }

    fn twin(&self) -> Box<dyn Output> {
        Box::new(Self)
    }

    /// Work checks its deadline between steps. The alarm is for the one step that never returns,
    /// such as a read from a dead mount.
    fn set_last_words(&mut self, words: Option<LastWords>) {
        const GRACE_SECONDS: u64 = 1;
        if let Some(words) = words {
            let seconds = (words.limit.as_secs_f64().ceil() as u64).saturating_add(GRACE_SECONDS);
            let _ = LAST_WORDS.set(words);
            // SAFETY: the handler only reads a value that is already set, writes and exits.
            unsafe {
                libc::signal(libc::SIGALRM, give_up as *const () as libc::sighandler_t);
                libc::alarm(seconds.try_into().unwrap_or(0));
            }
        } else if LAST_WORDS.get().is_some() {
            // SAFETY: cancelling an alarm has no preconditions.
            unsafe { libc::alarm(0) };
        }
    }
}

extern "C" fn give_up(_: libc::c_int) {
    if let Some(words) = LAST_WORDS.get() {
        let _ = StandardStreams.write(words.stream, &words.bytes);
    }
    // SAFETY: `_exit` may be called from a signal handler.
    unsafe { libc::_exit(Exit::ERROR.0.into()) }
}

fn fd(stream: Stream) -> BorrowedFd<'static> {
    match stream {
        Stream::Out => rustix::stdio::stdout(),
        Stream::Err => rustix::stdio::stderr(),
    }
}
