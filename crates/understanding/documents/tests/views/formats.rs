use bounded_documents::Format::{self, *};

#[test]
fn extensions_count_in_any_case() {
    let formats =
        ["a.JSON", "d.x/a.ndjson", "a.Csv", "a.htm", "json", "a.json/b", "x/Cargo.lock", "a.YML"];
    let expected =
        [Some(Json), Some(JsonLines), Some(Csv), Some(Html), None, None, Some(Toml), Some(Yaml)];
    assert_eq!(formats.map(|path| Format::of_path(path.as_bytes())), expected);
}

#[test]
fn content_tells_documents_apart() {
    for (start, format) in [
        (" {\"a\": [1, 2", Json),
        ("[1,2]\n", Json),
        ("{\"a\": 1,}", Json),
        ("{\"a\":1}\n{\"a\":", JsonLines),
        ("{\"a\":\n{\"a\":2}\n{\"a\":3}\n", JsonLines),
        ("id,name\n1,Ann\n2,Bo\n", Csv),
        ("Report\n\nid;price (EUR)\n1;2,5\n2;3,5\n", Csv),
        ("id\tname\n1\tAnn\n", Tsv),
        ("// options\n{ /* a */ \"a\": 1, }", Json),
        ("{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",", Notebook),
        ("apiVersion: v1\nkind: Pod\n", Yaml),
        ("# users\n---\n- name: Ann\n  tags: [a, b]\n", Yaml),
        ("[package]\nname = \"a\"\n", Toml),
        ("# made by cargo\nversion = 4\n\n[[package]]\nname = \"a\"\n", Toml),
        ("level=info msg=\"a, b\" n=1\nlevel=warn msg=c\n", Logfmt),
        ("<!DOCTYPE html><title>x</title>", Html),
    ] {
        assert_eq!(Format::of_content(start.as_bytes()), Some(format), "{start}");
    }
}

#[test]
fn a_long_start_is_judged_like_a_short_one() {
    let long = |line: fn(usize) -> String| (0..3000).map(line).collect::<String>();
    for (start, format) in [
        (long(|n| format!("id={n} state=\"open\"\n")), Some(Logfmt)),
        (long(|n| format!("[[a]]\nb = [\n  {n},\n  2,\n]\n")), Some(Toml)),
        (long(|n| format!("- id: {n}\n  text: \"a\n    b\"\n")), Some(Yaml)),
        (long(|n| format!("x = f({n})\n")), None),
        (long(|n| format!("INFO: step {n}\n")), None),
    ] {
        assert_eq!(Format::of_content(start.as_bytes()), format, "{}", &start[..40]);
    }
}

#[test]
fn logs_prose_and_code_are_no_documents() {
    for start in [
        "",
        "[2024-01-01 10:00:00] x\n",
        "[INFO] a, b\n[INFO] c, d\n",
        "[1] [main] started\n",
        "[    0.000000] Linux version\n",
        "2024-01-01 10:00:00,123 INFO up\n2024-01-01 10:00:01,456 WARN down\n",
        "INFO a, b\nINFO c, d\n",
        "Hello, world.\nGoodbye, world.\n",
        "use std::io;\nuse std::fmt;\nmod a;\n",
        "# ports\n22\tssh\n25\tsmtp\n",
        "INFO: started\nINFO: done\n",
        "error: no such file\nnote: try again\n",
        "---\ntitle: A post\nlayout: page\n---\nSome text.\n",
        "- milk\n- eggs\n",
        "--- a/f\n+++ b/f\n",
        "/* licence */\nint main;\n",
        "x = 1\nprint(x)\n",
        "started the server on port=80 with pid=7\n",
        "all:\n\tcc a.c\n\tcc b.c\n",
        "<?xml version=\"1.0\"?><a/>",
    ] {
        assert_eq!(Format::of_content(start.as_bytes()), None, "{start}");
    }
}
