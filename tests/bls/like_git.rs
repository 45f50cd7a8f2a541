//! The walker's choice of files against `git ls-files`.

use crate::bsearch::Dice;
use crate::support::Sandbox;

const FOLDERS: [&str; 8] = ["", "a/", "a/b/", "a/b/a/", "b/", "b/lib.d/", "c d/", "é/"];
const FILES: [&str; 14] = [
    "x", "x.o", "ab.c", "b.c", ".h", "X.O", "#n", "!n", "{a,b}", "[x]", "sp ", "é.c", "x-", "a\\b",
];
const PARTS: [&str; 43] = [
    "a",
    "b",
    "x",
    "*",
    "**",
    "*.o",
    "*.c",
    "?.c",
    "a*",
    "*b*",
    "[ab]",
    "[!a]*",
    "[^x]",
    "*.[co]",
    "[a-c].c",
    ".*",
    "lib.d",
    "c d",
    r"c\ d",
    r"\#n",
    "#n",
    r"\!n",
    "{a,b}",
    r"\[x]",
    "[x",
    "x ",
    r"sp\ ",
    "é*",
    "x[-]",
    "[]x]",
    "[[:upper:]]*",
    "*.[[:alpha:]]",
    "*a**",
    "**.c",
    "***",
    r"a\\b",
    "x\\",
    "??.c",
    r"[\]x]",
    "[c-a]",
    "a[!x]b",
    "[/a*]",
    "x\t",
];

fn rules(dice: &mut Dice) -> String {
    let mut rule = || {
        let parts: Vec<_> =
            (0..dice.pick(&[1, 1, 1, 2, 2, 3])).map(|_| dice.pick(&PARTS)).collect();
        let start = dice.pick(&["", "", "", "!", "!", "/", "!/", "**/"]);
        let end = dice.pick(&["\n", "\n", "\n", "/\n", "\r\n", "/**\n"]);
        format!("{start}{}{end}", parts.join("/"))
    };
    (0..4).map(|_| rule()).collect()
}

fn sorted(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let ran = sandbox.sh(line);
    let mut paths: Vec<_> = ran.exits(0).out.split_terminator('\0').map(String::from).collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_as_git(sandbox: &Sandbox, folder: &str) {
    let ours = sorted(sandbox, &format!("cd '{folder}' && bls --flat -0 --no-limit"));
    let gits = sorted(sandbox, &format!("cd '{folder}' && git ls-files -zo --exclude-standard"));
    let only = |a: &[String], b: &[String]| a.iter().find(|path| !b.contains(path)).cloned();
    let differing = (only(&ours, &gits), only(&gits, &ours));
    let rules =
        || sandbox.sh("grep -r '' --include .gitignore --include '*exclude' --include ignore ..");
    assert_eq!(differing, (None, None), "in {folder:?}:\n{}", rules().out);
}

#[test]
fn generated_ignore_files_hide_what_they_hide_from_git() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(7));
    sandbox.sh("git init -q").exits(0);
    for path in FOLDERS.iter().flat_map(|folder| FILES.map(|file| format!("{folder}{file}"))) {
        sandbox.write(path, "");
    }
    let files = [".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"];
    for _ in 0..200 {
        for file in files.into_iter().chain(["../home/.config/git/ignore"]) {
            sandbox.write(file, if dice.one_in(3) { String::new() } else { rules(&mut dice) });
        }
        assert_as_git(&sandbox, ".");
        // A root that is itself ignored is walked all the same, which git does not do.
        let below = dice.pick(&["a", "a/b", "b", "c d"]);
        if sandbox.run(&["git", "check-ignore", "-q", below]).code == 1 {
            assert_as_git(&sandbox, below);
        }
    }
}

#[test]
fn worktrees_and_configured_excludes_hold() {
    let sandbox = Sandbox::new();
    let ran = sandbox.sh(
        "git init -q main && cd main && git -c user.name=n -c user.email=e commit -qm m --allow-empty \
         && git worktree add -q ../side && echo '*.x' >.git/info/exclude \
         && echo '*.y' >~/global && git config --global core.excludesFile '~/global' \
         && mkdir ../side/s && touch {.,../side,../side/s}/f.{x,y,z}",
    );
    ran.exits(0);
    let check = || ["main", "side", "side/s"].map(|folder| assert_as_git(&sandbox, folder));
    check();
    assert_eq!(sandbox.sh("bls --flat side").out, "side/f.z\nside/s/f.z\n");
    sandbox.sh("echo '*.z' >~/own; git -C main config core.excludesFile ~/own").exits(0);
    check();
}

#[test]
fn a_nested_repository_has_its_own_rules_and_a_plain_folder_none() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.a\n").write("in/.gitignore", "*.b\n").sh("touch {.,in}/f.{a,b}");
    let files = || sandbox.sh("bls --flat --glob 'f.*'").out;
    assert_eq!(files(), "f.a\nf.b\nin/f.a\nin/f.b\n");
    sandbox.sh("git init -q; git init -q in");
    assert_eq!(files(), "f.b\nin/f.a\n");
}

#[test]
fn an_ignored_root_is_walked_without_the_rule_that_hides_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "deps\n*.o\n").sh("git init -q; mkdir -p deps/p/deps");
    sandbox.sh("touch deps/p/{a.c,a.o,deps/b.c}");
    assert_eq!(sandbox.sh("bls --flat deps/p").out, "deps/p/a.c\ndeps/p/deps/b.c\n");
}
