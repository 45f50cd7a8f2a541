//! The tree that a map is drawn from, gathered as the walk goes by.

use std::cmp::Reverse;
use std::sync::Arc;

use bounded_walk::{FileKind, Listing};

use crate::census::Census;

/// A folder with less than this share of the reader's attention is never opened on a map.
pub(super) const LEAST_SHARE: f32 = 1.0 / 250.0;
/// The most subfolders that a map names in one folder, where it does not name them all.
pub(super) const MOST_SUBFOLDERS: usize = 120;
/// The most folders of one level that are kept in case all their names fit.
const MOST_IN_A_LEVEL: usize = 20_000;
/// Below this depth, folders are only counted.
const DEEPEST: usize = 40;
/// Entries that may pile up under a folder before it is pruned.
const MOST_HELD: usize = 4000;

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub root: usize,
    pub path: Vec<u8>,
    /// 0 for a root, and for the top over several roots.
    pub depth: usize,
    /// `None` for that top, for an unreadable folder, and once pruned.
    pub listing: Option<Arc<Listing>>,
    /// The entries of the listing that have rows, with their sizes.
    pub rows: Vec<(u32, u64)>,
    /// Roots that are not folders, with their sizes.
    pub named: Vec<(usize, Vec<u8>, FileKind, u64)>,
    pub children: Vec<Node>,
    /// How many children it had before any pruning, and the sum of their weights.
    pub subfolders: usize,
    weights: f32,
    /// The cube root of its files. That tells ten from a thousand, and still lets a project's own
    /// few files stand up to its dependencies.
    weight: f32,
    /// Of all that is under it.
    pub census: Census,
    pub unreadable: bool,
    held: usize,
}

impl Node {
    pub fn listed(listing: &Arc<Listing>) -> Self {
        let Listing { root, depth, .. } = **listing;
        let (path, listing) = (listing.own_path().to_vec(), Some(listing.clone()));
        Self { root, path, depth, listing, ..Self::default() }
    }

    pub fn unreadable(root: usize, path: &[u8]) -> Self {
        Self { root, path: path.to_vec(), unreadable: true, ..Self::default() }
    }

    /// The part of this folder's share that goes to `child`.
    pub fn share_of(&self, child: &Self) -> f32 {
        child.weight / self.weights
    }

    /// Drops what no map would show if this folder had `share`. The folders of the first
    /// `named_levels` stay, though perhaps without their entries.
    fn prune(&mut self, share: f32, named_levels: usize) {
        let keeps_names = self.depth < named_levels;
        if share < LEAST_SHARE {
            (self.listing, self.rows) = (None, Vec::new());
        }
        let most = match share < LEAST_SHARE {
            _ if keeps_names => MOST_IN_A_LEVEL,
            true => 0,
            false => MOST_SUBFOLDERS,
        };
        if self.children.len() > most {
            self.children.sort_by_key(|child| Reverse(child.census.files));
            self.children.truncate(most);
            self.children.shrink_to_fit();
        }
        for child in &mut self.children {
            child.prune(share * child.weight / self.weights, named_levels);
        }
        self.held = 0;
    }
}

/// The folders that the walk is in, under a top that holds the roots.
pub(crate) struct Tree {
    open: Vec<Node>,
    /// With a filter, a folder with nothing that passed it is not on the map.
    drops_empty: bool,
    second_level: usize,
}

impl Tree {
    pub fn new(drops_empty: bool) -> Self {
        Self { open: vec![Node::default()], drops_empty, second_level: 0 }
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
        let (Some(mut node), Some(parent)) = (self.open.pop(), self.open.last_mut()) else {
            return;
        };
        let selected = node.listing.as_ref().is_some_and(|listing| listing.selected);
        if self.drops_empty && !selected && node.rows.is_empty() && node.subfolders == 0 {
            return;
        }
        parent.census.add(&node.census);
        parent.census.folders += 1;
        parent.subfolders += 1;
        node.weight = libm::cbrtf(node.census.files as f32 + 1.0);
        parent.weights += node.weight;
        parent.held +=
            4 + node.held + node.listing.as_ref().map_or(0, |listing| listing.entries.len());
        self.second_level += usize::from(node.depth == 2);
        if node.depth <= DEEPEST {
            parent.children.push(node);
        }
        // Pruning goes over all the children, so it must get rarer as they get more.
        if parent.held > MOST_HELD + parent.children.len() {
            parent.prune(1.0, if self.second_level > MOST_IN_A_LEVEL { 1 } else { 2 });
        }
    }

    /// The only root, or the top over all of them.
    pub fn finish(mut self) -> Node {
        self.holder(usize::MAX, b"");
        let mut top = self.open.swap_remove(0);
        if top.named.is_empty() && top.children.len() == 1 {
            top.children.swap_remove(0)
        } else {
            top
        }
    }
}
