//! Pipes and sockets on stdin: slow, silent or endless.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use crate::support::{Ran, Sandbox};

#[test]
fn a_silent_pipe_gets_a_note_and_rows_come_as_they_arrive() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bsearch");
    command.arg("hit").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(note.contains("bsearch hit -") && note.contains("bsearch hit ."), "{note}");
    child.stdin.as_mut().unwrap().write_all(b"no\nhit\n").unwrap();
    let row = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(row, "hit");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_silent_socket_is_given_up() {
    let (_ours, theirs) = UnixStream::pair().unwrap();
    let sandbox = Sandbox::new();
    let output = sandbox
        .command("bsearch")
        .args(["--timeout=200ms", "hit"])
        .stdin(OwnedFd::from(theirs))
        .output();
    Ran::from(output.unwrap()).exits(2).says("silent socket").says("hit .");
}

#[test]
fn empty_stdin_is_explained_and_r_never_reads_it() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "hit\n").sh("true | bsearch hit").exits(1).says("bsearch hit .");
    assert_eq!(sandbox.sh("echo hit too | bsearch -r hit").out, "f:1:hit\n");
}

#[test]
fn an_endless_pipe_ends_once_the_answer_is_known() {
    let sandbox = Sandbox::new();
    for (flag, expected) in [("-m2", "y\ny\n"), ("-q", ""), ("-l", "(standard input)\n")] {
        let ran = sandbox.sh(&format!("yes | timeout 60 bsearch {flag} y"));
        assert_eq!(ran.exits(0).out, expected);
    }
    assert_eq!(sandbox.sh("yes | timeout 60 bsearch --no-limit y | head -1").all(), "y\n");
    let timed = sandbox.sh("yes | bsearch --no-log --timeout 100ms y");
    timed.bounded().exits(2).says("out of time");
}

#[test]
fn the_last_rows_of_a_long_pipe_have_their_true_line_numbers() {
    let sandbox = Sandbox::new();
    let first = sandbox.sh("seq 300000 | bsearch -n 7");
    let rest = sandbox.sh(&(first.next_command().unwrap() + " --no-limit"));
    assert_eq!(first.data() + &rest.out, sandbox.sh("seq 300000 | grep -n 7").out);
}

#[test]
fn patterns_from_a_pipe_serve_the_later_pages_too() {
    let sandbox = Sandbox::with_numbers();
    let whole = sandbox.sh("grep -n '7\\|11' big").out;
    for search in ["echo 7 | bsearch -f - -e 11 big", "cat big | bsearch -n -f <(echo 7; echo 11)"]
    {
        assert_eq!(sandbox.pages(search).iter().map(Ran::data).collect::<String>(), whole);
    }
}

#[test]
fn a_cursor_continues_the_walk_whatever_is_on_stdin() {
    let sandbox = Sandbox::new();
    let next = sandbox.sh("seq 600 >f; bsearch '[0-9]'").next_command().unwrap();
    sandbox.sh(&format!("echo 1 | {next}")).exits(0).says("f:600:600");
}

#[test]
fn a_named_pipe_that_is_silent_gets_a_note_too() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bsearch");
    command.args(["hit", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let note = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(note.contains("waiting for a pipe"), "{note}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_file_on_stdin_is_left_where_grep_leaves_it() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 30 >f");
    for flags in ["-m1 2", "-m2 5", "-m9 9", "7", "-v -m3 1", "-m0 1"] {
        let [ours, greps] = ["bsearch", "grep"]
            .map(|tool| sandbox.sh(&format!("{{ read first; {tool} {flags}; cat; }} <f")).out);
        assert_eq!(ours, greps, "{flags}");
    }
}
