//! What `--summary` says of one column.

use crate::date::{looks_like_date, moment};
use crate::number::{Extremes, Number, is_integer};
use crate::tally::{Tally, quoted, with_counts};
use crate::wording::{brief, span};

/// How many distinct values are counted, over all columns and in one.
const VALUES_IN_ALL: usize = 80_000;
const VALUES_IN_ONE: usize = 10_000;

#[derive(Clone, Copy)]
enum Type {
    Integer,
    Number,
    Date,
    Boolean,
    Text,
}

const TYPE_NAMES: [&str; 5] = ["integer", "number", "date", "boolean", "text"];

pub struct Profile {
    /// How many cells there were of each [`Type`].
    counts: [u64; 5],
    numbers: Extremes,
    /// The first and the last.
    dates: Option<[Vec<u8>; 2]>,
    example: Option<String>,
    values: Tally,
}

impl Profile {
    /// For one of `columns` columns.
    pub fn new(columns: usize) -> Self {
        let values = Tally::new((VALUES_IN_ALL / columns).clamp(2, VALUES_IN_ONE));
        let numbers = Extremes::default();
        Self { counts: [0; 5], numbers, dates: None, example: None, values }
    }

    /// Takes a cell that is not blank.
    #[inline]
    pub fn add(&mut self, cell: &[u8]) {
        self.values.add(cell);
        let kind = if let Some(number) = Number::of(cell) {
            self.numbers.add(number);
            if is_integer(cell) { Type::Integer } else { Type::Number }
        } else if looks_like_date(cell) {
            let [first, last] = self.dates.get_or_insert_with(|| [cell.into(), cell.into()]);
            if is_before(cell, first) {
                cell.clone_into(first);
            } else if is_before(last, cell) {
                cell.clone_into(last);
            }
            Type::Date
        } else if cell.eq_ignore_ascii_case(b"true") || cell.eq_ignore_ascii_case(b"false") {
            Type::Boolean
        } else {
            self.example.get_or_insert_with(|| quoted(cell));
            Type::Text
        };
        self.counts[kind as usize] += 1;
    }

    pub fn describe(&self, rows: u64) -> String {
        let mut counts = self.counts;
        if counts[Type::Number as usize] > 0 {
            counts[Type::Number as usize] += std::mem::take(&mut counts[Type::Integer as usize]);
        }
        let filled: u64 = counts.iter().sum();
        if filled == 0 {
            return "empty".into();
        }
        let types = TYPE_NAMES.iter().zip(counts).filter(|&(_, count)| count > 0);
        let types = types.map(|(name, count)| match count == filled {
            true => (*name).to_owned(),
            false => format!("{name} ({count})"),
        });
        let mut parts = vec![types.collect::<Vec<_>>().join(" or ")];
        parts.extend(self.numbers.describe());
        parts
            .extend(self.dates.iter().map(|[first, last]| span(brief(first, 40), brief(last, 40))));
        if rows > filled {
            parts.push(format!("{} empty", rows - filled));
        }
        let (distinct, qualifier, most) = match self.values.distinct() {
            Ok(count) => (count.to_string(), "", if count <= 8 { count } else { 5 }),
            Err(more_than) => (format!("over {more_than}"), "at least ", 5),
        };
        parts.push(format!("{distinct} distinct"));
        let mut common = self.values.common(most);
        if common.first().is_none_or(|&(_, count)| count == 1) || most == 5 {
            common.retain(|&(_, count)| count > 1);
        }
        let text = parts.join(", ");
        match &self.example {
            _ if !common.is_empty() => format!("{text}: {}", with_counts(&common, qualifier)),
            Some(example) => format!("{text}, such as {example}"),
            None => text,
        }
    }
}

/// Dates that are written in the same zone sort as text, which is quicker than reading them.
fn is_before(date: &[u8], other: &[u8]) -> bool {
    let zone = |date: &[u8]| date.iter().skip(16).position(|byte| matches!(byte, b'+' | b'-'));
    let is_alike = date.len() == other.len()
        && date.get(10) == other.get(10)
        && zone(date) == zone(other)
        && zone(date).is_none_or(|at| date[16 + at..] == other[16 + at..]);
    if !is_alike && let Some((date, other)) = moment(date).zip(moment(other)) {
        return date.compare(other).is_lt();
    }
    date < other
}
