//! Compiled patterns, and their matches in one line.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bounded_base::{Error, Result, escape};
use memchr::memmem::Finder;
use regex_syntax::hir::HirKind;

use crate::engine::{Automaton, Backtracker, Bounds, Engine, Set, fold_case};
use crate::options::Options;
use crate::syntax::{LINE_END, NEWLINE, RAW_BYTE, Regex, has_capital, parse, translate};

/// Longer text is searched as it is, because a prepared copy would take too much memory.
const LONGEST_PREPARED: usize = 8 << 20;

/// One or more patterns, of which any may match. A clone has caches of its own, for another thread.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) engines: Vec<Engine>,
    spans_lines: bool,
    /// `$` matches a CR that ends the line, which is no part of the match that is shown.
    takes_cr: bool,
    /// The engines see no edge of a word beside a byte that is not UTF-8, so those are masked.
    masks_invalid: bool,
    folds_case: bool,
    failure: Arc<OnceLock<Error>>,
}

impl Pattern {
    pub fn new(patterns: &[impl AsRef<[u8]>], mut options: Options) -> Result<Self> {
        let typed = || patterns.iter().map(AsRef::as_ref);
        let bad = |pattern: &[u8], why: String| {
            Error::new(format!(
                "bad pattern '{}': {why}",
                escape::shorten(&escape::name(pattern), 200)
            ))
        };
        options.ignore_case |= options.smart_case && !typed().any(has_capital);
        let (mut linear, mut backtracking) = (Vec::new(), Vec::new());
        for pattern in typed() {
            match translate(pattern, options).map_err(|why| bad(pattern, why))? {
                Regex::Linear(regex) => linear.push(regex),
                Regex::Backtracking(regex) => backtracking.push((regex, pattern)),
            }
        }
        let any = |test: &dyn Fn(&str) -> bool| {
            linear
                .iter()
                .chain(backtracking.iter().map(|(regex, _)| regex))
                .any(|regex| test(regex))
        };
        // Whoever asks for a CR means to see it, so it is then not taken as part of a line's end.
        let crlf = !any(&|regex| regex.contains('\r') || regex.replace(r"\\", "").contains(r"\r"));
        let takes_cr = crlf && (options.whole_line || any(&|regex| regex.contains(LINE_END)));
        let sees_words =
            options.word || any(&|regex| regex.contains(r"\b") || regex.contains(r"\B"));
        let masks_invalid =
            (sees_words || !backtracking.is_empty()) && !any(&|regex| regex.contains(RAW_BYTE));
        let newline = if crlf { r"(?:\r?\n)" } else { NEWLINE };

        let mut engines = Vec::new();
        for (regex, pattern) in &backtracking {
            let compiled = Backtracker::new(&regex.replace(NEWLINE, newline), options, crlf);
            engines.push(Engine::Backtracker(compiled.map_err(|why| bad(pattern, why))?));
        }
        // The engine's own CRLF mode would also end a line at a lone CR.
        for regex in linear.iter_mut().filter(|regex| crlf && regex.contains("(?:")) {
            *regex = regex.replace(LINE_END, r"(?:\r?$)").replace(NEWLINE, newline);
        }
        let mut spans_lines = options.multiline && !engines.is_empty();
        if options.multiline && !linear.is_empty() && !spans_lines {
            spans_lines = Automaton::new(&linear, options)?.may_match_newline();
        }
        options.multiline = spans_lines;
        engines.extend(linear_engines(linear, options, crlf)?);
        Ok(Self {
            folds_case: engines
                .iter()
                .any(|engine| matches!(engine, Engine::Set(set) if set.needs_folding)),
            engines,
            spans_lines,
            takes_cr,
            masks_invalid,
            failure: Arc::default(),
        })
    }

    /// The pattern of a `--match` or `--until` flag.
    pub fn of_flag(pattern: &[u8]) -> Result<Self> {
        Self::new(&[pattern], Options::default())
    }

    /// The same, for a caller of [`Self::groups`].
    pub fn with_group(pattern: &[u8]) -> Result<Self> {
        Self::new(&[pattern], Options { first_group: true, longest: true, ..Options::default() })
    }

    /// Why some text could not be searched, if that happened to this pattern or a clone of it.
    /// The methods that return no error find nothing from then on, so their caller must ask.
    pub fn failure(&self) -> Option<Error> {
        self.failure.get().cloned()
    }

