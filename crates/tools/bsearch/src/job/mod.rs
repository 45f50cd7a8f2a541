//! The parallel side of a search: from roots to folders, files and blocks, and their hits.

mod blocks;
mod event;
mod files;
mod scan;
mod search;
mod spans;

use std::sync::atomic::Ordering;

use bounded_input::{CHUNK, OVERHANG};
use bounded_parallel::{Job, Step};
use bounded_walk::{Batch, Progress, Visitor};
pub(crate) use event::{Contents, Event, Source};
use event::{Steps, Task};
pub(crate) use scan::{Hits, Keep, MOST_DEFINITIONS, Reading, Scanner, Wanted};
use search::Scratch;
pub(crate) use search::{Search, file_identity};

impl Job for Search<'_> {
    type Task = Task;
    type Output = Event;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        Scratch { scanner: self.scanner(), buffer: vec![0; CHUNK + 2 * OVERHANG] }
    }

    fn work(&self, scratch: &mut Scratch, task: Task, steps: &mut Steps) {
        let (Task::Chunks(source, ..) | Task::Stream(source, _) | Task::Whole(source, _)) = &task;
        if source.settled.load(Ordering::Relaxed) {
            return;
        }
        let source = source.clone();
        let outcome = match task {
            Task::Chunks(_, region, range) if range.end - range.start > CHUNK as u64 => {
                let chunk = |range| Step::Task(Task::Chunks(source.clone(), region.clone(), range));
                return steps.extend(bounded_parallel::divide(range, CHUNK as u64).map(chunk));
            }
            Task::Chunks(_, region, range) => self.chunk(scratch, &source, &region, range, steps),
            Task::Stream(_, stream) => self.stream(&scratch.scanner, &source, stream, steps),
            Task::Whole(_, reading) => self.whole(&scratch.scanner, &source, reading, steps),
        };
        steps.extend(outcome.err().map(|error| Step::Output(Event::broken(&source, &error))));
    }

    fn weight(event: &Event) -> usize {
        event.weight()
    }

    fn sequential(&self) -> bool {
        self.has_pipe
    }
}

impl Visitor for Search<'_> {
    /// Enough files to make the hand-over cheap, and few enough to stop soon.
    fn batch_size(&self) -> Option<usize> {
        Some(24)
    }

    fn named(&self, _: &mut Scratch, root: usize, steps: &mut Steps) {
        self.named_file(root, steps);
    }

    fn entries(&self, scratch: &mut Scratch, batch: &Batch, steps: &mut Steps) {
        self.files(scratch, batch, steps);
    }

    fn progress(&self, progress: Progress<'_>) -> Event {
        match progress {
            Progress::Entered { folder, .. } => Event::Folder(folder.listing.clone()),
            Progress::Unreadable { path, error, .. } => Event::Unreadable(path, error),
            Progress::OutOfTime { root, path } => Event::OutOfTime(root, path),
        }
    }
}
