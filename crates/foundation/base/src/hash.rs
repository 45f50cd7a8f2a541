//! Hashes with a fixed seed, so that results never vary.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};

use foldhash::fast::FixedState;

pub type Map<K, V> = std::collections::HashMap<K, V, FixedState>;

/// Extends `hash` by a number.
#[inline]
pub fn mix(hash: u64, number: u64) -> u64 {
    FixedState::with_seed(hash).hash_one(number)
}

/// Extends `hash` by some bytes.
#[inline]
pub fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::with_seed(hash).build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

/// A hash of `value` in the given number of bits. Five bits cost about one letter of a cursor.
pub fn fingerprint(value: impl Hash, bits: u32) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() >> (u64::BITS - bits)
}
