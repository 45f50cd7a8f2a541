//! Reads a pattern in the dialect that its author meant, and compiles it.
//!
//! A pattern is cut into tokens once; `guess` picks a dialect from them; `translate` spells them
//! for the regex engine.

mod guess;
mod perl;
mod shortcut;
mod tokens;
mod translate;

use std::ops::Range;

use bounded_base::{Error, Result, escape};
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_automata::{Anchored, Input, MatchKind, meta};
use shortcut::Shortcut;
use translate::LINE_END;
pub use translate::translate;

/// The compiled size past which a pattern is refused, and the cache that each thread may fill.
const MOST_COMPILED: usize = 64 << 20;
const MOST_CACHED: usize = 12 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// grep's default, `-G`.
    Basic,
    /// `-E`.
    Extended,
    /// `-F`.
    Fixed,
    /// `-P`, as far as a finite automaton goes.
    Perl,
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    /// `None` picks one for each pattern from its syntax.
    pub dialect: Option<Dialect>,
    pub ignore_case: bool,
    pub smart_case: bool,
    pub word: bool,
    pub whole_line: bool,
    /// The extent of each match will be shown, so it must be grep's: the longest.
    pub longest: bool,
}

/// One or more patterns, of which any may match.
#[derive(Clone, Debug)]
pub struct Pattern {
    matcher: RegexMatcher,
    shortcut: Option<Shortcut>,
    longest: Option<meta::Regex>,
    /// `$` matches a CR that ends the line, which is no part of the match that is shown.
    takes_cr: bool,
}

impl Pattern {
    pub fn new(patterns: &[impl AsRef<[u8]>], options: Options) -> Result<Self> {
        let spell = |pattern: &[u8]| {
            translate(pattern, options.dialect).map_err(|why| {
                Error::new(format!("bad pattern '{}': {why}", escape::name(pattern)))
            })
        };
        let mut spelled: Vec<_> =
            patterns.iter().map(|each| spell(each.as_ref())).collect::<Result<_>>()?;
        if spelled.is_empty() {
            spelled.push(r"\b\B".into());
        }
        // Whoever asks for a CR means to see it, so it is then not taken as part of a line's end.
        let crlf = !spelled
            .iter()
            .any(|regex| regex.contains('\r') || regex.replace(r"\\", "").contains(r"\r"));
        let takes_cr =
            crlf && (options.whole_line || spelled.iter().any(|regex| regex.contains(LINE_END)));
        // The engine's own CRLF mode would also end a line at a lone CR.
        for regex in spelled.iter_mut().filter(|_| takes_cr) {
            *regex = regex.replace(LINE_END, r"(?:\r?$)");
            if options.whole_line {
                *regex = format!(r"(?:{regex})\r?");
            }
        }
        let ignore_case = options.ignore_case
            || (options.smart_case
                && !patterns.iter().any(|each| tokens::has_capital(each.as_ref())));
        let matcher = RegexMatcherBuilder::new()
            .multi_line(true)
            .case_insensitive(ignore_case)
            .word(options.word && !options.whole_line)
            .whole_line(options.whole_line)
            .line_terminator(Some(b'\n'))
            .size_limit(MOST_COMPILED)
            .dfa_size_limit(MOST_CACHED)
            .build_many(&spelled)
            .map_err(|error| {
                Error::new(match error.kind() {
                    grep_regex::ErrorKind::NotAllowed(_) => {
                        "bad pattern: a match cannot span lines; search for one line and add -A or -B".into()
                    }
                    _ => format!("bad pattern: {error}; use smaller counts in {{}}, or -F for plain text"),
                })
            })?;

        // The engine prefers the first alternative; POSIX prefers the longest.
        let lazy = options.dialect.is_none()
            && spelled.iter().any(|regex| regex.contains("*?") || regex.contains("+?"));
        let posix = options.longest
            && !options.whole_line
            && options.dialect != Some(Dialect::Perl)
            && !lazy;
        let longest = posix.then(|| {
            let end = if options.word { r"\b{end-half}" } else { "" };
            let syntax = regex_automata::util::syntax::Config::new().utf8(false).multi_line(true);
            meta::Regex::builder()
                .configure(meta::Config::new().match_kind(MatchKind::All).utf8_empty(false))
                .syntax(syntax.case_insensitive(ignore_case))
                .build(&format!("(?:(?:{})){end}", spelled.join(")|(?:")))
                .ok()
        });
        let shortcut = match &spelled[..] {
            [only] if !ignore_case => Shortcut::of(only, options.word || options.whole_line),
            _ => None,
        };
        Ok(Self { matcher, shortcut, longest: longest.flatten(), takes_cr })
    }

    /// The pattern of a `--match` or `--until` flag.
    pub fn of_flag(pattern: &[u8]) -> Result<Self> {
        Self::new(&[pattern], Options::default())
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.matcher.is_match(text).unwrap_or(false)
    }

    /// The matches in one line that are not empty, from left to right.
    pub fn matches<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let line = line.strip_suffix(b"\r").filter(|_| self.takes_cr).unwrap_or(line);
        let mut from = 0;
        std::iter::from_fn(move || {
            while from < line.len() {
                let found = self.matcher.find_at(line, from).ok()??;
                let here = Input::new(line).range(found.start()..).anchored(Anchored::Yes);
                let longest = self.longest.as_ref().and_then(|regex| regex.search_half(&here));
                let end = longest.map_or(found.end(), |longest| longest.offset());
                from = end.max(found.start() + 1);
                if end > found.start() {
                    return Some(found.start()..end);
                }
            }
            None
        })
    }
}

