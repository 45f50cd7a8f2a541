//! What makes two lines copies of each other: they say the same, perhaps at different times.

use bounded_base::hash::mix_bytes;

/// A hash of the line without its duration.
pub(crate) fn identity(text: &[u8]) -> u64 {
    mix_bytes(0, without_duration(text))
}

/// The same without the first time of day, if the line has one.
pub(crate) fn timeless_identity(text: &[u8]) -> Option<u64> {
    let text = without_duration(text);
    let is_time = |&at: &usize| {
        at >= 2
            && matches!(
                text[at - 2..],
                [
                    b'0'..=b'2',
                    b'0'..=b'9',
                    _,
                    b'0'..=b'5',
                    b'0'..=b'9',
                    b':',
                    b'0'..=b'5',
                    b'0'..=b'9',
                    ..
                ]
            )
            && matches!(text[..at - 2], [] | [.., b' ' | b'T' | b'[' | b'"' | b'='])
    };
    let at = memchr::memchr_iter(b':', text).find(is_time)?;
    let time = text[at..].iter().take_while(|byte| b"0123456789:.,".contains(byte)).count();
    Some(mix_bytes(mix_bytes(0, &text[..at - 2]), &text[at + time..]))
}

/// The line without a closing duration or share, as in `(3 ms)` and `[ 5%]`.
pub(crate) fn without_duration(text: &[u8]) -> &[u8] {
    if let [rest @ .., b's' | b'%', b')' | b']'] = text
        && let Some(open) = memchr::memrchr2(b'(', b'[', rest)
        && let [digits @ .., last] = rest[open + 1..].trim_ascii()
        && digits.iter().all(|byte| b"0123456789. ".contains(byte))
        && (last.is_ascii_digit() || *last == b'm')
        && rest[..open].ends_with(b" ")
    {
        return rest[..open].trim_ascii_end();
    }
    text
}
