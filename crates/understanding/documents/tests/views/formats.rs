use bounded_documents::Format::{self, *};

#[test]
fn extensions_count_in_any_case() {
    let formats = ["a.JSON", "d.x/a.ndjson", "a.Csv", "a.htm", "json", "a.json/b"];
    let expected = [Some(Json), Some(JsonLines), Some(Csv), Some(Html), None, None];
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
        ("<!DOCTYPE html><title>x</title>", Html),
    ] {
        assert_eq!(Format::of_content(start.as_bytes()), Some(format), "{start}");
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
        "all:\n\tcc a.c\n\tcc b.c\n",
        "<?xml version=\"1.0\"?><a/>",
    ] {
        assert_eq!(Format::of_content(start.as_bytes()), None, "{start}");
    }
}
