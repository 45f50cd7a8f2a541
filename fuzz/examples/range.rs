//! A range is split off the end of an operand, and means the numbers that were typed.
#![no_main]

use bounded_bread::Span;

libfuzzer_sys::fuzz_target!(|input: (u64, u64, &[u8])| {
    let (first, last, operand) = input;
    if let Some((path, span)) = Span::split(operand) {
        assert!(!path.is_empty() && operand.starts_with(path));
        assert_eq!(operand[path.len()], b':');
        assert!(span.lines().is_some_and(|(first, _)| first >= 1));
        span.end();
    }
    if !operand.is_empty() {
        let ranged = [operand, format!(":{first}-{last}").as_bytes()].concat();
        assert_eq!(Span::split(&ranged), Some((operand, Span::Lines(first.max(1), last))));
    }

    let bytes = Span::of_bytes(&format!("{first}-{last}")).ok();
    assert_eq!(bytes, (first <= last).then_some(Span::Bytes(first, last)));
    if let Ok(span) = Span::of_bytes(&String::from_utf8_lossy(operand)) {
        assert!(matches!(span, Span::Bytes(first, last) if first <= last));
        span.end();
    }
});
