//! The hash behind shapes and patterns. Its seed is fixed, so that results never vary.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

pub(crate) type Map<K, V> = std::collections::HashMap<K, V, FixedState>;

/// Extends `hash` by a number.
#[inline]
pub(crate) fn mix(hash: u64, number: u64) -> u64 {
    FixedState::with_seed(hash).hash_one(number)
}

/// Extends `hash` by some bytes.
#[inline]
pub(crate) fn mix_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::with_seed(hash).build_hasher();
    hasher.write(bytes);
    hasher.finish()
}
