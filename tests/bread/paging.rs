//! For any input and cap: pages are bounded and valid, make progress, and join to the whole.

use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Ran, Sandbox, seeded};

#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub bytes: usize,
    pub lines: usize,
}

pub fn cap() -> impl Strategy<Value = Cap> {
    (prop_oneof![Just(512), 512..900usize, 900..3000usize], prop_oneof![Just(500), 7..30usize])
        .prop_map(|(bytes, lines)| Cap { bytes, lines })
}

fn text_of(parts: &[&'static [u8]]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let run = (
        prop::sample::select(parts.to_vec()),
        prop_oneof![12 => Just(1), 2 => 1..12usize, 1 => 60..200usize],
    );
    // Runs of newlines would only make for many pages.
    let repeat = |(part, times): (&[u8], usize)| {
        part.repeat(if part.ends_with(b"\n") { times.min(4) } else { times })
    };
    prop::collection::vec(run.prop_map(repeat), 0..70)
        .prop_map(|runs| [b"t".to_vec(), runs.concat()].concat())
}

const UNICODE: [&[u8]; 14] = [
    b"\n",
    b"\n",
    b"a line\n",
    b"\r\n",
    b"word ",
    b"\t",
    b"\"\\",
    b"\r",
    b"\x1b[1m",
    b"\xc2\x9b",
    "😀".as_bytes(),
    "é".as_bytes(),
    b"\n[narrow] x",
    b"[note: ",
];

fn any_text() -> impl Strategy<Value = Vec<u8>> {
    text_of(&[&UNICODE[..], &[b"\xff", b"\xf0\x9f", b"\x80"]].concat())
}

/// A way to choose lines, and the command that chooses the same.
fn selection() -> impl Strategy<Value = (String, String)> {
    let pair = |ours: &str, theirs: &str| (ours.to_owned(), theirs.to_owned());
    prop_oneof![
        2 => Just(pair("FILE", "cat")),
        1 => Just(pair("-n FILE", "cat -n")),
        1 => (1..9u32, 0..60u32).prop_map(|(a, n)| (format!("FILE:{a}-{}", a + n), format!("sed -n {a},{}p", a + n))),
        1 => (0..60u32).prop_map(|n| (format!("--head {n} FILE"), format!("head -n {n}"))),
        1 => (0..60u32).prop_map(|n| (format!("--tail {n} FILE"), format!("tail -n {n}"))),
        1 => (0..99u32, 0..4000u32).prop_map(|(a, n)| {
            (format!("--bytes {a}-{} FILE", a + n), format!("tail -c +{} | head -c {}", a + 1, n + 1))
        }),
    ]
}

/// Undoes the escaping of text output. No input here holds `\x` or `\[` of its own at a line's start.
fn unescaped(text: &str) -> Vec<u8> {
    let mut parts = text.split("\\x");
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(&part.as_bytes()[2..]);
    }
    bytes
}

