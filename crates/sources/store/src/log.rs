//! One log: held in memory until it is needed, then a file of bounded size.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use bounded_base::cause;

use crate::folder::{LOG, Store};

/// Output that is shown whole never reaches the disk, so this much waits in memory.
const MOST_HELD: usize = 1 << 20;
/// The end of a log that outgrew its room.
const TAIL: usize = 2 << 20;
const MARKER_ROOM: u64 = 256;
/// Room is asked of the store in steps between these sizes.
const LEAST_GRANT: u64 = 2 << 20;
const MOST_GRANT: u64 = 32 << 20;

/// Where a log goes.
#[derive(Clone, Debug)]
pub enum Target {
    Store,
    Path(PathBuf),
    /// `--no-log`.
    Nowhere,
}

impl Target {
    pub fn store_unless(no_log: bool) -> Self {
        if no_log { Self::Nowhere } else { Self::Store }
    }
}

/// The part of the output that a log lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// Up to here the log is the output.
    pub offset: u64,
    pub first_line: u64,
    pub last_line: u64,
    pub bytes: u64,
}

impl Gap {
    /// What stands in the log in its place.
    fn marker(self) -> String {
        let Self { first_line, last_line, bytes, .. } = self;
        format!(
            "\n--- gap in this log: lines {first_line}-{last_line} ({bytes} bytes) were omitted ---\n"
        )
    }

    /// Where in the log the output's byte at `offset` is, if it is there.
    pub fn locate(self, offset: u64) -> Option<u64> {
        let after = || {
            Some(
                offset.checked_sub(self.offset + self.bytes)?
                    + self.offset
                    + self.marker().len() as u64,
            )
        };
        if offset < self.offset { Some(offset) } else { after() }
    }

    pub fn note(self) -> String {
        format!(
            "the log is full and lacks lines {}-{}; it keeps the head and the tail",
            self.first_line, self.last_line
        )
    }
}

pub struct Log {
    id: String,
    target: Target,
    state: State,
}

enum State {
    Held(Vec<u8>),
    Open(Box<OpenLog>),
    /// Why there is no log.
    Lost(String),
}

struct OpenLog {
    file: File,
    path: PathBuf,
    store: Option<Store>,
    head_bytes: u64,
    head_newlines: u64,
    /// How long the head may grow before the store is asked again.
    granted: u64,
    has_spare_blocks: bool,
    /// Set once the head is complete.
    tail: Option<Tail>,
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    dropped_bytes: u64,
    dropped_newlines: u64,
    unwritten: bool,
}

impl Log {
    /// The size of a log's file at most.
    const MOST_BYTES: u64 = 256 << 20;
    /// Output up to this size is kept without a gap, if the store has room.
    pub const CAPACITY: u64 = Self::MOST_BYTES - MARKER_ROOM;

    pub fn new(target: Target) -> Self {
        let state = match target {
            Target::Nowhere => State::Lost("--no-log".into()),
            _ => State::Held(Vec::new()),
        };
        Self { id: Store::new_id(), target, state }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if matches!(&self.state, State::Held(held) if held.len() + bytes.len() > MOST_HELD) {
            self.open();
        }
        match &mut self.state {
            State::Held(held) => held.extend_from_slice(bytes),
            State::Open(log) => {
                let written = log.write(bytes);
                self.lose_on(written);
            }
            State::Lost(_) => {}
        }
    }

    /// Brings the file up to date and returns its path, or else says that there is none, and why.
    pub fn save(&mut self) -> Result<&Path, String> {
        self.open();
        if let State::Open(log) = &mut self.state {
            let written = log.write_tail().and_then(|()| log.free_spare_blocks());
            let written = written.and_then(|()| log.check_still_there());
            self.lose_on(written);
        }
        match &self.state {
            State::Open(log) => Ok(&log.path),
            State::Lost(why) => Err(format!("no log was saved ({why})")),
            State::Held(_) => unreachable!("the log was opened"),
        }
    }

    /// Saves what came from a pipe for the hints of a cut page, and tells `note` what they cannot reach.
    pub fn save_for_hints(&mut self, mut note: impl FnMut(String)) -> Option<PathBuf> {
        let path = self.save().map(PathBuf::from);
        self.gap().map(Gap::note).into_iter().for_each(&mut note);
        path.map_err(|why| note(format!("{why}, so the rest needs a new run with --no-limit"))).ok()
    }

    /// Known as of the last [`Self::save`].
    pub fn gap(&self) -> Option<Gap> {
        let State::Open(log) = &self.state else { return None };
        log.gap()
    }

    /// Deletes the log from the store. One at the user's own path stays.
    pub fn discard(&mut self) {
        self.lose_on(Err(io::Error::other("it was not needed")));
    }

    fn lose_on(&mut self, outcome: io::Result<()>) {
        let Err(error) = outcome else { return };
        if let State::Open(log) = &self.state
            && log.store.is_some()
        {
            let _ = std::fs::remove_file(&log.path);
        }
        self.state = State::Lost(cause(&error));
    }

    fn open(&mut self) {
        let State::Held(held) = &mut self.state else { return };
        let held = std::mem::take(held);
        let opened = OpenLog::create(&self.id, &self.target)
            .map(|log| self.state = State::Open(Box::new(log)));
        self.lose_on(opened);
        self.write(&held);
    }
}

