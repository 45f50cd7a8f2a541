//! What the threads of a search hand to each other, and to the page.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bounded_base::{Error, cause};
use bounded_input::{Buffer, Decoded, Foreign, Region};
use bounded_parallel::Step;
use bounded_pattern::Doubt;
use bounded_walk::{Listing, Reason};
use bytes::Bytes;

use super::scan::{Hits, Reading};

/// A file that is being searched.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub path: Vec<u8>,
    pub root: usize,
    pub named: bool,
    pub stdin: bool,
    pub binary: AtomicBool,
    pub decoded: Decoded,
    pub contents: Contents,
    /// Nothing more is wanted from it.
    pub settled: AtomicBool,
}

/// A file's whole text, where lines around its matches may be shown.
#[derive(Debug, Default)]
pub(crate) enum Contents {
    /// It is not needed, or it passes by only once.
    #[default]
    Absent,
    Held(Bytes),
    InFile(Region),
}

pub(crate) type Stream = Buffer<Box<dyn Read + Send>>;

pub(crate) enum Task {
    /// The lines that start in this range.
    Chunks(Arc<Source>, Region, Range<u64>),
    Stream(Arc<Source>, Box<Stream>),
    Whole(Arc<Source>, Box<Reading>),
}

pub(crate) enum Event {
    /// A block of the source, which starts at this offset.
    Block(Arc<Source>, u64, Box<Hits>),
    End(Arc<Source>),
    /// Files that were searched whole and gave nothing.
    Passed {
        files: u64,
        bytes: u64,
    },
    Folder(Arc<Listing>),
    Skipped(Reason, Vec<u8>),
    /// A file in a format that we cannot unpack, and whether its raw bytes were searched.
    Foreign(Vec<u8>, Foreign, bool),
    Unreadable(Vec<u8>, io::Error),
    /// A named path that cannot be searched, or damage in the middle of a file.
    Failed(Option<Arc<Source>>, Error),
    Doubt(Doubt, Vec<u8>),
    /// The deadline passed before this path of this root was finished.
    OutOfTime(usize, Vec<u8>),
}

pub(crate) type Steps = Vec<Step<Task, Event>>;

impl Event {
    pub fn broken(source: &Arc<Source>, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::TimedOut {
            return Self::OutOfTime(source.root, source.path.clone());
        }
        Self::Failed(Some(source.clone()), Error::about(&source.path, cause(error)))
    }

    /// The memory that it holds while it waits its turn. An open file counts too, so that few wait.
    pub fn weight(&self) -> usize {
        match self {
            Self::Block(_, _, hits) => hits.text.len() + size_of_val(&hits.lines[..]),
            Self::End(source) => match &source.contents {
                Contents::Absent => 0,
                Contents::Held(text) => text.len(),
                Contents::InFile(_) => bounded_input::CHUNK,
            },
            _ => 0,
        }
    }
}
