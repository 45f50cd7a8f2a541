//! One bound of a window, as a person types it.

use jiff::tz::TimeZone;
use jiff::{Span, ToSpan, Zoned};

use super::day::{Day, Order, Written};
use super::scan::{Scanner, time_of_day};
use super::stamp::{Form, Stamp};
use super::timeline::{Detail, Moment};
use super::units::{DAY, SECOND};

const EXAMPLES: &str = "write it like '2015-07-29 19:00', 'Jul 29 19:00', 19:00, yesterday or 15m";

#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub day: Option<Day>,
    /// Nanoseconds since midnight.
    pub time: i128,
    /// Seconds east of Greenwich.
    pub offset: Option<i32>,
    /// A spelling that will mean the same at any later time.
    pub fixed: String,
}

/// Asks for the present time, which only some bounds need.
pub(super) type Now<'a> = &'a dyn Fn() -> Zoned;

impl Bound {
    /// The error follows the bound's text in a sentence.
    pub fn parse(text: &str, order: Option<Order>, now: Now<'_>) -> Result<Self, String> {
        let unreadable = || format!("is not a time; {EXAMPLES}");
        if let Some(span) = span(text) {
            let then = now().checked_sub(span).ok().filter(|then| then.year() >= 1900);
            return then.map(Self::at).ok_or_else(|| "is too long ago; give a date".to_owned());
        }
        let parts = Parts::of_stamp(text).or_else(|| Parts::read(text)).ok_or_else(unreadable)?;
        let day = parts.date.map(|date| settle(date, order)).transpose()?;
        let time = parts.time.unwrap_or(0);
        let typed = Self { day, time, offset: parts.offset, fixed: text.to_owned() };
        let zone = match (parts.zone, parts.offset.map(jiff::tz::Offset::from_seconds)) {
            (Some(zone), _) => Some(zone),
            (None, offset) => offset.and_then(Result::ok).map(TimeZone::fixed),
        };
        match (day, parts.relative, zone) {
            (None, Some(relative), zone) => {
                let now = now();
                let zone = zone.unwrap_or_else(|| now.time_zone().clone());
                let date = relative.date(now.with_time_zone(zone.clone()).date());
                date.and_then(|date| Self::in_zone(Day::of(date), time, zone))
                    .ok_or_else(unreadable)
            }
            (_, _, Some(zone)) if parts.offset.is_none() => day
                .and_then(|day| Self::in_zone(day, time, zone))
                .ok_or_else(|| "names a zone, which needs a date with its year".to_owned()),
            _ => Ok(typed),
        }
    }

    fn at(time: Zoned) -> Self {
        let since_midnight = time.time().duration_since(jiff::civil::Time::midnight());
        let mut bound = Self {
            day: Some(Day::of(time.date())),
            time: i128::from(since_midnight.as_secs()) * SECOND,
            offset: Some(time.offset().seconds()),
            fixed: String::new(),
        };
        let moment = bound.moment(0, 0);
        bound.fixed = moment.spell(Detail::Full).replace(' ', "T");
        bound
    }

    fn in_zone(day: Day, time: i128, zone: TimeZone) -> Option<Self> {
        let midnight = jiff::civil::Date::new(day.year?, day.month, day.day).ok()?.at(0, 0, 0, 0);
        let time = midnight.checked_add(((time / SECOND) as i64).seconds()).ok()?;
        time.to_zoned(zone).ok().map(Self::at)
    }

    /// The bound in this year, or on this day since 1970, where it has none of its own.
    pub fn moment(&self, year: i16, day: i64) -> Moment {
        let day = self.day.and_then(|own| own.number(year)).unwrap_or(day);
        Moment { wall: i128::from(day) * DAY + self.time, offset: self.offset }
    }

    pub fn year(&self) -> Option<i16> {
        self.day?.year
    }
}

/// `15m`, `2h ago`, `last 3 days`, `an hour ago` or `now`, as a distance into the past.
fn span(text: &str) -> Option<Span> {
    let text = text.to_ascii_lowercase();
    if text == "now" {
        return Some(Span::new());
    }
    let mut text = text.strip_suffix(" ago").unwrap_or(&text);
    for lead in ["now", "last ", "past ", "an ", "a ", "-"] {
        text = text.strip_prefix(lead).unwrap_or(text).trim_start();
    }
    // jiff would read `19:00:00` as a span too.
    if text.contains([':', '+']) {
        return None;
    }
    // Days, months and years are the calendar's, which jiff knows.
    let calendar = text.parse::<Span>().or_else(|_| format!("1 {text}").parse()).ok();
    calendar.or_else(|| bounded_base::duration(text)?.try_into().ok()).map(Span::abs)
}

/// The one day that `date` can mean.
fn settle(date: Written, order: Option<Order>) -> Result<Day, String> {
    let orders = match (order, date) {
        (Some(order), _) => &[order][..],
        // Nobody types a two-digit year first unless nothing else fits.
        (None, _) if date.day(Order::Mdy).or(date.day(Order::Dmy)).is_some() => &Order::ALL[1..],
        (None, _) => &Order::ALL,
    };
    let mut days = orders.iter().filter_map(|&order| date.day(order));
    let first = days.next().ok_or_else(|| format!("names no real day; {EXAMPLES}"))?;
    match days.find(|&day| day != first) {
        None => Ok(first),
        Some(second) => Err(format!(
            "is ambiguous, as day and month could be either way round: write {} or {}",
            spell_day(first),
            spell_day(second)
        )),
    }
}

pub(super) fn spell_day(day: Day) -> String {
    let Day { year, month, day } = day;
    match year {
        Some(year) => format!("{year}-{month:02}-{day:02}"),
        None => jiff::civil::date(2000, month, day).strftime("%b %-d").to_string(),
    }
}

