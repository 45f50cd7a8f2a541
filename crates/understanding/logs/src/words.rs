//! Splits a line into words, values and marks. This is where "variable part" is defined.

use std::ops::Range;

use bounded_input::sequence_length;

use crate::names;

/// What a piece of a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceKind {
    /// A word with no digit, taken to belong to the message.
    Word,
    /// A name with a number or two in it, such as `node7` or `test_utf8`.
    Numbered,
    /// A number, id, address, path, month, weekday or unit.
    Value,
    /// A number that tells how things went: an HTTP status or a numeric level.
    Code,
    /// One byte of punctuation.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub kind: PieceKind,
    pub text: &'a [u8],
    /// Where `text` starts in the line.
    pub start: usize,
}

impl Piece<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const SLASH: u8 = 4;
const DOT: u8 = 8;
/// Holds the parts of a name together.
const JOINER: u8 = 16;
/// Starts a character of three bytes or more: typographic quotes, and scripts without spaces.
const WIDE: u8 = 32;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..0xe0 => LETTER,
            0xe0.. => WIDE,
            b'0'..=b'9' => DIGIT,
            b'/' | b'\\' => SLASH,
            b'.' => DOT,
            b'-' | b'+' | b'@' | b'$' | b'%' | b'#' | b'~' => JOINER,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

fn class(byte: u8) -> u8 {
    CLASSES[usize::from(byte)]
}

/// The pieces of a line, without its white space and colour codes.
pub(crate) struct Pieces<'a> {
    line: &'a [u8],
    at: usize,
    after_value: bool,
}

impl<'a> Pieces<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        Self { line, at: 0, after_value: false }
    }

    fn word(&mut self) -> Piece<'a> {
        let (line, start) = (self.line, self.at);
        let mut end = start;
        let mut classes = 0;
        while let Some(found @ 1..WIDE) = line.get(end).map(|&byte| class(byte)) {
            // A row of dots leads from a label to its value.
            if found == DOT && line.get(end + 1) == Some(&b'.') {
                break;
            }
            classes |= found;
            end += 1;
        }
        // A full stop or a dash after a word is punctuation.
        while class(line[end - 1]) & (DOT | JOINER) != 0 {
            end -= 1;
        }
        if classes & SLASH != 0 && line.get(end) == Some(&b'?') {
            let query = line[end..].iter().take_while(|&&byte| byte > b' ' && byte != b'"');
            end += query.count();
        }
        // In Squid's `TCP_MISS/503` the status is a piece of its own.
        if let [name @ .., b'/', _, _, _] = &line[start..end]
            && name.starts_with(b"TCP_")
            && is_code(line, end - 3..end)
        {
            (self.at, self.after_value) = (end - 3, false);
            return Piece { kind: PieceKind::Word, text: name, start };
        }
        let text = &line[start..end];
        let kind = if classes == DIGIT && is_code(line, start..end) {
            PieceKind::Code
        } else if self.is_value(text, classes, &line[end..]) {
            PieceKind::Value
        } else if classes & DIGIT != 0 {
            PieceKind::Numbered
        } else {
            PieceKind::Word
        };
        self.at = end;
        self.after_value = matches!(kind, PieceKind::Value | PieceKind::Numbered);
        Piece { kind, text, start }
    }

    fn wide_word(&mut self) -> Piece<'a> {
        let start = self.at;
        self.at += self.line[start..].iter().take_while(|byte| !byte.is_ascii()).count();
        self.after_value = false;
        Piece { kind: PieceKind::Word, text: &self.line[start..self.at], start }
    }

    fn is_value(&self, word: &[u8], classes: u8, rest: &[u8]) -> bool {
        if classes & SLASH != 0 || classes & DOT != 0 && is_file_or_host(word) {
            return true;
        }
        if classes & DIGIT != 0 {
            return word[0].is_ascii_digit() || is_id(word);
        }
        if word.iter().all(u8::is_ascii_hexdigit) {
            // Short runs of the letters a to f are words, unless they sit inside an address.
            let before = self.at.checked_sub(1).map(|at| self.line[at]);
            let in_address = self.after_value && before == Some(b':')
                || word.len() == 2 && matches!(rest, [b':', next, ..] if next.is_ascii_hexdigit());
            if word.len() >= 8 || in_address {
                return true;
            }
        }
        self.after_value && names::is_unit(word) || names::is_calendar_word(word)
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    #[inline]
    fn next(&mut self) -> Option<Piece<'a>> {
        loop {
            let start = self.at;
            let byte = *self.line.get(start)?;
            if class(byte) & (LETTER | DIGIT | SLASH) != 0 {
                return Some(self.word());
            }
            if class(byte) == WIDE {
                return Some(self.wide_word());
            }
            self.at += sequence_length(&self.line[start..]).max(1);
            if byte > b' ' {
                return Some(Piece {
                    kind: PieceKind::Mark,
                    text: &self.line[start..=start],
                    start,
                });
            }
        }
    }
}

/// Whether `number` is an HTTP status or a numeric level, going by what stands before it.
#[inline]
pub(crate) fn is_code(line: &[u8], number: Range<usize>) -> bool {
    let (before, after) = (&line[..number.start], &line[number.end..]);
    match line[number] {
        [class @ b'1'..=b'5', b'0'..=b'9', b'0'..=b'9'] => {
            is_status(before, class) || is_status_column(before, after)
        }
        [b'1'..=b'6', b'0'] => field_name(before).is_some_and(|name| name.ends_with(b"\"level")),
        _ => false,
    }
}

