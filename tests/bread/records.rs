//! Records through the binary, where bread joins the documents crate to kinds, times and encodings.

use crate::support::Sandbox;

#[test]
fn a_time_window_keeps_a_tables_header_and_combines_with_filters() {
    let sandbox = Sandbox::new();
    let rows = "1,\"a\nb\",2024-03-01 09:00:00,700\n2,c,2024-03-02 09:00:00,900\n3,d,,800\n4,e,2024-03-03,5\n";
    sandbox.write("t.csv", format!("Exported 2024-03-09 10:00\nid,note,at,ms\n{rows}"));
    let data =
        |flags: &str| sandbox.sh(&format!("bread {flags} t.csv 2>/dev/null")).exits(0).data();
    assert_eq!(data("--since 2024-03-03"), "id,note,at,ms\n7:4,e,2024-03-03,5\n");
    assert_eq!(data("--until 2024-03-01T09:00:00.5 --fields id"), "id\n1\n");
    assert_eq!(data("--since 2024-03-02 --where 'ms>500' --fields id -n"), "id\n5:2\n");
    sandbox.sh("bread --since 2024-03-02 t.csv").says("left out 1 row with no date in column at");
}

#[test]
fn a_table_is_counted_by_the_days_of_its_date_column() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        "Exported 2024-03-01 10:00\nid,day\n\"a\nc\",2024-03-01\nb,2024-03-02\nb,2024-03-02\n",
    );
    assert_eq!(sandbox.sh("bread --count-by 1d t.csv").all(), "1 2024-03-01\n2 2024-03-02\n");
    assert_eq!(sandbox.sh("bread --count-by 1d --match ^b t.csv").data(), "2 2024-03-02\n");
}

#[test]
fn a_pipe_is_known_by_its_content_and_match_alone_gives_lines() {
    let sandbox = Sandbox::new();
    for (text, line) in [
        ("name: a\nspec:\n  port: 80\n", "3:  port: 80\n"),
        ("[spec]\nport = 80\n", "2:port = 80\n"),
        ("level=info spec.port=80\n", "1:level=info spec.port=80\n"),
    ] {
        sandbox.write("f", text);
        assert_eq!(
            sandbox.sh("gzip <f | bread --fields spec.port 2>/dev/null").data(),
            "{\"spec.port\":80}\n"
        );
        assert_eq!(sandbox.sh("cat f | bread --match port").data(), line);
    }
    sandbox.sh("bread --summary f").says("1 line in 1 pattern");
}

#[test]
fn a_kind_without_records_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xml", "<a/>\n").write("a.sh", "A=1\n").write("a.log", "it began\nit ended\n");
    for (file, kind) in [("a.xml", "XML"), ("a.sh", "shell"), ("a.log", "plain text")] {
        sandbox
            .sh(&format!("bread --where a=1 {file}"))
            .exits(2)
            .says(&format!("{kind} has no records"));
    }
}

#[test]
fn a_page_is_decoded_as_it_says_unless_the_user_says_otherwise() {
    let sandbox = Sandbox::new();
    sandbox.write("p.html", b"<meta charset=windows-1252><p>caf\xe9 \x80");
    assert_eq!(sandbox.sh("bread --text p.html").data(), "café €\n");
    assert_eq!(sandbox.sh("bread --text --encoding koi8-r p.html 2>/dev/null").data(), "cafИ ─\n");
}

#[test]
fn a_string_that_comes_in_pieces_is_one_row() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", format!("{{\"s\":\"{}\"}}", r"é\n".repeat(400_000)));
    sandbox.write("want", "é\n".repeat(400_000) + "\n");
    sandbox.sh("bread --no-limit --raw --path .s a.json | cmp - want").exits(0);
    assert_eq!(sandbox.sh("bread --json --path .s a.json").bounded().json()["total"], 1);
}

