//! Parallel work whose results arrive in order.
//!
//! Work is a list of steps. Doing a task replaces it, in place, by the steps that it yields: a
//! folder by its files and subfolders, a file by its chunks, a chunk by its matches. Threads always
//! take the earliest open task, and outputs are consumed from the front of the list, so the result
//! is that of a sequential depth-first run, whatever the number of threads.

mod map;
mod per_thread;

use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Scope};

pub use map::map;
pub use per_thread::PerThread;

/// How far threads may run ahead of a slow task, in steps and in bytes of waiting output.
const MOST_STEPS_AHEAD: usize = 512;
const MOST_BYTES_AHEAD: usize = 12 << 20;
/// Past this, threads only wait for the kernel's locks.
const MOST_THREADS: usize = 12;

pub enum Step<T, O> {
    Task(T),
    Output(O),
}

/// A kind of work.
pub trait Job: Sync {
    type Task: Send;
    type Output: Send;
    /// What each thread keeps between tasks, such as a buffer.
    type Scratch;

    fn scratch(&self) -> Self::Scratch;

    /// Does `task`, and appends what takes its place to `steps`.
    fn work(&self, scratch: &mut Self::Scratch, task: Self::Task, steps: &mut Steps<Self>);

    /// The memory that `output` holds while it waits its turn.
    fn weight(_output: &Self::Output) -> usize {
        0
    }

    /// How many steps may be done or under way before the earliest is consumed.
    fn most_ahead(&self) -> usize {
        MOST_STEPS_AHEAD
    }

    /// Whether tasks must run one at a time, as those that may wait for a pipe must.
    fn sequential(&self) -> bool {
        false
    }
}

pub type Steps<J> = Vec<Step<<J as Job>::Task, <J as Job>::Output>>;

/// Runs `steps` and gives each output to `consume`, in order, until that breaks.
pub fn run<J: Job>(
    job: &J,
    steps: Steps<J>,
    consume: impl FnMut(J::Output) -> ControlFlow<()> + Send,
) {
    let mut list = List {
        slots: Vec::new(),
        most_ahead: job.most_ahead(),
        tickets: 0,
        waiting: 0,
        threads: 1,
        consuming: false,
        over: false,
    };
    list.slots.extend(steps.into_iter().rev().map(Slot::of::<J>));
    let run =
        Run { job, list: Mutex::new(list), changed: Condvar::new(), consume: Mutex::new(consume) };
    thread::scope(|scope| run.serve(scope));
}

/// Some pieces from the start of `range`, and then the rest of it, to be divided again when its
/// turn comes. The list of steps so stays short for a file of any size.
pub fn divide(range: Range<u64>, piece: u64) -> impl Iterator<Item = Range<u64>> {
    const PIECES: u64 = 128;
    let bound = move |index: u64| {
        if index > PIECES { range.end } else { range.end.min(range.start + index * piece) }
    };
    (0..=PIECES).map(move |index| bound(index)..bound(index + 1)).filter(|part| !part.is_empty())
}

/// The number of threads: `BOUNDED_THREADS`, or else one for each core.
pub fn threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| {
        let asked = std::env::var("BOUNDED_THREADS").ok().and_then(|text| text.parse().ok());
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        asked.unwrap_or_else(cores).clamp(1, MOST_THREADS)
    })
}

enum Slot<T, O> {
    Open(T),
    /// A thread holds this ticket and is doing the task.
    Taken(u64),
    Done(O, usize),
}

impl<T, O> Slot<T, O> {
    fn of<J: Job<Task = T, Output = O>>(step: Step<T, O>) -> Self {
        match step {
            Step::Task(task) => Self::Open(task),
            Step::Output(output) => {
                let weight = J::weight(&output);
                Self::Done(output, weight)
            }
        }
    }
}

struct List<T, O> {
    /// In reverse, since all changes happen near the front.
    slots: Vec<Slot<T, O>>,
    most_ahead: usize,
    tickets: u64,
    waiting: usize,
    threads: usize,
    consuming: bool,
    over: bool,
}

