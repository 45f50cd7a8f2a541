//! Diffs as git and diff write them: their views, and the overview of one that does not fit.

use std::collections::BTreeMap;

use crate::support::{Ran, Sandbox, numbers};

const GIT: &str = "git() { command git -c user.name=a -c user.email=a@example.org \"$@\"; }";

fn sh(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.sh(&format!("{GIT}; cd r; {line}"))
}

/// A repository whose last commit changes files in every way that git knows.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    let patch = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-- a/y\n++ b/y\n";
    for name in ["big", "src/a b.c", "caf\u{e9} \"x\"", "gone", "mode", "old/name", "Cargo.lock"] {
        sandbox.write(format!("r/{name}"), format!("{name}\n").repeat(30));
    }
    sandbox.write("r/x.patch", patch).write("r/logo", b"\0a").write("r/crlf", "a\r\nb\r\nc");
    sh(&sandbox, "git init -q; git add -A; git commit -qm first").exits(0);
    sandbox
        .write("r/big", numbers(1..=3000))
        .write("r/logo", b"\0b")
        .write("r/crlf", "a\r\nB\r\nc");
    sandbox.write("r/x.patch", patch.replace("/y", "/z").replace("/x", "/w")).write("r/empty", "");
    let edits = "for f in src/* caf* Cargo.lock; do echo needle >>\"$f\"; done; chmod +x mode; \
                 rm gone; mv old new; git add -A; git commit -qm 'second try'";
    sh(&sandbox, edits).exits(0);
    sandbox
}

/// The text of each file's row, by its path.
fn files(ran: &Ran) -> BTreeMap<String, String> {
    let rows = ran.json()["rows"].as_array().unwrap().clone();
    let pair = |row: &serde_json::Value| {
        Some((row["path"].as_str()?.into(), row["text"].as_str()?.into()))
    };
    rows.iter()
        .filter_map(pair)
        .filter(|(_, text): &(String, String)| !text.starts_with("@@"))
        .collect()
}

fn summary_lines(ran: &Ran) -> Vec<String> {
    ran.notices("[summary] ")
}

#[test]
fn every_form_of_a_diff_gives_the_files_and_counts_of_git() {
    let sandbox = repository();
    let expected = [
        ("Cargo.lock", "M +1 -0"),
        ("big", "M +3000 -30"),
        ("caf\u{e9} \"x\"", "M +1 -0"),
        ("crlf", "M +1 -1"),
        ("empty", "A +0 -0"),
        ("gone", "D +0 -30"),
        ("logo", "M binary"),
        ("mode", "M mode 100755 +0 -0"),
        ("new/name", "R from old/name +0 -0"),
        ("src/a b.c", "M +1 -0"),
        ("x.patch", "M +5 -5"),
    ];
    let expected: BTreeMap<_, _> = expected.map(|(path, text)| (path.into(), text.into())).into();
    for form in [
        "git diff HEAD~",
        "git show --color",
        "git show --no-prefix -U0",
        "git -c diff.mnemonicPrefix=true -c core.quotePath=false diff HEAD~",
        "git log -1 -p --stat --binary",
        "git log -1 -p --oneline --numstat",
        "git format-patch -1 --stdout",
        "git show | gzip",
        "git show --format=%s",
        "git -c diff.suppressBlankEmpty=true show | awk '{ printf \"%s\\r\\n\", $0 }'",
    ] {
        let ran = sh(&sandbox, &format!("{form} | bread --summary --json --no-limit"));
        assert_eq!(files(ran.exits(0)), expected, "{form}");
    }
}

