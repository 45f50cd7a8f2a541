//! From a typed pattern to a regular expression.
//!
//! A pattern is cut into `tokens` once, `guess` picks a dialect from them, and `posix` spells them
//! for an engine. Perl's dialect is nearly the engines' own, and takes a shorter way.

mod guess;
mod perl;
mod posix;
mod spelling;
mod tokens;

pub(crate) use spelling::{LINE_END, NEWLINE, RAW_BYTE, Regex, parse};
use spelling::{for_pcre, literal, raw_byte};
pub(crate) use tokens::has_capital;
use tokens::{Token, characters, tokens};

use crate::options::{Dialect, Options};

/// The regular expression for `pattern`, or what is wrong with it and the fix.
pub(crate) fn translate(pattern: &[u8], options: Options) -> Result<Regex, String> {
    let is_plain = pattern.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_ ".contains(byte));
    if is_plain {
        return Ok(Regex::Linear(String::from_utf8_lossy(pattern).into_owned()));
    }
    let not_utf8 = "with back-references or look-around, a pattern must be UTF-8";
    match options.dialect {
        Some(Dialect::Fixed) => {
            let spell = |each| match each {
                Ok('\n') => NEWLINE.into(),
                Ok(character) => literal(character),
                Err(byte) => raw_byte(byte),
            };
            Ok(Regex::Linear(characters(pattern).map(spell).collect()))
        }
        Some(Dialect::Perl) => {
            let linear =
                perl::spell(pattern, options.multiline).filter(|regex| parse(regex).is_ok());
            match (linear, str::from_utf8(pattern)) {
                (Some(regex), Err(_)) => Ok(Regex::Linear(regex)),
                // The linear engine takes some patterns that Perl's does not, such as `a**`.
                (Some(regex), Ok(typed))
                    if pcre2::bytes::RegexBuilder::new().ucp(true).build(typed).is_ok() =>
                {
                    Ok(Regex::Linear(regex))
                }
                (_, Ok(typed)) => Ok(Regex::Backtracking(perl::with_newlines(typed))),
                (None, Err(_)) => Err(not_utf8.into()),
            }
        }
        _ => match posix::spell(
            &tokens(pattern, options.dialect.is_none() || options.multiline)?,
            options,
        )? {
            Regex::Backtracking(regex) if regex.contains(RAW_BYTE) => Err(not_utf8.into()),
            Regex::Backtracking(regex) => Ok(Regex::Backtracking(for_pcre(&regex))),
            // The engine wraps each pattern in a group, which would hide an error such as `a)(b`.
            Regex::Linear(regex) => match parse(&regex) {
                Ok(_) => Ok(Regex::Linear(regex)),
                Err(cause) => {
                    Err(format!("{cause}; put a \\ before a sign that is meant as text, or use -F"))
                }
            },
        },
    }
}

pub(crate) fn guessed_dialect(pattern: &[u8]) -> Option<Dialect> {
    Some(guess::dialect(&tokens(pattern, true).ok()?, false))
}

/// The first letter that is only a letter after a backslash, where Perl or ripgrep see more in it.
pub(crate) fn plain_escape(pattern: &[u8]) -> Option<char> {
    tokens(pattern, true).ok()?.into_iter().find_map(|token| match token {
        Token::Escaped(letter) if "AZRQhevfu".contains(letter) => Some(letter),
        _ => None,
    })
}
