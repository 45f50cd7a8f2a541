//! Any text is refused or a duration, and two durations side by side are their sum.
#![no_main]

use bounded_base::duration;

libfuzzer_sys::fuzz_target!(|input: (&str, &str)| {
    if let (Some(first), Some(second)) = (duration(input.0), duration(input.1)) {
        assert_eq!(duration(&format!("{} {}", input.0, input.1)), first.checked_add(second));
    }
});
