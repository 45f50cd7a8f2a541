//! The pieces of a pattern that all dialects agree on.

use std::fmt::Write;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Bare(char),
    /// A character after a backslash.
    Escaped(char),
    /// A bracket expression, an escape with an argument, or a byte that is not UTF-8, already
    /// spelled for the regex engine.
    Atom(String),
}

/// A pattern as characters, and bytes where it is not UTF-8.
pub(crate) fn characters(pattern: &[u8]) -> impl Iterator<Item = Result<char, u8>> {
    pattern.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(Ok).chain(chunk.invalid().iter().copied().map(Err))
    })
}

pub(crate) fn raw_byte(byte: u8) -> String {
    format!(r"(?-u:\x{byte:02x})")
}

/// Whether the pattern has a capital letter that stands for itself.
pub(crate) fn has_capital(pattern: &[u8]) -> bool {
    let text = String::from_utf8_lossy(pattern);
    let before = std::iter::once(' ').chain(text.chars());
    text.chars().zip(before).any(|(letter, before)| letter.is_uppercase() && before != '\\')
}

/// `lenient` allows ripgrep's escapes where POSIX would read a backslash and a letter, and takes a
/// `[` that is never closed as text.
pub(crate) fn tokens(pattern: &[u8], lenient: bool) -> Result<Vec<Token>, &'static str> {
    let all: Vec<_> = characters(pattern).collect();
    let text: Vec<char> =
        all.iter().map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let (token, length) = match (all[at], &text[at + 1..]) {
            (Err(byte), _) => (Token::Atom(raw_byte(byte)), 1),
            (Ok('\\'), []) => return Err("it ends in a backslash; write \\\\ for one, or use -F"),
            (Ok('\\'), rest) => match escape_length(rest).filter(|_| lenient) {
                Some(length) => (Token::Atom(text[at..=at + length].iter().collect()), length + 1),
                None => (Token::Escaped(rest[0]), 2),
            },
            (Ok('['), rest) => {
                let class =
                    lenient.then(|| bracket(rest, true)).flatten().or_else(|| bracket(rest, false));
                match class {
                    Some((class, length)) => (Token::Atom(class), length + 1),
                    None if lenient => (Token::Escaped('['), 1),
                    None => return Err("a [ is not closed; write \\[ for one, or use -F"),
                }
            }
            (Ok(other), _) => (Token::Bare(other), 1),
        };
        tokens.push(token);
        at += length;
    }
    Ok(tokens)
}

/// The length of an escape such as `x41` or `p{Greek}` at the start of `rest`.
fn escape_length(rest: &[char]) -> Option<usize> {
    match rest {
        ['p' | 'P' | 'x' | 'u', '{', inside @ ..] => {
            Some(inside.iter().take(64).position(|&c| c == '}')? + 3)
        }
        ['x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => Some(3),
        _ => None,
    }
}

/// Spells the bracket expression that follows a `[`, and tells how long it was.
fn bracket(rest: &[char], escapes: bool) -> Option<(String, usize)> {
    let mut class = String::from("[");
    let mut at = 0;
    if rest.first() == Some(&'^') {
        class.push('^');
        at += 1;
    }
    let first = at;
    // Whether the last member could start a range, and whether one is being written.
    let (mut single, mut in_range) = (false, false);
    loop {
        let (length, is_single) = match &rest[at..] {
            [] => return None,
            [']', ..] if at > first => return Some((class + "]", at + 1)),
            ['[', ':', inside @ ..]
                if let Some(end) =
                    inside.windows(2).take(8).position(|pair| pair == [':', ']']) =>
            {
                class += &named_class(&inside[..end].iter().collect::<String>());
                (end + 4, false)
            }
            ['[', open @ ('.' | '='), member, close, ']', ..] if open == close => {
                class += &regex_syntax::escape(&member.to_string());
                (5, true)
            }
            ['-', next, ..] if single && *next != ']' => {
                class.push('-');
                (single, in_range) = (false, true);
                at += 1;
                continue;
            }
            ['\\', after @ ..] if escapes && let Some(length) = escape_length(after) => {
                class.extend(&rest[at..=at + length]);
                (length + 1, !matches!(after[0], 'p' | 'P'))
            }
            ['\\', letter, ..] if escapes && "dDsSwWtrn".contains(*letter) => {
                let _ = write!(class, "\\{letter}");
                (2, "trn".contains(*letter))
            }
            ['\\', sign, ..] if escapes && r"\[]-^.".contains(*sign) => {
                let _ = write!(class, "\\{sign}");
                (2, true)
            }
            [member, ..] => {
                class += &regex_syntax::escape(&member.to_string());
                (1, true)
            }
        };
        single = is_single && !std::mem::take(&mut in_range);
        at += length;
    }
}

/// POSIX's classes as they are in a UTF-8 locale; the engine's own are ASCII.
fn named_class(name: &str) -> String {
    match name {
        "alpha" => r"\p{Alphabetic}".into(),
        "alnum" => r"\p{Alphabetic}0-9".into(),
        "upper" => r"\p{Uppercase}".into(),
        "lower" => r"\p{Lowercase}".into(),
        "space" => r"\s".into(),
        "print" => r"\P{Cc}".into(),
        "graph" => r"[^\p{Cc}\s]".into(),
        "ascii" | "blank" | "cntrl" | "digit" | "punct" | "word" | "xdigit" => {
            format!("[:{name}:]")
        }
        // The engine would take an unknown name for a set of letters; this it refuses.
        _ => r"\p{unknown class}".into(),
    }
}
