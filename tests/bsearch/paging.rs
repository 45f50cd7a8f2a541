//! Pages stay within the cap and join to the whole result, also after edits.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::Value;

use super::Dice;
use crate::support::{Ran, Sandbox};

const NAMES: [&str; 8] =
    ["a.c", "a b/it's", "a b/$x", "-n", "d/e/f/g.rs", "d/é*", "d.txt", "日本語/日本語"];
/// As a shell reads them. Each finds `hit`.
const PATTERNS: [&str; 5] =
    ["hit", r"'hit\|$(x)'", r#"-e "hit" -e "-it's""#, "-E 'h(i|!)t'", "$'hit\\nzz'"];

fn plant(sandbox: &Sandbox, dice: &mut Dice) {
    for name in NAMES {
        let line =
            |dice: &mut Dice| dice.string(&["hit", " ", "text ", "🙂", "\"", "no"], 4) + "\n";
        sandbox.write(name, (0..dice.below(24)).map(|_| line(dice)).collect::<String>());
    }
}

fn caps(dice: &mut Dice) -> (usize, usize) {
    let spread = dice.pick(&[1, 300, 2000]);
    (512 + dice.below(spread), dice.pick(&[12, 20, 500]))
}

const FLAGS: [&str; 25] = [
    "",
    "",
    "-C1",
    "-A2",
    "-B3",
    "-o",
    "-o -C1",
    "-c",
    "-l",
    "-L",
    "-m2",
    "-m3 -C2",
    "-om3",
    "-Z",
    "-lZ",
    "-v",
    "-h -A1",
    "-N",
    "-p",
    "-p -C1",
    "-W --raw",
    "-Wm2 --raw",
    "--vimgrep",
    r"-U -e ' \n.'",
    r"-Uo -e 't\s+h' -A1",
];

/// A search of a tree, a file, an archive or a pipe, with `%` where more flags go.
fn search(sandbox: &Sandbox, dice: &mut Dice, flags: &str) -> String {
    plant(sandbox, dice);
    let nested = |dice: &mut Dice| {
        let lines = ["def f():\n", "  def g():\n", "    hit\n", "  hit hit\n", "  no \n", "hit\n"];
        "def e():\n".to_owned() + &dice.string(&lines, 90)
    };
    sandbox.write("code.py", nested(dice)).sh("gzip -fk code.py").exits(0);
    let pattern = if flags.contains("-e") { "-e hit" } else { dice.pick(&PATTERNS) };
    let (feed, roots) = dice.pick(&[
        ("", ""),
        ("", "--search-zip ."),
        ("", "d a.c 'a b' d"),
        ("", "-- -n a.c d.txt"),
        ("", "code.py"),
        ("", "code.py.gz"),
        ("cat code.py |", ""),
        ("cat code.py.gz |", "a.c - d"),
    ]);
    format!("{feed} bsearch % {flags} {pattern} {roots}")
}

#[test]
fn text_pages_join_to_the_whole_result() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(4));
    for flags in FLAGS.repeat(4) {
        let search = search(&sandbox, &mut dice, flags);
        let (bytes, lines) = caps(&mut dice);
        let line = search.replace('%', &format!("--max-bytes {bytes} --max-lines {lines}"));
        let pages = sandbox.pages(&line);
        let joined: String = pages.iter().map(|page| page.within(bytes, lines).data()).collect();
        assert_eq!(joined, sandbox.sh(&search.replace('%', "--no-limit")).out, "{line}");
    }
}

