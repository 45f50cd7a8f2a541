//! A cursor comes back as it was written, and any text is either refused or a cursor.
#![no_main]

use bounded_page::{Cursor, Progress};

type Place = (Option<u64>, Vec<u32>);

libfuzzer_sys::fuzz_target!(|input: (u64, [u64; 3], bool, Place, &str)| {
    let (query, [row, skip, total], total_exact, place, typed) = input;
    let cursor = Cursor { progress: Progress { row, skip, total, total_exact }, place };
    let text = cursor.encode(query);
    assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    assert_eq!(Cursor::decode(&text, query), Some(cursor));

    if let Some(read) = Cursor::<Place>::decode(typed, query) {
        assert_eq!(Cursor::decode(&read.encode(query), query), Some(read));
    }
});
