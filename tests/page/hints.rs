//! Hints paste into a real shell, and cursors hold or are refused.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use proptest::prelude::*;

use crate::support::{Sandbox, has, numbers, seeded};

fn odd_name() -> impl Strategy<Value = Vec<u8>> {
    let parts: [&[u8]; 26] = [
        b"a",
        b" ",
        b"'",
        b"\"",
        b"\\",
        b"$x",
        b"`",
        b"*",
        b"~",
        b"#",
        b"-",
        b"--json",
        b"=",
        b"%s",
        b"!",
        b";",
        b"\n",
        b"\t",
        b"\x1b",
        b"\xff",
        b"\xc2\x9b",
        "語".as_bytes(),
        b":3",
        b"{a,b}",
        b"(",
        b"[next] ",
    ];
    prop::collection::vec(prop::sample::select(parts.to_vec()), 1..5)
        .prop_map(|parts| parts.concat())
        .prop_filter("that is stdin", |name| name != b"-")
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn odd_names_survive_a_shell(name in odd_name()) {
        let sandbox = Sandbox::new();
        let name = OsStr::from_bytes(&name);
        sandbox.write(name, numbers(1..=600));
        let first = sandbox.run(&["bread".as_ref(), "--".as_ref(), name]);
        // fish has no way to end a word with a newline that other shells share.
        let fish = (has("fish") && !name.as_bytes().ends_with(b"\n")).then_some("fish");
        for shell in ["bash", "dash"].into_iter().chain(fish) {
            let second = sandbox.run(&[shell, "-c", &first.next_command().unwrap()]);
            prop_assert_eq!(first.data() + &second.exits(0).out, numbers(1..=600));
            sandbox.run(&[shell, "-c", &first.notices("[narrow] ")[0]]).exits(0);
        }
        let first = sandbox.run(&["bread".as_ref(), "--json".as_ref(), "--".as_ref(), name]).json();
        let next: Vec<_> = first["next"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        sandbox.run(&next).exits(0);
    }
}

#[test]
fn a_command_over_half_the_cap_gives_way_to_its_cursor() {
    let sandbox = Sandbox::new();
    let name = format!("{0}/{0}", "n".repeat(200));
    sandbox.write(&name, numbers(1..=300)).write(format!("{name}.empty"), "");
    let command = format!("bread --max-bytes 512 {name}.empty {name} {name}.empty");
    let (mut page, mut seen) = (sandbox.sh(&command), String::new());
    for _ in 0..100 {
        seen += &page.exits(0).within(512, 500).data();
        let Some(cursor) = page.notices("[note: for the next page add --cursor ").pop() else {
            break;
        };
        page = sandbox.sh(&format!("{command} --cursor {}", cursor.trim_end_matches(']')));
    }
    let rows = seen.lines().filter(|line| !line.is_empty() && !line.starts_with("==> "));
    assert!(rows.eq(numbers(1..=300).lines()), "{seen}");
}

#[test]
fn a_hint_names_the_program_by_its_path_where_the_shell_would_not_find_it() {
    let sandbox = Sandbox::with_numbers();
    let first = sandbox.sh("b=$(command -v bread); PATH=/nowhere $b big");
    sandbox.sh(&format!("PATH=/nowhere; {}", first.next_command().unwrap())).exits(0);
}

#[test]
fn a_file_that_only_grew_continues_with_its_new_total() {
    for (read, grow) in [("big", "cat >>big"), ("big.gz", "gzip >>big.gz")] {
        let sandbox = Sandbox::with_numbers();
        let first = sandbox.sh(&format!("gzip -k big; bread {read}"));
        sandbox.sh(&format!("seq 9001 9100 | {grow}"));
        let rest = sandbox.pages(&first.next_command().unwrap());
        rest[0].says("of 9100]");
        let rest: String = rest.iter().map(|page| page.exits(0).data()).collect();
        assert_eq!(first.data() + &rest, numbers(1..=9100));
    }
}

#[test]
fn a_position_that_no_longer_holds_is_refused_with_the_way_to_start_again() {
    for command in ["bread big", "bread --match . big", "bread big small"] {
        for edit in ["sed -i 1d big", "sed -i 1i0 big", "seq 5 >big", ": >big"] {
            let sandbox = Sandbox::with_numbers();
            let next = sandbox.sh(command).next_command().unwrap();
            let ran = sandbox.sh(&format!("{edit}; {next}"));
            assert_eq!(ran.exits(2).says(&format!("start again: {command}")).out, "");
        }
    }
}

#[test]
fn a_cursor_serves_only_its_own_command() {
    let sandbox = Sandbox::with_numbers();
    let cursor = sandbox.sh("bread --json big").json()["next_cursor"].clone();
    sandbox.sh(&format!("bread big --max-lines 20 --cursor {cursor}")).exits(0);
    for other in ["small", "big:5-", "--tail 900 big", "--summary big", "big small"] {
        sandbox.sh(&format!("bread {other} --cursor {cursor}")).exits(2).says("start again");
    }
}

#[test]
fn a_later_page_of_a_file_that_is_gone_says_so() {
    let sandbox = Sandbox::with_numbers();
    let next = sandbox.sh("bread big").next_command().unwrap();
    sandbox.sh(&format!("rm big; {next}")).exits(2).says("is gone");
}
