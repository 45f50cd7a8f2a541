//! A time splits a log in two, and a window means the same once it is spelled out for `[next]`.
//!
//! The first line of the input is the time, and the rest is the log.
#![no_main]

use bounded_base::view::Collected;
use bounded_logs::{Window, entries, summarize};

fn select(mut log: &[u8], window: &Window) -> Option<Vec<Option<u64>>> {
    let mut out = Collected::default();
    entries(&mut log, window, &mut out).ok().map(|()| out.lines)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut halves = input.splitn(2, |&byte| byte == b'\n');
    let typed = String::from_utf8_lossy(halves.next().unwrap_or_default());
    let log = [b"2015-07-29 10:00:00 start\n", halves.next().unwrap_or_default()].concat();
    assert!(summarize(&mut &log[..], None, &mut Collected::default()).is_ok());

    if let Ok(window) = Window::parse(Some(&typed), None) {
        let fixed = Window::parse(window.fixed().0.as_deref(), None).expect("our own spelling");
        assert_eq!(select(&log, &window), select(&log, &fixed));
    }

    let bound = Some("2015-07-29 19:00 ymd");
    let sides = [Window::parse(None, bound), Window::parse(bound, None)];
    if let [Some(before), Some(after)] = sides.map(|side| select(&log, &side.unwrap())) {
        assert!(before.iter().all(|line| !after.contains(line)));
    }
});
