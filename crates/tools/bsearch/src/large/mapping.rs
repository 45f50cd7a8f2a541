//! Parts of files as memory, safe from a file that shrinks.

use std::io;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Duration;

use bounded_base::Exit;
use bounded_input::{CHUNK, Region};
use bytes::Bytes;
use memmap2::{Mmap, MmapOptions};

/// Anything longer is mapped.
const LONGEST_READ: u64 = 4 << 20;
/// While more than this is mapped, the pages that were touched are given back as we go.
const MOST_RESIDENT: usize = 24 << 20;
const RELEASE_EVERY: Duration = Duration::from_millis(1);

/// All of `region`.
pub(crate) fn load(region: &Region) -> io::Result<Bytes> {
    if region.len > LONGEST_READ {
        return Mapping::of(region).map(Bytes::from_owner);
    }
    let mut bytes = vec![0; region.len as usize];
    region.read_at(0, &mut bytes)?;
    Ok(bytes.into())
}

/// The line at `start`, with its newline.
pub(crate) fn line_at(region: &Region, start: u64) -> io::Result<Bytes> {
    // Most lines end soon, and the rest of the file is looked at only for those that do not.
    for most in [CHUNK / 16, CHUNK, usize::MAX] {
        let len = (region.len - start).min(most as u64);
        let text = load(&Region { base: region.base + start, len, ..region.clone() })?;
        match memchr::memchr(b'\n', &text) {
            Some(end) => return Ok(text.slice(..=end)),
            None if start + len == region.len => return Ok(text),
            None => {}
        }
    }
    unreachable!("the last try reaches the end")
}

/// Whether a mapped file shrank, so that what was found in it cannot be trusted.
pub(crate) fn shrank() -> bool {
    SHRANK.load(SeqCst)
}

/// A regex engine may panic if its text changes under it. If a file shrank, `report` is then
/// called in place of the panic, and the process ends with an error.
pub(crate) fn on_crash(report: impl Fn() + Send + Sync + 'static) {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !shrank() {
            return usual(panic);
        }
        static REPORTED: Once = Once::new();
        REPORTED.call_once(&report);
        std::process::exit(Exit::ERROR.0.into());
    }));
}

/// The pages of one mapping. A signal handler reads it, and so it takes no lock.
struct Slot {
    start: AtomicUsize,
    /// 0 while the slot is free.
    end: AtomicUsize,
}

/// More than the threads and the waiting results can hold at once.
static SLOTS: [Slot; 256] =
    [const { Slot { start: AtomicUsize::new(0), end: AtomicUsize::new(0) } }; 256];
/// How many bytes are mapped. Slots change only under this lock.
static MAPPED: Mutex<usize> = Mutex::new(0);
static MAPPED_MORE: Condvar = Condvar::new();
static SHRANK: AtomicBool = AtomicBool::new(false);
static EARLIER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

fn mapped() -> MutexGuard<'static, usize> {
    MAPPED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn page_start(address: usize) -> usize {
    // SAFETY: `sysconf` has no preconditions, and may be called from a signal handler.
    address - address % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize
}

struct Mapping {
    map: Mmap,
    slot: &'static Slot,
}

impl Mapping {
    fn of(region: &Region) -> io::Result<Self> {
        // SAFETY: the handler touches only the pages in our slots. The map is read-only; if the file
        // changes we search the changed bytes, and if it shrinks the handler steps in.
        let map = unsafe {
            EARLIER_HANDLER.get_or_init(|| {
                let [mut ours, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
                ours.sa_sigaction = patch_with_zeros as *const () as libc::sighandler_t;
                ours.sa_flags = libc::SA_SIGINFO;
                libc::sigaction(libc::SIGBUS, &ours, &mut earlier);
                earlier
            });
            MmapOptions::new().offset(region.base).len(region.len as usize).map(&*region.file)?
        };
        let mut total = mapped();
        let free = SLOTS.iter().find(|slot| slot.end.load(SeqCst) == 0);
        let slot = free.ok_or_else(|| io::Error::other("too many long lines at once"))?;
        slot.start.store(page_start(map.as_ptr().addr()), SeqCst);
        slot.end.store(map.as_ptr().addr() + map.len(), SeqCst);
        *total += map.len();
        if *total > MOST_RESIDENT {
            static RELEASER: Once = Once::new();
            RELEASER.call_once(|| drop(std::thread::Builder::new().spawn(release_pages)));
            MAPPED_MORE.notify_one();
        }
        Ok(Self { map, slot })
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        let mut total = mapped();
        *total -= self.map.len();
        self.slot.end.store(0, SeqCst);
    }
}

/// One search can run through gigabytes without returning, so a thread of its own does this.
fn release_pages() {
    loop {
        std::thread::sleep(RELEASE_EVERY);
        let _unchanging = MAPPED_MORE.wait_while(mapped(), |total| *total <= MOST_RESIDENT);
        for slot in &SLOTS {
            let (start, end) = (slot.start.load(SeqCst), slot.end.load(SeqCst));
            if end != 0 {
                // SAFETY: the lock keeps the pages ours, and they read the same when they come back.
                unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
            }
        }
    }
}

/// Touching a page that a mapped file no longer has raises SIGBUS. Zeros take the place of the
/// rest of that mapping, so that the search ends in an error instead of a crash.
extern "C" fn patch_with_zeros(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
    // SAFETY: the kernel passes a valid `info`, and only pages of one of our mappings are replaced.
    unsafe {
        let address = (*info).si_addr().addr();
        let ends = SLOTS.iter().map(|slot| (slot.end.load(SeqCst), slot.start.load(SeqCst)));
        let Some((end, _)) = ends.into_iter().find(|&(end, start)| (start..end).contains(&address))
        else {
            // The fault is not ours. It happens again on return, and meets the earlier handler.
            let default = std::mem::zeroed();
            libc::sigaction(libc::SIGBUS, EARLIER_HANDLER.get().unwrap_or(&default), null_mut());
            return;
        };
        SHRANK.store(true, SeqCst);
        let page = page_start(address);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        if libc::mmap(page as *mut _, end - page, libc::PROT_READ, flags, -1, 0) == libc::MAP_FAILED
        {
            libc::_exit(Exit::ERROR.0.into());
        }
    }
}
