//! Reads a stretch of a file on all cores, and hands its chunks over in order.

use std::io;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use bounded_parallel::{Job, Step, Steps};

use crate::region::{CHUNK, Region};

impl Region {
    /// Each chunk of `range` goes to `inspect` on the thread that read it, and then with the
    /// finding to `take`, in order, until that breaks.
    pub fn each_chunk<T: Send>(
        &self,
        range: Range<u64>,
        inspect: impl Fn(&[u8]) -> T + Sync,
        mut take: impl FnMut(&[u8], T) -> ControlFlow<io::Result<()>> + Send,
    ) -> io::Result<()> {
        let job = Chunks { region: self, inspect, spare: Mutex::default() };
        let mut outcome = Ok(());
        bounded_parallel::run(
            &job,
            vec![Step::Task(range.start..range.end.min(self.len))],
            |chunk| {
                let flow = chunk.map_or_else(
                    |error| ControlFlow::Break(Err(error)),
                    |(bytes, finding)| {
                        let flow = take(&bytes, finding);
                        job.spare.lock().unwrap_or_else(PoisonError::into_inner).push(bytes);
                        flow
                    },
                );
                flow.map_break(|end| outcome = end)
            },
        );
        outcome
    }
}

struct Chunks<'a, F> {
    region: &'a Region,
    inspect: F,
    /// Buffers to use again, since a fresh one costs a page fault for every 4 KiB.
    spare: Mutex<Vec<Vec<u8>>>,
}

impl<T: Send, F: Fn(&[u8]) -> T + Sync> Job for Chunks<'_, F> {
    type Task = Range<u64>;
    type Output = io::Result<(Vec<u8>, T)>;
    type Scratch = ();

    fn scratch(&self) {}

    fn work(&self, (): &mut (), range: Range<u64>, steps: &mut Steps<Self>) {
        let length = range.end.saturating_sub(range.start);
        if length > CHUNK as u64 {
            return steps.extend(bounded_parallel::divide(range, CHUNK as u64).map(Step::Task));
        }
        let mut bytes =
            self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        bytes.resize(length as usize, 0);
        let read = self.region.read_at(range.start, &mut bytes);
        steps.push(Step::Output(
            read.map(|_| (self.inspect)(&bytes)).map(|finding| (bytes, finding)),
        ));
    }

    fn weight(_: &Self::Output) -> usize {
        CHUNK
    }
}
