//! What `--summary` says of one column.

use crate::number::{Extremes, is_integer, number};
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
    empty: u64,
    numbers: Extremes,
    /// The first and the last. ISO 8601 sorts as text.
    dates: Option<[Vec<u8>; 2]>,
    example: Option<String>,
    values: Tally,
}

impl Profile {
    /// For one of `columns` columns.
    pub fn new(columns: usize) -> Self {
        let values = Tally::new((VALUES_IN_ALL / columns).clamp(2, VALUES_IN_ONE));
        let numbers = Extremes::default();
        Self { counts: [0; 5], empty: 0, numbers, dates: None, example: None, values }
    }

    pub fn add(&mut self, cell: &[u8]) {
        let cell = cell.trim_ascii();
        if cell.is_empty() {
            self.empty += 1;
            return;
        }
        self.values.add(cell);
        let kind = if let Some(value) = number(cell) {
            self.numbers.add(value, cell);
            if is_integer(cell) { Type::Integer } else { Type::Number }
        } else if is_date(cell) {
            let [first, last] = self.dates.get_or_insert_with(|| [cell.into(), cell.into()]);
            if cell < &first[..] {
                cell.clone_into(first);
            } else if cell > &last[..] {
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

    pub fn describe(&self) -> String {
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
        if self.empty > 0 {
            parts.push(format!("{} empty", self.empty));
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

/// Whether the cell starts like `2024-01-31`. Other spellings are ambiguous, and count as text.
fn is_date(cell: &[u8]) -> bool {
    let fits = |(byte, model): (&u8, &u8)| byte == model || *model == b'0' && byte.is_ascii_digit();
    (10..=40).contains(&cell.len())
        && cell.iter().zip(b"0000-00-00").all(fits)
        && matches!(cell.get(10), None | Some(b'T' | b' '))
}
