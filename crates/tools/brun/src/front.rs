//! brun as two processes.
//!
//! The *front* is the one that the caller started. It only passes signals on and exits with the code
//! that it is told. Its child, the *keeper*, has a session of its own, runs the command and prints
//! the report. So the keeper outlives a front that returns early, and sees the socket between them
//! close if the front is killed.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};

use bounded_base::Exit;
use rustix::process::{Pid, WaitOptions};

const PASSED_ON: [libc::c_int; 6] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2];

pub(crate) enum Side {
    /// The keeper's answer, or `None` if it died without one.
    Front(Option<Exit>),
    Keeper(Link),
}

/// The keeper's ends. Each byte read from either is the number of a signal.
pub(crate) struct Link {
    /// `None` once the front is gone.
    pub front: Option<UnixStream>,
    pub own_signals: UnixStream,
}

/// Where this process's handler writes.
static SIGNALS_TO: AtomicI32 = AtomicI32::new(-1);

extern "C" fn write_signal(signal: libc::c_int) {
    // SAFETY: the descriptor is set before the handler is installed, and stays open while it runs.
    let to = unsafe { std::os::fd::BorrowedFd::borrow_raw(SIGNALS_TO.load(Ordering::Relaxed)) };
    let _ = rustix::io::write(to, &[signal as u8]);
}

/// Catches `signal`, unless the caller chose to ignore it, as nohup does.
fn catch(signal: libc::c_int, even_if_ignored: bool) {
    // SAFETY: the handler only writes a byte.
    unsafe {
        if libc::signal(signal, write_signal as *const () as libc::sighandler_t) == libc::SIG_IGN
            && !even_if_ignored
        {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

/// Forks. The front returns only when it is time to exit.
pub(crate) fn split() -> io::Result<Side> {
    let (mut front_end, keeper_end) = UnixStream::pair()?;
    let (own_signals, signals_in) = UnixStream::pair()?;
    // Until the keeper sets its own, its signals arrive as if from the front, which is as good.
    SIGNALS_TO.store(front_end.as_raw_fd(), Ordering::Relaxed);
    PASSED_ON.into_iter().for_each(|signal| catch(signal, false));
    // SAFETY: no other thread has been started, so the child may do anything.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        0 => {
            signals_in.set_nonblocking(true)?;
            SIGNALS_TO.store(signals_in.into_raw_fd(), Ordering::Relaxed);
            catch(libc::SIGCHLD, true);
            // With no controlling terminal, the command's prompts fail at once.
            rustix::process::setsid()?;
            Ok(Side::Keeper(Link { front: Some(keeper_end), own_signals }))
        }
        keeper => {
            drop(keeper_end);
            let mut answer = [0; 2];
            let answered = front_end.read_exact(&mut answer).is_ok();
            if answer[1] == 0 {
                let _ = rustix::process::waitpid(Pid::from_raw(keeper), WaitOptions::empty());
            }
            std::mem::forget(front_end);
            Ok(Side::Front(answered.then_some(Exit(answer[0]))))
        }
    }
}

impl Link {
    /// Lets the front exit. A keeper that `stays` first lets go of the caller's streams, since the
    /// caller reads them to their end.
    pub fn release(&mut self, exit: Exit, stays: bool) {
        if stays && let Ok(null) = std::fs::File::options().read(true).write(true).open("/dev/null")
        {
            let _ = rustix::stdio::dup2_stdin(&null);
            let _ = rustix::stdio::dup2_stdout(&null);
            let _ = rustix::stdio::dup2_stderr(&null);
        }
        if let Some(mut front) = self.front.take() {
            let _ = front.write_all(&[exit.0, stays.into()]);
        }
    }
}
