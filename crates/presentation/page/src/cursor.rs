//! Where a later page starts, as a short word that needs no state on disk.

use bounded_base::hash::fingerprint;

use crate::command::Command;
use crate::frame::Next;

/// The start of a page.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// How many counted rows the earlier pages showed.
    pub row: u64,
    /// How many bytes of the next row they showed.
    pub skip: u64,
    /// The first page's total, so that a later page need not count again.
    pub total: u64,
    pub total_exact: bool,
    /// Where the next row is in the input. Only the tool knows what the numbers mean.
    pub place: Vec<u64>,
}

impl Cursor {
    const CHECK_BITS: u32 = 20;

    /// Numbers in base 36 between dots. The last ties the cursor to `query` and catches typos.
    pub fn encode(&self, query: u64) -> String {
        let mut numbers = vec![self.row, self.total << 1 | u64::from(self.total_exact), self.skip];
        numbers.extend(&self.place);
        numbers.push(fingerprint((&numbers, query), Self::CHECK_BITS));
        numbers.into_iter().map(base36).collect::<Vec<_>>().join(".")
    }

    /// `None` unless `text` is what [`Self::encode`] gave for the same `query`.
    pub fn decode(text: &str, query: u64) -> Option<Self> {
        // No real position comes near this, and sums of what is below it cannot overflow.
        let number = |part| u64::from_str_radix(part, 36).ok().filter(|number| number >> 60 == 0);
        let mut numbers: Vec<u64> = text.split('.').map(number).collect::<Option<_>>()?;
        let check = numbers.pop()?;
        let [row, total, skip, ref place @ ..] = numbers[..] else { return None };
        (check == fingerprint((&numbers, query), Self::CHECK_BITS)).then(|| Self {
            row,
            skip,
            total: total >> 1,
            total_exact: total & 1 == 1,
            place: place.to_vec(),
        })
    }
}

/// Makes the commands that continue one query.
#[derive(Clone, Copy, Debug)]
pub struct Hints {
    pub(crate) query: u64,
}

impl Hints {
    /// `command` with `cursor` added.
    pub fn next(self, command: Command, cursor: &Cursor) -> Next {
        let cursor = cursor.encode(self.query);
        Next { command: command.with_value("--cursor", &cursor), cursor: Some(cursor) }
    }
}

fn base36(number: u64) -> String {
    let mut text = if number < 36 { String::new() } else { base36(number / 36) };
    text.extend(char::from_digit((number % 36) as u32, 36));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_comes_back_only_whole_and_for_its_own_query() {
        let cursor =
            Cursor { row: 251, skip: 0, total: 3301, total_exact: true, place: vec![7215, 0] };
        let text = cursor.encode(1);
        assert_eq!(Cursor::decode(&text, 1), Some(cursor));
        assert_eq!(Cursor::decode(&text, 2), None);
        assert_eq!(Cursor::decode(&text[1..], 1), None);
        assert_eq!(Cursor::decode("", 1), None);
    }
}