#[test]
fn json_pages_join_with_the_same_keys_and_total() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(5));
    let keys = |page: &Value| page.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    for flags in FLAGS.repeat(2) {
        let search = search(&sandbox, &mut dice, flags);
        let (bytes, lines) = caps(&mut dice);
        let bytes = bytes + 150;
        let line = search.replace('%', &format!("--json --max-bytes {bytes} --max-lines {lines}"));
        let whole = sandbox.sh(&search.replace('%', "--json --no-limit")).json();
        let mut rows = Vec::new();
        for page in sandbox.json_pages(&line) {
            let mut page = page.within(bytes, lines).json();
            page.as_object_mut().unwrap().remove("summary");
            assert_eq!((keys(&page), &page["total"]), (keys(&whole), &whole["total"]), "{line}");
            rows.extend(page["rows"].as_array().unwrap().iter().cloned());
        }
        assert_eq!(&rows, whole["rows"].as_array().unwrap(), "{line}");
    }
}

#[test]
fn a_cap_too_small_for_a_name_says_which_limit_to_raise() {
    let sandbox = Sandbox::new();
    sandbox.write("n".repeat(250), "hit\n".repeat(9));
    for search in ["hit", "hit n*"] {
        for page in sandbox.json_pages(&format!("bsearch --json --max-bytes 512 {search}")) {
            let object = page.within(512, 500).json();
            let rows = object["rows"].as_array().unwrap();
            assert!(rows.iter().all(|row| row["path"].is_string() && row["line"].is_u64()));
            assert_eq!(rows.is_empty(), page.out.contains("raise --max-bytes"), "{page:?}");
        }
    }
}

#[test]
fn a_file_that_was_emptied_or_cut_short_is_refused() {
    let sandbox = Sandbox::new();
    for edit in [":>f", "seq 5 >f", "sed -i 400,3000d f", "rm f"] {
        let next = sandbox.sh("seq 3000 >f; bsearch . f").next_command().unwrap();
        sandbox.sh(&format!("{edit}; {next}")).exits(2);
    }
    let next = sandbox.sh("seq 3000 | bsearch .").next_command().unwrap();
    std::fs::remove_dir_all(sandbox.store()).unwrap();
    sandbox.sh(&next).exits(2).says("saved rows");
}

#[test]
fn large_decoded_and_piped_inputs_page_too() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 200000 >n; gzip -k n; iconv -t UTF-16 n >wide").exits(0);
    for flags in ["-C2", "-m33 -A1", "-o"] {
        let whole = sandbox.sh(&format!("grep -n {flags} '9999$\\|^456.0$' n")).out;
        for (before, path) in [("", "n"), ("", "n.gz"), ("", "wide"), ("cat n |", "")] {
            let line =
                format!("{before} bsearch --max-bytes 600 -n {flags} '9999$|^456.0$' {path}");
            let pages = sandbox.pages(&line);
            let joined: String = pages.iter().map(|page| page.within(600, 500).data()).collect();
            assert_eq!(joined, whole, "{line}");
        }
    }
}

#[test]
fn long_lines_are_one_row_each_or_continue_as_data() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(6));
    for _ in 0..8 {
        let long = |dice: &mut Dice| format!("{0}hit{0}\n", "é-".repeat(dice.below(500)));
        sandbox.write("f", (0..5).map(|_| long(&mut dice)).collect::<String>());
        let (bytes, _) = caps(&mut dice);
        let pages = |flags: &str| {
            let pages = sandbox.pages(&format!("bsearch --max-bytes {bytes} {flags} f"));
            pages.iter().map(|page| page.within(bytes, 500).data()).collect::<String>()
        };
        let rows = pages("hit");
        let numbers: Vec<_> = rows.lines().map(|row| (&row[..2], row.contains("hit"))).collect();
        assert_eq!(numbers, ["1:", "2:", "3:", "4:", "5:"].map(|number| (number, true)));
        assert_eq!(pages("-o '.*hit.*'"), sandbox.sh("cat f").out);
    }
}

