//! Notices when a line has another number than the earlier lines with its fingerprint.

use bounded_base::hash::mix_bytes;

use super::fingerprint::Fingerprint;

/// The numbers that have been the same in every line so far: the index and a hash of each.
#[derive(Clone)]
pub(super) struct Constants(Vec<(u8, u32)>);

impl Constants {
    /// Those of the line's numbers that lie in `shown`, since no other could get a mark.
    pub fn new(line: &[u8], fingerprint: &Fingerprint, shown: std::ops::Range<usize>) -> Self {
        let numbers = (0..).zip(fingerprint.numbers());
        let watched = numbers.filter(|(_, number)| shown.contains(&number.start));
        Self(watched.map(|(index, number)| (index, hash(&line[number]))).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether `line` has one of them differently. That one is then no longer watched.
    #[inline]
    pub fn differ(&mut self, line: &[u8], fingerprint: &Fingerprint) -> bool {
        let is_same =
            |&(index, known): &(u8, u32)| hash(&line[fingerprint.number(index.into())]) == known;
        let differs = !self.0.iter().all(is_same);
        if differs {
            self.0.retain(is_same);
        }
        differs
    }
}

#[inline]
fn hash(number: &[u8]) -> u32 {
    mix_bytes(0, number) as u32
}
