//! The command and its descendants, as a state machine.
//!
//! ```text
//! Running ──stop: TERM──▶ Terminating ──grace period over: KILL──▶ Killing
//!    └──────────────────────────│────────────kill: KILL─────────────▶ │
//!                               └──────none is left──▶ Over ◀─────────┘
//! ```
//!
//! The command's own exit changes no state, since what it leaves in the background may live on. It
//! is not reaped until the end, so that its id cannot pass to another process group.

use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::session::{KILL_WAIT, Session};
use super::watchdog::{Watchdog, close_descriptors, is_inherited};

const GRACE_PERIOD: Duration = Duration::from_secs(2);

/// How the command ended: its exit code, or 128 plus its signal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Status {
    pub code: u8,
    pub signal: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Running,
    Terminating { until: Instant },
    Killing { until: Instant },
    Over,
}

pub(super) struct Child {
    pub pid: Pid,
    pub session: Session,
    pub status: Option<Status>,
    state: State,
    guarded: bool,
    watchdog: Option<Watchdog>,
}

impl Child {
    pub fn new(pid: Pid) -> Self {
        let session = Session::led_by(process::getpid());
        Self { pid, session, status: None, state: State::Running, guarded: false, watchdog: None }
    }

    /// Prepares for a run that lasts: it must end if this process is killed, and this process must
    /// not keep the caller's locks and pipes open.
    pub fn guard(&mut self) {
        if !std::mem::replace(&mut self.guarded, true) {
            close_descriptors(|descriptor| descriptor > 2 && is_inherited(descriptor));
            self.watchdog = Watchdog::start(self.session).ok();
            self.session.watchdog = self.watchdog.as_ref().map(|watchdog| watchdog.pid);
        }
    }

    pub fn signal_group(&self, signal: Signal) {
        let _ = process::kill_process_group(self.pid, signal);
    }

    /// Signals the command's group, and the descendants that have left it.
    pub fn signal_all(&self, signal: Signal) {
        let is_apart =
            |&pid: &Pid| process::getpgid(Some(pid)).is_ok_and(|group| group != self.pid);
        let others: Vec<_> = self.session.members().filter(is_apart).collect();
        self.signal_group(signal);
        others.into_iter().for_each(|pid| _ = process::kill_process(pid, signal));
    }

    pub fn stop(&mut self) {
        if self.state == State::Running {
            self.signal_all(Signal::TERM);
            self.signal_all(Signal::CONT);
            self.state = State::Terminating { until: Instant::now() + GRACE_PERIOD };
        }
    }

    pub fn kill(&mut self) {
        if self.state != State::Over {
            self.signal_all(Signal::KILL);
            self.state = State::Killing { until: Instant::now() + KILL_WAIT };
        }
    }

    pub fn is_stopping(&self) -> bool {
        matches!(self.state, State::Terminating { .. } | State::Killing { .. })
    }

    /// Notices the command's end, and carries a stop through.
    pub fn poll(&mut self) {
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if self.status.is_none()
            && let Ok(Some(status)) = process::waitid(WaitId::Pid(self.pid), ended)
        {
            let signal = status.terminating_signal();
            let code = signal.map(|signal| 128 + signal).or(status.exit_status()).unwrap_or(0);
            self.status = Some(Status { code: code as u8, signal });
        }
        match self.state {
            State::Running | State::Over => {}
            _ if self.status.is_some() && self.session.is_empty() => {
                // This reaches a process that was forked while we looked.
                self.signal_all(Signal::KILL);
                self.state = State::Over;
            }
            State::Terminating { until } if Instant::now() >= until => self.kill(),
            State::Terminating { .. } => {}
            State::Killing { until } if Instant::now() >= until => self.state = State::Over,
            State::Killing { .. } => self.signal_all(Signal::KILL),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = process::waitpid(Some(self.pid), WaitOptions::NOHANG);
    }
}
