//! The map of a tree that does not fit.
//!
//! Rows are handed out one at a time. A folder first shows some of its own entries; after that it
//! splits what it gets between more of those and its subfolders, of which the one that has had the
//! least goes next. So no folder starves its siblings, and a small one is shown whole.

use std::cmp::Reverse;

use bounded_page::{Field, Rendered, Room, Style, counted};
use bounded_walk::Kind;

use crate::census::extension;
use crate::item::{Item, Speller};
use crate::tree::Node;

/// Own entries that a folder shows before any of its subfolders opens.
const FIRST_ENTRIES: usize = 24;
/// A folder with more files than that shows this sample of them, until all else has had its turn.
const SAMPLE: usize = 6;
const TOP_SAMPLE: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Named(usize),
    Row(usize),
    Child(usize),
}

/// What is shown of one folder.
struct Shown<'a> {
    node: &'a Node,
    /// Its entries in the order in which they get a row, and how many may in each round.
    queue: Option<(Vec<Slot>, [usize; 2])>,
    taken: usize,
    subfolders: Vec<(usize, Shown<'a>)>,
    own_bytes: usize,
    all_bytes: usize,
    /// The rounds in which it has nothing more to show.
    exhausted: usize,
}

pub(crate) struct Map<'a> {
    pub speller: &'a mut Speller,
    pub style: Style,
    pub sizes: bool,
    pub room: Room,
}

pub(crate) fn summary(top: &Node, sizes: bool) -> String {
    let census = &top.census;
    let mut text = format!(
        "{} in {}",
        counted(census.files, "file"),
        counted(census.folders.max(1), "folder")
    );
    if sizes {
        text += &format!(", {} bytes", census.bytes);
    }
    let main: Vec<_> = census
        .main_extensions(6, 100)
        .iter()
        .map(|(name, count)| format!("{count} {name}"))
        .collect();
    if main.is_empty() { text } else { format!("{text}: {}", main.join(", ")) }
}

impl<'a> Shown<'a> {
    fn new(node: &'a Node) -> Self {
        Self {
            node,
            queue: None,
            taken: 0,
            subfolders: Vec::new(),
            own_bytes: 0,
            all_bytes: 0,
            exhausted: 0,
        }
    }

    fn is_whole(&self) -> bool {
        self.taken == self.node.entries && self.subfolders.iter().all(|(_, shown)| shown.is_whole())
    }
}

/// Heavy subfolders come first, and then the files that the folder's main extensions do not
/// already describe: a README or a manifest among a thousand images.
fn queue(node: &Node, is_top: bool, lines: usize) -> (Vec<Slot>, [usize; 2]) {
    let mut folders: Vec<_> = (0..node.children.len()).collect();
    folders.sort_by_key(|&at| Reverse(node.children[at].census.files));
    let mut files: Vec<_> = (0..node.rows.len()).collect();
    if let Some(listing) = &node.listing {
        files.sort_by_cached_key(|&at| {
            let entry = &listing.entries[node.rows[at].0 as usize];
            let name = listing.name(entry);
            let alike = if entry.kind == Kind::Folder {
                0
            } else {
                node.census.files_with(extension(name))
            };
            (entry.kind != Kind::Folder, Reverse(node.rows[at].1), name.starts_with(b"."), alike)
        });
    }
    let files: Vec<_> =
        (0..node.named.len()).map(Slot::Named).chain(files.into_iter().map(Slot::Row)).collect();
    let sample = match files.len() {
        few if few <= FIRST_ENTRIES || (is_top && few <= TOP_SAMPLE) => few,
        _ if is_top => FIRST_ENTRIES,
        _ => SAMPLE,
    };
    // Where a page could show only a sliver of the files, more names would tell nothing new.
    let worth_showing = if files.len() > lines.saturating_mul(2) {
        sample.max(FIRST_ENTRIES).min(files.len())
    } else {
        files.len()
    };
    let early =
        if is_top { folders.len().min(lines / 4) } else { folders.len().min(FIRST_ENTRIES) };
    let mut slots: Vec<_> = folders.iter().copied().map(Slot::Child).collect();
    slots.splice(early..early, files[..sample].iter().copied());
    slots.extend(&files[sample..worth_showing]);
    let limits = [folders.len() + sample, slots.len()];
    (slots, limits)
}

