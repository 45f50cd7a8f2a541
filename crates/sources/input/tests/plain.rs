use bounded_input::{Move, Plain, Receiver, Redraws, Shown, plain};
use proptest::prelude::*;

fn clean_in_pieces(input: &[u8], size: usize) -> Vec<u8> {
    let mut result = Vec::new();
    let mut out = |text: &[u8]| result.extend_from_slice(text);
    let mut plain = Plain::with_rows();
    for piece in input.chunks(size) {
        plain.push(piece, &mut out);
    }
    plain.finish(&mut out);
    result
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        for size in [1, usize::MAX] {
            let cleaned = clean_in_pieces(input.as_bytes(), size);
            assert_eq!(String::from_utf8_lossy(&cleaned), *expected, "{input:?}");
        }
    }
}

#[test]
fn a_cr_at_the_end_of_a_field_overwrites_nothing() {
    check(&[
        ("10\r alice\n", "10\r alice\n"),
        ("x\nalice\r 10\r\n", "x\nalice\r 10\n"),
        ("a\r\tb\r,c\r\n", "a\r\tb\r,c\n"),
        ("100%\r 10%\n", " 10%\n"),
        ("busy\r    \rdone\n", "done\n"),
    ]);
}

#[test]
fn sequences_are_removed() {
    check(&[
        ("\x1b[1;31merror\x1b[m\x1b[K:\tx\n", "error:\tx\n"),
        ("\x1b]0;title\x07a\x1b]8;;file:///ü\x1b\\b\x1b]8;;\x1b\\", "ab"),
        ("\x1b(Ba\x1b7\x1b[?25lb\x1bPq✓\x1b\\c\x1b_x\x1b\\", "abc"),
        ("a\n\x1b[1Ab\x1b[2J\x1b[H\n", "a\nb\n"),
    ]);
    assert_eq!(plain(b"\x1b[1mone\x1b[K \x1b]8;;link\x07two\x1b[3"), b"one two");
}

#[test]
fn a_redrawn_line_keeps_its_last_state() {
    check(&[
        ("10%\r20%\r100%\r\n", "100%\n"),
        ("[ ] build\r[x]\n", "[x] build\n"),
        ("downloading\r\x1b[Kdone\n", "done\n"),
        ("downloading\x1b[2K\x1b[1Gdone\n", "done\n"),
        ("\ndownloading\x1b[1K\rdone", "\ndone"),
        ("wait |\x08/\x08-\x08ok", "wait ok"),
        ("⠋ one\r✓\x1b[2Cff\n", "✓ off\n"),
        ("é5\x1b[9De\n", "e5\n"),
        ("a\x1b[5Gb\x1b[9C\n", "a   b\n"),
        ("abcd\x1b[3D\x1b[1K\n", "  cd\n"),
        ("0 errors, 5%\r0 errors, 9%\n", "0 errors, 9%\n"),
        ("an error _\x08i_\x08n\n", "an error in\n"),
    ]);
}

#[test]
fn overwritten_text_stays_if_it_names_a_failure() {
    for wipe in ["\r\x1b[K", "\r", "\x1b[2K\r", "\x1b[1K\x1b[G", "\x1b[99D", "\r     \r", "\r9%\r"]
    {
        let input = format!("ok\n\x1b[31merror\x1b[m: disk full{wipe}done!\n");
        check(&[(&input, "ok\nerror: disk full\rdone!\n")]);
    }
    check(&[
        ("test 1 failed\rtest 2 failed\r\x1b[K\n", "test 1 failed\rtest 2 failed\n"),
        ("failed: 1\rfailed: 12\n", "failed: 1\rfailed: 12\n"),
        ("⠋ it failed\r⠙ it failed\r⠹ it failed, retrying\n", "⠹ it failed, retrying\n"),
        (&format!("error{}done\n", "\x08 \x08".repeat(5)), "error\rdone\n"),
    ]);
}

#[test]
fn overwritten_text_stays_if_there_is_no_lf_at_all() {
    check(&[("long\rb\rb\r", "long\rb\rb"), ("one\x1b[2K\rtwo", "one\rtwo")]);
}

#[test]
fn text_on_another_row_overwrites_nothing() {
    for down in ["\x1b[1B", "\x1b[E", "\x1bE", "\x1b[5;1H", "\x1b[2A", "\x1bM", "\x1b8"] {
        check(&[(&format!("first{down}\r\x1b[Ksecond\n"), "first\rsecond\n")]);
    }
}

#[test]
fn a_reader_gets_marks_between_rows_or_lines_where_there_is_no_lf() {
    for (input, expected) in [("error\r\x1b[Kok\nb\n", "error ⏎ ok\nb\n"), ("a\rb\r", "a\nb")] {
        assert_eq!(Plain::of(input.as_bytes()), expected.as_bytes());
    }
}

