//! Goes from a folder to its entries and subfolders.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{AtFlags, Mode, OFlags, Stat};
use rustix::process::{Resource, Rlimit};

use crate::filter::Filter;
use crate::listing::{self, Batch, Entry, Kind, Listing, Scope};
use crate::rules::{REPOSITORY_MARKS, RuleFile, Rules};

/// The folders in which version control keeps its own data.
pub const VERSION_CONTROL: [&[u8]; 5] = [b".git", b".hg", b".svn", b".jj", b".bzr"];
/// Each level may hold a folder open, so from here on the usual limit on open files is too low.
const DEEP: usize = 100;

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
pub struct Visit {
    root: usize,
    /// The folder that holds it, and its place there.
    parent: Option<(Arc<Open>, usize)>,
    /// The path, from this folder, of the first entry that is wanted.
    pub(crate) from: Option<Vec<u8>>,
}

/// What a visit finds, in order.
pub enum Found {
    /// Entries that are not entered. The first batch of a folder comes before anything under it,
    /// and may be empty.
    Entries {
        batch: Batch,
        first: bool,
    },
    Folder(Visit),
    Unreadable(Vec<u8>, io::Error),
}

#[derive(Debug)]
pub(crate) struct Open {
    folder: Arc<OwnedFd>,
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

type Identity = (u64, u64);

#[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
fn identity(stat: &Stat) -> Identity {
    (stat.st_dev as u64, stat.st_ino as u64)
}

impl Visit {
    /// A root, from its start or from the entry at the relative path `from`.
    pub fn root(root: usize, from: Option<Vec<u8>>) -> Self {
        Self { root, parent: None, from }
    }

    pub(crate) fn child(parent: &Arc<Open>, index: usize) -> Self {
        Self { root: parent.listing.root, parent: Some((parent.clone(), index)), from: None }
    }

    pub fn root_index(&self) -> usize {
        self.root
    }

    /// Whether an earlier page has been in this folder.
    pub fn is_resumed(&self) -> bool {
        self.from.is_some()
    }

    fn entry(&self) -> Option<(&Open, &Entry)> {
        self.parent.as_ref().map(|(open, index)| (&**open, &open.listing.entries[*index]))
    }
}

impl Walker {
    /// The roots that are left, each with the relative path to start at, if that is not its top.
    pub fn starts(
        &self,
        from: Option<(usize, &[u8])>,
    ) -> impl Iterator<Item = (usize, Option<Vec<u8>>)> {
        let (first, relative) = from.unwrap_or_default();
        (first..self.roots.len()).map(move |root| {
            (root, (root == first && !relative.is_empty()).then(|| relative.to_vec()))
        })
    }

    /// The shown path of the folder to be visited.
    pub fn path_of(&self, visit: &Visit) -> Vec<u8> {
        visit.entry().map_or_else(
            || self.roots[visit.root].bytes().to_vec(),
            |(open, entry)| open.listing.path(entry),
        )
    }

    /// Lists a folder, and tells `found` what is in it.
    pub fn expand(&self, visit: &Visit, mut found: impl FnMut(Found)) {
        let open = match self.open(visit) {
            Ok(open) => open,
            Err(error) => return found(Found::Unreadable(self.path_of(visit), error)),
        };
        let Listing { entries, .. } = &*open.listing;
        let mut from = visit.from.as_deref().unwrap_or_default().splitn(2, |&byte| byte == b'/');
        let wanted = from.next().filter(|name| !name.is_empty());
        let mut deeper = from.next().map(<[u8]>::to_vec);
        let position = |name| entries.iter().position(|entry| open.listing.name(entry) == name);
        let mut start = wanted.and_then(position).unwrap_or(0);
        let mut first = true;
        for index in (0..=entries.len()).skip(start) {
            if entries.get(index).is_some_and(|entry| !matches!(entry.scope, Scope::Entered)) {
                continue;
            }
            if first || start < index {
                let batch = Batch {
                    folder: open.folder.clone(),
                    listing: open.listing.clone(),
                    range: start..index,
                };
                found(Found::Entries { batch, first: std::mem::take(&mut first) });
            }
            if index < entries.len() {
                found(Found::Folder(Visit { from: deeper.take(), ..Visit::child(&open, index) }));
            }
            start = index + 1;
        }
    }

    pub(crate) fn open(&self, visit: &Visit) -> io::Result<Arc<Open>> {
        let inherited = visit.entry().and_then(|(parent, entry)| match &parent.links.chosen {
            None if entry.followed => Some(Arc::new(self.choose_links(visit))),
            chosen => chosen.clone(),
        });
        self.list(visit, inherited).map(Arc::new)
    }

    /// Walks under a followed link, alone and in order, to pick the first link to each folder.
    fn choose_links(&self, link: &Visit) -> HashSet<Vec<u8>> {
        let (mut chosen, mut seen) = (HashSet::new(), HashSet::new());
        let mut stack = vec![link.clone()];
        while let Some(visit) = stack.pop() {
            let Ok(open) = self.list(&visit, None).map(Arc::new) else { continue };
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

    fn list(&self, visit: &Visit, chosen: Option<Arc<HashSet<Vec<u8>>>>) -> io::Result<Open> {
        let (folder, prefix, root_length, depth, mut rules, mut ancestors);
        if let Some((parent, entry)) = visit.entry() {
            depth = parent.listing.depth + 1;
            if depth == DEEP {
                let most = rustix::process::getrlimit(Resource::Nofile).maximum;
                let _ = rustix::process::setrlimit(
                    Resource::Nofile,
                    Rlimit { current: most, maximum: most },
                );
            }
            folder =
                listing::open_in(&parent.folder, &parent.listing.names, entry, OFlags::DIRECTORY)?;
            prefix = [&parent.listing.prefix, parent.listing.name(entry), b"/"].concat();
            (root_length, rules, ancestors) =
                (parent.listing.root_length, parent.rules.clone(), parent.links.ancestors.clone());
        } else {
            let root = &self.roots[visit.root];
            folder = rustix::fs::open(
                &root.path,
                OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC,
                Mode::empty(),
            )?;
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
        Ok(Open { folder: Arc::new(folder), listing: Arc::new(listing), rules, links })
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
        let is_folder = entry.kind == Kind::Folder;
        let loops = || {
            let target = rustix::fs::statat(folder, listing.names.c_str(entry), AtFlags::empty());
            target.is_ok_and(|target| links.ancestors.contains(&identity(&target)))
                || links
                    .chosen
                    .as_ref()
                    .is_some_and(|chosen| !chosen.contains(&listing.path(entry)))
        };
        if name[0] == b'.' && VERSION_CONTROL.contains(&name) {
            Scope::VersionControl
        } else if !self.filter.is_empty()
            && !self.filter.admits(&listing.prefix, listing.root_length, name, is_folder)
        {
            Scope::Filtered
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
        let entry = find(name).filter(|entry| entry.kind == Kind::File)?;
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
