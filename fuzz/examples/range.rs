//! A location is split off an operand, and means the numbers that were typed.
#![no_main]

use bounded_bread::{Location, Span};

libfuzzer_sys::fuzz_target!(|input: (u64, u64, &[u8])| {
    let (first, last, operand) = input;
    if let Some((path, location)) = Location::split(operand, |path| path.len() % 3 == 0) {
        assert!(!path.is_empty() && path.end < operand.len());
        if !matches!(location, Location::Symbol(_)) && location.suffix().len() < 4000 {
            let plain = format!("f{}", location.suffix());
            assert_eq!(
                Location::split(plain.as_bytes(), |path| path == b"f"),
                Some((0..1, location))
            );
        }
    }
    // What comes before a range holds no other location if it holds no mark.
    if (1..1000).contains(&operand.len()) && operand.iter().all(u8::is_ascii_alphanumeric) {
        let ranged = [operand, format!(":{first}-{last}").as_bytes()].concat();
        let wanted = (0..operand.len(), Location::Ranges(vec![(first.max(1), last)]));
        assert_eq!(Location::split(&ranged, |path| path == operand), Some(wanted));
    }

    let bytes = Span::of_bytes(&format!("{first}-{last}")).ok();
    assert_eq!(bytes, (first <= last).then_some(Span::Bytes(first, last)));
    if let Ok(span) = Span::of_bytes(&String::from_utf8_lossy(operand)) {
        assert!(matches!(span, Span::Bytes(first, last) if first <= last));
        span.end();
    }
});
