//! `--count-by`, with each kind of key.

use crate::support::Sandbox;

fn logs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "auth.log",
        "2024-03-05 09:10:00 FATAL Failed login from b\r\n  at main\r\n\
         2024-03-05 10:20:00 INFO Failed key from a, Failed key from b\r\n",
    );
    sandbox.write("old", "2024-03-04 23:59:59 FATAL Failed login from c\n").write("empty", "");
    sandbox.sh("gzip <old >auth.log.1.gz").exits(0);
    sandbox
}

#[test]
fn lines_matches_and_periods_are_counted_over_all_inputs() {
    let sandbox = logs();
    for (flags, rows) in [
        ("--count-by 1d", "1 2024-03-04\n2 2024-03-05\n"),
        ("--count-by 1w", "3 2024-03-04\n"),
        ("--match 'FATAL|main' --count-by 1h", "1 2024-03-04 23:00\n2 2024-03-05 09:00\n"),
        ("--since '2024-03-05 10:00' --count-by 30m", "1 2024-03-05 10:00\n"),
        (r"--match 'from (\w+)' --count-by match", "2 b\n1 a\n1 c\n"),
        ("--match FATAL --match INFO --count-by :match --head 1", "2 FATAL\n"),
        ("--until '2024-03-05 10:00' --match 'Failed \\w+' --count-by match", "2 Failed login\n"),
        ("--match main --count-by line", "1   at main\n"),
    ] {
        for inputs in ["auth.log auth.log.1.gz", "- auth.log <old"] {
            assert_eq!(
                sandbox.sh(&format!("bread {flags} {inputs}")).exits(0).out,
                rows,
                "{flags}"
            );
        }
    }
    assert_eq!(sandbox.sh("bread --count-by 1d empty old").exits(0).out, "1 2024-03-04\n");
    sandbox.sh("bread --match nothing --count-by line old").exits(1);
    sandbox.sh("bread --count-by match old").exits(2).says("needs --match");
    sandbox.sh("seq 3 | bread --count-by 1h").exits(2).says("no timestamps");
    sandbox.sh("echo '03/04/2024 10:00:00 a' | bread --count-by 1d").exits(2).says("ambiguous");
}

#[test]
fn periods_keep_their_order_across_zones_and_missing_years() {
    let sandbox = Sandbox::new();
    sandbox.write("new", "Mar  1 10:00:00 h a: x\n");
    sandbox
        .write("old", "Dec 31 10:00:00 h a: x\nFeb 29 10:00:00 h a: x\nMar  1 09:00:00 h a: x\n");
    assert_eq!(sandbox.sh("bread --count-by 1d new old").out, "1 Dec 31\n1 Feb 29\n2 Mar 1\n");
    sandbox.write("zones", "2024-03-04T10:05:00Z a\n2024-03-04T12:10:00+02:00 b\n");
    assert_eq!(sandbox.sh("bread --count-by 1h zones").says("zone").out, "2 2024-03-04 10:00\n");
}

#[test]
fn fields_are_counted_and_one_named_like_a_key_wins() {
    let sandbox = Sandbox::new();
    let rows = "at,line,ms\n2024-03-04 10:00:00,7,900\n2024-03-05 10:00:00,7,20\n2024-03-05 11:00:00,8,600\n";
    sandbox
        .write("t.csv", rows)
        .write("t.jsonl", "{\"status\":500}\n{\"status\":200}\n{\"status\":500}\n");
    for (line, rows) in [
        ("bread --count-by line t.csv", "2 7\n1 8\n"),
        ("bread --count-by line --where 'ms>500' t.csv", "1 7\n1 8\n"),
        ("bread --count-by 1d --where line=7 t.csv", "1 2024-03-04\n1 2024-03-05\n"),
        ("bread --count-by :line --match ms t.csv", "1 at,line,ms\n"),
        ("cat t.jsonl | bread --count-by status - t.jsonl", "4 500\n2 200\n"),
    ] {
        assert_eq!(sandbox.sh(line).exits(0).out, rows, "{line}");
    }
    let json = sandbox.sh("bread --json --count-by status t.jsonl").json();
    assert_eq!(json["rows"][0], serde_json::json!({"count": 2, "value": "500"}));
}

