//! The tree that a map is drawn from, gathered as the walk goes by.

use std::cmp::Reverse;
use std::sync::Arc;

use bounded_walk::{FileKind, Listing};

use crate::census::Census;

/// A folder whose share of a pruning is below this stays folded on any map.
const LEAST_SHARE: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub root: usize,
    pub path: Vec<u8>,
    /// `None` for the top over several roots, and once dropped.
    pub listing: Option<Arc<Listing>>,
    /// The entries of the listing that have rows, with their sizes.
    pub rows: Vec<(u32, u64)>,
    /// Roots that are not folders.
    pub named: Vec<(usize, Vec<u8>, FileKind)>,
    pub children: Vec<Node>,
    /// All of the above, dropped ones included.
    pub entries: usize,
    /// Of all that is under it.
    pub census: Census,
    pub unreadable: bool,
    held: usize,
}

impl Node {
    pub fn new(root: usize, path: &[u8], listing: Option<Arc<Listing>>) -> Self {
        Self {
            root,
            path: path.to_vec(),
            unreadable: listing.is_none(),
            listing,
            ..Self::default()
        }
    }

    /// Drops what no map would show: it keeps about `budget` entries under this folder. Light
    /// subfolders stay whole, and the others share the rest evenly.
    fn prune(&mut self, mut budget: usize) {
        self.children.sort_by_key(|child| Reverse(child.census.files));
        self.children.truncate(budget);
        budget -= self.children.len();
        for (heavier, child) in self.children.iter_mut().enumerate().rev() {
            let (share, size) =
                (budget / (heavier + 1), (child.census.files + child.census.folders) as usize);
            budget -= share.min(size);
            if size > share && share < LEAST_SHARE {
                (child.listing, child.rows, child.children) = (None, Vec::new(), Vec::new());
            } else if size > share {
                child.prune(share);
            }
        }
        self.held = 0;
    }
}

/// The folders that the walk is in, under a top that holds the roots.
pub(crate) struct Tree {
    open: Vec<Node>,
    /// Entries kept by a pruning: several times what the page has lines for.
    budget: usize,
    /// With a filter, a folder with nothing that passed it is not on the map.
    drops_empty: bool,
}

impl Tree {
    pub fn new(lines: usize, drops_empty: bool) -> Self {
        Self { open: vec![Node::default()], budget: lines.saturating_mul(8), drops_empty }
    }

    /// The innermost folder that holds `path`, after closing those that do not.
    pub fn holder(&mut self, root: usize, path: &[u8]) -> &mut Node {
        let holds = |node: &Node| {
            node.root == root
                && node.listing.as_ref().is_some_and(|listing| path.starts_with(&listing.prefix))
        };
        while self.open.len() > 1 && !self.open.last().is_some_and(holds) {
            self.close();
        }
        self.open.last_mut().expect("the top stays")
    }

    pub fn enter(&mut self, node: Node) {
        self.holder(node.root, &node.path);
        self.open.push(node);
    }

    fn close(&mut self) {
        let (Some(node), Some(parent)) = (self.open.pop(), self.open.last_mut()) else { return };
        if self.drops_empty && node.entries == 0 {
            return;
        }
        parent.census.add(&node.census);
        parent.census.folders += 1;
        parent.entries += 1;
        parent.held +=
            4 + node.held + node.listing.as_ref().map_or(0, |listing| listing.entries.len());
        parent.children.push(node);
        if parent.held > self.budget {
            parent.prune(self.budget);
        }
    }

    /// The only root, or the top over all of them.
    pub fn finish(mut self) -> Node {
        self.holder(usize::MAX, b"");
        let mut top = self.open.swap_remove(0);
        if top.entries == 1 && top.children.len() == 1 { top.children.swap_remove(0) } else { top }
    }
}
