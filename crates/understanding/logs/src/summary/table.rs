//! Counts lines by pattern, in bounded memory.

use std::cmp::Reverse;

use bounded_base::Sort;
use bounded_base::hash::{Map, mix};

use super::example::Example;
use super::fingerprint::Fingerprint;
use super::merge::merge;
use super::numbers::Constants;
use super::pattern::Pattern;
use super::stencil::Stencils;
use super::template::Template;
use crate::level::Level;

/// Only this much of a line decides its pattern.
const COMPARED_BYTES: usize = 2048;
/// At this many, patterns are merged. Each takes 750 bytes at most.
const MOST_PATTERNS: usize = 16_000;
/// How many may remain after that. The rest are dropped.
const KEPT_PATTERNS: usize = MOST_PATTERNS / 2;
const MOST_CACHED_BYTES: usize = 8 << 20;
/// After this many new fingerprints, their lines are searched for stencils. The next search
/// comes after twice as many, so that a log which has none loses little.
const FIRST_REVIEW: u64 = 2048;
const MOST_REVIEWED_BYTES: usize = 1 << 20;

/// What is known of the lines that have some fingerprint, or fit some stencil.
struct Known {
    pattern: usize,
    constants: Constants,
}

#[derive(Default)]
pub(super) struct Table {
    /// In the order of their first lines.
    patterns: Vec<Pattern>,
    by_key: Map<u64, usize>,
    /// A cache in front of `by_key`. It has `None` where lines count failures, because for those
    /// it also matters which numbers are zero.
    by_fingerprint: Map<u64, Option<Known>>,
    cached_bytes: usize,
    stencils: Stencils<Known>,
    /// Of the line in hand.
    fingerprint: Fingerprint,
    misses: u64,
    /// The latest lines with a new fingerprint, and their patterns.
    recent: Vec<(Vec<u8>, usize)>,
    recent_bytes: usize,
    /// How many lines declare each level. Dropping a pattern does not change this.
    levels: [u64; Level::GRAVEST_FIRST.len()],
    /// How many lines were counted in patterns that had to be dropped.
    dropped: u64,
}

impl Table {
    #[inline]
    pub fn add(&mut self, line: &[u8], number: u64) {
        let line = &line[..line.len().min(COMPARED_BYTES)];
        self.fingerprint.read(line);
        let fingerprint = &self.fingerprint;
        let known = match self.by_fingerprint.get_mut(&fingerprint.hash) {
            Some(Some(known)) => Some(known),
            Some(None) => {
                self.by_fingerprint.get_mut(&with_zeros(line, fingerprint)).and_then(Option::as_mut)
            }
            None => self.stencils.find(line, fingerprint),
        };
        let index = match known {
            Some(Known { pattern, constants }) => {
                if constants.differ(line, fingerprint) {
                    self.patterns[*pattern]
                        .example
                        .compare(&Example::new(Template::of(line).shown));
                }
                *pattern
            }
            None => self.learn(line, number),
        };
        let pattern = &mut self.patterns[index];
        pattern.count += 1;
        if let Some(level) = pattern.level {
            self.levels[level as usize] += 1;
        }
    }

    #[inline(never)]
    fn learn(&mut self, line: &[u8], number: u64) -> usize {
        self.misses += 1;
        let is_due = self.misses >= FIRST_REVIEW && self.misses.is_power_of_two();
        if is_due || self.patterns.len() == MOST_PATTERNS {
            self.merge();
        }
        if is_due {
            self.review();
        }
        if self.cached_bytes > MOST_CACHED_BYTES {
            self.forget_fingerprints();
        }
        let template = Template::of(line);
        let (example, counts_failures) = (Example::new(template.shown), template.counts_failures);
        let constants = Constants::new(line, &self.fingerprint, template.shown_range(line));
        let pattern = *self.by_key.entry(Pattern::key_of(&template)).or_insert(self.patterns.len());
        match self.patterns.get_mut(pattern) {
            Some(known) => known.example.compare(&example),
            None => self.patterns.push(Pattern::new(template, example, number)),
        }
        let mut key = self.fingerprint.hash;
        if counts_failures {
            self.by_fingerprint.insert(key, None);
            key = with_zeros(line, &self.fingerprint);
        } else if self.misses.next_power_of_two() - self.misses < FIRST_REVIEW
            && self.recent_bytes < MOST_REVIEWED_BYTES
        {
            self.recent_bytes += line.len();
            self.recent.push((line.to_vec(), pattern));
        }
        self.cached_bytes += 128 + 8 * constants.len();
        self.by_fingerprint.insert(key, Some(Known { pattern, constants }));
        pattern
    }

    fn forget_fingerprints(&mut self) {
        self.by_fingerprint.clear();
        self.cached_bytes = 0;
    }

    fn review(&mut self) {
        let lines: Vec<_> =
            self.recent.iter().map(|(line, pattern)| (&line[..], *pattern)).collect();
        self.stencils.learn(&lines, |line, fingerprint, pattern| {
            let shown = Template::of(line).shown_range(line);
            Known { pattern, constants: Constants::new(line, fingerprint, shown) }
        });
        (self.recent, self.recent_bytes) = Default::default();
    }

    /// Merges the patterns, and drops some if the table is full and that does not make room.
    fn merge(&mut self) {
        let first_lines: Vec<u64> =
            self.patterns.iter().map(|pattern| pattern.first_line).collect();
        let joined = merge(&mut self.patterns);
        if first_lines.len() == MOST_PATTERNS && self.patterns.len() > KEPT_PATTERNS {
            // Half of the room goes to the frequent, and half to the suspicious, however rare.
            self.patterns.order_by_key(|pattern| Reverse(pattern.count));
            self.patterns[KEPT_PATTERNS / 2..].order_by_key(|pattern| Reverse(pattern.severity));
            self.dropped +=
                self.patterns.drain(KEPT_PATTERNS..).map(|gone| gone.count).sum::<u64>();
            self.patterns.order_by_key(|pattern| pattern.first_line);
        }
        let patterns = &self.patterns;
        let follow = |index: &mut usize| {
            let heirs = std::iter::successors(Some(&first_lines[*index]), |line| joined.get(line));
            let heir = heirs.last().unwrap_or(&0);
            patterns
                .binary_search_by_key(heir, |pattern| pattern.first_line)
                .map(|at| *index = at)
                .is_ok()
        };
        self.stencils.retain(|known| follow(&mut known.pattern));
        self.recent.retain_mut(|(_, pattern)| follow(pattern));
        self.forget_fingerprints();
        self.by_key.clear();
        self.by_key.extend(self.patterns.iter().map(Pattern::key).zip(0..));
    }

    pub fn lines_at(&self, level: Level) -> u64 {
        self.levels[level as usize]
    }

    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// The patterns, in the order of their first lines.
    pub fn finish(&mut self) -> Vec<Pattern> {
        let mut patterns = std::mem::take(&mut self.patterns);
        merge(&mut patterns);
        patterns
    }
}

/// A hash of the fingerprint and of which numbers are zero.
fn with_zeros(line: &[u8], fingerprint: &Fingerprint) -> u64 {
    fingerprint
        .numbers()
        .fold(!fingerprint.hash, |hash, number| mix(hash, (line[number] == *b"0").into()))
}
