//! The shape of a line: what stays when its variable parts are taken out.

use bounded_base::hash::{mix, mix_bytes};

use crate::words::{PieceKind, Pieces, is_code, stems};

/// A hash that is equal for lines that differ only in numbers, ids, addresses, times, paths,
/// white space and colour. Every other word counts, and so does punctuation, so that two error
/// messages stay apart.
pub fn shape(line: &[u8]) -> u64 {
    let mut hash = 0;
    // The hash just after the last value, until a word follows. Going back to it makes one value
    // of a whole run, such as a time or a list of numbers.
    let mut after_value = None;
    let mut last_mark = 0;
    for piece in Pieces::new(line) {
        let first = piece.text[0];
        match piece.kind {
            // A ruler, an underline or a row of dots is the same at any length.
            PieceKind::Mark if first == last_mark => {}
            PieceKind::Mark
                if first == b'-' && line.get(piece.end()).is_some_and(u8::is_ascii_digit) => {}
            PieceKind::Mark => hash = mix(hash, first.into()),
            PieceKind::Value => hash = *after_value.get_or_insert(mix(hash, 1)),
            PieceKind::Code | PieceKind::Word => hash = mix_bytes(hash, piece.text),
            PieceKind::Numbered => {
                let letters = stems(piece.text).flatten().filter(|byte| **byte >= b'A');
                hash = letters.fold(mix(hash, 2), |hash, &letter| mix(hash, letter.into()));
            }
        }
        last_mark = if piece.kind == PieceKind::Mark { first } else { 0 };
        if !matches!(piece.kind, PieceKind::Mark | PieceKind::Value) {
            after_value = None;
        }
    }
    hash
}

/// Remembers shapes, for a flood of lines that differ from earlier ones only in their digits.
#[derive(Default)]
pub struct Shapes {
    /// Pairs of a line's key and its shape, each in the slot that its key picks. A shape of 0 means
    /// that it depends on the digits.
    known: Vec<(u64, u64)>,
}

impl Shapes {
    const SLOT_BITS: u32 = 16;

    /// The same as [`shape`].
    pub fn of(&mut self, line: &[u8]) -> u64 {
        let (words, rest) = line.as_chunks::<8>();
        let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let words = words.iter().map(|word| u64::from_le_bytes(*word)).chain([last]);
        let key = words.fold(mix(0, line.len() as u64 + 1), |key, word| mix(key, with_zeros(word)));
        self.known.resize(1 << Self::SLOT_BITS, (0, 0));
        let slot = &mut self.known[(key >> (u64::BITS - Self::SLOT_BITS)) as usize];
        if slot.0 != key {
            *slot = (key, if may_have_code(line) { 0 } else { shape(line) });
        }
        if slot.1 == 0 { shape(line) } else { slot.1 }
    }
}

/// Whether other digits could give the line a code, which is where it matters which they are.
fn may_have_code(line: &[u8]) -> bool {
    let mut trial = line.to_vec();
    let mut start = 0;
    line.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).any(|run| {
        let number = start..start + run.len();
        start = number.end;
        run[0].is_ascii_digit() && run.len() <= 3 && {
            trial[number.clone()].copy_from_slice(&b"500"[..run.len()]);
            is_code(&trial, number)
        }
    })
}

/// Eight bytes with each digit turned into `0`.
fn with_zeros(word: u64) -> u64 {
    const EACH: u64 = u64::MAX / 255;
    let from_zero = word ^ (EACH * 0x30);
    // Adding 118 sets the top bit of any byte that is 10 or more.
    let digits = !(((from_zero & (EACH * 0x7f)) + EACH * 118) | from_zero) & (EACH * 0x80);
    word & !((digits >> 7) * 0x0f)
}

#[cfg(test)]
mod tests {
    use super::{Shapes, shape};

    #[test]
    fn a_remembered_shape_is_the_shape() {
        let mut shapes = Shapes::default();
        for byte in 0..=255u8 {
            for before in [
                "error: node",
                "error 1",
                "\"GET / HTTP/1.1\" ",
                "\"level\":",
                "\x1b[3",
                "status=5",
                "HTTP 5",
            ] {
                let line = [before.as_bytes(), &[byte], b"0 left"].concat();
                assert_eq!(shapes.of(&line), shape(&line), "{}", line.escape_ascii());
            }
        }
    }

    #[test]
    fn variable_parts_do_not_count() {
        for (a, b) in [
            ("f30.c:2:29: error: no member", "src/deep/x.c:114:3: error: no member"),
            ("Mon Jul  4 09:00:01 took 950 ms", "Tue Aug 16 19:10:11 took 1.2 s"),
            ("commit 3fa9c1e at 0x7ffe12", "commit e91bb02 at 0xdeadbeef"),
            ("from 10.0.0.1:80", "from db.example.org:5432"),
            ("link aa:0b:cc:1d:ee:ff up", "link 00:1b:44:11:3a:b7 up"),
            ("block blk_-17 moved by -3", "block blk_905 moved by 4"),
            ("\x1b[1;31mfailed\x1b[0m: job7\r", "failed: job12"),
            ("   |  ^~~~", "   |     ^~~~~~~~~"),
        ] {
            assert_eq!(shape(a.as_bytes()), shape(b.as_bytes()), "{a} | {b}");
        }
    }

    #[test]
    fn different_messages_stay_apart() {
        for (a, b) in [
            ("a.c:1: error: expected ';'", "a.c:1: error: expected ')'"),
            ("a.c:1: error: no member ‘length’", "a.c:1: error: no member ‘size’"),
            ("a.c:1: error: unused", "a.c:1: warning: unused"),
            ("test_utf8 FAILED", "test_sha256 FAILED"),
            ("java.io.IOException: 5", "java.lang.IllegalStateException: 5"),
            (r#""GET /a HTTP/1.1" 200 5"#, r#""GET /a HTTP/1.1" 500 5"#),
        ] {
            assert_ne!(shape(a.as_bytes()), shape(b.as_bytes()), "{a} | {b}");
        }
    }
}
