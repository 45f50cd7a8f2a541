//! Goes from a folder to its entries and subfolders.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bounded_base::Sort;
use rustix::fs::{CWD, Mode, OFlags};

use crate::filter::{Candidate, Choice, Filter, RootPaths};
use crate::git::designated_top;
use crate::handle::{Handle, Identity, identity};
use crate::listing::{self, Batch, Entry, FileKind, Listing, Scope};
use crate::rule_file::RuleFile;
use crate::rules::{FolderRules, Origin, REPOSITORY_MARKS, Rules};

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
    context: Context,
}

/// What a folder takes over from the one above it.
#[derive(Debug)]
struct Context {
    rules: Arc<Rules>,
    root_paths: Arc<RootPaths>,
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
        let inherited =
            visit.entry().and_then(|(parent, entry)| match &parent.context.links.chosen {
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
            let is_new = seen.insert(open.context.links.ancestors.last().copied());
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

    /// Whether find's tests select a root that is not walked. No other filter applies to one.
    pub fn selects_root(&self, root: usize, kind: FileKind) -> bool {
        let path = self.roots[root].bytes();
        let (prefix, name) =
            path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1));
        let (root_length, followed, location) = (path.len(), self.follow, (CWD, path));
        let root = Candidate { prefix, root_length, name, kind, followed, depth: 0, location };
        self.filter.test(&root).selected
    }

    fn list(
        &self,
        visit: &Visit,
        chosen: Option<Arc<HashSet<Vec<u8>>>>,
    ) -> io::Result<(Arc<Open>, Batch)> {
        let (folder, mut open) = match visit.entry() {
            Some((parent, entry)) => Self::open_subfolder(parent, entry)?,
            None => self.open_root(visit.root)?,
        };
        let Open { listing, context, .. } = &mut open;
        let listing = Arc::get_mut(listing).expect("a new listing is not shared");
        context.links.chosen = chosen;
        if self.follow {
            context.links.ancestors.push(identity(&rustix::fs::fstat(&folder)?));
        }
        (listing.entries, listing.names) = listing::read(&folder, self.follow)?;
        if !self.no_ignore {
            add_own_rules(&mut context.rules, &folder, listing);
        }
        let mut entries = std::mem::take(&mut listing.entries);
        let rules = context.rules.in_folder(&listing.prefix);
        let filters = !self.filter.is_empty();
        for entry in &mut entries {
            let name = listing.name(entry);
            let candidate = Candidate {
                prefix: &listing.prefix,
                root_length: listing.root_length,
                name,
                kind: entry.kind,
                followed: entry.followed,
                depth: listing.depth + 1,
                location: (folder.as_fd(), name),
            };
            let mut choice = Choice { selected: true, pruned: false };
            if filters {
                choice = self.filter.choose(&context.root_paths, &candidate);
            }
            entry.scope = self.scope(&candidate, choice, &rules, context);
            entry.selected = choice.selected;
        }
        if self.order == Order::FilesFirst {
            entries.order_by_key(|entry| matches!(entry.scope, Scope::Entered));
        }
        let range = 0..entries.len();
        listing.entries = entries;
        let batch = Batch { folder, listing: open.listing.clone(), range };
        Ok((Arc::new(open), batch))
    }

    /// The listing is still empty.
    fn open_root(&self, index: usize) -> io::Result<(Arc<OwnedFd>, Open)> {
        let root = &self.roots[index];
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let folder = Arc::new(rustix::fs::open(&root.path, flags, Mode::empty())?);
        let prefix = root.prefix();
        let real = root.path.canonicalize().unwrap_or_else(|_| root.path.clone());
        let rules = if self.no_ignore { Rules::default() } else { Rules::above(&real, &prefix) };
        let root_paths = if self.filter.is_empty() {
            RootPaths::default()
        } else {
            RootPaths::new(&root.path, &real)
        };
        let context =
            Context { rules: rules.into(), root_paths: root_paths.into(), links: Links::default() };
        let listing =
            Listing { root: index, root_length: prefix.len(), prefix, ..Listing::default() };
        Ok((
            folder.clone(),
            Open { handle: Handle::held(&folder), listing: listing.into(), context },
        ))
    }

