//! "Nothing found" can be trusted: what was not searched is named.

use crate::support::Sandbox;

#[test]
fn an_ignored_match_is_named_but_not_shown() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "out/\n.env\n").write("out/x.py", "token = 1\n");
    sandbox.write(".env", "token=secret\n").write("a", "").write("b", "").sh("git init -q");
    let ran = sandbox.sh("bsearch token .");
    ran.exits(1).says("out/x.py").says("./.env").says("-u");
    assert!(ran.out.is_empty() && !ran.err.contains("secret"));
    assert_eq!(sandbox.sh("bsearch -ul token").out, ".env\nout/x.py\n");
    assert_eq!(sandbox.sh("bsearch token out").all(), "out/x.py:1:token = 1\n");
    assert_eq!(sandbox.sh("bsearch --json token").json()["skipped"]["ignored"], 2);
    sandbox.sh("bsearch absent").exits(1).says("nor in the ignored ones");
}

#[test]
fn dotfiles_are_in_and_git_s_own_files_are_out() {
    let sandbox = Sandbox::new();
    sandbox.write(".ci/job.yml", "bare\n").sh("git init -q");
    assert_eq!(sandbox.sh("bsearch bare .").exits(0).all(), "./.ci/job.yml:1:bare\n");
}

#[test]
fn a_binary_or_compressed_match_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("k.js", "z = '\0'\ntoken\n").sh("echo packed | gzip >log.gz");
    sandbox.sh("bsearch token .").exits(1).says("k.js").says("-a");
    sandbox.sh("bsearch token k.js").exits(0).says("binary file k.js matches");
    sandbox.sh("bsearch -I token k.js").exits(1).says("k.js");
    assert_eq!(sandbox.sh("bsearch -a token").out, "k.js:2:token\n");
    sandbox.sh("bsearch packed").exits(1).says("log.gz (compressed");
    assert_eq!(sandbox.sh("bsearch packed log.gz").out, "1:packed\n");
}

#[test]
fn an_encoding_that_hides_a_match_of_an_ascii_pattern_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("old", b"name=\"caf\xe9\"\n");
    for pattern in [r#"'name=".+"'"#, r#"'="[^"]*"'"#, r"-P '[^\x00-\x7F]'"] {
        sandbox.sh(&format!("bsearch {pattern} old")).exits(1).says("old is not UTF-8");
    }
    assert!(!sandbox.sh("bsearch 'other.' old").exits(1).all().contains("UTF-8"));
    for order in ["le", "be"] {
        sandbox.sh(&format!("mkdir -p d; echo hit | iconv -t utf-16{order} >d/u"));
        for line in ["bsearch hit d", "bsearch -a hit d", "bsearch hit d/u"] {
            sandbox.sh(line).exits(1).says("d/u").says("--encoding utf-16le or utf-16be");
        }
        sandbox.sh(&format!("bsearch --encoding utf-16{order} hit d")).exits(0);
    }
}

#[test]
fn a_pattern_across_lines_is_read_as_in_ripgrep() {
    let sandbox = Sandbox::new();
    sandbox.write("lf", "foo\nbar\n").write("crlf", "foo\r\nbar\r\n");
    let guessed = [r"foo\n+bar", r"^foo$\n^bar$", r"foo\n?bar", r"^foo$\s*bar", r"\Afoo\nbar\n\z"];
    let perl = [r"foo\n(?=bar)b", r"(?<=foo\n)bar|foo(?=\nbar)", r"foo[\s\n]+(?!x)\Qbar\E"];
    let flags = guessed.map(|it| ("-U", it)).into_iter().chain(perl.map(|it| ("-UP", it)));
    for (flag, pattern) in flags {
        let ran = sandbox.run(&["bsearch", "-Nh", flag, pattern, "lf", "crlf"]);
        assert_eq!(ran.out, "foo\nbar\nfoo\r\nbar\r\n", "{pattern}");
    }
    sandbox.sh(r"bsearch -U 'foo(\n)bar' lf").exits(1).says("-E reads");
    sandbox.sh(r"bsearch '\Afoo' lf").exits(1).says("-P reads");
}

#[test]
fn archives_in_a_folder_are_named_and_z_searches_them() {
    let sandbox = Sandbox::new();
    sandbox.sh("echo hit | gzip >a.gz; echo hit | bzip2 >b.bz2").exits(0);
    for flags in ["", "-a", "--plain"] {
        sandbox.sh(&format!("bsearch {flags} hit .")).exits(1).says("./a.gz").says("add -z");
    }
    assert_eq!(sandbox.sh("bsearch -z hit").all(), "a.gz:1:hit\nb.bz2:1:hit\n");
    sandbox.sh("bsearch -o hit").exits(1).says("add --search-zip");
    assert_eq!(sandbox.sh("bsearch -oh --search-zip hit").out, "hit\nhit\n");
}

#[test]
fn a_format_that_cannot_be_unpacked_is_named_as_not_searched() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", "PK\x03\x04\0\0name.txt").write("b", "hit\n");
    let ran = sandbox.sh("bsearch hit a.zip b");
    assert_eq!(ran.exits(2).says("a.zip: not searched: it is a zip archive").out, "b:1:hit\n");
    sandbox.sh("bsearch absent").exits(1).says("a.zip is a zip archive");
    sandbox.sh("bsearch -z hit").exits(0).says("a.zip is a zip archive");
    assert_eq!(sandbox.sh("bsearch -al name.txt a.zip").exits(0).out, "a.zip\n");
}

