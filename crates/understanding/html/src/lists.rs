//! The numbers of an ordered list's items.

use crate::elements::Tag;

pub struct Numbering {
    next: i64,
    step: i64,
    numerals: u8,
}

impl Numbering {
    /// `None` for a list with bullets, and for one that counts down from a number that is not known.
    pub fn of(list: &Tag) -> Option<Self> {
        let (next, step) =
            if list.is_reversed { (list.number?, -1) } else { (list.number.unwrap_or(1), 1) };
        (list.name == b"ol").then_some(Self { next, step, numerals: list.numerals })
    }

    /// The marker of the next item, which may give its own `value`.
    pub fn next(&mut self, value: Option<i64>) -> String {
        let number = value.unwrap_or(self.next);
        self.next = number.saturating_add(self.step);
        let marker = match (self.numerals.to_ascii_lowercase(), number) {
            (b'a', 1..) => letters(number),
            (b'i', 1..4000) => roman(number),
            _ => number.to_string(),
        };
        (if self.numerals.is_ascii_uppercase() { marker.to_uppercase() } else { marker }) + ". "
    }
}

fn letters(number: i64) -> String {
    let (before, last) = ((number - 1) / 26, char::from(b'a' + ((number - 1) % 26) as u8));
    if before == 0 { last.into() } else { format!("{}{last}", letters(before)) }
}

fn roman(mut number: i64) -> String {
    const VALUES: [i64; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let signs = "m cm d cd c xc l xl x ix v iv i".split(' ').zip(VALUES);
    let signs = signs.map(|(sign, value)| {
        let times = number / value;
        number %= value;
        sign.repeat(times as usize)
    });
    signs.collect()
}
