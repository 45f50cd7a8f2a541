//! The *front*: the process that the caller started. It passes signals on, and exits as it is told.
//!
//! Its child, the keeper, has a session of its own. So the keeper outlives a front that returns
//! early, and sees the socket between them close if the front is killed.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use bounded_base::Exit;
use bounded_page::{Command, Flag, Page};
use rustix::process::{Pid, WaitOptions};

use super::session::Session;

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
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

extern "C" fn write_signal(signal: libc::c_int) {
    INTERRUPTED.fetch_or(signal == libc::SIGINT, Ordering::Relaxed);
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
pub(crate) fn split(page: &mut Page) -> io::Result<Side> {
    let (front_end, keeper_end) = UnixStream::pair()?;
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
            let exit =
                await_answer(&front_end, Pid::from_raw(keeper).expect("it is positive"), page);
            // The handlers still write to it.
            std::mem::forget(front_end);
            if exit == Some(Exit(128 + libc::SIGINT as u8)) && INTERRUPTED.load(Ordering::Relaxed) {
                // A shell leaves its script at Ctrl-C only if the signal is what ended its child.
                // SAFETY: neither call has preconditions. A container's first process survives them.
                unsafe {
                    libc::signal(libc::SIGINT, libc::SIG_DFL);
                    libc::raise(libc::SIGINT);
                }
            }
            Ok(Side::Front(exit))
        }
    }
}

/// The answer is the exit code, whether the keeper stays, and the words of the command for `--more`.
fn await_answer(mut socket: &UnixStream, keeper: Pid, page: &mut Page) -> Option<Exit> {
    let mut answer = Vec::new();
    let _ = socket.read_to_end(&mut answer);
    if answer.len() < 2 {
        Session::led_by(keeper).kill_and_wait();
    }
    if answer.get(1) != Some(&1) {
        let _ = rustix::process::waitpid(Some(keeper), WaitOptions::empty());
    }
    let ([exit, _], next) = answer.split_first_chunk()?;
    let mut words =
        next.split(|&byte| byte == 0).skip(1).map(|word| OsStr::from_bytes(word).to_owned());
    *page.offered() = words.next().map(|program| {
        let flags = vec![Flag { name: String::new(), words: words.collect() }];
        Command { tool: "bread", called: program.into(), flags, operands: Vec::new() }
    });
    Some(Exit(*exit))
}

impl Link {
    /// Lets the front exit. A keeper that `stays` first lets go of the caller's streams, since the
    /// caller reads them to their end.
    pub fn release(&mut self, exit: Exit, page: &mut Page, stays: bool) {
        if stays && let Ok(null) = std::fs::File::options().read(true).write(true).open("/dev/null")
        {
            let _ = rustix::stdio::dup2_stdin(&null);
            let _ = rustix::stdio::dup2_stdout(&null);
            let _ = rustix::stdio::dup2_stderr(&null);
        }
        let mut answer = vec![exit.0, stays.into()];
        for word in page.offered().take().iter().flat_map(Command::argv) {
            answer.push(0);
            answer.extend_from_slice(word.as_bytes());
        }
        if let Some(mut front) = self.front.take() {
            let _ = front.write_all(&answer);
        }
    }
}
