//! The map of a tree that does not fit.
//!
//! Rows are handed out one at a time. A folder first shows some of its own entries; after that it
//! splits what it gets between more of those and its subfolders, of which the one that has had the
//! least for its weight goes next. So no folder starves its siblings, and the heavy ones open most.
//! Where only a few folders are too large for the page, the others are first shown whole.

use std::cmp::Reverse;

use bounded_base::counted;
use bounded_page::{Field, Rendered, Room, Style};
use bounded_walk::FileKind;

use crate::census::extension;
use crate::item::{Item, Speller};
use crate::tree::Node;

/// Own entries that a folder shows before any of its subfolders opens.
const FIRST_ENTRIES: usize = 24;
/// A folder with more files than that shows this sample of them, until all else has had its turn.
const SAMPLE: usize = 6;
const TOP_SAMPLE: usize = 60;
/// A few names out of many files tell less than a subfolder with its counts, so they cost more.
const NAME_PRICE: usize = 4;
/// About the bytes of one row.
const ROW: usize = 40;
/// With more large folders than this, the page is needed for them.
const FEW_LARGE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Named(usize),
    Row(usize),
    Child(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Plan {
    Whole,
    /// In part, with this much room for showing small subfolders whole.
    Folded(Room),
}

/// What is shown of one folder.
struct Shown<'a> {
    node: &'a Node,
    /// Its entries in the order in which they get a row, and how many may in each round.
    queue: Option<(Vec<Slot>, [usize; 2])>,
    taken: usize,
    subfolders: Vec<(usize, Shown<'a>)>,
    /// What its own rows, and all the rows under it, were charged.
    own_bytes: usize,
    all_bytes: usize,
    plan: Plan,
    /// The plans for its children, once it is opened.
    plans: Vec<Plan>,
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
    fn new(node: &'a Node, plan: Plan) -> Self {
        Self {
            node,
            queue: None,
            taken: 0,
            subfolders: Vec::new(),
            own_bytes: 0,
            all_bytes: 0,
            plan,
            plans: Vec::new(),
            exhausted: 0,
        }
    }

    /// Among siblings the lowest goes next. Weight counts by the square of its logarithm, which
    /// tells ten files from a thousand but lets a thousand stand up to a million.
    fn turn(&self) -> usize {
        if self.plan == Plan::Whole {
            return 0;
        }
        let digits = (self.node.census.files + 2).ilog2() as usize;
        let names_are_next = self.taken >= self.node.children.len();
        let next = ROW * if names_are_next { NAME_PRICE } else { 1 };
        ((self.all_bytes + next) << 10) / (digits * digits)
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
            let alike = if entry.kind == FileKind::Folder {
                0
            } else {
                node.census.files_with(extension(name))
            };
            (
                entry.kind != FileKind::Folder,
                Reverse(node.rows[at].1),
                name.starts_with(b"."),
                alike,
            )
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
        let all = self.room;
        let mut shown = Shown::new(top, Plan::Folded(all.part(2, 3)));
        for round in 0..2 {
            while self.room.lines > 0 && self.grow(&mut shown, round, all, true).is_some() {}
        }
        let mut rows = Vec::new();
        self.collect(&shown, &mut rows);
        rows
    }

    /// The plans for the children of a folder.
    fn plans(&mut self, node: &Node, plan: Plan) -> Vec<Plan> {
        let count = node.children.len();
        let Plan::Folded(mut room) = plan else { return vec![Plan::Whole; count] };
        let mut lightest: Vec<_> = (0..count).collect();
        lightest.sort_by_key(|&at| node.children[at].census.files);
        let fits = |at: &&usize| {
            self.left_after_whole(&node.children[**at], room).map(|left| room = left).is_some()
        };
        let (small, large) = lightest.split_at(lightest.iter().take_while(fits).count());
        if large.len() > FEW_LARGE {
            return vec![Plan::Folded(Room::default()); count];
        }
        let mut plans = vec![Plan::Folded(room.part(1, large.len().max(1))); count];
        small.iter().for_each(|&at| plans[at] = Plan::Whole);
        plans
    }

    /// What is left of `room` after all that is under `node`, if it fits.
    fn left_after_whole(&mut self, node: &Node, mut room: Room) -> Option<Room> {
        // A folder that was pruned is large.
        (node.rows.len() + node.named.len() + node.children.len() == node.entries).then_some(())?;
        let children = (0..node.children.len()).map(Slot::Child);
        for slot in (0..node.rows.len()).map(Slot::Row).chain(children) {
            room.take(Room::of(&self.row(node, slot, None))).then_some(())?;
        }
        node.children.iter().try_fold(room, |room, child| self.left_after_whole(child, room))
    }

    /// Shows one more row in or under `folder`, and returns what that is charged.
    fn grow(
        &mut self,
        folder: &mut Shown<'_>,
        round: usize,
        all: Room,
        is_top: bool,
    ) -> Option<usize> {
        let node = folder.node;
        if folder.queue.is_none() {
            folder.plans = self.plans(node, folder.plan);
        }
        let (slots, limits) = folder.queue.get_or_insert_with(|| queue(node, is_top, all.lines));
        let may_grow = folder.taken < limits[round] || folder.plan == Plan::Whole;
        let own = slots.get(folder.taken).copied().filter(|_| may_grow);
        let early = if is_top {
            folder.own_bytes < all.bytes * 2 / 3
        } else {
            folder.taken < FIRST_ENTRIES
        };
        let behind = 2 * folder.own_bytes <= folder.all_bytes;
        let own_first = |rival: &Shown<'_>| early || (behind && rival.plan != Plan::Whole);
        let bytes = loop {
            let open = folder
                .subfolders
                .iter_mut()
                .map(|(_, shown)| shown)
                .filter(|shown| shown.exhausted <= round);
            match (own, open.min_by_key(|shown| shown.turn())) {
                (Some(slot), neediest)
                    if neediest.as_ref().is_none_or(|shown| own_first(shown)) =>
                {
                    break self.take(folder, slot, is_top)?;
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

    fn take<'n>(&mut self, folder: &mut Shown<'n>, slot: Slot, is_top: bool) -> Option<usize> {
        const PARTLY_SHOWN: usize = "; 10 of 100 entries shown".len();
        let mut cost = Room::of(&self.row(folder.node, slot, None));
        cost.bytes +=
            if folder.taken == 0 && folder.plan != Plan::Whole { PARTLY_SHOWN } else { 0 };
        if !self.room.take(cost) {
            self.room = Room::default();
            return None;
        }
        folder.taken += 1;
        if let Slot::Child(at) = slot {
            folder.subfolders.push((at, Shown::new(&folder.node.children[at], folder.plans[at])));
        } else if !is_top && folder.plan != Plan::Whole {
            cost.bytes *= NAME_PRICE;
        }
        folder.own_bytes += cost.bytes;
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
                Item::at(child.root, &child.path, FileKind::Folder)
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
