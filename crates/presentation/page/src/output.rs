//! What a page writes into.

use std::io;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

/// Where the two streams lead.
#[derive(Clone, Copy, Debug, Default)]
pub struct Destination {
    /// Whoever reads stdout sees stderr too.
    pub merged: bool,
    /// stdout is a regular file of its own, so someone means to keep it as data.
    pub redirected: bool,
    pub terminal: bool,
    /// stdout is a terminal whose user wants colour.
    pub color: bool,
}

/// A pair of streams: those of the process, or buffers in a test.
pub trait Output: Send + Sync {
    fn destination(&self) -> Destination;

    fn is_terminal(&self, stream: Stream) -> bool;

    /// How wide the stream is, if it is a terminal that says so.
    fn columns(&self, _: Stream) -> Option<usize> {
        None
    }

    /// Writes all of `bytes`, unbuffered.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// A second handle on the same streams, for another thread.
    fn twin(&self) -> Box<dyn Output>;

    /// Sets what to write before giving up, should work be stuck past its time limit.
    fn set_last_words(&mut self, words: Option<LastWords>);
}

pub struct LastWords {
    pub limit: Duration,
    pub stream: Stream,
    pub bytes: Vec<u8>,
}
