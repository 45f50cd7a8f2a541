//! A path in a few numbers, for cursors.
//!
//! A cursor cannot hold the path, which may be longer than the page, nor an index, which any edit
//! would shift. It holds a hash of the path, and a few bits for each of its first folders that steer
//! the search for it.

use bounded_base::hash::fingerprint;
use serde::{Deserialize, Serialize};

use crate::listing::Scope;
use crate::walker::{Visit, Walker};

const GUIDE_BITS: u32 = 6;
const GUIDED_LEVELS: usize = 6;
const HASH_BITS: u32 = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locator {
    pub root: usize,
    guide: u64,
    hash: u64,
}

/// Never 0, which marks the end of the guide.
fn signpost(name: &[u8]) -> u64 {
    fingerprint(name, GUIDE_BITS).max(1)
}

impl Locator {
    pub fn is_of(self, path: &[u8]) -> bool {
        fingerprint(path, HASH_BITS) == self.hash
    }
}

impl Walker {
    /// The locator of `path`, which is shown as being under, or as being, the root numbered `root`.
    pub fn locator(&self, root: usize, path: &[u8]) -> Locator {
        let relative = path.get(self.roots[root].prefix().len()..).unwrap_or_default();
        let mut folders: Vec<_> = relative.split(|&byte| byte == b'/').collect();
        folders.truncate((folders.len() - 1).min(GUIDED_LEVELS));
        let guide =
            folders.iter().rev().fold(0, |guide, name| guide << GUIDE_BITS | signpost(name));
        Locator { root, guide, hash: fingerprint(path, HASH_BITS) }
    }

    /// The located path, relative to its root and empty for the root itself, if it is still there.
    pub fn locate(&self, locator: Locator) -> Option<Vec<u8>> {
        if locator.is_of(self.roots.get(locator.root)?.bytes()) {
            return Some(Vec::new());
        }
        let mut stack = vec![Visit::root(locator.root, None)];
        while let Some(visit) = stack.pop() {
            let Ok((open, _)) = self.open(&visit) else { continue };
            let listing = &open.listing;
            let wanted = (listing.depth < GUIDED_LEVELS).then(|| {
                locator.guide >> (GUIDE_BITS as usize * listing.depth) & ((1 << GUIDE_BITS) - 1)
            });
            for (index, entry) in listing.entries.iter().enumerate() {
                if wanted.is_none_or(|sign| sign == 0) && locator.is_of(&listing.path(entry)) {
                    return Some(listing.path(entry).split_off(listing.root_length));
                }
                if matches!(entry.scope, Scope::Entered)
                    && wanted.is_none_or(|sign| sign == signpost(listing.name(entry)))
                {
                    stack.push(Visit::child(&open, index));
                }
            }
        }
        None
    }
}
