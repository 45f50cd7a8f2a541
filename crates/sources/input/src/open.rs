//! From a path to something that can be read without waiting for ever.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_base::{Deadline, Error, Result, cause, escape};
use rustix::fs::{FileType, Mode, OFlags, Stat};

use crate::pipe::Pipe;

/// An open input, not yet decoded.
pub enum Handle {
    /// A regular file, from the given offset on.
    File(File, u64),
    Pipe(Pipe),
    /// Bytes that the caller has wrapped in something of its own.
    Reader(Box<dyn Read + Send>),
}

/// What stdin is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StdinKind {
    File,
    Pipe,
    Socket,
    /// A terminal, `/dev/null` or anything else that nobody set up as input.
    Other,
}

pub fn stdin_kind() -> StdinKind {
    match rustix::fs::fstat(rustix::stdio::stdin()).map(|stat| kind(&stat)) {
        Ok(FileType::RegularFile) => StdinKind::File,
        Ok(FileType::Fifo) => StdinKind::Pipe,
        Ok(FileType::Socket) => StdinKind::Socket,
        _ => StdinKind::Other,
    }
}

pub fn is_stdin(path: &Path) -> bool {
    matches!(path.as_os_str().as_bytes(), b"-" | b"/dev/stdin" | b"/dev/fd/0")
}

/// Whether `path` gives its bytes once, and in its own time: stdin, or a FIFO such as `<(cmd)`.
pub fn is_piped(path: &Path) -> bool {
    is_stdin(path) || rustix::fs::stat(path).is_ok_and(|stat| kind(&stat) == FileType::Fifo)
}

fn kind(stat: &Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

/// Opens a path that the user named, or stdin for `-`.
pub fn open(path: &Path, deadline: Deadline) -> Result<Handle> {
    let name = path.as_os_str().as_bytes();
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => missing(path),
        _ => Error::about(name, cause(&error)),
    };
    let stdin = is_stdin(path);
    // Opening a device can have effects of its own, so the kind is checked first.
    let stat =
        if stdin { rustix::fs::fstat(rustix::stdio::stdin()) } else { rustix::fs::stat(path) };
    let stat = stat.map_err(|errno| failed(errno.into()))?;
    let file = || -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        if stdin {
            Ok(rustix::stdio::stdin().try_clone_to_owned()?.into())
        } else {
            Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
        }
    };
    let is_null = || rustix::fs::stat("/dev/null").is_ok_and(|null| null.st_rdev == stat.st_rdev);
    match kind(&stat) {
        FileType::RegularFile => {
            let mut file = file().map_err(failed)?;
            let start = if stdin { file.stream_position().map_err(failed)? } else { 0 };
            Ok(Handle::File(file, start))
        }
        FileType::Fifo | FileType::Socket if stdin || kind(&stat) == FileType::Fifo => {
            // The pipe of `<(cmd)` has no name, and a command that is done has simply said nothing.
            let anonymous = stdin || name.starts_with(b"/dev/fd/") || name.starts_with(b"/proc/");
            let mut pipe = Pipe::new(file().map_err(failed)?, !anonymous, deadline);
            if anonymous || pipe.has_writer() {
                return Ok(Handle::Pipe(pipe));
            }
            Err(Error::about(name, "is a FIFO that nobody writes to; start its writer first"))
        }
        FileType::CharacterDevice if is_null() => Ok(Handle::Reader(Box::new(io::empty()))),
        FileType::Directory => {
            Err(Error::about(name, "is a directory; bls lists it and bsearch searches it"))
        }
        _ if stdin => {
            Err(Error::new("stdin is a terminal or a device; name a file, or pipe one in"))
        }
        _ => Err(Error::about(name, "is a device or a socket, which may never end; name a file")),
    }
}

/// A path that does not exist, with the likeliest one that does.
pub fn missing(path: &Path) -> Error {
    const MOST_NAMES: usize = 5000;
    let suggestion = || {
        let absent = path
            .ancestors()
            .take_while(|part| !part.as_os_str().is_empty() && !part.exists())
            .last()?;
        let folder = absent.parent()?;
        let entries = Path::new(".").join(folder).read_dir().ok()?.take(MOST_NAMES);
        let names: Vec<_> =
            entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        let wanted = absent.file_name()?.to_str()?;
        let meant = bounded_base::meant(wanted, names.iter().map(String::as_str))?;
        Some(escape::name(folder.join(meant).as_os_str().as_bytes()))
    };
    let advice =
        suggestion().map_or("check the path".into(), |near| format!("the nearest is {near}"));
    Error::about(path.as_os_str().as_bytes(), format!("No such file or directory; {advice}"))
}

impl Handle {
    /// The bytes as they are, from the start.
    pub fn into_reader(self) -> Box<dyn Read + Send> {
        match self {
            Self::File(file, _) => Box::new(file),
            Self::Pipe(pipe) => Box::new(pipe),
            Self::Reader(reader) => reader,
        }
    }
}
