//! `--require`, beyond what the walk can tell.

use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_base::{Error, Exit, Result, escape};
use bounded_input::{Decoding, Input};
use bounded_walk::{FileKind, Walker};

use crate::query::Binary;

/// The walk must reach `path`, and the search must not then pass it by.
pub(crate) fn require(
    walker: &Walker,
    path: &Path,
    binary: Binary,
    decoding: Decoding,
) -> Result<()> {
    let input = || {
        let handle = bounded_input::open(path, decoding.deadline).ok()?;
        Decoding { decompress: true, ..decoding }.apply(handle).ok()
    };
    let unpacks = decoding.decompress || walker.roots.iter().any(|root| root.path == path);
    let why = match walker.require(path)? {
        Some(FileKind::File)
            if std::fs::File::open(path).and_then(|mut file| file.read(&mut [0])).is_err() =>
        {
            "it cannot be read"
        }
        Some(FileKind::File) => match input() {
            Some(Input { decoded, .. }) if decoded.compression.is_some() && !unpacks => {
                "it is compressed; -z includes it"
            }
            Some(Input { binary: true, .. }) if binary != Binary::Text => {
                "it is binary; -a includes it"
            }
            _ => return Ok(()),
        },
        Some(FileKind::Link) => "it is a link; -R follows it",
        Some(FileKind::Special) => "it is a device, FIFO or socket",
        _ => return Ok(()),
    };
    let name = escape::name(path.as_os_str().as_bytes());
    Err(Error::with_exit(Exit::REFUSED, format!("--require {name}: {why}")))
}
