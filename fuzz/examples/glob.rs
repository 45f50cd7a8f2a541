//! Any glob is accepted or refused without a panic, and plain text is always accepted.
#![no_main]

use bounded_walk::{Filter, NameRule};

libfuzzer_sys::fuzz_target!(|glob: String| {
    let is_plain = !glob.contains(['[', '{', '\\']);
    let as_glob = Filter::default().globs_ignoring_case(std::slice::from_ref(&glob));
    let as_name = Filter::default().names(&[(NameRule::Exclude, glob)]);
    assert!(!is_plain || (as_glob.is_ok() && as_name.is_ok()));
});
