//! Runs that outlast a call: `--wait`, `--until`, `--attach`, `--stop` and `--list`.

use std::process::Stdio;

use serde_json::json;

use super::{eventually, id_in, is_alive, last_line, pid_in, sandbox, seq};
use crate::support::{Ran, Sandbox, has};

fn until_ready(sandbox: &Sandbox, line: &str) -> String {
    id_in(sandbox.run(&["brun", "--until", "ready", "-c", line]).exits(0))
}

#[test]
fn wait_returns_75_while_the_command_runs_and_its_code_once_it_has_ended() {
    let sandbox = sandbox();
    let ran = sandbox.sh("brun --wait 50ms -c 'sh await go; exit 4'");
    assert!(last_line(ran.exits(75)).starts_with("[running "));
    let id = id_in(&ran);
    let page = sandbox.sh(&format!("brun --json --attach {id} --wait 0")).exits(75).json();
    assert_eq!(json!([page["id"], page["running"], page["exit_code"]]), json!([id, true, null]));
    sandbox.write("go", "").sh(&format!("brun --attach {id}")).exits(4);
    assert_eq!(sandbox.sh("brun --wait 99s -c 'echo a; exit 3'").exits(3).all(), "a\n[exit 3]\n");
}

#[test]
fn a_timeout_still_holds_after_the_call_has_returned() {
    let sandbox = sandbox();
    let id = id_in(&sandbox.sh("brun --wait 0 --timeout 2s sh await never"));
    sandbox.sh(&format!("brun --attach {id}")).exits(124).says("timed out");
}

#[test]
fn until_sees_a_coloured_line_that_has_no_newline() {
    let sandbox = sandbox();
    let line = r"printf 'port \033[1m80\033[0m open'; sh await go";
    let page = sandbox.run(&["brun", "--json", "--until", "80 open", "-c", line]).exits(0).json();
    assert_eq!(json!([page["rows"][0]["text"], page["running"]]), json!(["port 80 open", true]));
    sandbox.write("go", "").run(&["brun", "--attach", page["id"].as_str().unwrap()]).exits(0);
}

#[test]
fn until_sees_text_that_the_same_write_draws_over() {
    let sandbox = sandbox();
    for text in [r"ready\r20%%\r", r"a\nready\r\033[K> ", r"ready\033[2K", r"ready\b\b\b..."] {
        let line = format!("printf '{text}'; sh await never");
        let ran = sandbox.run(&["brun", "--timeout", "60s", "--until", "ready", "-c", &line]);
        sandbox.run(&["brun", "--stop", &id_in(ran.exits(0).says("[running"))]).exits(0);
    }
}

#[test]
fn a_match_that_comes_with_the_timeout_is_no_success() {
    let line = "trap 'echo ready; exit' TERM; while :; do sleep 0.1; done";
    sandbox().run(&["brun", "--timeout", "1s", "--until", "ready", "-c", line]).exits(124);
}

#[test]
fn no_repeated_pattern_or_line_is_dropped() {
    let sandbox = sandbox();
    sandbox.sh("brun --match ^3$ --match ^7$ seq 9").says("3:3\n").says("7:7\n");
    sandbox.sh("brun --match 3 --match 7 seq 9000").says("--match 3 --match 7");
    sandbox.sh("brun --until up --until ready echo up").exits(0);
    sandbox.sh("brun -c 'touch a' -c 'touch b'").exits(125).says("one line");
}

#[test]
fn until_names_its_line_where_the_output_is_cut() {
    let sandbox = sandbox();
    let ran = sandbox.sh("brun --until ready -c 'seq 9000; echo ready; sh await never'");
    ran.exits(0).bounded().says("--until matched line 9001: ready");
    sandbox.run(&["brun", "--stop", &id_in(&ran)]).exits(0);
}

#[test]
fn a_command_that_ends_before_until_matches_is_a_failure() {
    let sandbox = sandbox();
    assert_eq!(last_line(sandbox.sh("brun --until ready -c 'exit 8'").exits(8)), "[exit 8]");
    sandbox.sh("brun --until ready true").exits(1).says("ended with 0 before --until matched");
    sandbox.sh("brun --until ready printf ready").exits(0);
    let waiting = sandbox.sh("brun --until ready --wait 50ms sh await never");
    sandbox.run(&["brun", "--stop", &id_in(waiting.exits(75))]).exits(0);
}

#[test]
fn attach_shows_only_new_output_and_then_only_the_verdict() {
    let sandbox = sandbox();
    let line = "echo ready; sh await a; echo second; sh await b; printf last; exit 6";
    let attach = format!("brun --attach {}", until_ready(&sandbox, line));
    let second = sandbox.write("a", "").sh(&format!("{attach} --until second"));
    assert_eq!(second.exits(0).data(), "second\n");
    assert_eq!(sandbox.write("b", "").sh(&attach).exits(6).all(), "last\n[exit 6]\n");
    let again = sandbox.sh(&attach);
    assert_eq!(again.exits(6).says("no new output").out, "[exit 6]\n");
}

#[test]
fn a_cut_attach_numbers_and_pages_the_new_lines() {
    let sandbox = sandbox();
    let id = until_ready(&sandbox, "echo ready; sh await go; seq 2 900; exit 1");
    let ran = sandbox.write("go", "").run(&["brun", "--attach", &id]);
    ran.exits(1).says("; 899 lines, ").says("\n900:900\n");
    let pages = sandbox.pages(&ran.next_command().unwrap());
    assert_eq!(pages.iter().map(Ran::data).collect::<String>(), seq(2, 900));
}

