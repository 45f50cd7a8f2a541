//! A hash table of values and their counts.
//!
//! A map of `Vec<u8>` would spend some 80 bytes on each value. Here the values lie end to end in one
//! buffer, each behind its count and length, and a slot of the table takes four bytes.

use bounded_base::hash::mix_bytes;

/// A record starts with its count in eight bytes and its length in four.
const HEAD: usize = 12;
/// Records start at multiples of this, which saves two bits of each slot.
const ALIGN: usize = 4;
/// A slot has a record's position in its low bits, and part of the value's hash in the others.
const POSITION_BITS: u32 = 23;
const EMPTY: u32 = u32::MAX;

pub struct Counter {
    records: Vec<u8>,
    /// Their number is a power of two, and at most half are in use.
    slots: Vec<u32>,
    distinct: usize,
    most_values: usize,
    most_bytes: usize,
    shortfall: u64,
}

impl Default for Counter {
    fn default() -> Self {
        Self::within(Self::MOST_VALUES, Self::MOST_BYTES)
    }
}

impl Counter {
    /// Counts are exact for this many distinct values, if they take no more than `MOST_BYTES`.
    pub const MOST_VALUES: usize = 1_000_000;
    pub const MOST_BYTES: usize = 28 << 20;

    pub(crate) fn within(most_values: usize, most_bytes: usize) -> Self {
        let slots = vec![EMPTY; 256];
        Self { records: Vec::new(), slots, distinct: 0, most_values, most_bytes, shortfall: 0 }
    }

    /// Counts `value`, which is at most 16 MiB long, `times` more.
    #[inline]
    pub fn add(&mut self, value: &[u8], times: u64) {
        if !self.try_add(value, times) {
            self.drop_rarest(size(value.len()));
            self.try_add(value, times);
        }
    }

    /// The same, unless the value is new and there is no room for it.
    #[inline]
    pub(crate) fn try_add(&mut self, value: &[u8], times: u64) -> bool {
        let (mut slot, tag) = self.home(value);
        while self.slots[slot] != EMPTY {
            if self.slots[slot] >> POSITION_BITS == tag {
                let at = position(self.slots[slot]);
                let (count, known) = record(&self.records, at);
                if known == value {
                    self.records[at..at + 8].copy_from_slice(&(count + times).to_le_bytes());
                    return true;
                }
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        self.insert(slot, tag, value, times)
    }

    fn insert(&mut self, slot: usize, tag: u32, value: &[u8], times: u64) -> bool {
        let at = self.records.len();
        if self.distinct == self.most_values || at + size(value.len()) > self.most_bytes {
            return false;
        }
        if at == 0 {
            // Pages cost nothing until they are written, whereas growing may hold two copies.
            self.records.reserve_exact(self.most_bytes);
        }
        self.records.extend(times.to_le_bytes());
        self.records.extend((value.len() as u32).to_le_bytes());
        self.records.extend_from_slice(value);
        self.records.resize(at + size(value.len()), 0);
        self.slots[slot] = tag << POSITION_BITS | (at / ALIGN) as u32;
        self.distinct += 1;
        if self.distinct * 2 > self.slots.len() {
            self.index(self.slots.len() * 2);
        }
        true
    }

    /// Adds the counts of `other`, unless that might drop a value.
    pub(crate) fn try_merge(&mut self, other: &Self) -> bool {
        let fits = self.distinct + other.distinct <= self.most_values
            && self.records.len() + other.records.len() <= self.most_bytes;
        if fits {
            records(&other.records).for_each(|(_, count, value)| self.add(value, count));
        }
        fits
    }

    /// The first slot to try for `value`, and its tag.
    #[inline]
    fn home(&self, value: &[u8]) -> (usize, u32) {
        let hash = mix_bytes(0, value);
        (hash as usize & (self.slots.len() - 1), (hash >> (32 + POSITION_BITS)) as u32)
    }

    /// Builds the table anew, with this many slots.
    fn index(&mut self, slots: usize) {
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        self.distinct = 0;
        for (at, _, value) in records(&self.records) {
            let (mut slot, tag) = self.home(value);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (slots - 1);
            }
            self.slots[slot] = tag << POSITION_BITS | (at / ALIGN) as u32;
            self.distinct += 1;
        }
    }

    /// Frees half of the room, and at least `wanted` bytes.
    #[cold]
    fn drop_rarest(&mut self, wanted: usize) {
        let most_bytes = (self.most_bytes / 2).min(self.most_bytes.saturating_sub(wanted));
        let leaves_room = |rare: &u64| {
            let kept = records(&self.records).filter(|(_, count, _)| count > rare);
            let (values, bytes) =
                kept.fold((0, 0), |sum, (.., value)| (sum.0 + 1, sum.1 + size(value.len())));
            values <= self.most_values / 2 && bytes <= most_bytes
        };
        let rare = (0..u64::BITS).map(|power| 1 << power).find(leaves_room).unwrap_or(u64::MAX);
        let (mut from, mut to) = (0, 0);
        while from < self.records.len() {
            let (count, value) = record(&self.records, from);
            let length = size(value.len());
            if count > rare {
                self.records.copy_within(from..from + length, to);
                to += length;
            }
            from += length;
        }
        self.records.truncate(to);
        self.shortfall = self.shortfall.saturating_add(rare);
        self.index(self.slots.len());
    }

    pub fn distinct(&self) -> u64 {
        self.distinct as u64
    }

    /// The most by which any count falls short of the truth. It is 0 while the counts are exact.
    pub fn shortfall(&self) -> u64 {
        self.shortfall
    }

    /// Gives `take` each count and value: the most frequent first, and equals in the order of their bytes.
    pub fn each<E>(mut self, mut take: impl FnMut(u64, &[u8]) -> Result<(), E>) -> Result<(), E> {
        self.slots.clear();
        self.slots.extend(records(&self.records).map(|(at, ..)| (at / ALIGN) as u32));
        let entry = |slot: &u32| record(&self.records, position(*slot));
        self.slots.sort_unstable_by(|a, b| {
            let (a, b) = (entry(a), entry(b));
            b.0.cmp(&a.0).then_with(|| a.1.cmp(b.1))
        });
        self.slots.iter().map(entry).try_for_each(|(count, value)| take(count, value))
    }
}

/// The bytes of the record for a value of this length.
fn size(length: usize) -> usize {
    (HEAD + length).next_multiple_of(ALIGN)
}

fn position(slot: u32) -> usize {
    (slot & ((1 << POSITION_BITS) - 1)) as usize * ALIGN
}

#[inline]
fn record(records: &[u8], at: usize) -> (u64, &[u8]) {
    let (count, rest) = records[at..].split_first_chunk().expect("a record has a count");
    let (length, rest) = rest.split_first_chunk().expect("a record has a length");
    (u64::from_le_bytes(*count), &rest[..u32::from_le_bytes(*length) as usize])
}

/// The position, count and value of each record.
fn records(records: &[u8]) -> impl Iterator<Item = (usize, u64, &[u8])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let at = next;
        let (count, value) = (at < records.len()).then(|| record(records, at))?;
        next += size(value.len());
        Some((at, count, value))
    })
}
