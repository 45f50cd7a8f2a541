use bounded_documents::Format::Yaml;

use crate::view;

#[test]
fn scalars_have_the_types_of_yaml_1_2() {
    let input = "on: no\n200: ~\nempty:\npy: 3.10\nmode: 0755\nhex: 0x1F\nhalf: +.5\ns: !!str 1\nq: 'true'\nrun: |\n  a\n  b\n";
    let expected = r#"{"on":"no","200":null,"empty":null,"py":3.10,"mode":"0755","hex":31,"half":0.5,"s":"1","q":"true","run":"a\nb\n"}"#;
    assert_eq!(view(Yaml, input, &[]).rows(), [expected]);
    assert_eq!(view(Yaml, input.replace('\n', "\r\n"), &[]).rows(), [expected]);
}

#[test]
fn own_keys_win_over_merged_ones_which_keep_their_lines() {
    let input = "a: &a {x: 1, y: 1}\nb: &b\n  x: 2\n  z: 2\nc:\n  <<: [*a, *b]\n  y: 3\nd: *b\n";
    assert_eq!(view(Yaml, input, &["--path .c"]).rows(), [r#"{"x":1,"z":2,"y":3}"#]);
    assert_eq!(view(Yaml, input, &["--path .c[]"]).out.lines, [1, 4, 7].map(Some));
    assert_eq!(view(Yaml, input, &["--path .d"]).out.lines, [Some(8)]);
}

#[test]
fn several_documents_are_records() {
    let input = "---\nkind: A\n---\n# nothing\n---\nkind: B\nspec:\n  n: 2\n---\n";
    let run = view(Yaml, input, &["--where kind=B", "--fields spec.n"]);
    assert_eq!((run.rows(), &run.out.lines[..]), (&[r#"{"spec.n":2}"#.into()][..], &[Some(6)][..]));
    assert!(view(Yaml, input, &["--summary"]).out.summary[0].starts_with("YAML, 2 documents"));
}

#[test]
fn a_broken_file_is_shown_as_far_as_it_goes() {
    let run = view(Yaml, "a: 1\nb:\n  - 2\nc: d: e\n", &["--path .b"]);
    assert_eq!(run.out.rows, ["2"]);
    assert!(run.error().starts_with("broken YAML at line 4, column 5"), "{run:?}");
    let latin = view(Yaml, b"a: 1\nb: caf\xe9\n", &["--path .a"]);
    assert!(latin.out.rows == ["1"] && latin.error().contains("line 2, column 7"));
}

#[test]
fn lines_that_common_parsers_let_go_unindented_are_read() {
    let input =
        "x:\n  a: [\n  1, ']', # ]\n  [2]\n  ]\n  b: \"one\ntwo\"# c\n  c: 'it''s\n  so'\ny: 3\n";
    assert_eq!(
        view(Yaml, input, &["--path .x"]).rows(),
        [r#"{"a":[1,"]",[2]],"b":"one two","c":"it's so"}"#]
    );
    assert_eq!(view(Yaml, input, &["--path .y"]).out.lines, [Some(10)]);
}

#[test]
fn aliases_without_bound_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","));
    let laughs: String = (1..30).map(level).collect();
    assert!(
        view(Yaml, format!("a0: &a0 ha\n{laughs}"), &["--path .a0"]).error().contains("expand")
    );
    assert!(view(Yaml, "a: &a [*a]\n", &[]).error().contains("never end"));
    assert!(view(Yaml, "- ".repeat(5000), &[]).error().contains("250 levels"));
}

#[test]
fn tags_that_are_dropped_are_named() {
    let run = view(Yaml, "id: !Ref Bucket\n", &["--path .id"]);
    assert_eq!(run.rows(), ["\"Bucket\""]);
    assert_eq!(run.out.notes, ["values are shown without their tags: !Ref"]);
}
