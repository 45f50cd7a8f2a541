//! The start of the process, in place of Rust's own.
//!
//! Rust's runtime quietly points a closed stdout at /dev/null, so that lost output would look like
//! success. It also takes time to prepare a message for stack overflows.

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

/// The whole of a tool's binary, after `#![no_main]`. It takes the tool's own copy of [`crate::run`],
/// which is smaller for being compiled with that crate's options.
#[macro_export]
macro_rules! entry_point {
    ($run:path) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn main(
            argc: std::ffi::c_int,
            argv: *const *const std::ffi::c_char,
        ) -> std::ffi::c_int {
            // SAFETY: the C library passes the arguments that `start` asks for.
            $run(unsafe { $crate::start(argc, argv) }).0.into()
        }
    };
}

/// Prepares the process, and returns its command line.
///
/// # Safety
///
/// The arguments must be those of C's `main`, and no other thread may run yet.
pub unsafe fn start(argc: c_int, argv: *const *const c_char) -> Vec<OsString> {
    // SAFETY: these calls take no memory but the path, and the caller vouches for `argv`.
    unsafe {
        // A closed stream gets a descriptor that fails when used, so no file can take its number.
        for (stream, wrong_way) in [(0, libc::O_WRONLY), (1, libc::O_RDONLY), (2, libc::O_RDONLY)] {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), wrong_way);
            }
        }
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        let word =
            |index| OsStr::from_bytes(CStr::from_ptr(*argv.add(index)).to_bytes()).to_owned();
        (0..argc as usize).map(word).collect()
    }
}
