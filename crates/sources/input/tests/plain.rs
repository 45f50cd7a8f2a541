use bounded_input::Plain;
use proptest::prelude::*;

fn clean_in_pieces(input: &[u8], size: usize) -> Vec<u8> {
    let mut result = Vec::new();
    let mut out = |text: &[u8]| result.extend_from_slice(text);
    let mut plain = Plain::default();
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
fn sequences_are_removed() {
    check(&[
        ("\x1b[1;31merror\x1b[m\x1b[K:\tx\n", "error:\tx\n"),
        ("\x1b]0;title\x07a\x1b]8;;file:///ü\x1b\\b\x1b]8;;\x1b\\", "ab"),
        ("\x1b(Ba\x1b7\x1b[?25lb\x1bPq✓\x1b\\c\x1b_x\x1b\\", "abc"),
        ("a\n\x1b[1Ab\x1b[2J\x1b[H\n", "a\nb\n"),
    ]);
}

#[test]
fn a_redrawn_line_keeps_its_last_state() {
    check(&[
        ("10%\r20%\r100%\r\n", "100%\n"),
        ("[ ] build\r[x]\n", "[x] build\n"),
        ("downloading\r\x1b[Kdone\n", "done\n"),
        ("downloading\x1b[2K\x1b[1Gdone", "done"),
        ("downloading\x1b[1K\rdone", "done"),
        ("wait |\x08/\x08-\x08ok", "wait ok"),
        ("⠋ one\r✓\x1b[2Cff", "✓ off"),
        ("é5\x1b[9De", "e5"),
        ("a\x1b[5Gb\x1b[9C\n", "a   b\n"),
        ("abcd\x1b[3D\x1b[1K", "  cd"),
    ]);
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
    let mut handed = Vec::new();
    plain.push(input, &mut |text| handed.push(text.as_ptr_range()));
    assert_eq!(handed, [input[..8].as_ptr_range()]);
    assert_eq!(plain.pending(), b"6%");
}

#[test]
fn little_is_held_of_an_endless_line() {
    let stray_redraws = [&b"\r"[..], &[0x80; 9000]].concat();
    for piece in [&[b'x'; 9000][..], &stray_redraws] {
        let mut plain = Plain::default();
        for _ in 0..200 {
            plain.push(piece, &mut |_| {});
            assert!(plain.pending().len() < 128 << 10);
        }
    }
    let long = "é".repeat(100_000) + "\r\n";
    assert_eq!(clean_in_pieces(long.as_bytes(), 999), long.replace('\r', "").as_bytes());
}

fn terminal_output() -> impl Strategy<Value = Vec<u8>> {
    let tokens = [
        "\n", "\r", "\x08", "\x1b", "\x1b[", "\x1b]", "\x1b[1K", "2", "é", "C", "D", "K", "m",
        "\r\n",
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
        prop_assert!(!whole.iter().any(|byte| b"\x1b\r\x08".contains(byte)));
    }
}
