//! `--more`: after a cut page, waits for a key and runs the command for the next one.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::unix::process::CommandExt;
use std::process;
use std::sync::OnceLock;

use bounded_base::Exit;
use bounded_page::Command;
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

/// The keyboard, and its settings as they were. A signal handler must be able to reach them.
static KEYBOARD: OnceLock<(File, Termios)> = OnceLock::new();

/// Whether a person can be asked: the output is on a terminal, and this is its foreground job.
/// Keys come from the terminal itself, since stdin may be the data.
pub(crate) fn is_possible() -> bool {
    let open = || {
        let keyboard = File::open("/dev/tty").ok()?;
        let in_front = termios::tcgetpgrp(&keyboard).ok()? == rustix::process::getpgrp();
        let settings = termios::tcgetattr(&keyboard).ok()?;
        in_front.then_some((keyboard, settings))
    };
    io::stdout().is_terminal() && open().is_some_and(|keyboard| KEYBOARD.set(keyboard).is_ok())
}

/// Shows the next page if the person asks for it. `exit` is what must be remembered of this one.
pub(crate) fn offer(next: &Command, exit: Exit) -> io::Result<()> {
    if !wants_more()? {
        return Ok(());
    }
    let argv = next.argv();
    let mut program = process::Command::new(&argv[0]);
    program.args(&argv[1..]);
    // Taking this process's place keeps a thousand pages from being a thousand processes.
    if exit == Exit::DONE { Err(program.exec()) } else { program.status().map(drop) }
}

fn wants_more() -> io::Result<bool> {
    const END_OF_FILE: u8 = 4;
    let Some((keyboard, before)) = KEYBOARD.get() else { return Ok(false) };
    let mut single_keys = before.clone();
    single_keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    single_keys.special_codes[SpecialCodeIndex::VMIN] = 1;
    single_keys.special_codes[SpecialCodeIndex::VTIME] = 0;
    // A suspended pager would come back to a terminal that the shell has reset.
    single_keys.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: the handler makes only calls that are allowed in one.
        unsafe {
            if libc::signal(signal, restore_and_die as *const () as libc::sighandler_t)
                == libc::SIG_IGN
            {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    termios::tcsetattr(keyboard, OptionalActions::Now, &single_keys)?;
    let (mut keys, mut key) = (keyboard, [0]);
    while keys.read_exact(&mut key).is_ok() && !matches!(key, [b' ' | b'q' | b'Q' | END_OF_FILE]) {}
    restore();
    Ok(key == *b" ")
}

fn restore() {
    if let Some((keyboard, before)) = KEYBOARD.get() {
        // After a hang-up there is no terminal to restore.
        let _ = termios::tcsetattr(keyboard, OptionalActions::Now, before);
    }
}

extern "C" fn restore_and_die(signal: libc::c_int) {
    restore();
    // SAFETY: both calls may be made from a signal handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
