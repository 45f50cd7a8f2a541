//! Collects text from a pipe or an archive, which has no file to be mapped from.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use bounded_input::Region;
use bounded_store::Store;
use bytes::Bytes;

use super::mapping::load;

const MOST_HELD: usize = 8 << 20;
/// Input that never ends must not fill the disk.
const MOST_SPOOLED: u64 = 2 << 30;

pub(crate) fn unnamed_file() -> io::Result<Arc<File>> {
    Store::open()?.unnamed_file().map(Arc::new)
}

#[derive(Default)]
pub(crate) struct Spool {
    held: Vec<u8>,
    /// Takes over from `held`. Where no file can be made, memory has to do.
    file: Option<Arc<File>>,
    pub len: u64,
}

impl Spool {
    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.len > MOST_SPOOLED {
            return Err(io::Error::other(
                "over 2 GiB would have to be held in one piece; search it as a plain file",
            ));
        }
        if (self.held.len()..self.held.len() + bytes.len()).contains(&MOST_HELD)
            && self.file.is_none()
            && let Ok(file) = unnamed_file()
        {
            (&*file).write_all(&self.held)?;
            (self.file, self.held) = (Some(file), Vec::new());
        }
        match &self.file {
            Some(file) => (&**file).write_all(bytes)?,
            None => {
                self.held.try_reserve(bytes.len())?;
                self.held.extend_from_slice(bytes);
            }
        }
        self.len += bytes.len() as u64;
        Ok(())
    }

    pub fn finish(self) -> io::Result<Bytes> {
        match self.file {
            Some(file) => load(&Region { file, base: 0, len: self.len }),
            None => Ok(self.held.into()),
        }
    }
}
