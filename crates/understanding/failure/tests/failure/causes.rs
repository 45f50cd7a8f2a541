use bounded_failure::Focus;

use crate::report::{Report, repeat, word};

fn chatter(lines: std::ops::Range<usize>) -> String {
    repeat(lines, |n| format!("visiting {} after {}\n", word(n), word(n * 7)))
}

fn warnings(numbers: std::ops::Range<usize>) -> String {
    repeat(numbers, |n| {
        let name = word(n);
        format!(
            "f{n}.c:3:9: warning: unused variable '{name}'\n    3 | int {name};\n      |     ^\n"
        )
    })
}

#[test]
fn repetitive_output_gives_a_short_report() {
    let numbers = repeat(1..5001, |n| format!("{n}\n"));
    let report = Report::of(&format!("{numbers}error: bad type\n{numbers}"), Focus::Failure, 7330);
    report.assert_shows("error: bad type\n4999\n5000");
    assert!(report.text.len() < 400, "{}", report.text);
}

#[test]
fn one_error_among_warnings_comes_with_its_source() {
    let error =
        "g.c:2:9: error: no member named 'length'\n    2 | return p->length;\n      |   ^~\n";
    let end = "make: Target 'all' not remade because of errors.\n";
    let report = Report::of_failure(&[&warnings(0..60), error, &warnings(60..178), end].concat());
    report.assert_shows(error);
    assert_eq!(report.count("unused variable"), 178);
}

#[test]
fn passages_stay_whole_far_from_the_end() {
    for passage in [
        "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n    main()\n  \
         File \"a.py\", line 4, in main\n    stock[item]\nshop.SoldOut: pears\n",
        "thread 'sums' panicked at src/a.rs:4:5:\nassertion failed\n  left: 5\n right: 6\n",
        "error[E0382]: use of moved value\n --> a.rs:3:5\n  |\n3 |     v.len()\n  |     ^ here\n",
        "A.java:3: error: ';' expected\nint x\n     ^\n",
        "2026-01-02T10:00:00Z FAIL rounds\n2026-01-02T10:00:00Z     2.5 became 2\n",
        "sh: line 1: 77 Segmentation fault ./a.out\n",
        "the loader could not open settings.toml\n",
    ] {
        let end = "make: *** [all] Error 1\n";
        let log = [&chatter(0..4000), passage, &chatter(4000..8000), end].concat();
        Report::of_failure(&log).assert_shows(passage);
    }
}

#[test]
fn many_copies_of_one_cause_hide_no_second() {
    for (common, rare) in [
        ("ConnectionError: no database", "ValueError: negative size"),
        ("KeyError: 'user'", "KeyError: 'price'"),
        ("Error: expected 200, got 500", "Error: expected 200, got 404"),
    ] {
        let log = repeat(0..26, |n| {
            let (name, message) = (word(n), if n == 11 { rare } else { common });
            format!("FAIL test_{name}\n  {message}\n    at test_{name} (a.js:{n}:1)\n\n")
        });
        let report = Report::of_failure(&(log + &chatter(0..300)));
        report.assert_shows(&format!("  {common}\n  {rare}"));
        report.assert_shows(&repeat(0..26, |n| format!("FAIL test_{}\n", word(n))));
    }
}

#[test]
fn counts_of_none_and_names_of_files_are_not_failures() {
    let harmless = repeat(0..900, |n| format!("{} src/error.c -Werror: 0 failed\n", word(n)));
    let log = [&harmless, "cannot open the socket\n", &harmless].concat();
    Report::of_failure(&log).assert_shows("cannot open the socket");
}

#[test]
fn a_success_shows_head_warnings_and_tail() {
    let log = ["begin\n", &chatter(0..500), &warnings(0..40), &chatter(500..999), "end"].concat();
    let report = Report::of(&log, Focus::Success, 1830);
    report.assert_shows(&format!("begin\n{}end", warnings(0..1)));
    assert_eq!(report.count("unused variable"), 40);
}

#[test]
fn a_tail_has_the_lines_asked_for_or_as_many_as_fit() {
    let log = repeat(1..101, |n| format!("{n}\n"));
    let tail = |count, bytes| Report::of(&log, Focus::Tail(count), bytes).text;
    assert_eq!(tail(2, 500), "[omitted: lines 1-98]\n99:99\n100:100\n");
    assert_eq!(tail(50, 41), tail(2, 500));
    assert_eq!(tail(u64::MAX, 584).lines().count(), 100);
}

#[test]
fn a_step_that_ended_with_0_yields_to_the_one_that_failed() {
    let bad = repeat(0..12, |n| format!("{} lacks {}\n", word(n), word(n + 40)));
    let good = repeat(0..12, |n| format!("  {} {} tidied a.c:{}\n", word(n), word(n + 9), n + 1));
    let ending = format!("check exited with 3\n$ tidy\n{good}tidy exited with 0\n");
    let log = [&chatter(0..300), "$ check\n", &bad, &ending, "build exited with 1\n"].concat();
    Report::of(&log, Focus::Failure, bad.len() + 250).assert_shows(&bad);
}
