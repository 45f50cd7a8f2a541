//! Tells from a pattern's syntax alone which dialect its author was writing.
//!
//! The dialects differ only in `( ) | + ? { }`: grep's basic one takes them as text and their
//! escaped forms as operators, and the extended one the reverse. So we look for one of them in a
//! place where it makes sense only as an operator. Code that was pasted has none, and is basic.

use super::tokens::Token::{self, Atom, Bare, Escaped};
use crate::options::Dialect;

/// `wants_group` says that the caller asks for the text of a group, so `id=(.*)` holds one.
pub(crate) fn dialect(tokens: &[Token], wants_group: bool) -> Dialect {
    let (paired, escaped_pairs) = (paired(tokens, Bare), paired(tokens, Escaped));
    let any = |sign: &dyn Fn(usize) -> bool| (0..tokens.len()).any(sign);
    let alternatives = |kind| {
        let mut bars = (0..tokens.len()).filter(|&at| tokens[at] == kind).peekable();
        bars.peek().is_some() && bars.all(|at| joins_branches(tokens, at, &paired))
    };
    if alternatives(Bare('|')) && !any(&|at| spaced_bar(tokens, at)) {
        Dialect::Extended
    } else if alternatives(Escaped('|'))
        || any(&|at| basic_repeat(tokens, at))
        || (wants_group
            && !paired.iter().any(Option::is_some)
            && any(&|at| groups_a_class(tokens, at, &escaped_pairs)))
    {
        Dialect::Basic
    } else if any(&|at| extended_sign(tokens, at, &paired))
        || (wants_group && any(&|at| groups_a_class(tokens, at, &paired)))
    {
        Dialect::Extended
    } else {
        Dialect::Basic
    }
}

/// For each parenthesis of the given kind, where its partner is.
pub(crate) fn paired(tokens: &[Token], kind: fn(char) -> Token) -> Vec<Option<usize>> {
    let mut partners = vec![None; tokens.len()];
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if *token == kind('(') {
            open.push(at);
        } else if *token == kind(')')
            && let Some(start) = open.pop()
        {
            (partners[start], partners[at]) = (Some(at), Some(start));
        }
    }
    partners
}

fn before(tokens: &[Token], at: usize) -> Option<&Token> {
    tokens.get(at.checked_sub(1)?)
}

/// Whether the bar at `at` has something on both sides, unlike those of `a || b` and `(|x| x)`.
fn joins_branches(tokens: &[Token], at: usize, paired: &[Option<usize>]) -> bool {
    let bar = &tokens[at];
    let bare = *bar == Bare('|');
    let (Some(left), Some(right)) = (before(tokens, at), tokens.get(at + 1)) else { return false };
    let opens = bare && *left == Bare('(') && paired[at - 1].is_some();
    let only_anchor =
        *left == Bare('^') && at == 1 || *right == Bare('$') && at + 2 == tokens.len();
    left != bar && right != bar && !opens && !only_anchor
}

/// A bar as code writes it, in `int | str` and `x |= 1`, in a pattern with no bar of another style.
fn spaced_bar(tokens: &[Token], at: usize) -> bool {
    let spaced = |at: usize| {
        before(tokens, at) == Some(&Bare(' '))
            && matches!(tokens.get(at + 1), Some(Bare(' ' | '=' | '>')))
    };
    let first = tokens[at] == Bare('|') && !tokens[..at].contains(&Bare('|'));
    first && (at..tokens.len()).all(|at| tokens[at] != Bare('|') || spaced(at))
}

/// Whether the token before `at` stands for white space or any of several characters, and so is worth
/// repeating.
fn after_class(tokens: &[Token], at: usize) -> bool {
    matches!(
        before(tokens, at),
        Some(Atom(_) | Bare('.') | Escaped('d' | 'D' | 's' | 'S' | 'w' | 'W' | 'n' | 'r' | 't'))
    )
}

/// The bounds of a count such as `{2,5}` that opens at `at`, and where it closes.
pub(crate) fn count(tokens: &[Token], at: usize, close: &Token) -> Option<(String, usize)> {
    let digit = |token: &Token| match token {
        Bare(sign @ ('0'..='9' | ',')) => Some(*sign),
        _ => None,
    };
    let bounds: String = tokens[at + 1..].iter().map_while(digit).collect();
    let end = at + 1 + bounds.len();
    let valid = !bounds.is_empty() && bounds.matches(',').count() < 2;
    (valid && tokens.get(end) == Some(close)).then_some((bounds, end))
}

/// `[0-9]\+`, `x\{2\}`, `\(ab\)*`.
fn basic_repeat(tokens: &[Token], at: usize) -> bool {
    let after_group = before(tokens, at) == Some(&Escaped(')'));
    match tokens[at] {
        Escaped('+' | '?') => after_class(tokens, at) || after_group,
        Escaped('{') => at > 0 && count(tokens, at, &Escaped('}')).is_some(),
        Bare('*') => after_group,
        Escaped('1'..='9') => tokens[..at].contains(&Escaped(')')),
        _ => false,
    }
}

