//! Timeouts, signals to brun, and processes that the command leaves behind.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{eventually, is_alive, last_line, pid_in, sandbox};
use crate::support::{Ran, Sandbox};

/// A command with a second process in its group, which ignores INT as all background jobs do.
const FAMILY: &str = "echo started; sh await never & echo $! >pid; wait";

/// Starts brun with the signals that a test runner may have been told to ignore.
fn start(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = sandbox.command("env");
    command.args(["--default-signal", "brun", "sh", "-c", line]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_timeout_ends_the_whole_group_even_if_it_ignores_term() {
    // The second leader goes at once and leaves the stubborn process behind.
    for line in [
        "trap '' TERM; echo stuck; sh await never & echo $! >pid; wait",
        "trap '' TERM; echo stuck; sh await never & echo $! >pid; trap - TERM; wait",
    ] {
        let sandbox = sandbox();
        let ran = sandbox.run(&["brun", "--timeout", "2s", "sh", "-c", line]);
        assert_eq!((ran.exits(124).data().as_str(), ran.err.as_str()), ("stuck\n", ""));
        assert!(last_line(&ran).starts_with("[exit 124: timed out"));
        let pid = pid_in(&sandbox, "pid");
        eventually("the group is gone", || !is_alive(pid));
    }
}

#[test]
fn what_a_command_says_as_it_is_ended_is_shown() {
    let line = "trap 'echo cleaning up; exit 0' TERM; sh await never & wait";
    let ran = sandbox().run(&["brun", "--timeout", "2s", "sh", "-c", line]);
    assert_eq!(ran.exits(124).out, "cleaning up\n[exit 124: timed out]\n");
}

#[test]
fn a_flood_does_not_delay_the_timeout() {
    sandbox().sh("brun --timeout 300ms yes").exits(124).bounded();
}

#[test]
fn signals_are_passed_on_and_the_report_is_still_printed() {
    for (signal, code, name) in [(Signal::TERM, 143, "SIGTERM"), (Signal::INT, 130, "SIGINT")] {
        let sandbox = sandbox();
        let brun = start(&sandbox, FAMILY);
        let pid = pid_in(&sandbox, "pid");
        kill_process(Pid::from_child(&brun), signal).unwrap();
        let ran = Ran::from(brun.wait_with_output().unwrap());
        assert_eq!(ran.exits(code).all(), format!("started\n[exit {code}: killed by {name}]\n"));
        eventually("the group is gone", || !is_alive(pid));
    }
}

#[test]
fn a_command_that_handles_a_signal_gives_its_own_code() {
    let sandbox = sandbox();
    let brun = start(&sandbox, &format!("trap 'echo saved; exit 7' TERM; {FAMILY}"));
    pid_in(&sandbox, "pid");
    kill_process(Pid::from_child(&brun), Signal::TERM).unwrap();
    assert_eq!(Ran::from(brun.wait_with_output().unwrap()).exits(7).data(), "started\nsaved\n");
}

#[test]
fn killing_brun_leaves_no_orphan_and_the_run_can_be_read() {
    let sandbox = sandbox();
    let mut brun = start(&sandbox, FAMILY);
    let pid = pid_in(&sandbox, "pid");
    brun.kill().unwrap();
    assert_eq!(brun.wait_with_output().unwrap().stdout, b"");
    eventually("the group is gone", || !is_alive(pid));
    let list = sandbox.sh("brun --list");
    list.says(" killed (exit 137 ");
    let ran = sandbox.run(&["brun", "--attach", &list.out[..8]]);
    assert_eq!(ran.exits(137).all(), "started\n[exit 137: killed by SIGKILL]\n");
}

#[test]
fn killing_brun_ends_a_command_whose_reader_has_stalled() {
    let sandbox = sandbox();
    let mut command = sandbox.command("brun");
    command.args(["--no-limit", "-c", "seq 20000; echo $$ >pid; sh await never"]);
    let mut brun = command.stdout(Stdio::piped()).spawn().unwrap();
    let pid = pid_in(&sandbox, "pid");
    brun.kill().unwrap();
    eventually("the command is gone", || !is_alive(pid));
    brun.wait().unwrap();
}

#[test]
fn a_background_process_lives_on_and_its_output_reaches_the_log() {
    let sandbox = sandbox();
    let line = "(sh await go; echo later) & echo up";
    let page = sandbox.run(&["brun", "--json", "sh", "-c", line]).exits(0).json();
    assert_eq!((&page["rows"][0]["text"], &page["running"]), (&"up".into(), &false.into()));
    assert!(page["notes"][0].as_str().unwrap().contains("background"));
    sandbox.write("go", "");
    let log = page["log"].as_str().unwrap();
    eventually("the log has it", || std::fs::read(log).unwrap() == b"up\nlater\n");
}

#[test]
fn a_background_flood_does_not_hold_brun_and_can_be_stopped() {
    let sandbox = sandbox();
    let line = "while [ -e await ]; do echo tick; done & echo $! >pid";
    let page = sandbox.run(&["brun", "--json", "sh", "-c", line]).exits(0).json();
    let pid = pid_in(&sandbox, "pid");
    assert!(is_alive(pid));
    sandbox.run(&["brun", "--stop", page["id"].as_str().unwrap()]).exits(0);
    eventually("it is gone", || !is_alive(pid));
}
