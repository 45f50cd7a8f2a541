//! Whether our tools would see the same files and bytes as the real programs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use bounded_input::BINARY_PROBE;
use bounded_walk::VERSION_CONTROL;

pub fn roots(operands: &[OsString]) -> Vec<&Path> {
    let implied = operands.is_empty().then_some(Path::new("."));
    operands.iter().map(Path::new).chain(implied).collect()
}

/// Whether looking into `path` first is harmless. Stdin, devices and FIFOs give their bytes once,
/// and so do some files of the kernel, which claim to be empty.
pub fn is_ordinary(path: &Path) -> bool {
    path != "-"
        && !path.starts_with("/dev")
        && path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// The bytes by which our tools tell binary, compressed and encoded files.
pub fn start(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::with_capacity(BINARY_PROBE);
    File::open(path).ok()?.take(BINARY_PROBE as u64).read_to_end(&mut start).ok()?;
    Some(start)
}

/// `bytes` as text, without a character that their end cuts, if we would read them unchanged.
/// No compressed file passes, as its first bytes are not UTF-8.
pub fn text(bytes: &[u8]) -> Option<&str> {
    let text = match str::from_utf8(bytes) {
        Err(cut) if cut.error_len().is_none() => str::from_utf8(&bytes[..cut.valid_up_to()]),
        other => other,
    };
    text.ok().filter(|text| !text.contains('\0') && !text.starts_with('\u{feff}'))
}

/// Whether the whole file is [`text`], and each piece of it `passes`.
pub fn whole_text(path: &Path, passes: impl Fn(&str) -> bool) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut piece = Vec::new();
    loop {
        match (&file).take(1 << 16).read_to_end(&mut piece) {
            Ok(0) => return piece.is_empty(),
            Ok(_) if let Some(text) = text(&piece).filter(|text| passes(text)) => {
                piece.drain(..text.len());
            }
            _ => return false,
        }
    }
}

/// Whether `root` holds no version-control internals, and each file in it `passes`.
pub fn whole_tree(root: &Path, skipped: &[&OsStr], passes: &dyn Fn(&Path) -> bool) -> bool {
    fs::read_dir(root).is_ok_and(|mut entries| {
        entries.all(|entry| {
            let Ok(entry) = entry else { return false };
            let (name, path) = (entry.file_name(), entry.path());
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && skipped.contains(&&*name) => true,
                _ if VERSION_CONTROL.contains(&name.as_encoded_bytes()) => false,
                Ok(kind) if kind.is_dir() => whole_tree(&path, skipped, passes),
                Ok(kind) => !kind.is_file() || !is_ordinary(&path) || passes(&path),
                Err(_) => false,
            }
        })
    })
}
