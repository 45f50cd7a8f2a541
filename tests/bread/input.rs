//! Encodings, archives, binary files, and paths that are not regular files.

use crate::support::{Sandbox, numbers};

#[test]
fn a_bom_or_a_flag_names_the_encoding() {
    let sandbox = Sandbox::new();
    let ran = sandbox.sh("printf 'a\\nneedle\\n' | iconv -t UTF-16 >f; bread -n f:2-");
    assert_eq!(ran.says("decoded from UTF-16").out, "     2\tneedle\n");
    assert_eq!(sandbox.sh("bsearch needle f").out, "2:needle\n");
    assert_eq!(sandbox.sh(r"printf '\357\273\277a\n' | bread").says("BOM").out, "a\n");
    assert_eq!(sandbox.sh(r"printf 'caf\351\n' | bread --encoding latin-1").out, "café\n");
    assert_eq!(sandbox.sh(r"printf 'a\0\n\0' | bread --encoding utf-16le").out, "a\n");
    sandbox.sh("bread --encoding klingon f").exits(2).says("latin1");
}

#[test]
fn a_binary_file_gives_its_size_and_a_way_to_see_it() {
    let sandbox = Sandbox::new();
    sandbox.write("f", b"ab\0cd").write("late", "x".repeat(8000) + "\0");
    let ran = sandbox.sh("bread f");
    assert_eq!(ran.exits(2).says("5 bytes").out, "");
    assert_eq!(sandbox.sh(ran.err.rsplit(": ").next().unwrap()).exits(0).out, "ab\\x00cd");
    assert_eq!(sandbox.sh("bread --raw f").exits(0).bytes, b"ab\0cd");
    sandbox.sh("cat f | bread").exits(2).says("binary");
    sandbox.sh("bread --summary f").exits(2).says("binary");
    sandbox.sh("bread late").exits(0);
}

#[test]
fn an_archive_is_read_with_all_its_members() {
    let sandbox = Sandbox::new();
    for packer in ["gzip", "zstd", "xz"] {
        let ran = sandbox.sh(&format!("(seq 2 | {packer}; seq 3 4 | {packer}) >f; bread f"));
        assert_eq!(ran.exits(0).says(&format!("decoded from {packer}")).out, numbers(1..=4));
        assert_eq!(sandbox.sh("bread --tail 1 f").out, "4\n");
        sandbox.sh("bread --raw f | cmp - f").exits(0);
    }
}

#[test]
fn a_truncated_archive_shows_what_was_read_and_reports_the_damage() {
    let sandbox = Sandbox::new();
    for packer in ["gzip", "zstd", "xz -0"] {
        sandbox.sh(&format!("seq 200000 | {packer} | head -c -999 >f"));
        let first = sandbox.sh("bread f");
        assert!(
            first.exits(2).says("truncated or damaged").says("at least").out.starts_with("1\n2\n")
        );
        assert_ne!(sandbox.sh(&first.next_command().unwrap()).says("at least").data(), "");
        for rest in ["--tail 2", "--summary", "--match ^77$", "--no-limit"] {
            assert_ne!(
                sandbox.sh(&format!("bread {rest} f")).exits(2).says("damaged").data(),
                "",
                "{packer} {rest}"
            );
        }
        let object = sandbox.sh("bread --json --tail 1 f").json();
        assert!(object["complete"] == false && object["total_exact"] == false);
    }
}

#[test]
fn devices_and_idle_fifos_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkfifo live.log; timeout 20 bread live.log").exits(2).says("live.log: is a FIFO");
    sandbox.sh("timeout 20 bread /dev/zero").exits(2).says("/dev/zero: is a device");
    sandbox.sh("timeout 20 bread - </dev/zero").exits(2).says("device");
    sandbox.sh("bread .").exits(2).says("bls");
    assert_eq!(sandbox.sh("bread /dev/null").exits(0).all(), "");
    let written = sandbox.sh("exec 3<>live.log; echo hi >&3; bread --head 1 live.log");
    assert_eq!(written.exits(0).all(), "hi\n");
}

#[test]
fn head_stops_reading_a_pipe() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sh("yes | timeout 20 bread --head 2").exits(0).all(), "y\ny\n");
    assert_eq!(sandbox.sh("yes | timeout 20 bread --match y --head 1").exits(0).all(), "1:y\n");
}

#[test]
fn a_missing_file_gets_a_suggestion_only_where_one_is_near() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("bread smal").exits(2).says("the nearest is small");
    sandbox.sh("bread notes.txt").exits(2).says("check the path");
    sandbox.sh("bread absent small").exits(2).says("absent: No such file").says("1\n2\n3\n");
}

#[test]
fn an_unreadable_file_is_named_beside_the_others() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("chmod 0 big");
    sandbox
        .sh_unprivileged("bread big small")
        .exits(2)
        .says("big: Permission denied")
        .says("1\n2\n3\n");
}

#[test]
fn a_file_that_misstates_its_length_is_read_to_its_end() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.sh("bread /proc/version").all(), sandbox.sh("cat /proc/version").out);
}
