//! Amounts of output, in bytes and lines at once.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// An amount of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    pub bytes: usize,
    pub lines: usize,
}

impl Room {
    pub const DEFAULT_CAP: Self = Self { bytes: 7500, lines: 500 };
    /// More than any output, with headroom for sums.
    pub const UNLIMITED: Self = Self { bytes: usize::MAX >> 8, lines: usize::MAX >> 8 };

    pub fn holds(self, other: Self) -> bool {
        other.bytes <= self.bytes && other.lines <= self.lines
    }

    /// Spends `cost` if there is room for it.
    pub fn take(&mut self, cost: Self) -> bool {
        let fits = self.holds(cost);
        if fits {
            *self = self.less(cost);
        }
        fits
    }

    pub fn less(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(other.bytes),
            lines: self.lines.saturating_sub(other.lines),
        }
    }

    pub fn part(self, numerator: usize, denominator: usize) -> Self {
        let part = |amount: usize| amount.saturating_mul(numerator) / denominator;
        Self { bytes: part(self.bytes), lines: part(self.lines) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { bytes: self.bytes.min(other.bytes), lines: self.lines.min(other.lines) }
    }
}

impl AddAssign for Room {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.lines += other.lines;
    }
}
