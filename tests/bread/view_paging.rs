//! Every view of every kind of input: its pages join to its uncapped result, also if the input grows.

use proptest::prelude::*;
use serde_json::Value;

use super::paging::{Cap, cap, chain, joined, shown};
use crate::support::{Ran, Sandbox, seeded};

/// A kind of input: a file's name, its first and last text, its `n`th item, and its views.
#[derive(Debug)]
struct Sample {
    name: &'static str,
    around: (&'static str, &'static str),
    item: fn(usize, &str) -> String,
    views: &'static [&'static str],
}

const LOG: Sample = Sample {
    name: "a.log",
    around: ("", ""),
    item: |n, word| {
        let level = ["INFO", "WARN", "ERROR"][n % 3];
        let trace = if n % 7 == 0 { "    at main(Main.java:3)\n" } else { "" };
        let time = format!("{:02}:{:02}:{:02}", 9 + n / 3600, n / 60 % 60, n % 60);
        format!("2024-03-04 {time} {level} {word} took {n} ms\n{trace}")
    },
    views: &[
        "--match took",
        "--match WARN --match at",
        "--since 09:00:05",
        "--since 09:00:05 --match took",
        "--summary",
        "--errors --summary",
        "--plain --match .",
        "--count-by line",
        "--count-by 1s",
    ],
};

const JSON_LINES: Sample = Sample {
    name: "a.jsonl",
    around: ("", ""),
    item: |n, word| {
        let time = format!("2024-03-04T09:{:02}:{:02}Z", n / 60 % 60, n % 60);
        format!("{{\"time\":\"{time}\",\"id\":{n},\"odd\":{},\"k{}\":\"{word}\"}}\n", n % 2, n % 40)
    },
    views: &[
        "--where odd=1",
        "--fields id,k1",
        "--path .time",
        "--match 0",
        "--summary",
        "--since 09:00:05 --fields id",
    ],
};

const CSV: Sample = Sample {
    name: "a.csv",
    around: ("id,odd,text\n", ""),
    item: |n, word| format!("{n},{},\"{word}{}\"\n", n % 2, if n % 9 == 0 { "\nmore" } else { "" }),
    views: &["--where odd=1", "--fields text,id", "--match 1", "--summary", "--count-by text"],
};

const LOGFMT: Sample = Sample {
    name: "a.logfmt",
    around: ("", ""),
    item: |n, word| format!("level=info id={n} odd={} msg=\"{word}\"\n", n % 2),
    views: &["--where odd=1", "--fields id,msg", "--summary"],
};

static SAMPLES: &[Sample] = &[
    LOG,
    JSON_LINES,
    CSV,
    Sample {
        name: "a.json",
        around: ("{\"items\":[\n", "{\"id\":0}]}\n"),
        item: |n, word| format!("{{\"id\":{n},\"odd\":{},\"k{n}\":[\"{word}\"]}},\n", n % 2),
        views: &[
            "--path .",
            "--path '.items[]'",
            "--path '.items[]' --where odd=1",
            "--match 1",
            "--summary",
        ],
    },
    Sample {
        name: "a.patch",
        around: ("", ""),
        item: |n, word| {
            format!("--- a/d{0}/{n}\n+++ b/d{0}/{n}\n@@ -1 +1 @@\n-0\n+{word}\n", n % 2)
        },
        views: &["--summary", "--path d1", "--match a -W", "--path d0 --match a"],
    },
    Sample {
        name: "a.html",
        around: ("<html><body>\n", "</body></html>\n"),
        item: |n, word| format!("<h2>Part {n}</h2><p>{word}</p>\n"),
        views: &["--text", "--text --match Part", "--text -n"],
    },
    Sample {
        name: "a.py",
        around: ("#!/usr/bin/env python3\nclass All:\n", ""),
        item: |n, word| format!("    def f{n}(self):\n        return '{word}'\n"),
        views: &[
            "--summary",
            "--symbol All",
            "--symbol f1 --symbol All",
            "--summary --match 1",
            "--match return -W",
        ],
    },
    Sample {
        name: "a.yaml",
        around: ("# A comment\nitems:\n", ""),
        item: |n, word| format!("  - id: {n}\n    odd: {}\n    k{n}: {word}\n", n % 2),
        views: &["--path .items", "--path '.items[]' --where odd=1", "--match id", "--summary"],
    },
    Sample {
        name: "a.diff",
        around: ("", ""),
        item: |n, word| {
            format!(
                "diff --git a/f{n} b/f{n}\n--- a/f{n}\n+++ b/f{n}\n@@ -1 +1 @@\n-old\n+{word}\n"
            )
        },
        views: &["--summary", "--path 'f1*'", "--match old -W"],
    },
    Sample {
        name: "a.toml",
        around: ("", ""),
        item: |n, word| format!("[[items]]\nid = {n}\nk{n} = \"{word}\"\n"),
        views: &["--path '.items[]' --where 'id>3'", "--summary"],
    },
    LOGFMT,
    Sample {
        name: "a.ipynb",
        around: ("{\"cells\":[\n", "{\"cell_type\":\"raw\",\"source\":[]}],\"nbformat\":4}\n"),
        item: |n, word| {
            format!(
                "{{\"cell_type\":\"code\",\"source\":[\"x = {n}\\n\",\"{word}\"],\"outputs\":[]}},\n"
            )
        },
        views: &["--text"],
    },
];

