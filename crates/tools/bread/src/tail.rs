//! Keeps the last lines or rows of a stream, in fixed memory however many they are.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

/// Past this, a generation moves to a file that has no name, so nothing is left behind.
const MOST_IN_MEMORY: usize = 8 << 20;
/// Starting a generation costs more than keeping a few records too many.
const LEAST_BYTES: u64 = 256 << 10;

/// Records are kept in two generations. Once the newer holds enough by itself, the older is dropped.
pub(crate) struct TailBuffer {
    wanted: u64,
    older: Generation,
    newer: Generation,
}

struct Generation {
    file: BufWriter<SpooledTempFile>,
    start: Extent,
    end: Extent,
}

/// An amount of the stream.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    pub bytes: u64,
    pub records: u64,
}

impl Generation {
    fn starting_at(start: Extent) -> Self {
        let folder = Some(std::env::temp_dir()).filter(|folder| folder.is_absolute());
        let file = SpooledTempFile::new_in(MOST_IN_MEMORY, folder.unwrap_or("/tmp".into()));
        Self { file: BufWriter::with_capacity(64 << 10, file), start, end: start }
    }

    fn into_reader(self) -> io::Result<SpooledTempFile> {
        let mut file = self.file.into_inner().map_err(|error| unsaved(error.into_error()))?;
        file.rewind()?;
        Ok(file)
    }
}

impl TailBuffer {
    pub fn new(wanted: u64) -> Self {
        let [older, newer] = [Extent::default(); 2].map(Generation::starting_at);
        Self { wanted, older, newer }
    }

    /// Adds `bytes`, in which `records` records end. What is dropped is always whole pushes.
    pub fn push(&mut self, bytes: &[u8], records: u64) -> io::Result<()> {
        let Generation { start, end, .. } = self.newer;
        // One more than is wanted, since the first may have begun in the older generation.
        if end.records - start.records > self.wanted && end.bytes - start.bytes > LEAST_BYTES {
            self.older = std::mem::replace(&mut self.newer, Generation::starting_at(end));
        }
        self.newer.end =
            Extent { bytes: end.bytes + bytes.len() as u64, records: end.records + records };
        self.newer.file.write_all(bytes).map_err(unsaved)
    }

    /// All that was pushed.
    pub fn total(&self) -> Extent {
        self.newer.end
    }

    /// What is kept, which holds at least the wanted records, and how much came before it.
    pub fn into_reader(self) -> io::Result<(impl Read + Send + use<>, Extent)> {
        let start = self.older.start;
        let both = self.older.into_reader()?.chain(self.newer.into_reader()?);
        Ok((BufReader::with_capacity(64 << 10, both), start))
    }
}

fn unsaved(error: io::Error) -> io::Error {
    let cause = bounded_base::cause(&error);
    io::Error::other(format!("a tail this long needs a temporary file ({cause}); set TMPDIR"))
}
