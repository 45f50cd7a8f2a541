//! What a map says, as a sequence of steps with the most telling first.
//!
//! A step names an entry or gives a folder its count. The sequence is the same at any cap, and it
//! ends by itself. A page shows as many of the first steps as fit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bounded_walk::FileKind;

use super::tree::{LEAST_SHARE, MOST_SUBFOLDERS, Node};
use crate::census::extension;
use crate::item::Item;

/// Details are added until the map has about this many bytes.
const USUAL_BYTES: usize = 4000;
/// Where the names of the top levels take more, this many bytes of details still follow them.
const LEAST_DETAIL: usize = 1000;
/// No detail is added past this many bytes.
const MOST_BYTES: usize = 6300;
/// About the bytes of a heading without its path, of a count, and of a JSON row without its path.
const HEADING: usize = 30;
const COUNT: usize = 6;
const JSON_ROW: usize = 26;
/// Entries that a folder adds in one turn.
const TURN: usize = 6;
/// Files that the top folder shows before any count of the second level.
const TOP_FILES: usize = 24;
/// A folder with no more files than this may show them all.
const FEW_FILES: usize = 48;
/// With more files than this, further names would tell nothing new.
const MANY_FILES: usize = 1000;
/// How many of the heaviest folders of each named level get a count.
const COUNTED: usize = 72;
/// Text names a longer root only once, and not in every heading.
const LONGEST_REPEATED_ROOT: usize = 12;
const NEVER: usize = usize::MAX;

/// A file or folder that a map may name.
pub(super) struct Entry<'a> {
    pub item: Item<'a>,
    pub size: u64,
    /// For a folder that was entered.
    pub node: Option<&'a Node>,
    /// The steps at which it is named, at which it gets its count, and at which it is first opened.
    pub named_at: usize,
    pub counted_at: usize,
    pub opened_at: usize,
    /// Its subfolders and its files, each in the order in which they would be named.
    pub members: [Vec<usize>; 2],
    parent: usize,
    share: f32,
    is_expanded: bool,
}

pub(super) const FOLDERS: usize = 0;
pub(super) const FILES: usize = 1;

pub(super) struct Plan<'a> {
    /// The top comes first.
    pub entries: Vec<Entry<'a>>,
    pub steps: usize,
    /// The steps that it takes to name the levels that were asked for.
    pub naming_steps: usize,
    /// How many bytes of each path are the root that only the first heading gives.
    pub elided: usize,
    json: bool,
    bytes: usize,
}

impl<'a> Plan<'a> {
    /// A plan that starts by naming every folder of the first `levels` under the roots.
    pub fn new(top: &'a Node, levels: usize, json: bool) -> Self {
        let root = top.listing.as_ref().map_or(0, |listing| listing.prefix.len());
        let elided = if root > LONGEST_REPEATED_ROOT && !json { root } else { 0 };
        let mut plan =
            Self { entries: Vec::new(), steps: 0, naming_steps: 0, elided, json, bytes: 0 };
        let item = Item::at(top.root, &top.path, FileKind::Folder);
        plan.add(item, 0, Some(top), 0, 1.0);
        let roots = if top.listing.is_some() { vec![0] } else { plan.subfolders(&[0]) };
        let mut first = plan.subfolders(&roots);
        let second = if levels == 2 { plan.subfolders(&first) } else { Vec::new() };
        if levels == 0 {
            first.truncate(TOP_FILES);
        }
        for &id in roots.iter().skip_while(|&&id| id == 0).chain(&first).chain(&second) {
            plan.name(id);
        }
        plan.naming_steps = plan.steps;

        let top_files: Vec<_> =
            plan.entries[0].members[FILES].iter().take(TOP_FILES).copied().collect();
        let (likeliest, others) = top_files.split_at(top_files.len().min(TURN));
        likeliest.iter().for_each(|&id| plan.name(id));
        roots.iter().chain(first.iter().take(TOP_FILES)).for_each(|&id| plan.count(id));
        others.iter().for_each(|&id| plan.name(id));
        for &id in first.iter().take(COUNTED).chain(second.iter().take(COUNTED)) {
            if plan.bytes < MOST_BYTES {
                plan.count(id);
            }
        }
        plan.add_details();
        plan
    }

    fn add(
        &mut self,
        item: Item<'a>,
        size: u64,
        node: Option<&'a Node>,
        parent: usize,
        share: f32,
    ) -> usize {
        let (named_at, counted_at, opened_at) = (NEVER, NEVER, NEVER);
        let (members, is_expanded) = Default::default();
        self.entries.push(Entry {
            item,
            size,
            node,
            named_at,
            counted_at,
            opened_at,
            members,
            parent,
            share,
            is_expanded,
        });
        self.entries.len() - 1
    }

    /// The subfolders of all the `folders`, the heaviest first.
    fn subfolders(&mut self, folders: &[usize]) -> Vec<usize> {
        let mut all = Vec::new();
        for &id in folders {
            self.expand(id);
            all.extend(&self.entries[id].members[FOLDERS]);
        }
        all.sort_by_key(|&id: &usize| Reverse(self.entries[id].files()));
        all
    }

