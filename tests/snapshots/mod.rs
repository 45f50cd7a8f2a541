//! What each tool and view prints: stdout, stderr and the exit code together, whole and cut, as text
//! and as JSON. After a deliberate change, run the tests with `INSTA_UPDATE=always` and read the diff.

mod bls;
mod bread;
mod brun;
mod bsearch;

use std::fmt::Write;

use crate::support::Sandbox;

/// What varies from run to run, and what stands for it.
const VARYING: [(&str, &str); 6] = [
    (r"--cursor [0-9a-z.]+", "--cursor CURSOR"),
    (r#"(cursor"[:,])"[0-9a-z.]+""#, r#"$1"CURSOR""#),
    (r#"/[^\s"]*/store/[\w.-]+"#, "LOG"),
    (r" in [0-9.]+s", " in TIME"),
    (r#""modified":"[^"]*""#, r#""modified":"TIME""#),
    (r#""(id|duration_ms|duration|seconds|elapsed\w*)":("[^"]*"|[0-9.e-]+),"#, r#""$1":…,"#),
];

/// Runs `line` once for each set of page flags, which take the place of its `%`. The cut is made
/// by lines, since paths and durations would move a cut that is made by bytes.
#[track_caller]
pub fn pin(sandbox: &Sandbox, name: &str, line: &str) {
    let mut transcript = String::new();
    for flags in ["", "--max-lines 12", "--json", "--json --max-lines 5"] {
        let line = line.replacen('%', flags, 1);
        let ran = sandbox.sh(&line);
        let (out, err, code) = (ran.out, ran.err, ran.code);
        writeln!(transcript, "$ {line}\n{out}--- stderr\n{err}--- exit {code}\n").unwrap();
    }
    let mut settings = insta::Settings::new();
    settings.set_filters(VARYING);
    settings.set_snapshot_path("pinned");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
}

/// One test for each `name: command`, all run in the sandbox that `$setup` makes.
macro_rules! pinned {
    ($tool:literal, $setup:expr, { $($name:ident: $line:literal,)* }) => {$(
        #[test]
        fn $name() {
            crate::snapshots::pin(&$setup, concat!($tool, "_", stringify!($name)), $line);
        }
    )*};
}
use pinned;

/// Sixteen lines or blocks: few enough to read in a snapshot, and too many for the cut page.
fn sixteen(each: impl Fn(u32) -> String) -> String {
    (1..=16).map(each).collect()
}
