use bounded_documents::Format::{Json, JsonLines};

use crate::view;

const ISSUES: &str = r#"{
  "total": 1.50e3,
  "odd key": "caf\u00e9 \/ \ud83d\ude00\n",
  "items": [
    {"id": 7, "state": "open", "user": {"name": "Ann"}, "tags": [{"n": "a"}, {"n": "b"}]},
    {"id": 12345678901234567890, "state": "closed", "tags": []},
    {"state": "open", "id": 9, "user": {"name": "Bo"}}
  ]
}"#;

fn at(path: &str) -> crate::Run {
    view(Json, ISSUES, &[&format!("--path {path}")])
}

#[test]
fn paths_select_as_jq_does() {
    for (path, rows) in [
        (".total", &["1.50e3"][..]),
        (r#"."odd key""#, &[r#""café / 😀\n""#]),
        (r#".["items"][0].user"#, &[r#"{"name":"Ann"}"#]),
        (".items[].id", &["7", "12345678901234567890", "9"]),
        (".items[-1].id", &["9"]),
        (".items[1:][].state", &[r#""closed""#, r#""open""#]),
        (".items[:-2][].id", &["7"]),
        (".items[0].tags", &[r#"{"n":"a"}"#, r#"{"n":"b"}"#]),
        (".items[1].tags", &["[]"]),
    ] {
        assert_eq!(at(path).rows(), rows, "{path}");
    }
    assert_eq!(at(".items[-2:]").out.lines, [Some(6), Some(7)]);
}

#[test]
fn a_wrong_path_says_what_is_there() {
    for (path, message) in [
        (".itms", "no key \"itms\" in the top level: the keys are total, odd key, items"),
        (".items[3]", "no [3] in .items: it has 3 elements"),
        (".items[-4]", "no [-4] in .items: it has 3 elements"),
        (".items.id", "no key \"id\" in .items: it is an array; try .items[].id"),
        (".total[]", "no [] in .total: it is a number"),
        (".items[].user.nam", "no key \"nam\" in .items[].user: the keys are name"),
    ] {
        assert_eq!(at(path).error(), message);
    }
    for path in [".items | length", "keys", ".a..b", ".items[1:][0]", ".[\"a]"] {
        assert!(at(path).error().starts_with("cannot read the path"), "{path}");
    }
}

#[test]
fn values_that_lack_the_path_are_counted() {
    let run = at(".items[].user.name");
    assert_eq!(run.rows(), [r#""Ann""#, r#""Bo""#]);
    assert_eq!(run.out.notes, ["left out 1 value with no .items[].user.name"]);
}

#[test]
fn a_huge_object_is_shown_in_labelled_parts() {
    let long = "x".repeat(70_000);
    let run = view(Json, format!(r#"{{"a":{{"b":1}},"c":{{"d e":"{long}","f":[]}}}}"#), &[]);
    assert_eq!(run.rows(), [r#".a = {"b":1}"#, &format!(r#".c["d e"] = "{long}""#), ".c.f = []"]);
}

#[test]
fn a_fault_after_the_selected_value_is_still_located() {
    let run = view(Json, "{\"a\": 1,\n \"b\": [1 2]}", &["--path .a"]);
    assert_eq!(run.out.rows, ["1"]);
    assert_eq!(run.error(), "broken JSON at line 2, column 10: expected `,` or `]`, found `2`");
}

#[test]
fn deep_nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let nested = |depth: usize| format!("{}7{}", "{\"a\":".repeat(depth), "}".repeat(depth));
    for flags in [&[][..], &["--match 7"], &["--summary"], &["--fields a"], &["--path .a.a"]] {
        assert!(!view(Json, nested(1000), flags).rows().is_empty());
        assert!(view(Json, nested(100_000), flags).error().ends_with("limit of 1000 levels"));
    }
}

#[test]
fn matches_are_labelled_with_their_paths() {
    let rows = |pattern: &str| view(Json, ISSUES, &[&format!("--match {pattern}")]).out.rows;
    assert_eq!(rows("é /"), [r#".["odd key"] = "café / 😀\n""#]);
    assert_eq!(
        rows("user"),
        [r#".items[0].user = {"name":"Ann"}"#, r#".items[2].user = {"name":"Bo"}"#]
    );
}

#[test]
fn a_match_in_or_above_a_large_value_stays_short() {
    let filler = "x".repeat(100_000);
    let run =
        view(Json, format!(r#"{{"needle":["{filler}needle{filler}"]}}"#), &["--match needle"]);
    let [container, string] = run.rows() else { panic!("{run:?}") };
    assert!(container.starts_with(".needle = [\"xx") && container.len() < 200);
    assert!(string.contains("xneedlex") && string.len() < 400);
}

#[test]
fn fields_and_conditions_combine() {
    let rows = |flags: &[&str]| view(Json, ISSUES, &[&["--path .items"], flags].concat()).out.rows;
    assert_eq!(
        rows(&["--where state=open", "--fields id,user.name"]),
        [r#"{"id":7,"user.name":"Ann"}"#, r#"{"id":9,"user.name":"Bo"}"#]
    );
    assert_eq!(
        rows(&["--where state!=closed", "--where id=9.0"]),
        [r#"{"state":"open","id":9,"user":{"name":"Bo"}}"#]
    );
    assert_eq!(rows(&["--where tags[].n=b", "--fields tags[].n"]), [r#"{"tags[].n":["a","b"]}"#]);
    assert_eq!(rows(&["--fields user", "--match Bo"]), [r#"{"user":{"name":"Bo"}}"#]);
    assert!(rows(&["--where id=12345678901234567891"]).is_empty());
    let flat = view(JsonLines, r#"{"log.level":"warn"}"#, &["--fields log.level"]);
    assert_eq!(flat.rows(), [r#"{"log.level":"warn"}"#]);
}

#[test]
fn an_empty_selection_is_explained() {
    let typo = view(Json, ISSUES, &["--path .items[]", "--fields id,stat"]);
    assert_eq!(
        typo.error(),
        "no record has the field `stat`: the fields are id, state, user, tags"
    );
    assert!(typo.out.rows.is_empty());
    let none = view(Json, ISSUES, &["--path .items[]", "--where state=Open"]);
    assert_eq!(none.out.notes[1], r#"no record passes (3 read); state is one of "open", "closed""#);
    assert!(view(Json, ISSUES, &["--where id"]).error().starts_with("--where takes"));
}

#[test]
fn bad_lines_are_located_and_the_rest_is_read() {
    let input = "{\"a\":1}\r\n\r\n{\"a\":\n{\"a\":2}\n404 not found\n{\"a\":3}{\"a\":4}\n{\"a\":5";
    for format in [Json, JsonLines] {
        let run = view(format, input, &["--path .a"]);
        assert_eq!(run.rows(), ["1", "2", "3", "4"]);
        assert_eq!(run.out.lines, [1, 4, 6, 6].map(Some));
        let [damage] = &run.out.damage[..] else { panic!("{run:?}") };
        assert!(damage.starts_with("3 lines of broken JSON left out: line 3: "), "{damage}");
        assert!(damage.contains("line 5, column 5") && damage.contains("line 7, column 7"));
    }
}

#[test]
fn a_bad_first_line_does_not_hide_the_records_after_it() {
    let run = view(Json, "{\"a\":1\n{\"a\":2}\n", &["--match 2"]);
    assert_eq!(run.rows(), ["2:.a = 2"]);
    assert_eq!(run.out.damage.len(), 1);
}

#[test]
fn a_summary_goes_breadth_first() {
    assert_eq!(
        view(Json, ISSUES, &["--summary", "--path .items"]).rows()[..6],
        [
            ".items: array, 3 elements",
            ".items[]: 3 objects, 3 to 4 keys",
            ".items[].id: number, 7 to 12345678901234567890",
            r#".items[].state: string, "open" (2), "closed" (1)"#,
            ".items[].user: in 2 of 3: object, 1 key",
            ".items[].tags: in 2 of 3: array, 0 to 2 elements",
        ]
    );
}

#[test]
fn the_values_of_a_map_are_summarized_together() {
    let members: Vec<_> = (0..5000).map(|n| format!(r#""k{n}":{{"n":{n}}}"#)).collect();
    let run =
        view(Json, format!(r#"{{"map":{{{}}},"z":null}}"#, members.join(",")), &["--summary"]);
    assert!(run.rows()[1].starts_with(".map: object, 5000 keys, such as k0, k1"));
    assert_eq!(
        run.rows()[2..],
        [".z: null", ".map[]: 5000 objects, 1 key", ".map[].n: number, 0 to 4999"]
    );
    assert!(run.out.notes.is_empty());
}

#[test]
fn comments_keep_the_lines_true() {
    let input = "/* a\n b */ {\n // \"x\": 1,\n \"url\": \"http://a/*b\", /* c */\n \"n\": [1, 2,],\n}\n// end";
    assert_eq!(view(Json, input, &[]).rows(), [r#"{"url":"http://a/*b","n":[1,2]}"#]);
    assert_eq!(view(Json, input, &["--path .n"]).out.lines, [Some(5); 2]);
    for broken in ["{\"a\":1}\n/* open\n{\"a\":2}\n", "[1, /* open"] {
        assert!(view(Json, broken, &[]).error().ends_with("the input ends where `*/` is due"));
    }
    assert!(view(Json, "[1,,2]", &[]).error().contains("column 4"));
}

#[test]
fn integers_are_never_rounded() {
    let input = r#"[{"id":1790000000000000090},{"id":1790000000000000003}]"#;
    let summary = view(Json, input, &["--summary"]);
    assert_eq!(summary.rows()[2], ".[].id: number, 1790000000000000003 to 1790000000000000090");
    let above = view(Json, input, &["--where id>1790000000000000003"]);
    assert_eq!(above.rows(), [r#"{"id":1790000000000000090}"#]);
}

#[test]
fn a_filtered_member_keeps_its_key() {
    let input = r#"{"a":{"v":1},"b":{"v":2}}"#;
    assert_eq!(view(Json, input, &["--path .[]", "--where v=2"]).rows(), [r#".b = {"v":2}"#]);
    assert_eq!(view(Json, input, &["--path .[]", "--count-by v"]).rows(), ["1", "2"]);
}

#[test]
fn a_long_key_is_offered_in_part() {
    let input = format!(r#"{{"{}":1}}"#, "k".repeat(300));
    for flag in ["--path .x", "--fields x"] {
        assert!(view(Json, &input, &[flag]).error().contains("kkk…"), "{flag}");
    }
    assert!(view(Json, &input, &["--summary"]).rows()[0].contains("kkk…"));
}

#[test]
fn a_huge_string_comes_in_pieces_that_split_no_character() {
    let input = format!("[\"{}\"]", r"é\ud83d\ude00\\ud83d \n".repeat(60_000));
    let run = view(Json, input, &[]);
    assert!(run.rows().iter().all(|piece| piece.len() <= 64 << 10));
    assert!(run.rows().concat() == format!("\"{}\"", r"é😀\\ud83d \n".repeat(60_000)));
}

#[test]
fn the_values_of_a_field_are_given_for_counting() {
    let run = view(Json, ISSUES, &["--path .items", "--count-by user.name"]);
    assert_eq!(run.rows(), ["Ann", "Bo"]);
    assert_eq!(run.out.notes, ["left out 1 record with no user.name"]);
    assert_eq!(view(Json, ISSUES, &["--path .items", "--count-by tags[].n"]).rows(), ["a", "b"]);
}

#[test]
fn a_sketch_finds_the_records() {
    let sketch = bounded_documents::sketch(&mut ISSUES.as_bytes(), Json).unwrap();
    let first = sketch.first.unwrap();
    assert_eq!((&sketch.path[..], &first.path[..], first.line), (".items[]", ".items[0]", 5));
    assert!(first.text.starts_with(br#"{"id":7,"state""#) && !first.clipped);

    let lines: String = (1..=9).map(|n| format!("{{\"n\": {n}}}\n")).collect();
    let sketch = bounded_documents::sketch(&mut lines.as_bytes(), JsonLines).unwrap();
    assert_eq!(sketch.last.iter().map(|sample| sample.line).collect::<Vec<_>>(), [7, 8, 9]);
    assert_eq!(sketch.first.unwrap().text, br#"{"n":1}"#);
}
