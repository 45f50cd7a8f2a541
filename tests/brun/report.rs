//! What a report shows, and the flags that choose.

use serde_json::json;

use super::{last_line, log_of, sandbox, seq, stored};

#[test]
fn output_is_whole_up_to_the_last_byte_and_line_of_the_cap() {
    let sandbox = sandbox();
    let fitting = "x".repeat(7500 - "\n[exit 0]\n".len());
    sandbox.write("fits", &fitting).write("over", format!("{fitting}x"));
    assert_eq!(sandbox.sh("brun cat fits").all(), format!("{fitting}\n[exit 0]\n"));
    sandbox.sh("brun cat over").bounded().says("more bytes]").says("[next] ");
    assert_eq!(sandbox.sh("brun seq 499").all(), seq(1, 499) + "[exit 0]\n");
    sandbox.sh("brun seq 500").bounded().says(" of 500 lines]");
}

#[test]
fn a_long_success_is_brief_with_its_head_warnings_and_tail() {
    let line = "seq -f 'built part %g' 900; echo warning: old API; seq -f 'linked %g' 900";
    let ran = sandbox().run(&["brun", "-c", line]);
    ran.exits(0).within(2100, 100).says("\n1:built part 1\n").says("\n901:warning: old API\n");
    ran.says("\n1801:linked 900\n");
}

