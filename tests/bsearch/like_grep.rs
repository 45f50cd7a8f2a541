//! bsearch against GNU grep, on generated patterns, flags and files.

use super::Dice;
use crate::support::Sandbox;

const PIECES: [&str; 16] =
    ["a", "b", "ab", "A", "c", " ", " ", "1", "é", "É", "_", ".", "(", "+", "{", "|"];
const CHUNK: usize = 256 << 10;

fn regex(dice: &mut Dice, dialect: &str, depth: usize) -> String {
    let (operator, text) = if dialect == "-G" { ("\\", "") } else { ("", "\\") };
    let mut out = String::from(if dice.one_in(7) { "^" } else { "" });
    for _ in 0..=dice.below(3) {
        out += &match dice.below(10) {
            0 if depth > 0 => format!("{operator}({}{operator})", regex(dice, dialect, depth - 1)),
            1 => format!("{text}{}", dice.pick(&["(", "+", "{", "|"])),
            2 => dice.pick(&["[ab]", "[^a ]", "[]a]", "[a[]", "[[:digit:]]", "[1-3.]"]).into(),
            // grep's -P has an ASCII \w in some versions and a Unicode one in others.
            3 if dialect == "-P" => dice.pick(&[r"\d", r"\s", r"\h", r"\Q.\E", "{a"]).into(),
            3 => dice.pick(&[r"\w", r"\W", r"\s", r"\S", "[[:alpha:]]"]).into(),
            _ => dice.pick(&["a", "b", "c", "A", " ", ".", r"\.", "é", "1"]).into(),
        };
        out += &match dice.below(12) {
            0 => "*".into(),
            1 => format!("{operator}+"),
            2 => format!("{operator}?"),
            3 => format!("{operator}{{{}{operator}}}", dice.pick(&["2", "1,2", "2,"])),
            _ => String::new(),
        };
    }
    if dialect != "-P" && dice.one_in(10) {
        out += dice.pick(&[r"\b", r"\>"]);
    } else if dice.one_in(7) {
        out += "$";
    }
    if depth > 0 && dice.one_in(4) {
        out += &format!("{operator}|{}", regex(dice, dialect, depth - 1));
    }
    out
}

fn flags(dice: &mut Dice, choices: &[&'static str], most: usize) -> Vec<&'static str> {
    let mut flags: Vec<_> = (0..dice.below(most + 1)).map(|_| dice.pick(choices)).collect();
    // With -v and context, grep's -o prints the matches of the lines that were not selected.
    if flags.contains(&"-o") && flags.iter().any(is_context) {
        flags.retain(|flag| *flag != "-v");
    }
    flags
}

fn is_context(flag: &&str) -> bool {
    matches!(flag.as_bytes()[1], b'A' | b'B' | b'C' | b'0'..=b'9')
}

/// `input` is the operands or the redirection, as shell text.
#[track_caller]
fn assert_as_grep(sandbox: &Sandbox, words: &[&str], input: &str) {
    let from_stdin = input.contains('<');
    let numbers = if from_stdin || words.contains(&"-o") { "" } else { "-n" };
    let run = |tool: &str| {
        let line = format!("{tool} \"$@\" {input}");
        sandbox.run(&[&["bash", "-c", &line, "-"], words].concat())
    };
    let (ours, theirs) = (run("bsearch --no-limit"), run(&format!("grep {numbers}")));
    let differing = ours.out.lines().zip(theirs.out.lines()).find(|(a, b)| a != b);
    assert!(
        (&ours.bytes, ours.code) == (&theirs.bytes, theirs.code),
        "{words:?} {input}: exit {} against {}, {} bytes against {}, {differing:?} {}",
        ours.code,
        theirs.code,
        ours.bytes.len(),
        theirs.bytes.len(),
        ours.err,
    );
}

#[test]
fn patterns_and_flags_mean_what_they_do_in_grep() {
    const FLAGS: [&str; 25] = [
        "-i", "-v", "-w", "-x", "-c", "-l", "-L", "-o", "-o", "-q", "-s", "-m1", "-m3", "-A1",
        "-A0", "-B2", "-C1", "-2", "-n", "-h", "-H", "-a", "-I", "-Z", "-r",
    ];
    let (sandbox, mut dice) = (Sandbox::new(), Dice(1));
    for case in 0..500 {
        for name in ["one", "two"].into_iter().filter(|_| case % 10 == 0) {
            let lines: Vec<_> = (0..dice.below(30)).map(|_| dice.string(&PIECES, 6)).collect();
            sandbox.write(name, lines.join("\n") + dice.pick(&["\n", "\n", ""]));
        }
        let dialect = dice.pick(&["-G", "-E", "-F", "-P"]);
        let mut pattern = || match dialect {
            "-F" => dice.pick(&PIECES).to_owned() + &dice.string(&PIECES, 1),
            _ => regex(&mut dice, dialect, 1),
        };
        let (first, second) = (pattern(), pattern());
        let mut words = flags(&mut dice, &FLAGS, 4);
        // grep has no one answer to whether `é` is a letter in -P.
        words.retain(|flag| *flag != "-w" || dialect != "-P");
        // For a line whose matches are all empty, grep's -o prints a `--` with no row after it.
        if words.contains(&"-o") && [&first, &second].iter().any(|each| each.contains(['*', '?'])) {
            words.retain(|flag| !is_context(flag));
        }
        words.extend([dialect, "-e", &first]);
        sandbox.write("patterns", format!("{second}\n"));
        match dice.below(8) {
            0 if dialect != "-P" => words.extend(["-e", &second]),
            1 if dialect != "-P" => words.extend(["-f", "patterns"]),
            _ => {}
        }
        let inputs = ["one", "one two", "two missing one", "- <one", "- < <(cat two)"];
        assert_as_grep(&sandbox, &words, dice.pick(&inputs));
    }
}

#[test]
fn context_and_limits_hold_across_chunk_edges() {
    const FLAGS: [&str; 14] = [
        "-A2", "-B3", "-C1", "-A3000", "-B3000", "-m1", "-m2", "-m4", "-m7", "-c", "-o", "-n",
        "-H", "-v",
    ];
    let (sandbox, mut dice) = (Sandbox::new(), Dice(2));
    for _ in 0..12 {
        let mut text = String::new();
        while text.len() < 3 * CHUNK + 500 {
            let near_edge = (text.len() + 400) % CHUNK < 800;
            text += if near_edge && dice.one_in(3) { "hit hit " } else { "" };
            let long = near_edge && dice.one_in(20);
            let length = if long { dice.pick(&[3000, CHUNK + 9]) } else { dice.below(200) };
            text += &"x".repeat(length);
            text += "\n";
        }
        text += dice.pick(&["", "hit"]);
        sandbox.write("big", text);
        for _ in 0..8 {
            let words = [flags(&mut dice, &FLAGS, 3), vec!["hit"]].concat();
            assert_as_grep(&sandbox, &words, dice.pick(&["big", "big big", "- < <(cat big)"]));
        }
    }
}

#[test]
fn folders_and_name_filters_select_what_grep_does() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(3));
    for name in ["a.c", "a.h", ".b.c", "s/a.c", "s/b.txt", "s/t/c.h", "u/b.c"] {
        sandbox.write(format!("top/{name}"), "x\nhit\n");
    }
    sandbox.write("outside/o.c", "hit\n").sh("ln -s ../outside top/link; ln -s a.c top/l.c");
    let filters = [
        "--include=*.c",
        "--include=[ab].*",
        "--exclude=a.*",
        "--exclude=*.h",
        "--exclude-dir=t",
        "--exclude-dir=s/",
        "-l",
        "-h",
    ];
    for _ in 0..40 {
        let words = flags(&mut dice, &filters, 3).join(" ");
        let (how, root) = (dice.pick(&["-r", "-R"]), dice.pick(&["", ".", "top", "top/", "./top"]));
        let run = |tool| sandbox.sh(&format!("set -f; {tool} -n {how} {words} hit {root} | sort"));
        assert_eq!(run("bsearch").out, run("grep").out, "{how} {words} {root}");
    }
}

