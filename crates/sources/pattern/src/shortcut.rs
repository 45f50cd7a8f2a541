//! Plain text that every match holds, which is found faster than the regex engine finds a match.

use grep_matcher::{ByteSet, LineMatchKind, LineTerminator, Match, Matcher, NoCaptures, NoError};
use memchr::memmem::Finder;
use regex_syntax::hir::{Hir, HirKind};

use crate::Pattern;

/// A shorter text may be commoner than whatever the engine would look for.
const SHORTEST_CLUE: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Shortcut {
    text: Finder<'static>,
    /// The text is all of the pattern, so finding it is a match.
    exact: bool,
}

impl Shortcut {
    /// For one case-sensitive `regex`. `bounded` says that `-w` or `-x` adds to it.
    pub fn of(regex: &str, bounded: bool) -> Option<Self> {
        fn text(part: &Hir) -> &[u8] {
            match part.kind() {
                HirKind::Literal(literal) => &literal.0,
                _ => b"",
            }
        }
        let whole = regex_syntax::ParserBuilder::new().utf8(false).build().parse(regex).ok()?;
        let (clue, exact) = match whole.kind() {
            HirKind::Literal(_) if !bounded => (text(&whole), true),
            // The engine goes by the pattern's ends, even where its middle says far more.
            HirKind::Concat(parts) => {
                let longest = parts.iter().map(text).max_by_key(|text| text.len());
                (longest.filter(|text| text.len() >= SHORTEST_CLUE)?, false)
            }
            _ => return None,
        };
        Some(Self { text: Finder::new(clue).into_owned(), exact })
    }
}

impl Pattern {
    /// For a pattern of plain text: how many lines hold it, and where the last one does. Counting
    /// needs no line's start, which a searcher would look for.
    pub fn count_lines(&self, lines: &[u8]) -> Option<(u64, usize)> {
        let Shortcut { text, .. } = self.shortcut.as_ref().filter(|shortcut| shortcut.exact)?;
        let (mut count, mut last, mut from) = (0, 0, 0);
        while let Some(at) = text.find(&lines[from..]) {
            (count, last) = (count + 1, from + at);
            let Some(end) = memchr::memchr(b'\n', &lines[last..]) else { break };
            from = last + end + 1;
        }
        Some((count, last))
    }
}

impl Matcher for Pattern {
    type Captures = NoCaptures;
    type Error = NoError;

    fn find_at(&self, haystack: &[u8], at: usize) -> Result<Option<Match>, NoError> {
        self.matcher.find_at(haystack, at)
    }

    fn new_captures(&self) -> Result<NoCaptures, NoError> {
        Ok(NoCaptures::new())
    }

    fn shortest_match_at(&self, haystack: &[u8], at: usize) -> Result<Option<usize>, NoError> {
        self.matcher.shortest_match_at(haystack, at)
    }

    fn non_matching_bytes(&self) -> Option<&ByteSet> {
        self.matcher.non_matching_bytes()
    }

    fn line_terminator(&self) -> Option<LineTerminator> {
        self.matcher.line_terminator()
    }

    #[inline]
    fn find_candidate_line(&self, haystack: &[u8]) -> Result<Option<LineMatchKind>, NoError> {
        let Some(Shortcut { text, exact }) = &self.shortcut else {
            return self.matcher.find_candidate_line(haystack);
        };
        Ok(text.find(haystack).map(if *exact {
            LineMatchKind::Confirmed
        } else {
            LineMatchKind::Candidate
        }))
    }
}
