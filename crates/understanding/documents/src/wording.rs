//! Pieces of messages and summaries that several views share.

use bounded_base::{counted, nearest};

/// `3`, or `3 to 9`.
pub fn span<T: std::fmt::Display + PartialEq>(least: T, most: T) -> String {
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}

/// The start of `text` on one line, with `…` where it was cut.
pub fn brief(text: &[u8], characters: usize) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * (characters + 1))]);
    let mut rest = start.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = rest.by_ref().take(characters).collect();
    if rest.next().is_some() {
        shown.push('…');
    }
    shown
}

/// As many of `names` as fit in about `room` bytes, and the number of the others.
pub fn listed(names: &[&str], room: usize) -> String {
    let mut list = String::new();
    for (index, name) in names.iter().enumerate() {
        if list.len() > room {
            return format!("{list} and {} more", names.len() - index);
        }
        if index > 0 {
            list.push_str(", ");
        }
        list.push_str(&brief(name.as_bytes(), 80));
    }
    list
}

/// The real `names` in their order, after the nearest to `wanted` when there are many.
pub fn alternatives(wanted: &str, noun: &str, names: &[&str]) -> String {
    match names.len() {
        0 => format!("there are no {noun}"),
        1..=6 => format!("the {noun} are {}", listed(names, 600)),
        _ => {
            let nearest = listed(&nearest(wanted, names.iter().copied(), 3), 200);
            format!("nearest: {nearest}; the {noun} are {}", listed(names, 500))
        }
    }
}

/// Counts the damaged records of an input, and locates the first few.
#[derive(Default)]
pub struct Damaged {
    count: u64,
    first: Vec<String>,
}

impl Damaged {
    pub fn add(&mut self, describe: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < 5 {
            self.first.push(describe());
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn report(&self, noun: &str, outcome: &str) -> Option<String> {
        let more = if self.count > self.first.len() as u64 { "; …" } else { "" };
        let places = self.first.join("; ");
        (self.count > 0).then(|| format!("{} {outcome}: {places}{more}", counted(self.count, noun)))
    }
}