#[test]
fn a_pipe_and_brun_give_one_overview_that_names_every_file() {
    let sandbox = repository();
    let [piped, run] = ["git show --color | bread", "brun git show"].map(|line| sh(&sandbox, line));
    piped
        .bounded()
        .says("src/a b.c M +1 -0 lines ")
        .says("second try")
        .says("[narrow] bread --path big ");
    assert_eq!(summary_lines(&piped).len(), 13);
    let shown = |ran: &Ran| (summary_lines(ran), ran.data().replace('\r', ""));
    assert_eq!(shown(&piped), shown(run.bounded()));
    let place = |name: &str| piped.out.find(&format!("diff --git a/{name}")).unwrap();
    assert!(place("x.patch") < place("Cargo.lock"));
    sh(&sandbox, "git show | bread -n").bounded().says("\n7:diff --git a/Cargo.lock");
    let json = sh(&sandbox, "git show | bread --json").bounded().json();
    assert_eq!(json["summary"].as_array().unwrap().len(), 13);
    assert_eq!(
        sh(&sandbox, "git show | bread --no-log --max-bytes 20000 --max-lines 900").data(),
        piped.data()
    );
}

#[test]
fn output_that_only_holds_a_diff_or_failed_is_no_diff() {
    let sandbox = repository();
    for line in [
        "(echo 'FAIL: snapshots differ'; git show) | bread",
        "(git show; seq 50) | bread",
        "brun sh -c 'git show; exit 1'",
    ] {
        assert!(!sh(&sandbox, line).bounded().out.contains("a diff of"), "{line}");
    }
}

#[test]
fn chosen_files_and_hunks_apply() {
    let sandbox = repository();
    for (flags, applied) in [
        ("--path '*.c'", "0\t1\tsrc/a b.c\n"),
        ("--path src", "0\t1\tsrc/a b.c\n"),
        ("--path crlf", "1\t1\tcrlf\n"),
        ("--path x.patch", "5\t5\tx.patch\n"),
        ("--path old/name", "0\t0\told/name\n"),
        ("--match needle -W --path '{Cargo.lock,gone}'", "0\t1\tCargo.lock\n"),
    ] {
        let line = format!("git show | bread --raw {flags} | git apply -R --check --numstat");
        assert_eq!(sh(&sandbox, &line).exits(0).out, applied, "{flags}");
    }
    sh(&sandbox, "git show | bread --path nothing").exits(1).says("11 files");
    let lines = sh(&sandbox, "git show | bread --match needle --path Cargo.lock").out;
    assert!(lines.ends_with(":+needle\n") && lines.lines().count() == 1, "{lines}");
    sh(&sandbox, "git show | head -60 | bread --summary")
        .exits(2)
        .says("breaks off before line 61");
}

#[test]
fn merges_several_commits_and_plain_diff_are_read() {
    let sandbox = repository();
    sh(&sandbox, "git log -p | bread").says("2 commits, 21 file changes").says(" first, line ");
    let merge = "git checkout -qb side HEAD~; echo side >big; git commit -qam side; git merge -q @{-1}; \
                 printf 'both\\nside\\n' >big; git commit -qam merge";
    sh(&sandbox, &format!("({merge}) >/dev/null"));
    assert_eq!(files(sh(&sandbox, "git show | bread --summary --json").exits(0))["big"], "M +1 -0");

    sandbox.write("old/d/f", "a\n").write("new/d/f", "b\nc\n").write("new/extra", "x\n");
    let found = files(sandbox.sh("diff -ru old new | bread --summary --json").exits(0));
    assert_eq!((&*found["d/f"], &*found["new/extra"]), ("M +2 -1", "only on one side"));
}

