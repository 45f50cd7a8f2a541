//! Lines that are too long for a thread's buffer. A regex needs its line in one piece.

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};

use bounded_base::Deadline;
use bounded_input::{CHUNK, Region};
use memmap2::{Mmap, MmapOptions};

/// A longer line is mapped: its pages then belong to the file cache, which can take them back.
const LONGEST_READ: usize = 4 << 20;

#[derive(Debug)]
pub(crate) enum Bytes {
    Owned(Vec<u8>),
    Mapped(Mmap),
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Owned(Vec::new())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

/// The line at `start`, with its newline, of which `known` has been read already.
pub(crate) fn read(
    region: &Region,
    start: u64,
    known: &[u8],
    deadline: Deadline,
) -> io::Result<Bytes> {
    let mut line = known.to_vec();
    let mut length = line.len();
    loop {
        deadline.check()?;
        // Once the line is to be mapped, the buffer only serves to find its end.
        let kept = if length > LONGEST_READ { 0 } else { length };
        line.resize(kept + length.min(CHUNK), 0);
        let read = region.read_at(start + length as u64, &mut line[kept..])?;
        let newline = memchr::memchr(b'\n', &line[kept..kept + read]);
        let whole = kept == length;
        length += newline.map_or(read, |at| at + 1);
        if newline.is_some() || read == 0 {
            line.truncate(length);
            return if whole { Ok(Bytes::Owned(line)) } else { map(region, start, length) };
        }
    }
}

fn map(region: &Region, start: u64, length: usize) -> io::Result<Bytes> {
    // SAFETY: the handler only maps a page and sets a flag. The map is private and read-only; if the
    // file changes under it we search the changed bytes, and if it shrinks the handler steps in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = patch_with_zeros as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGBUS, &action, std::ptr::null_mut());
        MmapOptions::new()
            .offset(region.base + start)
            .len(length)
            .map(&*region.file)
            .map(Bytes::Mapped)
    }
}

static SHRANK: AtomicBool = AtomicBool::new(false);

/// Whether a mapped file shrank, so that what was found in it cannot be trusted.
pub(crate) fn shrank() -> bool {
    SHRANK.load(Ordering::Relaxed)
}

/// Touching a page that a mapped file no longer has raises SIGBUS. Zeros take the page's place, so
/// that the search ends in an error on the page instead of a crash.
extern "C" fn patch_with_zeros(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    SHRANK.store(true, Ordering::Relaxed);
    // SAFETY: the kernel passes a valid `info`, and the page at its address is part of our own map.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let page = (*info).si_addr().map_addr(|address| address / size * size);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        if libc::mmap(page, size, libc::PROT_READ, flags, -1, 0) == libc::MAP_FAILED {
            libc::_exit(bounded_base::Exit::ERROR.0.into());
        }
    }
}
