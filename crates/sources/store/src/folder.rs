//! The folder itself: where it is, that it is private, and its limits.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bounded_base::Sort;

const MOST_BYTES: u64 = 1 << 30;
const MOST_AGE: Duration = Duration::from_secs(7 * 24 * 3600);
const ID_LENGTH: usize = 8;
pub(crate) const LOG: &str = "log";
pub(crate) const RUN: &str = "run";
pub(crate) const STOP: &str = "stop";

/// The checked folder.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

/// The files of one id, taken together.
struct Entry {
    bytes: u64,
    modified: SystemTime,
}

impl Store {
    /// Opens `BOUNDED_STATE_DIR`, or this user's folder in the temp directory, making it if need be.
    pub fn open() -> io::Result<Self> {
        let own_name = format!("bounded-{}", rustix::process::geteuid().as_raw());
        // A relative path would put a store in each folder that a tool is called from.
        let variable =
            |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let temp = || variable("TMPDIR").unwrap_or("/tmp".into());
        let folder = variable("BOUNDED_STATE_DIR").unwrap_or_else(|| temp().join(&own_name));
        // With a slash at its end, a path would follow the link that we mean to refuse.
        let mut folder: PathBuf = folder.components().collect();
        let located = |folder: &Path, error: io::Error| {
            io::Error::other(format!("{}: {}", folder.display(), bounded_base::cause(&error)))
        };
        // A folder that has other uses keeps its permissions, and we take a private one inside.
        if !make_private(&folder).map_err(|error| located(&folder, error))? {
            folder.push(own_name);
            let private = make_private(&folder).map_err(|error| located(&folder, error))?;
            if !private {
                return Err(located(&folder, io::Error::other("others can read it")));
            }
        }
        Ok(Self { folder })
    }

    pub(crate) fn new_id() -> String {
        format!("{:0ID_LENGTH$x}", RandomState::new().hash_one(std::process::id()) as u32)
    }

    pub(crate) fn is_id(text: &str) -> bool {
        text.len() == ID_LENGTH
            && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    }

    pub(crate) fn path(&self, id: &str, kind: &str) -> PathBuf {
        self.folder.join(format!("{id}.{kind}"))
    }

    /// Where the log with this id is, unless it has been pruned.
    pub fn log_path(&self, id: &str) -> Option<PathBuf> {
        Self::is_id(id).then(|| self.path(id, LOG)).filter(|path| path.exists())
    }

    /// A file for what does not fit in memory. It has no name, so it goes when it is closed.
    pub fn unnamed_file(&self) -> io::Result<File> {
        let id = Self::new_id();
        let file = self.create(&id, LOG)?;
        fs::remove_file(self.path(&id, LOG))?;
        Ok(file)
    }

    /// Makes a file of an entry, and keeps the entry live for as long as the file is open.
    pub(crate) fn create(&self, id: &str, kind: &str) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).append(kind == RUN).create_new(true).mode(0o600);
        let file = options.open(self.path(id, kind))?;
        file.lock()?;
        Ok(file)
    }

    pub(crate) fn is_live(&self, id: &str) -> bool {
        let locked =
            |file: File| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        [RUN, LOG].iter().any(|kind| File::open(self.path(id, kind)).is_ok_and(locked))
    }

    pub(crate) fn remove(&self, id: &str) {
        for kind in [RUN, LOG, STOP] {
            let _ = fs::remove_file(self.path(id, kind));
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = String> {
        self.entries().into_keys()
    }

    fn entries(&self) -> BTreeMap<String, Entry> {
        let mut entries = BTreeMap::new();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let (Some(id), Ok(stat)) = (id_of(&file), file.metadata()) else { continue };
            let modified = stat.modified().unwrap_or(SystemTime::UNIX_EPOCH);
            let entry = entries.entry(id).or_insert(Entry { bytes: 0, modified });
            entry.bytes += stat.len();
            entry.modified = entry.modified.max(modified);
        }
        entries
    }

    /// Prunes what is too old, and the oldest of the rest until `needed` more bytes fit. Returns how
    /// many the caller may write, each live log keeping `reserve` bytes for its tail.
    pub(crate) fn make_room(&self, needed: u64, reserve: u64) -> u64 {
        /// An entry this fresh may be growing, or so new that its writer has yet to lock it.
        const RECENT: Duration = Duration::from_secs(5);
        let mut entries: Vec<_> = self.entries().into_iter().collect();
        entries.order_by_key(|(_, entry)| entry.modified);
        let age = |entry: &Entry| entry.modified.elapsed().unwrap_or_default();
        let growing = entries.iter().filter(|(id, entry)| age(entry) < RECENT && self.is_live(id));
        let writers = (growing.count() as u64).max(1);
        let mut used =
            entries.iter().map(|(_, entry)| entry.bytes).sum::<u64>() + writers * reserve;
        // Every writer may be asking at this moment, and each has an earlier grant to use up.
        let shares = 2 * writers;
        for (id, entry) in &entries {
            let crowded = used + needed * shares > MOST_BYTES && entry.bytes > 0;
            if (crowded || age(entry) > MOST_AGE) && !self.is_live(id) {
                self.remove(id);
                used -= entry.bytes;
            }
        }
        MOST_BYTES.saturating_sub(used) / shares
    }
}

/// The id of a file that is ours. Nothing else in the folder is ever touched.
fn id_of(file: &fs::DirEntry) -> Option<String> {
    let name = file.file_name().into_string().ok()?;
    let (id, kind) = name.split_once('.')?;
    (Store::is_id(id) && [LOG, RUN, STOP].contains(&kind)).then(|| id.to_owned())
}

/// Makes `folder` this user's alone. False if it is shared and holds what is not ours.
fn make_private(folder: &Path) -> io::Result<bool> {
    const STICKY: u32 = 0o1000;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let stat = fs::symlink_metadata(folder)?;
    if !stat.is_dir() {
        return Err(io::Error::other("is a link, which the store does not follow"));
    }
    // Whoever owns a sticky folder can still swap what is in it, so only root's or ours will do.
    let is_ours = stat.uid() == rustix::process::geteuid().as_raw();
    if stat.mode() & STICKY != 0 && (is_ours || stat.uid() == 0) {
        return Ok(false);
    }
    if !is_ours {
        return Err(io::Error::other("belongs to another user"));
    }
    if stat.mode() & 0o077 == 0 {
        return Ok(true);
    }
    let ours = |file: fs::DirEntry| {
        id_of(&file).is_some()
            && file.metadata().is_ok_and(|it| it.is_file() && it.uid() == stat.uid())
    };
    let only_ours = fs::read_dir(folder)?.flatten().all(ours);
    if only_ours {
        fs::set_permissions(folder, Permissions::from_mode(stat.mode() & 0o700))?;
    }
    Ok(only_ours)
}
