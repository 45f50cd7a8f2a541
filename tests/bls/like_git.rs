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
    "a[!x]b",
    "[/a*]",
    "x\t",
    "[c-a]",
];

/// git also lists what has been deleted or is left out by a sparse checkout, and submodules as such.
const GITS_FILES: &str = "git ls-files -zco --exclude-standard --deduplicate \
    | while IFS= read -rd '' f; do if [ -f \"$f\" ]; then printf '%s\\0' \"$f\"; fi; done";
const COMMIT: &str = "git -c user.name=n -c user.email=e commit -qm m --allow-empty";

fn rules(dice: &mut Dice, parts: &[&str]) -> String {
    let mut rule = || {
        let parts: Vec<_> = (0..dice.pick(&[1, 1, 1, 2, 2, 3])).map(|_| dice.pick(parts)).collect();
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
    let gits = sorted(sandbox, &format!("cd '{folder}' && {GITS_FILES}"));
    let only = |a: &[String], b: &[String]| a.iter().find(|path| !b.contains(path)).cloned();
    let differing = (only(&ours, &gits), only(&gits, &ours));
    let rules =
        || sandbox.sh("grep -r '' --include .gitignore --include '*exclude' --include ignore ..");
    assert_eq!(differing, (None, None), "in {folder:?}:\n{}", rules().out);
}

fn paths() -> Vec<String> {
    FOLDERS.iter().flat_map(|folder| FILES.map(|file| format!("{folder}{file}"))).collect()
}

fn repository(init: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh(init).exits(0);
    for path in paths() {
        sandbox.write(path, "");
    }
    sandbox
}

fn check_new_rules(sandbox: &Sandbox, dice: &mut Dice, parts: &[&str]) {
    let files = [".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"];
    for file in files.into_iter().chain(["../home/.config/git/ignore"]) {
        sandbox.write(file, if dice.one_in(3) { String::new() } else { rules(dice, parts) });
    }
    assert_as_git(sandbox, ".");
    // A root that is itself ignored is walked all the same, which git does not do.
    let below = dice.pick(&["a", "a/b", "b", "c d"]);
    if sandbox.run(&["git", "check-ignore", "-q", "--no-index", below]).code == 1 {
        assert_as_git(sandbox, below);
    }
}

#[test]
fn generated_ignore_files_hide_what_they_hide_from_git() {
    let (sandbox, mut dice) = (repository("git init -q"), Dice(7));
    (0..120).for_each(|_| check_new_rules(&sandbox, &mut dice, &PARTS));
    // Where case is ignored, the library reads the last part, a backward range, as a forward one.
    sandbox.sh("git config core.ignoreCase true").exits(0);
    (0..40).for_each(|_| check_new_rules(&sandbox, &mut dice, &PARTS[..PARTS.len() - 1]));
}

#[test]
fn tracked_files_stay_in_scope_in_every_format_of_the_index() {
    let mut dice = Dice(12);
    let split = "git config splitIndex.maxPercentChange 100; git config core.splitIndex true";
    for (init, add) in [
        ("git init -q".to_owned(), "add -f"),
        ("git init -q".to_owned(), "add -fN"),
        ("git init -q; git config index.version 4".to_owned(), "add -f"),
        ("git init -q --object-format=sha256".to_owned(), "add -f"),
        (format!("git init -q; {split}"), "add -f"),
        (
            format!("git init -q --object-format=sha256; git config index.version 4; {split}"),
            "add -f",
        ),
        ("git init -q; git config core.untrackedCache true".to_owned(), "add -f"),
    ] {
        let sandbox = repository(&init);
        for round in 0..10 {
            for (verb, chances) in
                [(add, 1 + round.min(4)), ("rm -qf --cached --ignore-unmatch", 3)]
            {
                let chosen = paths().into_iter().filter(|_| dice.one_in(chances));
                let words = ["git", "--literal-pathspecs"].into_iter().chain(verb.split(' '));
                sandbox.run(&words.map(String::from).chain(chosen).collect::<Vec<_>>()).exits(0);
            }
            sandbox.sh(&format!("{COMMIT} && git status")).exits(0);
            check_new_rules(&sandbox, &mut dice, &PARTS);
        }
        sandbox.write(".gitignore", "*\n");
        assert_as_git(&sandbox, ".");
    }
}

#[test]
fn a_large_or_sparse_index_is_searched_correctly() {
    let sandbox = Sandbox::new();
    let made = sandbox.sh(&format!(
        "git init -q && mkdir -p {{d,d-,d.,d0}}{{,1,2,3}}/{{s,t}} \
         && touch {{d,d-,d.,d0}}{{,1,2,3}}/{{.,s,t}}/{{1..30}} \
         && echo '*' >.gitignore && git add -f '*[1-5]' && {COMMIT}"
    ));
    made.exits(0);
    assert_as_git(&sandbox, ".");
    sandbox.sh("git sparse-checkout set --sparse-index d d-1/s d03").exits(0);
    assert_as_git(&sandbox, ".");
}

#[test]
fn a_tracked_file_is_hidden_only_by_a_dot_ignore_file() {
    let sandbox = Sandbox::new();
    sandbox
        .sh("git init -q; echo '*.gen' >.gitignore; echo hit | tee a.gen >b.gen; git add -f a.gen");
    assert_eq!(sandbox.sh("bsearch hit").says("1 ignored (b.gen").out, "a.gen:1:hit\n");
    let renamed = sandbox.sh(
        "git config core.ignoreCase true; mkdir D; mv b.gen D; git add -f D; mv D/b.gen D/B.GEN; \
         mv D d; bsearch -l hit",
    );
    assert_eq!(renamed.out, "a.gen\nd/B.GEN\n");
    sandbox.sh("echo '*.[gG]*' >.ignore; bsearch hit").exits(1);
    // A damaged index loses only its own files.
    let damaged = sandbox.sh("rm .ignore; echo hit >c; echo DIRC >.git/index; bsearch -l hit");
    assert_eq!(damaged.exits(0).out, "c\n");
}

#[test]
fn the_configuration_is_read_wherever_git_reads_it() {
    let setting = "[core]\n\texcludesFile = ~/rules # mine\n";
    let include = |condition: &str| format!("[{condition}]\n path = more\n");
    for (user, setup, hides) in [
        (setting.to_owned(), "", true),
        ("[CORE] EXCLUDESFILE=\"~/ru\\\nles\" ; mine".to_owned(), "", true),
        (format!("{setting}[core]\nexcludesFile ="), "", false),
        (format!("\u{feff}{}", setting.replace(" # mine", "").replace('\n', "\r\n")), "", true),
        (format!("[alias]\n l = \"!f() {{ echo \\\"#\\\"; }}; f\"\n[a.b]\nc\n{setting}"), "", true),
        (
            setting.replace("rules", "upper") + "ignorecase\n",
            "git config --unset core.ignoreCase",
            true,
        ),
        (setting.replace("core", "other"), "", false),
        (setting.to_owned(), "export GIT_CONFIG_GLOBAL=/dev/null", false),
        (include("include"), "", true),
        (include("includeIf \"gitdir:work/\""), "", true),
        (include("includeIf \"gitdir:elsewhere/\""), "", false),
        (include("includeIf \"onbranch:topic\""), "git checkout -qb topic", true),
        (include("includeIf \"onbranch:topic\""), "", false),
        (include("includeIf \"hasconfig:remote.*.url:/r/*\""), "git remote add o /r/x", true),
        (String::new(), "export GIT_CONFIG_GLOBAL=~/more", true),
        (String::new(), "export GIT_CONFIG_SYSTEM=~/more GIT_CONFIG_NOSYSTEM=0", true),
        (String::new(), "mkdir -p ~/.config/git; cp ~/more ~/.config/git/config", true),
        (
            String::new(),
            "mkdir -p ~/x/git; cp ~/rules ~/x/git/ignore; export XDG_CONFIG_HOME=~/x",
            true,
        ),
        (String::new(), "git config include.path ../../home/more", true),
        (String::new(), "git config core.excludesFile ../home/rules", true),
        (
            String::new(),
            "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.excludesFile GIT_CONFIG_VALUE_0=~/rules",
            true,
        ),
        (
            String::new(),
            "git config extensions.worktreeConfig 1; git config --worktree core.excludesFile ~/rules",
            true,
        ),
        (setting.replace("rules", "upper"), "git config core.ignoreCase false", false),
        (setting.replace("rules", "upper"), "git config core.ignoreCase true", true),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("../home/rules", "*.x").write("../home/upper", "*.X").write("s/a.x", "");
        sandbox.write("../home/more", setting).write("../home/.gitconfig", &user);
        let ran = sandbox.sh(&format!(
            "git init -q\n{setup}\ngit ls-files -o --exclude-standard; bls --flat; bls --flat s"
        ));
        assert_eq!(
            ran.out,
            if hides { String::new() } else { "s/a.x\n".repeat(3) },
            "{user} {setup}"
        );
    }
}

#[test]
fn other_worktrees_are_skipped_and_named_but_submodules_are_walked() {
    let sandbox = Sandbox::new();
    let made = sandbox.sh(&format!(
        "git init -q ~/lib && (cd ~/lib && echo '*' >.gitignore && echo hit | tee in >out \
         && git add -f in && {COMMIT}) && git init -q && echo hit >f && echo lib >.gitignore \
         && git -c protocol.file.allow=always submodule add -q -f ~/lib lib && echo '*.o' >lib/.gitignore \
         && echo hit >lib/a.o && git add f && {COMMIT} && git worktree add -q trees/w"
    ));
    made.exits(0);
    let ran = sandbox.sh("bsearch -l hit");
    assert_eq!(ran.says("1 worktree (trees/w/; add -u)").out, "f\nlib/in\n");
    sandbox.sh("bls trees").says("w/ (ignored)").says("1 worktree (trees/w/; add --no-ignore)");
    assert_eq!(sandbox.sh("bls --json").json()["skipped"]["worktrees"], 1);
    sandbox.sh("bsearch hit --require trees/w/f").exits(3).says("another worktree");
    for line in ["bsearch -l hit trees/w", "bsearch -lu hit trees"] {
        assert_eq!(sandbox.sh(line).out, "trees/w/f\n");
    }
    let moved =
        sandbox.sh("mv ../work ../moved; cd ../moved; bsearch hit f trees; mv ../moved ../work");
    assert_eq!(moved.says("1 worktree").out, "f:1:hit\n");
    // Beside a bare repository, the worktrees are all that there is.
    let beside = "git clone -q --bare . ~/p/.git; cd ~/p; git worktree add -q one; bsearch -l hit";
    assert_eq!(sandbox.sh(beside).out, "one/f\n");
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
    sandbox.sh("git init -q; mkdir in/.git");
    assert_as_git(&sandbox, ".");
    assert_as_git(&sandbox, "in");
    sandbox.sh("git init -q in");
    assert_eq!(files(), "f.b\nin/f.a\n");
}

#[test]
fn an_ignored_root_is_walked_without_the_rule_that_hides_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "deps\n*.o\n").sh("git init -q; mkdir -p deps/p/deps");
    sandbox.sh("touch deps/p/{a.c,a.o,deps/b.c}");
    assert_eq!(sandbox.sh("bls --flat deps/p").out, "deps/p/a.c\ndeps/p/deps/b.c\n");
}

#[test]
fn git_s_variables_name_the_repository_and_its_index() {
    let sandbox = repository("git init -q --bare ../store");
    let apart = "export GIT_DIR=$PWD/../store GIT_WORK_TREE=$PWD";
    sandbox.write(".gitignore", "*.o\n").write("../store/info/exclude", "*.c\n");
    sandbox
        .sh(&format!("{apart}; git add -f a/x.o; GIT_INDEX_FILE=../other git add -f a/b.c"))
        .exits(0);
    for setting in [
        apart.to_owned(),
        format!("{apart}; cd a"),
        format!("{apart} GIT_INDEX_FILE=../other; cd a"),
    ] {
        let ours = sorted(&sandbox, &format!("{setting}; bls --flat -0 --no-limit"));
        assert_eq!(ours, sorted(&sandbox, &format!("{setting}; {GITS_FILES}")), "{setting}");
    }
}
