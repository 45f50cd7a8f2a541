//! The record of a run of brun, by which other calls find it.
//!
//! `ID.run` is JSON Lines. Each line is a [`Record`] with only the keys that it sets, and later
//! lines win. Appending lets the run and the calls that attach to it write without a lock.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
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
    /// Where the log's gap starts, once it has one.
    pub gap_offset: Option<u64>,
    /// How much of the log earlier calls have reported on, in bytes and in newlines.
    pub shown: Option<(u64, u64)>,
    pub ending: Option<Ending>,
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
}

/// A stored run.
pub struct Run {
    store: Store,
    pub id: String,
    /// Held by the run's own process; its lock says that the run is live.
    _lock: Option<File>,
}

impl Run {
    /// Registers a run of this process.
    pub fn create(id: &str, record: Record) -> io::Result<Self> {
        crate::log::survive_file_size_limit();
        let store = Store::open()?;
        let lock = store.create(id, RUN)?;
        let run = Self { store, id: id.to_owned(), _lock: Some(lock) };
        run.update(&Record { format: Some(FORMAT), ..record }).inspect_err(|_| run.remove())?;
        Ok(run)
    }

    pub fn find(store: &Store, id: &str) -> Option<Self> {
        let stored = Store::is_id(id) && store.path(id, RUN).is_file();
        stored.then(|| Self { store: store.clone(), id: id.to_owned(), _lock: None })
    }

    pub fn all(store: &Store) -> Vec<Self> {
        store.ids().filter_map(|id| Self::find(store, &id)).collect()
    }

    pub fn update(&self, change: &Record) -> io::Result<()> {
        let mut keys: Map<String, Value> = serde_json::from_value(serde_json::to_value(change)?)?;
        keys.retain(|_, value| !value.is_null());
        let mut file = File::options().append(true).open(self.store.path(&self.id, RUN))?;
        file.write_all(format!("{}\n", Value::from(keys)).as_bytes())
    }

    pub fn record(&self) -> Record {
        let text = std::fs::read(self.store.path(&self.id, RUN)).unwrap_or_default();
        let lines = text.split(|&byte| byte == b'\n');
        let changes = lines.filter_map(|line| serde_json::from_slice::<Map<_, _>>(line).ok());
        serde_json::from_value(Value::Object(changes.flatten().collect())).unwrap_or_default()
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
