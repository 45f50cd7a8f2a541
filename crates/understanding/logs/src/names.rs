//! The English names that logs use for months, weekdays and units.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The place from 1 of the name that `word` spells or abbreviates, in any letter case.
#[inline]
fn place(names: &[&str], word: &[u8]) -> Option<u8> {
    let &[a, b, c, ..] = word else { return None };
    let start = [a | 0x20, b | 0x20, c | 0x20];
    let index = names.iter().position(|name| name.as_bytes()[..3] == start)?;
    let name = names[index].as_bytes();
    let usual_length = word.len() <= 4 || word.len() == name.len();
    (usual_length && name.get(..word.len())?.eq_ignore_ascii_case(word)).then_some(index as u8 + 1)
}

/// January is 1.
pub(crate) fn month(word: &[u8]) -> Option<u8> {
    place(&MONTHS, word)
}

/// Monday is 1.
pub(crate) fn weekday(word: &[u8]) -> Option<u8> {
    place(&WEEKDAYS, word)
}

/// Whether this is a month or a weekday. The capital tells `May` from `may`.
pub(crate) fn is_calendar_word(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_uppercase) && month(word).or(weekday(word)).is_some()
}

/// Whether this is a unit that a program picks by the size of the number before it.
pub(crate) fn is_unit(word: &[u8]) -> bool {
    matches!(
        word,
        [b'B' | b's']
            | [b'k' | b'K' | b'M' | b'G' | b'T', b'B' | b'b']
            | [b'K' | b'M' | b'G' | b'T', b'i', b'B']
            | [b'n' | b'u' | b'm', b's']
            | [b'A' | b'P', b'M']
            | b"\xc2\xb5s"
            | b"byte"
            | b"bytes"
            | b"sec"
            | b"secs"
            | b"min"
    )
}
