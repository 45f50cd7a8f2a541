mod detached;
mod faults;
mod pipelines;
mod properties;
mod redraws;
mod report;
mod roster;
mod secrets;
mod signals;
mod store;
mod terminal;
mod verdict;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::support::{Ran, Sandbox};

/// `sh await FILE` returns once FILE exists. It also does when a failed test's folder is removed,
/// so that no process stays behind.
const AWAIT: &str = r#"until [ -e "$1" ] || [ ! -e await ]; do sleep 0.05; done"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("await", AWAIT);
    sandbox
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < give_up, "still not so: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The process id that a command writes to `file`, once it has.
fn pid_in(sandbox: &Sandbox, file: &str) -> i32 {
    let read =
        || std::fs::read_to_string(sandbox.path(file)).ok()?.strip_suffix('\n')?.parse().ok();
    eventually("the process has started", || read().is_some());
    read().unwrap()
}

/// A zombie is not: where init does not reap, it stays for ever.
fn is_alive(pid: i32) -> bool {
    if cfg!(target_os = "linux") {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"));
        return stat.is_ok_and(|stat| !stat.contains(") Z "));
    }
    rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid).unwrap()).is_ok()
}

fn last_line(ran: &Ran) -> &str {
    ran.out.lines().last().unwrap_or_default()
}

/// The id in a `[running …]` line.
#[track_caller]
fn id_in(ran: &Ran) -> String {
    let all = ran.all();
    all.split_once("; id ").unwrap_or_else(|| panic!("no id in:\n{all}")).1[..8].to_owned()
}

/// The log that `[next]` reads.
#[track_caller]
fn log_of(ran: &Ran) -> PathBuf {
    let next = ran.next_command().unwrap_or_else(|| panic!("no [next] in:\n{}", ran.all()));
    next.rsplit(' ').next().unwrap().into()
}

/// The names in the store, sorted.
fn stored(sandbox: &Sandbox) -> Vec<String> {
    let files = std::fs::read_dir(sandbox.store()).into_iter().flatten();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// What `seq` prints.
fn seq(first: u64, last: u64) -> String {
    (first..=last).map(|number| format!("{number}\n")).collect()
}
