//! Where a later page starts, as a short word that needs no state on disk.

use bounded_base::hash::fingerprint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::frame::Next;

const LETTERS: base32::Alphabet = base32::Alphabet::Rfc4648HexLower { padding: false };
const CHECK_BYTES: usize = 3;

/// How far into a result the earlier pages got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// How many counted rows they showed.
    pub row: u64,
    /// How many bytes of the next row they showed.
    pub skip: u64,
    /// The first page's total, so that a later page need not count again.
    pub total: u64,
    pub total_exact: bool,
}

/// The start of a page. `P` is the tool's own account of where the next row is in the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor<P> {
    pub progress: Progress,
    pub place: P,
}

impl<P: Serialize> Cursor<P> {
    /// Small letters and digits. The last few tie the cursor to `query` and catch typos.
    pub fn encode(&self, query: u64) -> String {
        let mut bytes = postcard::to_allocvec(self).expect("a cursor holds plain data");
        bytes.extend(check(&bytes, query));
        base32::encode(LETTERS, &bytes)
    }
}

impl<P: DeserializeOwned> Cursor<P> {
    /// `None` unless `text` is what [`Self::encode`] gave for the same `query`.
    pub fn decode(text: &str, query: u64) -> Option<Self> {
        // The decoder passes over the spare bits of the last letter, where a typo must show too.
        let bytes =
            base32::decode(LETTERS, text).filter(|bytes| base32::encode(LETTERS, bytes) == text)?;
        let (bytes, checked) = bytes.split_last_chunk()?;
        if *checked != check(bytes, query) {
            return None;
        }
        let (cursor, rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some(cursor)
    }
}

fn check(bytes: &[u8], query: u64) -> [u8; CHECK_BYTES] {
    let hash = fingerprint((bytes, query), u64::BITS).to_le_bytes();
    std::array::from_fn(|at| hash[at])
}

/// Makes the commands that continue one query.
#[derive(Clone, Copy, Debug)]
pub struct Hints {
    pub(crate) query: u64,
}

impl Hints {
    /// `command` with a cursor added. `place` must have the type that the tool resumes with.
    pub fn next(self, command: Command, progress: Progress, place: impl Serialize) -> Next {
        let cursor = Cursor { progress, place }.encode(self.query);
        Next { command: command.with_value("--cursor", &cursor), cursor: Some(cursor) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_comes_back_only_whole_and_for_its_own_query() {
        let progress = Progress { row: 251, skip: 0, total: 3301, total_exact: true };
        let cursor = Cursor { progress, place: Some(7215_u64) };
        let text = cursor.encode(1);
        let decode = Cursor::<Option<u64>>::decode;
        assert_eq!(decode(&text, 1), Some(cursor));
        assert_eq!([decode(&text, 2), decode(&text[1..], 1), decode("", 1)], [None, None, None]);
    }
}
