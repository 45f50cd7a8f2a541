//! Each view through the binary. The views' own crates test their finer points.

use serde_json::json;

use crate::support::Sandbox;

const LOG: &str = "\
2024-03-04 09:00:01 INFO saved 12 rows
2024-03-04 09:10:00 ERROR disk is full
  at Store.save
2024-03-04 09:20:00 INFO saved 3 rows
";

fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("app.log", LOG)
        .write("doc.json", r#"{"items":[{"id":1.50,"state":"open"},{"id":2,"state":"shut"}]}"#)
        .write("r.jsonl", "{\"ts\":\"2024-03-04T09:00:00Z\",\"n\":1}\n{\"ts\":\"2024-03-04T10:00:00Z\",\"n\":2}\n")
        .write("t.csv", "id,Name\n1,\"Lee, Ann\"\n2,\"two\nlines\"\n")
        .write("m.py", "#!/usr/bin/python3\n\ndef f():\n    pass\n\nclass C:\n    def g(self): pass\n")
        .write("p.html", "<!DOCTYPE html><h1>Title</h1><script>x()</script><p>Some <b>text</b>");
    sandbox
}

#[test]
fn each_view_reads_files_pipes_and_archives_and_gives_the_same_rows_in_json() {
    let sandbox = samples();
    let views = [
        ("--summary", "app.log", "1x 2:ERROR disk is full\n"),
        (
            "--since 09:05 --until 09:20",
            "app.log",
            "2:2024-03-04 09:10:00 ERROR disk is full\n3:  at Store.save\n",
        ),
        ("--since 09:15 --summary", "app.log", "1x 4:INFO saved 3 rows\n"),
        ("--since 09:05 --match saved", "app.log", "4:2024-03-04 09:20:00 INFO saved 3 rows\n"),
        ("--match saved --tail 1", "app.log", "4:2024-03-04 09:20:00 INFO saved 3 rows\n"),
        ("--errors", "app.log", "2:2024-03-04 09:10:00 ERROR disk is full\n"),
        ("--summary", "doc.json", ".items: array, 2 elements\n"),
        ("--path .items[0].id", "doc.json", "1.50\n"),
        ("--match shut", "doc.json", ".items[1].state = \"shut\"\n"),
        ("--path .items[] --where state=open --fields id", "doc.json", "{\"id\":1.50}\n"),
        ("--since 09:30 --fields n", "r.jsonl", "{\"n\":2}\n"),
        ("--fields name", "t.csv", "Name\n\"Lee, Ann\"\n"),
        ("--where id=1 -n", "t.csv", "2:1,\"Lee, Ann\"\n"),
        ("--summary", "m.py", "3-4:def f()"),
        ("--symbol C.g", "m.py", "7:    def g(self): pass\n"),
        ("--text", "p.html", "# Title\n\nSome text\n"),
        ("--text --match Some", "p.html", "3:Some text\n"),
    ];
    for (view, file, expected) in views {
        let of_file = sandbox.sh(&format!("bread {view} {file}"));
        assert!(of_file.exits(0).out.contains(expected), "{view} {file}: {of_file:?}");
        assert_eq!(sandbox.sh(&format!("cat {file} | bread {view}")).out, of_file.out, "{view}");
        assert_eq!(
            sandbox.sh(&format!("gzip -kf {file}; bread {view} {file}.gz")).out,
            of_file.out
        );

        let object = sandbox.sh(&format!("bread --json {view} {file}")).exits(0).json();
        let (rows, data) = (object["rows"].as_array().unwrap(), of_file.data());
        let lines: Vec<_> = data.lines().skip(usize::from(object["header"].is_string())).collect();
        assert_eq!(rows.len(), lines.len(), "{view} {file}: {object}");
        for (row, line) in rows.iter().zip(lines) {
            assert!(line.ends_with(row["text"].as_str().unwrap()), "{line}: {row}");
            assert!(row["line"].is_u64() || row["path"].is_string(), "{view}: {row}");
        }
    }
}

#[test]
fn a_wrong_request_is_an_error_that_names_what_there_is() {
    let sandbox = samples();
    for (rest, advice) in [
        ("--path .itms doc.json", "items"),
        ("--fields nam3 t.csv", "Name"),
        ("--symbol gg m.py", "C.g"),
        ("--symbol f app.log", "--as"),
        ("--since 15m m.py", "no timestamps"),
        ("--summary p.html", "--text"),
        ("--summary app.log:1-2", "drop the range"),
        ("--path . --as json t.csv", "line 1"),
    ] {
        assert_eq!(sandbox.sh(&format!("bread {rest}")).exits(2).says(advice).out, "");
    }
}

