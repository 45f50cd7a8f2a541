//! JSON text: what a string holds, and how `jq -c` spells a value.

use std::borrow::Cow;

use bounded_base::escape::boundary;

use super::grammar::{after_comments, plain_end};

/// The character of the escape that `text` starts with, and the escape's length.
/// There is no character for half a surrogate pair, or where the text was cut.
fn escape(text: &[u8]) -> (Option<char>, usize) {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let simple = match text.get(1) {
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(b'u') | None => {
            let units = [0, 6].into_iter().map_while(unit);
            return match char::decode_utf16(units).next() {
                Some(Ok(character)) => (Some(character), 6 * character.len_utf16()),
                _ => (None, text.len().min(6)),
            };
        }
        Some(&other) => char::from(other),
    };
    (Some(simple), 2)
}

/// What a sound scalar holds: a string without its quotes and escapes, anything else as it is.
#[inline]
pub fn content(raw: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = raw else { return raw.into() };
    if plain_end(raw, 1) == raw.len() - 1 {
        return inside.into();
    }
    let (mut rest, mut decoded) = (inside, Vec::new());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let (character, length) = escape(&rest[at..]);
        let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
        decoded.extend_from_slice(&rest[..at]);
        decoded.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[at + length..];
    }
    decoded.extend_from_slice(rest);
    decoded.into()
}

#[inline]
pub fn push_lossy(target: &mut String, bytes: &[u8]) {
    match str::from_utf8(bytes) {
        Ok(text) => target.push_str(text),
        Err(_) => target.push_str(&String::from_utf8_lossy(bytes)),
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Appends `text` as a JSON string. Bytes that are not UTF-8 stay, for the page to show.
pub fn push_quoted(mut text: &[u8], json: &mut Vec<u8>) {
    json.push(b'"');
    loop {
        let (plain, rest) = text.split_at(plain_end(text, 0));
        json.extend_from_slice(plain);
        let Some((&byte, rest)) = rest.split_first() else { return json.push(b'"') };
        match shortest_spelling(byte.into(), &mut [0; 4]) {
            Some(spelling) => json.extend_from_slice(spelling.as_bytes()),
            None => json.extend_from_slice(format!("\\u{byte:04x}").as_bytes()),
        }
        text = rest;
    }
}

/// The length of a `piece` of a string without the start of a character at its end. The piece ends
/// between escapes.
pub fn whole_characters(piece: &[u8]) -> usize {
    if let [before @ .., b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _] =
        piece
        && before.iter().rev().take_while(|&&byte| byte == b'\\').count().is_multiple_of(2)
    {
        return before.len();
    }
    if piece.last().is_none_or(u8::is_ascii) {
        piece.len()
    } else {
        boundary(piece, piece.len() - 1)
    }
}

/// A copy of a value, or of its start, as [`compact`] leaves it.
pub fn compacted(raw: &[u8]) -> Vec<u8> {
    let mut copy = raw.to_vec();
    let length = compact(&mut copy);
    copy.truncate(length);
    copy
}

/// Drops the white space, comments, trailing commas and needless escapes of a value, or of its
/// start, and returns its new length. It works in place, so a large value takes no second copy.
pub fn compact(text: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    let mut in_string = false;
    while let Some(&byte) = text.get(read) {
        let mut length = 1;
        if byte == b'\\' && in_string {
            let character;
            (character, length) = escape(&text[read..]);
            let mut room = [0; 4];
            if let Some(spelling) = character.and_then(|c| shortest_spelling(c, &mut room))
                && spelling.len() <= length
            {
                text[written..written + spelling.len()].copy_from_slice(spelling.as_bytes());
                (read, written) = (read + length, written + spelling.len());
                continue;
            }
        } else if byte == b'"' || in_string {
            in_string ^= byte == b'"';
            if in_string {
                length = plain_end(text, read + 1) - read;
            }
        } else if byte.is_ascii_whitespace() {
            read += 1;
            continue;
        } else if byte == b'/' {
            read = (text.len() - after_comments(&text[read..]).len()).max(read + 1);
            continue;
        } else if matches!(byte, b']' | b'}') && text[..written].ends_with(b",") {
            written -= 1;
        }
        if read != written {
            text.copy_within(read..read + length, written);
        }
        (read, written) = (read + length, written + length);
    }
    written
}

/// JSON text with every escape in its shortest spelling, so that `\u00e9` is `é` and `\/` is `/`.
pub fn without_needless_escapes(mut text: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', text) {
        let ((character, length), mut room) = (escape(&text[at..]), [0; 4]);
        let is_escape = matches!(text.get(at + 1), Some(b'u' | b'/'));
        let spelling =
            character.filter(|_| is_escape).and_then(|it| shortest_spelling(it, &mut room));
        plain.extend_from_slice(&text[..at]);
        plain.extend_from_slice(spelling.map_or(&text[at..at + length], str::as_bytes));
        text = &text[at + length..];
    }
    if plain.is_empty() { text.into() } else { [&plain, text].concat().into() }
}

/// JSON may hold DEL and the C1 controls as they are. The page would show them as `\xNN`, which is
/// not JSON.
#[inline]
pub fn without_controls(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut escaped, mut copied) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(0x7f, 0xc2, text) {
        let (code, length) = match text[at..] {
            [0x7f, ..] => (0x7f, 1),
            [_, code @ 0x80..0xa0, ..] => (code, 2),
            _ => continue,
        };
        escaped.extend_from_slice(&text[copied..at]);
        escaped.extend_from_slice(format!("\\u{code:04x}").as_bytes());
        copied = at + length;
    }
    if copied == 0 { text.into() } else { [&escaped, &text[copied..]].concat().into() }
}

/// `None` for a character that has to stay a `\u` escape.
fn shortest_spelling(character: char, room: &mut [u8; 4]) -> Option<&str> {
    Some(match character {
        '"' => "\\\"",
        '\\' => "\\\\",
        '\u{8}' => "\\b",
        '\u{c}' => "\\f",
        '\n' => "\\n",
        '\r' => "\\r",
        '\t' => "\\t",
        _ if character.is_control() => return None,
        _ => character.encode_utf8(room),
    })
}