const LIMITS: [&str; 7] = ["", "", "", "", "--head 25", "--tail 25", "--tail +4"];

impl Sample {
    fn text(&self, words: &[String]) -> String {
        let items = words.iter().enumerate().map(|(n, word)| (self.item)(n, word));
        format!("{}{}{}", self.around.0, items.collect::<String>(), self.around.1)
    }
}

fn words() -> impl Strategy<Value = Vec<String>> {
    let long = (40..300usize).prop_map(|times| "é😀 x".repeat(times));
    prop::collection::vec(prop_oneof![25 => "[a-z]{3,9} [a-z]{3}", 1 => long], 12..90)
}

/// The rows of all pages with every key, and the pieces of a long one put together.
fn rows(pages: &[Ran]) -> Vec<Value> {
    let mut rows: Vec<Value> = Vec::new();
    for mut row in pages.iter().flat_map(|page| page.json()["rows"].as_array().unwrap().clone()) {
        if let Some(start) = rows.pop_if(|last| last["continues"] == true) {
            let key = if row["value"].is_string() { "value" } else { "text" };
            let text = [&start, &row].map(|piece| piece[key].as_str().unwrap()).concat();
            row[key] = text.into();
            assert_eq!(start["line"], row["line"]);
        }
        rows.push(row);
    }
    rows
}

