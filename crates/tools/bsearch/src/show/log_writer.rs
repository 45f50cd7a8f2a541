//! Writes a log on a thread of its own, since filling the file cache costs as much as the search.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use bounded_store::Log;

/// How many buffers may wait to be written.
const QUEUE: usize = 8;

struct Worker {
    full: SyncSender<Vec<u8>>,
    emptied: Receiver<Vec<u8>>,
    thread: JoinHandle<()>,
}

pub(crate) struct LogWriter {
    log: Arc<Mutex<Log>>,
    /// It starts with the first full buffer, so small results never pay for it.
    worker: Option<Worker>,
}

fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LogWriter {
    pub fn new(log: Log) -> Self {
        Self { log: Arc::new(Mutex::new(log)), worker: None }
    }

    /// Takes the bytes out of `buffer`.
    pub fn write(&mut self, buffer: &mut Vec<u8>) {
        self.worker = self.worker.take().or_else(|| self.start());
        match &self.worker {
            Some(Worker { full, emptied, .. }) => {
                let spare = emptied.try_recv().unwrap_or_default();
                full.send(std::mem::replace(buffer, spare)).expect("the writer outlives its queue");
            }
            None => lock(&self.log).write(buffer),
        }
        buffer.clear();
    }

    /// `None` where the system gives no more threads.
    fn start(&self) -> Option<Worker> {
        let ((full, queue), (give_back, emptied)) = (sync_channel::<Vec<u8>>(QUEUE), channel());
        let log = self.log.clone();
        let work = move || {
            for buffer in queue {
                lock(&log).write(&buffer);
                let _ = give_back.send(buffer);
            }
        };
        Some(Worker { full, emptied, thread: std::thread::Builder::new().spawn(work).ok()? })
    }

    /// The log, once it holds all that was written and then `rest`.
    pub fn finish(&mut self, rest: &[u8]) -> MutexGuard<'_, Log> {
        if let Some(Worker { full, thread, .. }) = self.worker.take() {
            drop(full);
            let _ = thread.join();
        }
        let mut log = lock(&self.log);
        log.write(rest);
        log
    }
}
