//! Ends a process whose work is stuck past its time limit.

use std::sync::OnceLock;
use std::time::Duration;

use bounded_base::Exit;

use crate::streams::Stream;

static LAST_WORDS: OnceLock<(Stream, Vec<u8>)> = OnceLock::new();

/// Ends the process with `message` shortly after `limit`. Work checks its deadline between
/// steps; this is for the one step that never returns, such as a read from a dead mount.
pub(crate) fn arm(limit: Duration, stream: Stream, message: Vec<u8>) {
    const GRACE_SECONDS: u64 = 3;
    extern "C" fn give_up(_: libc::c_int) {
        if let Some((stream, message)) = LAST_WORDS.get() {
            let _ = stream.write(message);
        }
        // SAFETY: `_exit` may be called from a signal handler.
        unsafe { libc::_exit(Exit::ERROR.0.into()) }
    }
    let _ = LAST_WORDS.set((stream, message));
    let seconds = limit.as_secs().saturating_add(GRACE_SECONDS);
    // SAFETY: the handler only reads a value that is already set, writes and exits.
    unsafe {
        libc::signal(libc::SIGALRM, give_up as *const () as libc::sighandler_t);
        libc::alarm(seconds.try_into().unwrap_or(0));
    }
}

/// Waiting for a slow reader of the finished page is not work.
pub(crate) fn disarm() {
    if LAST_WORDS.get().is_some() {
        // SAFETY: cancelling an alarm has no preconditions.
        unsafe { libc::alarm(0) };
    }
}
