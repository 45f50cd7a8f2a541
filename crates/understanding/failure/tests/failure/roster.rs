//! Which lines name a failure, and that they get a report's room first.

use bounded_failure::Focus;

use crate::report::{Report, digest, repeat, word};

/// The first line and the count of each entry.
fn roster(log: &str) -> Vec<(u64, u64)> {
    let evidence = digest(log.as_bytes(), 50_000);
    evidence.roster().entries().iter().map(|entry| (entry.line, entry.count)).collect()
}

fn routine(lines: usize) -> String {
    repeat(0..lines, |n| format!("handled request {n} in {} ms\n", n % 97))
}

#[test]
fn verdicts_errors_and_crashes_are_in_the_roster() {
    for line in [
        "CartTest > empty cart FAILED",
        "- should add up *** FAILED ***",
        "test 17 failed",
        "test build ... FAILED",
        "FAIL: test_result",
        "a FAILED",
        "FAILED tests/a.py::test_x - assert 1 == 2",
        "ERROR: test_x (a.B.test_x)",
        "--- FAIL: TestSum (0.00s)",
        "[  FAILED  ] Sum.Empty (0 ms)",
        "3/9 Test #3: sums ......***Timeout   1.01 sec",
        "  3 - sums (Failed)",
        "  Failed Shop.Tests.Sums [3 ms]",
        "(fail) cart > adds [0.31ms]",
        "not ok 3 - passes the value on",
        "  ✕ is ok with 0 errors (3 ms)",
        "  ● Cart › adds",
        " × cart > skips done items 3ms",
        "  1) Cart adds",
        "web:test:   1) Cart adds",
        "#9 1.234   ● Cart › adds",
        "warn on 3 failed attempts ... FAILED (2ms)",
        "warning is shown   | FAIL |",
        "  run \"adds\"... fail",
        "00:01 +3 -1: cart adds [E]",
        "  [-] cart adds 9ms",
        "sh: 1: tsc: not found",
        "Terminated",
        "[sums] FAILED (3 ms)",
        "sums | FAILED",
        "[sums] failed: got 4",
        "web1 | FAILED! => {}",
        "failed adds (12ms)",
        "Test Case 'Sums.testEmpty' failed (0.1 seconds)",
        "a.c:3:1: error: expected ';'",
        "a.ts(3,1): error TS2304: Cannot find name 'b'.",
        "./a.go:3:2: \"fmt\" imported and not used",
        "e: file:///a.kt:3:1 Unresolved reference: b",
        "[ERROR] /a/B.java:[3,1] cannot find symbol",
        "a.c:(.text+0x5): undefined reference to `b'",
        "thread 'main' panicked at src/a.rs:4:5:",
        "KeyError: 0",
        "sh: line 1: 77 Segmentation fault ./a.out",
        "worker: out of memory",
    ] {
        assert_eq!(roster(&format!("start\n{line}\nend\n")), [(2, 1)], "{line}");
    }
}

#[test]
fn passes_totals_warnings_and_source_are_not() {
    for line in [
        "test reports_an_error ... ok",
        "  ✓ prints Error: not found",
        "ok 4 - the upload failed",
        "not ok 5 - later # TODO",
        "tests/a.py::test_x[ERROR] PASSED [ 10%]",
        "test result: FAILED. 3 passed; 2 failed",
        "Tests run: 4, Failures: 0, Errors: 0",
        "=== FAILURES ===",
        "a.c:3:1: warning: call failed to inline",
        "a.c:3:1: note: declared here",
        "cc -Werror -c error.c",
        "    raise ValueError('no')",
        "  12 |   panic!(\"error: x\");",
        "    at fail (a.js:3:1)",
    ] {
        assert_eq!(roster(&format!("start\n{line}\nend\n")), [], "{line}");
    }
}

#[test]
fn names_and_places_make_lines_distinct_and_times_do_not() {
    assert_eq!(roster("FAIL case_1\nFAIL case_2\nFAIL case_1 (3 ms)\n"), [(1, 2), (2, 1)]);
    assert_eq!(roster("10:00:00 error: full\n10:00:07 error: full\n"), [(1, 2)]);
    assert_eq!(roster("db | 10:00:00 error: full\ndb | 10:00:07 error: full\n"), [(1, 2)]);
    assert_eq!(roster("error: bad\n --> a.rs:1:1\nerror: bad\n --> a.rs:2:1\n").len(), 2);
    assert_eq!(roster("/a.js\n  1:1  error  bad\n\n/b.js\n  1:1  error  bad\n").len(), 2);
    assert_eq!(roster("Cart > adds FAILED\n    AssertionError: 0 is not 1\n").len(), 1);
}

#[test]
fn a_job_or_a_time_in_a_name_makes_tests_distinct() {
    assert_eq!(roster("web:test:   ● adds\napi:test:   ● adds\n").len(), 2);
    assert_eq!(roster("t.py::parse[01:15:00] FAILED\nt.py::parse[02:15:00] FAILED\n").len(), 2);
}