#[test]
fn a_run_that_its_own_call_shows_whole_still_gives_others_its_verdict() {
    let sandbox = sandbox();
    let mut command = sandbox.command("brun");
    command.args(["-c", "echo one; sh await go; echo two; exit 5"]).stdout(Stdio::null());
    let mut first = command.spawn().unwrap();
    eventually("it is listed", || sandbox.sh("brun --list").out.contains("await"));
    let id = sandbox.sh("brun --list").out[..8].to_owned();
    let line = format!("brun --no-limit --attach {id} | {{ read -r _; touch go; cat; }}");
    assert_eq!(sandbox.sh(&line).out, "two\n[exit 5]\n");
    assert_eq!(first.wait().unwrap().code(), Some(5));
}

#[test]
fn stop_ends_the_group_and_gives_the_commands_verdict() {
    let sandbox = sandbox();
    let id = until_ready(&sandbox, "sh await never & echo $! >pid; echo ready; wait");
    let ran = sandbox.run(&["brun", "--stop", &id]);
    assert_eq!(ran.exits(0).out, "[exit 143: killed by SIGTERM]\n");
    assert!(!is_alive(pid_in(&sandbox, "pid")));
    let again = sandbox.run(&["brun", "--json", "--stop", &id]).exits(0).json();
    assert_eq!(json!([again["exit_code"], again["signal"]]), json!([143, "SIGTERM"]));
}

#[test]
fn a_stale_record_counts_as_killed_and_stopping_it_signals_nobody() {
    let sandbox = sandbox();
    let id =
        until_ready(&sandbox, "echo $PPID >keeper; echo $$ >pid; echo ready; exec sh await no");
    sandbox.sh("kill -KILL $(cat keeper)").exits(0);
    let pid = pid_in(&sandbox, "pid");
    eventually("the command has gone with its keeper", || !is_alive(pid));
    // A record holds no process id, so a reused one cannot be taken for the run's.
    let record = std::fs::read_to_string(sandbox.store().join(format!("{id}.run"))).unwrap();
    assert!(!record.split(|it: char| !it.is_alphanumeric()).any(|word| word == pid.to_string()));
    let bystander = until_ready(&sandbox, "echo ready; sh await go");
    sandbox.run(&["brun", "--stop", &id]).exits(0).says("[exit 137: killed by SIGKILL]");
    sandbox.sh("brun --list").says(&format!("{id} killed")).says(&format!("{bystander} running"));
    sandbox.write("go", "").run(&["brun", "--attach", &bystander]).exits(0);
}

#[test]
fn list_shows_each_run_once_with_its_state_and_command() {
    let sandbox = sandbox();
    sandbox.sh("brun --list").exits(0).says("no stored runs");
    sandbox.sh("for n in {1..20}; do brun sh -c \"seq 900; exit $n\"; done");
    let id = until_ready(&sandbox, "echo ready; sh await go");
    let pages = sandbox.pages("brun --list --max-bytes 512");
    let all: String = pages.iter().map(|page| page.within(512, 500).data()).collect();
    assert!(all.starts_with(&format!("{id} running (")) && all.lines().count() == 21, "{all}");
    for code in 1..=20 {
        let row = all.lines().find(|row| row.ends_with(&format!("sh -c 'seq 900; exit {code}'")));
        assert!(row.unwrap().contains(&format!(" ended (exit {code} after ")));
    }
    let row = &sandbox.sh("brun --list --json").json()["rows"][0];
    assert_eq!(
        json!([row["state"], row["command"]]),
        json!(["running", "echo ready; sh await go"])
    );
    sandbox.write("go", "").run(&["brun", "--attach", &id]).exits(0);
}

#[test]
fn match_and_tail_see_the_whole_log_and_until_only_what_is_new() {
    let sandbox = sandbox();
    let line = "echo error: early; echo ready; sh await go; echo late; exit 2";
    let attach = format!("brun --attach {}", until_ready(&sandbox, line));
    let waited = sandbox.sh(&format!("{attach} --match error --until ready --wait 0"));
    assert_eq!(waited.exits(75).data(), "1:error: early\n");
    sandbox.write("go", "").sh(&attach).exits(2);
    assert_eq!(sandbox.sh(&format!("{attach} --match error")).exits(2).data(), "1:error: early\n");
    assert_eq!(sandbox.sh(&format!("{attach} --tail 2")).exits(2).data(), "2:ready\n3:late\n");
}

#[test]
fn until_sees_what_python_prints() {
    let sandbox = sandbox();
    let kept = sandbox.sh("PYTHONUNBUFFERED= brun -c 'echo \"<$PYTHONUNBUFFERED>\"'");
    assert_eq!(kept.data(), "<>\n");
    let piped = "-c 'echo \"<$PYTHONUNBUFFERED>\" | cat'";
    assert_eq!(sandbox.sh(&format!("brun {piped}; brun --wait 1m {piped}")).data(), "<>\n<1>\n");
    if has("python3") {
        let program = "import time; print('ready'); time.sleep(60)";
        let ran = sandbox.run(&[
            "brun",
            "--until",
            "ready",
            "--timeout",
            "30s",
            "python3",
            "-c",
            program,
        ]);
        sandbox.run(&["brun", "--stop", &id_in(ran.exits(0))]).exits(0);
    }
}

#[test]
fn a_detached_run_holds_none_of_the_callers_descriptors() {
    let sandbox = sandbox();
    // `cat` ends only when the last writer of its pipe has gone.
    let line = "brun --until ready -c 'exec 9>&-; echo ready; sh await go' 9>&1 >report | cat";
    let ran = sandbox.sh(&format!("{line}; cat report"));
    sandbox.write("go", "").run(&["brun", "--attach", &id_in(&ran)]).exits(0);
}
