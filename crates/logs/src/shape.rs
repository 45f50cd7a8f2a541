//! The shape of a line: what stays when its variable parts are taken out.

use crate::hash::{mix, mix_bytes};
use crate::words::{Kind, Pieces, stems};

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
            Kind::Mark if first == last_mark => {}
            Kind::Mark
                if first == b'-' && line.get(piece.end()).is_some_and(u8::is_ascii_digit) => {}
            Kind::Mark => hash = mix(hash, first.into()),
            Kind::Value => hash = *after_value.get_or_insert(mix(hash, 1)),
            Kind::Code => hash = mix(hash, first.into()),
            Kind::Word => hash = mix_bytes(hash, piece.text),
            Kind::Numbered => {
                let letters = stems(piece.text).flatten().filter(|byte| **byte >= b'A');
                hash = letters.fold(mix(hash, 2), |hash, &letter| mix(hash, letter.into()));
            }
        }
        last_mark = if piece.kind == Kind::Mark { first } else { 0 };
        if !matches!(piece.kind, Kind::Mark | Kind::Value) {
            after_value = None;
        }
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::shape;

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
