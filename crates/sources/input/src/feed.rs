//! Joins code that writes bytes to code that wants to read them.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use crate::region::CHUNK;

const BLOCKS_IN_FLIGHT: usize = 4;

type Consumer<T> = Box<dyn FnOnce(&mut dyn Read) -> T + Send>;

/// Runs a function on all the bytes that are pushed. Only long input costs a thread.
pub struct Feed<T> {
    block: Vec<u8>,
    state: State<T>,
}

enum State<T> {
    Waiting(Consumer<T>),
    Running(SyncSender<Vec<u8>>, Receiver<Vec<u8>>, JoinHandle<T>),
    /// The system gave no thread.
    Failed,
}

impl<T: Send + 'static> Feed<T> {
    pub fn new(consume: impl FnOnce(&mut dyn Read) -> T + Send + 'static) -> Self {
        Self { block: Vec::new(), state: State::Waiting(Box::new(consume)) }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.block.extend_from_slice(bytes);
        if self.block.len() < CHUNK {
            return;
        }
        self.state = match std::mem::replace(&mut self.state, State::Failed) {
            State::Waiting(consume) => {
                let (sender, blocks) = sync_channel(BLOCKS_IN_FLIGHT);
                let (give_back, emptied) = sync_channel(BLOCKS_IN_FLIGHT);
                let work =
                    move || consume(&mut Blocks { blocks, give_back, block: Cursor::default() });
                let thread = thread::Builder::new().spawn(work);
                thread.map_or(State::Failed, |thread| State::Running(sender, emptied, thread))
            }
            state => state,
        };
        self.send();
    }

    /// A reader that gives what `input` does, and pushes it too.
    pub fn copying<R: Read>(&mut self, input: R) -> Copying<'_, T, R> {
        Copying { feed: self, input }
    }

    fn send(&mut self) {
        let block = std::mem::take(&mut self.block);
        if let State::Running(sender, emptied, _) = &self.state {
            // A function that has returned wants no more.
            let _ = sender.send(block);
            // A fresh block would cost a page fault for every 4 KiB.
            self.block = emptied.try_recv().unwrap_or_default();
            self.block.clear();
        }
    }

    /// What the function returns, now that its input ends.
    pub fn finish(mut self) -> io::Result<T> {
        if let State::Waiting(consume) = self.state {
            return Ok(consume(&mut &self.block[..]));
        }
        self.send();
        let State::Running(sender, _, thread) = self.state else {
            return Err(io::Error::other("cannot start a thread"));
        };
        drop(sender);
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

pub struct Copying<'a, T, R> {
    feed: &'a mut Feed<T>,
    input: R,
}

impl<T: Send + 'static, R: Read> Read for Copying<'_, T, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.feed.push(&buffer[..length]);
        Ok(length)
    }
}

struct Blocks {
    blocks: Receiver<Vec<u8>>,
    give_back: SyncSender<Vec<u8>>,
    block: Cursor<Vec<u8>>,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            let Ok(block) = self.blocks.recv() else { return Ok(0) };
            let emptied = std::mem::replace(&mut self.block, Cursor::new(block));
            let _ = self.give_back.try_send(emptied.into_inner());
        }
        self.block.read(buffer)
    }
}
