//! The commands that CI runners read: masks and annotations.

use super::{id_in, sandbox};
use crate::support::Ran;

const GITHUB: &str = "export GITHUB_ACTIONS=true;";
const MASK: &str = "::add-mask::s3cret";

/// Asserts that `mask` is a line of its own, once, before any other trace of the secret.
#[track_caller]
fn assert_masked(output: &str, mask: &str) {
    let mut lines = output.lines().filter(|line| line.contains("s3cret"));
    assert_eq!(lines.next(), Some(mask), "{output}");
    assert!(lines.all(|line| !line.contains(mask)), "{output}");
}

#[test]
fn a_mask_comes_before_the_secret_whatever_is_shown() {
    for (variable, mask) in [
        (GITHUB, MASK),
        (GITHUB, "  ::ADD-MASK::s3cret"),
        (GITHUB, "now ##[add-mask]s3cret"),
        ("export TF_BUILD=True;", "##vso[task.setsecret]s3cret"),
        ("export TF_BUILD=True;", "##vso[task.setvariable variable=a;isSecret=true]s3cret"),
    ] {
        let sandbox = sandbox();
        let script = format!("seq 900; echo '{mask}'; seq 900; echo error: bad key s3cret; exit 1");
        sandbox.write("job", script);
        for flags in ["", "--match bad", "--match s3", "--tail 1", "--no-limit", "--max-bytes 512"]
        {
            let ran = sandbox.sh(&format!("{variable} brun {flags} sh job"));
            assert_masked(&ran.exits(1).says("bad key s3cret").out, mask);
        }
        let ran = sandbox.sh(&format!("{variable} brun --json sh job"));
        assert_eq!(ran.err, format!("{mask}\n"));
        assert_eq!(Ran { err: String::new(), ..ran }.json()["exit_code"], 1);
    }
}

#[test]
fn output_that_fits_keeps_its_masks_in_their_place() {
    let sandbox = sandbox();
    let text = format!("before\n{MASK}\nkey s3cret\n");
    let ran = sandbox.write("text", &text).sh(&format!("{GITHUB} brun cat text"));
    assert_eq!(ran.all(), text + "[exit 0]\n");
}

#[test]
fn every_mask_is_passed_on_whole_however_it_is_written() {
    let sandbox = sandbox();
    let long = format!("::add-mask::{}", "s3cret".repeat(500_000));
    let many: String = (0..900).map(|number| format!("{MASK}{number}\n")).collect();
    sandbox.write("long", format!("{long}\nend\n")).write("many", &many);
    for (line, start) in [
        ("cat long", format!("{long}\n")),
        ("cat many", many),
        ("printf ::add-; sleep 0.1; echo mask::s3cret; seq 900", format!("{MASK}\n")),
        (r"printf 'wait\r::add-mask::s3cret\rand on for a while\n'", format!("{MASK}\n")),
        (r"printf '\033[m::add-mask::s3cret'", format!("{MASK}\n")),
    ] {
        sandbox.write("job", line);
        let ran = sandbox.sh(&format!("{GITHUB} brun --max-bytes 512 sh job"));
        assert!(ran.out.strip_prefix(&start).is_some_and(|report| report.len() <= 512), "{line}");
    }
}

#[test]
fn a_clipped_line_never_ends_in_part_of_a_secret() {
    let sandbox = sandbox();
    let secret = "s3cret".repeat(3000);
    sandbox.write("text", format!("::add-mask::{secret}\nerror: bad key {secret}\n"));
    for flags in ["", "--match bad", "--tail 1"] {
        let ran = sandbox.sh(&format!("{GITHUB} brun {flags} -c 'cat text; exit 1'"));
        assert_eq!(ran.says("2:error: bad key … [").out.matches("s3cret").count(), 3000);
    }
}

#[test]
fn a_later_call_passes_on_the_masks_of_the_whole_run() {
    let sandbox = sandbox();
    let job = format!("echo {MASK}; echo ready; sh await go; echo key s3cret");
    let first = sandbox.write("job", job).sh(&format!("{GITHUB} brun --until ready sh job"));
    assert_masked(&first.out, MASK);
    let later = sandbox.write("go", "").sh(&format!("{GITHUB} brun --attach {}", id_in(&first)));
    assert_eq!(later.out, format!("{MASK}\nkey s3cret\n[exit 0]\n"));
}

#[test]
fn a_shown_annotation_has_no_number_where_a_runner_reads_it() {
    let sandbox = sandbox();
    let annotation = "::error file=a.c,line=3::it failed";
    sandbox.write("job", format!("seq 900; echo '{annotation}'; seq 900; exit 1"));
    for flags in ["", "--match failed", "--no-limit --match failed"] {
        let ran = sandbox.sh(&format!("{GITHUB} brun {flags} sh job"));
        assert!(ran.out.lines().any(|line| line == annotation), "{ran:?}");
    }
    sandbox.sh("brun sh job").says(&format!("\n901:{annotation}\n"));
    let stopped = format!("{GITHUB} brun -c 'echo ::stop-commands::x; sh job'");
    sandbox.sh(&stopped).says(&format!("\n902:{annotation}\n"));
}
