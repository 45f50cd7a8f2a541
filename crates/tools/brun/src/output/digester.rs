//! Feeds the digest. Long output goes to a thread of its own, so that choosing lines does not slow
//! the command by keeping its pipe full.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use bounded_failure::{Digest, Evidence};
use bounded_input::CHUNK;

/// Short output is not worth a thread.
const LONG: usize = 2 << 20;
/// The digest is slowest on the first megabytes, and catches up later.
const BLOCKS_IN_FLIGHT: usize = 32;

#[derive(Default)]
pub(crate) struct Digester {
    /// `None` while the worker has it.
    digest: Option<Digest>,
    pushed: usize,
    worker: Option<Worker>,
    block: Vec<u8>,
}

struct Worker {
    digest: SyncSender<Digest>,
    blocks: SyncSender<Vec<u8>>,
    emptied: Receiver<Vec<u8>>,
    thread: JoinHandle<Option<Digest>>,
}

impl Digester {
    pub fn new(first_line: u64) -> Self {
        Self { digest: Some(Digest::new(first_line)), ..Self::default() }
    }

    pub fn push(&mut self, text: &[u8]) {
        if let Some(digest) = &mut self.digest {
            digest.push(text);
            let crosses = (self.pushed..self.pushed + text.len()).contains(&LONG);
            self.pushed += text.len();
            // Where the system gives no thread, the work stays here.
            self.worker = crosses.then(Worker::start).flatten();
            if let Some(worker) = &self.worker
                && let Some(digest) = self.digest.take()
            {
                let _ = worker.digest.send(digest);
            }
        } else if let Some(worker) = &self.worker {
            self.block.extend_from_slice(text);
            if self.block.len() >= CHUNK {
                let empty = worker.emptied.try_recv().unwrap_or_default();
                let _ = worker.blocks.send(std::mem::replace(&mut self.block, empty));
            }
        }
    }

    pub fn finish(self) -> Evidence {
        let returned = self.worker.and_then(|Worker { blocks, thread, .. }| {
            drop(blocks);
            thread.join().ok()?
        });
        let mut digest = self.digest.or(returned).expect("the digest is here or with the worker");
        digest.push(&self.block);
        digest.finish()
    }
}

impl Worker {
    fn start() -> Option<Self> {
        let (digest, handed_over) = sync_channel::<Digest>(1);
        let (blocks, arriving) = sync_channel::<Vec<u8>>(BLOCKS_IN_FLIGHT);
        let (give_back, emptied) = sync_channel(BLOCKS_IN_FLIGHT);
        let thread = thread::Builder::new().spawn(move || {
            let mut digest = handed_over.recv().ok()?;
            for mut block in arriving {
                digest.push(&block);
                block.clear();
                let _ = give_back.try_send(block);
            }
            Some(digest)
        });
        Some(Self { digest, blocks, emptied, thread: thread.ok()? })
    }
}
