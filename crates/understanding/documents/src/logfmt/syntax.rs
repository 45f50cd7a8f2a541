//! The pairs of a line of logfmt.
//!
//! It has no specification. This reads what Go's slog and logrus write, and keeps whatever else is on
//! a line, such as a syslog prefix.

use bstr::ByteSlice;

use crate::json;
use crate::wording::first_lines;

/// The field for the words of a line that are in no pair.
const LOOSE_WORDS: &[u8] = b"_text";

enum Token<'l> {
    /// A quoted value has its quotes.
    Pair(&'l [u8], &'l [u8]),
    Word(&'l [u8]),
}

fn tokens(mut line: &[u8]) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        line = line.trim_ascii_start();
        let key = key_length(line);
        let is_pair = key > 0;
        let (key, rest) = if is_pair { (&line[..key], &line[key + 1..]) } else { (&[][..], line) };
        let length = quoted_length(rest)
            .unwrap_or_else(|| rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
        line = &rest[length..];
        match is_pair {
            // Many programs put a comma between their pairs.
            true if length > 1
                && rest[length - 1] == b','
                && key_length(line.trim_ascii_start()) > 0 =>
            {
                Some(Token::Pair(key, &rest[..length - 1]))
            }
            true => {
                line = line.strip_prefix(b", ").unwrap_or(line);
                Some(Token::Pair(key, &rest[..length]))
            }
            false => (length > 0).then(|| Token::Word(&rest[..length])),
        }
    })
}

/// The length of the key that `text` starts with, or 0 if it starts no pair.
fn key_length(text: &[u8]) -> usize {
    let length = text.iter().take_while(|&&it| it > b' ' && !matches!(it, b'=' | b'"')).count();
    if text.get(length) == Some(&b'=') { length } else { 0 }
}

/// The length of the quoted string that `text` starts with. One that does not close takes the rest.
fn quoted_length(text: &[u8]) -> Option<usize> {
    text.strip_prefix(b"\"")?;
    let mut at = 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return Some(at + found + 1);
        }
        at += found + 2;
    }
    Some(text.trim_ascii_end().len())
}

/// Appends the line as an object, unless it has no pair.
pub fn push_record(line: &[u8], json: &mut Vec<u8>) -> bool {
    let (start, mut loose) = (json.len(), Vec::new());
    let member = |key: &[u8], json: &mut Vec<u8>| {
        json.push(if json.len() == start { b'{' } else { b',' });
        json::push_quoted(key, json);
        json.push(b':');
    };
    for token in tokens(line) {
        match token {
            Token::Pair(key, value) => {
                member(key, json);
                push_value(value, json);
            }
            // Among pairs, a lone key is a flag.
            Token::Word(word) if json.len() > start && is_name(word) => {
                member(word, json);
                json.extend_from_slice(b"true");
            }
            Token::Word(word) => loose.push(word),
        }
    }
    if json.len() == start {
        return false;
    } else if !loose.is_empty() {
        member(LOOSE_WORDS, json);
        json::push_quoted(&loose.join(&b' '), json);
    }
    json.push(b'}');
    true
}

fn push_value(value: &[u8], json: &mut Vec<u8>) {
    match value {
        b"true" | b"false" => json.extend_from_slice(value),
        _ if json::is_number(value) => json.extend_from_slice(value),
        [b'"', inside @ .., b'"'] if !inside.contains(&b'\\') => json::push_quoted(inside, json),
        // Go's escapes are JSON's and a few more. With those, the backslashes stay as written.
        [b'"', inside @ .., b'"'] => match serde_json::from_slice::<String>(value) {
            Ok(text) => json::push_quoted(text.as_bytes(), json),
            Err(_) => json::push_quoted(&inside.replace("\\\"", "\""), json),
        },
        _ => json::push_quoted(value, json),
    }
}

fn is_name(word: &[u8]) -> bool {
    word.first().is_some_and(|&first| first.is_ascii_alphabetic() || b"_@".contains(&first))
        && word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(byte))
}

/// How many of the first lines pass a `test` of their numbers of pairs and of other words, and how
/// many lines there are. Indented lines, as of a stack trace, belong to the line above.
fn lines_with(start: &[u8], test: impl Fn(usize, usize) -> bool) -> (usize, usize) {
    let text = first_lines(start);
    let lines =
        text.lines().filter(|line| line.starts_with(|c: char| !c.is_whitespace() && c != '#'));
    lines.fold((0, 0), |(passing, all), line| {
        let is_pair = |token: &Token| matches!(token, Token::Pair(key, _) if is_name(key));
        let pairs = tokens(line.as_bytes()).filter(is_pair).count();
        (passing + usize::from(test(pairs, tokens(line.as_bytes()).count() - pairs)), all + 1)
    })
}

/// Whether most lines are mostly pairs.
pub fn is_start(start: &[u8]) -> bool {
    let (passing, all) = lines_with(start, |pairs, words| pairs >= 2 && pairs > words);
    // A table's cell may hold pairs, and its header then has delimiters and none.
    let header = start.lines().next().unwrap_or_default();
    2 * passing > all && (header.contains(&b'=') || header.find_byteset(",;\t|").is_none())
}

/// Whether a fair share of the lines have some pair.
pub fn has_pairs(start: &[u8]) -> bool {
    let (passing, all) = lines_with(start, |pairs, _| pairs >= 1);
    passing > 0 && 4 * passing >= all
}
