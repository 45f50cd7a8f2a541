//! The start of a line, short enough to show.

use crate::words::colour_code_length;

/// At most `most` bytes of `text`, without colour codes, and with `…` if there is more.
pub(super) fn excerpt(text: &[u8], most: usize) -> Vec<u8> {
    let mut rest = text.trim_ascii();
    let mut kept = Vec::new();
    while !rest.is_empty() && kept.len() <= most {
        let code = colour_code_length(rest);
        let plain = memchr::memchr(0x1b, &rest[1..]).map_or(rest.len(), |at| at + 1);
        if code == 0 {
            kept.extend_from_slice(&rest[..plain.min(most + 1)]);
        }
        rest = &rest[if code > 0 { code } else { plain }..];
    }
    if kept.len() > most {
        let starts_character = |&at: &usize| kept[at] & 0xc0 != 0x80;
        kept.truncate((0..=most).rev().take(4).find(starts_character).unwrap_or(most));
        kept.extend("…".as_bytes());
    }
    kept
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
