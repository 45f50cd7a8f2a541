//! What a folder holds, in numbers.

use std::cmp::Reverse;

use bounded_walk::{Entry, FileKind, Scope};

/// Extensions that first appear after this many others are not told apart.
const MOST_EXTENSIONS: usize = 256;

/// The bytes of an extension as one number, or 0 for a name with none.
pub(crate) fn extension(name: &[u8]) -> u64 {
    let length = name
        .iter()
        .rev()
        .take(9)
        .position(|&byte| byte == b'.')
        .filter(|&length| length + 1 < name.len());
    let letters = &name[name.len() - length.unwrap_or(0)..];
    // A number at the end of a name is a version or a counter.
    if letters.iter().all(u8::is_ascii_digit) {
        0
    } else {
        letters.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    pub files: u64,
    pub folders: u64,
    /// Counted only with `-l`.
    pub bytes: u64,
    /// Sorted by extension.
    extensions: Vec<(u64, u64)>,
}

impl Census {
    pub fn count(&mut self, entry: &Entry, name: &[u8], size: u64) {
        match (&entry.scope, entry.kind) {
            (Scope::In, FileKind::Folder) => self.folders += 1,
            (Scope::In, _) => self.count_file(name, size),
            _ => {}
        }
    }

    pub fn count_file(&mut self, name: &[u8], size: u64) {
        self.files += 1;
        self.bytes += size;
        self.tally(extension(name), 1);
    }

    fn tally(&mut self, extension: u64, count: u64) {
        match self.extensions.binary_search_by_key(&extension, |known| known.0) {
            Ok(at) => self.extensions[at].1 += count,
            Err(at) if self.extensions.len() < MOST_EXTENSIONS => {
                self.extensions.insert(at, (extension, count))
            }
            Err(_) => {}
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.files += other.files;
        self.folders += other.folders;
        self.bytes += other.bytes;
        other.extensions.iter().for_each(|&(extension, count)| self.tally(extension, count));
    }

    pub fn files_with(&self, extension: u64) -> u64 {
        self.extensions
            .binary_search_by_key(&extension, |known| known.0)
            .map_or(1, |at| self.extensions[at].1)
    }

    /// The commonest extensions that each cover at least one file in `one_in`.
    pub fn main_extensions(&self, most: usize, one_in: u64) -> Vec<(String, u64)> {
        let mut common: Vec<_> = self
            .extensions
            .iter()
            .filter(|(extension, count)| *extension != 0 && count * one_in >= self.files)
            .collect();
        common.sort_by_key(|(_, count)| Reverse(*count));
        let spelled = |packed: u64| {
            bounded_base::escape::line(&packed.to_be_bytes()[packed.leading_zeros() as usize / 8..])
        };
        common
            .into_iter()
            .take(most)
            .map(|&(extension, count)| (format!(".{}", spelled(extension)), count))
            .collect()
    }
}
