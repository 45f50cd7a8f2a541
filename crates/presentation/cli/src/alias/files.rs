//! Whether our tools would see the same files and bytes as the real programs.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_base::Deadline;
use bounded_input::BINARY_PROBE;
use bounded_parallel::{Job, Step, Steps};
use bounded_walk::{
    Batch, Entry, FileKind, Filter, NameRule, Progress, Root, Scope, Visitor, Walker,
};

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
            Ok(_) => {
                let Some(text) = text(&piece).filter(|text| passes(text)) else { return false };
                piece.drain(..text.len());
            }
            Err(_) => return false,
        }
    }
}

/// Whether `root` holds no version-control internals, and each file in it `passes`. Folders whose
/// names are `skipped` are left out.
pub fn whole_tree(
    root: &Path,
    skipped: &[&OsStr],
    passes: &(dyn Fn(&Path) -> bool + Sync),
) -> bool {
    let rule = |name: &&OsStr| (NameRule::ExcludeFolder, name.to_string_lossy().into_owned());
    let Ok(filter) = Filter::default().names(&skipped.iter().map(rule).collect::<Vec<_>>()) else {
        return false;
    };
    let walker =
        Walker { roots: vec![Root::named(root)], filter, no_ignore: true, ..Walker::default() };
    let mut same = true;
    walker.run(&TreeCheck(passes), None, Deadline::default(), |passed| {
        same = passed;
        if same { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    same
}

/// Says of each folder, and of each batch of files, whether it passed.
struct TreeCheck<'a>(&'a (dyn Fn(&Path) -> bool + Sync));

impl Job for TreeCheck<'_> {
    type Task = Infallible;
    type Output = bool;
    type Scratch = ();

    fn scratch(&self) {}

    fn work(&self, (): &mut (), task: Infallible, _: &mut Steps<Self>) {
        match task {}
    }
}

impl Visitor for TreeCheck<'_> {
    fn batch_size(&self) -> Option<usize> {
        Some(24)
    }

    fn named(&self, (): &mut (), _: usize, steps: &mut Steps<Self>) {
        steps.push(Step::Output(false));
    }

    fn entries(&self, (): &mut (), batch: &Batch, steps: &mut Steps<Self>) {
        let is_read =
            |entry: &&Entry| entry.kind == FileKind::File && matches!(entry.scope, Scope::In);
        let passed = batch.entries().iter().filter(is_read).all(|entry| {
            let path = batch.listing.path(entry);
            let path = Path::new(OsStr::from_bytes(&path));
            !is_ordinary(path) || self.0(path)
        });
        steps.push(Step::Output(passed));
    }

    fn progress(&self, progress: Progress<'_>) -> bool {
        let is_internal = |entry: &Entry| matches!(entry.scope, Scope::VersionControl);
        matches!(progress, Progress::Entered { folder, .. } if !folder.entries().iter().any(is_internal))
    }
}
