//! Recognizes lines that have a new word where a pattern is known to take any, such as a user's name.
//!
//! Each such line has a fingerprint of its own, and would otherwise be split into words. A stencil
//! is the text between the line's numbers, with holes for those words.

use std::ops::Range;

use bounded_base::hash::{Map, mix, mix_bytes};

use super::fingerprint::{Fingerprint, MOST_NUMBERS};
use super::template::may_be_value;

/// So many different words in one place of one pattern make it a hole.
const WORDS_FOR_A_HOLE: usize = 12;
/// These bound the tries for a line that no stencil fits.
const MOST_LAYOUTS: usize = 24;
const MOST_FOR_A_KEY: usize = 64;
const MOST_STENCILS: usize = 2048;

struct Stencil<T> {
    /// For each gap that has holes: the text before, between and after them.
    texts: Vec<Vec<Box<[u8]>>>,
    value: T,
}

pub(super) struct Stencils<T> {
    /// The different lists of gaps that have holes.
    layouts: Vec<Vec<usize>>,
    /// By a hash of the other gaps.
    by_key: Map<u64, Vec<Stencil<T>>>,
}

impl<T> Default for Stencils<T> {
    fn default() -> Self {
        Self { layouts: Vec::new(), by_key: Map::default() }
    }
}

impl<T> Stencils<T> {
    #[inline]
    pub fn find(&mut self, line: &[u8], fingerprint: &Fingerprint) -> Option<&mut T> {
        let (key, index) = self.layouts.iter().find_map(|gaps| {
            let key = fingerprint.without(gaps)?;
            let fits = |stencil: &Stencil<T>| {
                gaps.iter()
                    .zip(&stencil.texts)
                    .all(|(&gap, texts)| fits(texts, &line[fingerprint.gap(gap)]))
            };
            Some((key, self.by_key.get(&key)?.iter().position(fits)?))
        })?;
        Some(&mut self.by_key.get_mut(&key)?[index].value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.by_key
            .values_mut()
            .for_each(|list| list.retain_mut(|stencil| keep(&mut stencil.value)));
    }

    /// Learns from lines, each with its pattern. `value` gives what to find for lines like one of them.
    pub fn learn(
        &mut self,
        lines: &[(&[u8], usize)],
        value: impl Fn(&[u8], &Fingerprint, usize) -> T,
    ) {
        let mut fingerprint = Fingerprint::default();
        let mut seen: Map<u64, Vec<&[u8]>> = Map::default();
        for &(line, pattern) in lines {
            fingerprint.read(line);
            for (place, _, word) in words(line, &fingerprint, pattern) {
                let (known, word) = (seen.entry(place).or_default(), &line[word]);
                if known.len() < WORDS_FOR_A_HOLE && !known.contains(&word) {
                    known.push(word);
                }
            }
        }
        let mut room = MOST_STENCILS.saturating_sub(self.by_key.values().map(Vec::len).sum());
        for &(line, pattern) in lines {
            fingerprint.read(line);
            let mut holes = words(line, &fingerprint, pattern);
            holes.retain(|(place, ..)| seen[place].len() == WORDS_FOR_A_HOLE);
            let is_usable = holes.iter().all(|(.., word)| may_be_value(&line[word.clone()]));
            if room > 0 && !holes.is_empty() && is_usable && self.find(line, &fingerprint).is_none()
            {
                self.add(line, &fingerprint, &holes, value(line, &fingerprint, pattern));
                room -= 1;
            }
        }
    }

    fn add(&mut self, line: &[u8], fingerprint: &Fingerprint, holes: &[Word], value: T) {
        let (mut gaps, mut texts) = (Vec::new(), Vec::new());
        for holes in holes.chunk_by(|a, b| a.1 == b.1) {
            let Range { mut start, end } = fingerprint.gap(holes[0].1);
            let edges = holes.iter().map(|(.., word)| (word.start, word.end)).chain([(end, end)]);
            let around =
                edges.map(|(to, next)| line[std::mem::replace(&mut start, next)..to].into());
            texts.push(around.collect());
            gaps.push(holes[0].1);
        }
        let Some(key) = fingerprint.without(&gaps) else { return };
        if !self.layouts.contains(&gaps) {
            if self.layouts.len() == MOST_LAYOUTS {
                return;
            }
            self.layouts.push(gaps);
        }
        let list = self.by_key.entry(key).or_default();
        if list.len() < MOST_FOR_A_KEY {
            list.push(Stencil { texts, value });
        }
    }
}

/// Whether `gap` is these texts, with a word that may be a value between each two.
#[inline]
fn fits(texts: &[Box<[u8]>], gap: &[u8]) -> bool {
    let Some(mut rest) = gap.strip_prefix(&*texts[0]) else { return false };
    for text in &texts[1..] {
        let (word, after) =
            rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        match after.strip_prefix(&**text) {
            Some(after) if may_be_value(word) => rest = after,
            _ => return false,
        }
    }
    rest.is_empty()
}

/// A hash of a word's place, which is the same in lines of one pattern that differ only in their
/// words and numbers; the index of its gap; and where it is in the line.
type Word = (u64, usize, Range<usize>);

fn words(line: &[u8], fingerprint: &Fingerprint, pattern: usize) -> Vec<Word> {
    let (mut words, mut skeleton) = (Vec::new(), pattern as u64);
    let numbers = fingerprint.numbers().count();
    let gaps = if numbers < MOST_NUMBERS { numbers + 1 } else { 0 };
    for gap in 0..gaps {
        let Range { mut start, end } = fingerprint.gap(gap);
        let first = start;
        for run in
            line[start..end].chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        {
            // Letters that touch a number are the end of a colour code, and whatever follows that.
            if run[0].is_ascii_alphabetic() && (start > first || gap == 0) {
                words.push((0, gap, start..start + run.len()));
                skeleton = mix(skeleton, gap as u64);
            } else {
                skeleton = mix_bytes(skeleton, run);
            }
            start += run.len();
        }
    }
    (0..).zip(&mut words).for_each(|(index, word)| word.0 = mix(skeleton, index));
    words
}