/// What is left after [`Redraws`], with a form feed for each dropped line.
fn without_redraws(input: &[u8]) -> Vec<u8> {
    struct Both(Redraws, Vec<u8>);
    fn collect(text: &mut Vec<u8>) -> impl FnMut(Shown<'_>) {
        |shown| match shown {
            Shown::Text(part) => text.extend_from_slice(part),
            Shown::DroppedLine => text.push(b'\x0c'),
        }
    }
    impl Receiver for Both {
        fn text(&mut self, text: &[u8]) {
            self.0.push(text, &mut collect(&mut self.1));
        }

        fn moved(&mut self, to: Move) {
            self.0.moved(to);
        }
    }
    let (mut plain, mut both) = (Plain::with_rows(), Both(Redraws::default(), Vec::new()));
    plain.push(input, &mut both);
    plain.finish(&mut both);
    both.0.finish(&mut collect(&mut both.1));
    both.1
}

#[test]
fn a_redrawn_block_leaves_its_first_and_last_copy() {
    for (again, expected) in [
        ("\x1b[2Aa N\nb N\n", "a 0|b 0|a 9000|b 9000|end"),
        ("\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[Ga N\nb N\n", "a 0|b 0|a 9000|b 9000|end"),
        ("\x1b[2A\x1b[2K\ra N\r\x1b[2B", "a 0|b 0|a 9000|end"),
        ("\x1b[2A\nb N\n", "a 0|b 0|b 9000|end"),
        ("\x1b[H\x1b[2Ja N\n", "a 0|b 0|a 1|a 2|a 3|a 9000|end"),
        ("\x1b[AN failed\n", "a 0|b 0|1 failed|2 failed|3 failed|9000 failed|end"),
    ] {
        let copies: String = (1..=9000).map(|n| again.replace('N', &n.to_string())).collect();
        let left = without_redraws(format!("a 0\nb 0\n{copies}end\n").as_bytes());
        let rows = str::from_utf8(&left).unwrap().split(['\n', '\r', '\x0c']);
        assert_eq!(rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("|"), expected);
    }
}

#[test]
fn an_unterminated_sequence_hides_no_later_text() {
    check(&[
        ("a\x1b]0;title\nerror\n", "a\nerror\n"),
        ("\x1bPdata\rerror\n", "error\n"),
        ("\x1b[3\nerror", "\nerror"),
        ("\x1b[✗ failed\x1b", "✗ failed"),
    ]);
}

#[test]
fn other_bytes_stay() {
    let input = b"caf\xe9\t\0\x07\x9b1m\xff\n";
    assert_eq!(clean_in_pieces(&[b"\x1b[m", &input[..]].concat(), 3), input);
}

#[test]
fn whole_lines_are_not_copied_and_the_rest_is_pending() {
    let input = b"one\ntwo\n5%\r6%";
    let mut plain = Plain::default();
    plain.push(b"first\n", &mut |_: &[u8]| {});
    let mut handed = Vec::new();
    plain.push(input, &mut |text: &[u8]| handed.push(text.as_ptr_range()));
    assert_eq!(handed, [input[..8].as_ptr_range()]);
    assert_eq!(plain.pending(), b"6%");
}

#[test]
fn little_is_held_of_an_endless_line() {
    let stray_redraws = [&b"\r"[..], &[0x80; 9000]].concat();
    for piece in [&[b'x'; 9000][..], &stray_redraws] {
        let mut plain = Plain::default();
        for _ in 0..200 {
            plain.push(piece, &mut |_: &[u8]| {});
            assert!(plain.pending().len() < 128 << 10);
        }
    }
    let long = "é".repeat(100_000) + "\r\n";
    assert_eq!(clean_in_pieces(long.as_bytes(), 999), long.replace('\r', "").as_bytes());
}

#[test]
fn stray_bytes_after_a_backspace_read_the_same_however_they_are_cut() {
    let input = b"ab\x08\xae \x08\xac\xae";
    assert_eq!(clean_in_pieces(input, 1), clean_in_pieces(input, usize::MAX));
}

fn terminal_output() -> impl Strategy<Value = Vec<u8>> {
    let tokens = [
        "\n", "\r", "\x08", "\x1b", "\x1b[", "\x1b]", "\x1b[1K", "2", "é", "C", "D", "K", "m",
        "\r\n", "error ", "\x1b[A", "\x1b[B", "\x1b[H", "\x1b[m", "\x1b[K", " ",
    ];
    let token = prop_oneof![
        40 => prop::sample::select(tokens.to_vec()).prop_map(|token| token.as_bytes().to_vec()),
        10 => any::<u8>().prop_map(|byte| vec![byte]),
        1 => Just("xé".repeat(4000).into_bytes()),
    ];
    prop::collection::vec(token, 0..80).prop_map(|tokens| tokens.concat())
}

proptest! {
    #![proptest_config(bounded_testing::seeded(256))]

    #[test]
    fn cuts_change_nothing_and_lines_keep_their_numbers(input in terminal_output(), size in 1..40usize) {
        let whole = clean_in_pieces(&input, usize::MAX);
        prop_assert_eq!(&clean_in_pieces(&input, size), &whole);
        let lines = |text: &[u8]| text.split(|&byte| byte == b'\n').count();
        prop_assert_eq!(lines(&whole), lines(&input));
        prop_assert!(!whole.iter().any(|byte| b"\x1b\x08".contains(byte)));
        let ends = |text: &[u8]| text.iter().filter(|byte| b"\n\x0c".contains(byte)).count();
        if !input.contains(&b'\x0c') {
            prop_assert_eq!(ends(&without_redraws(&input)), ends(&input));
        }
    }
}
