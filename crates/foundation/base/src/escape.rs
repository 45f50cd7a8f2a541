//! Keeps users' bytes from being taken for anything but text.

use std::ops::BitOrAssign;

const NOTICE_STARTS: [&[u8]; 8] = [
    b"[truncated: ",
    b"[omitted: ",
    b"[summary] ",
    b"[note: ",
    b"[narrow] ",
    b"[next] ",
    b"[exit ",
    b"[running ",
];

/// What escaping had to change, so that a note can say so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub invalid: bool,
    pub control: bool,
    pub lookalike: bool,
}

impl Changes {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

impl BitOrAssign for Changes {
    fn bitor_assign(&mut self, other: Self) {
        self.invalid |= other.invalid;
        self.control |= other.control;
        self.lookalike |= other.lookalike;
    }
}

/// Whether a line of data would be read as a notice.
pub fn looks_like_notice(line: &[u8]) -> bool {
    matches!(line, [b'[', b'e' | b'n' | b'o' | b'r' | b's' | b't', ..])
        && NOTICE_STARTS.iter().any(|start| line.starts_with(start))
}

/// Whether no byte is `odd`. It has no early exit, so that it compiles to SIMD.
#[inline]
pub fn none_of(bytes: &[u8], odd: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(0, |found, &byte| found | u8::from(odd(byte))) == 0
}

#[inline]
pub fn unprintable(byte: u8) -> bool {
    !(b' '..=b'~').contains(&byte) & (byte != b'\t')
}

/// Appends `bytes` with invalid UTF-8 and control characters other than tab as `\xNN`.
#[inline]
pub fn text(bytes: &[u8], out: &mut Vec<u8>) -> Changes {
    let mut changes = Changes::default();
    if none_of(bytes, unprintable) {
        out.extend_from_slice(bytes);
        return changes;
    }
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().as_bytes();
        let mut copied = 0;
        for control in controls(valid).filter(|control| valid[control.start] != b'\t') {
            out.extend_from_slice(&valid[copied..control.start]);
            copied = control.end;
            hex(&valid[control], out);
            changes.control = true;
        }
        out.extend_from_slice(&valid[copied..]);
        hex(chunk.invalid(), out);
        changes.invalid |= !chunk.invalid().is_empty();
    }
    changes
}

/// Where the C0, DEL and C1 characters of valid UTF-8 are.
fn controls(valid: &[u8]) -> impl Iterator<Item = std::ops::Range<usize>> {
    valid.iter().enumerate().filter_map(|(at, &byte)| match byte {
        0..0x20 | 0x7f => Some(at..at + 1),
        0xc2 if valid[at + 1] < 0xa0 => Some(at..at + 2),
        _ => None,
    })
}

fn hex(bytes: &[u8], out: &mut Vec<u8>) {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    for &byte in bytes {
        let [high, low] = [byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)]);
        out.extend_from_slice(&[b'\\', b'x', high, low]);
    }
}

/// Appends `bytes` as a JSON string. JSON can spell control characters, but not invalid UTF-8.
pub fn json(bytes: &[u8], out: &mut Vec<u8>) -> Changes {
    let mut changes = Changes::default();
    if none_of(bytes, |byte| !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\')) {
        out.push(b'"');
        out.extend_from_slice(bytes);
        out.push(b'"');
        return changes;
    }
    let mut valid = Vec::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        valid.extend_from_slice(chunk.valid().as_bytes());
        hex(chunk.invalid(), &mut valid);
        changes.invalid |= !chunk.invalid().is_empty();
    }
    json_value(&serde_json::Value::from(String::from_utf8_lossy(&valid)), out);
    changes
}

/// Appends a JSON value, with DEL and C1 escaped too: JSON allows them, but terminals obey them.
pub fn json_value(value: &serde_json::Value, out: &mut Vec<u8>) {
    let plain = serde_json::to_vec(value).expect("a JSON value serializes");
    let mut copied = 0;
    for control in controls(&plain) {
        out.extend_from_slice(&plain[copied..control.start]);
        out.extend_from_slice(format!("\\u{:04x}", plain[control.end - 1]).as_bytes());
        copied = control.end;
    }
    out.extend_from_slice(&plain[copied..]);
}

/// `bytes` as one line of safe text.
pub fn line(bytes: &[u8]) -> String {
    let mut out = Vec::new();
    text(bytes, &mut out);
    String::from_utf8(out).expect("escaped text is UTF-8")
}

/// A path or a pattern for use in a message: safe, and short enough to leave room for the cause.
pub fn name(bytes: &[u8]) -> String {
    shorten(&line(bytes), 200)
}

/// At most `most` bytes of `text`. The middle goes, since messages end with their fix.
pub fn shorten(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.to_owned();
    }
    let half = most.saturating_sub("…".len()) / 2;
    let (head, tail) = (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// At most the first `most` bytes, without splitting a UTF-8 character.
pub fn clip(bytes: &[u8], most: usize) -> &[u8] {
    &bytes[..boundary(bytes, most)]
}

/// The last position at or before `at` that does not split a UTF-8 character.
pub fn boundary(bytes: &[u8], at: usize) -> usize {
    let starts = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let at = at.min(bytes.len());
    (at.saturating_sub(3)..=at).rev().find(starts).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_invalid_bytes_become_hex_and_the_rest_stays() {
        assert_eq!(line(b"a\tb\x1b[0m\xe9\xc2\x9b\xc3\xa9\n"), "a\tb\\x1b[0m\\xe9\\xc2\\x9bé\\x0a");
    }

    #[test]
    fn json_spells_controls_itself() {
        let mut out = Vec::new();
        assert!(json(b"\"\x1b\x7f\xc2\x9b\xff", &mut out).invalid);
        assert_eq!(out, br#""\"\u001b\u007f\u009b\\xff""#);
    }
}
