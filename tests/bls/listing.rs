//! Listings that fit.

use crate::support::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", "12345").write("src/main.rs", "1").write("src/deep/x.rs", "123");
    sandbox.sh(
        "mkdir empty; ln -s src link; touch -d 2020-01-01 b.txt; touch -d 2021-01-01 src/main.rs",
    );
    sandbox
}

#[test]
fn each_flag_selects_and_orders_as_documented() {
    let sandbox = project();
    for (flags, expected) in [
        ("", "b.txt\nlink@\nempty/:\nsrc/:\nmain.rs\nsrc/deep/:\nx.rs\n"),
        ("-aAR1Fh src/deep b.txt", "b.txt\nsrc/deep:\nx.rs\n"),
        ("--flat", "b.txt\nlink\nsrc/deep/x.rs\nsrc/main.rs\n"),
        ("--flat -L --glob x.rs", "link/deep/x.rs\nsrc/deep/x.rs\n"),
        ("--glob '*.rs' --glob '!link'", "src/:\nmain.rs\nsrc/deep/:\nx.rs\n"),
        ("--type d", "empty/\nsrc/\nsrc/deep/\n[note: not walked: 1 linked (link; add -L)]\n"),
        ("--depth 1", "b.txt\nempty/\nlink@\nsrc/\n"),
        ("-d src b.txt", "src/\nb.txt\n"),
        ("--type l --type d", "link@\nempty/:\nsrc/:\nsrc/deep/:\n"),
        ("-S --type f --glob '!link'", "b.txt\nsrc/deep/x.rs\nsrc/main.rs\n"),
        ("-t --flat --type f --glob '!link'", "src/deep/x.rs\nsrc/main.rs\nb.txt\n"),
    ] {
        assert_eq!(sandbox.sh(&format!("bls {flags}")).exits(0).all(), expected, "{flags}");
    }
    let long = sandbox.sh("chmod 640 b.txt; bls -l b.txt");
    assert_eq!(long.out, "-rw-r-----         5 2020-01-01 00:00 b.txt\n");
    sandbox.sh("bls --glob '*.go'").exits(1).says("no path matches");
    sandbox.sh("bls src gone").exits(2).says("main.rs").says("gone");
}

#[test]
fn a_listing_is_no_larger_than_that_of_ls() {
    let sandbox = project();
    sandbox.sh("mkdir links; cd links; ln -s a b c d e f g h .");
    for root in ["", "src", "src/", "empty", "src empty b.txt", "src/deep", "links"] {
        let size = |tool| sandbox.sh(&format!("{tool} {root}")).exits(0).out.len();
        assert!(size("bls") <= size("ls -RAF"), "{root}");
        assert!(root == "links" || size("bls") <= size("ls -R"), "{root}");
    }
}

#[test]
fn an_ignored_entry_is_marked_and_not_entered() {
    let sandbox = project();
    sandbox.write(".ignore", "deep\n");
    assert_eq!(sandbox.sh("bls src").says("--no-ignore").out, "src:\ndeep/ (ignored)\nmain.rs\n");
    assert_eq!(sandbox.sh("bls src --flat").says("src/deep/").out, "src/main.rs\n");
    sandbox.sh("bls src --no-ignore").says("x.rs");
}

#[test]
fn an_empty_list_of_files_says_that_there_are_folders() {
    let sandbox = Sandbox::new();
    sandbox.write("a/x", "").write("b/y", "");
    for flags in ["--flat", "--type f"] {
        let ran = sandbox.sh(&format!("bls {flags} --depth 1"));
        assert_eq!(ran.exits(0).says("only folders at this depth; --type d lists them").out, "");
    }
    assert_eq!(sandbox.sh("bls --flat --depth 2").all(), "a/x\nb/y\n");
}

#[test]
fn odd_names_stay_on_one_line_and_are_raw_for_programs() {
    let sandbox = Sandbox::new();
    sandbox.sh(r"touch $'caf\xe9' $'a\nb' '[next] x'").exits(0);
    assert_eq!(sandbox.sh("bls").out, "\\[next] x\na\\x0ab\ncaf\\xe9\n");
    assert_eq!(sandbox.sh("bls --flat -0").bytes, b"[next] x\0a\nb\0caf\xe9\0");
}
