//! Lengths of time, as people type them.

use std::time::Duration;

/// The spellings of each unit, and its seconds.
const UNITS: [(&str, f64); 6] = [
    ("ms msec msecs millisecond milliseconds", 0.001),
    ("s sec secs second seconds", 1.0),
    ("m min mins minute minutes", 60.0),
    ("h hr hrs hour hours", 3600.0),
    ("d day days", 86_400.0),
    ("w wk week weeks", 604_800.0),
];

/// Reads `250ms`, `1.5m`, `1h30m` or `2 days`. Every number needs its unit.
pub fn duration(text: &str) -> Option<Duration> {
    let mut rest = text.trim();
    let mut total = Duration::ZERO;
    loop {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let after = after.trim_start();
        let (unit, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let is_it = |name: &str| name.eq_ignore_ascii_case(unit);
        let (_, seconds) = UNITS.iter().find(|(names, _)| names.split(' ').any(is_it))?;
        let part = Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds).ok()?;
        total = total.checked_add(part)?;
        rest = after.trim_start();
        if rest.is_empty() {
            return Some(total);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_each_needs_a_number_and_a_unit() {
        for (text, ms) in
            [("250ms", 250), ("1.5m", 90_000), ("1h30m", 5_400_000), ("1 Day 1s", 86_401_000)]
        {
            assert_eq!(duration(text), Some(Duration::from_millis(ms)), "{text}");
        }
        for text in ["", "5", "1h30", "m", "-1s", "1x", "1..2s", "1e99s"] {
            assert_eq!(duration(text), None, "{text}");
        }
    }
}
