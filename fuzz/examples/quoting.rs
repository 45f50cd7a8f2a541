//! A real shell reads quoted words back as they were.
#![no_main]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process;

use bounded_page::Command;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let line = Command::quote(input.split(|&byte| byte == 0).map(OsStr::from_bytes));
    assert!(!line.contains(char::is_control));
    // Restricted and with no PATH, so that a quoting bug can start no program and write no file.
    let echoed = process::Command::new("/bin/bash")
        .args(["--restricted", "--norc", "-c", &format!(r"printf '%s\0' {line}")])
        .env_clear()
        .env("PATH", "/nonexistent")
        .output()
        .unwrap();
    assert_eq!(echoed.stdout, [input, b"\0"].concat(), "{line}");
});
