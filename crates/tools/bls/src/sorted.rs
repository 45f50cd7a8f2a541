//! `-t` and `-S`. Only a page's worth of entries is kept, and a later page goes on from a key.

use std::cmp::Reverse;

use bounded_walk::{FileKind, Locator};

use crate::args::Sort;
use crate::item::Item;
use crate::job::Detail;

pub(crate) type Key = [u64; 2];

pub(crate) struct Kept {
    pub key: Key,
    root: usize,
    path: Vec<u8>,
    kind: FileKind,
    ignored: bool,
    detail: Detail,
}

impl Kept {
    pub fn item(&self) -> Item<'_> {
        Item {
            ignored: self.ignored,
            detail: Some(&self.detail),
            ..Item::at(self.root, &self.path, self.kind)
        }
    }
}

/// Takes entries in the walk's order, which also settles ties.
pub(crate) struct Sorter {
    by: Sort,
    most: usize,
    kept: Vec<Kept>,
    /// Entries that do not beat this key are only counted.
    least: Option<Key>,
    pub count: u64,
    /// The first row of this page, until the walk has come to it.
    from: Option<(Key, Locator)>,
    reached: bool,
}

impl Sorter {
    pub fn new(by: Sort, most: usize, from: Option<(Key, Locator)>) -> Self {
        Self { by, most, kept: Vec::new(), least: None, count: 0, reached: from.is_none(), from }
    }

    pub fn add(&mut self, item: &Item<'_>) {
        /// Added to a time so that one before 1970 is still a number that a cursor can hold.
        const EPOCH: u64 = 1 << 32;
        let detail = item.detail.cloned().unwrap_or_default();
        let key = match self.by {
            Sort::Time => {
                [EPOCH.saturating_add_signed(detail.modified.0), detail.modified.1.into()]
            }
            Sort::Size => [detail.size, 0],
        };
        if let Some((first, locator)) = self.from {
            self.reached |=
                key == first && locator.root == item.root && locator.is_of(&item.path());
            if key > first || (key == first && !self.reached) {
                return;
            }
        }
        self.count += 1;
        if self.least.is_none_or(|least| key > least) {
            self.kept.push(Kept {
                key,
                root: item.root,
                path: item.path(),
                kind: item.kind,
                ignored: item.ignored,
                detail,
            });
        }
        if self.kept.len() > self.most.saturating_mul(4) {
            self.sort();
            self.least = self.kept.last().map(|last| last.key);
        }
    }

    fn sort(&mut self) {
        self.kept.sort_by_key(|kept| Reverse(kept.key));
        self.kept.truncate(self.most);
    }

    /// The first entries in order, or `None` if the page's first row is no longer what it was.
    pub fn finish(mut self) -> Option<Vec<Kept>> {
        self.sort();
        self.reached.then_some(self.kept)
    }
}
