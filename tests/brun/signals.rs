//! Timeouts, signals to brun, and processes that the command leaves behind.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{eventually, id_in, is_alive, last_line, pid_in, sandbox};
use crate::support::{Ran, Sandbox};

/// A command with a second process in its group, which ignores INT as all background jobs do.
const FAMILY: &str = "echo started; sh await never & echo $! >pid; wait";

/// A command with a stubborn process in a group of its own, as `timeout` and test runners make.
const SCATTERED: &str = "echo $PPID >keeper; set -m; sh -c \"trap '' TERM; echo \\$\\$ >pid; echo ready; exec sh await never\" & wait";

/// Starts `argv` in a group of its own, with the signal that a test runner may have been told to ignore.
fn spawn(sandbox: &Sandbox, argv: &[&str]) -> Child {
    let mut command = sandbox.command(argv[0]);
    // SAFETY: the closure makes one system call.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command.args(&argv[1..]).process_group(0);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn start(sandbox: &Sandbox, line: &str) -> Child {
    spawn(sandbox, &["brun", "sh", "-c", line])
}

#[test]
fn descendants_in_other_groups_end_however_the_run_is_ended() {
    for way in ["timeout", "stop", "term", "kill front", "kill keeper", "kill detached keeper"] {
        let sandbox = sandbox();
        let flag = match way {
            "timeout" => "--timeout=2s",
            "stop" | "kill detached keeper" => "--until=ready",
            _ => "--no-log",
        };
        let mut brun = spawn(&sandbox, &["brun", flag, "-c", SCATTERED]);
        let (pid, front) = (pid_in(&sandbox, "pid"), Pid::from_child(&brun));
        let keeper = Pid::from_raw(pid_in(&sandbox, "keeper")).unwrap();
        match way {
            "term" => kill_process(front, Signal::TERM).unwrap(),
            "kill front" => brun.kill().unwrap(),
            "kill keeper" => kill_process(keeper, Signal::KILL).unwrap(),
            _ => {}
        }
        let output = brun.wait_with_output().unwrap();
        match way {
            "stop" => _ = sandbox.run(&["brun", "--stop", &id_in(&output.into())]).exits(0),
            "kill detached keeper" => kill_process(keeper, Signal::KILL).unwrap(),
            _ => {}
        }
        eventually(way, || !is_alive(pid));
    }
}

#[test]
fn a_daemon_that_left_the_session_lives_on() {
    let sandbox = sandbox();
    let daemon =
        "perl -MPOSIX -e 'setsid; exec @ARGV' sh -c 'echo $$ >pid; echo ready; sh await go'";
    let ran = sandbox.run(&["brun", "--until", "ready", "-c", &format!("{daemon} & wait")]);
    sandbox.run(&["brun", "--stop", &id_in(&ran)]).exits(0);
    assert!(is_alive(pid_in(&sandbox, "pid")));
    sandbox.write("go", "");
}

#[test]
fn ctrl_c_stops_the_script_that_called_brun() {
    let sandbox = sandbox();
    let script = "for n in 1 2; do brun sh -c 'echo $$ >pid; exec sh await go'; touch go; done";
    let shell = spawn(&sandbox, &["bash", "-c", script]);
    let pid = pid_in(&sandbox, "pid");
    rustix::process::kill_process_group(Pid::from_child(&shell), Signal::INT).unwrap();
    let output = shell.wait_with_output().unwrap();
    assert_eq!(output.stdout, b"[exit 130: killed by SIGINT]\n");
    assert_eq!((output.status.signal(), is_alive(pid)), (Some(libc::SIGINT), false));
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
        let Output { status, stdout, .. } = brun.wait_with_output().unwrap();
        assert_eq!(status.code().or(status.signal().map(|signal| 128 + signal)), Some(code));
        assert_eq!(stdout, format!("started\n[exit {code}: killed by {name}]\n").as_bytes());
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
