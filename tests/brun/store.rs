//! The store: private, within its limits, and never in the way of a run.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{id_in, last_line, log_of, sandbox, seq, stored};
use crate::support::{Ran, Sandbox};

const MIB: u64 = 1 << 20;
const FAILING: &str = "brun -c 'seq 400000; exit 3'";

fn mode(path: impl AsRef<Path>) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o7777
}

/// Gives a file of the store a size, without filling it, and an age.
fn plant(sandbox: &Sandbox, name: &str, bytes: u64, hours: u64) {
    fs::create_dir_all(sandbox.store()).unwrap();
    let file = File::options().create(true).append(true).open(sandbox.store().join(name)).unwrap();
    file.set_len(bytes.max(file.metadata().unwrap().len())).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
}

#[track_caller]
fn assert_unharmed_without_a_log(ran: &Ran, why: &str) {
    ran.exits(3).says("400000:400000").says("no log was saved").says(why);
    assert_eq!((ran.next_command(), last_line(ran)), (None, "[exit 3]"));
}

#[test]
fn the_folder_and_its_files_are_private_whatever_the_umask() {
    let sandbox = sandbox();
    let log = log_of(&sandbox.sh("umask 0; unset BOUNDED_STATE_DIR; TMPDIR=$PWD brun seq 9000"));
    let folder = sandbox.path(format!("bounded-{}", rustix::process::geteuid().as_raw()));
    assert_eq!(log.parent().unwrap(), folder);
    assert_eq!([mode(folder), mode(&log), mode(log.with_extension("run"))], [0o700, 0o600, 0o600]);
    assert_eq!(fs::read_to_string(log).unwrap(), seq(1, 9000));
}

#[test]
fn a_link_is_not_followed() {
    let sandbox = sandbox();
    sandbox.sh("mkdir target; ln -s target link");
    for folder in ["link", "link/"] {
        let ran = sandbox.sh(&format!("BOUNDED_STATE_DIR=$PWD/{folder} {FAILING}"));
        assert_unharmed_without_a_log(&ran, "link");
    }
    assert_eq!(fs::read_dir(sandbox.path("target")).unwrap().count(), 0);
}

#[test]
fn a_folder_that_is_another_users_or_unwritable_is_not_used() {
    let ran = sandbox().sh_unprivileged(&format!("BOUNDED_STATE_DIR=/usr {FAILING}"));
    assert_unharmed_without_a_log(&ran, "another user");
    let ran = sandbox().sh_unprivileged(&format!("mkdir -m 500 $BOUNDED_STATE_DIR; {FAILING}"));
    assert_unharmed_without_a_log(&ran, "Permission denied");
    let sandbox = sandbox();
    if sandbox.sh("mkdir -m 1777 theirs && chown 65533 theirs").code == 0 {
        let ran = sandbox.sh(&format!("BOUNDED_STATE_DIR=$PWD/theirs {FAILING}"));
        assert_unharmed_without_a_log(&ran, "another user");
    }
}

#[test]
fn a_shared_folder_keeps_its_permissions_and_gets_a_private_one_inside() {
    for shared in [0o755, 0o1777] {
        let sandbox = sandbox();
        sandbox.write("shared/notes.txt", "").sh(&format!("chmod {shared:o} shared"));
        let log = log_of(&sandbox.sh("BOUNDED_STATE_DIR=$PWD/shared brun seq 9000"));
        assert_eq!([mode(sandbox.path("shared")), mode(log.parent().unwrap())], [shared, 0o700]);
    }
}

#[test]
fn nothing_is_kept_of_what_was_shown_whole() {
    let sandbox = sandbox();
    // The second run ends only once it is in the store.
    let slow = "until ls $BOUNDED_STATE_DIR/*.run >/dev/null 2>&1; do sleep 0.05; done";
    for wait in [":", slow] {
        let ran = sandbox.run(&["brun", "-c", &format!("echo secret; {wait}")]);
        assert_eq!((ran.all().as_str(), stored(&sandbox).len()), ("secret\n[exit 0]\n", 0));
    }
}

#[test]
fn entries_older_than_a_week_are_pruned_and_other_files_never() {
    let sandbox = sandbox();
    sandbox.sh("mkdir -m 700 $BOUNDED_STATE_DIR");
    let files =
        [("0000000a.log", 169), ("0000000a.run", 169), ("0000000b.log", 167), ("a.log", 999)];
    files.iter().for_each(|&(name, hours)| plant(&sandbox, name, 10, hours));
    sandbox.sh("brun seq 9000");
    assert_eq!(files.map(|file| sandbox.store().join(file.0).exists()), [false, false, true, true]);
}

