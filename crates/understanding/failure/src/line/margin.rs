//! The time that a CI service or a logger puts before each line, which hides its indentation.

/// How far into a line the time may begin, after fields such as a job's name.
const MAX_FIELDS_BYTES: usize = 200;

/// The line without a leading time, and without tab-separated fields before that time.
pub(super) fn strip(line: &[u8]) -> &[u8] {
    if let Some(rest) = after_time(line) {
        return rest;
    }
    let mut tabs = memchr::memchr_iter(b'\t', &line[..line.len().min(MAX_FIELDS_BYTES)]);
    tabs.find_map(|at| after_time(&line[at + 1..])).unwrap_or(line)
}

fn after_time(text: &[u8]) -> Option<&[u8]> {
    /// For each byte: 0 if no time has it, 2 for a colon, and else 1.
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0_u8);
        while byte < 128 {
            let is_part = matches!(byte, b'0'..=b':' | b'+'..=b'.' | b'[' | b']' | b'T' | b'Z');
            classes[byte as usize] = is_part as u8 + (byte == b':') as u8;
            byte += 1;
        }
        classes
    };
    let classes =
        text.iter().map(|&byte| CLASSES[usize::from(byte)]).take_while(|&class| class > 0);
    let (length, colons) =
        classes.fold((0, 0), |(all, colons), class| (all + 1, colons + usize::from(class / 2)));
    let (word, rest) = text.split_at(length);
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(b" ")? };
    match word {
        [_, _, _, _, b'-', _, _, b'-', _, _] => after_time(rest),
        _ => (colons >= 2 && word.len() >= 8).then_some(rest),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_leading_time_goes() {
        for (line, expected) in [
            ("2026-01-02T10:00:00.123Z   at f", "  at f"),
            ("build\ttest\t2026-01-02T10:00:00Z", ""),
            ("2026-01-02 10:00:00,5 error: x", "error: x"),
            ("[10:00:00] a.c:1: x", "a.c:1: x"),
            ("  12:5  error  x", "  12:5  error  x"),
            ("\tat 10:00:00 it broke", "\tat 10:00:00 it broke"),
        ] {
            assert_eq!(super::strip(line.as_bytes()), expected.as_bytes(), "{line}");
        }
    }
}
