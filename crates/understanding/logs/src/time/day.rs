//! Dates as they are written, which may leave the year or the order of their parts open.

use jiff::civil::{Date, date};

const EPOCH: Date = date(1970, 1, 1);

/// The order of the parts of a date such as `03/04/05`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Ymd,
    Mdy,
    Dmy,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::Ymd, Self::Mdy, Self::Dmy];

    /// The word that asks for this order in a bound.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ymd => "ymd",
            Self::Mdy => "mdy",
            Self::Dmy => "dmy",
        }
    }
}

/// A day of the calendar, in a year that may be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Day {
    pub year: Option<i16>,
    pub month: i8,
    pub day: i8,
}

impl Day {
    pub fn new(year: Option<u32>, month: u32, day: u32) -> Option<Self> {
        const LEAP_YEAR: i16 = 2000;
        let year = year.map(i16::try_from).transpose().ok()?;
        let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
        Date::new(year.unwrap_or(LEAP_YEAR), month, day).ok().map(|_| Self { year, month, day })
    }

    pub fn of(date: Date) -> Self {
        Self { year: Some(date.year()), month: date.month(), day: date.day() }
    }

    /// The day that is `days` after 1970-01-01.
    pub fn from_number(days: i64) -> Option<Self> {
        EPOCH.checked_add(jiff::Span::new().try_days(days).ok()?).ok().map(Self::of)
    }

    /// Days since 1970-01-01. February 29 in a year that was guessed wrong counts as March 1.
    pub fn number(self, default_year: i16) -> Option<i64> {
        let first = Date::new(self.year.unwrap_or(default_year), self.month, 1).ok()?;
        Some(first.duration_since(EPOCH).as_hours() / 24 + i64::from(self.day) - 1)
    }
}

/// The date of a timestamp or a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    /// A time of day alone.
    Missing,
    Plain(Day),
    /// Two numbers, and perhaps a third, that only an [`Order`] makes a date of.
    Numbers(u32, u32, Option<u32>),
    /// Days since 1970-01-01.
    Epoch(i64),
}

impl Written {
    /// The day that it names, if no order of its parts gives another.
    pub fn only_day(self) -> Option<Day> {
        let mut days = Order::ALL.into_iter().filter_map(|order| self.day(order));
        let first = days.next()?;
        days.all(|day| day == first).then_some(first)
    }

    pub fn day(self, order: Order) -> Option<Day> {
        match (self, order) {
            (Self::Missing, _) => None,
            (Self::Plain(day), _) => Some(day),
            (Self::Epoch(days), _) => Day::from_number(days),
            (Self::Numbers(day, month, year), Order::Dmy)
            | (Self::Numbers(month, day, year), Order::Mdy)
            | (Self::Numbers(month, day, year @ None), Order::Ymd) => {
                Day::new(year.map(full_year), month, day)
            }
            (Self::Numbers(year, month, Some(day)), Order::Ymd) => {
                Day::new(Some(full_year(year)), month, day)
            }
        }
    }
}

/// Two-digit years are 1969 to 2068, as in POSIX.
pub(super) fn full_year(year: u32) -> u32 {
    match year {
        0..69 => 2000 + year,
        69..100 => 1900 + year,
        _ => year,
    }
}