#[test]
fn errors_whose_places_have_lines_of_their_own_are_distinct_and_shown_there() {
    for form in [
        "✘ [ERROR] Could not resolve\n\n    NAME.js:1:23:\n      1 │ import x\n\n",
        "    error: undefined x\n    │\n  3 │  x\n    │\n    └─ NAME.ex:3:5: A.f/0\n\n",
        "╷\n│ Error: Unsupported\n│\n│   on NAME.tf line 3, in a:\n╵\n",
        "  x lint(eq): Expected ===\n   ,-[NAME.ts:2:9]\n 2 | a == 1\n\n",
        "NAME.f90:3:5:\n\n    3 |  x = y\n      |     1\nError: no type\n",
        "File \"NAME.ml\", line 3, characters 4-9:\n3 | foo\n    ^^^\nError: Unbound value\n",
        "./NAME.tsx\n3:5  Error: never used\n\n",
    ] {
        let log = repeat(0..20, |n| routine(1000) + &form.replace("NAME", &format!("part{n}")));
        assert_eq!(roster(&log).len(), 20, "{form}");
        let report = Report::of(&log, Focus::Failure, 7200);
        assert!((0..20).all(|n| report.text.contains(&format!("part{n}."))), "{}", report.text);
    }
}

#[test]
fn expected_errors_do_not_bury_a_rare_line() {
    let steps = |n| repeat(0..150, |step| format!("> Task :{}:step{step} UP-TO-DATE\n", word(n)));
    let passing = |numbers| repeat(numbers, |n| steps(n) + &format!("Error: no {}\n", word(n)));
    let rare = "would reformat src/a.py\n";
    let log = [&passing(0..10), &steps(0), rare, &passing(10..20)].concat();
    Report::of(&log, Focus::Failure, 7200).assert_shows(rare);
}

#[test]
fn every_test_that_fails_in_the_same_way_is_named() {
    let frames = repeat(0..60, |n| format!("    at org.junit.Runner.{}(R.java:9)\n", word(n)));
    let log = repeat(0..40, |n| format!("case_{n} FAILED\n  AssertionError: no\n{frames}"));
    let report = Report::of(&log, Focus::Failure, 7200);
    report.assert_shows(&repeat(0..40, |n| format!("case_{n} FAILED\n")));
    report.assert_shows("  AssertionError: no");
}

#[test]
fn too_many_failures_give_the_first_names_and_each_cause() {
    let cause = |n| if n == 150 { "OSError: disk full" } else { "KeyError: 'user'" };
    let log = repeat(0..200, |n| {
        let trace = "Traceback (most recent call last):\n  File \"a.py\", line 3, in f";
        format!("FAIL: test_{n} (shop.Cart.test_{n})\n{trace}\n{}\n\n", cause(n))
    });
    assert_eq!(roster(&log).len(), 202);
    let report = Report::of(&log, Focus::Failure, 7200);
    report.assert_shows(&repeat(0..10, |n| format!("FAIL: test_{n} (shop.Cart.test_{n})\n")));
    report.assert_shows("OSError: disk full\nKeyError: 'user'");
}

#[test]
fn expected_errors_do_not_bury_the_real_one() {
    let passing = |numbers| {
        repeat(numbers, |n| format!("ERROR could not parse {}\ntest {} ... ok\n", word(n), word(n)))
    };
    let real = "test sums ... FAILED\n    expected 4, got 5\n";
    let log = [&passing(0..300), real, &passing(300..900)].concat();
    Report::of(&log, Focus::Failure, 7200).assert_shows(real);
}

#[test]
fn a_rare_line_is_found_without_any_known_word() {
    let rare = "worker 3 gave up on the queue\n";
    let report =
        Report::of(&[&routine(40_000), rare, &routine(40_000)].concat(), Focus::Failure, 7200);
    report.assert_shows(rare);
    assert!(report.text.len() < 1500, "{}", report.text);
}

#[test]
fn failures_in_the_middle_of_long_output_are_all_shown() {
    let failure = |n| format!("./a.go:{}:2: declared and not used\nFAIL case_{n}\n", n + 1);
    let log = repeat(0..30, |n| routine(2500) + &failure(n));
    assert_eq!(roster(&log).len(), 60);
    Report::of(&log, Focus::Failure, 7200).assert_shows(&repeat(0..30, failure));
}

#[test]
fn one_failure_takes_no_more_room_under_a_higher_cap() {
    let chatter = repeat(0..3000, |n| format!("{} a.c:{n} {}\n", word(n), word(n * 7)));
    let log = [&chatter, "FAIL sums\n  expected 4, got 5\n", &chatter].concat();
    let report = |bytes| Report::of(&log, Focus::Failure, bytes).text;
    assert_eq!(report(27_700), report(7200));
}

#[test]
fn a_flood_makes_the_roster_incomplete_but_hides_no_failed_test() {
    let flood = |numbers| repeat(numbers, |n| format!("error: lost packet {n}\n"));
    let log = [&flood(0..70_000), "sums FAILED\n", &flood(70_000..130_000)].concat();
    assert!(digest(log.as_bytes(), 50_000).roster().incomplete_from().is_some());
    Report::of(&log, Focus::Failure, 7200).assert_shows("sums FAILED");
}