/// The data of a page of text, without the newlines and backslashes that the page added.
fn data_of(page: &Ran) -> Vec<u8> {
    let out = std::str::from_utf8(&page.bytes).expect("output is UTF-8");
    assert!(!out.replace("\r\n", "").contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    let data = page.data();
    let lines = data.split_inclusive('\n');
    let mut data: String = lines
        .map(|line| line.strip_prefix("\\[").map_or(line.into(), |rest| format!("[{rest}")))
        .collect();
    if page.notices("[truncated: ").iter().any(|notice| notice.contains("the last goes on")) {
        data.pop();
    }
    unescaped(&data)
}

pub fn chain(sandbox: &Sandbox, before: &str, rest: &str, cap: Cap) -> Vec<Ran> {
    let line = format!("{before} bread --max-bytes {} --max-lines {} {rest}", cap.bytes, cap.lines);
    let mut pages =
        if rest.contains("--json") { sandbox.json_pages(&line) } else { sandbox.pages(&line) };
    for page in &pages {
        assert_ne!(page.within(cap.bytes, cap.lines).code, 2, "{line}: {page:?}");
    }
    // The head and tail of a pipe are an overview, whose hint starts the chain.
    if pages.len() > 1 && !pages[0].all().contains("--cursor") {
        pages.remove(0);
    }
    pages
}

pub fn joined(pages: &[Ran]) -> Vec<u8> {
    let data: Vec<_> = pages.iter().map(data_of).collect();
    assert!(
        pages.len() == 1 || data.iter().all(|data| !data.is_empty()),
        "a page is empty: {pages:?}"
    );
    data.concat()
}

/// The rows of pages of JSON, with the pieces of each long line put together.
fn json_rows(pages: &[Ran]) -> Vec<(Value, Value, Vec<u8>)> {
    let mut rows: Vec<(Value, Value, Vec<u8>)> = Vec::new();
    let mut open = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let object = page.json();
        assert_eq!(object["complete"], index + 1 == pages.len(), "{object}");
        assert_eq!(object["total"], pages[0].json()["total"]);
        assert_eq!(object["returned"], object["rows"].as_array().unwrap().len());
        for row in object["rows"].as_array().unwrap() {
            let mut text = unescaped(row["text"].as_str().unwrap());
            if let Some(at) = open.iter().position(|(path, _)| *path == row["path"]) {
                text.splice(0..0, open.remove(at).1);
            }
            if row["continues"] == true {
                open.push((row["path"].clone(), text));
            } else {
                rows.push((row["path"].clone(), row["line"].clone(), text));
            }
        }
    }
    assert_eq!(pages[0].json()["total"], rows.len());
    rows
}

pub fn shown(bytes: &[u8]) -> String {
    bytes.escape_ascii().to_string()
}

proptest! {
    #![proptest_config(seeded(70))]

    #[test]
    fn pages_of_text_join_to_what_coreutils_print(
        text in any_text(), cap in cap(), (ours, theirs) in selection(), source in 0..4, raw in prop::bool::weighted(0.3),
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("f", text);
        let (before, file) = match source {
            0 => ("cat f |", "/dev/stdin"),
            1 if !raw => ("gzip -k f;", "f.gz"),
            _ => ("", "f"),
        };
        let rest = ours.replace("FILE", file) + if raw { " --raw" } else { "" };
        let pages = chain(&sandbox, before, &rest, cap);
        let all = if raw { pages.iter().flat_map(|page| page.bytes.clone()).collect() } else { joined(&pages) };
        prop_assert_eq!(shown(&all), shown(&sandbox.sh(&format!("cat f | {theirs}")).bytes));
    }

    #[test]
    fn pages_of_json_join_to_the_uncapped_rows(text in any_text(), cap in cap(), (ours, _) in selection(), piped: bool) {
        let sandbox = Sandbox::new();
        sandbox.write("f", text);
        let (before, file) = if piped { ("cat f |", "/dev/stdin") } else { ("", "f") };
        let pages = chain(&sandbox, before, &format!("--json {}", ours.replace("FILE", file)), cap);
        let whole = sandbox.sh(&format!("bread --json --no-limit {}", ours.replace("FILE", "f")));
        prop_assert_eq!(json_rows(&pages), json_rows(&[whole]));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn utf16_pages_as_its_text_does(text in text_of(&UNICODE), cap in cap(), packer in prop::sample::select(vec!["cat", "zstd", "xz -0"])) {
        let sandbox = Sandbox::new();
        sandbox.write("f", &text);
        let pages = chain(&sandbox, &format!("iconv -f UTF-8 -t UTF-16 f | {packer} >g;"), "g", cap);
        prop_assert_eq!(shown(&joined(&pages)), shown(&text));
    }

    #[test]
    fn several_files_give_each_row_once(texts in prop::collection::vec(prop_oneof![5 => any_text(), 1 => Just(vec![])], 2..5), cap in cap()) {
        let sandbox = Sandbox::new();
        for (index, text) in texts.iter().enumerate() {
            sandbox.write(format!("f{index}"), text);
        }
        let mut rows = json_rows(&chain(&sandbox, "", "--json f*", cap));
        rows.sort_by_key(|(path, ..)| path.to_string());
        prop_assert_eq!(rows, json_rows(&[sandbox.sh("bread --json --no-limit f*")]));

        // In text the pieces of the files alternate, so only what they add up to is compared.
        let pages = chain(&sandbox, "", "f*", cap);
        let letters = |bytes: &[u8]| bytes.iter().filter(|byte| b"adtw\xf0".contains(byte)).count();
        prop_assert_eq!(letters(&joined(&pages)), letters(&texts.concat()));
    }

    #[test]
    fn pages_of_a_view_join_to_the_uncapped_view(
        text in any_text(), cap in cap(), piped: bool, json: bool,
        view in prop::sample::select(vec!["--match .", "--match w --tail 9", "--text", "--summary --as log", "--plain --match ."]),
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("f", text);
        let view = format!("{view} {}", if json { "--json" } else { "" });
        let (before, file) = if piped { ("cat f |", "") } else { ("", "f") };
        let pages = chain(&sandbox, before, &format!("{view} {file}"), cap);
        let whole = [sandbox.sh(&format!("bread --no-limit {view} f"))];
        if json {
            prop_assert_eq!(json_rows(&pages), json_rows(&whole));
        } else {
            prop_assert_eq!(shown(&joined(&pages)), shown(&joined(&whole)));
        }
    }
}

#[test]
fn emoji_are_never_split_at_any_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "😀é".repeat(400));
    for cap in 512..560 {
        for command in ["bread f", "bread --json f", "cat f | bread"] {
            let ran = sandbox.sh(&format!("{command} --max-bytes {cap}"));
            assert!(!ran.within(cap, 500).says("😀").out.contains(['\u{fffd}', '\\']), "{ran:?}");
        }
    }
}

