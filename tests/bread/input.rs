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
    for packer in ["gzip", "zstd", "xz", "bzip2"] {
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

#[test]
fn a_file_on_stdin_is_left_where_head_would_leave_it() {
    let sandbox = Sandbox::with_numbers();
    for part in ["--head 2", "--head 2 --no-limit", "--bytes 0-4", "--plain -3", "/dev/stdin:1-2"] {
        let ran = sandbox.sh(&format!("{{ bread {part}; cat; }} <big"));
        assert_eq!(ran.out, numbers(1..=9000), "{part}");
    }
    assert_eq!(sandbox.sh("{ read -r first; bread -1; bread; } <small").out, "2\n3\n");
}

#[test]
fn what_cannot_be_decoded_is_treated_as_any_invalid_byte() {
    let sandbox = Sandbox::new();
    sandbox.write("half", b"\xff\xfea\0\0\xd8b\0\n\0").write("japanese", b"\x82\xa0\x82\n");
    assert_eq!(sandbox.sh("bread half").says("not UTF-8").out, "a\\xed\\xa0\\x80b\n");
    sandbox.sh("bread half >copy").exits(3);
    sandbox.sh("bread --encoding cp932 japanese >copy").exits(3);
}

#[test]
fn utf32_is_read_by_its_bom() {
    let sandbox = Sandbox::new();
    sandbox
        .write("little", b"\xff\xfe\0\0a\0\0\0\n\0\0\0")
        .write("big", b"\0\0\xfe\xff\0\0\0a\0\0\0\n");
    for line in ["bread little", "cat big | bread", "bsearch -h a little"] {
        assert!(sandbox.sh(line).exits(0).says("UTF-32").out.ends_with("a\n"), "{line}");
    }
}

#[test]
fn a_cursor_holds_with_an_encoding() {
    let pages = Sandbox::with_numbers().pages("bread --encoding latin1 big:1-1200");
    assert_eq!(
        pages.iter().map(|page| page.exits(0).data()).collect::<String>(),
        numbers(1..=1200)
    );
}

#[test]
fn padding_after_an_archive_is_no_damage_but_other_bytes_are() {
    let sandbox = Sandbox::new();
    for packer in ["gzip", "bzip2", "xz"] {
        sandbox.sh(&format!("(seq 3 | {packer}; head -c 512 /dev/zero) >f"));
        assert_eq!(sandbox.sh("bread f").exits(0).out, numbers(1..=3));
        let ran = sandbox.sh("echo some other text >>f; bread f");
        assert_eq!(ran.exits(2).says("damaged").out, numbers(1..=3));
    }
    assert_eq!(sandbox.sh("echo BZh9 is text | bread").all(), "BZh9 is text\n");
}

#[test]
fn what_cannot_be_unpacked_is_named() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 3 | zstd --long=31 | bread").exits(2).says("limit of 128 MiB");
    sandbox.write("a b.zip", b"PK\x03\x04\x14\0\0\0");
    sandbox
        .sh("bread 'a b.zip'")
        .exits(2)
        .says("is a zip archive")
        .says("unzip -p 'a b.zip' | bread");
}

#[test]
fn a_pipe_that_keeps_us_waiting_is_mentioned_within_the_cap() {
    let sandbox = Sandbox::new();
    // The writer goes on only once the note is there.
    let wait = "until [ -s err ]; do sleep 0.1; done";
    for (before, note) in [(":", "has sent nothing"), ("echo first", "to end")] {
        let line = format!(
            "rm -f err; ({before}; {wait}; seq 120) | bread --max-bytes 512 --head 999 2>err"
        );
        let ran = sandbox.run(&["timeout", "20", "bash", "-c", &format!("{line}; cat err")]);
        ran.exits(0).says(note).says("1\n2\n").within(512, 500);
    }
}

