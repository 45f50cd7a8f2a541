//! Patterns mean what their authors meant, whichever engine runs them.

use bounded_base::Deadline;
use bounded_pattern::{Dialect, Options, Pattern};
use proptest::prelude::*;

#[test]
fn a_pattern_without_a_dialect_is_read_as_meant() {
    for (pattern, found, not_found) in [
        ("foo()", "foo()", "foo"),
        ("f(x)", "f(x)", "fx"),
        ("foo(", "foo(1)", "foo"),
        ("i++", "i++", "i"),
        ("a || b", "a || b", "a"),
        ("int | str", "int | str", "int "),
        ("map(|x| x)", "map(|x| x)", "mapx"),
        ("x |= 1", "x |= 1", "x "),
        ("(a|b)c", "bc", "c"),
        (r"a\|b", "b", "|"),
        (r"go(\|stop(", "stop(", "stop"),
        ("go(|stop(", "stop(", "stop"),
        ("go()|stop(now)", "stop(now)", "go"),
        (r"\d+ms", "25ms", "ms"),
        (r"a\t+b", "a\t\tb", "a\t+b"),
        (r"^\pL+\z", "é", "pL1"),
        ("^ +return", "   return", " +return"),
        (r"\PSR", "a\\PSR", "aR"),
        (r"[0-9]\+ms", "25ms", "ms"),
        (r"^\+foo", "+foo", "foo"),
        (r"a \|\| b", "a || b", "a "),
        (r"foo\(x\)", "foo(x)", "foox"),
        (r"^\(ab\)*c$", "ababc", "abac"),
        (r"x\{2\}", "xx", "x"),
        ("^[a-f]{3}$", "abc", "ab"),
        ("https?://", "http://", "ftp://"),
        ("name?: string", "name?: string", "name: string"),
        ("(?i)warn", "WARN", "wan"),
        (r"[\w-]+@", "a-b@", " @"),
        ("opts = {", "opts = {", "opts ="),
        ("*.rs", "*.rs", "a.rs"),
        ("argv[", "argv[1]", "argv"),
        ("$HOME|$PATH", "echo $PATH", "PATH"),
        ("a ^ b|xor", "a ^ b", "a b"),
        ("^go$|^stop$", "stop", "stop$"),
        (r"open\(\|close\(", "close(", "close"),
    ] {
        let compiled = Pattern::of_flag(pattern.as_bytes()).unwrap();
        assert!(compiled.is_match(found.as_bytes()), "{pattern} should find {found}");
        assert!(!compiled.is_match(not_found.as_bytes()), "{pattern} should not find {not_found}");
    }
}

fn in_dialect(pattern: &str, dialect: Dialect) -> bounded_base::Result<Pattern> {
    Pattern::new(&[pattern], Options { dialect: Some(dialect), ..Options::default() })
}

#[test]
fn what_grep_rejects_is_rejected() {
    let extended = [
        "a{}",
        "a{2,1}",
        "a{32768}",
        "a{1,2,3}",
        "[:space:]",
        "[[:alphabet:]]",
        "[z-a]",
        "(a",
        r"\1",
        r"(a\1)",
        r"(a)|\1",
        "[[.ab.]]",
        "[a-c-e]",
        "[[:alpha:]-z]",
        "[a-[:alpha:]]",
        "[[:alpha]",
    ];
    for (dialect, patterns) in [
        (Dialect::Extended, &extended[..]),
        (Dialect::Basic, &[r"a\{32768\}", r"a\{1", r"\(a", r"a\)", r"\(a\)\2"]),
        (Dialect::Perl, &["a**", "(?<=a+)b", "[[:alphabet:]]", r"\u{41}", "a)(b"]),
    ] {
        for pattern in patterns {
            assert!(in_dialect(pattern, dialect).is_err(), "{pattern} in {dialect:?}");
        }
    }
}

