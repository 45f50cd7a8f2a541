//! What a CI service, a logger or a runner of several jobs puts before each line. It hides the
//! line's indentation, and what stands first in it.

use bounded_base::vocabulary::{Meaning, gravest, mentions};

use super::form::after_digits;
use super::identity::without_duration;

/// How far into a line the time may begin, after fields such as a job's name.
const MAX_FIELDS_BYTES: usize = 200;

/// The line without the labels that say which job wrote it, and without a time after them.
pub(crate) fn without_labels(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = after_label(line)
        && gravest(&line[..line.len() - rest.len()]).is_none_or(|it| it < Meaning::Warning)
        && !is_bare_verdict(rest)
    {
        line = after_time(rest).unwrap_or(rest);
    }
    line
}

/// What stands before a bare verdict is the name of the thing that failed.
fn is_bare_verdict(text: &[u8]) -> bool {
    let has_word = |text: &[u8]| text.iter().any(u8::is_ascii_alphabetic);
    mentions(without_duration(text)).next().is_some_and(|word| {
        word.meaning >= Meaning::Failure && !has_word(word.before) && !has_word(word.after)
    })
}

/// The forms are `[web]`, `web-1 |`, `web:test:` and `packages/web test:`.
fn after_label(line: &[u8]) -> Option<&[u8]> {
    fn name(text: &[u8]) -> (&[u8], &[u8]) {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"@/._-".contains(byte);
        text.split_at(text.iter().take_while(is_part).count())
    }
    // A number after the colon would be a line of a file.
    fn after_task(text: &[u8]) -> Option<&[u8]> {
        let rest = name(text).1.strip_prefix(b":").filter(|_| text[0].is_ascii_lowercase())?;
        after_task(rest).or(Some(rest))
    }
    let rest = match line.first()? {
        b'[' => name(&line[1..]).1.strip_prefix(b"]")?,
        b'a'..=b'z' | b'@' => match name(line) {
            (_, [b':', task @ ..]) => after_task(task)?,
            (_, rest) if rest.starts_with(b" ") && rest.trim_ascii_start().starts_with(b"|") => {
                // The row of a table ends in another bar.
                Some(&rest.trim_ascii_start()[1..]).filter(|rest| !rest.ends_with(b" |"))?
            }
            (folder, [b' ', task @ ..]) if folder.contains(&b'/') && !folder.contains(&b'.') => {
                after_task(task)?
            }
            _ => return None,
        },
        _ => return None,
    };
    after_space(rest)
}

fn after_space(text: &[u8]) -> Option<&[u8]> {
    if text.is_empty() { Some(text) } else { text.strip_prefix(b" ") }
}

/// The line without a leading time, and without tab-separated fields before that time.
pub(super) fn without_time(line: &[u8]) -> &[u8] {
    let rest = match line {
        // The number of a build's step, and the seconds since it began.
        [b'#', step @ ..] => after_digits(step)
            .strip_prefix(b" ")
            .and_then(|seconds| after_digits(seconds).strip_prefix(b"."))
            .and_then(|fraction| after_space(after_digits(fraction))),
        // The month and day of syslog.
        [b'A'..=b'S', _, _, b' ', _, b'0'..=b'9', b' ', time @ ..] => after_time(time),
        _ => after_time(line),
    };
    if let Some(rest) = rest {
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
    let rest = after_space(rest)?;
    match word {
        [_, _, _, _, b'-', _, _, b'-', _, _] => after_time(rest),
        _ => (colons >= 2 && word.len() >= 8).then_some(rest),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_leading_time_or_label_goes() {
        for (line, expected) in [
            ("2026-01-02T10:00:00.123Z   at f", "  at f"),
            ("build\ttest\t2026-01-02T10:00:00Z", ""),
            ("2026-01-02 10:00:00,5 error: x", "error: x"),
            ("[10:00:00] a.c:1: x", "a.c:1: x"),
            ("#9 1.234   1) cart", "  1) cart"),
            ("Jan  5 10:00:00 db sync FAILED", "db sync FAILED"),
            ("@shop/web:test:unit:   ● adds", "  ● adds"),
            ("packages/web test: x", "x"),
            ("web-1  | 10:00:00 [0]  x", " x"),
            ("web:test:", ""),
            ("[error] x", "[error] x"),
            ("a.c:1: x", "a.c:1: x"),
            ("a.py::test_b: x", "a.py::test_b: x"),
            ("src/db error: x", "src/db error: x"),
            ("adds  | FAIL |", "adds  | FAIL |"),
            ("12 | x", "12 | x"),
            ("  12:5  error  x", "  12:5  error  x"),
            ("\tat 10:00:00 it broke", "\tat 10:00:00 it broke"),
        ] {
            assert_eq!(crate::line::judged(line.as_bytes()), expected.as_bytes(), "{line}");
        }
    }
}
