//! No input reaches a terminal as a control character, and cleaning keeps the line numbers.
#![no_main]

use bounded_base::escape;
use bounded_input::Plain;

fn cleaned(input: &[u8], step: usize) -> Vec<u8> {
    let (mut plain, mut text) = (Plain::with_rows(), Vec::new());
    let mut keep = |bytes: &[u8]| text.extend_from_slice(bytes);
    input.chunks(step).for_each(|chunk| plain.push(chunk, &mut keep));
    plain.finish(&mut keep);
    text
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = cleaned(input, usize::MAX);
    let newlines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
    assert_eq!(text, cleaned(input, 1));
    assert_eq!(newlines(&text), newlines(input));
    assert!(!text.iter().any(|byte| b"\x1b\x08".contains(byte)));

    let is_safe = |text: &str| !text.contains(|sign: char| sign.is_control() && sign != '\t');
    let mut line = Vec::new();
    assert_eq!(escape::text(input, &mut line).any(), line != input);
    let line = String::from_utf8(line).unwrap();
    assert!(is_safe(&line));
    assert!(escape::shorten(&line, 20).len() <= 20);

    let mut json = Vec::new();
    let changes = escape::json(input, &mut json);
    assert!(is_safe(str::from_utf8(&json).unwrap()));
    let read: String = serde_json::from_slice(&json).unwrap();
    assert_eq!(changes.invalid, read.as_bytes() != input);
});
