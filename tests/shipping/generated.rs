//! What `--generate` prints, in the programs that read it.

use std::fs;

use super::{checkout, has, on_terminal};
use crate::support::{Sandbox, TOOLS};

/// A flag of each tool, cut short and whole.
const COMPLETED: [(&str, &str); 4] = [
    ("bread --summ", "--summary"),
    ("bsearch --smart", "--smart-case"),
    ("bls --generate aliases-f", "aliases-fish"),
    ("brun --att", "--attach"),
];

fn generate(tool: &str, what: &str) -> String {
    let ran = Sandbox::new().run(&[tool, "--generate", what]);
    assert_eq!(ran.exits(0).err, "");
    ran.out
}

fn with_completions() -> Sandbox {
    let sandbox = Sandbox::new();
    let copied =
        sandbox.command("cp").arg("-r").arg(checkout().join("completions")).arg(".").status();
    assert!(copied.unwrap().success());
    sandbox
}

#[test]
fn committed_files_are_fresh() {
    for tool in TOOLS {
        for (what, file) in [
            ("man", format!("man/{tool}.1")),
            ("bash", format!("completions/{tool}.bash")),
            ("zsh", format!("completions/_{tool}")),
            ("fish", format!("completions/{tool}.fish")),
        ] {
            let committed = fs::read_to_string(checkout().join(&file)).unwrap_or_default();
            assert!(committed == generate(tool, what), "{file} is stale; run packaging/generate");
        }
    }
}

#[test]
fn man_pages_pass_lint_and_hold_the_examples_of_the_help() {
    for tool in TOOLS.into_iter().filter(|_| has("mandoc")) {
        let sandbox = Sandbox::new();
        sandbox.write("page.1", generate(tool, "man"));
        assert_eq!(sandbox.sh("mandoc -T lint -W error page.1").exits(0).all(), "");
        let page = sandbox.sh("mandoc -T ascii page.1 | sed 's/.\x08//g'");
        page.says("EXIT STATUS").says("BOUNDED_STATE_DIR").says("--max-bytes <N>");
        let help = sandbox.run(&[tool, "--help"]).out;
        let examples = help.lines().skip_while(|line| *line != "Examples:").skip(1);
        for example in examples.take_while(|line| !line.is_empty()) {
            page.says(example);
        }
    }
}

#[test]
fn bash_completes() {
    let sandbox = with_completions();
    for (typed, whole) in COMPLETED {
        let tool = typed.split(' ').next().unwrap();
        let ran = sandbox.sh(&format!(
            r#"source completions/{tool}.bash; COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _{tool} {tool} "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        ));
        assert_eq!(ran.all().trim(), whole);
    }
}

#[test]
fn zsh_completes() {
    // zsh completes only in its line editor, so an inner shell is typed at through zpty.
    const TYPIST: &str = r#"zmodload zsh/zpty; zpty inner zsh -f
        zpty -w inner 'fpath=(completions $fpath); autoload compinit; compinit -uD; echo READY$?'
        zpty -r inner screen '*READY0*'
        zpty -w inner "$1"$'\t\C-aecho LINE$? \C-e END$?'
        zpty -r inner screen '*END0*'; zpty -d inner; print -r -- "${screen##*LINE0}""#;
    let sandbox = with_completions();
    sandbox.write("typist", TYPIST);
    for (typed, whole) in COMPLETED.into_iter().filter(|_| has("zsh") && has("script")) {
        let screen = on_terminal(&sandbox, &format!("timeout 120 zsh typist '{typed}'"));
        assert!(screen.contains(whole), "{screen}");
    }
}

#[test]
fn fish_completes() {
    let sandbox = with_completions();
    for (typed, whole) in COMPLETED.into_iter().filter(|_| has("fish")) {
        let line = format!("set -p fish_complete_path completions; complete -C '{typed}'");
        assert!(sandbox.run(&["fish", "-c", &line]).out.starts_with(whole), "{typed}");
    }
}

#[test]
fn every_tool_gives_the_same_skill_and_aliases() {
    for what in ["skill", "aliases-bash", "aliases-zsh", "aliases-fish"] {
        assert!(TOOLS.iter().all(|tool| generate(tool, what) == generate("bread", what)));
    }
}

#[test]
fn the_skill_is_short_and_its_flags_exist() {
    let skill = generate("bread", "skill");
    assert!(skill.len() <= 2500, "{} bytes", skill.len());
    assert!(skill.starts_with("---\nname: bounded-tools\ndescription: "));

    // A flag on its own belongs to the tool that was named last.
    let (mut tool, mut checked) = ("", 0);
    for word in skill.split('`').skip(1).step_by(2).flat_map(str::split_whitespace) {
        if TOOLS.contains(&word) || word == "git" {
            tool = word;
        } else if word.starts_with('-') && tool != "git" {
            let ran = Sandbox::new().run(&[tool, word]);
            assert!(!ran.err.contains("unknown flag"), "{tool} {word}");
            checked += 1;
        }
    }
    assert!(checked > 15);
}
