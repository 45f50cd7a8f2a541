//! Numbers as documents write them.

use crate::wording::{brief, span};

pub fn is_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// A finite number in the spelling of programs: no grouping, and a point for decimals.
pub fn number(text: &[u8]) -> Option<f64> {
    if !matches!(text.first()?, b'0'..=b'9' | b'-' | b'+' | b'.') {
        return None;
    }
    str::from_utf8(text).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The least and the greatest of some numbers, as they were written.
#[derive(Default)]
pub struct Extremes(Option<Box<[Written; 2]>>);

type Written = (f64, Vec<u8>);

impl Extremes {
    pub fn add(&mut self, value: f64, written: &[u8]) {
        let written = &written[..written.len().min(48)];
        let both = self.0.get_or_insert_with(|| Box::new([0, 1].map(|_| (value, written.into()))));
        let [least, most] = &mut **both;
        for (beyond, extreme) in [(value < least.0, least), (value > most.0, most)] {
            if beyond {
                extreme.0 = value;
                written.clone_into(&mut extreme.1);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (value, written) in other.0.into_iter().flat_map(|both| *both) {
            self.add(value, &written);
        }
    }

    pub fn describe(&self) -> Option<String> {
        let [least, most] = self.0.as_deref()?;
        Some(span(brief(&least.1, 40), brief(&most.1, 40)))
    }
}
