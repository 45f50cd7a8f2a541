//! Matching with `*`, `?` and `[…]`, by characters and in either Unicode form.

use std::borrow::Cow;

use bounded_base::Sort;
use bstr::ByteSlice;
use gix_glob::wildmatch::Mode;

use crate::names::{composed, folded};

/// The codes from 0x80 up can tell this many characters from each other and from all between them.
const MOST_TOLD_APART: usize = 63;

#[derive(Clone, Debug)]
pub struct Wildcard {
    text: Vec<u8>,
    mode: Mode,
    ignores_case: bool,
    /// The library's `?` and `[…]` match one byte. Where the pattern has those, this holds its
    /// characters beyond ASCII, in order, and each such character is matched as a one-byte code.
    alphabet: Option<Vec<char>>,
    /// Where the plain text at the end of `text` starts.
    tail: usize,
}

impl Wildcard {
    /// A pattern whose wildcards match slashes too, as those of find and grep do.
    pub fn new(pattern: &[u8], ignores_case: bool) -> Self {
        let text = if ignores_case { folded(pattern) } else { composed(pattern).into_owned() };
        let mut alphabet: Vec<_> = text.chars().filter(|sign| !sign.is_ascii()).collect();
        alphabet.order_by(Ord::cmp);
        alphabet.dedup();
        let counts_characters = text.find_byteset(b"?[").is_some();
        let alphabet = (counts_characters && alphabet.len() <= MOST_TOLD_APART).then_some(alphabet);
        let text = coded(text.into(), alphabet.as_deref()).into_owned();
        // `**/` may match nothing at all, so a slash is not plain text either.
        let tail = text.rfind_byteset(br"*?[]\/").map_or(0, |last| last + 1);
        Self { text, mode: Mode::empty(), ignores_case, alphabet, tail }
    }

    /// The same pattern as ignore files read it: only `**` matches a slash.
    pub(crate) fn within_folders(self) -> Self {
        Self { mode: Mode::NO_MATCH_SLASH_LITERAL, ..self }
    }

    pub(crate) fn matches(&self, text: &[u8]) -> bool {
        let text = match (self.ignores_case, text.is_ascii()) {
            (false, true) => text.into(),
            (false, false) => coded(composed(text), self.alphabet.as_deref()),
            (true, _) => coded(folded(text).into(), self.alphabet.as_deref()),
        };
        text.ends_with(&self.text[self.tail..])
            && gix_glob::wildmatch(self.text.as_bstr(), text.as_bstr(), self.mode)
    }
}

/// The codes keep the order of the characters, so a range means what it did.
fn coded<'a>(text: Cow<'a, [u8]>, alphabet: Option<&[char]>) -> Cow<'a, [u8]> {
    let Some(alphabet) = alphabet else { return text };
    let code = |sign: char| match alphabet.binary_search(&sign) {
        _ if sign.is_ascii() => sign as u8,
        Ok(at) => 0x81 + 2 * at as u8,
        Err(at) => 0x80 + 2 * at as u8,
    };
    text.chars().map(code).collect()
}
