//! The aliases in real shells, beside the same shells without them.

use super::{has, on_terminal};
use crate::support::Sandbox;

const SHELLS: [&str; 3] = ["bash", "zsh", "fish"];

/// Too long for a page, and the same to our tools.
const BOUNDED: &[&str] = &[
    "cat big",
    "cat -n -- big",
    "grep line big",
    "grep -w line big",
    "grep -in -C1 -e LINE -e 'x\\|y' big big",
    "grep -E '^l(i|o)ne [0-9]+$' big",
    "grep -r line plain",
    "grep -rI --exclude-dir=.git --include='*.txt' line repo",
    "ls -R many",
    "ls -aR many",
];

/// Short enough to be shown whole, where our own defaults would show something else.
const EXACT: &[&str] = &[
    "cat small",
    "grep 'a|b' small",
    "grep -n 'c+' small",
    "grep -F 'a|b' small small",
    "grep -r secret plain",
    "grep -v -m1 a small",
];

/// What our tools would read differently, or what does not go to a terminal.
const REAL: &[&str] = &[
    "cat big small",
    "cat big:10",
    "cat missing",
    "cat plain",
    "cat -A big",
    "cat --head 1 big",
    "cat --help",
    "cat big.gz",
    "cat bom",
    "cat coloured",
    "cat <big",
    "cat - <big",
    "cat /dev/stdin <big",
    "seq 900 | cat",
    "rm -f fifo; mkfifo fifo; sh -c 'seq 900 >fifo &'; cat fifo",
    "cat big >copy; cmp big copy",
    "cat big | wc -l",
    "grep line big | wc -l",
    "ls -R many | wc -l",
    "echo $(grep line big) | wc -c",
    "grep line <big",
    "grep line plain",
    "grep line big missing",
    "grep line big.gz",
    "grep '^line' bom",
    "grep '0$' crlf",
    "grep '\\d' big",
    "grep '[:digit:]' big",
    "grep '\\(l\\)\\1*' big",
    "grep -E '(?i)LINE' big",
    "grep -E -F line big",
    "grep -P line big",
    "grep -wE 'x|' big",
    "grep -t py line big",
    "grep -o line big",
    "grep -rc secret plain",
    "grep --color never big",
    "grep --include='*.c' line big",
    "grep -r --exclude-dir=plain line plain",
    "grep -rI line repo",
    "grep -r --exclude-dir=.git line repo",
    "grep -R line plain",
    "LC_ALL=C grep '^.$' small",
    "ls many",
    "ls -lR many",
    "ls -tR many",
    "ls -aR repo",
    "ls -R missing",
];

fn workplace() -> Sandbox {
    let sandbox = Sandbox::new();
    let big: String = (0..900).map(|number| format!("line {number}\n")).collect();
    for name in ["big", "plain/a.txt", "repo/a.txt", "repo/.git/notes"] {
        sandbox.write(name, &big);
    }
    for number in 0..900 {
        sandbox.write(format!("many/file{number}"), "");
    }
    sandbox
        .write("small", "a|b\na\nc+\ncc\né\n")
        .write("bom", format!("\u{feff}{big}"))
        .write("crlf", big.replace('\n', "\r\n"))
        .write("coloured", "\x1b[1mbold\x1b[0m\n")
        .write("repo/image", "line\0")
        .write("plain/.ignore", "ignored\n")
        .write("plain/ignored", "secret\n");
    sandbox.sh("gzip -k big").exits(0);
    for shell in SHELLS {
        let aliases = sandbox.sh(&format!("bread --generate aliases-{shell}"));
        sandbox.write(format!("aliases.{shell}"), &aliases.exits(0).out);
    }
    sandbox
}

fn shells() -> impl Iterator<Item = &'static str> {
    SHELLS.into_iter().filter(|shell| has("script") && has(shell))
}

/// The output and exit code of each of `lines`, on a terminal, after `setup`.
fn shown(sandbox: &Sandbox, shell: &str, setup: &str, lines: &[&str]) -> Vec<String> {
    let status = if shell == "fish" { "$status" } else { "$?" };
    let steps = lines.iter().map(|line| format!("\n{line}\necho exit {status}; echo END-OF-STEP"));
    sandbox.write("session", format!("{setup}{}\n", steps.collect::<String>()));
    let screen = on_terminal(sandbox, &format!("{shell} session"));
    let outputs: Vec<_> = screen.split_terminator("END-OF-STEP\n").map(String::from).collect();
    assert_eq!(outputs.len(), lines.len(), "{shell}: {screen}");
    outputs
}

fn load(shell: &str) -> String {
    format!("source ./aliases.{shell}")
}