#[test]
fn only_as_many_of_the_oldest_go_as_the_size_limit_needs() {
    let sandbox = sandbox();
    let names = [1, 2, 3, 4, 5].map(|entry| format!("0000000{entry}.log"));
    for (name, hours) in names.iter().zip([5, 4, 3, 2, 1]) {
        plant(&sandbox, name, 240 * MIB, hours);
    }
    let log = log_of(&sandbox.sh("brun -c 'yes 0123456789 | head -c 40M'"));
    assert_eq!(fs::metadata(log).unwrap().len(), 40 * MIB);
    assert_eq!(
        names.map(|name| sandbox.store().join(name).exists()),
        [false, true, true, true, true]
    );
}

#[test]
fn a_live_run_is_never_pruned_and_others_make_do() {
    let sandbox = sandbox();
    let id = id_in(&sandbox.sh("brun --until ready -c 'echo ready; sh await never'"));
    plant(&sandbox, &format!("{id}.run"), 0, 999);
    plant(&sandbox, &format!("{id}.log"), 1024 * MIB, 999);
    let ran = sandbox.sh(FAILING);
    ran.exits(3).says("the log is full and lacks lines 1-");
    assert!(fs::read_to_string(log_of(&ran)).unwrap().ends_with("\n400000\n"));
    File::create(sandbox.store().join(format!("{id}.log"))).unwrap();
    sandbox.sh("brun --list").says(&format!("{id} running"));
    sandbox.run(&["brun", "--stop", &id]).exits(0);
}

#[test]
fn fifty_runs_at_once_keep_their_own_logs_and_codes() {
    let sandbox = sandbox();
    let run = r#"brun --json -c "seq $n 9000; echo >&3; cat <&4; exit $n" >$n.json"#;
    // Each waits for the gate to close, which it does once all have started.
    sandbox.sh(&format!(
        "mkfifo up gate; exec 3<>up 5<>gate 4<gate; for n in {{1..50}}; do {run} 5>&- & done
        head -50 <&3; exec 5>&-; wait"
    ));
    for n in 1..=50 {
        let page = sandbox.sh(&format!("cat {n}.json")).json();
        assert_eq!(page["exit_code"], n);
        assert!(fs::read_to_string(page["log"].as_str().unwrap()).unwrap() == seq(n, 9000));
    }
    assert_eq!(sandbox.sh("brun --list").out.matches(" ended ").count(), 50);
}

#[test]
fn a_full_disk_changes_neither_the_run_nor_its_code() {
    let sandbox = sandbox();
    for blocks in [0, 100, 2000] {
        let ran = sandbox.sh(&format!("ulimit -f {blocks}; {FAILING}"));
        assert_unharmed_without_a_log(&ran, "File too large");
    }
    assert!(!stored(&sandbox).iter().any(|name| name.ends_with(".log")));
    // A mount of the test's own, where the machine allows one.
    let mounted = |line: &str| {
        let line = format!("mkdir -p disk; mount -t tmpfs -o size=64k none disk && {line}");
        sandbox.run(&["unshare", "--map-root-user", "--mount", "sh", "-c", &line])
    };
    if sandbox.sh("command -v unshare").code == 0 && mounted("true").code == 0 {
        let ran = mounted(&format!("BOUNDED_STATE_DIR=$PWD/disk/store {FAILING}"));
        assert_unharmed_without_a_log(&ran, "No space left");
    }
}

#[test]
fn a_long_log_takes_no_more_of_the_disk_than_its_length() {
    let sandbox = sandbox();
    let log = fs::metadata(log_of(&sandbox.sh("brun seq -f %0999g 9000"))).unwrap();
    assert_eq!(log.len(), 9_000_000);
    assert!(log.blocks() * 512 < log.len() + MIB, "{}", log.blocks());
}

#[test]
fn a_log_past_256_mib_keeps_its_head_and_tail_and_admits_the_gap() {
    let sandbox = sandbox();
    let ran = sandbox.sh("brun -c 'seq -f %0999g 280000; echo 2 failed; exit 1'");
    ran.exits(1).bounded().says("; 280001 lines, 280000009 bytes]").says("280001:2 failed\n");
    let log = log_of(&ran);
    assert!((250 * MIB..=256 * MIB).contains(&fs::metadata(&log).unwrap().len()));
    let around = sandbox.sh(&format!("tail -c 3M {} | grep -B2 -A1 gap", log.display())).out;
    let [before, _, marker, after] = around.lines().collect::<Vec<_>>()[..] else {
        panic!("{around}")
    };
    let number = |line: &str| line.parse::<u64>().unwrap();
    let lacking = format!("lines {}-{}", number(before) + 1, number(after) - 1);
    assert!(marker.contains(&lacking), "{marker}");
    ran.says(&format!("lacks {lacking}"));
    assert_eq!(sandbox.sh(&format!("tail -1 {}", log.display())).out, "2 failed\n");
    let again = sandbox.run(&["brun", "--attach", log.file_stem().unwrap().to_str().unwrap()]);
    assert_eq!(again.exits(1).out, "[exit 1]\n");
}