/// For a pattern that found nothing: its other readings, if any.
pub fn other_readings(pattern: &[u8], asked: Option<Dialect>) -> Option<String> {
    let chosen = translate(pattern, None).ok()?;
    let meaning =
        |regex: &str| regex_syntax::ParserBuilder::new().utf8(false).build().parse(regex).ok();
    let differs = |dialect| {
        translate(pattern, Some(dialect)).is_ok_and(|other| meaning(&other) != meaning(&chosen))
    };
    if let Some(asked) = asked {
        let flag = match asked {
            Dialect::Basic => "-G",
            Dialect::Extended => "-E",
            Dialect::Fixed | Dialect::Perl => return None,
        };
        return differs(asked)
            .then(|| format!("the pattern looks like another dialect; try it without {flag}"));
    }
    let finds_itself = Pattern::new(&[pattern], Options::default()).ok()?.is_match(pattern);
    let plain = translate(pattern, Some(Dialect::Fixed)).is_ok_and(|fixed| fixed == chosen);
    // A backslash shows that the author meant a regular expression.
    let fixed = !finds_itself && !pattern.contains(&b'\\') && !pattern.starts_with(b"^");
    let readings = [
        (differs(Dialect::Extended), "-E reads ( ) | + ? { as operators"),
        (differs(Dialect::Basic), "-G reads ( ) | + ? { as operators only after a \\"),
        (fixed, "-F reads it as plain text"),
    ];
    let others: Vec<_> =
        readings.iter().filter(|reading| reading.0).map(|reading| reading.1).collect();
    let read_as = match guess::dialect(&tokens::tokens(pattern, true).ok()?) {
        _ if plain => "plain text",
        Dialect::Basic => "a basic regex",
        _ => "an extended regex",
    };
    let others = others.join("; ");
    (!others.is_empty()).then(|| format!("the pattern was read as {read_as}; {others}"))
}

/// The name that a pattern looks for, if that is all it does: `kmalloc`, `\bkmalloc\b`, `kmalloc(`.
pub fn name_in(pattern: &[u8]) -> Option<&[u8]> {
    let starts: [&[u8]; 2] = [br"\b", br"\<"];
    let ends: [&[u8]; 4] = [br"\b", br"\>", br"\(", b"("];
    let name = starts.iter().find_map(|start| pattern.strip_prefix(*start)).unwrap_or(pattern);
    let name = ends.iter().find_map(|end| name.strip_suffix(*end)).unwrap_or(name);
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    (name.iter().all(in_name) && !name.first()?.is_ascii_digit()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_without_a_dialect_is_read_as_meant() {
        for (pattern, found, not_found) in [
            ("foo()", "foo()", "foo"),
            ("f(x)", "f(x)", "fx"),
            ("foo(", "foo(1)", "foo"),
            ("i++", "i++", "i"),
            ("a || b", "a || b", "a"),
            ("int | str", "int | str", "int "),
            ("map(|x| x)", "map(|x| x)", "mapx"),
            ("x |= 1", "x |= 1", "x "),
            ("(a|b)c", "bc", "c"),
            (r"a\|b", "b", "|"),
            (r"go(\|stop(", "stop(", "stop"),
            ("go(|stop(", "stop(", "stop"),
            ("go()|stop(now)", "stop(now)", "go"),
            (r"\d+ms", "25ms", "ms"),
            (r"[0-9]\+ms", "25ms", "ms"),
            (r"^\+foo", "+foo", "foo"),
            (r"a \|\| b", "a || b", "a "),
            (r"foo\(x\)", "foo(x)", "foox"),
            (r"^\(ab\)*c$", "ababc", "abac"),
            (r"x\{2\}", "xx", "x"),
            ("^[a-f]{3}$", "abc", "ab"),
            ("https?://", "http://", "ftp://"),
            ("name?: string", "name?: string", "name: string"),
            ("(?i)warn", "WARN", "wan"),
            (r"[\w-]+@", "a-b@", " @"),
            ("opts = {", "opts = {", "opts ="),
            ("*.rs", "*.rs", "a.rs"),
            ("argv[", "argv[1]", "argv"),
            ("$HOME|$PATH", "echo $PATH", "PATH"),
            ("a ^ b|xor", "a ^ b", "a b"),
            ("^go$|^stop$", "stop", "stop$"),
            (r"open\(\|close\(", "close(", "close"),
        ] {
            let compiled = Pattern::of_flag(pattern.as_bytes()).unwrap();
            assert!(compiled.is_match(found.as_bytes()), "{pattern} should find {found}");
            assert!(
                !compiled.is_match(not_found.as_bytes()),
                "{pattern} should not find {not_found}"
            );
        }
    }

    #[test]
    fn what_an_automaton_cannot_do_is_refused_by_name() {
        for (pattern, named) in
            [(r"\(a\)\1", "back-reference"), ("a(?=b)", "look-around"), (r"id=\K.*", r"\K")]
        {
            let message = Pattern::of_flag(pattern.as_bytes()).unwrap_err().message;
            assert!(message.split_once("': ").unwrap().1.contains(named), "{message}");
        }
    }
}
