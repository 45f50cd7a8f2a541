//! The processes of a run: all that are in the keeper's session, whatever their process group.
//!
//! A process can leave a session but never join one, and a session's id is not reused while it has
//! a member. So only descendants of the keeper are ever found here.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpid, kill_process};

use super::processes;

/// How long killed processes may take to go. One that is stuck in the kernel is not waited for.
pub(super) const KILL_WAIT: Duration = Duration::from_millis(500);
/// How often a session that is being ended is looked at.
pub(super) const RECHECK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub(super) struct Session {
    keeper: Pid,
    pub watchdog: Option<Pid>,
}

impl Session {
    pub fn led_by(keeper: Pid) -> Self {
        Self { keeper, watchdog: None }
    }

    /// The command and its descendants, zombies included.
    pub fn members(self) -> impl Iterator<Item = Pid> {
        // SAFETY: the call only reads. rustix's form rejects the session 0 of kernel threads.
        let belongs =
            move |&pid: &i32| pid > 1 && unsafe { libc::getsid(pid) } == self.keeper.as_raw_pid();
        let ours = [Some(self.keeper), self.watchdog, Some(getpid())];
        let members = processes::all().into_iter().filter(belongs).filter_map(Pid::from_raw);
        members.filter(move |&pid| !ours.contains(&Some(pid)))
    }

    /// Zombies do not count: where init does not reap, as in many containers, they stay for ever.
    pub fn is_empty(self) -> bool {
        self.members().all(|pid| processes::is_zombie(pid.as_raw_pid()))
    }

    pub fn kill(self) {
        self.members().for_each(|pid| _ = kill_process(pid, Signal::KILL));
    }

    /// Kills until none is left, since a member may fork between the look and the signal.
    pub fn kill_and_wait(self) {
        let give_up = Instant::now() + KILL_WAIT;
        self.kill();
        while !self.is_empty() && Instant::now() < give_up {
            std::thread::sleep(RECHECK);
            self.kill();
        }
    }
}