#[test]
fn a_filter_that_nothing_passes_exits_1_with_a_note() {
    let sandbox = samples();
    for rest in [
        "--match zzz app.log",
        "--match zzz doc.json",
        "--where id=9 t.csv",
        "--since 2030-01-01 app.log",
    ] {
        assert_eq!(sandbox.sh(&format!("bread {rest}")).exits(1).says("[note: ").out, "");
    }
    assert_eq!(sandbox.sh("bread --match saved --head 0 app.log").exits(0).all(), "");
}

#[test]
fn a_match_in_a_pages_text_leads_to_the_lines_around_it() {
    assert_eq!(samples().sh("bread --text p.html:2-3").exits(0).out, "\nSome text\n");
}

#[test]
fn later_pages_of_records_have_each_row_and_the_header_once() {
    let sandbox = Sandbox::new();
    let table = format!("id,text\n0,{}\n", "x".repeat(900))
        + &(1..300).map(|n| format!("{n},y\n")).collect::<String>();
    sandbox.write("t.csv", &table);
    let pages = sandbox.pages("cat t.csv | bread --max-bytes 600 --fields id,text");
    let joined: String = pages.iter().map(|page| page.exits(0).data()).collect();
    assert_eq!(joined.replace('\n', ""), table.replace('\n', ""));
    sandbox.sh(&pages[0].notices("[narrow] ")[0]).exits(0).says("300 rows");
}

#[test]
fn a_header_that_no_page_can_hold_is_said_to_be_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", format!("id,{}\n1,\n2,\n", "x".repeat(9000)));
    let ran = sandbox.sh("bread --where id!=0 t.csv");
    assert_eq!(ran.exits(0).bounded().says("no room for a header").data(), "1,\n2,\n");
}

#[test]
fn a_span_back_from_now_is_fixed_for_later_pages() {
    let sandbox = Sandbox::new();
    let pages = sandbox.pages("yes \"$(date -Is) tick\" | head -400 >f; bread --since 15m f");
    assert!(!pages[0].next_command().unwrap().contains("15m"));
    assert_eq!(pages.iter().map(|page| page.exits(0).data().lines().count()).sum::<usize>(), 400);
}

#[test]
fn trouble_leads_a_summary_without_the_word_error() {
    let sandbox = Sandbox::new();
    let lines = |count, message: &str| format!("Jun 14 15:16:01 host {message}\n").repeat(count);
    let log = lines(900, "ftpd[7]: connection from 10.0.0.1")
        + &lines(490, "sshd[9]: authentication failure; user=root")
        + &lines(43, "logrotate: ALERT exited abnormally");
    let object = sandbox.write("f", log).sh("bread --summary --json f").json();
    let counts: Vec<_> =
        object["rows"].as_array().unwrap().iter().map(|row| &row["count"]).collect();
    assert_eq!(counts, [43, 490, 900]);
}

#[test]
fn a_window_takes_entries_from_every_part_of_a_log_whose_clock_goes_back() {
    let sandbox = Sandbox::new();
    let part = "2015-07-29 18:00:00 a\n2015-07-29 19:04:00 b\n2015-07-30 19:05:00 c\n";
    let ran =
        sandbox.write("f", part.repeat(3)).sh("bread --since 19:00 --until 19:15 f | cut -d: -f1");
    assert_eq!(ran.out, "2\n5\n8\n");
}

#[test]
fn quoted_commas_and_line_breaks_do_not_miscount_a_table() {
    let sandbox = samples();
    sandbox.sh("bread --summary t.csv").says("2 rows, 2 columns");
    let rows = sandbox.sh("bread --json --fields id t.csv").json()["rows"].clone();
    assert_eq!(rows, json!([{"line": 2, "text": "1"}, {"line": 3, "end_line": 4, "text": "2"}]));
}

#[test]
fn a_bad_record_is_located_and_the_rest_is_read() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.write("f.jsonl", "{\"n\":1}\n{\"n\":\n{\"n\":3}\n").sh("bread --fields n f.jsonl");
    assert_eq!(ran.exits(2).says("line 2").out, "{\"n\":1}\n{\"n\":3}\n");
}

#[test]
fn several_files_are_viewed_in_turn_under_their_names() {
    let ran = samples().sh("bread --match 'full|pass$' app.log m.py");
    assert!(
        ran.exits(0).out.starts_with("==> app.log <==\n2:")
            && ran.out.contains("\n\n==> m.py <==\n4:")
    );
}

#[test]
fn raw_gives_a_json_string_without_its_quotes() {
    assert_eq!(
        samples().sh("bread --raw --path '.items[].state' doc.json").exits(0).out,
        "open\nshut\n"
    );
}

#[test]
fn the_habits_of_head_and_jq_get_their_fix_and_no_page() {
    let sandbox = samples();
    for (line, fix) in [
        ("bread -n 2 app.log", "bread --head 2 app.log"),
        ("bread .items doc.json", "--path"),
        ("bread --columns id t.csv", "--fields"),
        ("bls -ltr", "'-r'"),
    ] {
        assert_eq!(sandbox.sh(line).exits(2).says(fix).out, "");
    }
}