#[test]
fn text_that_only_looks_like_a_match_is_named_also_beside_real_ones() {
    for (pattern, hidden, advice) in [
        ("error: a", &b"\x1b[31merror\x1b[0m: a\n"[..], "--plain"),
        ("café", b"caf\xe9\n", "--encoding"),
        ("café", "cafe\u{301}\n".as_bytes(), "other Unicode form"),
        ("cafe\u{301}", "café\n".as_bytes(), "other Unicode form"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("log", hidden);
        sandbox.sh(&format!("bsearch '{pattern}' log")).exits(1).says(advice);
        sandbox.sh(&format!("cat log | bsearch -q '{pattern}'")).exits(1).says(advice);
        sandbox.write("a", pattern).sh(&format!("bsearch '{pattern}'")).exits(0).says(advice);
        assert_eq!(sandbox.sh(&format!("bsearch '{pattern}' a")).err, "");
    }
    let ran = Sandbox::new().sh(r"printf '\033[1mhit\033[m\n' | bsearch -c hit");
    assert_eq!(ran.all(), "1\n");
}

#[test]
fn a_word_may_stand_beside_bytes_that_are_not_utf8() {
    let sandbox = Sandbox::new();
    sandbox.write("f", b"caf\xe9 token\xe9\n").sh("bsearch -w token f").exits(0).says("token");
}

#[test]
fn a_quiet_search_speaks_only_of_what_it_could_not_see() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("a", "a\n").sh("bsearch -q x").exits(1).all(), "");
    sandbox.write(".ignore", "gen\n").write("gen", "x\n");
    assert_eq!(sandbox.sh("bsearch -q x").exits(1).says("gen (ignored; add -u)").out, "");
    assert_eq!(sandbox.sh("bsearch -q a").exits(0).all(), "");
}

#[test]
fn a_rule_that_hides_most_of_the_tree_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "*.o\n/*\n!/pkg/\n").write("pkg/rules", "");
    sandbox.write("init/main.c", "boot\n").write("lib/a.c", "").sh("git init -q");
    sandbox.sh("bsearch boot .").exits(1).says("'/*' at ./.gitignore:2").says("init/main.c");
    sandbox.sh("bls").says("'/*' at .gitignore:2");
}

#[test]
fn what_cannot_be_read_is_an_error_beside_the_matches() {
    let sandbox = Sandbox::new();
    sandbox.write("a/f", "hit\n").write("b", "hit\n").write("c", "hit\n").sh("chmod 0 a c");
    let ran = sandbox.sh_unprivileged("bsearch hit");
    ran.exits(2).says("a: Permission denied").says("c: Permission denied");
    assert_eq!(ran.out, "b:1:hit\n");
    assert_eq!(sandbox.sh_unprivileged("bsearch -s hit").exits(2).all(), "b:1:hit\n");
    assert_eq!(sandbox.sh_unprivileged("bsearch -q hit").exits(0).all(), "");
    sandbox.sh_unprivileged("bsearch hit --require c").exits(3).says("cannot be read");
    assert_eq!(sandbox.sh_unprivileged("bls").exits(2).says("a: Permission").out, "b\nc\na/:\n");
    // An ignored folder that cannot be read is no error, but nor was it tried.
    sandbox.write(".ignore", "a\nc\n");
    sandbox.sh_unprivileged("bsearch absent").exits(1).says("the rest were not tried");
    sandbox.sh("chmod 755 a");
}

#[test]
fn links_and_fifos_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("real/f", "hit\n").sh("mkdir top; ln -s ../real top/link; mkfifo top/pipe");
    sandbox.sh("bsearch hit top").exits(1).says("top/link; add -R").says("top/pipe");
    assert_eq!(sandbox.sh("bsearch -R hit top").exits(0).out, "top/link/f:1:hit\n");
    sandbox.sh("bsearch hit top/pipe").exits(2).says("top/pipe");
}

#[test]
fn other_encodings_are_read_or_suspected() {
    let sandbox = Sandbox::new();
    sandbox.write("old", b"one\nth\xe9\n").sh("printf 'a\\nhit\\n' | iconv -t UTF-16 >wide");
    assert_eq!(sandbox.sh("bsearch hit").out, "wide:2:hit\n");
    sandbox.sh("bsearch thé old").exits(1).says("--encoding");
    sandbox.sh("bsearch thé").exits(1).says("old is not UTF-8");
    assert_eq!(sandbox.sh("bsearch --encoding latin1 thé old").out, "2:thé\n");
    sandbox.write("tty", "\x1b[31mbad\x1b[0m news\n10%\r99%\n");
    assert_eq!(sandbox.sh("bsearch --plain 'bad news|%' tty").out, "1:bad news\n2:99%\n");
}

#[test]
fn require_tells_why_a_path_is_out_of_scope() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "# built\nout/\n").write("out/f", "").write("src/f", "hit\n");
    sandbox.write("doc/f", "").sh("git init -q");
    for tool in ["bsearch hit", "bls"] {
        let run = |rest: &str| sandbox.sh(&format!("{tool} {rest}"));
        assert_eq!(run("--require src/f").exits(0).out, run("").out);
        run("--require out/f out src").exits(0);
        assert_eq!(run("--require out/f").exits(3).says("'out/' at .gitignore:2").out, "");
        run("--require src/f --glob '*.c'").exits(3);
        run("--require src/none").exits(4);
        run("--require doc/f src").exits(4);
        run("--require src/f src gone").exits(5).says("gone");
    }
}

#[test]
fn a_file_that_breaks_is_never_said_to_have_no_match() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 9000 | gzip | head -c 200 >a.gz");
    assert!(!sandbox.sh("bsearch absent a.gz").exits(2).all().contains("no match"));
    assert_eq!(sandbox.sh("bsearch -L absent a.gz").exits(2).out, "");
}
