//! Folds changed files into folders, as far as the room requires.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bounded_base::{Sort, counted, escape};
use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub files: u64,
    pub added: u64,
    pub removed: u64,
}

impl Totals {
    pub fn add(&mut self, other: Self) {
        self.files += other.files;
        self.added += other.added;
        self.removed += other.removed;
    }

    pub fn spell(self, noun: &str) -> String {
        format!("{} +{} -{}", counted(self.files, noun), self.added, self.removed)
    }
}

/// A file, or with a slash at its end the files of a folder that were too many to remember.
pub(crate) struct Leaf<'a> {
    pub path: &'a [u8],
    pub totals: Totals,
    /// The line that names a file.
    pub line: &'a dyn Fn() -> String,
}

/// One line of the listing.
struct Node<'a> {
    /// In the order of their paths.
    leaves: Vec<&'a Leaf<'a>>,
    /// The length of the folder's path, if the node is a whole folder, which may be opened.
    folder: Option<usize>,
    line: String,
}

/// Lines that cover every leaf once. They take `bytes` and `lines` at most, if that is possible,
/// where `cost` gives the bytes of one. The folders with most files are opened first.
pub(crate) fn fold(
    leaves: &[Leaf<'_>],
    noun: &str,
    (mut bytes, mut lines): (usize, usize),
    cost: &dyn Fn(&str) -> usize,
) -> Vec<String> {
    let mut nodes =
        vec![Node { leaves: leaves.iter().collect(), folder: Some(0), line: String::new() }];
    let mut closed = BinaryHeap::from([(0, Reverse(0))]);
    while let Some((_, Reverse(index))) = closed.pop() {
        let Node { leaves, folder: Some(folder), line } = &nodes[index] else { continue };
        let is_root = index == 0;
        let room = if is_root { (bytes, lines) } else { (bytes + cost(line), lines + 1) };
        let left_by = |children: &[Node<'_>]| {
            let bytes = room.0.checked_sub(children.iter().map(|node| cost(&node.line)).sum())?;
            Some((bytes, room.1.checked_sub(children.len())?))
        };
        let groups = groups(leaves, *folder);
        let fewer = std::iter::successors(Some(groups.len().min(room.1)), |most| {
            (*most > 0).then(|| most * 3 / 4)
        });
        // A folder is opened only if each of its subfolders gets a line. The top has to be.
        let subfolders = groups.iter().filter(|group| group.len() > 1).count();
        let tries: Vec<_> = if is_root { fewer.collect() } else { vec![groups.len(), subfolders] };
        let fitting =
            tries.into_iter().filter(|most| (1..=room.1).contains(most)).find_map(|most| {
                let children = children(&groups, most, *folder, noun);
                Some((left_by(&children)?, children))
            });
        let Some((left, children)) = fitting else { continue };
        (bytes, lines) = left;
        nodes[index].line.clear();
        for child in children {
            closed.push((totals(&child.leaves).files, Reverse(nodes.len())));
            nodes.push(child);
        }
    }
    nodes.retain(|node| !node.line.is_empty());
    nodes.order_by(|a, b| a.line.cmp(&b.line));
    nodes.into_iter().map(|node| node.line).collect()
}

/// The leaves of each entry of a folder: its subfolders by size, and then its files by size.
fn groups<'a, 'l>(leaves: &'l [&'a Leaf<'a>], folder: usize) -> Vec<&'l [&'a Leaf<'a>]> {
    let entry = |leaf: &Leaf<'a>| {
        let path: &'a [u8] = leaf.path;
        path[folder..].find_byte(b'/').map_or(path, |slash| &path[..=folder + slash])
    };
    let mut groups: Vec<_> = leaves.chunk_by(|a, b| entry(a) == entry(b)).collect();
    groups.order_by_key(|group| {
        let Totals { files, added, removed } = totals(group);
        Reverse((group.len() > 1, files, added + removed))
    });
    groups
}

/// A node for each of the first `most` groups, and one for all the others.
fn children<'a>(
    groups: &[&[&'a Leaf<'a>]],
    most: usize,
    folder: usize,
    noun: &str,
) -> Vec<Node<'a>> {
    let named = |path: &[u8], mark: &str, leaves: &[&Leaf<'_>]| {
        format!("{}{mark} {}", escape::line(path), totals(leaves).spell(noun))
    };
    let node = |leaves: &&[&'a Leaf<'a>]| {
        let (first, last) = (leaves[0].path, leaves[leaves.len() - 1].path);
        let inner = shared_folders(first, last).len();
        let (folder, line) = match leaves {
            [only] if inner < only.path.len() => (None, (only.line)()),
            [_] if inner == folder => (None, named(first, "*", leaves)),
            [_] => (None, named(first, "", leaves)),
            _ => (Some(inner), named(&first[..inner], "", leaves)),
        };
        Node { leaves: leaves.to_vec(), folder, line }
    };
    let most = if most + 1 == groups.len() { groups.len() } else { most };
    let mut nodes: Vec<_> = groups[..most].iter().map(node).collect();
    let leaves = groups[most..].concat();
    if let Some(first) = leaves.first() {
        let line = named(&first.path[..folder], "(others)", &leaves);
        nodes.push(Node { leaves, folder: None, line });
    }
    nodes
}

fn totals(leaves: &[&Leaf<'_>]) -> Totals {
    let mut totals = Totals::default();
    leaves.iter().for_each(|leaf| totals.add(leaf.totals));
    totals
}

/// The length of a path up to and including its last slash.
pub(crate) fn folder_length(path: &[u8]) -> usize {
    path.rfind_byte(b'/').map_or(0, |slash| slash + 1)
}

/// The folders that both paths start with.
pub(crate) fn shared_folders<'a>(one: &'a [u8], other: &[u8]) -> &'a [u8] {
    &one[..folder_length(&one[..one.iter().zip(other).take_while(|(a, b)| a == b).count()])]
}