    /// The listing is still empty.
    fn open_subfolder(parent: &Open, entry: &Entry) -> io::Result<(Arc<OwnedFd>, Open)> {
        let Listing { ref prefix, root, root_length, depth, ref names, .. } = *parent.listing;
        let (name, depth) = (names.get(entry), depth + 1);
        let above = parent.handle.open()?;
        let folder = Arc::new(listing::open_in(&above, names, entry, OFlags::DIRECTORY)?);
        // One path can lead through only a few dozen links, so a linked folder stays open.
        let handle = if entry.followed {
            Handle::held(&folder)
        } else {
            parent.handle.child(&folder, name, depth)?
        };
        let Context { rules, root_paths, links } = &parent.context;
        let (rules, root_paths) = (rules.inherited(prefix, name), root_paths.clone());
        let (prefix, selected) = ([prefix, name, b"/"].concat(), entry.selected);
        let listing = Listing { prefix, root, root_length, depth, selected, ..Listing::default() };
        let context = Context { rules, root_paths, links: links.clone() };
        Ok((folder, Open { handle, listing: listing.into(), context }))
    }

    #[inline]
    fn scope(
        &self,
        entry: &Candidate<'_>,
        choice: Choice,
        rules: &FolderRules<'_>,
        context: &Context,
    ) -> Scope {
        let (name, is_folder) = (entry.name, entry.kind == FileKind::Folder);
        let may_descend = self.depth.is_none_or(|most| entry.depth < most);
        let enters = is_folder && may_descend && !choice.pruned;
        let hides_folder = || {
            let as_folder = Candidate { kind: FileKind::Folder, ..*entry };
            entry.kind == FileKind::Link
                && may_descend
                && !self.filter.choose(&context.root_paths, &as_folder).pruned
                && entry.stat(true).is_some_and(|target| FileKind::of(&target) == FileKind::Folder)
        };
        let Links { ancestors, chosen } = &context.links;
        let loops = || {
            entry.stat(true).is_some_and(|target| ancestors.contains(&identity(&target)))
                || chosen.as_ref().is_some_and(|all| !all.contains(&[entry.prefix, name].concat()))
        };
        if !choice.selected && !enters && !hides_folder() {
            Scope::Filtered
        } else if name[0] == b'.' && VERSION_CONTROL.contains(&name) {
            Scope::VersionControl
        } else if let Some(rule) = rules.ignores(name, is_folder) {
            Scope::Ignored(rule)
        } else if !enters {
            if choice.selected { Scope::In } else { Scope::LinkedFolder }
        } else if entry.followed && loops() {
            Scope::Loop
        } else if rules.is_worktree(name) {
            Scope::Worktree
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
    let path = Path::new(OsStr::from_bytes(listing.own_path()));
    let real = || path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_designated = designated_top().is_some_and(|top| {
        (listing.depth == 0 || path.file_name() == top.file_name()) && real() == top
    });
    let mut dotted = listing
        .entries
        .iter()
        .map(|entry| (entry.key >> 56) as u8)
        .take_while(|&first| first <= b'.');
    if !is_designated && !dotted.any(|first| first == b'.') {
        return;
    }
    let load = |name: &str, ignores_case| {
        let entry = find(name).filter(|entry| entry.kind == FileKind::File && !entry.followed)?;
        let mut bytes = Vec::new();
        File::from(listing::open_in(folder, &listing.names, entry, OFlags::empty()).ok()?)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(RuleFile::new(listing.path(entry), &bytes, ignores_case))
    };
    let is_top = is_designated || REPOSITORY_MARKS.iter().any(|mark| find(mark).is_some());
    Arc::make_mut(rules).enter(is_top.then(real), &Origin::at(&listing.prefix), load);
}
