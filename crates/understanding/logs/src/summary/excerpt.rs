//! The start of a line, short enough to show.

use bounded_base::escape;
use bounded_input::stripped;

/// At most `most` bytes of `text`, without colour codes, and with `…` if there is more.
pub(super) fn excerpt(text: &[u8], most: usize) -> Vec<u8> {
    let plain = stripped(text.trim_ascii());
    let kept = escape::clip(&plain, most);
    [kept, if kept.len() < plain.len() { "…".as_bytes() } else { b"" }].concat()
}

#[cfg(test)]
mod tests {
    use super::excerpt;

    #[test]
    fn colour_goes_and_no_character_is_split() {
        assert_eq!(excerpt(b" \x1b[31mred\x1b[0m text\r", 8), b"red text");
        assert_eq!(excerpt("aéé".as_bytes(), 4), "aé…".as_bytes());
    }
}