#[test]
fn past_its_limit_the_counter_says_so_and_still_finds_the_frequent() {
    let sandbox = Sandbox::new();
    let wide = "x".repeat(10_000);
    let rare: String = (0..3200).map(|n| format!("{n}{wide}\n")).collect();
    sandbox.write("f", rare + &"late\n".repeat(5));
    let [file, pipe] =
        ["bread --count-by line --json f", "cat f | bread --count-by line --json --no-log"]
            .map(|line| sandbox.sh(line).bounded().says("at least").json());
    assert_eq!(file["rows"][0], serde_json::json!({"count": 5, "value": "late"}));
    assert_eq!((&file["total_exact"], &file["total"]), (&false.into(), &pipe["total"]));
}

#[test]
fn records_are_counted_by_time_in_any_layout() {
    let sandbox = Sandbox::new();
    let items = r#"[{"id":1,"at":"2024-03-04T10:00:00Z"},{"id":2,"at":"2024-03-05"},{"id":3,"at":"2024-03-05T09:00:00Z"}]"#;
    sandbox.write("a.json", items).write("reply.json", format!(r#"{{"items":{items}}}"#));
    sandbox.write("a.yaml", "- at: 2024-03-04\n  to: 2024-04-01\n- at: 2024-03-05\n  to: 2024-04-01\n- at: 2024-03-05\n");
    sandbox.write("a.csv", "id,at,to\n1,2024-03-04T10:00:00Z,2024-04-01\n2,2024-03-05,2024-04-01\n3,2024-03-05 09:00:00,2024-04-01\n");
    for flags in [
        "a.json",
        "--path .items reply.json",
        "a.yaml",
        "a.csv",
        "--where 'id>0' a.csv",
        "--fields id,at a.csv",
    ] {
        let ran = sandbox.sh(&format!("bread --count-by 1d {flags}"));
        assert_eq!(ran.exits(0).out, "1 2024-03-04\n2 2024-03-05\n", "{flags}");
        assert!(!ran.err.contains("not counted"), "{ran:?}");
    }
    sandbox.sh("bread --count-by 1d a.json").says("the field at");
    sandbox.sh("bread --count-by 1d --where 'id>0' a.csv").says("column at; --fields picks");
    assert_eq!(sandbox.sh("bread --count-by 1d --fields to a.csv").out, "3 2024-04-01\n");
    sandbox.sh("bread --count-by 1d reply.json").says("a single record; --path");
    sandbox.sh("bread --count-by 30d a.csv").says("the first of 30 days");
    sandbox.sh("bread --since 2024-03-05 a.json").exits(2).says("--where");
    sandbox.sh("bread --where 'at<=2024-03-05' a.csv").says("its midnight; <2024-03-06");
    assert_eq!(sandbox.sh("bread --where 'at<2024-03-06' a.csv").err, "");
}

#[test]
fn head_says_when_it_cuts_a_tie() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "a\na\nb\nc\nd\n");
    sandbox
        .sh("bread --count-by line --head 2 f")
        .says("leaves out 2 values with a count of 1: c, d]");
    assert_eq!(sandbox.sh("bread --count-by line --head 1 f").all(), "2 a\n");
}

