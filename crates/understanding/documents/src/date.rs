//! Dates in ISO 8601's spelling. Others, such as `01/02/2024`, are ambiguous and count as text.

use std::cmp::Ordering;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// Whether `text` starts like `2024-01-31`, which is quicker to tell than its moment.
#[inline]
pub fn looks_like_date(text: &[u8]) -> bool {
    let fits = |(byte, model): (&u8, &u8)| byte == model || *model == b'0' && byte.is_ascii_digit();
    (10..=40).contains(&text.len())
        && text.iter().zip(b"0000-00-00").all(fits)
        && matches!(text.get(10), None | Some(b'T' | b't' | b' '))
}

/// A date with no time is its midnight.
#[derive(Clone, Copy)]
pub struct Moment {
    clock: DateTime,
    zone: Option<Offset>,
    has_time: bool,
}

impl Moment {
    /// A moment with no zone is in UTC, but a `bound` with none is in this one's, as with `--since`.
    pub fn compare(self, bound: Self) -> Ordering {
        let seconds = |zone: Option<Offset>| zone.map_or(0, |zone| i64::from(zone.seconds()));
        let shift = seconds(self.zone) - seconds(bound.zone.or(self.zone));
        self.clock.duration_since(bound.clock).cmp(&SignedDuration::from_secs(shift))
    }

    /// Whether `day` has no time, and this moment is on it but after its midnight.
    pub fn is_during(self, day: Self) -> bool {
        !day.has_time && self.clock.date() == day.clock.date() && self.clock > day.clock
    }

    pub fn next_day(self) -> Date {
        self.clock.date().tomorrow().unwrap_or(Date::MAX)
    }
}

pub fn moment(text: &[u8]) -> Option<Moment> {
    if !looks_like_date(text) {
        return None;
    }
    // Databases and git put a space before the zone.
    let in_utc = text.strip_suffix(b" UTC");
    let text = in_utc.unwrap_or(text);
    let joined = match text.iter().rposition(|&byte| byte == b' ') {
        Some(space @ 11..) => Some([&text[..space], &text[space + 1..]].concat()),
        _ => None,
    };
    let pieces = Pieces::parse(joined.as_deref().unwrap_or(text)).ok()?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let zone = pieces.to_numeric_offset().or(in_utc.and(Some(Offset::UTC)));
    Some(Moment { clock, zone, has_time: pieces.time().is_some() })
}