#[test]
fn lines_that_end_in_cr_give_the_views_that_lf_gives() {
    let sandbox = Sandbox::new();
    for (name, text, view) in [
        ("a.log", "2024-03-04 09:00:00 a\n2024-03-04 10:00:00 b\n", "--since 09:30"),
        ("a.log", "one\ntwo\n", "--match ^t"),
        ("a.py", "def a():\n    pass\ndef b():\n    pass\n", "--summary"),
        ("a.csv", "id,n\n1,2\n3,4\n", "--where id=3"),
    ] {
        let lf = sandbox.write(name, text).sh(&format!("bread {view} {name}"));
        let cr = sandbox.write(name, text.replace('\n', "\r")).sh(&format!("bread {view} {name}"));
        assert_eq!(cr.exits(0).all(), lf.all());
    }
}

#[test]
fn a_long_line_is_one_row_of_uncapped_json() {
    let sandbox = Sandbox::new();
    let line = "é\"\t".repeat(600_000);
    sandbox.write("f", format!("a\n{line}\n{line}"));
    for command in ["bread f", "cat f | bread", "bread --match . f"] {
        let object = sandbox.sh(&format!("{command} --json --no-limit")).json();
        let texts: Vec<_> =
            object["rows"].as_array().unwrap().iter().map(|row| &row["text"]).collect();
        assert!(texts == ["a", &line, &line] && object["returned"] == 3, "{command}");
    }
}

#[test]
fn a_json_result_that_just_fits_is_complete() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 0 24 | gzip >n.gz");
    for cap in (690..770).step_by(8) {
        let object = sandbox.sh(&format!("bread --json --max-bytes {cap} n.gz")).json();
        assert_eq!(object["complete"], object["returned"] == 25, "{object}");
        assert_eq!(object["complete"], object["next"].is_null(), "{object}");
    }
}

#[test]
fn without_a_cap_the_rows_of_a_slow_pipe_come_as_they_arrive() {
    let sandbox = Sandbox::new();
    for flags in ["", "--match first", "--where a=first"] {
        let writer =
            r#"echo '{"a":"first"}'; echo '{"a":"first"}'; until [ -s out ]; do sleep 0.05; done"#;
        let line = format!("rm -f out; ({writer}) | bread --no-limit {flags} >out; cat out");
        sandbox.run(&["timeout", "20", "bash", "-c", &line]).exits(0).says("first");
    }
}

#[test]
fn a_range_of_a_file_with_cr_line_ends_gets_the_command_that_reads_it() {
    let sandbox = Sandbox::new();
    let ran = sandbox.write("f", "a\rb\rc\r").sh("bread f:2-3");
    let advice = ran.says("CR alone").err.rsplit(": ").next().unwrap().trim_end_matches("]\n");
    assert_eq!(sandbox.sh(advice).out, "2:b\n3:c\n");
}

#[test]
fn xml_is_named_where_it_has_no_view() {
    let sandbox = Sandbox::new();
    sandbox.write("pom.xml", "<project>\n<a>1</a>\n</project>\n");
    for line in ["bread --summary pom.xml", "bread --summary <pom.xml", "bread --where a=1 pom.xml"]
    {
        sandbox.sh(line).exits(2).says("XML has no");
    }
    sandbox.sh("echo '<34>Oct 11 22:14:15 host su: failed' | bread --summary").exits(0);
}

#[test]
fn what_hides_a_match_is_named_in_every_view() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        "2024-03-04 10:00:00 error: a\n2024-03-04 10:00:01 \x1b[31merror\x1b[0m: a\n",
    );
    for flags in ["", "--count-by line", "--count-by 1d", "--since 09:00"] {
        let line = format!("bread --match 'error: a' {flags} log");
        sandbox.sh(&line).exits(0).says("colour codes hide a match in log");
        assert!(!sandbox.sh(&format!("{line} --plain")).all().contains("colour"));
    }
    sandbox.write("old.csv", b"id,name\n1,caf\xe9\n").write("mac", "cafe\u{301}\n");
    sandbox.sh("bread --match café old.csv").exits(1).says("old.csv is not UTF-8");
    sandbox.sh("bread --match café mac").exits(1).says("other Unicode form");
}

#[test]
fn a_tar_archive_gets_the_commands_that_read_it() {
    let sandbox = Sandbox::with_numbers();
    sandbox.sh("tar -czf a.tgz small; bread a.tgz").exits(2).says("tar -tf a.tgz | bread");
}