/// `\d+`, `(ab)?`, `x{2}`, `colou?r`, `time ?out`, `^ +x`, `(?i)`, or an escape that makes an operator plain: `foo\(`.
fn extended_sign(tokens: &[Token], at: usize, paired: &[Option<usize>]) -> bool {
    let left = before(tokens, at);
    let right = &tokens[at + 1..];
    let after_group = left == Some(&Bare(')')) && paired[at - 1].is_some_and(|open| open + 2 < at);
    let after_letter = matches!(left, Some(Bare(letter)) if letter.is_alphabetic());
    match tokens[at] {
        Escaped('(' | ')' | '|' | '+' | '?' | '{' | '}') => true,
        Escaped('1'..='9') => tokens[..at].contains(&Bare(')')),
        Bare('+') if right.first() == Some(&Bare('+')) => false,
        Bare('+')
            if matches!(tokens[..at], [Bare('^'), Bare(' ')] | [.., Escaped('n'), Bare(' ')]) =>
        {
            true
        }
        Bare('+') => after_class(tokens, at) || after_group || (after_letter && ends_word(right)),
        Bare('?') if left == Some(&Bare('(')) => {
            paired[at - 1].is_some()
                && matches!(
                    right.first(),
                    Some(Bare(':' | '=' | '!' | '<' | '>' | '-' | 'a'..='z' | 'P'))
                )
        }
        Bare('?') if after_group => !matches!(right.first(), Some(Bare(';'))),
        Bare('?') => {
            let in_word = matches!(right, [Bare('a'..='z' | ' '), ..] | [Bare(':'), Bare('/'), ..]);
            let joins_words = matches!(
                (&tokens[..at], right),
                ([.., Bare('a'..='z'), Bare(' ')], [Bare('a'..='z'), ..])
            );
            after_class(tokens, at)
                || left == Some(&Bare('*'))
                || joins_words
                || (after_letter && (in_word || ends_word(right)))
        }
        Bare('*') => after_group && ends_word(right),
        Bare('{') => {
            !matches!(left, None | Some(Bare(' ' | '$' | '=' | '(' | '"' | '\'')))
                && count(tokens, at, &Bare('}')).is_some()
        }
        _ => false,
    }
}

fn groups_a_class(tokens: &[Token], at: usize, paired: &[Option<usize>]) -> bool {
    let is_call = matches!(before(tokens, at), Some(Bare(c)) if c.is_alphanumeric() || *c == '_');
    !is_call && paired[at].is_some_and(|close| (at + 2..=close).any(|at| after_class(tokens, at)))
}

pub(crate) fn has_back_reference(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token, Escaped('1'..='9')))
}

fn ends_word(rest: &[Token]) -> bool {
    matches!(rest, [] | [Bare('$') | Escaped('b' | 's'), ..])
}

/// In a pattern that was guessed to be extended, the parentheses that still are text: those with no
/// partner, and those of a call such as `f()` or `f(x)`, which as a group would do nothing.
pub(crate) fn plain_parentheses(tokens: &[Token]) -> Vec<bool> {
    let paired = paired(tokens, Bare);
    let groups_matter = has_back_reference(tokens);
    let is_call = |open: usize, close: usize| {
        let named =
            matches!(before(tokens, open), Some(Bare(c)) if c.is_alphanumeric() || *c == '_');
        let repeated = matches!(tokens.get(close + 1), Some(Bare('*' | '+' | '?' | '{')));
        let plain = |token: &Token| matches!(token, Bare(c) if !"|*+?{(".contains(*c));
        let does_nothing = !groups_matter && !repeated && tokens[open + 1..close].iter().all(plain);
        open + 1 == close || (named && does_nothing)
    };
    let plain = |at: usize| paired[at].is_none_or(|other| is_call(at.min(other), at.max(other)));
    (0..tokens.len()).map(|at| matches!(tokens[at], Bare('(' | ')')) && plain(at)).collect()
}

/// In a pattern that was guessed to be basic, the `\(` and `\)` that have no partner, and so are text.
pub(crate) fn unpaired_escaped_parentheses(tokens: &[Token]) -> Vec<bool> {
    let partners = tokens.iter().zip(paired(tokens, Escaped));
    partners.map(|(token, other)| matches!(token, Escaped('(' | ')')) && other.is_none()).collect()
}

/// Whether the `^` or `$` at `at` has plain text on the side where the line would have to end.
pub(crate) fn is_hemmed_in(tokens: &[Token], at: usize, multiline: bool) -> bool {
    match (&tokens[at], tokens.get(at + 1)) {
        (Bare('^'), _) => {
            matches!(before(tokens, at), Some(Bare(c)) if c.is_alphanumeric() || *c == ' ')
        }
        (_, Some(Escaped('n' | 'r' | 's') | Bare('\n' | '.') | Atom(_))) => !multiline,
        (_, next) => !matches!(next, None | Some(Bare(')' | '|') | Escaped(')' | '|'))),
    }
}
