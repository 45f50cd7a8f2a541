//! How much trouble a line tells of.

use bounded_base::vocabulary::{Meaning, gravest};

use crate::level::Level;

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