#[test]
fn escape_sequences_after_the_last_newline_are_no_line() {
    let ran = sandbox().sh(r#"brun -c 'seq 900; printf "\033[0m"'"#);
    ran.says("; 900 lines, ").says(" of 900 lines]");
}

#[test]
fn tail_chooses_the_last_lines_and_keeps_the_exit_code() {
    let sandbox = sandbox();
    for flags in ["", "--no-limit"] {
        let ran = sandbox.sh(&format!("brun {flags} --tail 2 -c 'seq 40; exit 5'"));
        assert_eq!(ran.exits(5).says("[omitted: lines 1-38]").data(), "39:39\n40:40\n");
        assert_eq!(sandbox.sh(&ran.next_command().unwrap()).out, seq(1, 40));
        assert_eq!(
            sandbox.sh(&format!("brun {flags} --tail 3 seq 3")).all(),
            "1\n2\n3\n[exit 0]\n"
        );
    }
    sandbox.sh("brun --tail 5000 seq 9000").bounded().says("\n9000:9000\n");
    let page = sandbox.sh("brun --json --tail 1 seq 40").json();
    assert_eq!(page["rows"], json!([{"line": 40, "count": 1, "text": "40"}]));
    assert_eq!((&page["total"], &page["complete"]), (&json!(40), &json!(false)));
}

#[test]
fn match_chooses_lines_and_keeps_the_exit_code() {
    let sandbox = sandbox();
    let few = sandbox.sh("brun --match '^7.?$' -c 'seq 71; printf 79; exit 5'");
    assert_eq!(few.exits(5).data(), "7:7\n70:70\n71:71\n72:79\n");
    assert_eq!(sandbox.sh(&few.next_command().unwrap()).out, seq(1, 71) + "79");
    sandbox.sh("brun --match absent seq 9").exits(0).says("0 of 0 matching lines, of 9 ");
    assert_eq!(sandbox.sh("brun --match 5 --tail 2 seq 58").data(), "57:57\n58:58\n");
    assert_eq!(sandbox.sh("brun --no-limit --match 5 seq 15").all(), "5:5\n15:15\n[exit 0]\n");
    let page = sandbox.sh("brun --json --match 5 seq 15").json();
    assert_eq!((&page["rows"][1]["line"], &page["total"]), (&json!(15), &json!(2)));
}

#[test]
fn matches_that_do_not_fit_are_counted_and_paged() {
    let sandbox = sandbox();
    let ran = sandbox.sh("brun --match '0$' seq 9000");
    ran.bounded().says(" of 900 matching lines");
    let pages = sandbox.pages(&ran.next_command().unwrap());
    let expected: String = (1..=900).map(|n| format!("{n}0:{n}0\n")).collect();
    assert_eq!(pages.iter().map(|page| page.data()).collect::<String>(), expected);
}

#[test]
fn a_long_match_is_whole_if_it_fits_and_else_hides_no_other() {
    let sandbox = sandbox();
    for length in [3000, 3_000_000] {
        let long = format!("start {} hit", "x".repeat(length));
        sandbox.write("output", format!("{long}\n{}", "hit\n".repeat(9)));
        let page = sandbox.sh("brun --json --match hit cat output").bounded().json();
        let text = page["rows"][0]["text"].as_str().unwrap();
        let omitted = page["rows"][0]["omitted_bytes"].as_u64().unwrap_or(0) as usize;
        assert!(long.starts_with(text) && text.len() + omitted == long.len(), "{page}");
        assert_eq!((omitted == 0, &page["returned"]), (length == 3000, &json!(10)));
    }
}

#[test]
fn no_limit_shows_everything_and_keeps_nothing() {
    let sandbox = sandbox();
    let ran = sandbox.sh("brun --no-limit -c 'seq 300000; exit 2'");
    assert!(ran.exits(2).all() == seq(1, 300_000) + "[exit 2]\n");
    assert_eq!(sandbox.sh("brun --no-limit --json seq 9000").json()["rows"][8999]["text"], "9000");
    assert_eq!(stored(&sandbox), [""; 0]);
}

#[test]
fn no_limit_streams_and_ends_quietly_on_a_closed_pipe() {
    let sandbox = sandbox();
    let line =
        "brun --no-limit -c 'echo first; sh await go' | { read -r line; touch go; echo $line; }";
    assert_eq!(sandbox.sh(line).all(), "first\n");
    let ran = sandbox.sh("brun --no-limit yes | head -1; exit ${PIPESTATUS[0]}");
    assert_eq!(ran.exits(141).all(), "y\n");
}

#[test]
fn log_keeps_the_raw_bytes_at_the_users_path() {
    let sandbox = sandbox();
    let page = sandbox.sh(r"brun --json --log short.log printf '\033[1mbold\n'").json();
    assert_eq!(page["log"].as_str().unwrap(), sandbox.path("short.log").to_str().unwrap());
    assert_eq!(std::fs::read(sandbox.path("short.log")).unwrap(), b"\x1b[1mbold\n");
    assert_eq!(stored(&sandbox), [""; 0]);
    assert_eq!(log_of(&sandbox.sh("brun --log long.log seq 9000")), sandbox.path("long.log"));
}

#[test]
fn a_log_that_cannot_be_kept_is_admitted_and_never_offered() {
    for (flags, first, why) in [
        ("--no-log", ":", "--no-log"),
        ("--log missing/a.log", ":", "No such file"),
        ("--log /dev/null", ":", "not a regular file"),
        ("--log a.log", "rm a.log", "was deleted"),
    ] {
        let sandbox = sandbox();
        let ran = sandbox.sh(&format!("brun {flags} -c '{first}; seq 9000; exit 3'"));
        ran.exits(3).says("no log was saved").says(why).says("9000:9000");
        assert_eq!((ran.next_command(), last_line(&ran)), (None, "[exit 3]"));
        assert!(flags != "--no-log" || stored(&sandbox).is_empty());
    }
}

#[test]
fn a_long_log_path_does_not_break_a_small_cap() {
    let sandbox = sandbox();
    let folder = vec!["folder".repeat(30); 3].join("/");
    sandbox.write(format!("{folder}/a.log"), "");
    let line = |flags| format!("brun --max-bytes 512 {flags} --log {folder}/a.log seq 9000");
    assert_eq!(last_line(sandbox.sh(&line("")).within(512, 500)), "[exit 0]");
    assert_eq!(sandbox.sh(&line("--json")).within(512, 1).json()["exit_code"], 0);
}

#[test]
fn next_reads_output_that_starts_like_an_archive_as_it_was_written() {
    let sandbox = sandbox();
    let ran = sandbox.sh(r#"brun -c 'printf "\377\376\n"; seq 900'"#);
    let all = sandbox.sh(&format!("{} --no-limit", ran.next_command().unwrap()));
    assert_eq!(all.out, format!("\\xff\\xfe\n{}", seq(1, 900)));
}
