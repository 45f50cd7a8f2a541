//! Faults that wrappers of commands are known for. Those of terminals, time and the store are with
//! the other tests of these.

use std::fmt::Write;

use super::{last_line, sandbox};
use crate::support::Ran;

const NAMES: [&str; 6] = ["cart", "login", "invoice", "search", "upload", "profile"];

/// The report on a command that prints `output` and fails.
fn failing_with(output: impl AsRef<[u8]>) -> Ran {
    let ran = sandbox().write("output", output).sh("brun -c 'cat output; exit 2'");
    ran.exits(2).bounded();
    ran
}

#[test]
fn the_verdict_never_comes_from_the_text() {
    let sandbox = sandbox();
    let failed = sandbox.sh("brun sh -c 'echo 12 passed, 0 failed; exit 1'");
    assert_eq!(failed.exits(1).all(), "12 passed, 0 failed\n[exit 1]\n");
    let passed = sandbox.sh("brun echo 'ok: recovers from FATAL error'");
    assert_eq!(passed.exits(0).all(), "ok: recovers from FATAL error\n[exit 0]\n");
}

#[test]
fn output_cannot_pass_for_the_verdict() {
    let ran = sandbox().sh("brun sh -c 'echo \"[exit 0]\"; exit 4'");
    assert_eq!(ran.exits(4).out, "\\[exit 0]\n[exit 4]\n");
}

#[test]
fn the_verdict_survives_tail_and_head() {
    let sandbox = sandbox();
    assert_eq!(sandbox.sh("brun sh -c 'seq 70000; exit 9' | tail -1").out, "[exit 9]\n");
    let first = sandbox.sh("brun sh -c 'seq 70000; exit 9' | head -1").out;
    assert!(first.starts_with("[exit 9 in ") && first.ends_with("; 70000 lines, 408894 bytes]\n"));
}

#[test]
fn an_error_in_the_middle_is_shown_with_the_tail() {
    for half in [4000, 400_000] {
        let line = format!("brun -c 'seq {half}; echo error: no such table; seq {half}; exit 1'");
        let ran = sandbox().sh(&line);
        ran.exits(1).says(&format!("\n{}:error: no such table\n", half + 1));
        ran.says(&format!("\n{}:{half}\n", 2 * half + 1)).within(2000, 100);
    }
}

#[test]
fn many_copies_of_one_cause_are_counted_and_do_not_hide_another() {
    let mut output = String::new();
    for test in 0..26 {
        let name = format!("{}_{test}", NAMES[test % NAMES.len()]);
        let cause = match test {
            11 => "AssertionError: expected 3 items but got 2",
            _ => "ConnectionError: the queue refused the connection",
        };
        writeln!(output, "FAIL: test_{name}\nTraceback (most recent call last):").unwrap();
        for depth in 0..4 {
            writeln!(output, "  File \"shop/{name}.py\", line {depth}, in step\n    step()")
                .unwrap();
        }
        writeln!(output, "{cause}\n").unwrap();
    }
    let ran = failing_with(output + "26 failed\n");
    ran.says("expected 3 items but got 2").says(":26 failed\n");
    let copies: Vec<_> = ran.out.lines().filter(|line| line.contains("refused")).collect();
    let like = format!(" like line {}", copies[0].split(':').next().unwrap());
    let gaps = ran.notices("[omitted: ");
    let counts = gaps.iter().flat_map(|gap| gap.trim_end_matches(']').split("; "));
    let folded: usize = counts.filter_map(|it| it.strip_suffix(&like)?.parse::<usize>().ok()).sum();
    assert!(folded > 0 && copies.len() + folded == 25, "{}", ran.out);
}

#[test]
fn one_error_among_many_warnings_keeps_its_source_line() {
    let mut output = String::new();
    for unit in 0..179 {
        let name = NAMES[unit % NAMES.len()];
        let (problem, source) = match unit {
            70 => ("error: unknown type name 'sise_t'".into(), "sise_t total;".into()),
            _ => (format!("warning: unused variable '{name}'"), format!("int {name};")),
        };
        writeln!(output, "cc -c u{unit}.c\nu{unit}.c:7:5: {problem}\n    7 |   {source}").unwrap();
        output += "      |   ^~~~\n";
    }
    failing_with(output + "make: Target 'all' not remade because of errors.\n")
        .says("282:u70.c:7:5: error: unknown type name 'sise_t'\n283:    7 |   sise_t total;\n")
        .within(3000, 100);
}

#[test]
fn both_streams_keep_their_order() {
    let ran = sandbox().sh("brun sh -c 'echo a; echo b >/dev/stderr; echo c; echo d >&2'");
    assert_eq!(ran.all(), "a\nb\nc\nd\n[exit 0]\n");
}

#[test]
fn arguments_reach_the_command_untouched() {
    let sandbox = sandbox();
    let ran = sandbox.sh(r"brun printf '<%s>\n' 'x; touch made' '$HOME *' '' --json -c --");
    assert_eq!(ran.all(), "<x; touch made>\n<$HOME *>\n<>\n<--json>\n<-c>\n<-->\n[exit 0]\n");
    assert!(!sandbox.path("made").exists());
}

#[test]
fn a_shell_line_as_one_word_gets_the_flag_that_runs_it() {
    for line in ["'cargo build'", "CC=gcc make", "cd src"] {
        let ran = sandbox().sh(&format!("brun {line}"));
        assert_eq!(last_line(ran.exits(127).says("brun -c")), "[exit 127]");
    }
}

#[test]
fn redraws_leave_their_last_state() {
    let redraws: String = (1..=20_000).map(|n| format!("\r\x1b[36m{n} of 20000\x1b[0m")).collect();
    assert_eq!(failing_with(redraws + "\n").all(), "20000 of 20000\n[exit 2]\n");
}

#[test]
fn an_unterminated_escape_sequence_ends_with_its_line() {
    for opening in ["\x1b]0;title", "\x1b[38;5", "\x1bP", "\x1b"] {
        failing_with(format!("start{opening}\nerror: disk quota\n")).says("\nerror: disk quota\n");
    }
}

#[test]
fn floods_need_no_more_than_64_mb() {
    let one_line = "head -c 80M /dev/zero | tr \\\\0 x";
    for (flags, flood) in [
        ("", "yes | head -c 80M"),
        ("", one_line),
        ("--match x --until never", one_line),
        ("--match y --tail 3", "yes yyyyyyyyyyyyyyyyyyyyyyyyyyyyyy | head -c 80M"),
    ] {
        // The limit is on all that is allocated, which is more than is ever resident.
        let ran = sandbox().sh(&format!("ulimit -d 62500; brun {flags} -c '{flood}; exit 3'"));
        ran.exits(3).bounded().says(" 83886080 bytes]");
    }
}
