//! Dates in ISO 8601's spelling. Others, such as `01/02/2024`, are ambiguous and count as text.

use jiff::Timestamp;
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

/// A date with no time is its midnight, and a time with no zone is in UTC.
pub fn moment(text: &[u8]) -> Option<Timestamp> {
    if !looks_like_date(text) {
        return None;
    }
    // Databases and git put a space before the zone.
    let text = text.strip_suffix(b" UTC").unwrap_or(text);
    let joined = match text.iter().rposition(|&byte| byte == b' ') {
        Some(space @ 11..) => Some([&text[..space], &text[space + 1..]].concat()),
        _ => None,
    };
    let pieces = Pieces::parse(joined.as_deref().unwrap_or(text)).ok()?;
    let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(civil).ok()
}
