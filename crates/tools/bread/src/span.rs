//! Which part of an input to read.

use bounded_input::Goal;

use crate::location;

/// Lines shown on each side of a compiler's location.
const AROUND: u64 = 20;

/// Both ends are included, and `u64::MAX` leaves the end open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    Whole,
    Lines(u64, u64),
    Around(u64),
    Head(u64),
    Tail(u64),
    Bytes(u64, u64),
}

impl Span {
    pub fn of_bytes(text: &str) -> std::result::Result<Self, &'static str> {
        let (first, last) = location::range(text)
            .filter(|(first, last)| first <= last)
            .ok_or("write A-B or A-, such as 0-999, with A at most B")?;
        Ok(Self::Bytes(first, last))
    }

    /// The first and last line, where the span is one of lines.
    pub fn lines(self) -> Option<(u64, u64)> {
        match self {
            Self::Whole => Some((1, u64::MAX)),
            Self::Lines(first, last) => Some((first, last)),
            Self::Around(line) => {
                Some((line.saturating_sub(AROUND).max(1), line.saturating_add(AROUND)))
            }
            Self::Head(count) => Some((1, count)),
            Self::Tail(_) | Self::Bytes(..) => None,
        }
    }

    pub fn end(self) -> Goal {
        match (self, self.lines()) {
            (Self::Bytes(_, last), _) => Goal::offset(last.saturating_add(1)),
            (_, lines) => Goal::newlines(lines.map_or(u64::MAX, |(_, last)| last)),
        }
    }
}
