use bounded_documents::Format::{Csv, Tsv};

use crate::view;

#[test]
fn the_ways_that_tables_are_saved_give_the_same_column() {
    for (input, lines) in [
        ("id,name\n1,Ann\n2,Bo", [2, 3]),
        ("id;Name;price\r\n1;Ann;2,5\r\n2;Bo;3,5\r\n", [2, 3]),
        ("id\tname\r1\tAnn\r2\tBo\r", [2, 3]),
        ("id| NAME \n\n1|Ann\n|\n2|Bo\n", [3, 5]),
        ("sep=:\nid:name\n1:Ann\n2:Bo\n", [3, 4]),
        ("Staff,,\n,,\nid,name,age\n1,Ann,3\n2,Bo,4\n", [4, 5]),
        ("Staff, 2024\nid,name,age\n1,Ann,3\n2,Bo,4\n", [3, 4]),
        ("note,name\n\"a,\r\n\"\"b\"\"\",Ann\n\"c\", \"Bo\"\n", [2, 4]),
        ("id,name,age\n1,Ann\n2,Bo,4,5\n", [2, 3]),
        (",name\n0,Ann\n1,Bo\n", [2, 3]),
    ] {
        let run = view(Csv, input, &["--fields name"]);
        assert_eq!(run.rows()[1..], ["Ann", "Bo"], "{input:?}");
        assert_eq!(run.out.lines, lines.map(Some), "{input:?}");
        assert!(run.out.damage.is_empty(), "{input:?}");
    }
}

#[test]
fn a_single_column_keeps_its_punctuation() {
    assert_eq!(
        view(Csv, "note\na;b\nc\nd\n", &["--fields note"]).rows(),
        ["note", "a;b", "c", "d"]
    );
}

#[test]
fn rows_are_filtered_and_written_on_one_line() {
    let input = "id,zip,note\n1,007,\"a,\nb\"\n2,7,c\n";
    let run = view(Csv, input, &["--where ZIP=007", "--fields note,1"]);
    assert_eq!(run.rows(), ["note,id", "\"a,\\nb\",1"]);
    assert_eq!(view(Csv, input, &["--match c"]).rows(), ["id,zip,note", "2,7,c"]);
}

#[test]
fn a_name_that_fits_no_column_or_two_is_an_error() {
    let error = |name: &str| view(Csv, "a,b,b\n1,2,3\n", &[&format!("--fields {name}")]).error;
    assert_eq!(error("c").unwrap(), "there is no column `c`: the columns are a, b, b");
    assert_eq!(error("B").unwrap(), "`B` names both column 2 and column 3; give its number");
}

#[test]
fn a_stray_quote_is_reported_and_swallows_no_rows() {
    for rest in ["2,b\n3,c\n", "2,\"b\"\n3,c\n"] {
        let run = view(Csv, format!("id,name\n1,\"a\n{rest}"), &["--fields id"]);
        assert_eq!(run.rows(), ["id", "1", "2", "3"]);
        assert!(run.out.damage[0].ends_with("(first on line 2)"));
    }
}

#[test]
fn text_that_starts_with_a_quote_keeps_it() {
    let run = view(Tsv, "id\ttext\n1\t\"Hi\" she said\n", &["--where text=\"Hi\" she said"]);
    assert_eq!(run.out.lines, [Some(2)]);
}

#[test]
fn a_summary_has_types_and_common_values() {
    let input = "n,city,day\n1,Oslo,2024-03-01\n2.5,Oslo,2024-01-31\nn/a,Rome,\n";
    let run = view(Csv, input, &["--summary"]);
    assert_eq!(run.out.summary, ["3 rows, 3 columns, separated by commas"]);
    assert_eq!(
        run.rows(),
        [
            r#"n: number (2) or text (1), 1 to 2.5, 3 distinct, such as "n/a""#,
            r#"city: text, 2 distinct: "Oslo" (2), "Rome" (1)"#,
            "day: date, 2024-01-31 to 2024-03-01, 1 empty, 2 distinct",
        ]
    );
}

#[test]
fn a_summary_admits_counts_that_are_not_exact() {
    let rows: String = (0..12_000).map(|n| format!("v{n}\ncommon\n")).collect();
    let run = view(Csv, format!("name\n{rows}"), &["--summary"]);
    assert_eq!(run.rows(), [r#"name: text, over 10000 distinct: "common" (at least 11999)"#]);
}

#[test]
fn quotes_that_span_whole_rows_of_tabs_are_text() {
    let run = view(Tsv, "id\tsize\n1\t\"big\n2\tsmall\n3\t5\"\n4\ttiny\n", &["--fields id"]);
    assert_eq!(run.rows(), ["id", "1", "2", "3", "4"]);
    assert!(run.out.notes[0].contains("taken as text") && run.out.damage.is_empty());

    let many: String = (0..500).map(|n| format!("{n}\t\"so it begins\tx\n")).collect();
    assert_eq!(view(Tsv, format!("id\ta\tb\n{many}"), &["--where b=x"]).rows().len(), 501);
}

#[test]
fn a_spreadsheets_cell_with_a_line_break_stays_one_cell() {
    let run = view(Tsv, "id\tnote\n1\t\"a\nb\"\n2\tc\n", &["--fields id"]);
    assert_eq!(
        (run.rows(), &run.out.notes[..]),
        (&["id", "1", "2"].map(String::from)[..], &[][..])
    );

    let both_fit = view(Csv, "id,address\n1,\"Main St 5\nOslo, Norway\"\n2,x\n", &["--fields id"]);
    assert_eq!(both_fit.rows(), ["id", "1", "2"]);
    assert!(both_fit.out.notes[0].contains("taken as one cell"));
}

#[test]
fn quotes_that_would_leave_a_row_the_wrong_length_are_text() {
    let run = view(Csv, "a,b,c\n1,\"x,y\n2,p,q\n3,r,5\"\n", &["--fields a"]);
    assert_eq!(run.rows(), ["a", "1", "2", "3"]);
}

#[test]
fn a_range_is_by_value() {
    let input =
        "id,at\n9007199254740993,2024-01-01T09:00+05:00\n9007199254740992,2024-01-01T08:00+00:00\n";
    let run = view(Csv, input, &["--summary"]);
    assert!(run.rows()[0].contains("9007199254740992 to 9007199254740993"));
    assert!(run.rows()[1].contains("09:00+05:00 to 2024-01-01T08:00"));
}
