//! The parallel side of a listing: reading folders and, where it is needed, each entry's details.

use std::convert::Infallible;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use bounded_base::{Error, cause};
use bounded_parallel::{Job, Step, Steps};
use bounded_walk::{Batch, FileKind, Listing, Progress, Scope, Visitor, Walker};
use rustix::fs::Stat;

use crate::args::Selection;
use crate::census::Census;

/// Entries whose details one task asks for.
const BATCH: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    pub mode: u32,
    pub size: u64,
    /// Seconds and nanoseconds.
    pub modified: (i64, u32),
    pub target: Option<Vec<u8>>,
}

impl Detail {
    #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
    fn new(stat: &Stat, target: Option<Vec<u8>>) -> Self {
        Self {
            mode: stat.st_mode as u32,
            size: stat.st_size as u64,
            modified: (stat.st_mtime as i64, stat.st_mtime_nsec as u32),
            target,
        }
    }
}

pub(crate) enum Event {
    /// A root that is listed as itself.
    Named(usize, FileKind, Detail),
    /// `resumed` says that an earlier page has shown the folder's own row.
    Folder {
        listing: Arc<Listing>,
        resumed: bool,
        detail: Option<Detail>,
    },
    /// The entries that get a row, by their index, with their details if those are needed.
    Entries {
        listing: Arc<Listing>,
        rows: Vec<u32>,
        details: Vec<Detail>,
        census: Census,
    },
    /// A folder, or else an entry whose details could not be had.
    Unreadable {
        root: usize,
        path: Vec<u8>,
        error: io::Error,
        is_folder: bool,
    },
    /// A link to a folder, which `--type` leaves without a row.
    LinkedFolder(Vec<u8>),
    Failed(Error),
    OutOfTime(usize, Vec<u8>),
}

pub(crate) struct List<'a> {
    pub walker: &'a Walker,
    pub selection: &'a Selection,
    pub takes_census: bool,
}

impl Job for List<'_> {
    type Task = Infallible;
    type Output = Event;
    type Scratch = ();

    fn scratch(&self) {}

    fn work(&self, (): &mut (), task: Infallible, _: &mut Steps<Self>) {
        match task {}
    }

    fn weight(event: &Event) -> usize {
        match event {
            Event::Folder { listing, .. } => 2 * size_of_val(&listing.entries[..]),
            _ => 0,
        }
    }
}

impl List<'_> {
    fn needs_details(&self) -> bool {
        self.selection.long || self.selection.sort().is_some()
    }

    fn root(&self, index: usize) -> Event {
        let root = &self.walker.roots[index];
        let stat = if self.selection.dereference {
            rustix::fs::stat(&root.path)
        } else {
            rustix::fs::lstat(&root.path)
        };
        match stat.map_err(io::Error::from) {
            Ok(stat) => {
                let kind = FileKind::of(&stat);
                let target = root.path.read_link().ok();
                Event::Named(
                    index,
                    kind,
                    Detail::new(&stat, target.map(|path| path.into_os_string().into_vec())),
                )
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Event::Failed(bounded_input::missing(&root.path))
            }
            Err(error) => Event::Failed(Error::about(root.bytes(), cause(&error))),
        }
    }
}

impl Visitor for List<'_> {
    fn batch_size(&self) -> Option<usize> {
        self.needs_details().then_some(BATCH)
    }

    fn named(&self, (): &mut (), root: usize, steps: &mut Steps<Self>) {
        steps.push(Step::Output(self.root(root)));
    }

    fn progress(&self, progress: Progress<'_>) -> Event {
        match progress {
            Progress::Entered { folder, resumed } => {
                let stat = if self.needs_details() { folder.own_stat().ok() } else { None };
                let detail = stat.map(|stat| Detail::new(&stat, None));
                Event::Folder { listing: folder.listing.clone(), resumed, detail }
            }
            Progress::Unreadable { root, path, error } => {
                Event::Unreadable { root, path, error, is_folder: true }
            }
            Progress::OutOfTime { root, path } => Event::OutOfTime(root, path),
        }
    }

    fn entries(&self, (): &mut (), batch: &Batch, steps: &mut Steps<Self>) {
        let listing = &batch.listing;
        let (mut rows, mut details, mut census) =
            (Vec::with_capacity(batch.range.len()), Vec::new(), Census::default());
        for (index, entry) in batch.range.clone().zip(batch.entries()) {
            let listed = self.selection.lists(entry);
            let may_descend = self.walker.depth.is_none_or(|most| listing.depth + 1 < most);
            if !listed
                && may_descend
                && entry.kind == FileKind::Link
                && matches!(entry.scope, Scope::In)
                && batch.leads_to_folder(entry)
            {
                steps.push(Step::Output(Event::LinkedFolder(listing.path(entry))));
            }
            let mut size = 0;
            if listed && self.needs_details() {
                match batch.stat(entry) {
                    Ok(stat) => {
                        let target = (entry.kind == FileKind::Link)
                            .then(|| batch.link_target(entry).ok())
                            .flatten();
                        details.push(Detail::new(&stat, target));
                        size = stat.st_size as u64;
                    }
                    Err(error) => {
                        steps.push(Step::Output(Event::Unreadable {
                            root: listing.root,
                            path: listing.path(entry),
                            error,
                            is_folder: false,
                        }));
                        continue;
                    }
                }
            }
            rows.extend(listed.then_some(index as u32));
            if self.takes_census && (listed || self.selection.folders_only()) {
                census.count(entry, listing.name(entry), size);
            }
        }
        steps.push(Step::Output(Event::Entries {
            listing: listing.clone(),
            rows,
            details,
            census,
        }));
    }
}