#[test]
fn an_object_of_records_is_counted_by_its_members() {
    let sandbox = Sandbox::new();
    sandbox.write("lock.json", r#"{"packages":{"a":{"license":"MIT"},"b":{"license":"MIT"}}}"#);
    let ran = sandbox.sh("bread --path .packages --where license=MIT lock.json");
    ran.exits(2).says("--path '.packages[]'");
    assert_eq!(sandbox.sh("bread --path .packages --count-by license lock.json").out, "2 MIT\n");
}

#[test]
fn a_count_selects_what_its_other_flags_seem_to() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.log", "status 500\nstatus 500\n")
        .write("a.logfmt", "level=info a=1\nlevel=warn a=2\n");
    sandbox.write(
        "a.jsonl",
        "{\"u\":\"\\/caf\\u00e9\",\"done\":\"2024-04-01\"}\n".to_owned()
            + &"{\"u\":\"/café\",\"done\":null}\n".repeat(4),
    );
    sandbox.write("a.csv", "id,done\n1,\n2,\n3,2024-04-01\n4,\n");
    for (flags, rows) in [
        (r"--match 'status (\d\d\d)' --count-by match a.log", "2 500\n"),
        ("--match /café --count-by match a.jsonl", "5 /café\n"),
        ("--match level=warn --count-by a a.logfmt", "1 2\n"),
    ] {
        assert_eq!(sandbox.sh(&format!("bread {flags}")).exits(0).out, rows, "{flags}");
    }
    for (file, note) in [("a.jsonl", "4 records with no date"), ("a.csv", "3 records with no date")]
    {
        let ran = sandbox.sh(&format!("bread --count-by 1d --fields done {file}"));
        assert_eq!(ran.exits(0).says(note).out, "1 2024-04-01\n");
    }
    assert_eq!(
        sandbox.sh("bread --count-by u a.jsonl:2-2").exits(2).says("drop the range").out,
        ""
    );
    sandbox.write("k.json", r#"{"labels":{"app.io/name":"a"}}"#);
    sandbox.sh("bread --count-by labels.app.io/name k.json").says(r#"labels["app.io/name"]"#);
    assert_eq!(sandbox.sh(r#"bread --count-by 'labels["app.io/name"]' k.json"#).out, "1 a\n");
}

fn counts(sandbox: &Sandbox, line: &str) -> String {
    sandbox.sh(line).exits(0).data()
}

#[test]
fn a_condition_leaves_a_line_of_logfmt_its_own_time_and_text() {
    let sandbox = Sandbox::new();
    let line =
        |day, user| format!("2024-03-0{day} 10:00:00 INFO user={user} date=2023-01-01 a=\"\\n\"\n");
    sandbox.write("s.log", line(1, "a") + &line(2, "a") + &line(2, "a") + &line(2, "b"));
    for (flags, rows) in [
        ("--count-by 1d", "1 2024-03-01\n2 2024-03-02\n"),
        ("--since 2024-03-02 --count-by 1d", "2 2024-03-02\n"),
        ("--match '01 .* user=' --count-by 1d", "1 2024-03-01\n"),
        (r"--match 'date=(\d+)' --count-by match", "3 2023\n"),
        ("--match 03-01 --count-by line", &format!("1 {}", line(1, "a"))),
        ("--fields date --count-by 1d", "3 2023-01-01\n"),
    ] {
        assert_eq!(
            counts(&sandbox, &format!("bread --where user=a {flags} s.log")),
            rows,
            "{flags}"
        );
    }
}

#[test]
fn logfmt_keeps_its_times_behind_what_grep_puts_first() {
    let sandbox = Sandbox::new();
    sandbox.write("a.log", "ts=2024-03-02T10:00:00Z level=error\n".repeat(120));
    sandbox.write("a.log.1", "ts=2024-03-01T10:00:00Z level=error\n");
    for grep in ["grep", "grep -n", "grep -hn"] {
        let rows = counts(&sandbox, &format!("{grep} error a.log* | bread --count-by 1d"));
        assert_eq!(rows, "1 2024-03-01\n120 2024-03-02\n", "{grep}");
    }
}

#[test]
fn escaped_text_in_json_matches_when_times_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("e.jsonl", "{\"ts\":\"2024-03-01T10:00:00Z\",\"msg\":\"f\\u00fcr \\/a\"}\n");
    assert_eq!(counts(&sandbox, "bread --match 'für /a' --count-by 1d e.jsonl"), "1 2024-03-01\n");
    sandbox.sh("bread --match 'für /a' --since 2024-03-01 e.jsonl").exits(0).says("msg");
}

#[test]
fn commas_between_pairs_and_an_empty_log_change_no_count() {
    let sandbox = Sandbox::new();
    sandbox
        .write("log", "")
        .write("log.1", "user=\"bo\", status=500\nuser=al, status=500, try=1\n");
    assert_eq!(counts(&sandbox, "bread --count-by status log log.1"), "2 500\n");
    let record = "{\"user\":\"bo\",\"status\":500}\n";
    assert_eq!(counts(&sandbox, "bread --where user=bo log.1"), record);
}
