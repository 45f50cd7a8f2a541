//! `--more`, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus};
use std::ptr::null_mut;

use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

use crate::support::{Sandbox, numbers};

const PROMPT: &str = "q to stop]\n";

/// A shell line in a session of its own, with a terminal that the test types at.
struct Terminal {
    master: File,
    child: Child,
    modes: LocalModes,
}

impl Terminal {
    fn run(sandbox: &Sandbox, line: &str) -> Self {
        let (mut master, mut slave) = (0, 0);
        // SAFETY: the call fills in two descriptors, which are then ours.
        let (master, slave) = unsafe {
            assert_eq!(
                libc::openpty(&mut master, &mut slave, null_mut(), null_mut(), null_mut()),
                0
            );
            (File::from_raw_fd(master), OwnedFd::from_raw_fd(slave))
        };
        for end in [&master as &dyn std::os::fd::AsFd, &slave] {
            rustix::io::fcntl_setfd(end, rustix::io::FdFlags::CLOEXEC).unwrap();
        }
        let modes = tcgetattr(&master).unwrap().local_modes;
        let mut command = sandbox.command("bash");
        let end = || slave.try_clone().unwrap();
        command.args(["-c", line]).stdin(end()).stdout(end()).stderr(end());
        // SAFETY: these are plain system calls.
        unsafe {
            command.pre_exec(|| {
                // Whoever runs the tests may have these ignored, as nohup does.
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                rustix::process::setsid()?;
                Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
            });
        }
        Self { master, child: command.spawn().unwrap(), modes }
    }

    /// What is shown up to the next prompt, once that takes keys, or up to the end.
    fn page(&mut self) -> String {
        let (mut shown, mut block) = (Vec::new(), [0; 4096]);
        while let Ok(length @ 1..) = self.master.read(&mut block) {
            shown.extend_from_slice(&block[..length]);
            let text = String::from_utf8_lossy(&shown).replace("\r\n", "\n");
            if text.ends_with(PROMPT) || (text.contains(PROMPT) && text.ends_with("]\n")) {
                while tcgetattr(&self.master).unwrap().local_modes == self.modes {
                    assert_eq!(self.child.try_wait().unwrap(), None, "{text}");
                    std::thread::yield_now();
                }
                break;
            }
        }
        assert!(shown.len() <= 7500);
        String::from_utf8_lossy(&shown).replace("\r\n", "\n")
    }

    fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    /// The rows of all pages.
    fn read_all(&mut self) -> String {
        let mut rows = String::new();
        loop {
            let page = self.page();
            rows.extend(page.split_inclusive('\n').filter(|line| !line.starts_with('[')));
            if !page.contains(PROMPT) {
                return rows;
            }
            self.press(" ");
        }
    }

    fn end(mut self) -> ExitStatus {
        let status = self.child.wait().unwrap();
        assert_eq!(tcgetattr(&self.master).unwrap().local_modes, self.modes);
        status
    }
}

#[test]
fn space_shows_every_row_once() {
    let sandbox = Sandbox::with_numbers();
    for line in
        ["bread --more big", "BOUNDED_MORE=1 bread big", "cat big | bsearch --more -No '.*'"]
    {
        let mut terminal = Terminal::run(&sandbox, line);
        assert_eq!(terminal.read_all(), numbers(1..=9000), "{line}");
        assert!(terminal.end().success(), "{line}");
    }
}

#[test]
fn an_overview_leads_to_the_pages_and_brun_keeps_its_verdict() {
    for (line, code) in
        [("seq 3000 | bread --more", 0), ("brun --more sh -c 'seq 3000; exit 7'", 7)]
    {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::run(&sandbox, line);
        assert!(terminal.page().contains("[omitted: "));
        terminal.press(" ");
        assert_eq!(terminal.read_all(), numbers(1..=3000));
        assert_eq!(terminal.end().code(), Some(code));
    }
}

#[test]
fn q_stops_and_leaves_the_next_command() {
    let sandbox = Sandbox::with_numbers();
    let mut terminal = Terminal::run(&sandbox, "bread --more big");
    assert!(terminal.page().contains("\n[next] bread --more big --cursor "));
    terminal.press("xq");
    assert_eq!(terminal.page(), "");
    assert!(terminal.end().success());
}

#[test]
fn a_signal_leaves_the_terminal_as_it_was() {
    let sandbox = Sandbox::with_numbers();
    for signal in [Signal::INT, Signal::HUP, Signal::TERM] {
        let mut terminal = Terminal::run(&sandbox, "exec bread --more big");
        terminal.page();
        if signal == Signal::INT {
            terminal.press("\x03");
        } else {
            kill_process(Pid::from_child(&terminal.child), signal).unwrap();
        }
        assert_eq!(terminal.end().signal(), Some(signal.as_raw()));
    }
}

#[test]
fn nothing_prompts_unless_asked_and_on_a_terminal() {
    let sandbox = Sandbox::with_numbers();
    for line in
        ["bread big", "BOUNDED_MORE=0 bread big", "bread --more big | cat", "bread --more small"]
    {
        let mut terminal = Terminal::run(&sandbox, line);
        assert!(!terminal.page().contains("Space"), "{line}");
        assert!(terminal.end().success());
    }
}
