//! A whole timestamp, as a program writes it.

use bounded_input::sequence_length;

use super::day::{Day, Written, full_year};
use super::scan::Scanner;
use super::units::DAY;

/// How much a timestamp spells out. All but the first are easily confused with other numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    DateAndTime,
    Epoch,
    Time,
    Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(super) form: Form,
    pub(super) date: Written,
    /// Nanoseconds since midnight.
    pub time: i128,
    /// Seconds east of Greenwich.
    pub offset: Option<i32>,
    /// How many bytes it takes.
    pub length: usize,
}

impl Form {
    /// That of the timestamp that `text` starts with, and whether it is all of the text.
    pub fn of(text: &[u8]) -> Option<(Self, bool)> {
        Stamp::read(text).map(|stamp| (stamp.form, stamp.length == text.len()))
    }
}

impl Stamp {
    /// The timestamp that `text` starts with, in whatever form.
    pub fn read(text: &[u8]) -> Option<Self> {
        let forms = [Form::DateAndTime, Form::Epoch, Form::Time, Form::Date];
        forms.into_iter().find_map(|form| Self::read_as(form, text))
    }

    #[inline(never)]
    pub(super) fn read_as(form: Form, text: &[u8]) -> Option<Self> {
        let mut scanner = Scanner { rest: text };
        let (date, time, offset) = match form {
            Form::DateAndTime => date_and_time(&mut scanner)?,
            Form::Epoch => {
                let nanos = scanner.epoch()?;
                scanner.letters().is_empty().then_some(())?;
                let days = nanos as i64 / DAY as i64;
                (Written::Epoch(days), nanos - i128::from(days) * DAY, Some(0))
            }
            Form::Time => {
                let (time, has_seconds) = scanner.clock()?;
                let in_address = scanner.one_of(b":").is_some()
                    && scanner.rest.first().is_some_and(u8::is_ascii_hexdigit);
                (has_seconds && text.get(2) == Some(&b':') && !in_address).then_some(())?;
                (Written::Missing, time, scanner.attempt(Scanner::zone))
            }
            Form::Date => {
                let date = scanner.date()?;
                let has_year = matches!(
                    date,
                    Written::Plain(Day { year: Some(_), .. }) | Written::Numbers(.., Some(100..))
                );
                (has_year && scanner.letters().is_empty()).then_some((date, 0, None))?
            }
        };
        Some(Self { form, date, time, offset, length: text.len() - scanner.rest.len() })
    }
}

type Parts = (Written, i128, Option<i32>);

#[inline]
fn date_and_time(scanner: &mut Scanner<'_>) -> Option<Parts> {
    if scanner.rest.first()?.is_ascii_alphabetic() {
        scanner.attempt(|ahead| ahead.weekday().and(ahead.skip(b", ").then_some(())));
    }
    scanner
        .attempt(separated)
        .or_else(|| [glog, compact, time_first].iter().find_map(|read| scanner.attempt(read)))
}

/// A date, a time of day and perhaps a zone: ISO 8601, syslog, Apache, `date` and most others.
#[inline]
fn separated(scanner: &mut Scanner<'_>) -> Option<Parts> {
    let month_first = scanner.rest.first()?.is_ascii_alphabetic();
    let mut date = scanner.date()?;
    let iso = scanner.one_of(b"Tt").is_some();
    let is_near = iso || scanner.skip(b" \t,-_:@;|");
    let time = match scanner.attempt(|ahead| ahead.clock().filter(|_| is_near)) {
        // Without a year or seconds, `1.5 10.25` would pass for a time.
        Some((_, false)) if matches!(date, Written::Numbers(.., None)) => return None,
        Some((time, _)) => time,
        None => unusual_clock(scanner, iso)?,
    };
    let mut offset = scanner.attempt(Scanner::zone);
    // After other dates, a number in this place is more likely a process id.
    if month_first && let Written::Plain(day @ Day { year: None, .. }) = &mut date {
        day.year = scanner.attempt(year_after_time).and_then(|year| year.try_into().ok());
        // git puts the zone last.
        offset = offset.or_else(|| day.year.and_then(|_| scanner.attempt(Scanner::zone)));
    }
    Some((date, time, offset))
}

/// A time of day with no colons, or one that stands apart from its date: in brackets, quotes or a
/// colour of its own, in a field `time`, or after `at`.
#[cold]
fn unusual_clock(scanner: &mut Scanner<'_>, iso: bool) -> Option<i128> {
    let compact = scanner.attempt(|ahead| ahead.compact_clock().filter(|_| iso));
    if let Some(time) = compact.or_else(|| scanner.attempt(Scanner::dashed_clock)) {
        return Some(time);
    }
    for _ in 0..4 {
        scanner.skip(b" ,;:=[]\"");
        scanner.rest = &scanner.rest[sequence_length(scanner.rest)..];
        scanner.text("time").or_else(|| scanner.text("at "));
    }
    let has_colon = scanner.rest.iter().take(3).any(|&byte| byte == b':');
    scanner.clock().filter(|_| has_colon).map(|(time, _)| time)
}

/// `19:00:05 2015-07-29`.
fn time_first(scanner: &mut Scanner<'_>) -> Option<Parts> {
    let Stamp { time, offset, length, .. } = Stamp::read_as(Form::Time, scanner.rest)?;
    let rest = scanner.rest[length..].strip_prefix(b" ")?;
    let date = Stamp::read_as(Form::Date, rest)?;
    scanner.rest = &rest[date.length..];
    Some((date.date, time, offset))
}

/// The end of `Sun Dec 04 04:47:44 2005`, which may have an unknown zone before it.
fn year_after_time(scanner: &mut Scanner<'_>) -> Option<u32> {
    scanner.one_of(b" ")?;
    scanner.attempt(|ahead| {
        let zone = ahead.letters();
        (zone.ends_with(b"T") && zone.len() <= 4).then(|| ahead.one_of(b" "))?
    });
    let year = scanner.year()?;
    scanner.at_end_of_word().then_some(year)
}

/// `I0729 19:00:05.120`, where the letter is the level.
fn glog(scanner: &mut Scanner<'_>) -> Option<Parts> {
    scanner.one_of(b"IWEF")?;
    let date = match scanner.attempt(|ahead| ahead.number(4..=4)) {
        Some(digits) => Written::Plain(Day::new(None, digits / 100, digits % 100)?),
        None => scanner.date()?,
    };
    scanner.one_of(b" ")?;
    Some((date, scanner.clock()?.0, None))
}

/// `150729 190005`, `150729 19:00:05` or `20150729-190005`.
fn compact(scanner: &mut Scanner<'_>) -> Option<Parts> {
    let date = match scanner.attempt(|ahead| ahead.number(6..=6)) {
        Some(digits) => {
            Day::new(Some(full_year(digits / 10_000)), digits / 100 % 100, digits % 100)
        }
        None => {
            let digits = scanner.number(8..=8).filter(|digits| digits / 1_000_000 == 20)?;
            Day::new(Some(digits / 10_000), digits / 100 % 100, digits % 100)
        }
    }?;
    scanner.skip(b" -_").then_some(())?;
    let time = scanner.attempt(Scanner::compact_clock).or_else(|| Some(scanner.clock()?.0))?;
    Some((Written::Plain(date), time, None))
}
