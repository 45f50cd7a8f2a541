//! Exit codes, usage errors, and what the command is given.

use serde_json::json;

use super::{last_line, sandbox};

#[test]
fn each_ending_has_its_code_and_last_line_in_text_and_json() {
    let sandbox = sandbox();
    sandbox.write("data", "").write("script", "#!/no/such/shell\n").sh("chmod +x script");
    for (arguments, code, last, signal) in [
        ("true", 0, "[exit 0]", None),
        ("-c 'exit 255'", 255, "[exit 255]", None),
        ("-c 'exit 137'", 137, "[exit 137]", None),
        ("-c 'kill -KILL $$'", 137, "[exit 137: killed by SIGKILL]", Some("SIGKILL")),
        ("-c 'kill -PIPE $$'", 141, "[exit 141: killed by SIGPIPE]", Some("SIGPIPE")),
        (
            "--timeout 50ms sleep 99",
            124,
            "[exit 124: timed out, killed by SIGTERM]",
            Some("SIGTERM"),
        ),
        ("./data", 126, "[exit 126]", None),
        ("/", 126, "[exit 126]", None),
        ("no-such-program", 127, "[exit 127]", None),
        ("./script", 127, "[exit 127]", None),
    ] {
        assert_eq!(last_line(sandbox.sh(&format!("brun {arguments}")).exits(code)), last);
        let page = sandbox.sh(&format!("brun --json {arguments}")).exits(code).json();
        let got =
            ["exit_code", "signal", "timed_out", "running", "id", "log"].map(|key| &page[key]);
        assert_eq!(json!(got), json!([code, signal, code == 124, false, null, null]));
        assert!(page["duration_ms"].is_u64());
        assert_eq!(page["errors"].is_array(), matches!(code, 126 | 127), "{page}");
    }
    sandbox.sh("brun ./script").says("interpreter");
}

#[test]
fn usage_errors_exit_125_and_run_nothing() {
    let sandbox = sandbox();
    for (arguments, cause) in [
        ("", "no command"),
        ("--timout 1s touch ran", "--timeout"),
        ("--timeout soon touch ran", "30s"),
        ("--timeout 0 touch ran", "--timeout 0"),
        ("--max-bytes 511 touch ran", "512"),
        ("--tail many touch ran", "--tail"),
        ("--match '[z-a]' touch ran", "range"),
        ("-c 'touch ran' extra", "cannot be used"),
        ("--log a --no-log touch ran", "cannot be used"),
        ("--list --tail 3", "cannot be used"),
        ("--attach 0123abcd", "--list"),
        ("--stop ../../other", "--list"),
    ] {
        let ran = sandbox.sh(&format!("brun {arguments}"));
        assert_eq!(ran.exits(125).says(cause).all().lines().count(), 1, "{ran:?}");
        let page = sandbox.sh(&format!("brun --json {arguments}")).exits(125).json();
        assert!(page["errors"][0].as_str().unwrap().contains(cause), "{page}");
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_shell_line_runs_in_bash_or_else_in_sh() {
    let sandbox = sandbox();
    assert_eq!(sandbox.sh("brun -c 'echo {1..3}'").out, "1 2 3\n[exit 0]\n");
    let without_bash = sandbox.sh("b=$(command -v brun); PATH=/nowhere $b -c 'echo $0'");
    assert_eq!(without_bash.out, "/bin/sh\n[exit 0]\n");
}

#[test]
fn stdin_is_passed_on_only_if_it_is_a_pipe_socket_or_file() {
    use std::io::Write;
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    let sandbox = sandbox();
    sandbox.write("input", "filed\n");
    assert_eq!(sandbox.sh("echo piped | brun cat").out, "piped\n[exit 0]\n");
    assert_eq!(sandbox.sh("brun cat <input").out, "filed\n[exit 0]\n");
    assert_eq!(sandbox.sh("brun head -c 9 </dev/zero").out, "[exit 0]\n");
    assert_eq!(sandbox.sh("brun cat <&-").out, "[exit 0]\n");
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    ours.write_all(b"sent\n").unwrap();
    drop(ours);
    let output = sandbox.command("brun").arg("cat").stdin(OwnedFd::from(theirs)).output().unwrap();
    assert_eq!(output.stdout, b"sent\n[exit 0]\n");
}

#[test]
fn a_redirect_or_a_full_stdout_does_not_change_the_exit_code() {
    let sandbox = sandbox();
    sandbox.sh("brun seq 9000 >report").exits(0);
    sandbox.sh("brun -c 'seq 9000; exit 6' >/dev/full").exits(6).says("cannot write");
    sandbox.sh("brun --list >/dev/full").exits(125).says("cannot write");
}

#[test]
fn a_script_that_names_no_interpreter_runs_in_sh() {
    let ran = sandbox().write("script", "echo $1; exit 4").sh("chmod +x script; brun ./script a");
    assert_eq!(ran.all(), "a\n[exit 4]\n");
}
