//! Puts the timestamps of a log on one line of time, supplying the year or date that they lack.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::day::{Order, Written};
use super::stamp::Stamp;
use super::units::{DAY, SECOND};

/// A reading of a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Moment {
    /// Nanoseconds from 1970-01-01 00:00 on that clock.
    pub wall: i128,
    /// Seconds east of Greenwich.
    pub offset: Option<i32>,
}

/// How much of the date a log writes, and so how much of a [`Moment`] is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    NoYear,
    NoDate,
}

impl Moment {
    /// What to compare with `other.wall`. Zones count only if both have one.
    #[inline]
    pub fn on_clock_of(self, other: Self) -> i128 {
        match (self.offset, other.offset) {
            (Some(own), Some(theirs)) => self.wall + i128::from(theirs - own) * SECOND,
            _ => self.wall,
        }
    }

    #[inline]
    pub fn is_before(self, other: Self) -> bool {
        self.on_clock_of(other) < other.wall
    }

    /// The reading of the clock, in a format of `strftime`.
    pub fn format(self, format: &str) -> String {
        let time = Timestamp::from_nanosecond(self.wall).unwrap_or(Timestamp::MAX);
        Offset::UTC.to_datetime(time).strftime(format).to_string()
    }

    /// A spelling that reads back as a bound.
    pub fn spell(self, detail: Detail) -> String {
        let time = self.format(match detail {
            Detail::Full => "%Y-%m-%d %H:%M:%S%.f",
            Detail::NoYear => "%b %-d %H:%M:%S%.f",
            Detail::NoDate => "%H:%M:%S%.f",
        });
        match self.offset {
            None => time,
            Some(0) => format!("{time}Z"),
            Some(seconds) => {
                let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
                format!("{time}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Timeline {
    /// How much of its dates is real. Where an entry of another format writes more, that is ignored.
    known: Detail,
    order: Order,
    year: i16,
    /// The month of the latest entry.
    month: Option<i8>,
    /// The date of the latest entry. Most entries share it, which spares the calendar's work.
    date: Written,
    /// Where that date starts.
    midnight: i128,
    time: i128,
}

impl Timeline {
    /// `year` and `day` (since 1970) are those of the first entry, should it not tell.
    pub fn new(order: Order, year: i16, day: i64, known: Detail) -> Self {
        let midnight = i128::from(day) * DAY;
        Self { known, order, year, month: None, date: Written::Missing, midnight, time: 0 }
    }

    /// The same timeline, starting in a year that stands in for the real one.
    pub fn in_unknown_year(self, year: i16) -> Self {
        Self { year, known: Detail::NoYear, ..self }
    }

    /// That of the latest entry.
    pub fn time_of_day(&self) -> i128 {
        self.time
    }

    /// When the next entry was written, or `None` if its date does not exist.
    #[inline]
    pub fn place(&mut self, stamp: &Stamp) -> Option<Moment> {
        if stamp.date == Written::Missing || self.known == Detail::NoDate {
            self.date = Written::Missing;
            if self.time - stamp.time > DAY / 2 {
                self.midnight += DAY;
            } else if self.time > 0 && stamp.time - self.time > DAY - DAY / 24 {
                // A straggler from just before midnight.
                self.midnight -= DAY;
            }
        } else if stamp.date != self.date {
            self.change_date(stamp.date)?;
        }
        self.time = stamp.time.max(1);
        Some(Moment { wall: self.midnight + stamp.time, offset: stamp.offset })
    }

    fn change_date(&mut self, date: Written) -> Option<()> {
        let mut day = date.day(self.order).or_else(|| date.only_day())?;
        if self.known != Detail::Full {
            day.year = None;
        }
        let year = day.year.unwrap_or(match self.month.map(|month| day.month - month) {
            Some(..=-6) => self.year.saturating_add(1),
            // A straggler from just before New Year.
            Some(11) => self.year.saturating_sub(1),
            _ => self.year,
        });
        self.midnight = i128::from(day.number(year)?) * DAY;
        (self.year, self.month, self.date) = (year, Some(day.month), date);
        Some(())
    }
}
