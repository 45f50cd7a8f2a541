//! Time, memory, and files that change or never end.

use std::io::Read;
use std::process::Stdio;

use super::Dice;
use crate::support::{Ran, Sandbox};

/// Limits the heap, which unlike the address space does not depend on the threads' reservations.
const LITTLE_MEMORY: &str = "ulimit -d 60000; export BOUNDED_THREADS=2;";

#[test]
fn memory_does_not_grow_with_the_matches() {
    let sandbox = Sandbox::new();
    sandbox.sh("yes 'a line that has a hit, and then some more text' | head -2000000 >f");
    let run = |rest: &str| sandbox.sh(&format!("{LITTLE_MEMORY} {rest}"));
    run("bsearch hit f").bounded().exits(0).says("of 2000000 matching lines");
    run("cat f | bsearch hit").bounded().exits(0).says("of 2000000 matching lines");
    assert_eq!(run("bsearch --no-limit hit f | wc -l").all(), "2000000\n");
}

#[test]
fn a_line_larger_than_memory_is_searched_to_its_end() {
    let sandbox = Sandbox::new();
    sandbox.sh("(head -c 80000000 /dev/zero | tr '\\0' x; echo needle; echo after) >f");
    let run = |rest: &str| sandbox.sh(&format!("{LITTLE_MEMORY} {rest}"));
    run("bsearch needle f").bounded().exits(0).says("xneedle");
    run("bsearch -B1 after f").bounded().exits(0).says("1-[bytes 0-").says("2:after");
    run("cat f | bsearch needle").bounded().exits(0).says("xneedle");
}

#[test]
fn an_exploding_regex_is_answered_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "a".repeat(5000) + "\n");
    let run = |pattern: &str| sandbox.sh(&format!("ulimit -v 1000000; bsearch -E '{pattern}' f"));
    run("((a{1000}){1000}){1000}").bounded().exits(2).says("bad pattern");
    run("(a*)*(a|aa)+b").exits(1);
    run("[ab]*a[ab]{40}c").exits(1);
    run(&"(".repeat(5000)).bounded().exits(2);
}

