//! The flags that shape the page.

use serde_json::json;

use crate::support::{Sandbox, numbers};

#[test]
fn the_cap_comes_from_its_flag_then_its_variable() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("BOUNDED_MAX_BYTES=600 bread big").within(600, 500).says("of 9000]");
    sandbox.sh("BOUNDED_MAX_LINES=10 bread big").within(7500, 10).says("of 9000]");
    let raised = sandbox.sh("BOUNDED_MAX_BYTES=600 bread --max-bytes 50000 --max-lines 9000 big");
    assert_eq!(raised.all(), numbers(1..=9000));
    sandbox.sh("bread --max-bytes 511 small").exits(2).says("512");
    sandbox.sh("BOUNDED_MAX_BYTES=lots bread small").exits(2).says("BOUNDED_MAX_BYTES");
}

#[test]
fn a_result_of_exactly_the_cap_is_whole() {
    let sandbox = Sandbox::new();
    let text = format!("{}\n", "x".repeat(14)).repeat(500);
    sandbox.write("f", &text);
    for command in ["bread f", "cat f | bread", "bread --strict f"] {
        assert_eq!(sandbox.sh(command).exits(0).all(), text);
    }
    sandbox.sh("echo >>f; bread f").bounded().says("of 501]");
}

#[test]
fn a_cap_of_too_few_lines_for_a_row_and_its_notices_is_an_error() {
    let sandbox = Sandbox::with_numbers();
    for lines in 1..4 {
        let ran = sandbox.sh(&format!("bread --max-lines {lines} big"));
        ran.exits(2).within(7500, lines).says("raise --max-lines");
    }
    assert_eq!(sandbox.sh("bread --max-lines 4 big").exits(0).within(7500, 4).data(), "1\n");
}

#[test]
fn no_limit_gives_everything_also_from_a_cursor() {
    let sandbox = Sandbox::with_numbers();
    assert_eq!(sandbox.sh("bread --no-limit big").exits(0).all(), numbers(1..=9000));
    assert_eq!(sandbox.sh("bread --no-limit --json big").json()["rows"][8999]["text"], "9000");
    let first = sandbox.sh("bread big");
    let rest = sandbox.sh(&(first.next_command().unwrap() + " --no-limit"));
    assert_eq!(first.data() + &rest.out, numbers(1..=9000));
}

#[test]
fn no_limit_streams() {
    let sandbox = Sandbox::new();
    // The writer ends only once the reader has seen its first line.
    let line = "mkfifo seen; (echo a; cat seen) | timeout 20 bread --no-limit | (head -1; : >seen)";
    assert_eq!(sandbox.sh(&format!("set -o pipefail; {line}")).exits(0).out, "a\n");
}

#[test]
fn stat_measures_the_whole_result() {
    let sandbox = Sandbox::with_numbers();
    assert_eq!(sandbox.sh("bread --stat big").exits(0).all(), "9000 rows, 43893 bytes\n");
    assert_eq!(sandbox.sh("bread --stat --match ^900 big").all(), "2 rows, 18 bytes\n");
    let object = sandbox.sh("cat big | bread --stat --json").json();
    assert_eq!((&object["total"], &object["bytes"]), (&json!(9000), &json!(43893)));
    assert_eq!(sandbox.sh("bread --stat absent").exits(2).out, "");
}

#[test]
fn strict_gives_all_or_nothing() {
    let sandbox = Sandbox::with_numbers();
    assert_eq!(sandbox.sh("bread --strict small").exits(0).all(), "1\n2\n3\n");
    for rest in ["big", "small big", "<big", "--match . big", "--errors big --max-lines 5"] {
        assert_eq!(
            sandbox.sh(&format!("bread --strict {rest}")).exits(3).says("--no-limit").out,
            ""
        );
    }
    assert_eq!(sandbox.sh("bread --strict --json big").exits(3).json()["rows"], json!([]));
}

#[test]
fn expect_refuses_a_smaller_total_with_both_numbers() {
    let sandbox = Sandbox::with_numbers();
    for flags in ["", "--no-limit", "--raw", "--stat", "--match ."] {
        let ran = sandbox.sh(&format!("bread --expect 5 {flags} small"));
        assert_eq!(ran.exits(3).says("--expect 5").says("3 rows").out, "");
    }
    sandbox.sh("bread --expect 3 small").exits(0);
    sandbox.pages("bread --expect 9000 big").iter().for_each(|page| _ = page.exits(0));
    sandbox.sh("bread --expect 5 absent").exits(2);
}

#[test]
fn a_timeout_shows_what_was_found() {
    let sandbox = Sandbox::new();
    for (flags, found) in
        [("", "a\n"), ("--match a", "1:a\n"), ("--tail 1", "a\n"), ("--no-limit", "a\n")]
    {
        // The shell itself holds the FIFO open, so its end never comes.
        let line = format!(
            "mkfifo p; exec 3<>p; echo a >&3; bread --timeout 300ms {flags} p; s=$?; rm p; exit $s"
        );
        assert_eq!(sandbox.sh(&line).exits(2).says("incomplete").out, found, "{flags}");
    }
}

#[test]
fn only_a_cut_pipe_is_saved() {
    let sandbox = Sandbox::with_numbers();
    let saved = || sandbox.store().read_dir().map_or(0, Iterator::count);
    sandbox.sh("seq 3 | bread; bread big; seq 900000 | bread --tail 1").exits(0);
    sandbox.sh("seq 900000 | bread --strict").exits(3);
    sandbox.sh("seq 900000 | bread --expect 900001").exits(3);
    let unsaved = sandbox.sh("seq 9000 | bread --no-log");
    assert_eq!(unsaved.exits(0).says("no log was saved").next_command(), None);
    assert_eq!(saved(), 0);
    sandbox.sh("seq 9000 | bread");
    assert_eq!(saved(), 1);
}

#[test]
fn json_has_the_keys_of_the_contract() {
    let sandbox = Sandbox::with_numbers();
    let whole = json!({"rows": [{"line": 2, "text": "2"}], "returned": 1, "total": 1, "total_exact": true,
        "complete": true, "next_cursor": null, "next": null, "narrow": [], "notes": []});
    assert_eq!(sandbox.sh("bread --json small:2-2").exits(0).json(), whole);
    let cut = sandbox.sh("bread --json big").exits(0).bounded().json();
    assert_eq!(cut["next"], json!(["bread", "--json", "big", "--cursor", cut["next_cursor"]]));
    assert_eq!(cut["narrow"], json!([["bread", "--json", "--summary", "big"]]));
}

#[test]
fn errors_are_json_too() {
    let sandbox = Sandbox::with_numbers();
    let long = "x".repeat(9000);
    for rest in [
        "--bogus",
        "--head",
        "--head x small",
        "--max-bytes 1",
        "absent",
        "small --cursor 1",
        "--raw --plain",
        &long,
    ] {
        let object = sandbox.sh(&format!("bread --json {rest}")).exits(2).bounded().json();
        assert!(object["errors"][0].is_string() && object["complete"] == false, "{object}");
    }
}

#[test]
fn a_flood_of_errors_is_capped_and_counted() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("bread absent{1..900} small").exits(2).bounded().says(" more)").says("1\n2\n3\n");
    sandbox.sh("bread --json --max-bytes 512 absent{1..900}").exits(2).within(512, 1).json();
}