#[test]
fn a_record_of_format_1_opens_and_a_later_format_is_refused() {
    let sandbox = sandbox();
    let log = sandbox.write("old.log", "seen\nnew\n").path("old.log");
    let record = format!(
        r#"{{"format":1,"command":"make check","started_ms":1700000000000,"log":{log:?}}}
{{"shown":[5,1]}}
{{"ending":{{"code":2,"signal":null,"timed_out":false,"killed":false,"duration_ms":1500}}}}
"#
    );
    sandbox.write(sandbox.store().join("0badcafe.run"), record);
    sandbox.write(sandbox.store().join("0000beef.run"), r#"{"format":2,"ending":"fine"}"#);
    assert_eq!(sandbox.sh("brun --list").out, "0badcafe ended (exit 2 after 1.5s) make check\n");
    let page = sandbox.sh("brun --json --attach 0badcafe").exits(2).json();
    assert_eq!(page["rows"], json!([{"line": 2, "text": "new"}]));
    sandbox.sh("brun --attach 0000beef").exits(125).says("later version");
}

#[test]
fn an_empty_or_relative_variable_counts_as_unset() {
    let sandbox = sandbox();
    for variables in ["BOUNDED_STATE_DIR= TMPDIR=", "BOUNDED_STATE_DIR=state TMPDIR=."] {
        let log = log_of(&sandbox.sh(&format!("{variables} brun seq 900")));
        assert!(log.starts_with("/tmp") && !log.starts_with(sandbox.path("")), "{log:?}");
        for file in [log.with_extension("run"), log] {
            fs::remove_file(file).unwrap();
        }
    }
    assert_eq!(sandbox.sh("ls").out, "await\n");
}

#[test]
fn a_damaged_record_is_called_so_and_gives_the_log() {
    let sandbox = sandbox();
    let log = log_of(&sandbox.sh("brun -c 'seq 900; exit 3'"));
    let id = log.file_stem().unwrap().to_str().unwrap();
    let record = fs::read(log.with_extension("run")).unwrap();
    for rest in [&record[..record.len() - 15], &record[..15], b"", b"\0\0\0\0"] {
        sandbox.write(log.with_extension("run"), rest);
        for flag in ["--attach", "--stop"] {
            let ran = sandbox.run(&["brun", flag, id]);
            ran.exits(125).says("is damaged").says(&format!("bread --plain {}", log.display()));
        }
        sandbox.sh("brun --list").says(&format!("{id} damaged "));
        let page = sandbox.run(&["brun", "--json", "--attach", id]).exits(125).json();
        assert_eq!(
            json!([page["exit_code"], page["running"], page["log"]]),
            json!([null, false, log])
        );
    }
    sandbox.write(log.with_extension("run"), [&record[..], b"{\"sho"].concat());
    sandbox.run(&["brun", "--attach", id]).exits(3).says("damaged");
}

/// The bytes that version 0.1.0 stored for `brun --until ready -c '…'`, but for the log's path.
const RELEASED: &str = r#"{"command":"echo ready; sleep 0.3; printf '\\033[31merror\\033[m: late\\n'; exit 4","format":1,"log":"LOG","started_ms":1798915729286}
{"shown":[6,1]}
{"ending":{"code":4,"duration_ms":316,"killed":false,"signal":null,"timed_out":false}}
"#;

#[test]
fn a_run_stored_by_the_first_release_lists_attaches_and_reads() {
    let sandbox = sandbox();
    let log = sandbox.store().join("5eed0001.log");
    sandbox.write(&log, "ready\n\x1b[31merror\x1b[m: late\n");
    sandbox.write(log.with_extension("run"), RELEASED.replace("LOG", log.to_str().unwrap()));
    sandbox.sh("brun --list").says("5eed0001 ended (exit 4 after 0.3s) echo ready; sleep 0.3; ");
    assert_eq!(sandbox.sh("brun --attach 5eed0001").exits(4).all(), "error: late\n[exit 4]\n");
    let tail = sandbox.sh("brun --attach 5eed0001 --tail 1");
    assert_eq!(tail.data(), "2:error: late\n");
    assert_eq!(sandbox.sh(&tail.next_command().unwrap()).out, "ready\nerror: late\n");
}
