//! Runs a walk on all cores, with its results in the walk's order.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bounded_base::Deadline;
use bounded_parallel::{Job, Step, Steps};
use rustix::process::{Resource, getrlimit};

use crate::listing::{Batch, Listing, Scope};
use crate::walker::{Open, Visit, Walker};

/// Listing this many folders takes about as long as starting a thread.
const FOLDERS_FOR_ONE_THREAD: usize = 32;

/// What a tool does with the things that a walk finds. Its own tasks, such as the chunks of a large
/// file, run in the same order as the walk's.
pub trait Visitor: Job {
    /// How many entries make one task. `None` says that they are too little work to hand over.
    fn batch_size(&self) -> Option<usize>;

    /// A root that is not walked: a file, stdin, a missing path, or any root at a depth of 0.
    fn named(&self, scratch: &mut Self::Scratch, root: usize, steps: &mut Steps<Self>);

    /// Some entries of a folder that are not entered, whatever their scope.
    fn entries(&self, scratch: &mut Self::Scratch, batch: &Batch, steps: &mut Steps<Self>);

    fn progress(&self, progress: Progress<'_>) -> Self::Output;
}

/// What the walk has to tell about a folder.
pub enum Progress<'a> {
    /// It comes before anything in the folder. `resumed` says that an earlier page has been here.
    Entered {
        folder: &'a Batch,
        resumed: bool,
    },
    Unreadable {
        root: usize,
        path: Vec<u8>,
        error: io::Error,
    },
    /// The deadline passed before the folder was listed.
    OutOfTime {
        root: usize,
        path: Vec<u8>,
    },
}

enum Task<T> {
    Named(usize),
    Folder(Visit),
    Entries(Arc<Open>, std::ops::Range<usize>),
    Visitor(T),
}

struct Drive<'a, V> {
    walker: &'a Walker,
    visitor: &'a V,
    deadline: Deadline,
    batch_size: Option<usize>,
    folders_listed: AtomicUsize,
}

impl Walker {
    /// Walks the roots and gives each output of `visitor` to `consume`, in order, until that breaks.
    /// `from` is where to start: a root's number, and a path that [`Walker::locate`] gave.
    pub fn run<V: Visitor>(
        &self,
        visitor: &V,
        from: Option<(usize, Vec<u8>)>,
        deadline: Deadline,
        consume: impl FnMut(V::Output) -> ControlFlow<()> + Send,
    ) {
        let (first, relative) = from.unwrap_or_default();
        let start = |root: usize| {
            if self.roots[root].is_folder && self.depth != Some(0) {
                let resumes = root == first && !relative.is_empty();
                Task::Folder(Visit::root(root, resumes.then(|| relative.clone())))
            } else {
                Task::Named(root)
            }
        };
        let batch_size = visitor.batch_size().map(|size| size.min(open_files_per_task()));
        let drive = Drive { walker: self, visitor, deadline, batch_size, folders_listed: 0.into() };
        let tasks = (first..self.roots.len()).map(|root| Step::Task(start(root)));
        bounded_parallel::run(&drive, tasks.collect(), consume);
    }
}

/// A visitor may leave each file of a batch open for a later task, on every thread at once.
fn open_files_per_task() -> usize {
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |most| (most as usize / 32).max(1))
}

impl<V: Visitor> Job for Drive<'_, V> {
    type Task = Task<V::Task>;
    type Output = V::Output;
    type Scratch = (V::Scratch, Steps<V>);

    fn scratch(&self) -> Self::Scratch {
        (self.visitor.scratch(), Vec::new())
    }

    fn work(&self, state: &mut Self::Scratch, task: Self::Task, steps: &mut Steps<Self>) {
        let (scratch, own) = state;
        match task {
            Task::Folder(visit) => return self.folder(state, &visit, steps),
            Task::Named(root) => self.visitor.named(scratch, root, own),
            Task::Entries(open, range) => match open.batch(range) {
                Ok(batch) => self.visitor.entries(scratch, &batch, own),
                Err(error) => {
                    let Listing { root, .. } = *open.listing;
                    let path = open.listing.own_path().to_vec();
                    steps.push(self.tell(Progress::Unreadable { root, path, error }));
                }
            },
            Task::Visitor(task) => self.visitor.work(scratch, task, own),
        }
        Self::adopt(own, steps);
    }

    fn weight(output: &V::Output) -> usize {
        V::weight(output)
    }

    fn sequential(&self) -> bool {
        let is_small = self.folders_listed.load(Ordering::Relaxed) < FOLDERS_FOR_ONE_THREAD;
        self.visitor.sequential() || (self.batch_size.is_none() && is_small)
    }
}

impl<V: Visitor> Drive<'_, V> {
    fn tell(&self, progress: Progress<'_>) -> Step<Task<V::Task>, V::Output> {
        Step::Output(self.visitor.progress(progress))
    }

    fn adopt(own: &mut Steps<V>, steps: &mut Steps<Self>) {
        steps.extend(own.drain(..).map(|step| match step {
            Step::Task(task) => Step::Task(Task::Visitor(task)),
            Step::Output(output) => Step::Output(output),
        }));
    }

    fn folder(
        &self,
        (scratch, own): &mut (V::Scratch, Steps<V>),
        visit: &Visit,
        steps: &mut Steps<Self>,
    ) {
        let (root, resumed) = (visit.root, visit.from.is_some());
        let path = || self.walker.path_of(visit);
        self.folders_listed.fetch_add(1, Ordering::Relaxed);
        // A later page always gets as far as its first entry, so that paging cannot stand still.
        if !resumed && self.deadline.passed() {
            return steps.push(self.tell(Progress::OutOfTime { root, path: path() }));
        }
        let (open, mut batch) = match self.walker.open(visit) {
            Ok(opened) => opened,
            Err(error) => {
                return steps.push(self.tell(Progress::Unreadable { root, path: path(), error }));
            }
        };
        steps.push(self.tell(Progress::Entered { folder: &batch, resumed }));

        let entries = &open.listing.entries;
        let mut from = visit.from.as_deref().unwrap_or_default().splitn(2, |&byte| byte == b'/');
        let wanted = from.next().filter(|name| !name.is_empty());
        let mut deeper = from.next().map(<[u8]>::to_vec);
        let position = |name| entries.iter().position(|entry| open.listing.name(entry) == name);
        let mut start = wanted.and_then(position).unwrap_or(0);
        while start < entries.len() {
            let rest = entries[start..].iter();
            let end =
                start + rest.take_while(|entry| !matches!(entry.scope, Scope::Entered)).count();
            if let Some(size) = self.batch_size {
                let part = |first: usize| Task::Entries(open.clone(), first..end.min(first + size));
                steps.extend((start..end).step_by(size).map(part).map(Step::Task));
            } else if start < end {
                batch.range = start..end;
                self.visitor.entries(scratch, &batch, own);
                Self::adopt(own, steps);
            }
            if end < entries.len() {
                let mut child = Visit::child(&open, end);
                child.from = deeper.take();
                steps.push(Step::Task(Task::Folder(child)));
            }
            start = end + 1;
        }
    }
}
