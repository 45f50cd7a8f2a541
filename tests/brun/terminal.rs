//! brun on a pseudo-terminal, as some agent hosts run it.

use super::sandbox;
use crate::support::{Ran, Sandbox, has};

fn on_terminal(sandbox: &Sandbox, line: &str) -> Ran {
    // The pipe stays open and silent, like a terminal at which nobody types.
    sandbox.write("line", line);
    let script = match cfg!(target_os = "linux") {
        true => "script -qefc 'bash line' screen",
        false => "script -qF screen bash line",
    };
    sandbox.sh(&format!("mkfifo keys; TERM=xterm {script} <>keys"))
}

#[test]
fn the_command_starts_no_pager() {
    let sandbox = sandbox();
    sandbox.sh("git init -q; git -c user.name=a -c user.email=a@b.c commit --allow-empty -m first");
    on_terminal(&sandbox, "GIT_PAGER='touch paged' brun git log").exits(0).says("first");
    assert!(!sandbox.path("paged").exists());
}

#[test]
fn prompts_fail_at_once() {
    for prompt in ["read answer </dev/tty", "read answer", "test -t 0 -o -t 1 -o -t 2"] {
        on_terminal(&sandbox(), &format!("brun sh -c '{prompt} || exit 9'")).exits(9);
    }
}

#[test]
fn one_status_line_is_redrawn_then_wiped_and_all_is_within_the_cap() {
    for cap in [7500, 512] {
        let command =
            "seq 9000; until grep -q \"running 2s\\|running [3-9]\" screen; do sleep 0.1; done";
        let line = format!("brun --max-bytes {cap} --timeout 9s -c '{command}; exit 3'");
        let ran = on_terminal(&sandbox(), &line);
        let (live, report) = ran.within(cap, 500).out.rsplit_once("\x1b[K").unwrap();
        let seconds: Vec<u32> = (live.split("[running ").skip(1))
            .map(|status| status.split('s').next().unwrap().parse().unwrap())
            .collect();
        assert!(!seconds.is_empty() && seconds.is_sorted_by(|a, b| a < b), "{live:?}");
        assert!(live.contains(" lines]") && !live.contains('\n'), "{live:?}");
        assert!(live.contains(" 9000\x1b[K"), "{live:?}");
        assert!(report.contains("9000:9000") && !report.contains("[running"), "{report:?}");
    }
}

#[test]
fn the_status_line_shows_the_latest_line_as_text_within_the_width() {
    let sandbox = sandbox();
    let job = r"printf 'old\n\033[1mnow\a %080d' 0; until grep -q now screen; do sleep 0.1; done";
    let ran = on_terminal(
        sandbox.write("job", job),
        "stty cols 40; NO_COLOR=1 brun --timeout 30s sh job",
    );
    let drawn = ran.out.split(['\r', '\x1b']).find(|part| part.contains(" now")).unwrap();
    assert!(drawn.contains("] now\\x07 000") && drawn.len() < 40, "{drawn:?}");
}

#[test]
fn an_editor_that_waits_for_keys_is_ended_and_one_that_does_not_is_left() {
    let sandbox = sandbox();
    sandbox.sh("git init -q; git config user.name a; git config user.email a@b.c; git add await");
    if has("vi") {
        let ran = sandbox.sh("EDITOR=vi brun --timeout 60s git commit");
        ran.exits(1).says("ended vi, which waited for keys");
    }
    sandbox.sh("EDITOR=true brun git commit -e -m one").exits(0);
    sandbox.sh("EDITOR=vi brun git -c core.editor=true commit --amend").exits(0);
}
