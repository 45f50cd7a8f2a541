//! The pieces of a pattern that grep's dialects agree on.

use super::spelling::{literal, raw_byte};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Bare(char),
    /// A character after a backslash.
    Escaped(char),
    /// A bracket expression, an escape with an argument, or a byte that is not UTF-8, already
    /// spelled for the regex engine.
    Atom(String),
}

/// Text in the engines' syntax, and how many characters of the pattern it stands for.
type Spelled = (String, usize);

const NOT_CLOSED: &str = "a [ is not closed; write \\[ for one, or use -F";

/// A pattern as characters, and bytes where it is not UTF-8.
pub(super) fn characters(pattern: &[u8]) -> impl Iterator<Item = Result<char, u8>> {
    pattern.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(Ok).chain(chunk.invalid().iter().copied().map(Err))
    })
}

/// Whether the pattern has a capital letter that stands for itself.
pub(crate) fn has_capital(pattern: &[u8]) -> bool {
    let text = String::from_utf8_lossy(pattern);
    let before = std::iter::once(' ').chain(text.chars());
    text.chars().zip(before).any(|(letter, before)| letter.is_uppercase() && before != '\\')
}

/// `lenient` allows ripgrep's escapes where POSIX would read a backslash and a letter, and takes a
/// `[` that is never closed as text.
pub(super) fn tokens(pattern: &[u8], lenient: bool) -> Result<Vec<Token>, &'static str> {
    let all: Vec<_> = characters(pattern).collect();
    let text: Vec<char> =
        all.iter().map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let atom = |(spelled, length)| (Token::Atom(spelled), length);
        let (token, length) = match (all[at], &text[at..]) {
            (Err(byte), _) => (Token::Atom(raw_byte(byte)), 1),
            (_, ['\\']) => return Err("it ends in a backslash; write \\\\ for one, or use -F"),
            (_, rest @ ['\\', next, ..]) => match long_escape(rest) {
                Some(escape) if lenient => atom(escape),
                _ => (Token::Escaped(*next), 2),
            },
            (_, rest @ ['[', ..]) if lenient => {
                match bracket(rest, true).or_else(|_| bracket(rest, false)) {
                    Err(NOT_CLOSED) => (Token::Escaped('['), 1),
                    class => atom(class?),
                }
            }
            (_, rest @ ['[', ..]) => atom(bracket(rest, false)?),
            (Ok(other), _) => (Token::Bare(other), 1),
        };
        tokens.push(token);
        at += length;
    }
    Ok(tokens)
}

/// An escape such as `\x41`, `\033` or `\p{Greek}` at the start of `rest`.
fn long_escape(rest: &[char]) -> Option<Spelled> {
    let length = match rest {
        ['\\', '0', '0'..='7', ..] => return Some(octal_escape(rest)),
        ['\\', 'p' | 'P' | 'x' | 'u', '{', inside @ ..] => {
            inside.iter().take(64).position(|&c| c == '}')? + 4
        }
        // A longer word is a folder or a macro, as in `\PSR`.
        ['\\', 'p' | 'P', 'L' | 'M' | 'N' | 'P' | 'S' | 'Z' | 'C', after @ ..]
            if !after.first().is_some_and(char::is_ascii_alphabetic) =>
        {
            3
        }
        ['\\', 'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 4,
        _ => return None,
    };
    Some((rest[..length].iter().collect::<String>().replacen(r"\u", r"\x", 1), length))
}

/// `rest` starts with `\0`, which up to two more digits may follow.
pub(super) fn octal_escape(rest: &[char]) -> Spelled {
    let digits: Vec<_> = rest[1..].iter().take(3).map_while(|digit| digit.to_digit(8)).collect();
    let value = digits.iter().fold(0, |value, digit| value * 8 + digit);
    (format!(r"\x{value:02x}"), 1 + digits.len())
}

/// The bracket expression at the start of `rest`. With `escapes`, a backslash is not a member.
fn bracket(rest: &[char], escapes: bool) -> Result<Spelled, &'static str> {
    const BAD_RANGE: &str = "a range in [] needs one character at each end; put a plain - last";
    let first = 1 + usize::from(rest.get(1) == Some(&'^'));
    let mut class: String = rest[..first].iter().collect();
    let mut at = first;
    while at == first || rest.get(at) != Some(&']') {
        let (start, is_single) = member(&rest[at..], escapes)?;
        class += &start.0;
        at += start.1;
        let has_dash = |at: usize| matches!(rest[at..], ['-', next, ..] if next != ']');
        // ripgrep's users write `[\w-.]`, where grep sees a range that is wrong.
        if has_dash(at) && (is_single || !escapes) {
            let (end, ends_single) = member(&rest[at + 1..], escapes)?;
            class = class + "-" + &end.0;
            at += 1 + end.1;
            if !is_single || !ends_single || (has_dash(at) && !escapes) {
                return Err(if rest[at..].contains(&']') { BAD_RANGE } else { NOT_CLOSED });
            }
        }
    }
    match &rest[first..at] {
        [':', name @ .., ':'] if name.iter().any(|&c| c != ':') && !name.contains(&'-') => {
            Err("a class goes inside brackets: write [[:space:]], not [:space:]")
        }
        _ => Ok((class + "]", at + 1)),
    }
}

