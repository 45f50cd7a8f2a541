//! Globs, links and deep folders: what is in scope apart from git.

use crate::support::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let paths = ["a/f.c", "a/b/g.c", "ab/h.c", "app/[id]/p.ts", "app/i/q.ts", "t/a.py", "{x}/r.md"];
    for path in paths.into_iter().chain(["app/[[...all]]/s.ts", "app/[user-id]/7.ts"]) {
        sandbox.write(format!("top/{path}"), "hit\n");
    }
    sandbox.sh("ln -s top via").exits(0);
    sandbox
}

/// The names of the files that match, without their folders.
fn found(sandbox: &Sandbox, words: &str) -> String {
    let ran = sandbox.sh(&format!("cd via && bsearch -l hit {words}"));
    ran.out.lines().filter_map(|path| path.rsplit('/').next()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_glob_means_the_same_however_the_root_is_spelled() {
    let sandbox = project();
    for (filter, expected) in [
        ("-g 'app/[id]/*'", "p.ts q.ts"),
        (r"-g 'app/\[id\]/*'", "p.ts"),
        ("-g 'app/[[...all]]/*'", "s.ts"),
        ("-g 'app/[user-id]/[0-9].ts'", "7.ts"),
        ("-g '{x}/*'", "r.md"),
        ("-g '{t/*,*.md}'", "a.py r.md"),
        (r#"-g "$PWD/a/*""#, "f.c"),
        (r#"-g "$(pwd -P)/app/[id]/p*""#, "p.ts"),
        (r#"-g '*.c' -g "!$PWD/a/**""#, "h.c"),
        ("-g '../top/a/*'", "f.c"),
        ("-g a/", "g.c f.c"),
        ("-g b/", "g.c"),
        ("-g ./a/b/", "g.c"),
        ("-g '/a/*'", "f.c"),
        ("-g '*.c' -g '!./a'", "h.c"),
        ("-g '*.c' -g '!a/'", "h.c"),
        ("--include 't/*.py'", "a.py"),
        ("--include './t/*.py'", "a.py"),
        ("--include '*/t/*.py'", "a.py"),
        ("--include 'a/**/*.c'", "g.c f.c"),
        ("--include a/", "g.c f.c"),
        ("--include '*.c' --exclude 'a/*'", "h.c"),
        ("--include '*.c' --exclude-dir ./a/b/", "f.c h.c"),
        ("-t py", "a.py"),
    ] {
        for root in ["", ".", "./", "\"$PWD\"", "../top", "a/.."] {
            assert_eq!(found(&sandbox, &format!("{filter} {root}")), expected, "{filter} {root}");
        }
    }
    for root in ["a", "./a/", "\"$PWD/a\"", "t/../a"] {
        for glob in ["a/b/*", "b/*"] {
            assert_eq!(found(&sandbox, &format!("-g '{glob}' {root}")), "g.c", "{glob} {root}");
        }
    }
}

#[test]
fn a_glob_that_cannot_work_says_why() {
    let sandbox = project();
    sandbox.sh("bsearch -g '[x' hit").exits(2).says("bad glob '[x'");
    sandbox.sh("bls --glob '*.{c'").exits(2).says("not closed");
    sandbox.sh("bsearch -g ab hit").exits(1).says("only folders such as top/ab match");
}

#[test]
fn a_filter_on_files_does_not_hide_a_linked_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("real/a.md", "hit")
        .sh("mkdir w; ln -s ../real w/docs; ln -s ../real/a.md w/file");
    for filter in ["-g '*.md'", "-t md", "--include '*.md'"] {
        let ran = sandbox.sh(&format!("bsearch {filter} hit w"));
        ran.exits(1).says("1 linked (w/docs; add -R)");
    }
    sandbox.sh("bls --glob '*.md' w").says("1 linked (w/docs; add -L)");
    assert!(!sandbox.sh("bsearch -g '*.md' -g '!docs' hit w").all().contains("linked"));
}

#[test]
fn a_name_is_found_in_either_unicode_form() {
    let (joined, apart) = ("\u{fc}ber", "u\u{308}ber");
    for (stored, typed) in [(joined, apart), (apart, joined), (apart, "?ber"), (apart, "[ä-ÿ]ber")]
    {
        let sandbox = Sandbox::new();
        sandbox.write(format!("{stored}/{stored}.txt"), "hit").write("uber/uber.txt2", "hit");
        for line in ["bls --flat --glob '%.txt'", "bsearch -l hit --include '%/*.txt'"] {
            let ran = sandbox.sh(&line.replace('%', typed));
            assert_eq!(ran.out, format!("{stored}/{stored}.txt\n"), "{line}");
        }
    }
}

#[test]
fn only_a_rule_that_does_hide_most_is_said_to() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", ".env\n*.log\n").sh("git init -q; touch .env a b c d e");
    let ran = sandbox.sh("bls --glob .env");
    assert!(!ran.says(".env (ignored)").all().contains("hides most"), "{ran:?}");
    let ran = sandbox.sh("mkdir src; touch {1..9}.log src/{1..20}; bls");
    assert!(!ran.all().contains("hides most"), "{ran:?}");
    sandbox.write(".gitignore", "/*\n").sh("bls").says("rule '/*' at .gitignore:1 hides most");
}

#[test]
fn deep_folders_need_few_open_files() {
    let sandbox = Sandbox::new();
    // The whole path is longer than any system call takes, and a file waits at every level.
    let made = sandbox
        .sh("python3 -c \"import os\nfor _ in range(300):\n os.mkdir('d' * 20); os.mkdir('e')\n \
         open('z', 'w').write('hit'); open('e/z', 'w').write('hit'); os.chdir('d' * 20)\"");
    made.exits(0);
    for line in ["bls --flat", "bls --flat -S", "bls --flat -L", "bsearch -l hit"] {
        let ran = sandbox.sh(&format!("ulimit -n 256; BOUNDED_THREADS=12 {line} --no-limit"));
        assert_eq!((ran.code, ran.out.lines().count(), &ran.err[..]), (0, 600, ""), "{line}");
    }
    sandbox.sh("ulimit -n 256; bls").bounded().exits(0).says("600 files");
}
