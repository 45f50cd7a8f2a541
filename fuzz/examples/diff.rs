//! The reader of diffs gives every line once and in order, and a file spans just its own lines.
#![no_main]

use bounded_base::view::Collected;
use bounded_diffs::{Changes, Event, Listing, Query, lines, read, select, summarize};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut given, mut changes) = (Vec::new(), Changes::default());
    let ending = read(&mut &*input, |event| {
        match event {
            Event::Prose(line, _) | Event::HunkStart(line) | Event::Body(line) => {
                given.push(line.text.to_vec());
                assert_eq!(line.number, given.len() as u64);
            }
            Event::Header(file, header) => {
                assert_eq!(file.first_line, given.len() as u64 + 1);
                given.extend(lines(header).map(<[u8]>::to_vec));
            }
            Event::HunkEnd(hunk) => assert_eq!(hunk.last_line, given.len() as u64),
            Event::FileEnd(file) => {
                assert_eq!(file.last_line, given.len() as u64);
                changes.add_file(file);
            }
        }
        Ok(())
    });
    assert!(ending.is_ok());
    assert_eq!(given.join(&b'\n'), input.strip_suffix(b"\n").unwrap_or(input));

    let room = Listing { bytes: 120, lines: 4, cost: &str::len };
    let listing = changes.named(room).unwrap_or_else(|| changes.folded(room));
    assert!(listing.len() <= room.lines && listing.concat().len() <= room.bytes);

    let matcher = |line: &[u8]| line.contains(&b'x');
    let query = Query { path: None, matcher: Some(&matcher), whole_hunks: true };
    let mut hunks = Collected::default();
    assert!(select(&mut &*input, query, &mut hunks).is_ok());
    assert!(hunks.lines.is_sorted_by(|a, b| a < b));

    // A matcher makes the summary look at each line, which it otherwise skims.
    let [skimmed, thorough] =
        [None, Some(&(|_: &[u8]| true) as &dyn Fn(&[u8]) -> bool)].map(|matcher| {
            let mut found = Collected::default();
            let _ = summarize(&mut &*input, Query { matcher, ..Query::default() }, &mut found);
            (found.summary, found.damage)
        });
    assert_eq!(skimmed, thorough);
});
