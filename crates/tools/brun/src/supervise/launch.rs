//! Starts the command, or says why it cannot be started.

use std::ffi::OsStr;
use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use bounded_base::{Error, Exit, Result, cause, escape};
use bounded_input::StdinKind;
use rustix::process::Pid;

use super::watchdog::is_inherited;
use crate::args::Brun;
use crate::shell::{Pipefail, Shell};

const NOT_EXECUTABLE: Exit = Exit(126);
const NOT_FOUND: Exit = Exit(127);
/// These runtimes hold back what they write to a pipe. It would reach `--until` late, come out of
/// order with stderr, and be lost in a timeout.
const UNBUFFERED: [(&str, &str); 2] = [("PYTHONUNBUFFERED", "1"), ("NSUnbufferedIO", "YES")];

pub(super) struct Launched {
    pub pid: Pid,
    pub output: PipeReader,
    pub pipefail: Option<Pipefail>,
}

/// Starts the command in a process group of its own, with stdout and stderr on one pipe. No other
/// thread may run yet.
pub(super) fn launch(args: &Brun) -> Result<Launched> {
    let own = |error: io::Error| Error::new(format!("cannot make a pipe: {}", cause(&error)));
    let (mut pipefail, mut channel) = (None, None);
    let mut command;
    if let Some(line) = args.line() {
        let shell = if exists(b"bash") { Shell::Bash } else { Shell::Posix };
        command = Command::new(shell.program());
        match Pipefail::prepare(shell, line.as_bytes(), is_inherited).map_err(own)? {
            Some((watcher, probed)) => {
                command.arg("-c").arg(OsStr::from_bytes(&probed.line));
                (pipefail, channel) = (Some(watcher), Some((probed.writer, probed.descriptor)));
            }
            None => _ = command.arg("-c").arg(line),
        }
    } else {
        command = Command::new(&args.argv[0]);
        command.args(&args.argv[1..]);
    }
    let (output, writer) = io::pipe().map_err(own)?;
    command.process_group(0).stdout(writer.try_clone().map_err(own)?).stderr(writer);
    // In `python x | head`, small writes would meet a closed pipe that one large write does not.
    if pipefail.is_none() || args.wait.is_some() || !args.until.is_empty() {
        for (name, value) in UNBUFFERED.into_iter().filter(|it| std::env::var_os(it.0).is_none()) {
            // SAFETY: there is no other thread.
            unsafe { std::env::set_var(name, value) };
        }
    }
    if bounded_input::stdin_kind() == StdinKind::Other {
        command.stdin(Stdio::null());
    }
    if let Some((writer, number)) = channel {
        // SAFETY: the closure makes two system calls and allocates nothing.
        unsafe {
            command.pre_exec(move || {
                libc::dup2(writer.as_raw_fd(), number);
                libc::fcntl(number, libc::F_SETFD, 0);
                Ok(())
            });
        }
    }
    let mut started = command.spawn();
    if started.as_ref().is_err_and(|error| error.raw_os_error() == Some(libc::ENOEXEC)) {
        // With a hook, std takes the slower way through execvp, which gives sh a script without `#!`.
        // SAFETY: the closure does nothing.
        started = unsafe { command.pre_exec(|| Ok(())) }.spawn();
    }
    let child = started.map_err(|error| cannot_start(command.get_program().as_bytes(), &error))?;
    Ok(Launched { pid: Pid::from_child(&child), output, pipefail })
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