/// Empties `f` once the search has written something, while it waits for the pipe to drain.
fn truncated_midway(sandbox: &Sandbox) -> Ran {
    let mut command = sandbox.command("bsearch");
    command.args(["--no-limit", "x", "f"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    sandbox.write("f", "");
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_file_that_shrinks_is_an_error_and_not_a_crash() {
    let sandbox = Sandbox::new();
    for content in [("x".repeat(999) + "\n").repeat(40_000), "x".repeat(6 << 20)] {
        sandbox.write("f", content);
        let ran = truncated_midway(&sandbox);
        assert!(ran.code == 2 && ran.err.contains("shrank"), "{} {}", ran.code, ran.err);
    }
}

/// Only Linux tells another process that a file has been mapped.
#[cfg(target_os = "linux")]
#[test]
fn a_long_line_that_shrinks_under_the_regex_is_an_error_too() {
    let sandbox = Sandbox::new();
    sandbox.write("f", format!("hit{}2345\n", "x".repeat(60 << 20)));
    let mut command = sandbox.command("bsearch");
    command.args(["hit.*2[3-4]45", "f"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    let maps = format!("/proc/{}/maps", child.id());
    let is_mapped = || std::fs::read_to_string(&maps).unwrap().contains("work/f\n");
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while !is_mapped() {
        assert!(std::time::Instant::now() < deadline, "the line was never mapped");
        std::thread::yield_now();
    }
    sandbox.write("f", "");
    Ran::from(child.wait_with_output().unwrap()).exits(2).says("the file shrank");
}

#[test]
fn files_that_vanish_are_counted_and_no_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "hit\n".repeat(100_000)).write("b/c", "hit\n").write("d", "hit\n");
    let ran = sandbox.sh(
        "set -o pipefail; BOUNDED_THREADS=1 bsearch --no-limit hit | (read -r; rm -r b d; tail -1)",
    );
    assert_eq!(ran.exits(0).says("2 vanished").out, "a:100000:hit\n");
}

#[test]
fn a_search_that_stops_right_below_a_group_still_parts_it_from_the_next() {
    let sandbox = Sandbox::new();
    sandbox.sh("(echo 0; echo 77777; seq 4000000 | tr 7 8; echo 77777) >n").exits(0);
    // With -p, a later page starts below the last row, wherever the time ran out.
    let query = r"-p -C1 '(7)\1{4}' n";
    let first = sandbox.sh(&format!("bsearch --timeout 5ms {query}"));
    let claims = first.exits(2).all();
    assert!(!claims.contains("1 matching line in 0 files") && !claims.contains("the last match"));
    let later = sandbox.sh(&(first.next_command().unwrap() + " --timeout 60s"));
    assert_eq!(first.data() + &later.data(), sandbox.sh("grep -nC1 77777 n").out);
}

#[test]
fn a_search_that_runs_out_of_time_can_be_continued() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p a b; seq 400000 >a/n; cp a/n b/n; echo 77777 >c").exits(0);
    // A back-reference makes every line cost something, so that no machine is done in time.
    let query = r"-B1 '(7)\1{4}'";
    let first = sandbox.sh(&format!("bsearch --timeout 2ms {query}"));
    first.exits(2).says("out of time").says("at least");
    let later = sandbox.pages(&(first.next_command().unwrap() + " --timeout 60s"));
    let joined = first.data() + &later.iter().map(Ran::data).collect::<String>();
    assert_eq!(joined, sandbox.sh("grep -rn -B1 77777 a/n b/n c").out);
}

#[test]
fn too_much_backtracking_is_an_error_beside_the_matches() {
    let sandbox = Sandbox::new();
    sandbox.write("f", format!("aab\n{}\naab\n", "a".repeat(80))).write("g", "aab\n");
    let ran = sandbox.sh(r"bsearch '^(a|aa)+\1(?=b)'");
    assert_eq!(ran.exits(2).says("f: the pattern backtracks too much").out, "f:1:aab\ng:1:aab\n");
}

#[test]
fn thousands_of_patterns_are_all_found() {
    let sandbox = Sandbox::new();
    let mut dice = Dice(7);
    let mut word = || (0..8).map(|_| char::from(b'a' + dice.below(26) as u8)).collect::<String>();
    let words: Vec<_> = (0..5000).map(|_| word()).collect();
    let lines =
        words.iter().step_by(5).map(|known| format!("{}\n{}7\n", word(), known.to_uppercase()));
    sandbox.write("w", lines.collect::<String>());
    sandbox.write("plain", words.join("\n")).write("regexes", words.join("[0-9]+\n") + "$");
    for flags in ["-Fi -f plain", "-Ei -f plain", "-Eix -f regexes"] {
        assert_eq!(sandbox.sh(&format!("bsearch -c {flags} w")).all(), "1000\n", "{flags}");
    }
}

#[test]
fn context_of_any_size_takes_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.sh("(yes $(printf '%099d' 0) | head -700000; echo hit) >f");
    for search in ["bsearch -B 690000 hit f", "cat f | bsearch -n -B 690000 hit"] {
        let page = sandbox.sh(&format!("{LITTLE_MEMORY} {search}"));
        assert!(page.bounded().exits(0).data().starts_with("10001-000"), "{page:?}");
    }
}

#[test]
fn folders_that_all_link_to_each_other_end() {
    let sandbox = Sandbox::new();
    sandbox.sh("for a in {1..7}; do mkdir $a; echo x >$a/f; for b in {1..7}; do ln -s ../$b $a/to$b; done; done");
    let ran = sandbox.sh("timeout 60 bsearch -Rc --no-limit x .");
    assert!((1..=7).all(|folder| ran.out.contains(&format!("./{folder}/f:1\n"))));
    ran.exits(0).says("link loop");
    sandbox.sh("timeout 60 bls -L").bounded().exits(0).says("link loop");
}

#[test]
fn a_tree_deeper_than_any_path_is_walked() {
    let sandbox = Sandbox::new();
    let dig = "p=$(printf 'dir/%.0s' {1..500}); for _ in 1 2 3 4; do mkdir -p $p; cd $p; done";
    sandbox.sh(&format!("{dig}; echo hit >f")).exits(0);
    let path = "dir/".repeat(2000) + "f";
    let joined = |line: &str| -> String {
        sandbox.pages(line).iter().map(|page| page.bounded().data()).collect()
    };
    assert_eq!(sandbox.sh("ulimit -Sn 256; bsearch --no-limit hit").out, format!("{path}:1:hit\n"));
    assert_eq!(joined("bsearch -l hit"), format!("{path}\n"));
    assert_eq!(joined("bls --flat"), format!("{path}\n"));
    sandbox.sh("bsearch hit").bounded().exits(0);
    sandbox.sh("bsearch --json hit").bounded().exits(2).says("raise --max-bytes");
    sandbox.sh("bls").bounded().exits(0).says("1 file in 2000 folders");
    sandbox.sh("rm -r dir");
}
