//! A process that waits for the keeper to die, and then kills what is left of the run.
//!
//! A short run does without one, since the front does the same for as long as it is there.

use std::io::{self, PipeWriter, Read};
use std::os::fd::{AsRawFd, RawFd};

use rustix::process::{Pid, Signal, WaitOptions};

use super::session::Session;

pub(super) struct Watchdog {
    pub pid: Pid,
    /// Nothing is written here. The system closes it however the keeper dies.
    _lifeline: PipeWriter,
}

impl Watchdog {
    pub fn start(session: Session) -> io::Result<Self> {
        let (mut reader, lifeline) = io::pipe()?;
        // SAFETY: the child takes no lock but the allocator's, which fork leaves usable.
        match unsafe { libc::fork() } {
            ..0 => Err(io::Error::last_os_error()),
            pid => match Pid::from_raw(pid) {
                Some(pid) => Ok(Self { pid, _lifeline: lifeline }),
                None => {
                    stand_apart(reader.as_raw_fd());
                    let _ = reader.read_to_end(&mut Vec::new());
                    session.kill_and_wait();
                    // SAFETY: the keeper's state, of which this is a copy, must not be dropped.
                    unsafe { libc::_exit(0) }
                }
            },
        }
    }
}

impl Drop for Watchdog {
    /// A keeper that ends by itself leaves background processes alone, as a shell would.
    fn drop(&mut self) {
        let _ = rustix::process::kill_process(self.pid, Signal::KILL);
        let _ = rustix::process::waitpid(Some(self.pid), WaitOptions::empty());
    }
}

/// Lets go of all that the keeper holds but `kept`, and gets out of the way of what may kill it.
fn stand_apart(kept: RawFd) {
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: ignoring a signal has no preconditions.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    let _ = rustix::process::setpgid(None, None);
    // Under another name it is spared when all processes called brun are killed.
    #[cfg(target_os = "linux")]
    // SAFETY: the name is a C string.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"bounded-guard".as_ptr());
    }
    close_descriptors(|descriptor| descriptor != kept);
}

/// Whether `descriptor` came from brun's caller. All of our own are closed on exec.
pub(super) fn is_inherited(descriptor: RawFd) -> bool {
    // SAFETY: the call only reads flags, and fails on a descriptor that is not open.
    unsafe { libc::fcntl(descriptor, libc::F_GETFD) == 0 }
}

/// Closes the open descriptors that are `unwanted`, which nothing may use afterwards.
pub(super) fn close_descriptors(unwanted: impl Fn(RawFd) -> bool) {
    const USUAL_LIMIT: RawFd = 1024;
    let open: Vec<RawFd> = match std::fs::read_dir("/dev/fd") {
        Ok(names) => {
            names.filter_map(|name| name.ok()?.file_name().to_str()?.parse().ok()).collect()
        }
        Err(_) => (0..USUAL_LIMIT).collect(),
    };
    for descriptor in open.into_iter().filter(|&descriptor| unwanted(descriptor)) {
        // SAFETY: the caller vouches that it is not used again.
        unsafe { libc::close(descriptor) };
    }
}
