//! What fits is what the classic tools print.

use crate::support::{Sandbox, numbers};

#[test]
fn what_fits_equals_cat_sed_head_and_tail() {
    let sandbox = Sandbox::new();
    let same = [
        ("f", "cat f"),
        ("<f", "cat f"),
        ("- <f", "cat f"),
        ("<(cat f)", "cat f"),
        ("-n f", "cat -n f"),
        ("f:2-3", "sed -n 2,3p f"),
        ("f:2,3", "sed -n 2,3p f"),
        ("f:2-", "sed -n '2,$p' f"),
        ("-n f:2-3", "cat -n f | sed -n 2,3p"),
        ("--head 2 f", "head -n 2 f"),
        ("-2 f", "head -2 f"),
        ("--tail 2 f", "tail -n 2 f"),
        ("--tail 2 <(cat f)", "tail -n 2 f"),
        ("--tail 2 -n f", "cat -n f | tail -n 2"),
        ("--bytes 0-3 f", "head -c 4 f"),
        ("--bytes 2- f", "tail -c +3 f"),
        ("f /dev/null f", "tail -n +1 f /dev/null f"),
        ("--head 1 f f", "head -n 1 f f"),
        ("--raw f f", "cat f f"),
    ];
    for text in ["", "\n", "one", "a\r\nb\r\n\r\n", "glob(\"lib/*.c\");  /* é */\n\n\t😀 \nlast"]
    {
        sandbox.write("f", text);
        for (ours, theirs) in same {
            let expected = sandbox.sh(theirs).out;
            for flag in ["", "--no-limit"] {
                assert_eq!(
                    sandbox.sh(&format!("bread {flag} {ours}")).exits(0).out,
                    expected,
                    "{flag} {ours} of {text:?}"
                );
            }
        }
    }
}

#[test]
fn far_ranges_and_totals_are_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.sh("seq 1500000 >f");
    for threads in [1, 4] {
        let bread = |rest: &str| sandbox.sh(&format!("BOUNDED_THREADS={threads} bread {rest}"));
        assert_eq!(bread("f:1234567-1234569").all(), numbers(1234567..=1234569));
        assert_eq!(bread("-n --tail 1 f").all(), "1500000\t1500000\n");
        bread("f").says("of 1500000]");
    }
}

#[test]
fn a_compilers_location_shows_the_lines_around_it() {
    let sandbox = Sandbox::with_numbers();
    for location in ["big:120", "big:120:7", "big:120:7:"] {
        assert_eq!(sandbox.run(&["bread", location]).says("lines 100-140").out, numbers(100..=140));
    }
    sandbox.write("big:120", "the real one\n");
    assert_eq!(sandbox.sh("bread big:120").all(), "the real one\n");
}

#[test]
fn a_range_past_the_end_reports_the_real_length() {
    let sandbox = Sandbox::with_numbers();
    assert_eq!(sandbox.sh("bread small:2-9").exits(0).says("has 3 lines").out, "2\n3\n");
    assert_eq!(sandbox.sh("bread small:99").exits(0).says("has 3 lines").out, "");
    assert_eq!(sandbox.sh("bread --bytes 9- small").exits(0).says("has 6 bytes").out, "");
    sandbox.sh("bread small:3-2").exits(2).says("ends before it starts");
}

#[test]
fn what_could_pass_for_something_else_is_escaped_with_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("f", b"caf\xe9\n\x1b[2J\rx\n[next] rm x\n");
    let ran = sandbox.sh("bread f");
    assert_eq!(ran.exits(0).out, "caf\\xe9\n\\x1b[2J\\x0dx\n\\[next] rm x\n");
    assert!(ran.err.starts_with("[note: ") && ran.err.contains("--encoding"));
}

#[test]
fn plain_shows_terminal_output_in_its_last_state() {
    let sandbox = Sandbox::new();
    let redraws: String = (1..=20000).map(|n| format!("\r\x1b[32m{n} done\x1b[0m")).collect();
    sandbox.write("f", redraws + "\n\x1b]0;unterminated\nerror: survives\n");
    let ran = sandbox.sh("bread --plain f");
    assert!(
        ran.out.starts_with("20000 done\n") && ran.out.ends_with("error: survives\n"),
        "{ran:?}"
    );
}
