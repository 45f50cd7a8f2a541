//! What ships beside the binaries: command lines, generated files, aliases and docs.

mod aliases;
mod command_line;
mod docs;
mod generated;

use std::path::Path;

use crate::support::{Sandbox, has};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// What `line` shows on a pseudo-terminal.
fn on_terminal(sandbox: &Sandbox, line: &str) -> String {
    let mut script = sandbox.command("script");
    script.args(["-qec", line, "/dev/null"]).envs([("TERM", "xterm"), ("NO_COLOR", "1")]);
    // At the end of its own input, script would type an end-of-file.
    let (silent, _held_open) = std::io::pipe().unwrap();
    String::from_utf8_lossy(&script.stdin(silent).output().unwrap().stdout).replace("\r\n", "\n")
}
