//! How command lines are split, and what a wrong one gets.

use crate::support::{Sandbox, TOOLS};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a", "One\n-two\n=three\n").write("-n", "dashed\n");
    sandbox
}

#[test]
fn help_fits_the_cap_and_leads_with_examples() {
    for tool in TOOLS {
        let help = sandbox().run(&[tool, "--help"]);
        help.exits(0).bounded();
        assert_eq!(help.next_command(), None);
        let (lead, _) = help.out.split_once("\nUsage: ").unwrap();
        assert!(lead.contains(&format!("\nExamples:\n  {tool}")), "{lead}");
    }
}

#[test]
fn help_obeys_a_small_cap_and_tells_how_to_get_the_rest() {
    let pages = sandbox().pages("bsearch --max-bytes 512 --help");
    pages[0].within(512, 500);
    assert_eq!(pages[1].out, sandbox().sh("bsearch --help").out);
}

#[test]
fn flags_are_read_as_getopt_reads_them() {
    for (line, expected) in [
        ("bsearch -iNm1 o a", "One\n"),
        ("bsearch one a -Ni", "One\n"),
        ("bsearch -e -two a", "2:-two\n"),
        ("bsearch -e-two a", "2:-two\n"),
        ("bsearch --regexp -two a", "2:-two\n"),
        ("bsearch -e=three a", "3:=three\n"),
        ("bsearch --regexp==three a", "3:=three\n"),
        ("bsearch -e -- a; echo $?", "1\n"),
        ("bsearch -N1 One a", "One\n-two\n"),
        ("bsearch -n -n -N -e One -e three a", "One\n=three\n"),
        ("bsearch -- -two a", "2:-two\n"),
        ("bread --head 1 --head 1 a", "One\n"),
        ("bread --color never -1 a", "One\n"),
        ("bread --color -1 a", "One\n"),
        ("bread --timeout 1h30m -1 a", "One\n"),
        ("bread -- -n", "dashed\n"),
        ("brun printf '%s ' --json -- -c | head -n1", "--json -- -c \n"),
    ] {
        assert_eq!(sandbox().sh(line).exits(0).out, expected, "{line}");
    }
}

#[test]
fn a_usage_error_is_one_line_with_the_fix() {
    for (line, code, fix) in [
        ("bread --sumary a", 2, "--summary"),
        ("bread --zebra a", 2, "'--zebra'; see bread --help"),
        ("bls --deph=1", 2, "--depth"),
        ("bsearch -i- a", 2, "-e before a pattern"),
        ("brun --timout 1 true", 125, "--timeout"),
        ("bread a --head", 2, "--head needs a value"),
        ("bread --head x a", 2, "bread --help"),
        ("bread --number=1 a", 2, "bread --help"),
        ("bread --timeout soon a", 2, "30s"),
        ("bread --generate nothing", 2, "aliases-fish"),
        ("bread --max-bytes 511 a", 2, "--max-bytes must be a whole number, 512 or more"),
        ("BOUNDED_MAX_BYTES=511 bls", 2, "BOUNDED_MAX_BYTES must be"),
        ("bls --max-lines 0", 2, "1 or more"),
    ] {
        let ran = sandbox().sh(line);
        ran.exits(code).says(fix);
        assert_eq!((ran.data().as_str(), ran.err.lines().count()), ("", 1), "{line}");
    }
}

#[test]
fn a_flag_beats_the_environment() {
    sandbox().sh("BOUNDED_MAX_BYTES=1 bread --max-bytes 512 a").exits(0).says("One");
}

#[test]
fn usage_errors_are_json_when_asked_and_bounded() {
    for tool in TOOLS {
        let long_flag = format!("--{}", "\x1b".repeat(9000));
        let ran = sandbox().run(&[tool, &long_flag, "--json", "--max-bytes=512"]);
        assert_ne!(ran.within(512, 500).code, 0);
        assert!(ran.json()["errors"][0].as_str().unwrap().contains("unknown flag"), "{ran:?}");
    }
}
