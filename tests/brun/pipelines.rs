//! `-c LINE`: a failure in any stage of the line's last pipeline is the verdict.

use serde_json::json;

use super::{id_in, last_line, sandbox};

const FAIL: &str = "sh -c 'exit 3'";

#[test]
fn the_verdict_names_the_stage_that_failed() {
    let sandbox = sandbox();
    let line = r#"sh -c "echo boom; exit 1" | tail -1"#;
    let verdict = "[exit 1: stage 1 of 2 failed; sh -c …]";
    assert_eq!(sandbox.run(&["brun", "-c", line]).exits(1).all(), format!("boom\n{verdict}\n"));
    let page = sandbox.run(&["brun", "--json", "-c", "echo a | grep b | cat"]).exits(1).json();
    assert_eq!(page["stage"], json!({"number": 2, "of": 3, "command": "grep b"}));
    assert_eq!(page["exit_code"], 1);
    let with_secrets = sandbox.run(&["brun", "-c", "KEY=s3cret false --key=s3cret | cat"]);
    assert_eq!(with_secrets.all(), "[exit 1: stage 1 of 2 failed; false …]\n");
    sandbox.run(&["brun", "bash", "-c", line]).exits(0);

    let id = id_in(&sandbox.sh("brun --wait 0 -c '{ sh await go; false; } | cat'"));
    let ran = sandbox.write("go", "").run(&["brun", "--attach", &id]);
    assert!(last_line(ran.exits(1)).starts_with("[exit 1: stage 1 of 2 failed"));
}

#[test]
fn only_the_last_pipeline_counts_and_the_line_does_what_it_did() {
    let sandbox = sandbox();
    sandbox.sh("mkdir few; for name in sh cat yes head; do ln -s $(command -v $name) few; done");
    for (line, code) in [
        ("F | cat", 3),
        ("false | F | cat # why", 3),
        ("F | sh -c 'exit 4'", 4),
        ("cd . && F 2>&1 |\n cat;\n", 3),
        ("(cd . && F | cat) >out", 3),
        ("if false | true; then F | cat; else true | cat; fi", 3),
        ("for n in 1 2; do F | cat; echo $n $? | cat; done", 0),
        ("set -e; for n in 1 2; do echo $n; F | cat; done", 3),
        ("for n in 1 2; do echo $?; true | false; done", 1),
        ("cat <<E | F | cat\nit's\nE", 3),
        ("trap 'echo bye $?' EXIT; F | cat", 3),
        ("exec 9>lock; F | cat", 3),
        ("yes | head -1", 0),
        ("IFS=3:; F | cat", 3),
        ("IFS=; yes | head -1", 0),
        ("IFS='\n'; echo a | cat", 0),
        ("F | cat || true", 0),
        ("F | cat && echo on", 0),
        ("F | cat; exit 0", 0),
        ("F | cat; exit 5", 5),
        ("! F | cat", 1),
        ("! true | false", 0),
        ("F | cat; true &", 0),
        ("until F | cat; do :; done", 0),
        ("F | cat; false && true | true", 1),
        ("echo $(F | cat)", 0),
    ] {
        let line = line.replace('F', FAIL).replace(&format!("I{FAIL}S"), "IFS");
        sandbox.write("line", &line);
        for (path, shell) in [("$PATH", "bash"), ("$PWD/few", "sh")] {
            let start = format!("line=$(cat line); brun=$(command -v brun); PATH={path};");
            let ran = sandbox.sh(&format!("{start} $brun -c \"$line\""));
            assert_eq!(ran.code, code, "{shell}: {line}: {ran:?}");
            assert_eq!(ran.data(), sandbox.run(&[shell, "-c", &line]).all(), "{shell}: {line}");
        }
    }
}

#[test]
fn the_probe_is_hidden_from_traces_and_traps() {
    let sandbox = sandbox();
    let traced = sandbox.run(&["brun", "-c", "set -x; false | false"]);
    assert_eq!(traced.exits(1).data(), "+ false\n+ false\n");
    let trapped = sandbox.run(&["brun", "-c", "trap 'echo trapped' ERR; true | false"]);
    assert_eq!(trapped.exits(1).data(), "trapped\n");
}
