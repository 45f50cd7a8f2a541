//! What ripgrep's users type.

use crate::support::Sandbox;

#[test]
fn a_match_may_span_lines() {
    let sandbox = Sandbox::new();
    let text = "a\nb\nc\na\nb a\nb\n";
    sandbox.write("f", text).write("dos", text.replace('\n', "\r\n")).sh("gzip -k f");
    for (words, expected) in [
        (r"'a\nb'", "1:a 2:b 4:a 5:b_a 6:b"),
        ("$'a\\nb'", "1:a 2:b 4:a 5:b_a 6:b"),
        (r"-E 'c\s+a'", "3:c 4:a"),
        (r"'a\n'", "1:a 4:a 5:b_a"),
        (r"-c 'a\nb'", "3"),
        (r"-o 'a\nb'", "1:a 2:b 4:a 5:b 5:a 6:b"),
        (r"-m1 -A1 'a\nb'", "1:a 2:b 3-c"),
        (r"-v 'b\nc'", "1:a 4:a 5:b_a 6:b"),
        ("'(?s)c.*?b'", "3:c 4:a 5:b_a"),
        ("--multiline-dotall 'c.*b'", "3:c 4:a 5:b_a 6:b"),
        (r"'(\w) a\n\1'", "5:b_a 6:b"),
        ("'^b$'", "2:b 6:b"),
    ] {
        for input in ["f", "dos", "f.gz", "- < <(cat f)"] {
            let ran = sandbox.sh(&format!("bsearch -Un {words} {input}"));
            let rows: Vec<_> = ran.exits(0).out.lines().map(|row| row.replace(' ', "_")).collect();
            assert_eq!(rows.join(" "), expected, "{words} {input}");
        }
    }
    sandbox.sh(r"bsearch 'a\nb' f").exits(2).says("-U");
}

#[test]
fn a_match_may_span_the_blocks_of_a_large_file() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 150000 >n").exits(0);
    let pattern = r"'^40000\n[\s\S]*?^100000$'";
    let whole = sandbox.sh(&format!("bsearch -UN --no-limit {pattern} n")).out;
    assert_eq!(whole, crate::support::numbers(40000..=100_000));
    sandbox.sh(&format!("cat n | bsearch -U {pattern}")).bounded().says("of 60001 matching lines");
}

#[test]
fn flags_that_can_mean_nothing_else_work() {
    let sandbox = Sandbox::new();
    sandbox.write("A.PY", "hit Hit hit\n").write("b.rs", "x hit\n").write("d/c.rs", "\0");
    for (words, expected) in [
        ("--files", "A.PY\nb.rs\nd/c.rs\n"),
        ("--files d -0", "d/c.rs\0"),
        ("--files -T rust", "A.PY\n"),
        ("--files --max-depth 1 -t rust", "b.rs\n"),
        ("-l hit --iglob '*.py'", "A.PY\n"),
        ("--count-matches hit A.PY", "2\n"),
        ("-i --case-sensitive -o Hit A.PY", "Hit\n"),
        ("--column hit b.rs", "1:3:x hit\n"),
        ("--vimgrep hit A.PY", "A.PY:1:1:hit Hit hit\nA.PY:1:9:hit Hit hit\n"),
        ("--hidden --no-heading --sort path -M 200 -j4 --pcre2 'x (?=h)' b.rs", "1:x hit\n"),
    ] {
        assert_eq!(sandbox.sh(&format!("bsearch {words}")).exits(0).out, expected, "{words}");
    }
}

#[test]
fn flags_that_cannot_work_give_the_command_that_does() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "a\nb\n");
    for (words, corrected) in [
        (r"-Pzo 'a\nb' f", r"bsearch -P -o -U 'a\nb' f"),
        ("--sort modified a f", "bsearch a f"),
        ("-n --replace x a f", "bsearch -n a f"),
    ] {
        sandbox.sh(&format!("bsearch {words}")).exits(2).says(&format!("; run: {corrected}\n"));
        sandbox.sh(corrected).exits(0);
    }
}
