//! Output that overwrites itself.

use serde_json::json;

use super::{sandbox, seq};

#[test]
fn an_overwritten_failure_stays_under_its_line_number() {
    let sandbox = sandbox();
    sandbox.write("text", "one\nerror: disk full\r\x1b[Kdone\nthree\n");
    for flags in ["", "--no-limit"] {
        let ran = sandbox.sh(&format!("brun {flags} cat text"));
        assert_eq!(ran.all(), "one\nerror: disk full\ndone\nthree\n[exit 0]\n");
        let page = sandbox.sh(&format!("brun {flags} --json cat text")).json();
        let lines: Vec<_> =
            page["rows"].as_array().unwrap().iter().map(|row| &row["line"]).collect();
        assert_eq!(json!(lines), json!([1, 2, 2, 3]));
    }
    assert_eq!(
        sandbox.sh("brun --match '^(err|thr)' cat text").data(),
        "2:error: disk full\n3:three\n"
    );
    let cut = sandbox.sh("brun -c 'seq 900; cat text; seq 900; exit 1'");
    cut.says("\n902:error: disk full ⏎ done\n").says("\n1803:900\n");
    assert_eq!(sandbox.sh("bread --plain text:2-2").out, "error: disk full ⏎ done\n");
}

#[test]
fn output_with_no_lf_loses_nothing() {
    let sandbox = sandbox();
    assert_eq!(sandbox.write("few", "a\rb\rc\r").sh("brun cat few").all(), "a\nb\nc\n[exit 0]\n");
    let text = seq(1, 900) + "error: no room\n" + &seq(1, 900);
    let ran = sandbox.write("many", text.replace('\n', "\r")).sh("brun -c 'cat many; exit 1'");
    ran.bounded().says("\n1:error: no room ⏎ 900\n");
    let all = sandbox.sh(&format!("{} --no-limit", ran.next_command().unwrap()));
    assert_eq!(all.out, text.trim_end());
}

#[test]
fn a_redrawn_block_does_not_crowd_out_other_output() {
    let sandbox = sandbox();
    let block = |n: u32| format!("fetching {n}\n\nlinking {n}\n");
    let mut text = block(0);
    for n in 1..=500 {
        let news = if n % 100 == 0 { format!("built part {n}\n") } else { String::new() };
        text += &format!("\x1b[3A\x1b[J{news}{}", block(n));
    }
    let ran = sandbox.write("text", text + "finished\n").sh("brun cat text");
    ran.exits(0).within(600, 30).says("that the command drew over").says("linking 500\nfinished\n");
    assert_eq!(ran.out.matches("built part").count(), 5);
    let read = ran.err.split_once("; ").unwrap().1.split_once(" has all").unwrap().0;
    sandbox.sh(&format!("{read} --no-limit")).says("fetching 250\n");
}
