//! Pages of a listing join to the whole, from the map's `[next]` on.

use serde_json::Value;

use crate::bsearch::Dice;
use crate::support::{Ran, Sandbox};

const FLAGS: [&str; 22] = [
    "",
    "--flat",
    "--flat -0",
    "--flat -L",
    "--flat --depth 2",
    "--glob '*.c'",
    "--glob 'a/'",
    "-l",
    "-t",
    "-S",
    "-lS --type f",
    "--flat -0S",
    "--flat -t",
    "--type d",
    "--type d --flat",
    "--type f,l",
    "--depth 2",
    "-L",
    "--glob '!a' --no-ignore",
    "-not -name '*.c' -mindepth 2",
    "-name é -prune -o -type f -print0",
    "-S -name '*.c' -o -type d",
];
const ROOTS: [&str; 4] = ["", ".", "a \"it's\" top a/", "-- -d é"];

fn tree(dice: &mut Dice) -> Sandbox {
    let sandbox = Sandbox::new();
    let folders = ["a/", "it's/", "-d/", "é/", "b c/"];
    for at in 0..110 {
        let path = format!("{}{}", folders[at % 5], dice.string(&folders, 2));
        let name = dice.pick(&["x.c", "long name.txt", "$y.c", "z.o"]);
        sandbox.write(format!("{path}{at}{name}"), "x".repeat(dice.below(4)));
    }
    sandbox.write("top", "").write(".ignore", "*.o\n").sh("ln -s ../é a/link; mkdir a/empty");
    sandbox
}

fn queries(dice: &mut Dice, count: usize) -> Vec<(String, usize, usize)> {
    let mut query = |at: usize| {
        let words = format!("{} {}", FLAGS[at % FLAGS.len()], dice.pick(&ROOTS));
        let spread = dice.pick(&[1, 400, 2500]);
        let lines = 14 + dice.below(40);
        (words, 640 + dice.below(spread), dice.pick(&[lines, 500]))
    };
    (0..count).map(&mut query).collect()
}

#[test]
fn text_pages_join_to_the_whole_listing() {
    let mut dice = Dice(8);
    let sandbox = tree(&mut dice);
    for (query, bytes, lines) in queries(&mut dice, 2 * FLAGS.len()) {
        let line = format!("bls --max-bytes {bytes} --max-lines {lines} {query}");
        let pages = sandbox.pages(&line);
        let is_map = pages[0].within(bytes, lines).out.contains("[truncated: a map");
        assert!(!(is_map && query.contains("--flat")), "{line}");
        let listed = pages.iter().skip(is_map.into());
        let joined: String = listed.map(|page| page.within(bytes, lines).data()).collect();
        let whole = sandbox.sh(&format!("bls --no-limit {query}")).out;
        assert_eq!(with_paths(&joined), with_paths(&whole), "{line}");
    }
}

/// Each row with the heading that it is under, since a page repeats the one that it starts in.
fn with_paths(listing: &str) -> Vec<(&str, &str)> {
    let (mut heading, mut rows) = ("", Vec::new());
    for row in listing.lines() {
        // With -l, a folder's own row has its details in front and a repeated heading has none.
        let path = if row.starts_with("dr") { &row[38..] } else { row };
        if row.ends_with(':') && std::mem::replace(&mut heading, path) == path {
            continue;
        }
        rows.push((heading, row));
    }
    rows
}

#[test]
fn json_pages_join_to_the_whole_listing() {
    let mut dice = Dice(9);
    let sandbox = tree(&mut dice);
    let rows = |page: &Ran| page.json()["rows"].as_array().unwrap().clone();
    for (query, bytes, lines) in queries(&mut dice, 2 * FLAGS.len()) {
        // The cap must hold one row beside the command.
        let bytes = bytes + 400;
        let line = format!("bls --json --max-bytes {bytes} --max-lines {lines} {query}");
        let pages = sandbox.json_pages(&line);
        let whole = sandbox.sh(&format!("bls --json --no-limit {query}"));
        // A map is followed by the listing from its first row.
        let returned = |pages: &[Ran]| pages.iter().map(|page| rows(page).len()).sum::<usize>();
        let is_map = returned(&pages[1..]) == rows(&whole).len() && pages.len() > 1;
        let pages_only = ["--flat", "-print0", "-t ", "S "].iter().any(|flag| query.contains(flag));
        assert!(!(is_map && pages_only), "{line}");
        let joined: Vec<Value> = pages.iter().skip(is_map.into()).flat_map(rows).collect();
        assert_eq!(joined, rows(&whole), "{line}");
        for (number, page) in (1..).zip(&pages) {
            let json = page.within(bytes, lines).json();
            assert_eq!(
                (&json["total"], &json["total_exact"]),
                (&joined.len().into(), &true.into())
            );
            assert_eq!(json["complete"], number == pages.len(), "{line}");
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let sandbox = tree(&mut Dice(10));
    for flags in FLAGS {
        let run = |threads| {
            sandbox.sh(&format!("BOUNDED_THREADS={threads} bls --max-bytes 1500 {flags}")).all()
        };
        assert_eq!(run(1), run(8), "{flags}");
    }
}

#[test]
fn deleting_what_was_shown_skips_nothing_and_deleting_more_is_refused() {
    for flags in ["--flat", "--flat -S"] {
        let sandbox = tree(&mut Dice(11));
        let first = sandbox.sh(&format!("bls --max-bytes 700 {flags}"));
        first.out.lines().for_each(|path| std::fs::remove_file(sandbox.path(path)).unwrap());
        sandbox.write(".ignore", "*.o\n");
        let rest = sandbox.sh(&format!("bls --no-limit {flags} --glob '!.ignore'")).out;
        let next = first.next_command().unwrap();
        assert_eq!(sandbox.pages(&next).iter().map(Ran::data).collect::<String>(), rest);
        std::fs::remove_file(sandbox.path(rest.lines().next().unwrap())).unwrap();
        sandbox.sh(&next).exits(2).says("start again: bls");
    }
}

#[test]
fn a_listing_that_runs_out_of_time_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p d{1..60}/e{1..60}; touch d{1..60}/e1/f; seq 9 >d9/e9/f").exits(0);
    // One thread cannot list 3,660 folders in a millisecond.
    let first = sandbox.sh("BOUNDED_THREADS=1 bls --flat --timeout 1ms");
    let next = first.exits(2).says("out of time").next_command().unwrap();
    let later = sandbox.pages(&(next + " --timeout 60s"));
    let joined = first.data() + &later.iter().map(Ran::data).collect::<String>();
    assert_eq!(joined, sandbox.sh("bls --flat --no-limit").out);

    // The largest file comes last in the walk, so a part of it cannot give the first page.
    let first = sandbox.sh("BOUNDED_THREADS=1 bls -S --flat --timeout 1ms");
    assert!(!first.exits(2).says("out of time").out.contains("d9/e9/f"));
    let again = sandbox.sh(&first.next_command().unwrap());
    assert_eq!(again.exits(0).out.lines().next(), Some("d9/e9/f"));
}