fn assert_joins(pages: &[Ran], whole: Ran, json: bool) {
    if !json {
        return assert_eq!(shown(&joined(pages)), shown(&joined(&[whole])));
    }
    let all = whole.json();
    // Only a first page has a summary.
    let keys = |object: &Value| {
        object
            .as_object()
            .unwrap()
            .keys()
            .filter(|key| *key != "summary")
            .cloned()
            .collect::<Vec<_>>()
    };
    for (index, page) in pages.iter().map(Ran::json).enumerate() {
        assert_eq!((&page["total"], &page["total_exact"]), (&all["total"], &all["total_exact"]));
        assert_eq!(page["complete"], index + 1 == pages.len());
        assert_eq!(keys(&page), keys(&all));
    }
    assert_eq!(rows(pages), rows(&[whole]));
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(5) })]

    #[test]
    fn the_pages_of_every_view_join(words in words(), cap in cap(), mut choice: u64) {
        let sandbox = Sandbox::new();
        let mut pick = |among: usize| {
            choice = choice.wrapping_mul(6364136223846793005).wrapping_add(1);
            (choice >> 33) as usize % among
        };
        // JSON's own keys leave the smallest cap no room for a row and a long command.
        let cap = Cap { bytes: cap.bytes + 300, ..cap };
        for sample @ Sample { name, .. } in SAMPLES {
            sandbox.write(name, sample.text(&words)).sh(&format!("gzip -k {name}"));
            for view in sample.views {
                let json = pick(2) == 0;
                let flags = format!("{view} {} {}", LIMITS[pick(LIMITS.len())], if json { "--json" } else { "" });
                let kind = name.rsplit('.').next().unwrap();
                let (before, file) = match pick(3) {
                    0 => (format!("cat {name} |"), format!("--as {kind}")),
                    1 => (String::new(), format!("{name}.gz")),
                    _ => (String::new(), name.to_string()),
                };
                println!("{before} bread {flags} {file}");
                let pages = chain(&sandbox, &before, &format!("{flags} {file}"), cap);
                assert_joins(&pages, sandbox.sh(&format!("bread --no-limit {flags} {name}")), json);
            }
        }
    }

    #[test]
    fn the_pages_of_a_folder_s_views_join(words in words(), cap in cap(), json: bool) {
        let sandbox = Sandbox::new();
        for (n, word) in words.iter().enumerate() {
            sandbox.write(format!("src/d{}/m{n}.py", n % 3), format!("def run():\n    return '{word}'\n\ndef f{n}(): pass\n"));
        }
        for view in ["--symbol run", "--symbol run --symbol f3", "--summary --match run"] {
            let flags = format!("{view} {} src", if json { "--json" } else { "" });
            let pages = chain(&sandbox, "", &flags, Cap { bytes: cap.bytes + 300, ..cap });
            assert_joins(&pages, sandbox.sh(&format!("bread --no-limit {flags}")), json);
        }
    }

    #[test]
    fn the_pages_of_several_inputs_join(words in words(), cap in cap(), limit in prop::sample::select(&LIMITS[..]), json: bool) {
        let sandbox = Sandbox::new();
        sandbox.write("a", LOG.text(&words)).write("b", "").write("c", LOG.text(&words[5..]));
        let flags = format!("{} --match took {limit} a b c", if json { "--json" } else { "" });
        let pages = chain(&sandbox, "", &flags, Cap { bytes: cap.bytes + 300, ..cap });
        assert_joins(&pages, sandbox.sh(&format!("bread --no-limit {flags}")), json);
    }
}

/// The pages of `line`, with `change` run after the first.
fn pages_around(sandbox: &Sandbox, line: &str, change: &str) -> Vec<Ran> {
    let first = sandbox.sh(line);
    let next = first.next_command().expect("the first page is cut");
    sandbox.sh(change).exits(0);
    [first].into_iter().chain(sandbox.pages(&next)).collect()
}

#[test]
fn a_view_goes_on_in_a_file_that_grew_and_its_total_is_true() {
    for (flags, first) in [("", 1), ("--tail 1500", 1501), ("--tail +1501", 1501)] {
        for (pack, name) in [("cat", "f"), ("gzip", "f.gz")] {
            let sandbox = Sandbox::new();
            sandbox.sh(&format!("seq 3000 | {pack} >{name}"));
            let line = format!("bread --match . {flags} {name}");
            let pages = pages_around(&sandbox, &line, &format!("seq 3001 3100 | {pack} >>{name}"));
            let all: String = (first..=3100).map(|n| format!("{n}:{n}\n")).collect();
            assert_eq!(String::from_utf8(joined(&pages)).unwrap(), all, "{line}");
            for page in &pages[1..] {
                page.exits(0).says(&format!(" of {}]", 3101 - first));
            }
        }
    }
}

#[test]
fn a_summary_goes_on_with_the_input_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", JSON_LINES.text(&vec!["word".to_owned(); 40]));
    let whole = sandbox.sh("bread --summary --no-limit a.jsonl");
    let pages = pages_around(
        &sandbox,
        "bread --summary --max-lines 20 a.jsonl",
        "echo '{\"id\":-1}' >>a.jsonl",
    );
    pages[1].exits(0).says("has grown");
    assert_joins(&pages, whole, false);
}