impl Map<'_> {
    pub fn draw(mut self, top: &Node) -> Vec<Rendered> {
        let (mut shown, all) = (Shown::new(top), self.room);
        for round in 0..2 {
            while self.room.lines > 0 && self.grow(&mut shown, round, all, true).is_some() {}
        }
        let mut rows = Vec::new();
        self.collect(&shown, &mut rows);
        rows
    }

    /// Shows one more row in or under `folder`, and returns its bytes.
    fn grow(
        &mut self,
        folder: &mut Shown<'_>,
        round: usize,
        all: Room,
        is_top: bool,
    ) -> Option<usize> {
        let node = folder.node;
        let (slots, limits) = folder.queue.get_or_insert_with(|| queue(node, is_top, all.lines));
        let own = slots.get(folder.taken).copied().filter(|_| folder.taken < limits[round]);
        let early = if is_top {
            folder.own_bytes < all.bytes * 2 / 3
        } else {
            folder.taken < FIRST_ENTRIES
        };
        let own_first = early || 2 * folder.own_bytes <= folder.all_bytes;
        let bytes = loop {
            let open = folder
                .subfolders
                .iter_mut()
                .map(|(_, shown)| shown)
                .filter(|shown| shown.exhausted <= round);
            match (own, open.min_by_key(|shown| shown.all_bytes)) {
                (Some(slot), neediest) if own_first || neediest.is_none() => {
                    break self.take(folder, slot)?;
                }
                (_, Some(neediest)) => match self.grow(neediest, round, all, false) {
                    Some(bytes) => break bytes,
                    None if self.room.lines == 0 => return None,
                    None => neediest.exhausted = round + 1,
                },
                _ => return None,
            }
        };
        folder.all_bytes += bytes;
        Some(bytes)
    }

    fn take<'n>(&mut self, folder: &mut Shown<'n>, slot: Slot) -> Option<usize> {
        const PARTLY_SHOWN: usize = "; 10 of 100 entries shown".len();
        let mut cost = Room::of(&self.row(folder.node, slot, None));
        cost.bytes += if folder.taken == 0 { PARTLY_SHOWN } else { 0 };
        if !self.room.take(cost) {
            self.room = Room::default();
            return None;
        }
        folder.taken += 1;
        folder.own_bytes += cost.bytes;
        if let Slot::Child(at) = slot {
            folder.subfolders.push((at, Shown::new(&folder.node.children[at])));
        }
        Some(cost.bytes)
    }

    fn collect(&mut self, folder: &Shown<'_>, rows: &mut Vec<Rendered>) {
        let Some((slots, _)) = &folder.queue else { return };
        let mut leaves: Vec<_> =
            slots[..folder.taken].iter().filter(|slot| !matches!(slot, Slot::Child(_))).collect();
        leaves.sort();
        rows.extend(leaves.into_iter().map(|&slot| self.row(folder.node, slot, None)));
        let mut subfolders: Vec<_> = folder.subfolders.iter().collect();
        subfolders.sort_by_key(|(_, shown)| (shown.node.root, &shown.node.path));
        for (at, shown) in subfolders {
            rows.push(self.row(folder.node, Slot::Child(*at), Some(shown)));
            self.collect(shown, rows);
        }
    }

    fn row(&mut self, node: &Node, slot: Slot, shown: Option<&Shown<'_>>) -> Rendered {
        let (mut remark, mut fields) = (String::new(), Vec::new());
        let item = match (slot, &node.listing) {
            (Slot::Named(at), _) => Item::at(node.named[at].0, &node.named[at].1, node.named[at].2),
            (Slot::Row(at), listing) => {
                let (listing, (index, size)) =
                    (listing.as_ref().expect("rows go with their listing"), node.rows[at]);
                if self.sizes {
                    (remark, fields) = (format!(" ({size} bytes)"), vec![("size", size.into())]);
                }
                Item::of(listing, &listing.entries[index as usize])
            }
            (Slot::Child(at), _) => {
                let child = &node.children[at];
                if child.unreadable {
                    remark = " (unreadable)".into();
                } else if !shown.is_some_and(Shown::is_whole) {
                    (remark, fields) = self.folded(child, shown.map_or(0, |shown| shown.taken));
                }
                Item::at(child.root, &child.path, Kind::Folder)
            }
        };
        self.speller.with_row(&item, &remark, &fields, |row| self.style.render(&row))
    }

    /// What is said of a folder of which only `taken` entries are shown.
    fn folded(&self, node: &Node, taken: usize) -> (String, Vec<(&'static str, Field<'static>)>) {
        let main: Vec<_> =
            node.census.main_extensions(3, 12).into_iter().map(|(name, _)| name).collect();
        let mut remark = format!(" ({}", counted(node.census.files, "file"));
        if self.sizes {
            remark += &format!(", {} bytes", node.census.bytes);
        }
        if !main.is_empty() {
            remark += &format!(": {}", main.join(" "));
        }
        if (1..node.entries).contains(&taken) {
            remark += &format!("; {taken} of {} entries shown", node.entries);
        }
        let size = self.sizes.then_some(node.census.bytes);
        (
            remark + ")",
            vec![
                ("files", node.census.files.into()),
                ("extensions", Field::Json(main.into())),
                ("size", size.into()),
            ],
        )
    }
}
