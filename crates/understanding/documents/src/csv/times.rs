//! Which columns of a table say when a row happened.

use bounded_logs::{Form, Named};

use super::rows::Record;
use crate::date::looks_like_date;

/// So many of a column's filled cells decide what it holds.
const SAMPLE_CELLS: usize = 20;

pub struct TimeColumns {
    /// The columns of ISO dates, or else of other dates, or else of epoch times. The first is used.
    pub dates: Vec<usize>,
    /// The column with the times of day, where the dates have none.
    pub clock: Option<usize>,
    /// With no dates, a column of ids or sizes could be taken for epoch times.
    pub has_lookalike: bool,
}

impl TimeColumns {
    pub(super) fn of(names: &[String], rows: &[Record]) -> Self {
        let holds = |column: usize, fits: &dyn Fn(&[u8]) -> bool| {
            let cells = rows.iter().map(|row| row.cell(column).trim_ascii());
            let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).take(SAMPLE_CELLS).collect();
            2 * cells.iter().filter(|cell| fits(cell)).count() >= cells.len().max(1)
        };
        let named = |column: usize| Named::of(names.get(column).map_or(&[], String::as_bytes));
        let has_form = |column, forms: &[Form]| {
            holds(column, &|cell| {
                Form::of(cell).is_some_and(|(form, is_all)| is_all && forms.contains(&form))
            })
        };
        let kinds: [&dyn Fn(usize) -> bool; 3] = [
            &|column| holds(column, &looks_like_date),
            &|column| has_form(column, &[Form::DateAndTime, Form::Date]),
            &|column| named(column) == Named::Time && has_form(column, &[Form::Epoch]),
        ];
        let mut columns =
            kinds.iter().map(|fits| (0..names.len()).filter(|&at| fits(at)).collect());
        let dates: Vec<usize> =
            columns.find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default();
        let clock =
            dates.first().filter(|&&date| has_form(date, &[Form::Date])).and_then(|&date| {
                let is_time = |at: &usize| names[*at].eq_ignore_ascii_case("time");
                let mut candidates = [date + 1].into_iter().chain((0..names.len()).filter(is_time));
                candidates.find(|&at| {
                    named(at) != Named::NoTime && holds(at, &|cell| clock(cell).is_some())
                })
            });
        let is_lookalike = |at| named(at) == Named::NoTime && has_form(at, &[Form::Epoch]);
        Self { has_lookalike: dates.is_empty() && (0..names.len()).any(is_lookalike), dates, clock }
    }

    /// The date of a row and its time of day, which together read as one timestamp.
    pub(super) fn of_row<'r>(&self, row: &'r Record) -> Option<[&'r [u8]; 2]> {
        let date = row.cell(*self.dates.first()?).trim_ascii();
        match Form::of(date)? {
            (Form::Time, _) => None,
            (Form::Date, is_all) => {
                let time = self.clock.and_then(|column| clock(row.cell(column).trim_ascii()));
                let date = if is_all { date } else { date.split(|&byte| byte == b' ').next()? };
                Some([date, time.unwrap_or(b"00:00:00")])
            }
            (Form::DateAndTime | Form::Epoch, _) => Some([date, b""]),
        }
    }
}

/// The time of day that a cell holds. Of a slot such as `09:00-10:00`, that is its start.
fn clock(cell: &[u8]) -> Option<&[u8]> {
    let rest = match cell {
        [b'0'..=b'9', b':', rest @ ..]
        | [b'0' | b'1', b'0'..=b'9', b':', rest @ ..]
        | [b'2', b'0'..=b'3', b':', rest @ ..] => rest,
        _ => return None,
    };
    match rest {
        [b'0'..=b'5', b'0'..=b'9', end @ ..] if end.starts_with(b"-") => {
            Some(&cell[..cell.len() - end.len()])
        }
        [b'0'..=b'5', b'0'..=b'9', ..] => Some(cell),
        _ => None,
    }
}