#[test]
fn a_tables_time_is_found_in_any_spelling_and_never_in_an_id() {
    let sandbox = Sandbox::new();
    for (header, row) in [
        ("id,created", "1712345678,03/D/2024 10:00"),
        ("id,date,time", "1712345678,\"03/D/2024\",\"10:00:00\""),
        ("date,id,time", "2024-03-D,1712345678,10:00:00"),
        ("id,created,closed", "1712345678,D/03/2024 10:00,15/01/2024"),
    ] {
        let undated =
            row.replace("03/D/2024", "").replace("2024-03-D", "").replace("D/03/2024 10:00", "");
        let rows = [row.replace('D', "25"), undated, row.replace('D', "26")].join("\n");
        let ran =
            sandbox.write("t.csv", format!("{header}\n{rows}\n")).sh("bread --count-by 1h t.csv");
        assert_eq!(ran.says("left out 1 row").data(), "1 2024-03-25 10:00\n1 2024-03-26 10:00\n");
    }
    sandbox.write("t.csv", "id,created_at\n1712345678,1711360800\n");
    assert_eq!(sandbox.sh("bread --count-by 1d t.csv").all(), "1 2024-03-25\n");
}

#[test]
fn a_window_never_gives_part_of_a_record() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "at,msg\n2024-03-01,\"a\nb\"\n2024-03-02,\"c\nd\"\n");
    let last = sandbox.sh("bread --since 2024-03-01 --tail 1 t.csv").data();
    assert_eq!(last, "at,msg\n4:2024-03-02,\"c\\nd\"\n");
    sandbox.write("m.json", "{\n \"a\":1,\n \"time\":\"2024-03-01T10:00:00Z\"\n}\n".repeat(2));
    for line in ["bread --until 2024-03-02 m.json", "cat m.json | bread --until 2024-03-02"] {
        sandbox.sh(line).exits(2).says("--where");
    }
    assert_eq!(sandbox.sh("bread --count-by 1d m.json").data(), "2 2024-03-01\n");
}

#[test]
fn a_header_that_is_narrower_than_its_rows_is_no_title() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "name,city,,\nann,Oslo,y,z\nbob,Rome,w,q\n");
    assert_eq!(sandbox.sh("bread --count-by city a.csv").data(), "1 Oslo\n1 Rome\n");
    sandbox.write("p.csv", "price\r\n1,5\r\n1,5\r\n3,25\r\n");
    assert_eq!(sandbox.sh("bread --count-by price p.csv").all(), "2 1,5\n1 3,25\n");
    sandbox.sh("bread --where 'city!=Oslo && name=bob' a.csv").says("repeat --where");
}

#[test]
fn a_row_is_judged_by_its_own_date_whatever_stands_beside_it() {
    let sandbox = Sandbox::new();
    for name in ["duration", "tid"] {
        let rows = "2024-03-05,22:10\n2024-03-06,26:10\n2024-02-30,1:00\n2024-03-07,09:00-10:00\n";
        let ran =
            sandbox.write("r.csv", format!("date,{name}\n{rows}")).sh("bread --count-by 1h r.csv");
        let hours = if name == "tid" { ["22", "09"] } else { ["00", "00"] };
        let expected = format!(
            "1 2024-03-05 {}:00\n1 2024-03-06 00:00\n1 2024-03-07 {}:00\n",
            hours[0], hours[1]
        );
        assert_eq!(ran.says("left out 1 row").data(), expected);
    }
    sandbox.write("n.csv", "candidate_id,name\n1234567890,a\n1734567890,b\n");
    sandbox.sh("bread --since 2020-01-01 n.csv").exits(2).says("no column holds timestamps");
}

#[test]
fn odd_values_and_names_stay_what_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("c.json", "{\"a\":\"\u{92}£\u{7f}\"}");
    assert_eq!(sandbox.sh("bread --path .a c.json").all(), "\"\\u0092£\\u007f\"\n");
    sandbox.write("l.json", r#"{"all":{"a":{"version":"1"},"version":{"version":"1"}}}"#);
    assert_eq!(sandbox.sh("bread --path .all --count-by version l.json").data(), "2 1\n");
}
