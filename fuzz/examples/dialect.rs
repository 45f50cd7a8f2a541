//! Every dialect refuses a pattern or finds ordered matches, and `-F` finds just its own text.
//!
//! The first line of the input is the pattern, and the second is searched.
#![no_main]

use bounded_pattern::Dialect::{Basic, Extended, Fixed, Perl};
use bounded_pattern::{Options, Pattern, other_readings};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut lines = input.split(|&byte| byte == b'\n');
    let (typed, line) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    for dialect in [None, Some(Basic), Some(Extended), Some(Perl), Some(Fixed)] {
        let compiled =
            Pattern::new(&[typed], Options { dialect, longest: true, ..Options::default() });
        let Ok(pattern) = compiled else {
            assert_ne!(dialect, Some(Fixed));
            continue;
        };
        let mut from = 0;
        for found in pattern.matches(line) {
            assert!(from <= found.start && found.start < found.end && found.end <= line.len());
            assert!(pattern.is_match(line) || pattern.failure().is_some());
            from = found.end;
        }
        if dialect == Some(Fixed) {
            let holds = (0..=line.len()).any(|at| line[at..].starts_with(typed));
            assert_eq!(pattern.is_match(line), holds);
        }
    }
    assert!(other_readings(typed, Options::default()).is_none_or(|note| !note.contains('\n')));
});