#[track_caller]
fn assert_unchanged(sandbox: &Sandbox, shell: &str, setup: &str, lines: &[&str]) {
    let with = shown(sandbox, shell, &format!("{setup}\n{}", load(shell)), lines);
    let without = shown(sandbox, shell, setup, lines);
    for ((line, with), without) in lines.iter().zip(with).zip(without) {
        assert_eq!(with, without, "{shell}: {line}");
    }
}

#[test]
fn what_means_the_same_is_bounded_on_a_terminal() {
    let sandbox = workplace();
    for shell in shells() {
        let twice = format!("{0}; {0}", load(shell));
        for (line, output) in BOUNDED.iter().zip(shown(&sandbox, shell, &twice, BOUNDED)) {
            let is_bounded = output.contains("\n[next] b") && output.ends_with("exit 0\n");
            assert!(is_bounded && output.len() < 7600, "{shell}: {line}\n{output}");
        }
    }
}

#[test]
fn what_fits_is_what_the_real_program_prints() {
    let sandbox = workplace();
    let real = shown(&sandbox, "bash", "", EXACT);
    for shell in shells() {
        assert_eq!(shown(&sandbox, shell, &load(shell), EXACT), real, "{shell}");
    }
    // Bounded output has no other sign, so a cap that is an error shows who ran.
    let setup = format!("{}; export BOUNDED_MAX_BYTES=1", load("bash"));
    assert!(shown(&sandbox, "bash", &setup, EXACT).iter().all(|out| out.ends_with("exit 2\n")));
}

#[test]
fn a_bounded_ls_has_the_names_that_ls_has() {
    let sandbox = workplace();
    for shell in shells() {
        let listings = shown(&sandbox, shell, &load(shell), &["ls -R plain", "ls -AR plain"]);
        assert!(listings.iter().all(|listing| listing.contains("\nignored\n")), "{listings:?}");
        assert!(!listings[0].contains(".ignore") && listings[1].contains(".ignore"));
    }
}

#[test]
fn anything_else_runs_the_real_program() {
    let sandbox = workplace();
    for shell in shells() {
        assert_unchanged(&sandbox, shell, "", REAL);
        if shell != "fish" {
            let lines = ["cat <<EOF\n$(seq 900)\nEOF", "cat <(seq 900)", "set -eu; cat big big"];
            assert_unchanged(&sandbox, shell, "", &lines);
        }
    }
}

#[test]
fn without_a_terminal_nothing_is_bounded() {
    let sandbox = workplace();
    let lines = BOUNDED.join("\n");
    for shell in shells() {
        let with = sandbox.run(&[shell, "-c", &format!("{}\n{lines}", load(shell))]);
        assert_eq!(with.exits(0).all(), sandbox.run(&[shell, "-c", &lines]).all(), "{shell}");
    }
}

#[test]
fn a_followed_pipe_shows_its_lines_before_it_ends() {
    let sandbox = workplace();
    // The producer goes on only once grep has ended, which takes a match.
    let line = "rm -f fifo; mkfifo fifo; sh -c 'echo y; cat fifo' | { grep -m1 y; echo >fifo; }";
    for shell in shells() {
        let in_fish = line.replace('{', "begin;").replace('}', "end");
        let line = if shell == "fish" { &in_fish } else { line };
        assert_unchanged(&sandbox, shell, "", &[line]);
    }
}

#[test]
fn the_real_programs_run_where_ours_are_not_installed() {
    let sandbox = workplace();
    sandbox.sh("mkdir only; ln -s $(type -P cat grep ls) only").exits(0);
    for shell in shells() {
        assert_unchanged(&sandbox, shell, "export PATH=$PWD/only", BOUNDED);
    }
}

#[test]
fn the_users_own_aliases_and_functions_still_apply() {
    let sandbox = workplace();
    for shell in shells() {
        if shell == "fish" {
            assert_unchanged(&sandbox, shell, "alias cat 'cat -E'", &["cat big"]);
            continue;
        }
        assert_unchanged(&sandbox, shell, "cat() { command cat -E \"$@\"; }", &["cat big"]);
        let setup = format!(
            "shopt -s expand_aliases 2>/dev/null
            alias grep='grep --color=auto -n' ls='ls --color=auto'\n{}",
            load(shell)
        );
        let outputs = shown(&sandbox, shell, &setup, &["grep line big", "ls -R many"]);
        assert!(outputs[0].contains("\n2:line 1\n"), "{shell}: {outputs:?}");
        assert!(outputs.iter().all(|output| output.contains("\n[next] b")), "{outputs:?}");
    }
}

#[test]
fn in_fish_cat_is_no_function_during_a_pipeline() {
    if has("fish") {
        let steps = "source ./aliases.fish; emit fish_preexec 'cat a | grep b'; type -t cat
            emit fish_postexec; emit fish_preexec 'cat a'; type -t cat";
        assert_eq!(workplace().run(&["fish", "-c", steps]).all(), "file\nfunction\n");
    }
}
