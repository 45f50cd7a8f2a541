//! The shape of a line: what stays when its variable parts are taken out.

/// A hash that is equal for lines that differ only in words that hold digits.
pub fn shape(line: &[u8]) -> u64 {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.iter().any(u8::is_ascii_digit))
        .flatten()
        .fold(0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
