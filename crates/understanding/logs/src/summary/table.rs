//! Counts lines by pattern, in bounded memory.

use std::cmp::Reverse;

use bounded_base::hash::Map;

use super::fingerprint::fingerprint;
use super::merge::merge;
use super::pattern::Pattern;
use super::severity::Level;
use super::template::Template;

/// Only this much of a line decides its pattern.
const COMPARED_BYTES: usize = 2048;
/// At this many, patterns are merged. Each takes 700 bytes at most.
const MOST_PATTERNS: usize = 16_000;
/// How many may remain after that. The rest are dropped.
const KEPT_PATTERNS: usize = MOST_PATTERNS / 2;
const MOST_FINGERPRINTS: usize = 100_000;

#[derive(Default)]
pub(super) struct Table {
    /// In the order of their first lines.
    patterns: Vec<Pattern>,
    by_key: Map<u64, usize>,
    /// A cache in front of `by_key`.
    by_fingerprint: Map<u64, usize>,
    /// How many lines declare each level. Dropping a pattern does not change this.
    levels: [u64; Level::GRAVEST_FIRST.len()],
    /// How many lines were counted in patterns that had to be dropped.
    dropped: u64,
}

impl Table {
    #[inline]
    pub fn add(&mut self, line: &[u8], number: u64) {
        let line = &line[..line.len().min(COMPARED_BYTES)];
        let fingerprint = fingerprint(line);
        let index = match self.by_fingerprint.get(&fingerprint) {
            Some(&index) => index,
            None => self.learn(fingerprint, line, number),
        };
        let pattern = &mut self.patterns[index];
        pattern.count += 1;
        if let Some(level) = pattern.level {
            self.levels[level as usize] += 1;
        }
    }

    #[inline(never)]
    fn learn(&mut self, fingerprint: u64, line: &[u8], number: u64) -> usize {
        if self.patterns.len() == MOST_PATTERNS {
            self.make_room();
        }
        if self.by_fingerprint.len() == MOST_FINGERPRINTS {
            self.by_fingerprint.clear();
        }
        let template = Template::of(line);
        let index = *self.by_key.entry(Pattern::key_of(&template)).or_insert_with(|| {
            self.patterns.push(Pattern::new(template, number));
            self.patterns.len() - 1
        });
        self.by_fingerprint.insert(fingerprint, index);
        index
    }

    fn make_room(&mut self) {
        merge(&mut self.patterns);
        if self.patterns.len() > KEPT_PATTERNS {
            // Half of the room goes to the frequent, and half to the suspicious, however rare.
            self.patterns.sort_by_key(|pattern| Reverse(pattern.count));
            self.patterns[KEPT_PATTERNS / 2..].sort_by_key(|pattern| Reverse(pattern.severity));
            self.dropped +=
                self.patterns.drain(KEPT_PATTERNS..).map(|gone| gone.count).sum::<u64>();
            self.patterns.sort_unstable_by_key(|pattern| pattern.first_line);
        }
        self.by_fingerprint.clear();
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
