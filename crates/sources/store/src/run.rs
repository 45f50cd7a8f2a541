//! The record of a run of brun, by which other calls find it.
//!
//! `ID.run` is JSON Lines. Each line is a [`Record`] with only the keys that it sets, and later
//! lines win. Appending lets the run and the calls that attach to it write without a lock.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::folder::{RUN, STOP, Store};

/// The version of the format of `ID.run`.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    pub format: Option<u32>,
    /// As a shell would take it.
    pub command: Option<String>,
    /// Milliseconds since the Unix epoch.
    pub started_ms: Option<u64>,
    pub log: Option<PathBuf>,
    /// Where the log's gap starts, once it has one, in bytes and in newlines.
    pub gap: Option<(u64, u64)>,
    /// How much of the log earlier calls have reported on, in bytes and in newlines.
    pub shown: Option<(u64, u64)>,
    /// A call has reported on the run's end, and so on the log's final tail.
    pub end_shown: Option<bool>,
    pub ending: Option<Ending>,
    /// Some of the record could not be read.
    #[serde(skip)]
    pub damaged: bool,
}

impl Record {
    /// Whether a later version wrote it, so that its keys may mean something else.
    pub fn is_too_new(&self) -> bool {
        self.format.is_some_and(|format| format > FORMAT)
    }
}

/// How a command ended.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Ending {
    /// Its exit code, or 128 plus the signal that ended it.
    pub code: u8,
    pub signal: Option<i32>,
    pub timed_out: bool,
    /// It was ended by `--stop`, or because brun was killed.
    pub killed: bool,
    pub duration_ms: u64,
    /// The part of a shell line's last pipeline that `code` comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
}

/// One command of a pipeline.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Stage {
    /// Counted from 1.
    pub number: usize,
    pub of: usize,
    pub command: String,
}

/// A stored run.
pub struct Run {
    store: Store,
    pub id: String,
    /// The record, which stays readable here after the run has removed it. The run's own process
    /// holds a lock on it, which says that the run is live.
    file: File,
}

impl Run {
    /// Registers a run of this process.
    pub fn create(id: &str, record: Record) -> io::Result<Self> {
        crate::log::survive_file_size_limit();
        let store = Store::open()?;
        let file = store.create(id, RUN)?;
        let run = Self { store, id: id.to_owned(), file };
        run.update(&Record { format: Some(FORMAT), ..record }).inspect_err(|_| run.remove())?;
        Ok(run)
    }

    pub fn find(store: &Store, id: &str) -> Option<Self> {
        let path = Some(store.path(id, RUN)).filter(|path| Store::is_id(id) && path.is_file())?;
        Some(Self { store: store.clone(), id: id.to_owned(), file: File::open(path).ok()? })
    }

    pub fn all(store: &Store) -> impl Iterator<Item = Self> {
        store.ids().filter_map(|id| Self::find(store, &id))
    }

    pub fn update(&self, change: &Record) -> io::Result<()> {
        let mut keys: Map<String, Value> = serde_json::from_value(serde_json::to_value(change)?)?;
        keys.retain(|_, value| !value.is_null());
        let mut file =
            File::options().read(true).append(true).open(self.store.path(&self.id, RUN))?;
        // A write that a full disk has cut short must not take the next line with it.
        let mut last = [b'\n'];
        file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
        let start = if last == [b'\n'] { "" } else { "\n" };
        file.write_all(format!("{start}{}\n", Value::from(keys)).as_bytes())
    }

    pub fn record(&self) -> Record {
        let (mut file, mut text) = (&self.file, Vec::new());
        let _ = file.rewind().and_then(|()| file.read_to_end(&mut text));
        let lines = text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        let changes: Vec<_> = lines.map(serde_json::from_slice::<Map<_, _>>).collect();
        let is_torn = changes.iter().any(Result::is_err);
        let keys: Map<_, _> = changes.into_iter().flatten().flatten().collect();
        let format = keys.get("format").and_then(|format| format.as_u64()?.try_into().ok());
        let unreadable = Record { format, damaged: true, ..Record::default() };
        let mut record = serde_json::from_value(keys.into()).unwrap_or(unreadable);
        record.damaged |= is_torn || format.is_none();
        if record.damaged && record.log.is_none() {
            record.log = self.store.log_path(&self.id);
        }
        record
    }

    /// Whether the run's own process is still there.
    pub fn is_live(&self) -> bool {
        self.store.is_live(&self.id)
    }

    /// Asks the run to end its command. Only it knows which processes those are.
    pub fn request_stop(&self) -> io::Result<()> {
        let mut options = File::options();
        options.write(true).create(true).truncate(true).mode(0o600);
        options.open(self.store.path(&self.id, STOP)).map(drop)
    }

    pub fn stop_requested(&self) -> bool {
        self.store.path(&self.id, STOP).exists()
    }

    pub fn remove(&self) {
        self.store.remove(&self.id);
    }
}