fn is_status(before: &[u8], class: u8) -> bool {
    const FIELDS: [&[u8]; 5] =
        [b"status", b"statuscode", b"status_code", b"response_code", b"http_code"];
    const LEADS: [&[u8]; 5] =
        [b"status ", b"status: ", b"status code ", b"status code: ", b"http "];
    let ends_with = |text: &[u8], name: &[u8]| {
        text.len().checked_sub(name.len()).is_some_and(|at| text[at..].eq_ignore_ascii_case(name))
    };
    match (before, field_name(before)) {
        (_, Some(name)) => FIELDS.iter().any(|field| ends_with(name, field)),
        // The request of an access log ends with its version, with or without a quote.
        (
            [.., b'P', b'/', _, b'.', _, b'"', b' ']
            | [.., b'P', b'/', _, b'.', _, b' ']
            | [.., b'P', b'/', _, b'"', b' '],
            _,
        ) => true,
        // In running text a number is less surely a status, so only a server's errors are told apart.
        ([.., b' '], _) if class == b'5' => {
            let mut words = before.rsplit(|&byte| byte == b' ').skip(1);
            LEADS.iter().any(|lead| ends_with(before, lead))
                || words.next().is_some_and(|path| path.starts_with(b"/"))
                    && words.next().is_some_and(is_method)
        }
        _ => false,
    }
}

/// The places in which access logs without a quoted request keep their status.
fn is_status_column(before: &[u8], after: &[u8]) -> bool {
    let last_word =
        || before.trim_ascii_end().rsplit(|&byte| byte == b' ').next().unwrap_or_default();
    let are_numbers = |text: &[u8], separator: u8, count: usize| {
        text.split(|&byte| byte == separator).count() == count
            && text
                .iter()
                .all(|&byte| byte == separator || matches!(byte, b'0'..=b'9' | b'-' | b'+'))
    };
    let is_in_place = match (before, after) {
        // Between bars as in gin, or in brackets.
        ([.., b'|', b' '], [b' ', b'|', ..])
        | ([.., b' ', b'['], [b']', b' ', b'A'..=b'Z', ..]) => true,
        // After Squid's result, after HAProxy's five timers, or before IIS's last three numbers.
        ([.., b'A'..=b'Z', b'/'], [b' ', ..]) => last_word().starts_with(b"TCP_"),
        ([.., b'0'..=b'9', b' '], [b' ', b'0'..=b'9' | b'+', ..])
            if are_numbers(last_word(), b'/', 5) =>
        {
            true
        }
        ([.., b' '], [b' ', b'0'..=b'9', ..]) => {
            after.len() < 32 && are_numbers(after.trim_ascii(), b' ', 3)
        }
        _ => false,
    };
    is_in_place
        && [before, after]
            .iter()
            .any(|part| part.split(|byte| b" \"".contains(byte)).any(is_method))
}

fn is_method(word: &[u8]) -> bool {
    matches!(
        word,
        b"GET" | b"POST" | b"PUT" | b"PATCH" | b"DELETE" | b"HEAD" | b"OPTIONS" | b"CONNECT"
    )
}

/// The text up to the end of a field's name, if `before` ends like `"name": ` or `name=`.
#[inline]
fn field_name(before: &[u8]) -> Option<&[u8]> {
    match before.strip_suffix(b"\"").unwrap_or(before) {
        [name @ .., b'"', b':'] | [name @ .., b'"', b':', b' '] | [name @ .., b'='] => Some(name),
        _ => None,
    }
}

/// The parts of a word that lie between its numbers. Letters a to f that touch a digit count as
/// part of the number.
pub(crate) fn stems(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    word.chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit())
        .filter(|run| !run.iter().any(u8::is_ascii_digit))
}

fn is_id(word: &[u8]) -> bool {
    let runs = word.chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit());
    let numbers = runs.filter(|run| run.iter().any(u8::is_ascii_digit)).count();
    numbers >= 3 || stems(word).next().is_none()
}

/// Extensions and top-level domains are short and in lower case, unlike the end of a class name.
fn is_file_or_host(word: &[u8]) -> bool {
    let ending = word.iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count();
    (1..=4).contains(&ending) && word[..word.len() - ending].ends_with(b".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(line: &str, word: &str) -> PieceKind {
        Pieces::new(line.as_bytes()).find(|piece| piece.text == word.as_bytes()).unwrap().kind
    }

    #[test]
    fn values_are_told_from_words() {
        for value in ["17", "0x1f", "a3f9c2", "10.0.0.1", "/var/log", "main.rs", "db.example.org"] {
            assert_eq!(kind(&format!("saw {value}."), value), PieceKind::Value, "{value}");
        }
        for word in ["added", "java.io.IOException", "read-only", "MB", "may"] {
            assert_eq!(kind(&format!("saw {word}."), word), PieceKind::Word, "{word}");
        }
        assert_eq!(kind("saw 5 MB", "MB"), PieceKind::Value);
        assert_eq!(kind("saw node7", "node7"), PieceKind::Numbered);
        assert_eq!(kind(r#""GET / HTTP/1.1" 503 12"#, "503"), PieceKind::Code);
    }
}