    /// Makes entries for what a folder might show.
    fn expand(&mut self, id: usize) {
        let Entry { node: Some(node), share, is_expanded: false, .. } = self.entries[id] else {
            return;
        };
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for child in &node.children {
            let slash = child.path.iter().rposition(|&byte| byte == b'/');
            let is_root = child.depth == 0 && id == 0 && node.listing.is_none();
            let (prefix, name) =
                child.path.split_at(if is_root { 0 } else { slash.map_or(0, |at| at + 1) });
            let item = Item { prefix, ..Item::at(child.root, name, FileKind::Folder) };
            folders.push(self.add(item, 0, Some(child), id, share * node.share_of(child)));
        }
        folders.sort_by_key(|&id| (Reverse(self.entries[id].files()), self.entries[id].item.name));
        for (root, path, kind, size) in &node.named {
            files.push(self.add(Item::at(*root, path, *kind), *size, None, id, 0.0));
        }
        if let Some(listing) = &node.listing {
            let entry = |index: u32| &listing.entries[index as usize];
            let (unentered, mut rows): (Vec<_>, Vec<_>) =
                node.rows.iter().partition(|(index, _)| entry(*index).kind == FileKind::Folder);
            // The note on what was not walked speaks for the ignored files.
            rows.retain(|(index, _)| !Item::of(listing, entry(*index)).ignored);
            let worth_naming = match rows.len() {
                files if files <= FEW_FILES => files,
                files if files <= MANY_FILES => {
                    ((share * MOST_SUBFOLDERS as f32) as usize).max(TURN)
                }
                _ if id == 0 => TOP_FILES,
                _ => TURN,
            };
            // A README or a manifest tells more than another of a thousand images.
            rows.sort_by_cached_key(|&(index, size): &(u32, u64)| {
                let name = listing.name(entry(index));
                let alike = node.census.files_with(extension(name));
                (Reverse(size), name.starts_with(b"."), alike)
            });
            rows.truncate(worth_naming);
            let mut add =
                |(index, size)| self.add(Item::of(listing, entry(index)), size, None, id, 0.0);
            folders.extend(unentered.into_iter().map(&mut add));
            files.extend(rows.into_iter().map(add));
        }
        (self.entries[id].members, self.entries[id].is_expanded) = ([folders, files], true);
    }

    fn step(&mut self, bytes: usize) -> usize {
        self.bytes += bytes;
        self.steps += 1;
        self.steps - 1
    }

    fn name(&mut self, id: usize) {
        let Entry { item, parent, .. } = self.entries[id];
        let has_row = self.json && (item.kind != FileKind::Folder || parent == 0);
        let step =
            self.step(item.name.len() + if has_row { item.prefix.len() + JSON_ROW } else { 2 });
        self.entries[id].named_at = step;
        let parent = &mut self.entries[parent];
        if parent.opened_at == NEVER {
            parent.opened_at = step;
            let path = parent.item.prefix.len().saturating_sub(self.elided);
            self.bytes += path + HEADING + if self.json { JSON_ROW } else { 0 };
        }
    }

    fn count(&mut self, id: usize) {
        let Entry { item, node, counted_at, .. } = self.entries[id];
        if node.is_some() && counted_at == NEVER {
            let bytes = if self.json { item.prefix.len() + JSON_ROW + HEADING } else { COUNT };
            self.entries[id].counted_at = self.step(bytes);
        }
    }

    /// Folders take turns at naming a few more entries. The next turn goes to the folder with the
    /// largest share for the turns that it has had, so heavy ones open most and none starves.
    fn add_details(&mut self) {
        let budget = USUAL_BYTES.max(self.bytes + LEAST_DETAIL).min(MOST_BYTES);
        let mut turns = BinaryHeap::new();
        let queue = |turns: &mut BinaryHeap<_>, share: f32, id: usize, list: usize, turn: usize| {
            // A few names out of many files tell less than subfolders with their counts.
            let priority = share / (turn + 1) as f32 / if list == FILES { 4.0 } else { 1.0 };
            if share >= LEAST_SHARE {
                turns.push((priority.to_bits(), Reverse(id), list, turn));
            }
        };
        let is_shown = |(id, entry): &(usize, &Entry<'_>)| *id == 0 || entry.named_at != NEVER;
        for (id, entry) in self.entries.iter().enumerate().filter(is_shown) {
            [FOLDERS, FILES]
                .into_iter()
                .for_each(|list| queue(&mut turns, entry.share, id, list, 0));
        }
        while self.bytes < budget
            && let Some((_, Reverse(id), list, turn)) = turns.pop()
        {
            self.expand(id);
            let members = self.entries[id].members[list].iter().take(MOST_SUBFOLDERS);
            let mut next: Vec<_> = members.skip(turn * TURN).copied().collect();
            // The last few names take hardly more room than saying that they are left out.
            let is_last = next.len() < 2 * TURN;
            next.truncate(if is_last { next.len() } else { TURN });
            for &member in &next {
                if self.entries[member].named_at == NEVER {
                    self.name(member);
                    let share = self.entries[member].share;
                    [FOLDERS, FILES]
                        .into_iter()
                        .for_each(|list| queue(&mut turns, share, member, list, 0));
                    if turn == 0 {
                        self.count(member);
                    }
                }
            }
            if !is_last {
                queue(&mut turns, self.entries[id].share, id, list, turn + 1);
            }
        }
    }
}

impl Entry<'_> {
    pub fn files(&self) -> u64 {
        self.node.map_or(0, |node| node.census.files)
    }
}
