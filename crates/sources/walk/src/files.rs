//! The simple way to use a walk: a function of each regular file in scope.

use std::convert::Infallible;
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use bounded_base::{Deadline, Error};
use bounded_parallel::{Job, Step, Steps};

use crate::drive::{Progress, Visitor};
use crate::listing::{Batch, Entry, FileKind, Listing, Scope};
use crate::skipped::{Reason, Skipped};
use crate::walker::Walker;

/// A regular file in scope, or a root that is not a folder.
pub struct FileInScope<'a> {
    /// The number of the root that it is, or is under.
    pub root: usize,
    walker: &'a Walker,
    found: Option<(&'a Batch, &'a Entry)>,
}

impl FileInScope<'_> {
    /// Whether the user named it. Such a path may be anything, even stdin or missing.
    pub fn is_named(&self) -> bool {
        self.found.is_none()
    }

    /// Its name, or its whole path if it was named. Unlike [`Self::path`], this costs nothing.
    pub fn name(&self) -> &[u8] {
        match self.found {
            Some((batch, entry)) => batch.listing.name(entry),
            None => self.walker.roots[self.root].bytes(),
        }
    }

    /// Its path as it is shown.
    pub fn path(&self) -> Vec<u8> {
        self.found.map_or_else(|| self.name().to_vec(), |(batch, entry)| batch.listing.path(entry))
    }

    pub fn open(&self) -> io::Result<File> {
        match self.found {
            Some((batch, entry)) => batch.open(entry),
            None => File::open(&self.walker.roots[self.root].path),
        }
    }
}

/// What a walk left out.
#[derive(Debug, Default)]
pub struct Coverage {
    pub skipped: Skipped,
    pub errors: Vec<Error>,
    pub out_of_time: bool,
}

enum Event<T> {
    Found(T),
    Folder(Arc<Listing>),
    Skipped(Reason, Vec<u8>),
    Unreadable(Vec<u8>, io::Error),
    Missing(usize),
    OutOfTime,
}

struct EachFile<'a, F> {
    walker: &'a Walker,
    deadline: Deadline,
    work: F,
}

impl Walker {
    /// Calls `work` for each file in scope, on all cores, and gives what it returns to `consume` in
    /// path order. `work` also gets a buffer that its thread keeps from file to file.
    pub fn each_file<T: Send>(
        &self,
        deadline: Deadline,
        work: impl Fn(&FileInScope<'_>, &mut Vec<u8>) -> io::Result<Option<T>> + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Coverage {
        let mut coverage = Coverage::default();
        self.run(&EachFile { walker: self, deadline, work }, None, deadline, |event| {
            match event {
                Event::Found(found) => return consume(found),
                Event::Folder(listing) => coverage.skipped.folder(&listing),
                Event::Skipped(reason, path) => coverage.skipped.add(reason, || path),
                Event::Unreadable(path, error) => {
                    coverage.errors.extend(coverage.skipped.failed(&path, &error));
                }
                Event::Missing(root) => {
                    coverage.errors.push(bounded_input::missing(&self.roots[root].path));
                }
                Event::OutOfTime => {
                    coverage.out_of_time = true;
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        });
        coverage
    }
}

impl<T, F> Job for EachFile<'_, F>
where
    T: Send,
    F: Fn(&FileInScope<'_>, &mut Vec<u8>) -> io::Result<Option<T>> + Sync,
{
    type Task = Infallible;
    type Output = Event<T>;
    type Scratch = Vec<u8>;

    fn scratch(&self) -> Vec<u8> {
        Vec::new()
    }

    fn work(&self, _: &mut Vec<u8>, task: Infallible, _: &mut Steps<Self>) {
        match task {}
    }
}

impl<T, F> EachFile<'_, F>
where
    F: Fn(&FileInScope<'_>, &mut Vec<u8>) -> io::Result<Option<T>>,
{
    fn visit(&self, file: &FileInScope<'_>, buffer: &mut Vec<u8>) -> Option<Event<T>> {
        match self.deadline.check().and_then(|()| (self.work)(file, buffer)) {
            Ok(found) => found.map(Event::Found),
            Err(error) => Some(match error.kind() {
                io::ErrorKind::TimedOut => Event::OutOfTime,
                io::ErrorKind::NotFound if file.is_named() => Event::Missing(file.root),
                _ => Event::Unreadable(file.path(), error),
            }),
        }
    }
}

impl<T, F> Visitor for EachFile<'_, F>
where
    T: Send,
    F: Fn(&FileInScope<'_>, &mut Vec<u8>) -> io::Result<Option<T>> + Sync,
{
    fn batch_size(&self) -> Option<usize> {
        Some(24)
    }

    fn named(&self, buffer: &mut Vec<u8>, root: usize, steps: &mut Steps<Self>) {
        let file = FileInScope { root, walker: self.walker, found: None };
        steps.extend(self.visit(&file, buffer).map(Step::Output));
    }

    fn entries(&self, buffer: &mut Vec<u8>, batch: &Batch, steps: &mut Steps<Self>) {
        let (root, walker) = (batch.listing.root, self.walker);
        for entry in batch.entries().iter().filter(|entry| matches!(entry.scope, Scope::In)) {
            let skipped = |reason| Some(Event::Skipped(reason, batch.listing.path(entry)));
            let event = match entry.kind {
                FileKind::File => {
                    self.visit(&FileInScope { root, walker, found: Some((batch, entry)) }, buffer)
                }
                FileKind::Link => skipped(Reason::Link),
                FileKind::Special => skipped(Reason::Special),
                FileKind::Folder => None,
            };
            steps.extend(event.map(Step::Output));
        }
    }

    fn progress(&self, progress: Progress<'_>) -> Event<T> {
        match progress {
            Progress::Entered { folder, .. } => Event::Folder(folder.listing.clone()),
            Progress::Unreadable { path, error, .. } => Event::Unreadable(path, error),
            Progress::OutOfTime { .. } => Event::OutOfTime,
        }
    }
}
