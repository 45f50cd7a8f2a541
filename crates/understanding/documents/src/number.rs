//! Numbers as documents write them, compared without rounding.

use std::cmp::Ordering;

use bounded_base::escape::clip;

use crate::wording::{brief, span};

pub fn is_integer(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// A finite number in the spelling of programs: no grouping, and a point for decimals.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    rounded: f64,
    written: &'a [u8],
}

impl<'a> Number<'a> {
    #[inline]
    pub fn of(written: &'a [u8]) -> Option<Self> {
        match written.first()? {
            // No program writes zero as `0e12`, but hashes and ids look like that.
            b'0' if written.contains(&b'e') || written.contains(&b'E') => {
                written.contains(&b'.').then_some(())?;
            }
            b'0'..=b'9' | b'-' | b'+' | b'.' => {}
            _ => return None,
        }
        let rounded: f64 = str::from_utf8(written).ok()?.parse().ok()?;
        rounded.is_finite().then_some(Self { rounded, written })
    }

    /// Rounding keeps the order of numbers, so only those that round alike need their digits read.
    #[inline]
    pub fn compare(self, other: Number<'_>) -> Ordering {
        match self.rounded.partial_cmp(&other.rounded) {
            Some(Ordering::Equal) if self.written != other.written => {
                let order = self.magnitude().cmp(&other.magnitude());
                if self.rounded < 0.0 { order.reverse() } else { order }
            }
            order => order.unwrap_or(Ordering::Equal),
        }
    }

    /// The place of the first significant digit, and the significant digits. `None` for zero.
    #[cold]
    fn magnitude(self) -> Option<(i64, String)> {
        let text = str::from_utf8(self.written).ok()?.trim_start_matches(['-', '+']);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let digits = mantissa.replace('.', "");
        let zeros = digits.find(|digit| digit != '0')?;
        let point = mantissa.find('.').unwrap_or(mantissa.len()) as i64 - zeros as i64;
        Some((point.saturating_add(exponent.parse().ok()?), digits.trim_matches('0').into()))
    }
}

/// A [`Number`] that owns its text.
#[derive(Clone)]
pub struct NumberBuf {
    rounded: f64,
    written: Vec<u8>,
}

impl NumberBuf {
    /// More digits than a finite number has before its point.
    const LONGEST: usize = 320;

    pub fn new(number: Number<'_>) -> Self {
        Self { rounded: number.rounded, written: clip(number.written, Self::LONGEST).into() }
    }

    #[inline]
    pub fn get(&self) -> Number<'_> {
        Number { rounded: self.rounded, written: &self.written }
    }

    fn set(&mut self, number: Number<'_>) {
        self.rounded = number.rounded;
        clip(number.written, Self::LONGEST).clone_into(&mut self.written);
    }
}

/// The least and the greatest of some numbers, as they were written.
#[derive(Default)]
pub struct Extremes(Option<Box<[NumberBuf; 2]>>);

impl Extremes {
    #[inline]
    pub fn add(&mut self, number: Number<'_>) {
        let both = self.0.get_or_insert_with(|| Box::new([number; 2].map(NumberBuf::new)));
        let [least, most] = &mut **both;
        if number.compare(most.get()).is_gt() {
            most.set(number);
        } else if number.compare(least.get()).is_lt() {
            least.set(number);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.iter().flat_map(|both| &**both).for_each(|extreme| self.add(extreme.get()));
    }

    pub fn describe(&self) -> Option<String> {
        let [least, most] = self.0.as_deref()?;
        Some(span(brief(&least.written, 40), brief(&most.written, 40)))
    }
}