impl<T, O> List<T, O> {
    /// The earliest open task that is not too far ahead.
    fn open_task(&self) -> Option<usize> {
        let mut bytes = 0;
        for (at, slot) in self.slots.iter().enumerate().rev().take(self.most_ahead) {
            match slot {
                Slot::Open(_) => return Some(at),
                Slot::Done(_, weight) => bytes += weight,
                Slot::Taken(_) => {}
            }
            if bytes > MOST_BYTES_AHEAD {
                break;
            }
        }
        None
    }
}

struct Run<'j, J: Job, C> {
    job: &'j J,
    list: Mutex<List<J::Task, J::Output>>,
    changed: Condvar,
    consume: Mutex<C>,
}

impl<J: Job, C: FnMut(J::Output) -> ControlFlow<()> + Send> Run<'_, J, C> {
    /// The loop of every thread: consume what is ready, else do a task, else wait.
    fn serve<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        let mut scratch = None;
        let mut steps = Vec::new();
        let mut list = lock(&self.list);
        while !list.over {
            if !list.consuming && matches!(list.slots.last(), Some(Slot::Done(..))) {
                list = self.consume_front(list);
            } else if let Some(at) = list.open_task() {
                list.tickets += 1;
                let ticket = list.tickets;
                let Slot::Open(task) = std::mem::replace(&mut list.slots[at], Slot::Taken(ticket))
                else {
                    unreachable!("the slot was open")
                };
                self.share(&mut list, scope);
                drop(list);
                self.job.work(scratch.get_or_insert_with(|| self.job.scratch()), task, &mut steps);
                list = lock(&self.list);
                let mine = |slot: &Slot<_, _>| matches!(slot, Slot::Taken(held) if *held == ticket);
                let at = list.slots.iter().rposition(mine).expect("a taken slot stays");
                list.slots.splice(at..=at, steps.drain(..).rev().map(Slot::of::<J>));
            } else if list.slots.is_empty() && !list.consuming {
                list.over = true;
            } else {
                list.waiting += 1;
                list = self.changed.wait(list).unwrap_or_else(PoisonError::into_inner);
                list.waiting -= 1;
            }
        }
        self.changed.notify_all();
    }

    /// Finds a thread for the next open task. Threads start only here, so small jobs never pay for one.
    fn share<'s>(&'s self, list: &mut List<J::Task, J::Output>, scope: &'s Scope<'s, '_>) {
        let idle = list.waiting > 0;
        let may_grow = list.threads < MOST_THREADS && !self.job.sequential();
        if !(idle || may_grow) || list.open_task().is_none() {
            return;
        }
        if idle {
            self.changed.notify_one();
        } else if list.threads < threads() {
            list.threads += 1;
            // Where the system gives no more threads, those that we have do the work.
            let _ = thread::Builder::new().spawn_scoped(scope, move || self.serve(scope));
        } else {
            list.threads = MOST_THREADS;
        }
    }

    fn consume_front<'s>(
        &'s self,
        mut list: MutexGuard<'s, List<J::Task, J::Output>>,
    ) -> MutexGuard<'s, List<J::Task, J::Output>> {
        let Some(Slot::Done(output, _)) = list.slots.pop() else {
            unreachable!("the front is done")
        };
        list.consuming = true;
        if list.waiting > 0 && list.open_task().is_some() {
            self.changed.notify_one();
        }
        drop(list);
        let flow = lock(&self.consume)(output);
        let mut list = lock(&self.list);
        list.consuming = false;
        list.over |= flow.is_break();
        list
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Splits a range unevenly until single numbers are left.
    struct Count;

    impl Job for Count {
        type Task = Range<u32>;
        type Output = u32;
        type Scratch = ();

        fn scratch(&self) {}

        fn work(&self, (): &mut (), range: Range<u32>, steps: &mut Steps<Self>) {
            steps.push(Step::Output(range.start));
            let middle = range.start + 1 + (range.end - range.start - 1) / 3;
            let parts = [range.start + 1..middle, middle..range.end];
            steps.extend(parts.into_iter().filter(|part| !part.is_empty()).map(Step::Task));
        }
    }

    #[test]
    fn outputs_come_in_order_and_stop_on_request() {
        for stop in [u32::MAX, 1234] {
            let mut seen = Vec::new();
            run(&Count, vec![Step::Task(0..50_000)], |number| {
                seen.push(number);
                if number == stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            assert!(seen.into_iter().eq(0..=stop.min(49_999)));
        }
    }
}
