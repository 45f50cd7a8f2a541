//! A name in a line that a search has found.

use std::ops::Range;

use crate::text::{first_word, is_word_byte, last_word};

/// A definition names its subject early in the line. This also bounds the work on minified code.
const FURTHEST_NAME: usize = 200;

pub struct Occurrence<'a> {
    /// A run of whole lines around the line.
    pub text: &'a [u8],
    /// The offsets in `text` of the line, and of its first byte that is not blank.
    pub line_start: usize,
    pub code_start: usize,
    /// What the line holds before and after the name, trimmed.
    pub before: &'a [u8],
    pub name: &'a [u8],
    pub after: &'a [u8],
}

impl<'a> Occurrence<'a> {
    /// Each place in `text[line]` where `name` stands as a whole word.
    #[inline]
    pub fn all(text: &'a [u8], line: Range<usize>, name: &'a [u8]) -> impl Iterator<Item = Self> {
        let code = without_indentation(&text[line.clone()]);
        let head = &code[..code.len().min(FURTHEST_NAME)];
        let is_word_at = move |at: usize| code.get(at).is_some_and(|&byte| is_word_byte(byte));
        memchr::memchr_iter(name.first().copied().unwrap_or(b'\n'), head)
            .filter(move |&at| {
                !is_word_at(at.wrapping_sub(1))
                    && !is_word_at(at + name.len())
                    && code[at..].starts_with(name)
            })
            .map(move |at| Self {
                text,
                line_start: line.start,
                code_start: line.end - code.len(),
                before: code[..at].trim_ascii_end(),
                name,
                after: code[at + name.len()..].trim_ascii(),
            })
    }

    pub fn is_indented(&self) -> bool {
        self.code_start > self.line_start
    }

    /// The byte after the name, past blanks. It is a newline where the line ends.
    pub fn next(&self) -> u8 {
        self.after.first().copied().unwrap_or(b'\n')
    }

    /// The word directly before the name, which is empty where a mark stands there.
    pub fn previous_word(&self) -> &'a [u8] {
        last_word(self.before)
    }

    /// The word that starts the line, unless that is the name.
    pub fn first_word(&self) -> &'a [u8] {
        first_word(self.before)
    }

    /// Whether what stands before the name could be the end of a type.
    pub fn follows_type(&self) -> bool {
        match self.before {
            [b'*' | b'/', ..] | [.., b'-' | b'=', b'>'] => false,
            _ if matches!(self.first_word(), b"return" | b"if") => false,
            [.., last] => is_word_byte(*last) || b"*&]>)?".contains(last),
            [] => false,
        }
    }

    /// Whether it stands as `b` does in `int a, b`, and not among arguments.
    pub fn is_further_name(&self) -> bool {
        let count = |mark| self.before.iter().filter(|&&byte| byte == mark).count();
        self.before.ends_with(b",") && count(b'(') == count(b')')
    }

    /// Whether the line reads as a variant of an enum.
    pub fn looks_like_variant(&self) -> bool {
        self.before.is_empty()
            && self.is_indented()
            && self.name[0].is_ascii_uppercase()
            && match self.after {
                [] | [b',' | b'/' | b';', ..] | [b'(', .., b','] => true,
                [b'=', rest @ ..] => !rest.starts_with(b">") && !rest.ends_with(b";"),
                _ => false,
            }
    }
}

/// Takes eight bytes a step, since this runs for every matching line.
#[inline]
fn without_indentation(mut line: &[u8]) -> &[u8] {
    let Some(&blank @ (b' ' | b'\t')) = line.first() else { return line };
    while let Some((chunk, rest)) = line.split_first_chunk() {
        let other = u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([blank; 8]);
        if other != 0 {
            line = &line[other.trailing_zeros() as usize / 8..];
            break;
        }
        line = rest;
    }
    line.trim_ascii_start()
}