/// A day that is named by its distance from today.
#[derive(Clone, Copy)]
enum Relative {
    Days(i8),
    /// The latest such day, today included. Monday is 1.
    Weekday(u8),
}

impl Relative {
    fn date(self, today: jiff::civil::Date) -> Option<jiff::civil::Date> {
        let days = match self {
            Self::Days(days) => days,
            Self::Weekday(day) => {
                -(today.weekday().to_monday_one_offset() - day as i8).rem_euclid(7)
            }
        };
        today.checked_add(days.days()).ok()
    }
}

#[derive(Default)]
struct Parts {
    date: Option<Written>,
    relative: Option<Relative>,
    time: Option<i128>,
    offset: Option<i32>,
    zone: Option<TimeZone>,
}

impl Parts {
    /// Whatever a log can hold can be pasted as a bound.
    fn of_stamp(text: &str) -> Option<Self> {
        let text = text.trim_start_matches(['@', '[']).trim_end_matches(']').as_bytes();
        let stamp = Stamp::read(text).filter(|stamp| stamp.length == text.len())?;
        let date = (stamp.form != Form::Time).then_some(stamp.date);
        Some(Self { date, time: Some(stamp.time), offset: stamp.offset, ..Self::default() })
    }

    /// A date, a time of day and a zone, in any order.
    fn read(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        let mut scanner = Scanner { rest: text.as_bytes() };
        while !scanner.rest.is_empty() {
            parts.read_one(&mut scanner)?;
            scanner.skip(b" ,\t");
        }
        (parts.date.is_some() || parts.relative.is_some() || parts.time.is_some()).then_some(parts)
    }

    fn read_one(&mut self, scanner: &mut Scanner<'_>) -> Option<()> {
        if self.date.is_none()
            && let Some(date) = scanner.attempt(typed_date)
        {
            self.date = Some(date);
            scanner
                .attempt(|ahead| ahead.one_of(b"T_-").and(starts_with_digit(ahead).then_some(())));
        } else if self.time.is_none()
            && let Some(time) = scanner.attempt(|ahead| typed_time(ahead, self.date.is_some()))
        {
            self.time = Some(time);
        } else if self.offset.is_none()
            && let Some(offset) = scanner.attempt(Scanner::zone)
        {
            self.offset = Some(offset);
        } else if let Some(Written::Plain(day @ Day { year: None, .. })) = &mut self.date
            && let Some(year) = scanner.attempt(Scanner::year)
        {
            *day = Day::new(Some(year), day.month as u32, day.day as u32)?;
        } else if let Some(day) = scanner.attempt(Scanner::weekday) {
            self.relative = Some(Relative::Weekday(day));
        } else {
            let word =
                scanner.rest.split(|byte| b" ,\t".contains(byte) || !byte.is_ascii()).next()?;
            scanner.rest = &scanner.rest[word.len()..];
            self.read_word(std::str::from_utf8(word).ok()?)?;
        }
        Some(())
    }

    fn read_word(&mut self, word: &str) -> Option<()> {
        match word.to_ascii_lowercase().as_str() {
            "at" | "on" => {}
            "today" if self.date.is_none() => self.relative = Some(Relative::Days(0)),
            "yesterday" if self.date.is_none() => self.relative = Some(Relative::Days(-1)),
            "tomorrow" if self.date.is_none() => self.relative = Some(Relative::Days(1)),
            "midnight" if self.time.is_none() => self.time = Some(0),
            "noon" if self.time.is_none() => self.time = Some(DAY / 2),
            _ if word.contains('/') && word.starts_with(char::is_alphabetic) => {
                self.zone = Some(TimeZone::get(word).ok()?);
            }
            _ => return None,
        }
        Some(())
    }
}

fn starts_with_digit(scanner: &Scanner<'_>) -> bool {
    scanner.rest.first().is_some_and(u8::is_ascii_digit)
}

fn typed_date(scanner: &mut Scanner<'_>) -> Option<Written> {
    let mut as_time = *scanner;
    // `7.30pm` is a time, though `7.30` is a date.
    let has_half_day = as_time.clock().is_some() && as_time.rest.len() + 5 < scanner.rest.len();
    let date = scanner
        .attempt(Scanner::date)
        .filter(|date| !(has_half_day && matches!(date, Written::Numbers(.., None))));
    date.or_else(|| month_of_year(scanner))
}

/// `2015-07` or `July 2015`, as its first day.
fn month_of_year(scanner: &mut Scanner<'_>) -> Option<Written> {
    let (year, month) = match scanner.attempt(Scanner::year) {
        Some(year) => (year, scanner.one_of(b"-/").and_then(|_| scanner.number(1..=2))?),
        None => {
            let month = crate::names::month(scanner.letters())?;
            scanner.skip(b" ");
            (scanner.year()?, month.into())
        }
    };
    // What goes on like a date, such as `2015-02-30`, is a date that does not exist.
    scanner.rest.is_empty().then_some(())?;
    Day::new(Some(year), month, 1).map(Written::Plain)
}

/// `19:00` or `7pm`; after a date, also `19` and `19h`.
fn typed_time(scanner: &mut Scanner<'_>, after_date: bool) -> Option<i128> {
    if let Some((time, _)) = scanner.attempt(Scanner::clock) {
        return Some(time);
    }
    let hour = scanner.number(1..=2)?;
    if let Some(hour) = scanner.attempt(|ahead| ahead.half_day(hour)) {
        return time_of_day(hour, 0, 0);
    }
    scanner.one_of(b"h");
    if after_date { time_of_day(hour, 0, 0) } else { None }
}
