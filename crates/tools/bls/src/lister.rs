//! The ordered side of a listing: turns folders, as they come, into rows and into the map's tree.

use std::ops::ControlFlow;
use std::sync::Arc;

use bounded_page::{Frame, Pager, Row};
use bounded_walk::{Entry, FileKind, Listing, Reason, Scope, Skipped};

use crate::item::{Item, Speller};
use crate::job::{Event, List};
use crate::map::{Node, Tree};
use crate::sorted::{Key, Sorter};

#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub root: usize,
    pub path: Vec<u8>,
    pub key: Option<Key>,
}

pub(crate) struct Lister<'a> {
    pub job: &'a List<'a>,
    pub pager: Pager<'a, Place>,
    pub speller: Speller,
    pub sorter: Option<Sorter>,
    pub tree: Option<Tree>,
    pub skipped: Skipped,
    pub frame: Frame,
    /// Whether any folder is in scope, listed or not.
    pub met_folder: bool,
    /// The folder whose heading the last row is under.
    pub heading: Option<Arc<Listing>>,
}

impl Lister<'_> {
    pub fn take(&mut self, event: Event) -> ControlFlow<()> {
        let List { walker, selection, .. } = self.job;
        match event {
            Event::Named(root, kind, _) if !walker.selects_root(root, kind) => {}
            Event::Named(root, kind, detail) => {
                let path = walker.roots[root].bytes();
                if let Some(top) = self.tree.as_mut().map(|tree| tree.holder(root, path)) {
                    top.named.push((root, path.to_vec(), kind, detail.size));
                    top.census.count_file(path, detail.size);
                }
                let detail = (selection.long || selection.sort().is_some()).then_some(&detail);
                self.add(&Item { detail, ..Item::at(root, path, kind) }, None);
            }
            Event::Folder { listing, resumed, detail } => {
                self.skipped.folder(&listing);
                let in_scope = |entry: &&Entry| matches!(entry.scope, Scope::In | Scope::Entered);
                if selection.files_only() || self.pager.seen() == 0 {
                    for entry in listing.entries.iter().filter(in_scope) {
                        self.met_folder |= entry.kind == FileKind::Folder;
                        if entry.kind == FileKind::Special && selection.files_only() {
                            self.skipped.add(Reason::Special, || listing.path(entry));
                        }
                    }
                }
                let path = listing.own_path();
                if let Some(tree) = &mut self.tree {
                    tree.enter(Node::listed(&listing));
                }
                if listing.selected && !resumed && selection.wants(FileKind::Folder) {
                    self.add(
                        &Item {
                            entered: true,
                            detail: detail.as_ref(),
                            ..Item::at(listing.root, path, FileKind::Folder)
                        },
                        None,
                    );
                    self.heading = Some(listing);
                }
            }
            Event::Entries { listing, rows, details, census } => {
                if let Some(node) =
                    self.tree.as_mut().map(|tree| tree.holder(listing.root, &listing.prefix))
                {
                    let size = |at: usize| details.get(at).map_or(0, |detail| detail.size);
                    node.rows.extend(rows.iter().enumerate().map(|(at, &index)| (index, size(at))));
                    node.census.add(&census);
                }
                for (at, &index) in rows.iter().enumerate() {
                    if self.pager.is_full() {
                        self.pager.count((rows.len() - at) as u64);
                        break;
                    }
                    let item = Item::of(&listing, &listing.entries[index as usize]);
                    self.add(&Item { detail: details.get(at), ..item }, Some(&listing));
                }
            }
            Event::Unreadable { root, path, error, is_folder } => {
                let Some(error) = self.skipped.failed(&path, &error) else {
                    return ControlFlow::Continue(());
                };
                self.frame.error(error);
                let inside = is_folder && path != walker.roots[root].bytes();
                if inside && !walker.filter.selects() && selection.wants(FileKind::Folder) {
                    self.tree.iter_mut().for_each(|tree| tree.enter(Node::unreadable(root, &path)));
                    self.add(
                        &Item { entered: true, ..Item::at(root, &path, FileKind::Folder) },
                        None,
                    );
                }
            }
            Event::LinkedFolder(path) => self.skipped.add(Reason::Link, || path),
            Event::Failed(error) => self.frame.error(error),
            Event::OutOfTime(root, path) => {
                let error = self.pager.page().out_of_time();
                self.frame.errors.insert(0, error.message);
                self.frame.uncounted = true;
                if self.sorter.is_none() {
                    self.pager.stop_at(Place { root, path, key: None });
                }
                return ControlFlow::Break(());
            }
        }
        if self.pager.is_done() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn add(&mut self, item: &Item<'_>, folder: Option<&Arc<Listing>>) {
        match &mut self.sorter {
            Some(sorter) => sorter.add(item),
            None => self.push(item, folder, None),
        }
    }

    /// `folder` is the one whose heading the row belongs under.
    pub fn push(&mut self, item: &Item<'_>, folder: Option<&Arc<Listing>>, key: Option<Key>) {
        let is_current = |folder: &&Arc<Listing>| {
            self.heading.as_ref().is_some_and(|heading| Arc::ptr_eq(heading, folder))
        };
        let folder = folder.filter(|folder| {
            !self.speller.whole_paths && !folder.prefix.is_empty() && !is_current(folder)
        });
        let heading = folder.map(|folder| {
            [if folder.depth == 0 { folder.own_path() } else { &folder.prefix }, b":"].concat()
        });
        if let Some(folder) = folder {
            self.heading = Some(folder.clone());
        }
        let above = heading.as_deref();
        self.speller.with_row(item, |row| {
            self.pager.push(&Row { above: above.as_slice(), ..row }, || Place {
                root: item.root,
                path: item.path(),
                key,
            });
        });
    }
}