#[test]
fn habits_work_without_a_dialect_or_a_second_thought() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "resume\nfn f() -> T\nb\nend\r\n\r\nResume\n");
    for (line, expected) in [
        ("-rn resume .", "./f:1:resume\n"),
        ("-E 'zz|^b' f", "3:b\n"),
        (r"'zz\|^b' f", "3:b\n"),
        ("-h resume f f", "1:resume\n1:resume\n"),
        ("-Fe '-> T' f", "2:fn f() -> T\n"),
        ("-i -i -c resume f", "2\n"),
        ("-NS Resume f", "Resume\n"),
        ("-cS resume f", "2\n"),
        ("'f()' f", "2:fn f() -> T\n"),
        ("'end$' f", "4:end\r\n"),
        ("-x end f", "4:end\r\n"),
        ("-x '' f", "5:\r\n"),
        ("-vc '^$' f", "5\n"),
        ("-o 'en.*' f", "end\r\n"),
        ("-o 'en.*$' f", "end\n"),
        ("-P 'end$' f", "4:end\r\n"),
        (r"-c '\r$' f", "2\n"),
    ] {
        assert_eq!(sandbox.sh(&format!("bsearch {line}")).exits(0).all(), expected, "{line}");
    }
    sandbox.sh("bsearch 'r(e)sume' f").exits(1).says("-E reads");
    sandbox.sh(r"bsearch -E 'end\|resume' f").exits(1).says("without -E");
}

#[test]
fn back_references_look_around_and_classes_work_as_in_grep() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "so so\nsee SEe\nid=12 id=7\nabab\na—b\n½\nx\u{3000}y\n\x1b[1m\n\n a\n");
    for (dialect, pattern) in [
        ("-G", r"\(.\)\1"),
        ("-G", r"\<\([a-z]*\) \1\>"),
        ("-E", r"(a)(b)\1\2|(s)o \3"),
        ("-E", r"(a)|\1"),
        ("-E", "[[:punct:]]"),
        ("-E", "[[:blank:]]y"),
        ("-E", "[[:alphabet:]]"),
        ("-E", "a{}"),
        ("-P", r"(?<=id=)\d+(?! )"),
        ("-P", r"id=\K\d+"),
        ("-P", r"\033\["),
        ("-P", r"(?<twice>\w)\k<twice>"),
    ] {
        for flag in ["-c", "-ic", "-wc", "-xc", "-vc", "-o"] {
            assert_as_grep(&sandbox, &[flag, dialect, "-e", pattern], "f");
        }
    }
    sandbox.write("f", "\n a\na \na b\na  b\n. a\n");
    for pattern in [" *", "x*", r"\W*"] {
        assert_as_grep(&sandbox, &["-wE", "-e", pattern], "f");
    }
}

#[test]
fn a_lone_cr_is_an_ordinary_character() {
    let sandbox = Sandbox::new();
    sandbox.write("f", "a\rb\n");
    for words in [["-c", "a$"], ["-c", "^b"], ["-cx", "b"], ["-cx", "a"], ["-c", "a.b"]] {
        assert_as_grep(&sandbox, &words, "f");
    }
}
