//! stdout and stderr: what they lead to, and writing to them.

use std::io::{self, IsTerminal};
use std::os::fd::BorrowedFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FileType, fstat};
use rustix::io::Errno;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

impl Stream {
    fn fd(self) -> BorrowedFd<'static> {
        match self {
            Self::Out => rustix::stdio::stdout(),
            Self::Err => rustix::stdio::stderr(),
        }
    }

    pub fn is_terminal(self) -> bool {
        self.fd().is_terminal()
    }

    /// Writes everything, unbuffered, also where the caller left the descriptor non-blocking.
    pub fn write(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match rustix::io::write(self.fd(), bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR) => {}
                Err(Errno::AGAIN) => {
                    let _ = poll(&mut [PollFd::new(&self.fd(), PollFlags::OUT)], None);
                }
                Err(errno) => return Err(errno.into()),
            }
        }
        Ok(())
    }
}

/// Where the output goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Destination {
    /// Whoever reads stdout sees stderr too.
    pub merged: bool,
    /// stdout is a regular file of its own, so someone means to keep it as data.
    pub redirected: bool,
}

impl Destination {
    pub fn detect() -> Self {
        let Ok(out) = fstat(Stream::Out.fd()) else { return Self::default() };
        let merged = fstat(Stream::Err.fd())
            .is_ok_and(|err| (err.st_dev, err.st_ino) == (out.st_dev, out.st_ino));
        Self { merged, redirected: !merged && FileType::from_raw_mode(out.st_mode).is_file() }
    }
}