impl OpenLog {
    fn create(id: &str, target: &Target) -> io::Result<Self> {
        survive_file_size_limit();
        let (file, path, store) = if let Target::Path(path) = target {
            let mut options = File::options();
            options
                .write(true)
                .create(true)
                .truncate(true)
                .mode(0o600)
                .custom_flags(libc::O_NONBLOCK);
            let located =
                |error| io::Error::other(format!("{}: {}", path.display(), cause(&error)));
            let file = options.open(path).map_err(located)?;
            if !file.metadata()?.is_file() {
                return Err(located(io::Error::other("not a regular file")));
            }
            (file, std::path::absolute(path)?, None)
        } else {
            let store = Store::open()?;
            (store.create(id, LOG)?, store.path(id, LOG), Some(store))
        };
        let (head_bytes, head_newlines, granted, has_spare_blocks, tail) = Default::default();
        Ok(Self { file, path, store, head_bytes, head_newlines, granted, has_spare_blocks, tail })
    }

    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() && self.tail.is_none() {
            if self.head_bytes == self.granted {
                self.ask_for_room();
            }
            let (now, later) =
                bytes.split_at(bytes.len().min((self.granted - self.head_bytes) as usize));
            self.file.write_all_at(now, self.head_bytes)?;
            self.head_bytes += now.len() as u64;
            self.head_newlines += bytecount::count(now, b'\n') as u64;
            bytes = later;
        }
        if let Some(tail) = &mut self.tail
            && !bytes.is_empty()
        {
            tail.bytes.extend_from_slice(bytes);
            tail.unwritten = true;
            if tail.bytes.len() > 3 * TAIL {
                tail.trim();
            }
        }
        Ok(())
    }

    fn ask_for_room(&mut self) {
        let left = Log::CAPACITY - TAIL as u64 - self.head_bytes;
        let wanted = self.head_bytes.clamp(LEAST_GRANT, MOST_GRANT).min(left);
        // Older logs are pruned only for the least step; a larger one is taken where there is room.
        let free = self.store.as_ref().map(|store| store.make_room(LEAST_GRANT, TAIL as u64));
        let grant = wanted.min(free.unwrap_or(wanted));
        if grant == 0 || grant < wanted.min(LEAST_GRANT / 2) {
            self.tail = Some(Tail::default());
        } else {
            self.granted += grant;
            #[cfg(target_os = "linux")]
            if grant > LEAST_GRANT {
                // Writing into blocks that are set aside takes a third less time on ext4.
                let flags = rustix::fs::FallocateFlags::KEEP_SIZE;
                self.has_spare_blocks |=
                    rustix::fs::fallocate(&self.file, flags, self.head_bytes, grant).is_ok();
            }
        }
    }

    /// Setting a file's length to what it is frees the blocks that lie beyond it.
    fn free_spare_blocks(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.has_spare_blocks) {
            self.file.set_len(self.file.metadata()?.len())?;
        }
        Ok(())
    }

    /// The command may have removed it, as `make clean` would.
    fn check_still_there(&self) -> io::Result<()> {
        match self.file.metadata()?.nlink() {
            0 => Err(io::Error::other(format!("{} was deleted", self.path.display()))),
            _ => Ok(()),
        }
    }

    fn gap(&self) -> Option<Gap> {
        let tail = self.tail.as_ref().filter(|tail| tail.dropped_bytes > 0)?;
        Some(Gap {
            offset: self.head_bytes,
            first_line: self.head_newlines + 1,
            last_line: self.head_newlines + tail.dropped_newlines.max(1),
            bytes: tail.dropped_bytes,
        })
    }

    /// Replaces whatever follows the head by the latest tail.
    fn write_tail(&mut self) -> io::Result<()> {
        let Some(tail) = self.tail.as_mut().filter(|tail| tail.unwritten) else { return Ok(()) };
        tail.unwritten = false;
        tail.trim();
        let marker = self.gap().map(Gap::marker).unwrap_or_default();
        let ending =
            [marker.as_bytes(), self.tail.as_ref().map_or(&[], |tail| &tail.bytes)].concat();
        self.file.write_all_at(&ending, self.head_bytes)?;
        self.file.set_len(self.head_bytes + ending.len() as u64)
    }
}

impl Tail {
    /// Drops all but the last [`TAIL`] bytes, which start with a line if they can.
    fn trim(&mut self) {
        let Some(excess) = self.bytes.len().checked_sub(TAIL + 1) else { return };
        let line_end = memchr::memchr(b'\n', &self.bytes[excess..excess + TAIL / 2]);
        let dropped = excess + 1 + line_end.unwrap_or(0);
        self.dropped_bytes += dropped as u64;
        self.dropped_newlines += bytecount::count(&self.bytes[..dropped], b'\n') as u64;
        self.bytes.drain(..dropped);
    }
}

/// Under `ulimit -f`, a write past the limit must fail instead of killing us. A handler, unlike
/// ignoring the signal, is not inherited by the command that brun runs.
pub(crate) fn survive_file_size_limit() {
    extern "C" fn carry_on(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
}
