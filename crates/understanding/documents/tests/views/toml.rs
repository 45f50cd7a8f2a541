use bounded_documents::Format::Toml;

use crate::view;

#[test]
fn a_table_that_is_taken_up_again_keeps_its_lines() {
    let input = "[z.b]\nn = 1_000\n[c]\nat = 2024-01-31 09:00:00Z\n[z.a]\nf = +1.5\nh = 0xff\n";
    let expected =
        r#"{"z":{"b":{"n":1000},"a":{"f":1.5,"h":255}},"c":{"at":"2024-01-31 09:00:00Z"}}"#;
    assert_eq!(view(Toml, input, &[]).rows(), [expected]);
    assert_eq!(view(Toml, input, &["--path .z[][]"]).out.lines, [2, 6, 7].map(Some));
    assert_eq!(view(Toml, input, &["--path .c.at"]).out.lines, [Some(4)]);
}

#[test]
fn an_array_of_tables_has_records() {
    let input = "version = 4\n\n[[package]]\nname = \"a\"\n\n[[package]]\nname = \"b\"";
    let run = view(Toml, input, &["--path .package", "--where name=b"]);
    assert_eq!((run.rows(), &run.out.lines[..]), (&[r#"{"name":"b"}"#.into()][..], &[Some(6)][..]));
}

#[test]
fn a_broken_file_is_shown_as_far_as_it_goes() {
    let run = view(Toml, "a = 1\n[t]\nb = 2\nc = oops\nd = 4\n", &[]);
    assert_eq!(run.out.rows, [r#"{"a":1,"t":{"b":2}}"#]);
    assert!(run.error().starts_with("broken TOML at line 4, column 5"), "{run:?}");
}
