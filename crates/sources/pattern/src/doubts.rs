//! Text in which a reader would see a match that the search does not.

use std::sync::atomic::{AtomicBool, Ordering};

use bounded_base::escape;
use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

/// A longer block is a single line, which would take too much memory to convert.
const LONGEST_CONVERTED: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The pattern is not ASCII, and the text is not UTF-8.
    Encoding,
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
    open: [AtomicBool; 3],
    pattern_is_composed: bool,
}

impl Doubts {
    pub fn of(patterns: &[impl AsRef<[u8]>], has_encoding: bool, is_plain: bool) -> Self {
        let beyond_ascii =
            || patterns.iter().map(AsRef::as_ref).filter(|pattern| !pattern.is_ascii());
        let texts = || beyond_ascii().filter_map(|pattern| str::from_utf8(pattern).ok());
        let (composed, decomposed) = (!texts().all(is_nfd), !texts().all(is_nfc));
        let open = [!has_encoding && texts().next().is_some(), !is_plain, composed || decomposed];
        Self { open: open.map(AtomicBool::new), pattern_is_composed: composed }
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
            Doubt::Encoding => str::from_utf8(block).is_err(),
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
        [Doubt::Encoding, Doubt::Colour, Doubt::UnicodeForm].into_iter().filter(holds)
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
