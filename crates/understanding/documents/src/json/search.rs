//! `--match`: the paths whose key or value matches.

use bounded_base::counted;
use bounded_base::view::{Result, Sink};

use super::path::Trail;
use super::scanner::Scanner;
use super::show;
use super::text::{self, compacted};
use super::walk::each_child;
use crate::query::Matcher;
use crate::wording::brief;

const LONGEST_SEARCHED: usize = 16 << 20;
/// A longer string would crowd the other matches off the page.
const LONGEST_SHOWN: usize = 1000;
const PREVIEW_CHARACTERS: usize = 120;
/// How much input a preview is made from. Most of it may be indentation.
const PREVIEW_INPUT: usize = 2048;
const EXCERPT_BYTES: usize = 300;

pub struct Search<'a> {
    matcher: Matcher<'a>,
    pub of_records: bool,
    matches: u64,
    shortened: bool,
    unsearched: u64,
}

impl<'a> Search<'a> {
    pub fn new(matcher: Matcher<'a>) -> Self {
        Self { matcher, of_records: false, matches: 0, shortened: false, unsearched: 0 }
    }

    pub fn search(
        &mut self,
        scanner: &mut Scanner,
        trail: &mut Trail,
        key: Option<&str>,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let is_container = scanner.next_type()?.is_container();
        let key_matches = key.is_some_and(|key| (self.matcher)(key.as_bytes()));
        let scalar = if is_container { None } else { scanner.measure(LONGEST_SEARCHED)? };
        let shown = match scalar.map(|extent| scanner.raw(extent)) {
            Some(raw) => self.scalar(raw, key_matches),
            None if key_matches => Some(self.preview(scanner)?),
            None => None,
        };
        if let Some(shown) = shown {
            self.matches += 1;
            let label = show::label(trail, scanner.line(), self.of_records);
            show::row(sink, &label, &shown, trail, scanner.line())?;
        }
        if is_container {
            each_child(scanner, trail, |scanner, trail, key| self.search(scanner, trail, key, sink))
                .map(drop)
        } else {
            self.unsearched += u64::from(scalar.is_none());
            scanner.skip()
        }
    }

    fn scalar(&mut self, raw: &[u8], key_matches: bool) -> Option<Vec<u8>> {
        let content = text::content(raw);
        if !key_matches && !(self.matcher)(&content) {
            return None;
        }
        if content.len() <= LONGEST_SHOWN {
            return Some(compacted(raw));
        }
        self.shortened = true;
        // The matcher does not say where it matched, so overlapping pieces are tried.
        let piece = |start: usize| start..content.len().min(start + EXCERPT_BYTES);
        let mut starts = (0..content.len()).step_by(EXCERPT_BYTES / 2);
        let piece = piece(starts.find(|&at| (self.matcher)(&content[piece(at)])).unwrap_or(0));
        let dots = |cut: bool| if cut { "…" } else { "" };
        let (before, after) = (dots(piece.start > 0), dots(piece.end < content.len()));
        let excerpt = String::from_utf8_lossy(&content[piece]);
        let excerpt = text::quote(excerpt.trim_matches(char::REPLACEMENT_CHARACTER));
        Some(format!("{before}{excerpt}{after} ({} bytes)", content.len()).into_bytes())
    }

    /// The start of a value that may be of any size.
    fn preview(&mut self, scanner: &mut Scanner) -> Result<Vec<u8>> {
        let extent = scanner.measure(PREVIEW_INPUT)?;
        let start = compacted(scanner.ahead(extent.map_or(PREVIEW_INPUT, |e| e.length()))?);
        if extent.is_some() && start.len() <= 2 * PREVIEW_CHARACTERS {
            return Ok(start);
        }
        self.shortened = true;
        Ok(format!("{}…", brief(&start, PREVIEW_CHARACTERS).trim_end_matches('…')).into_bytes())
    }

    pub fn finish(&self, sink: &mut dyn Sink) {
        if self.matches == 0 {
            sink.note("no key or value matches; each is tried alone, without its quotes".into());
        }
        if self.shortened {
            sink.note("… marks a value shown in part; --path gives all of it".into());
        }
        if self.unsearched > 0 {
            let strings = counted(self.unsearched, "string");
            sink.damage(format!("did not search {strings} of more than 16 MiB; bsearch does"));
        }
    }
}
