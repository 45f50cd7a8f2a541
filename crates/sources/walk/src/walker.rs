//! Goes from a folder to its entries and subfolders.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{AtFlags, Mode, OFlags};

use crate::filter::Filter;
use crate::handle::{Handle, Identity, identity};
use crate::listing::{self, Batch, Entry, FileKind, Listing, Scope};
use crate::rules::{REPOSITORY_MARKS, RuleFile, Rules};

/// The folders in which version control keeps its own data.
const VERSION_CONTROL: [&[u8]; 5] = [b".git", b".hg", b".svn", b".jj", b".bzr"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// By the bytes of each name in turn.
    #[default]
    Path,
    /// A folder's own entries, and then the folders that are entered.
    FilesFirst,
}

/// A path that the user named.
#[derive(Clone, Debug)]
pub struct Root {
    pub path: PathBuf,
    /// Nobody typed this `.`, so paths are shown without it.
    pub implied: bool,
    pub is_folder: bool,
}

impl Root {
    pub fn named(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            implied: false,
            is_folder: !bounded_input::is_stdin(path) && path.is_dir(),
        }
    }

    pub fn implied() -> Self {
        Self { path: ".".into(), implied: true, is_folder: true }
    }

    pub fn bytes(&self) -> &[u8] {
        self.path.as_os_str().as_bytes()
    }

    pub fn prefix(&self) -> Vec<u8> {
        let kept = self.bytes().iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
        if self.implied { Vec::new() } else { [&self.bytes()[..kept], b"/"].concat() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Walker {
    pub roots: Vec<Root>,
    pub filter: Filter,
    pub no_ignore: bool,
    pub follow: bool,
    pub order: Order,
    /// Entries deeper than this are not listed. A root's own are at depth 1.
    pub depth: Option<usize>,
}

/// A folder that is yet to be listed.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub root: usize,
    /// The folder that holds it, and its place there.
    parent: Option<(Arc<Open>, usize)>,
    /// The path, from this folder, of the first entry that is wanted.
    pub from: Option<Vec<u8>>,
}

#[derive(Debug)]
pub(crate) struct Open {
    handle: Handle,
    pub listing: Arc<Listing>,
    rules: Arc<Rules>,
    links: Links,
}

/// What keeps a walk that follows links finite.
#[derive(Clone, Debug, Default)]
struct Links {
    ancestors: Vec<Identity>,
    /// Under a followed link: the paths of the further links to follow. Folders that all link to
    /// each other have more paths than could ever be walked, so each is entered by one of them.
    chosen: Option<Arc<HashSet<Vec<u8>>>>,
}

impl Open {
    pub fn batch(&self, range: Range<usize>) -> io::Result<Batch> {
        Ok(Batch { folder: self.handle.open()?, listing: self.listing.clone(), range })
    }
}

impl Visit {
    /// A root, from its start or from the entry at the relative path `from`.
    pub fn root(root: usize, from: Option<Vec<u8>>) -> Self {
        Self { root, parent: None, from }
    }

    pub(crate) fn child(parent: &Arc<Open>, index: usize) -> Self {
        Self { root: parent.listing.root, parent: Some((parent.clone(), index)), from: None }
    }

    fn entry(&self) -> Option<(&Open, &Entry)> {
        self.parent.as_ref().map(|(open, index)| (&**open, &open.listing.entries[*index]))
    }
}

impl Walker {
    /// The shown path of the folder to be visited.
    pub(crate) fn path_of(&self, visit: &Visit) -> Vec<u8> {
        visit.entry().map_or_else(
            || self.roots[visit.root].bytes().to_vec(),
            |(open, entry)| open.listing.path(entry),
        )
    }

    /// Lists a folder. The batch has all its entries.
    pub(crate) fn open(&self, visit: &Visit) -> io::Result<(Arc<Open>, Batch)> {
        let inherited = visit.entry().and_then(|(parent, entry)| match &parent.links.chosen {
            None if entry.followed => Some(Arc::new(self.choose_links(visit))),
            chosen => chosen.clone(),
        });
        self.list(visit, inherited)
    }

    /// Walks under a followed link, alone and in order, to pick the first link to each folder.
    fn choose_links(&self, link: &Visit) -> HashSet<Vec<u8>> {
        let (mut chosen, mut seen) = (HashSet::new(), HashSet::new());
        let mut stack = vec![link.clone()];
        while let Some(visit) = stack.pop() {
            let Ok((open, _)) = self.list(&visit, None) else { continue };
            let is_new = seen.insert(open.links.ancestors.last().copied());
            if visit.entry().is_some_and(|(_, entry)| entry.followed) {
                if !is_new {
                    continue;
                }
                chosen.insert(self.path_of(&visit));
            }
            let entered = open
                .listing
                .entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| matches!(entry.scope, Scope::Entered));
            stack.extend(entered.rev().map(|(index, _)| Visit::child(&open, index)));
        }
        chosen
    }

    fn list(
        &self,
        visit: &Visit,
        chosen: Option<Arc<HashSet<Vec<u8>>>>,
    ) -> io::Result<(Arc<Open>, Batch)> {
        let (folder, handle, prefix, root_length, depth, mut rules, mut ancestors);
        if let Some((parent, entry)) = visit.entry() {
            depth = parent.listing.depth + 1;
            let (above, names) = (parent.handle.open()?, &parent.listing.names);
            folder = Arc::new(listing::open_in(&above, names, entry, OFlags::DIRECTORY)?);
            // A path can lead through only a few dozen links.
            handle = if entry.followed {
                Handle::held(&folder)
            } else {
                parent.handle.child(&folder, names.get(entry), depth)?
            };
            prefix = [&parent.listing.prefix, parent.listing.name(entry), b"/"].concat();
            (root_length, rules, ancestors) =
                (parent.listing.root_length, parent.rules.clone(), parent.links.ancestors.clone());
        } else {
            let root = &self.roots[visit.root];
            folder = Arc::new(rustix::fs::open(
                &root.path,
                OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC,
                Mode::empty(),
            )?);
            handle = Handle::held(&folder);
            prefix = root.prefix();
            let above = if self.no_ignore {
                Rules::default()
            } else {
                Rules::above(&root.path, prefix.len())
            };
            (root_length, depth, rules, ancestors) = (prefix.len(), 0, Arc::new(above), Vec::new());
        }
        if self.follow {
            ancestors.push(identity(&rustix::fs::fstat(&folder)?));
        }
        let (entries, names) = listing::read(&folder, self.follow)?;
        let mut listing = Listing { prefix, root: visit.root, root_length, depth, entries, names };
        if !self.no_ignore {
            add_own_rules(&mut rules, &folder, &listing);
        }
        let links = Links { ancestors, chosen };
        for index in 0..listing.entries.len() {
            listing.entries[index].scope =
                self.scope(&folder, &listing, &listing.entries[index], &rules, &links);
        }
        if self.order == Order::FilesFirst {
            listing.entries.sort_by_key(|entry| matches!(entry.scope, Scope::Entered));
        }
        let (range, listing) = (0..listing.entries.len(), Arc::new(listing));
        let open = Open { handle, listing: listing.clone(), rules, links };
        Ok((Arc::new(open), Batch { folder, listing, range }))
    }

    fn scope(
        &self,
        folder: &OwnedFd,
        listing: &Listing,
        entry: &Entry,
        rules: &Rules,
        links: &Links,
    ) -> Scope {
        let name = listing.name(entry);
        let is_folder = entry.kind == FileKind::Folder;
        let loops = || {
            let target = rustix::fs::statat(folder, listing.names.c_str(entry), AtFlags::empty());
            target.is_ok_and(|target| links.ancestors.contains(&identity(&target)))
                || links
                    .chosen
                    .as_ref()
                    .is_some_and(|chosen| !chosen.contains(&listing.path(entry)))
        };
        if !self.filter.is_empty()
            && !self.filter.admits(&listing.prefix, listing.root_length, name, is_folder)
        {
            Scope::Filtered
        } else if name[0] == b'.' && VERSION_CONTROL.contains(&name) {
            Scope::VersionControl
        } else if let Some(rule) = rules.ignores(&listing.prefix, name, is_folder) {
            Scope::Ignored(rule)
        } else if !is_folder || self.depth.is_some_and(|most| listing.depth + 1 >= most) {
            Scope::In
        } else if entry.followed && loops() {
            Scope::Loop
        } else {
            Scope::Entered
        }
    }
}

/// Loads the ignore files that the listing shows. No folder is probed for one.
fn add_own_rules(rules: &mut Arc<Rules>, folder: &OwnedFd, listing: &Listing) {
    let find = |name: &str| {
        let found =
            listing.entries.binary_search_by(|entry| listing.name(entry).cmp(name.as_bytes()));
        Some(&listing.entries[found.ok()?])
    };
    let mut dotted = listing
        .entries
        .iter()
        .map(|entry| (entry.key >> 56) as u8)
        .take_while(|&first| first <= b'.');
    if !dotted.any(|first| first == b'.') {
        return;
    }
    let load = |name: &str| {
        let entry = find(name).filter(|entry| entry.kind == FileKind::File)?;
        let mut bytes = Vec::new();
        File::from(listing::open_in(folder, &listing.names, entry, OFlags::empty()).ok()?)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(RuleFile::new(listing.path(entry), &bytes))
    };
    let marked = REPOSITORY_MARKS.iter().any(|mark| find(mark).is_some());
    let top = marked.then(|| Path::new(OsStr::from_bytes(&listing.prefix)));
    Arc::make_mut(rules).enter(top, listing.prefix.len(), b"", load);
}