#[test]
fn a_later_page_of_a_large_file_starts_at_a_position() {
    let sandbox = Sandbox::new();
    let words = vec!["word ".repeat(60); 5000];
    for (sample, view) in [
        (&LOG, "--match took"),
        (&JSON_LINES, "--where odd=1"),
        (&CSV, "--where odd=1"),
        (&LOGFMT, "--where odd=1"),
        (&LOGFMT, "--path .msg"),
        (&LOG, "--since 09:00:05"),
    ] {
        let name = sample.name;
        sandbox.write(name, sample.text(&words));
        let line = format!("bread --max-bytes 60000 {view} --tail 400 {name}");
        let whole = sandbox.sh(&format!("{line} --no-limit"));
        // Lines that appear far before the cursor would shift every number, if they were read.
        let spoil = format!("printf '\\n\\n\\n' | dd of={name} bs=1 seek=700000 conv=notrunc");
        assert_joins(&pages_around(&sandbox, &line, &spoil), whole, false);
        pages_around(&sandbox, &line, &format!("tail -n +9 {name} >g; mv g {name}"))[1]
            .exits(2)
            .says("cursor");
    }
}

#[test]
fn a_later_page_of_logfmt_may_wait_long_for_a_field() {
    let sandbox = Sandbox::new();
    let lines = (0..24_000).map(|n| {
        let rare = if n == 0 { " rare=1" } else { "" };
        format!("id={n} part={}{rare} msg={}\n", n % 500, "x".repeat(400))
    });
    sandbox.write("a.logfmt", lines.collect::<String>());
    let line = "bread --max-lines 15 --where part=0 --fields id,rare a.logfmt";
    assert_joins(&sandbox.pages(line), sandbox.sh(&format!("{line} --no-limit")), false);
}

#[test]
fn a_tail_that_outgrows_memory_is_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("f", format!("{}\n", "x".repeat(9999)).repeat(3000));
    for flags in ["", "--match x"] {
        let line = format!(
            "cat f | bread --no-limit {flags} --tail 1200 | cut -d: -f2 | cmp - <(tail -n 1200 f)"
        );
        sandbox.sh(&line).exits(0);
    }
}

#[test]
fn a_cut_view_of_several_files_counts_the_rows_of_each() {
    let ran = Sandbox::with_numbers().sh("bread --match . big small");
    ran.exits(0).bounded().says("[summary] rows by file: big 9000, small 3\n");
}

#[test]
fn a_row_that_comes_in_pieces_pages_as_any_other() {
    let sandbox = Sandbox::new();
    let text = format!("é \"quoted\" 😀 {}", "x".repeat(999)).repeat(1100);
    sandbox.write("a.json", serde_json::json!(["first", text, "last"]).to_string());
    for flags in ["", "--json", "--tail 2", "--raw"] {
        let line = format!("bread --max-bytes 600000 --path '.[]' {flags} a.json");
        let whole = sandbox.sh(&format!("{line} --no-limit"));
        match flags {
            "--json" => assert!(rows(&sandbox.json_pages(&line)) == rows(&[whole])),
            "--raw" => {
                assert!(whole.out == format!("first\n{text}\nlast\n"));
                assert!(
                    sandbox.pages(&line).iter().map(|page| &*page.out).collect::<String>()
                        == whole.out
                );
            }
            _ => assert!(joined(&sandbox.pages(&line)) == whole.bytes, "{flags}"),
        }
    }
}

#[test]
fn a_header_is_on_exactly_one_page_wherever_the_cut_falls() {
    let sandbox = Sandbox::new();
    sandbox.sh("(echo n; seq 8) >a.csv; (echo n; seq 30) >b.csv");
    for flags in ["--as log --match . --tail 20", "--where 'n>0' --tail 20", "--where 'n>0'"] {
        let whole = sandbox.sh(&format!("bread --no-limit {flags} a.csv b.csv"));
        for lines in 10..18 {
            let pages = sandbox.pages(&format!("bread --max-lines {lines} {flags} a.csv b.csv"));
            assert_eq!(shown(&joined(&pages)), shown(&whole.bytes), "{flags} at {lines}");
        }
    }
}
