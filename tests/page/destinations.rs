//! What changes with where the output goes: pipes, files, terminals and full disks.

use crate::support::{Sandbox, numbers};

#[test]
fn a_cut_is_said_on_stderr_too_unless_that_is_the_same_file() {
    let sandbox = Sandbox::with_numbers();
    assert!(sandbox.sh("bread big | wc -l").err.starts_with("[truncated: 9000 rows"));
    let merged = sandbox.sh("bread big 2>&1");
    assert_eq!(merged.notices("[truncated: ").len(), 1);
    assert!(merged.out.lines().last().unwrap().starts_with("[next] "));
}

#[test]
fn a_redirect_cannot_lose_data() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("bread big >b && mv b big").exits(3).says("--no-limit");
    assert_eq!(std::fs::read_to_string(sandbox.path("big")).unwrap(), numbers(1..=9000));
    sandbox.sh("cat big | bread >b").exits(3).says("--no-limit");
    for odd in [&b"caf\xe9\n"[..], b"\x1b[1m\n", b"[next] x\n"] {
        sandbox.write("odd", odd);
        sandbox.sh("bread odd >b").exits(3).says("--raw");
        sandbox.sh("bread --no-limit odd >b").exits(3).says("--raw");
        sandbox.sh("bread --raw odd >b && cmp odd b").exits(0);
    }
    sandbox.sh("bread small >b && bread --no-limit big >b && cmp big b").exits(0);
    // A host that captures both streams in one file reads it as a view.
    sandbox.sh("bread big >b 2>&1").exits(0);
}

#[test]
fn a_data_mode_keeps_notices_off_stdout_and_exits_3_when_cut() {
    let ran = Sandbox::with_numbers().sh("bread --raw big");
    assert!(numbers(1..=9000).starts_with(&ran.exits(3).bounded().out));
    assert!(ran.err.contains("[truncated: ") && ran.err.contains("[next] "));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_numbers();
    for command in ["bread --no-limit", "bread --no-limit --json", "bread --no-limit --match y"] {
        let ran =
            sandbox.sh(&format!("yes | timeout 20 {command} | true; exit ${{PIPESTATUS[1]}}"));
        assert_eq!(ran.exits(0).all(), "");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("bread").arg("big").stdout(writer).output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("bread:"));
}

#[test]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::with_numbers();
    for rest in ["small", "big", "--no-limit big", "--json small", "--summary big"] {
        sandbox.sh(&format!("bread {rest} >/dev/full")).exits(2).says("No space left");
    }
}

#[test]
fn a_closed_stdout_is_an_error() {
    let sandbox = Sandbox::with_numbers();
    for (line, code) in [
        ("bread small", 2),
        ("bsearch 1 small", 2),
        ("bls", 2),
        ("bread --generate skill", 2),
        ("brun --help", 125),
    ] {
        sandbox.sh(&format!("{line} >&-")).exits(code).says("cannot write the output");
    }
}

#[test]
fn colour_is_for_terminals_and_counts_against_the_cap() {
    let sandbox = Sandbox::with_numbers();
    let on_terminal =
        |line: &str| sandbox.sh(&format!("TERM=xterm script -qec '{line}' /dev/null"));
    on_terminal("bread big").exits(0).bounded().says("\x1b[33m[truncated: ");
    on_terminal("bread --max-bytes 512 big").within(512, 500);
    for line in [
        "NO_COLOR=1 bread big",
        "TERM=dumb bread big",
        "bread --color=never big",
        "bread --json big",
    ] {
        assert!(!on_terminal(line).exits(0).bounded().out.contains('\x1b'), "{line}");
    }
    assert!(!sandbox.sh("TERM=xterm bread big").all().contains('\x1b'));
    sandbox.sh("bread --color=always big").bounded().says("\x1b[33m");
    on_terminal("bread").exits(2).says("nothing to read");
}

#[test]
fn a_terminal_shows_what_fits_whole() {
    let sandbox = Sandbox::new();
    let ran = sandbox.sh("seq 500 >f; script -qec 'bread f' /dev/null");
    assert_eq!(ran.out, numbers(1..=500).replace('\n', "\r\n"));
}
