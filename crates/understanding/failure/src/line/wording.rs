//! A coarser likeness than a line's shape: the wording, without the names in it.

use bounded_base::hash::mix_bytes;

/// A hash that is equal for `unused variable 'a'` and `unused variable 'b'`, and for the same
/// failure reported by `test_one` and `test_two`.
pub(crate) fn wording(line: &[u8]) -> u64 {
    let mut quoted = false;
    let mut hash = 0;
    for word in words(line) {
        let was_quoted = quoted || QUOTES.iter().any(|quote| word.starts_with(quote.as_bytes()));
        let word = trim_punctuation(word);
        quoted = was_quoted && !QUOTES.iter().any(|quote| word.ends_with(quote.as_bytes()));
        if !was_quoted && is_plain(word) {
            hash = mix_bytes(hash, word);
        } else if let [rule @ (b'_' | b'=' | b'-'), second, ..] = word
            && rule == second
        {
            hash = mix_bytes(hash, &[*rule]);
        }
    }
    // With no plain word to go by, lines are alike only if their shapes are.
    if hash == 0 { bounded_logs::shape(line) } else { hash }
}

/// A hash that is equal for the entries of a list, which begin with the same word.
pub(crate) fn opening(line: &[u8]) -> u64 {
    words(line)
        .next()
        .filter(|word| is_plain(word) || word.len() <= 8)
        .map_or(0, |word| mix_bytes(0, word))
}

const QUOTES: [&str; 5] = ["'", "\"", "`", "‘", "’"];

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn trim_punctuation(word: &[u8]) -> &[u8] {
    &word[..word.iter().rposition(|byte| !b":;,.!?)]".contains(byte)).map_or(0, |at| at + 1)]
}

/// A word of prose, or the type of an error. Other identifiers are names.
fn is_plain(word: &[u8]) -> bool {
    let is_prose = |rest: &[u8]| {
        rest.iter().all(u8::is_ascii_lowercase) || rest.iter().all(u8::is_ascii_uppercase)
    };
    matches!(word, [first, rest @ ..] if first.is_ascii_alphabetic() && is_prose(rest))
        || word.ends_with(b"Error")
        || word.ends_with(b"Exception")
}