#[test]
fn names_that_are_not_text_survive_the_hints() {
    let sandbox = Sandbox::new();
    for name in [&b"caf\xe9/f"[..], b"new\nline/f", b"tab\t/\x1b[0m"] {
        sandbox.write(OsStr::from_bytes(name), "hit\n".repeat(40));
    }
    let pages = sandbox.pages("bsearch --max-bytes 900 hit *");
    let joined: String = pages.iter().map(|page| page.within(900, 500).data()).collect();
    assert_eq!(joined, sandbox.sh("bsearch --no-limit hit *").out);
    assert_eq!(joined.lines().count(), 120);
    assert_eq!(sandbox.sh("bsearch -lZ hit | xargs -0 cat | wc -l").out, "120\n");
}

fn many_folders(sandbox: &Sandbox) {
    for file in 0..400 {
        sandbox.write(format!("d{}/f{}", file / 10, file % 10), format!("old {file}\n"));
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    many_folders(&sandbox);
    sandbox.sh("seq -f 'old %g' 150000 >d1/big; printf 'none\\0' >d2/bin").exits(0);
    for query in ["old", "-C1 '7$'", "--json old", "-c 1", "--no-limit 77", "-om900 .", "none"] {
        let run = |threads| sandbox.sh(&format!("BOUNDED_THREADS={threads} bsearch {query}")).all();
        assert_eq!(run(1), run(8), "{query}");
    }
}

#[test]
fn each_match_in_many_folders_comes_once() {
    let sandbox = Sandbox::new();
    many_folders(&sandbox);
    let joined: String =
        sandbox.pages("bsearch --max-bytes 700 old").iter().map(Ran::data).collect();
    assert_eq!(joined.lines().count(), 400);
    assert_eq!(joined, sandbox.sh("grep -rn old | sort -t/ -k1,1 -k2").out);
}

/// The text of each row, which the inputs make unique.
fn texts(rows: &str) -> Vec<&str> {
    rows.lines().filter_map(|row| row.rsplit(':').next()).collect()
}

#[test]
fn an_edit_between_pages_skips_nothing_or_is_refused() {
    let fix_shown =
        r#"cut -d: -f1,2 ../shown | tac | while IFS=: read -r f n; do sed -i "$n$HOW" $f; done"#;
    let edits = [
        (format!("HOW=s/old/new/; {fix_shown}"), true),
        (format!("HOW=s/old/much-longer/; {fix_shown}"), true),
        (format!("HOW=d; {fix_shown}"), true),
        ("for f in *; do echo old more-$f >>$f; done".into(), true),
        ("echo x >0; echo old last >z; rm f9".into(), true),
        ("sed -i '1i header' *".into(), true),
        ("sed -i s/old/new/ $(cut -d: -f1 ../shown | uniq)".into(), true),
        ("rm $(cut -d: -f1 ../shown | uniq)".into(), false),
        ("for f in *; do tac $f >../t; cp ../t $f; done".into(), false),
        ("sed -i '1,3d; $d' *".into(), false),
        ("sed -i '4,$d' *".into(), false),
    ];
    for (edit, must_go_on) in edits {
        for lines in [1, 7, 90] {
            let sandbox = Sandbox::new();
            for file in 0..(120 / lines).max(3) {
                let line = |at| format!("old {file}-{at}\nfiller\n");
                sandbox.write(format!("f{file}"), (0..lines).map(line).collect::<String>());
            }
            sandbox.write("f9", "old nine\n");
            let first = sandbox.sh("bsearch --max-bytes 1000 old");
            sandbox.write("../shown", first.data()).sh(&edit).exits(0);
            let later = sandbox.pages(&first.next_command().unwrap());
            if later[0].code == 2 && !must_go_on {
                later[0].says("start again: bsearch");
                continue;
            }
            let shown: String = first.data() + &later.iter().map(Ran::data).collect::<String>();
            let now = sandbox.sh("bsearch --no-limit old").out;
            // What is added to a file that the pages have passed is behind them.
            let mut wanted = texts(&now).into_iter().filter(|text| !text.contains("more-"));
            let skipped = wanted.find(|text| !texts(&shown).contains(text));
            assert_eq!(skipped, None, "{edit}, {lines} lines: {}", later[0].all());
        }
    }
}
