//! `-w` and `-x`: what must be on both sides of a match.

use std::ops::Range;

use regex_syntax::is_word_character;

use crate::options::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bounds {
    Anywhere,
    Word,
    Line,
}

impl Bounds {
    pub fn of(options: Options) -> Self {
        match (options.whole_line, options.word) {
            (true, _) => Self::Line,
            (_, true) => Self::Word,
            _ => Self::Anywhere,
        }
    }

    /// Whether plain text that was `found` counts. A byte that is not UTF-8 is no part of a word.
    #[inline]
    pub fn admit(self, text: &[u8], found: &Range<usize>) -> bool {
        let (before, after) = (&text[..found.start], &text[found.end..]);
        match self {
            Self::Anywhere => true,
            Self::Word => {
                let in_word = |character: Option<char>| character.is_some_and(is_word_character);
                !in_word(bstr::decode_last_utf8(before).0) && !in_word(bstr::decode_utf8(after).0)
            }
            Self::Line => {
                matches!(before, [] | [.., b'\n'])
                    && matches!(after, [] | [b'\r'] | [b'\n', ..] | [b'\r', b'\n', ..])
            }
        }
    }

    /// `regex` with these bounds, for the linear engine.
    pub fn around(self, regex: &str) -> String {
        match self {
            Self::Anywhere => regex.into(),
            Self::Word => format!(r"\b{{start-half}}(?:{regex})\b{{end-half}}"),
            Self::Line => format!(r"^(?:{regex})\r?$"),
        }
    }
}