#[test]
fn perl_s_own_constructs_mean_what_they_do_in_perl() {
    for (pattern, line, expected) in [
        (r"id=\K\d+", "a id=12 id=7", &["12", "7"][..]),
        ("a++a", "aaa", &[]),
        (r"\033\[\d", "\x1b[1m", &["\x1b[1"]),
        (r"\101", "zA", &["A"]),
        (r"\((?:[^()]|(?R))*\)", "f(a(b))", &["(a(b))"]),
        (r"(é)\1$", "éé\r", &["éé"]),
    ] {
        let compiled = in_dialect(pattern, Dialect::Perl).unwrap();
        let found: Vec<_> = compiled.matches(line.as_bytes()).map(|found| &line[found]).collect();
        assert_eq!(found, expected, "{pattern}");
    }
}

#[test]
fn too_much_backtracking_is_a_failure() {
    let pattern = Pattern::of_flag(br"^(a|aa)+\1(?=b)").unwrap();
    assert!(pattern.is_match(b"aab") && pattern.failure().is_none());
    assert!(!pattern.clone().is_match(&[b'a'; 80]));
    assert!(pattern.failure().unwrap().message.contains("backtracks too much"));
}

#[test]
fn the_first_group_is_given_or_else_the_match() {
    let line = "id=7 took 25ms id=9";
    for (pattern, expected) in [
        (r"id=(\d+)", &["7", "9"][..]),
        ("id=([0-9]*)", &["7", "9"]),
        (r"took \([0-9]*\)", &["25"]),
        (r"\d+ms", &["25ms"]),
        (r"id=(\d)|(\d+)ms", &["7", "25", "9"]),
        (r"(\d+)(?=ms)", &["25"]),
    ] {
        let compiled = Pattern::with_group(pattern.as_bytes()).unwrap();
        let found: Vec<_> = compiled.groups(line.as_bytes()).map(|found| &line[found]).collect();
        assert_eq!(found, expected, "{pattern}");
    }
}

fn line_ends(pattern: &Pattern, text: &[u8]) -> Vec<usize> {
    let mut lines = pattern.lines(text, Deadline::default());
    std::iter::from_fn(|| lines.next_line().unwrap()).map(|line| line.end).collect()
}

#[test]
fn a_byte_that_is_not_utf8_ends_a_word() {
    for (pattern, word) in
        [("token", true), ("to.en", true), (r"\btoken\b", false), (r"\<t\w*\>", false)]
    {
        let compiled = Pattern::new(&[pattern], Options { word, ..Options::default() }).unwrap();
        for line in [&b"caf\xe9 token\xe9"[..], b"\xe9token", b"a\xa0token\xbb"] {
            assert_eq!(line_ends(&compiled, line), [line.len()], "{pattern}");
            assert_eq!(compiled.matches(line).count(), 1, "{pattern}");
        }
        assert!(!compiled.is_match("étoken".as_bytes()));
    }
}

proptest! {
    #![proptest_config(bounded_testing::seeded(40))]

    #[test]
    fn a_large_set_finds_what_a_small_one_does(
        mut patterns in prop::collection::vec("[abÉé]{1,4}|[ab]{3}[.]?[bé]\\+", 1..6),
        text in "([abAÉé ]{0,12}\r?\n){1,20}",
        (ignore_case, word, whole_line) in any::<(bool, bool, bool)>(),
    ) {
        let dialect = Some(Dialect::Extended);
        let options = Options { dialect, ignore_case, word, whole_line, longest: true, ..Options::default() };
        let small = Pattern::new(&patterns, options).unwrap();
        patterns.extend((0..300).map(|number| format!("absent{number}")));
        for large in [patterns.clone(), vec![patterns.join("|")]] {
            let large = Pattern::new(&large, options).unwrap();
            prop_assert_eq!(line_ends(&large, text.as_bytes()), line_ends(&small, text.as_bytes()));
            for line in text.lines().map(str::as_bytes) {
                prop_assert!(large.matches(line).eq(small.matches(line)));
            }
        }
    }
}