/// The member of a bracket expression that `rest` starts with, and whether it is one character.
fn member(rest: &[char], escapes: bool) -> Result<(Spelled, bool), &'static str> {
    let as_it_is = |length: usize| (rest[..length].iter().collect(), length);
    Ok(match rest {
        [] => return Err(NOT_CLOSED),
        ['[', sign @ (':' | '.' | '='), inside @ ..] => {
            let end = inside.windows(2).position(|pair| pair == [*sign, ']']).ok_or(NOT_CLOSED)?;
            let spelled = match (sign, &inside[..end]) {
                (':', name) => named_class(&name.iter().collect::<String>())?.into(),
                (_, [only]) => literal(*only),
                _ => return Err("[. .] and [= =] hold one character"),
            };
            ((spelled, end + 4), *sign == '.')
        }
        ['\\', next, ..] if escapes => match long_escape(rest) {
            Some(escape) => (escape, !matches!(next, 'p' | 'P')),
            None if "dDsSwW".contains(*next) => (as_it_is(2), false),
            None if r"trn\[]-^.".contains(*next) => (as_it_is(2), true),
            None => ((literal('\\'), 1), true),
        },
        // PCRE2 would take `[:a-z:]` for a misplaced class.
        [sign @ (':' | '='), ..] => ((format!(r"\{sign}"), 1), true),
        [character, ..] => ((literal(*character), 1), true),
    })
}

/// POSIX's classes as they are in a UTF-8 locale; the engines' own are ASCII.
fn named_class(name: &str) -> Result<&'static str, &'static str> {
    Ok(match name {
        "alpha" => r"\p{Alphabetic}",
        "alnum" => r"\p{Alphabetic}\p{Nd}",
        "upper" => r"\p{Uppercase}",
        "lower" => r"\p{Lowercase}",
        "space" => r"\s",
        "blank" => r"\t \x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{205f}\x{3000}",
        "punct" => r"\p{P}\p{S}\p{No}\p{Cf}\x{300}-\x{344}\x{a0}\x{2007}\x{202f}",
        "graph" => r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\x{a0}\x{2007}\x{202f}",
        "print" => r"\P{Cc}",
        "cntrl" => r"\p{Cc}",
        "digit" => "0-9",
        "xdigit" => "0-9A-Fa-f",
        // ripgrep has these two as well.
        "ascii" => r"\x00-\x7f",
        "word" => r"\w",
        _ => {
            return Err(
                "no such class; use one of alnum, alpha, blank, cntrl, digit, graph, lower, \
                        print, punct, space, upper and xdigit",
            );
        }
    })
}