    /// Whether a match may hold a newline, so that the text must be searched in one piece.
    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    pub fn is_match(&self, line: &[u8]) -> bool {
        self.unless_failed(|| self.matches_line(line)).unwrap_or(false)
    }

    /// The matches in one line that are not empty, from left to right.
    pub fn matches<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        self.each_match(line, |_, _| None)
    }

    /// The same, but of a match with a group only that group.
    pub fn groups<'a>(&'a self, line: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        self.each_match(line, |line, found| self.engines.first()?.first_group(line, found))
    }

    /// Whether [`Self::groups`] gives the same for a block of lines as for each of them, and faster.
    pub fn takes_block(&self, block: &[u8]) -> bool {
        let is_one_regex = matches!(&self.engines[..], [only] if only.runs_regex_on_blocks());
        is_one_regex && !self.spans_lines && memchr::memchr(b'\r', block).is_none()
    }

    /// The first match that starts at `from` or later. It may be empty.
    pub fn find_at(&self, text: &[u8], from: usize) -> io::Result<Option<Range<usize>>> {
        let mut best = None;
        for engine in &self.engines {
            let rivals = engine.find_at(text, from)?.into_iter().chain(best);
            best = rivals.min_by_key(|found| (found.start, Reverse(found.end)));
        }
        Ok(best)
    }

    pub(crate) fn matches_line(&self, line: &[u8]) -> io::Result<bool> {
        let line = self.prepared(line);
        for engine in &self.engines {
            if engine.is_match(&line)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `text` as the engines are to see it. Every byte keeps its place.
    pub(crate) fn prepared<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        const SUBSTITUTE: u8 = 0x1a;
        let mut text = Cow::Borrowed(text);
        if !(self.masks_invalid || self.folds_case)
            || text.len() > LONGEST_PREPARED
            || text.is_ascii()
        {
            return text;
        }
        if self.masks_invalid && str::from_utf8(&text).is_err() {
            let masked = text.utf8_chunks().flat_map(|chunk| {
                chunk.valid().bytes().chain(chunk.invalid().iter().map(|_| SUBSTITUTE))
            });
            text = masked.collect();
        }
        if self.folds_case { fold_case(&text).into() } else { text }
    }

    /// `part` gives the part of a match that is wanted, by the line and the match.
    fn each_match<'a>(
        &'a self,
        line: &'a [u8],
        part: impl Fn(&[u8], Range<usize>) -> Option<Range<usize>> + 'a,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let line = self.prepared(match line {
            [rest @ .., b'\r'] if self.takes_cr => rest,
            _ => line,
        });
        let mut from = 0;
        std::iter::from_fn(move || {
            while from < line.len() {
                let found = self.unless_failed(|| self.find_at(&line, from))??;
                from = found.end.max(found.start + 1);
                if !found.is_empty() {
                    return Some(part(&line, found.clone()).unwrap_or(found));
                }
            }
            None
        })
    }

    fn unless_failed<T>(&self, search: impl FnOnce() -> io::Result<T>) -> Option<T> {
        if self.failure.get().is_some() {
            return None;
        }
        search().map_err(|error| self.failure.set(Error::new(error.to_string()))).ok()
    }
}

/// The fastest engines for regexes that need no backtracking.
fn linear_engines(mut regexes: Vec<String>, options: Options, crlf: bool) -> Result<Vec<Engine>> {
    let bounds = Bounds::of(options);
    if let [only] = &regexes[..]
        && !options.ignore_case
        && (crlf || bounds != Bounds::Line)
        && let Ok(HirKind::Literal(text)) = parse(only).map(|meaning| meaning.into_kind())
        && !text.0.contains(&b'\n')
    {
        return Ok(vec![Engine::Text(Box::new(Finder::new(&text.0).into_owned()), bounds)]);
    }
    let mut engines = Vec::new();
    if !options.multiline && !options.first_group {
        engines.extend(Set::take_from(&mut regexes, options).map(Engine::Set));
    }
    if crlf && bounds == Bounds::Line {
        regexes.iter_mut().for_each(|regex| *regex = format!(r"(?:{regex})\r?"));
    }
    if !regexes.is_empty() {
        engines.push(Engine::Automaton(Box::new(Automaton::new(&regexes, options)?)));
    }
    Ok(engines)
}
