//! The regex crate's engine, whose time is linear in the text.

use std::ops::Range;

use bounded_base::{Error, Result};
use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use memchr::memmem::Finder;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::hir::{Hir, HirKind};

use super::bounds::Bounds;
use crate::options::{Dialect, Options};
use crate::syntax::parse;

/// The compiled size past which a pattern is refused, and the cache that each thread may fill.
const MOST_COMPILED: usize = 64 << 20;
const MOST_CACHED: usize = 12 << 20;
/// A shorter text may be commoner than whatever the engine would look for.
const SHORTEST_CLUE: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Automaton {
    matcher: RegexMatcher,
    /// Text that every match holds. The engine goes by a pattern's ends, even where its middle says more.
    clue: Option<Finder<'static>>,
    /// The engine prefers the first alternative; POSIX prefers the longest.
    longest: Option<meta::Regex>,
    /// For `-w` with a pattern that can match nothing: its longest match, word or not. grep takes
    /// an empty match for a word only where there is no longer one.
    unbounded: Option<meta::Regex>,
    groups: Option<meta::Regex>,
}

/// The longest plain text that every match of `regex` holds.
pub(super) fn required_text(regex: &Hir) -> &[u8] {
    match regex.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Capture(group) => required_text(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => required_text(&repeat.sub),
        HirKind::Concat(parts) => {
            parts.iter().map(required_text).max_by_key(|text| text.len()).unwrap_or_default()
        }
        _ => b"",
    }
}

impl Automaton {
    pub fn new(regexes: &[String], options: Options) -> Result<Self> {
        let bounds = Bounds::of(options);
        let matcher = RegexMatcherBuilder::new()
            .multi_line(true)
            .dot_matches_new_line(options.dot_all)
            .case_insensitive(options.ignore_case)
            .word(bounds == Bounds::Word)
            .whole_line(bounds == Bounds::Line)
            .line_terminator((!options.multiline).then_some(b'\n'))
            .size_limit(MOST_COMPILED)
            .dfa_size_limit(MOST_CACHED)
            .build_many(regexes)
            .map_err(|error| {
                Error::new(match error.kind() {
                    ErrorKind::NotAllowed(_) => {
                        "bad pattern: it has a newline, and only bsearch -U matches across lines"
                            .into()
                    }
                    _ => format!(
                        "bad pattern: {error}; use smaller counts in {{}}, or -F for plain text"
                    ),
                })
            })?;

        let any = format!("(?:{})", regexes.join(")|(?:"));
        let compile = |regex: &str, kind| {
            let syntax = syntax::Config::new().utf8(false).multi_line(true);
            meta::Regex::builder()
                .configure(meta::Config::new().match_kind(kind).utf8_empty(false))
                .syntax(syntax.case_insensitive(options.ignore_case))
                .build(regex)
                .ok()
        };
        let meaning = parse(&any).ok();
        let is_lazy = options.dialect.is_none() && (any.contains("*?") || any.contains("+?"));
        let is_posix = options.dialect != Some(Dialect::Perl) && !options.multiline && !is_lazy;
        let may_be_empty =
            meaning.as_ref().is_some_and(|hir| hir.properties().minimum_len() == Some(0));
        let has_empty_words = is_posix && bounds == Bounds::Word && may_be_empty;
        let groups = options.first_group.then(|| compile(&any, MatchKind::LeftmostFirst)).flatten();
        let groups = groups.filter(|regex| regex.captures_len() > 1);
        let shows_match = options.longest && groups.is_none();
        let wants_longest = has_empty_words || (is_posix && shows_match && bounds != Bounds::Line);
        let clue = meaning
            .as_ref()
            .map(required_text)
            .filter(|text| text.len() >= SHORTEST_CLUE && !options.ignore_case);
        Ok(Self {
            matcher,
            clue: clue.map(|text| Finder::new(text).into_owned()),
            longest: wants_longest.then(|| compile(&bounds.around(&any), MatchKind::All)).flatten(),
            unbounded: has_empty_words.then(|| compile(&any, MatchKind::All)).flatten(),
            groups,
        })
    }

    pub fn has_clue(&self) -> bool {
        self.clue.is_some()
    }

    pub fn may_match_newline(&self) -> bool {
        self.matcher.non_matching_bytes().is_none_or(|bytes| !bytes.contains(b'\n'))
    }

    pub fn is_match(&self, line: &[u8]) -> bool {
        match self.unbounded {
            Some(_) => self.find_at(line, 0).is_some(),
            None => self.matcher.is_match(line).unwrap_or(false),
        }
    }

    pub fn find_at(&self, text: &[u8], mut from: usize) -> Option<Range<usize>> {
        if from == 0 && self.clue.as_ref().is_some_and(|clue| clue.find(text).is_none()) {
            return None;
        }
        while from <= text.len() {
            let found = self.matcher.find_at(text, from).ok()??;
            let here = Input::new(text).range(found.start()..).anchored(Anchored::Yes);
            let end_of =
                |regex: &Option<meta::Regex>| Some(regex.as_ref()?.search_half(&here)?.offset());
            let found = found.start()..end_of(&self.longest).unwrap_or(found.end());
            if !found.is_empty() || end_of(&self.unbounded).is_none_or(|end| end == found.start) {
                return Some(found);
            }
            from = found.start + 1;
        }
        None
    }

    pub fn first_group(&self, text: &[u8], found: Range<usize>) -> Option<Range<usize>> {
        let regex = self.groups.as_ref()?;
        let mut slots = vec![None; regex.group_info().slot_len()];
        regex.search_slots(&Input::new(text).range(found).anchored(Anchored::Yes), &mut slots);
        // In `a=(\d+)|b=(\d+)` the first group is the first that took part.
        let mut groups = slots[2..].as_chunks().0.iter();
        groups.find_map(|[start, end]| Some(start.as_ref()?.get()..end.as_ref()?.get()))
    }

    /// A place in the first of `lines` that may match, and whether it is sure to.
    #[inline]
    pub fn candidate(&self, lines: &[u8]) -> Option<(usize, bool)> {
        if let Some(clue) = &self.clue {
            return Some((clue.find(lines)?, false));
        }
        Some(match self.matcher.find_candidate_line(lines).ok()?? {
            LineMatchKind::Confirmed(at) => (at, self.unbounded.is_none()),
            LineMatchKind::Candidate(at) => (at, false),
        })
    }
}