#[test]
fn the_end_of_a_long_line_can_be_reached_and_each_page_says_how_far_it_is() {
    let sandbox = Sandbox::new();
    let line = "0".repeat(30000) + "end\n";
    sandbox.write("f", &line);
    let pages = sandbox.pages("bread f");
    pages[0].says(", bytes 0-").says(" of 30004; the last goes on]");
    assert_eq!(joined(&pages), line.as_bytes());
}

#[test]
fn several_files_share_the_first_page() {
    let sandbox = Sandbox::with_numbers();
    let first = sandbox.sh("cp big other; bread big other small");
    first
        .exits(0)
        .bounded()
        .says("==> other <==\n1\n")
        .says("==> small <==\n1\n2\n3\n")
        .says("of 18003 lines");
    assert!(first.out.lines().count() > 480);
}

#[test]
fn a_cut_pipe_shows_both_ends() {
    let ran = Sandbox::new().sh("seq 9000 | bread");
    assert!(ran.data().starts_with("1\n2\n") && ran.data().ends_with("8999\n9000\n"));
    ran.exits(0).bounded().says("[omitted: lines ").says("of 9000 lines");
}

#[test]
fn a_pipe_that_was_read_in_part_offers_no_summary() {
    let ran = Sandbox::new().sh("seq 900000 | bread --head 1000");
    assert!(ran.notices("[narrow] ").is_empty() && ran.next_command().is_some());
}

#[test]
fn the_total_of_several_files_follows_one_that_grew() {
    let sandbox = Sandbox::new();
    let first = sandbox.sh("seq 900 >a; seq 900 >b; seq 900 >c; bread a b c");
    sandbox.sh("seq 50 >>c");
    let later = sandbox.pages(&first.says("of 2700 lines").next_command().unwrap());
    for page in &later {
        page.exits(0).says("of 2750");
    }
    let numbers = |page: &Ran| page.out.lines().filter(|line| line.parse::<u32>().is_ok()).count();
    assert_eq!(numbers(&first) + later.iter().map(numbers).sum::<usize>(), 2750);
}
