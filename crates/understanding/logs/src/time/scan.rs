//! Reads the parts of a time: a date, a time of day, a zone, an epoch count.
//!
//! jiff's parsers want to be told the format and where the text ends. Here neither is known, and
//! most attempts fail, so failing has to cost next to nothing. jiff does the calendar.

use std::ops::RangeInclusive;

use super::day::{Day, Written, full_year};
use super::units::{DAY, SECOND};
use crate::names;

const YEARS: RangeInclusive<u32> = 1900..=2199;

/// A position in a text. A method that returns `None` may have moved it: see [`Scanner::attempt`].
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    /// Runs `read`, and keeps its progress only if it succeeds.
    #[inline(always)]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    #[inline(always)]
    pub fn one_of(&mut self, bytes: &[u8]) -> Option<u8> {
        let (first, rest) = self.rest.split_first()?;
        if bytes.iter().any(|byte| byte == first) {
            self.rest = rest;
            return Some(*first);
        }
        if first.is_ascii() || !bytes.contains(&b' ') {
            return None;
        }
        self.rest = after_wide_space(self.rest)?;
        Some(b' ')
    }

    /// Whether a word ends here, and is not the start of a name such as `pm01` or `EST-WEB1`.
    pub fn at_end_of_word(&self) -> bool {
        match self.rest {
            [b'-' | b'.' | b'/' | b'@', next, ..] => !next.is_ascii_alphanumeric(),
            [b'[' | b':', next, ..] => !next.is_ascii_digit(),
            // The letters of Latin, Greek and Cyrillic take two bytes, and start with one of these.
            [next, ..] => {
                !next.is_ascii_alphanumeric() && !matches!(next, b'_' | b'=' | 0xc3..=0xdf)
            }
            [] => true,
        }
    }

    /// Passes over any number of these bytes, and tells whether there was one.
    #[inline(always)]
    pub fn skip(&mut self, bytes: &[u8]) -> bool {
        let before = self.rest.len();
        while self.one_of(bytes).is_some() {}
        self.rest.len() < before
    }

    #[inline(always)]
    fn take_while(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|byte| wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Passes over `text`, in any letter case, if it comes next.
    pub fn text(&mut self, text: &str) -> Option<()> {
        let (next, rest) = self.rest.split_at_checked(text.len())?;
        next.eq_ignore_ascii_case(text.as_bytes()).then(|| self.rest = rest)
    }

    pub fn letters(&mut self) -> &'a [u8] {
        self.take_while(u8::is_ascii_alphabetic)
    }

    /// A whole run of digits, if its length is one of these. At most 9 digits fit.
    #[inline(always)]
    pub fn number(&mut self, lengths: RangeInclusive<usize>) -> Option<u32> {
        let (mut value, mut length) = (0_u32, 0);
        while let Some(digit @ b'0'..=b'9') = self.rest.get(length) {
            value = value.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'));
            length += 1;
        }
        self.rest = &self.rest[length..];
        lengths.contains(&length).then_some(value)
    }

    /// The digits after a decimal point, in nanoseconds.
    #[inline(always)]
    fn fraction(&mut self) -> Option<u32> {
        let digits = self.take_while(u8::is_ascii_digit);
        let digits = digits.get(..9).unwrap_or(digits);
        let value = digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
        (!digits.is_empty()).then(|| value * 10_u32.pow(9 - digits.len() as u32))
    }

    pub fn weekday(&mut self) -> Option<u8> {
        names::weekday(self.letters())
    }

    pub fn year(&mut self) -> Option<u32> {
        self.number(4..=4).filter(|year| YEARS.contains(year))
    }

    /// A date in any of the usual spellings.
    #[inline]
    pub fn date(&mut self) -> Option<Written> {
        let before = self.rest.len();
        let Some(first) = self.number(1..=8) else {
            return if self.rest.len() == before { self.month_first() } else { None };
        };
        match before - self.rest.len() {
            1 | 2 => self.attempt(|ahead| ahead.day_first(first)).or_else(|| self.numbers(first)),
            4 if YEARS.contains(&first) => self.year_first(first),
            8 if YEARS.contains(&(first / 10_000)) => {
                Day::new(Some(first / 10_000), first / 100 % 100, first % 100).map(Written::Plain)
            }
            _ => None,
        }
    }

    /// The rest of `2015-07-29`, `2015/7/29` or `2015 Jul 29`.
    #[inline]
    fn year_first(&mut self, year: u32) -> Option<Written> {
        let Some(separator) = self.one_of(b"-/. ") else { return self.with_units(year) };
        let month = match self.attempt(|ahead| ahead.number(1..=2)) {
            Some(month) if separator != b' ' => month,
            Some(_) => return None,
            None => names::month(self.letters())?.into(),
        };
        self.one_of(&[separator])?;
        self.skip(b" ");
        Day::new(Some(year), month, self.number(1..=2)?).map(Written::Plain)
    }

    /// The rest of `2015年7月29日`.
    #[cold]
    fn with_units(&mut self, year: u32) -> Option<Written> {
        self.text("年")?;
        let month = self.number(1..=2).filter(|_| self.text("月").is_some())?;
        let day = self.number(1..=2).filter(|_| self.text("日").is_some())?;
        Day::new(Some(year), month, day).map(Written::Plain)
    }

    /// `Jul 29` or `July 29th, 2015`.
    fn month_first(&mut self) -> Option<Written> {
        let month = names::month(self.letters())?;
        self.skip(b" .-/").then_some(())?;
        let day = self.number(1..=2)?;
        self.attempt(Self::ordinal_ending);
        let year = self.attempt(|ahead| ahead.skip(b", -/").then(|| ahead.year())?);
        Day::new(year, month.into(), day).map(Written::Plain)
    }

    /// The rest of `29 July`, `29th of July 2015`, `29/Jul/2015` or `29-Jul-15`.
    fn day_first(&mut self, day: u32) -> Option<Written> {
        self.attempt(Self::ordinal_ending);
        self.rest = self.rest.strip_prefix(b" of").unwrap_or(self.rest);
        self.skip(b" .-/");
        let month = names::month(self.letters())?;
        let year = self
            .attempt(|ahead| {
                ahead.skip(b", .-/");
                ahead.year()
            })
            .or_else(|| {
                self.attempt(|ahead| ahead.one_of(b"-/").and_then(|_| ahead.number(2..=2)))
                    .map(full_year)
            });
        Day::new(year, month.into(), day).map(Written::Plain)
    }

    fn ordinal_ending(&mut self) -> Option<()> {
        matches!(self.letters(), b"st" | b"nd" | b"rd" | b"th").then_some(())
    }

    /// The rest of `29/07/2015`, `15/07/29` or `07-29`.
    fn numbers(&mut self, first: u32) -> Option<Written> {
        let separator = self.one_of(b"-/.")?;
        let second = self.number(1..=2)?;
        let third = match self.one_of(&[separator]) {
            Some(_) => Some(self.attempt(Self::year).or_else(|| self.number(2..=2))?),
            None => None,
        };
        // `07-29` is an ISO date without its year, as Android writes it.
        let iso =
            if separator == b'-' && third.is_none() { Day::new(None, first, second) } else { None };
        let possible = first > 0 && second > 0 && first.min(second) <= 12;
        iso.map(Written::Plain).or(possible.then_some(Written::Numbers(first, second, third)))
    }

    /// `19:00`, `19:00:05,120` or `7:00 pm`, as nanoseconds since midnight, and whether it has
    /// seconds. Dots may stand for the colons.
    #[inline]
    pub fn clock(&mut self) -> Option<(i128, bool)> {
        let hour = self.number(1..=2)?;
        let separator = self.one_of(b":.")?;
        let minute = self.number(1..=2)?;
        let second = self.attempt(|ahead| ahead.one_of(&[separator]).and(ahead.number(1..=2)));
        let nanos = second.and_then(|_| self.attempt(Self::subseconds));
        let hour = self.attempt(|ahead| ahead.half_day(hour)).unwrap_or(hour);
        let time = time_of_day(hour, minute, second.unwrap_or(0))?;
        Some((time + i128::from(nanos.unwrap_or(0)), second.is_some()))
    }

    #[inline]
    fn subseconds(&mut self) -> Option<u32> {
        match self.one_of(b".,:")? {
            // After a colon come milliseconds, which need not be padded.
            b':' => Some(self.number(1..=3)? * 1_000_000),
            // A comma may also end a field of a table. With under three digits, what follows tells.
            b',' => {
                let before = self.rest.len();
                let nanos = self.fraction()?;
                let goes_on = { *self }.one_of(b"Z+- ]\"").is_some();
                (before - self.rest.len() >= 3 || goes_on).then_some(nanos)
            }
            _ => self.fraction(),
        }
    }

    /// `19-00-05`, as in the names of files.
    pub fn dashed_clock(&mut self) -> Option<i128> {
        let hour = self.number(2..=2)?;
        let mut next = || self.one_of(b"-").and_then(|_| self.number(2..=2));
        time_of_day(hour, next()?, next()?)
    }

    /// `190005` or `190005.12`.
    pub fn compact_clock(&mut self) -> Option<i128> {
        let digits = self.number(6..=6)?;
        let nanos = self.attempt(|ahead| ahead.subseconds());
        let time = time_of_day(digits / 10_000, digits / 100 % 100, digits % 100)?;
        Some(time + i128::from(nanos.unwrap_or(0)))
    }

    /// Reads `am` or `pm`, and gives `hour` on the 24-hour clock.
    #[inline]
    pub fn half_day(&mut self, hour: u32) -> Option<u32> {
        self.one_of(b" ");
        let afternoon = self.one_of(b"aApP")? | 0x20 == b'p';
        let dotted = self.one_of(b".").is_some();
        // Spanish has `p. m.`
        if dotted {
            self.one_of(b" ");
        }
        self.letters().eq_ignore_ascii_case(b"m").then_some(())?;
        if dotted {
            self.one_of(b".");
        }
        let is_word = self.at_end_of_word() || { *self }.offset(false).is_some();
        (is_word && (1..=12).contains(&hour)).then_some(hour % 12 + if afternoon { 12 } else { 0 })
    }

    /// `Z`, `+02:00`, `-0700`, `UTC`, `GMT+2` or `CEST`, as seconds east of Greenwich.
    #[inline]
    pub fn zone(&mut self) -> Option<i32> {
        let apart = self.one_of(b" ").is_some();
        let zone = self.zone_itself(apart)?;
        (!apart || self.at_end_of_word()).then_some(zone)
    }

    #[inline]
    fn zone_itself(&mut self, apart: bool) -> Option<i32> {
        if let Some(b'+' | b'-') = self.rest.first() {
            // PostgreSQL and `date` write `+03` for a zone that has no name.
            let is_zone =
                matches!(self.rest, [_, b'0', b'0'..=b'9', ..] | [_, _, _, b' ', b'[', ..]);
            return self.offset(!apart || is_zone);
        }
        let hours = match self.letters() {
            b"Z" | b"z" if !apart => 0,
            b"UTC" | b"GMT" | b"utc" | b"gmt" => {
                return Some(self.attempt(|ahead| ahead.offset(true)).unwrap_or(0));
            }
            // Abbreviations that several zones share, such as CST and IST, are left out.
            b"PST" => -8,
            b"PDT" | b"MST" => -7,
            b"MDT" => -6,
            b"EST" | b"CDT" => -5,
            b"EDT" => -4,
            b"CET" => 1,
            b"CEST" | b"EET" => 2,
            b"EEST" => 3,
            b"JST" | b"KST" => 9,
            _ => return None,
        };
        Some(hours * 3600)
    }

    pub fn offset(&mut self, hours_suffice: bool) -> Option<i32> {
        let sign = if self.one_of(b"+-")? == b'-' { -1 } else { 1 };
        let (hours, minutes) = match self.attempt(|ahead| ahead.number(4..=4)) {
            Some(digits) => (digits / 100, digits % 100),
            None => {
                let hours = self.number(1..=2)?;
                let minutes = self.attempt(|ahead| ahead.one_of(b":").and(ahead.number(2..=2)));
                (hours, minutes.or(hours_suffice.then_some(0))?)
            }
        };
        // Any other number after a time belongs to the message.
        let real = hours <= 14 && matches!(minutes, 0 | 30 | 45);
        real.then(|| sign * (hours * 3600 + minutes * 60) as i32)
    }

    /// Seconds, milliseconds, microseconds or nanoseconds since 1970, as nanoseconds. The length
    /// tells which, for the years 2001 to 2039.
    pub fn epoch(&mut self) -> Option<i128> {
        let digits = self.take_while(u8::is_ascii_digit);
        let unit: u32 = match digits.len() {
            10 => 1_000_000_000,
            13 => 1_000_000,
            16 => 1_000,
            19 => 1,
            _ => return None,
        };
        let count = digits.iter().fold(0, |count, digit| count * 10 + u64::from(digit - b'0'));
        let fraction = self.attempt(|ahead| ahead.one_of(b".").and_then(|_| ahead.fraction()));
        let part = u64::from(fraction.unwrap_or(0)) * u64::from(unit) / 1_000_000_000;
        let nanos = i128::from(count) * i128::from(unit) + i128::from(part);
        (1_000_000_000 * SECOND..2_200_000_000 * SECOND).contains(&nanos).then_some(nanos)
    }
}

/// What follows a no-break or a thin space, which locales put inside times. The last is Latin-1's.
#[cold]
fn after_wide_space(text: &[u8]) -> Option<&[u8]> {
    match text {
        [0xc2, 0xa0, rest @ ..]
        | [0xe2, 0x80, 0xaf | 0x87 | 0x89, rest @ ..]
        | [0xa0, rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Allows a leap second, and `24:00` for the end of a day.
pub(super) fn time_of_day(hour: u32, minute: u32, second: u32) -> Option<i128> {
    let time = i128::from(hour * 3600 + minute * 60 + second) * SECOND;
    (minute < 60 && second <= 60 && time <= DAY).then_some(time)
}
