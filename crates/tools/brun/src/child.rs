//! The command: starting it, seeing it end, and signalling its process group.
//!
//! The command is not reaped until no more signals will be sent. While it is not, its id cannot be
//! given to another process, so a signal can reach only the group that we started.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use bounded_base::{Error, Exit, Result, cause, escape};
use bounded_input::StdinKind;
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

const NOT_EXECUTABLE: Exit = Exit(126);
const NOT_FOUND: Exit = Exit(127);
/// Between TERM and KILL.
const GRACE: Duration = Duration::from_secs(2);
/// How long killed processes may take to go. Those that nobody reaps never do.
const DYING: Duration = Duration::from_millis(500);

/// How the command ended: its exit code, or 128 plus its signal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub code: u8,
    pub signal: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Watching,
    /// TERM has been sent, and KILL follows at this time.
    Stopping(Instant),
    /// KILL has been sent, and the group is waited for until this time.
    Dying(Instant),
    /// Nothing is left to signal.
    Over,
}

pub(crate) struct Child {
    pid: Pid,
    phase: Phase,
    pub status: Option<Status>,
}

/// The argv that runs a shell line.
pub(crate) fn shell_argv(line: &OsString) -> Vec<OsString> {
    vec![if exists(b"bash") { "bash" } else { "/bin/sh" }.into(), "-c".into(), line.clone()]
}

impl Child {
    /// Starts `argv` in a process group of its own, with stdout and stderr on one pipe.
    pub fn start(argv: &[OsString]) -> Result<(Self, PipeReader)> {
        let own = |error: io::Error| Error::new(format!("cannot make a pipe: {}", cause(&error)));
        let (reader, writer) = io::pipe().map_err(own)?;
        let mut command = Command::new(&argv[0]);
        command
            .args(&argv[1..])
            .process_group(0)
            .stdout(writer.try_clone().map_err(own)?)
            .stderr(writer);
        if bounded_input::stdin_kind() == StdinKind::Other {
            command.stdin(Stdio::null());
        }
        // SAFETY: the closure makes one system call and allocates nothing.
        unsafe {
            command.pre_exec(|| {
                // For when the keeper is killed too, as by `pkill -9 brun`.
                #[cfg(target_os = "linux")]
                rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
                Ok(())
            });
        }
        let child = command.spawn().map_err(|error| cannot_start(argv[0].as_bytes(), &error))?;
        Ok((Self { pid: Pid::from_child(&child), phase: Phase::Watching, status: None }, reader))
    }

    pub fn id(&self) -> i32 {
        self.pid.as_raw_pid()
    }

    pub fn signal(&self, signal: Signal) {
        if self.phase != Phase::Over {
            let _ = rustix::process::kill_process_group(self.pid, signal);
        }
    }

    /// TERM now, and KILL after the grace if anything of the group is left.
    pub fn stop(&mut self) {
        if self.phase == Phase::Watching {
            adopt_orphans();
            self.signal(Signal::TERM);
            self.signal(Signal::CONT);
            self.phase = Phase::Stopping(Instant::now() + GRACE);
        }
    }

    /// KILL at once.
    pub fn kill(&mut self) {
        if self.phase != Phase::Over {
            adopt_orphans();
            self.signal(Signal::KILL);
            self.phase = Phase::Dying(Instant::now() + DYING);
        }
    }

    pub fn is_stopping(&self) -> bool {
        matches!(self.phase, Phase::Stopping(_) | Phase::Dying(_))
    }

    /// Notices the command's end, and carries a stop through.
    pub fn poll(&mut self) {
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if self.status.is_none()
            && let Ok(Some(status)) = rustix::process::waitid(WaitId::Pid(self.pid), ended)
        {
            let signal = status.terminating_signal();
            let code = signal.map(|signal| 128 + signal).or(status.exit_status()).unwrap_or(0);
            self.status = Some(Status { code: code as u8, signal });
        }
        let (Phase::Stopping(until) | Phase::Dying(until)) = self.phase else { return };
        // From here on the group's other members are what keeps its id from being reused.
        self.reap();
        if self.status.is_some()
            && rustix::process::test_kill_process_group(self.pid) == Err(Errno::SRCH)
        {
            self.phase = Phase::Over;
        } else if Instant::now() >= until {
            match self.phase {
                Phase::Stopping(_) => self.kill(),
                _ => self.phase = Phase::Over,
            }
        }
    }

    fn reap(&self) {
        // The group's orphans are reaped too, where they have been given to us.
        while self.status.is_some()
            && matches!(rustix::process::wait(WaitOptions::NOHANG), Ok(Some(_)))
        {}
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.reap();
    }
}

/// Makes the command's orphans ours. Where init does not reap them, as in many containers, a group
/// would otherwise look alive for ever.
fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Whether there is a file where exec looks for `program`.
fn exists(program: &[u8]) -> bool {
    let name = Path::new(OsStr::from_bytes(program));
    if program.contains(&b'/') {
        return name.is_file();
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(name).is_file())
}

fn cannot_start(program: &[u8], error: &io::Error) -> Error {
    let name = escape::name(program);
    let is_line = program.iter().any(|byte| b" \t|&;<>$*=".contains(byte))
        || [&b"cd"[..], b"source", b"export"].contains(&program);
    match error.kind() {
        io::ErrorKind::NotFound if exists(program) => Error::with_exit(
            NOT_FOUND,
            format!("{name}: its interpreter was not found; check its #! line, also for a CR"),
        ),
        io::ErrorKind::NotFound if is_line => Error::with_exit(
            NOT_FOUND,
            format!("'{name}': command not found; for a shell line use brun -c 'LINE'"),
        ),
        io::ErrorKind::NotFound => Error::with_exit(
            NOT_FOUND,
            format!("{name}: command not found; check its name and PATH"),
        ),
        io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
            Error::new(format!("cannot start a process: {}", cause(error)))
        }
        _ => Error::with_exit(
            NOT_EXECUTABLE,
            format!("{name}: cannot be run: {}; check that it is an executable file", cause(error)),
        ),
    }
}
