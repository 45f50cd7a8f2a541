//! How much trouble a line tells of.

use std::sync::LazyLock;

use bounded_base::vocabulary::{Meaning, entries, gravest};

use crate::level::Level;

/// Whether a word of the vocabulary may start with some three letters.
static STARTS: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut starts = vec![false; 1 << 15];
    let firsts = entries().filter_map(|(_, word)| word.as_bytes().first_chunk());
    firsts.for_each(|&letters| starts[start_index(letters)] = true);
    starts
});

fn start_index(letters: [u8; 3]) -> usize {
    letters.iter().fold(0, |index, letter| index << 5 | usize::from(letter & 31))
}

/// How urgently a reader should see a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Severity {
    #[default]
    Routine,
    Doubtful,
    Failure,
    Grave,
}

impl Severity {
    pub fn of_level(level: Level) -> Self {
        match level {
            Level::Fatal => Self::Grave,
            Level::Error => Self::Failure,
            Level::Warning => Self::Doubtful,
            _ => Self::Routine,
        }
    }

    pub fn of_meaning(meaning: Meaning) -> Self {
        match meaning {
            Meaning::Crash => Self::Grave,
            Meaning::Error | Meaning::Failure => Self::Failure,
            Meaning::Trouble | Meaning::Warning => Self::Doubtful,
            _ => Self::Routine,
        }
    }

    #[inline]
    pub fn of_word(word: &[u8]) -> Self {
        // Most words are plain, and start like none of the vocabulary's.
        if let [first, second, third, ..] = *word
            && !STARTS[start_index([first, second, third])]
            && first.is_ascii_alphabetic()
            && word[1..].iter().all(u8::is_ascii_lowercase)
        {
            return Self::Routine;
        }
        gravest(word).map_or(Self::Routine, Self::of_meaning)
    }

    pub fn of_http_status(status: &[u8]) -> Self {
        match status {
            [b'5', _, _] => Self::Failure,
            [b'4', _, _] => Self::Doubtful,
            _ => Self::Routine,
        }
    }
}
