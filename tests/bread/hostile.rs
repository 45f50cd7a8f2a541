//! Input that is made to exhaust memory or time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::support::{Ran, Sandbox};

/// Runs `line` with 64 MB of data memory for each process, and a generous guard against a hang.
fn confined(sandbox: &Sandbox, line: &str) -> Ran {
    let line = format!("ulimit -d 64000 -v 1000000; export BOUNDED_THREADS=2; {line}");
    let ran = sandbox.run(&["timeout", "120", "bash", "-c", &line]);
    ran.bounded();
    ran
}

#[test]
fn an_endless_pipe_ends_at_the_log_limit() {
    let sandbox = Sandbox::new();
    confined(&sandbox, "yes | bread").exits(2).says("at least");
    let saved =
        sandbox.store().read_dir().unwrap().map(|log| log.unwrap().metadata().unwrap().len());
    assert!(saved.sum::<u64>() <= 256 << 20);
}

#[test]
fn the_log_limit_does_not_bound_what_is_tailed() {
    let line = "(yes | head -c 300000000; seq 1000) | bread --tail 1000";
    let sandbox = Sandbox::new();
    let first = confined(&sandbox, line);
    let rest: String =
        sandbox.pages(&first.exits(0).next_command().unwrap()).iter().map(Ran::data).collect();
    assert_eq!(first.data() + &rest, crate::support::numbers(1..=1000));
}

#[test]
fn one_line_of_a_gigabyte_takes_little_memory() {
    let sandbox = Sandbox::new();
    // Sparse, past the bytes that decide whether it is binary.
    sandbox.write("f", "x".repeat(9000)).sh("truncate -s 1G f");
    confined(&sandbox, "bread f").exits(0).says("of 1073741824");
    sandbox.sh("truncate -s 100M f");
    confined(&sandbox, "bread --tail 1 f").exits(0);
    confined(&sandbox, "cat f | bread --no-log").exits(0);
    confined(&sandbox, "cat f | bread --tail 1").exits(0);
    confined(&sandbox, "bread --raw --no-limit f | wc -c").says("104857600");
    confined(&sandbox, "bread --match x f").exits(2).says("16 MiB");
    confined(&sandbox, "bread --summary f").exits(0);
    confined(&sandbox, "bread --errors f").exits(0);
}

#[test]
fn a_compression_bomb_runs_out_of_time_and_not_of_memory() {
    let sandbox = Sandbox::new();
    // Members follow each other, so each doubling doubles the content: 16 TB in the end.
    sandbox
        .sh("yes | head -c 64M | zstd >f; for i in {1..12}; do cat f f >g; mv g f; done")
        .exits(0);
    for rest in ["", "--tail 1", "--summary", "--match n", "--errors", "--stat"] {
        confined(&sandbox, &format!("bread --timeout 200ms {rest} f")).exits(2).says("out of time");
    }
}

#[test]
fn deep_nesting_is_refused_or_flattened() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.json", "[".repeat(100_000) + &"]".repeat(100_000))
        .write("o.json", r#"{"a":"#.repeat(100_000))
        .write("f.html", "<div><ul><li><blockquote>".repeat(25_000) + "deep")
        .write("f.c", "void f() ".to_owned() + &"{".repeat(100_000));
    for view in ["--summary", "--path .", "--match a", "--fields a"] {
        for file in ["a.json", "o.json"] {
            confined(&sandbox, &format!("bread {view} {file}")).exits(2).says("1000");
        }
    }
    confined(&sandbox, "bread --text f.html").exits(0).says("deep");
    confined(&sandbox, "bread --summary f.c").exits(2).says("nest");
}

#[test]
fn an_exploding_regex_is_answered_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "a".repeat(50_000) + "!\n");
    confined(&sandbox, "bread --match '^(a+)+$' f").exits(1);
    let huge = "ulimit -v 1000000; timeout 120 bread --match '((a{1000}){1000}){1000}' f";
    sandbox.sh(huge).exits(2).bounded();
}

#[test]
fn a_file_may_shrink_or_grow_while_it_is_read() {
    for (length, code) in [(10, 2), (30_000_000, 0)] {
        for view in [&["--raw"][..], &["-n"], &["--match", "."]] {
            let sandbox = Sandbox::new();
            sandbox.sh("seq 3000000 >f");
            let mut command = sandbox.command("bread");
            command
                .args(["--no-limit", "f"])
                .args(view)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let mut child = command.spawn().unwrap();
            // The file is larger than the pipe and what is read ahead, so bread is still in the middle of it.
            let mut out = BufReader::new(child.stdout.take().unwrap());
            out.fill_buf().unwrap();
            File::options().write(true).open(sandbox.path("f")).unwrap().set_len(length).unwrap();
            let mut text = String::new();
            out.read_to_string(&mut text).unwrap();
            let ran = Ran::from(child.wait_with_output().unwrap());
            assert_eq!(ran.exits(code).err.contains("shrank"), code == 2);
            assert_eq!(text.ends_with("3000000\n"), code == 0);
        }
    }
}
