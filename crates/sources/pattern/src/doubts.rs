//! Text in which a reader would see a match that the search does not.

use std::sync::atomic::{AtomicBool, Ordering};

use bounded_base::escape;
use memchr::memchr3;
use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

/// A longer block is a single line, which would take too much memory to convert.
const LONGEST_CONVERTED: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The text is not UTF-8, and the pattern is not ASCII or matches more of it as Latin-1.
    Encoding,
    /// Every other byte is a NUL, and more lines match without those.
    Utf16,
    /// More lines match without their colour codes.
    Colour,
    /// More lines match once accents are stored as the pattern stores them.
    UnicodeForm,
}

impl Doubt {
    pub fn note(self, path: &[u8]) -> String {
        let name = escape::name(path);
        match self {
            Self::Encoding => {
                format!("{name} is not UTF-8; try --encoding latin1, or its real encoding")
            }
            Self::Utf16 => {
                format!(
                    "{name} matches as UTF-16, and has no BOM; add --encoding utf-16le or utf-16be"
                )
            }
            Self::Colour => format!("colour codes hide a match in {name}; it matches with --plain"),
            Self::UnicodeForm => format!(
                "{name} matches in the other Unicode form (an accent as a mark of its own, or not); \
                 write ..? for each accented letter"
            ),
        }
    }
}

/// The doubts that are worth checking. One file is named for each, after which it is dropped.
#[derive(Debug, Default)]
pub struct Doubts {
    open: [AtomicBool; 4],
    pattern_is_ascii: bool,
    pattern_is_composed: bool,
}

impl Doubts {
    pub fn of(patterns: &[impl AsRef<[u8]>], has_encoding: bool, is_plain: bool) -> Self {
        let beyond_ascii =
            || patterns.iter().map(AsRef::as_ref).filter(|pattern| !pattern.is_ascii());
        let texts = || beyond_ascii().filter_map(|pattern| str::from_utf8(pattern).ok());
        let (composed, decomposed) = (!texts().all(is_nfd), !texts().all(is_nfc));
        let pattern_is_ascii = texts().next().is_none();
        // A wildcard or a class passes over a letter, but not over a byte that is none.
        let has_class = patterns.iter().any(|it| memchr3(b'.', b'[', b'\\', it.as_ref()).is_some());
        let needs_letters = has_class || !pattern_is_ascii;
        let open =
            [!has_encoding && needs_letters, !has_encoding, !is_plain, composed || decomposed];
        Self { open: open.map(AtomicBool::new), pattern_is_ascii, pattern_is_composed: composed }
    }

    pub fn only(doubt: Doubt) -> Self {
        let doubts = Self::default();
        doubts.open[doubt as usize].store(true, Ordering::Relaxed);
        doubts
    }

    pub fn settle(&self, doubt: Doubt) {
        self.open[doubt as usize].store(false, Ordering::Relaxed);
    }

    /// `matches_more` tells whether another form of `block` has more matching lines.
    pub fn raised_by(
        &self,
        block: &[u8],
        matches_more: impl Fn(&[u8]) -> bool,
    ) -> impl Iterator<Item = Doubt> {
        let converts = block.len() <= LONGEST_CONVERTED;
        let holds = move |doubt: &Doubt| match doubt {
            _ if !self.open[*doubt as usize].load(Ordering::Relaxed) => false,
            Doubt::Encoding => {
                let is_foreign = !block.is_ascii() && str::from_utf8(block).is_err();
                is_foreign
                    && (!self.pattern_is_ascii || (converts && matches_more(&as_latin1(block))))
            }
            Doubt::Utf16 => {
                let is_wide =
                    matches!(block, [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..]);
                let narrow = || block.iter().copied().filter(|&byte| byte != 0).collect::<Vec<_>>();
                is_wide && converts && matches_more(&narrow())
            }
            Doubt::Colour => {
                let has_codes = converts && memchr::memchr(0x1b, block).is_some();
                has_codes && matches_more(&bounded_input::plain(block))
            }
            Doubt::UnicodeForm => {
                converts
                    && self
                        .in_pattern_s_form(block)
                        .is_some_and(|text| matches_more(text.as_bytes()))
            }
        };
        [Doubt::Encoding, Doubt::Utf16, Doubt::Colour, Doubt::UnicodeForm].into_iter().filter(holds)
    }

    /// `None` if the text is in that form already.
    fn in_pattern_s_form(&self, block: &[u8]) -> Option<String> {
        let text = str::from_utf8(block).ok().filter(|text| !text.is_ascii())?;
        if self.pattern_is_composed {
            (!is_nfc(text)).then(|| text.nfc().collect())
        } else {
            (!is_nfd(text)).then(|| text.nfd().collect())
        }
    }
}

/// `block` with a character in place of each byte that is not UTF-8.
fn as_latin1(block: &[u8]) -> Vec<u8> {
    let mut text = String::with_capacity(block.len());
    for chunk in block.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text.into_bytes()
}
