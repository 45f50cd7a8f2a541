//! A cursor comes back as it was written, and any text is either refused or a cursor.
#![no_main]

use bounded_page::Cursor;

libfuzzer_sys::fuzz_target!(|input: (u64, [u64; 3], bool, Vec<u64>, &str)| {
    let (query, numbers, total_exact, place, typed) = input;
    let plausible = |number: u64| number >> 5;
    let [row, skip, total] = numbers.map(plausible);
    let place = place.into_iter().map(plausible).collect();
    let cursor = Cursor { row, skip, total, total_exact, place };
    let text = cursor.encode(query);
    assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.'));
    assert_eq!(Cursor::decode(&text, query), Some(cursor));

    if let Some(read) = Cursor::decode(typed, query) {
        assert_eq!(Cursor::decode(&read.encode(query), query), Some(read));
    }
});
