//! Which columns of a table say when a row happened.

use bounded_logs::{Form, suggests_time};

use super::rows::Record;
use crate::date::looks_like_date;

/// So many of a column's filled cells decide what it holds.
const SAMPLE_CELLS: usize = 20;

pub struct TimeColumns {
    /// The columns of ISO dates, or else of other dates, or else of epoch times. The first is used.
    pub dates: Vec<usize>,
    /// The column with the times of day, where the dates have none.
    pub clock: Option<usize>,
}

impl TimeColumns {
    pub(super) fn of(names: &[String], rows: &[Record]) -> Self {
        let holds = |column: usize, fits: &dyn Fn(&[u8]) -> bool| {
            let cells = rows.iter().map(|row| row.cell(column).trim_ascii());
            let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).take(SAMPLE_CELLS).collect();
            2 * cells.iter().filter(|cell| fits(cell)).count() >= cells.len().max(1)
        };
        let is_named = |column: usize| suggests_time(names[column].as_bytes());
        let kinds: [&dyn Fn(usize) -> bool; 3] = [
            &|column| holds(column, &looks_like_date),
            &|column| {
                holds(column, &|cell| {
                    matches!(Form::of(cell), Some(Form::DateAndTime | Form::Date))
                })
            },
            &|column| {
                is_named(column) && holds(column, &|cell| Form::of(cell) == Some(Form::Epoch))
            },
        ];
        let columns = kinds.iter().map(|fits| (0..names.len()).filter(|&at| fits(at)).collect());
        let dates: Vec<usize> =
            { columns }.find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default();
        let bare = dates.first().filter(|&&date| holds(date, &is_bare_date));
        let clock = bare.and_then(|&date| {
            let is_time = |at: &usize| names[*at].eq_ignore_ascii_case("time");
            let mut candidates = [date + 1].into_iter().chain((0..names.len()).filter(is_time));
            candidates.find(|&column| holds(column, &is_clock))
        });
        Self { dates, clock }
    }

    /// The date of a row and its time of day, which together read as one timestamp.
    pub(super) fn of_row<'r>(&self, row: &'r Record) -> Option<[&'r [u8]; 2]> {
        let date = row.cell(*self.dates.first()?).trim_ascii();
        if !is_bare_date(date) {
            let is_time =
                looks_like_date(date) || Form::of(date).is_some_and(|it| it != Form::Time);
            return is_time.then_some([date, b""]);
        }
        let clock = self.clock.map(|column| row.cell(column).trim_ascii());
        Some([date, clock.filter(|cell| is_clock(cell)).unwrap_or(b"00:00:00")])
    }
}

fn is_bare_date(cell: &[u8]) -> bool {
    if looks_like_date(cell) { cell.len() == 10 } else { Form::of(cell) == Some(Form::Date) }
}

fn is_clock(cell: &[u8]) -> bool {
    matches!(cell, [b'0'..=b'9', b':', _, _, ..] | [b'0'..=b'9', _, b':', _, _, ..])
}
