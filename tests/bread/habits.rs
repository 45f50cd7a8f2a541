//! The spellings of head and tail, and flags that are given twice.

use crate::support::Sandbox;

#[test]
fn spellings_that_can_mean_one_thing_do_what_head_and_tail_do() {
    let sandbox = Sandbox::with_numbers();
    for (ours, theirs) in [
        ("-c 100 big", "head -c 100 big"),
        ("-c1k big", "head -c 1024 big"),
        ("--bytes=7 big", "head -c 7 big"),
        ("--head -c 3 big", "head -c 3 big"),
        ("-c 0 big", "true"),
        ("-c +3 small", "tail -c +3 small"),
        ("--tail +8995 big", "tail -n +8995 big"),
        ("--tail=+0 small", "cat small"),
        ("--tail -2 big", "tail -n 2 big"),
        ("--tail -n 2 big", "tail -n 2 big"),
        ("--head -n2 big", "head -n 2 big"),
        ("-n +2 small", "tail -n +2 small"),
        ("+2 <small", "tail -n +2 small"),
        ("--lines 2 big", "head -n 2 big"),
        ("--lines=+3 small", "tail -n +3 small"),
        ("-q -2 big small", "head -n 2 big; head -n 2 small"),
        ("--verbose -1 big", "echo '==> big <=='; head -n 1 big"),
        ("--match . --tail +3 small", "echo 3:3"),
    ] {
        assert_eq!(
            sandbox.sh(&format!("bread {ours}")).exits(0).all(),
            sandbox.sh(theirs).out,
            "{ours}"
        );
    }
    assert_eq!(sandbox.sh("echo a+2 | bread --match +2").out, "1:a+2\n");
}

#[test]
fn a_spelling_that_cannot_work_gets_the_whole_corrected_command() {
    let sandbox = Sandbox::with_numbers();
    sandbox.write("a b.json", "{\"a\":1}");
    for (typed, corrected) in [
        ("bread -n 30 big small", "bread --head 30 big small"),
        ("bread big -n 30", "bread --tail 30 big"),
        ("seq 50 | bread -n 30", "bread --head 30 "),
        ("bread --head -5 big", "head -n -5 big | bread"),
        ("bread --tail -c 9 big", "tail -c 9 big | bread"),
        ("bread -f big", "tail -f big | bread --no-limit"),
        ("bread --lines 10-20 big", "bread big:10-20"),
        ("bread .a 'a b.json'", "bread --path .a 'a b.json'"),
    ] {
        assert_eq!(sandbox.sh(typed).exits(2).says(corrected).out, "");
    }
}

#[test]
fn no_repeated_flag_that_selects_is_dropped_in_silence() {
    let sandbox = Sandbox::with_numbers();
    assert_eq!(sandbox.sh("bread --match 1 --match 3 small").out, "1:1\n3:3\n");
    for flags in [
        "-1 --head 2",
        "--tail 1 --tail 2",
        "-c 1 -c 2",
        "--since 1h --since 2h",
        "--until 1h --until 2h",
    ] {
        sandbox.sh(&format!("bread {flags} small")).exits(2).says("takes one value");
    }
    sandbox.sh("bread --head 1 --tail 1 small").exits(2).says("--head").says("--tail");
    sandbox.sh("bread --head=1 -1 --max-lines 9 --max-lines 8 small").exits(0);
}

#[test]
fn a_regex_that_was_read_as_text_and_found_nothing_gets_its_other_spelling() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "m,n\nuser bob,1\ntimeout,2\n");
    for line in [
        "bread --as log --match 'user (bob)' a.csv",
        "bread --where 'm!~user (bob)' a.csv",
        "brun --match 'user (bob)' cat a.csv",
        "brun --until 'user (bob)' cat a.csv",
    ] {
        sandbox.sh(line).says("(?:user (bob)) makes them operators");
    }
    for pattern in ["(?:user (bob))", "time ?out"] {
        sandbox.sh(&format!("bread --match '{pattern}' a.csv")).exits(0);
    }
}
