//! The first page of too many matches answers the likely question.

use crate::support::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in 0..60 {
        let folder = if file % 3 == 0 { "app" } else { "drivers" };
        sandbox.write(format!("{folder}/u{file}.c"), "\tp = grab(8);\n".repeat(10));
    }
    sandbox.write("tests/fake.c", "void *grab(int size)\n{\n}\n");
    sandbox.write("zone/pool.c", "\nvoid *grab(int size)\n{\n}\n");
    sandbox
}

#[test]
fn it_gives_totals_definitions_and_places() {
    let sandbox = project();
    let page = sandbox.sh("bsearch -w grab");
    assert_eq!(
        page.bounded().exits(0).notices("[summary] ")[..5],
        [
            "602 matching lines in 62 files",
            "likely definitions (a guess):",
            "zone/pool.c:2:void *grab(int size)",
            "tests/fake.c:1:void *grab(int size)",
            "most in folders: drivers/ 400, app/ 200, tests/ 1, zone/ 1",
        ]
    );
    let narrower = page.notices("[narrow] ");
    assert!(!narrower.is_empty());
    for command in narrower {
        let rows = sandbox.sh(&format!("{command} --no-limit")).exits(0).out.lines().count();
        assert!(rows < 602, "{command}");
    }
    assert!(sandbox.sh(&page.next_command().unwrap()).notices("[summary] ").is_empty());
}

#[test]
fn the_summary_takes_at_most_a_third_of_the_cap() {
    let sandbox = project();
    for cap in (512..1500).step_by(61) {
        let page = sandbox.sh(&format!("bsearch -w grab --max-bytes {cap}"));
        let summary = page.out.split_inclusive('\n').filter(|line| line.starts_with("[summary]"));
        let size: usize = summary.map(str::len).sum();
        assert!((1..=cap / 3).contains(&size), "{}", page.within(cap, 500).out);
    }
}

#[test]
fn a_long_line_shows_a_window_that_bread_can_widen() {
    let sandbox = Sandbox::new();
    sandbox.write("min.js", format!("{0}needle{0}needle\n", "0".repeat(450_000)));
    let page = sandbox.sh("bsearch needle .");
    assert_eq!(page.bounded().exits(0).data().matches("needle").count(), 2);
    assert_eq!(page.data().lines().count(), 1);
    let bread = page.notices("[narrow] ").pop().unwrap();
    sandbox.sh(&bread).exits(0).says("0needle0");
}

#[test]
fn a_cut_list_for_a_program_fails_loudly() {
    let ran = project().sh("bsearch -l grab --max-bytes 512");
    assert_eq!(ran.exits(3).says("of 62 files").out, ran.data());
}
