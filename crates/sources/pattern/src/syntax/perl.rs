//! `-P` for the linear engine. Its syntax is nearly Perl's, so only the differences are spelled again.

use super::spelling::{ANY_BYTE, LINE_END, NEWLINE, literal, raw_byte};
use super::tokens::{characters, octal_escape};

/// `None` where the linear engine would take the pattern for something else.
pub(super) fn spell(pattern: &[u8], multiline: bool) -> Option<String> {
    let all: Vec<_> = characters(pattern).collect();
    let text: Vec<char> =
        all.iter().map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    let mut out = String::new();
    // Where the members of the open class start, and whether `\Q` is in force.
    let (mut class, mut quoted) = (None, false);
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let through = |close: char| rest.iter().position(|&c| c == close).map_or(1, |end| end + 1);
        let as_it_is = |length: usize| (rest[..length].iter().collect(), length);
        let (spelled, length): (String, _) = match rest {
            _ if all[at].is_err() => (raw_byte(all[at].err()?), 1),
            ['\\', letter @ ('Q' | 'E'), ..] if quoted == (*letter == 'E') => {
                quoted = !quoted;
                (String::new(), 2)
            }
            _ if quoted => (literal(rest[0]), 1),
            ['\\', 'v', ..] => return None,
            ['\\', 'A' | 'z', ..] if multiline => as_it_is(2),
            ['\\', 'Z', ..] if multiline => return None,
            ['\\', 'n', ..] if class.is_none() => (NEWLINE.into(), 2),
            ['\\', '0', ..] => octal_escape(rest),
            ['\\', 'p' | 'P' | 'x', '{', ..] => as_it_is(through('}')),
            ['\\', letter, ..] => escape(*letter).map_or(as_it_is(2), |own| (own.into(), 2)),
            ['[', ':', ..] if class.is_some() => as_it_is(through(']')),
            [']', ..] if class.is_some_and(|start| at > start) => {
                class = None;
                as_it_is(1)
            }
            // To the engine these nest classes and combine them.
            ['[' | ']' | '&' | '~', ..] if class.is_some() => (literal(rest[0]), 1),
            ['-', '-', ..] if class.is_some() => return None,
            _ if class.is_some() => as_it_is(1),
            // A possessive repeat, and recursion.
            ['*' | '+' | '?' | '}', '+', ..] | ['(', '?', 'R', ..] => return None,
            ['[', after @ ..] => {
                let length = 1 + usize::from(after.first() == Some(&'^'));
                class = Some(at + length);
                as_it_is(length)
            }
            ['{', ..] if !starts_with_count(rest) => (literal('{'), 1),
            ['$', ..] => (LINE_END.into(), 1),
            ['.', '*', ..] => (ANY_BYTE.into(), 1),
            _ => as_it_is(1),
        };
        out += &spelled;
        at += length;
    }
    Some(out)
}

/// A pattern for PCRE2 as it was typed, but with each `\n` spelled so that it can match a CRLF too.
pub(super) fn with_newlines(mut typed: &str) -> String {
    let (mut out, mut in_class) = (String::new(), false);
    while let Some(first) = typed.chars().next() {
        let through = |end: &str| typed.find(end).map_or(typed.len(), |at| at + end.len());
        let length = match typed.as_bytes() {
            [b'\\', b'Q', ..] => through(r"\E"),
            [b'\\', next, ..] if next.is_ascii() => 2,
            [b'[', b':', ..] if in_class => through("]"),
            // A `]` that comes first is a member.
            [b'[', b']', ..] if !in_class => 2,
            [b'[', b'^', b']', ..] if !in_class => 3,
            _ => first.len_utf8(),
        };
        let piece;
        (piece, typed) = typed.split_at(length);
        out += if piece == r"\n" && !in_class { NEWLINE } else { piece };
        in_class = first == '[' || (in_class && first != ']');
    }
    out
}

/// Escapes that the engine lacks or reads otherwise. A line is all that a pattern sees.
fn escape(letter: char) -> Option<&'static str> {
    Some(match letter {
        'A' => "^",
        'z' | 'Z' => LINE_END,
        'h' => r"[\t\p{Zs}]",
        'H' => r"[^\t\p{Zs}]",
        'e' => r"\x1b",
        'd' => "[0-9]",
        'D' => "[^0-9]",
        '<' => "<",
        '>' => ">",
        _ => return None,
    })
}

fn starts_with_count(rest: &[char]) -> bool {
    let mut inside = rest[1..].iter().skip_while(|c| c.is_ascii_digit() || **c == ',');
    rest.get(1).is_some_and(char::is_ascii_digit) && inside.next() == Some(&'}')
}