#[test]
fn long_names_are_packed_and_too_many_fold_with_exact_totals() {
    let diff = |files: usize, folder: &dyn Fn(usize) -> String| -> String {
        let path = |n| format!("{}/File{n}.java", folder(n));
        (0..files)
            .map(|n| format!("--- a/{0}\n+++ b/{0}\n@@ -1 +1,2 @@\n-a\n+b\n+c\n", path(n)))
            .collect()
    };
    let sandbox = Sandbox::new();
    sandbox.write("deep", diff(60, &|n| format!("{}{}", "module/".repeat(17), n % 3)));
    for line in ["cat deep | bread", "cat deep | bread --json", "bread --summary deep"] {
        let ran = sandbox.sh(line);
        (0..60).for_each(|n| _ = ran.bounded().says(&format!("File{n}.java M +2 -1")));
    }
    sandbox.write("wide", diff(30_000, &|n| format!("top{}/sub{}", n % 7, n % 300)));
    for cap in (600..7600).step_by(350) {
        let json =
            sandbox.sh(&format!("cat deep | bread --json --max-bytes {cap}")).within(cap, 1).json();
        assert!(json["next"].is_array() && json["summary"].is_array(), "{json}");
    }
    for cap in [700, 7500] {
        let lines = summary_lines(
            sandbox.sh(&format!("cat wide | bread --max-bytes {cap}")).within(cap, 500),
        );
        assert!(lines[0].ends_with("30000 files +60000 -30000"));
        let added = |line: &String| line.split(" +").nth(1)?.split(' ').next()?.parse::<u64>().ok();
        assert_eq!(lines[1..].iter().filter_map(added).sum::<u64>(), 60_000, "{lines:?}");
    }
}

#[test]
fn json_from_a_command_gives_its_shape_and_records() {
    let sandbox = Sandbox::new();
    let records: Vec<_> =
        (1..=9000).map(|n| format!("{{\"id\":{n},\"tags\":[\"a\",\"b\"]}}")).collect();
    sandbox.write("reply", format!("{{\"items\":[{}]}}", records.join(",")));
    sandbox.write("lines", records.join("\n") + "\n");
    for (name, sample) in [("reply", ".items[0] = {\"id\":1,"), ("lines", "9000:{\"id\":9000,")] {
        let [piped, run] = [format!("cat {name} | bread"), format!("brun cat {name}")]
            .map(|line| sandbox.sh(&line));
        piped.within(1200, 30).says(sample).says(".id").says("[narrow] bread --path ");
        assert_eq!((summary_lines(&piped), piped.data()), (summary_lines(&run), run.data()));
        let narrow = piped.notices("[narrow] ").remove(0);
        sandbox.sh(narrow.trim_start_matches("[narrow] ")).exits(0);
    }
    sandbox.sh("head -c 90000 reply | bread").says("head and tail");
}

#[test]
fn a_diff_takes_several_paths_and_a_document_refuses_them() {
    let sandbox = Sandbox::new();
    let [a, b, c] =
        ["p", "q", "r"].map(|name| format!("--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-0\n+1\n"));
    sandbox.write("x.patch", format!("{a}{b}{c}")).write("x.json", r#"{"a":1,"c":2}"#);
    assert_eq!(sandbox.sh("bread --path r --path p x.patch").exits(0).out, a + &c);
    sandbox.sh("bread --path .a --path .c x.json").exits(2).says("--path takes one value");
}

#[test]
fn a_change_of_type_is_named_and_counted_once() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir -p a b/z; echo x >a/z; :>a/big; seq 3000 >b/big").exits(0);
    sandbox.sh("diff -ru a b | bread").says("2 files").says("z T");
    let retype = "cd a; git init -q; git add .; rm z; ln -s big z; seq 3000 >big";
    sandbox.sh(&format!("{retype}; git diff | bread")).says("showing 1 whole, of 2");
}

#[test]
fn a_file_on_one_side_has_the_path_that_a_changed_one_would() {
    let sandbox = Sandbox::new();
    sandbox.write("o/src/a", "1\n").write("n/src/a", "2\n").write("n/src/new.c", "3\n");
    sandbox.sh("diff -ru o n | bread --path 'src/**'").says("+2").says("Only in n/src: new.c");
}

#[test]
fn the_conflicts_of_a_merge_done_again_are_a_diff() {
    let sandbox = Sandbox::new();
    sandbox.write("r/f", "1\n");
    let merge = "git init -qb a; git add f; git commit -qm 1; git branch b; echo 2 >f; git commit -qam 2; \
                 git checkout -q b; echo 3 >f; git commit -qam 3; git merge a; echo 4 >f; git commit -qam 4";
    sh(&sandbox, merge).exits(0);
    sh(&sandbox, "git show --remerge-diff | bread --summary").says("1 file").says("M +1 -5");
}
