//! The stages of a line's last pipelines lie in order within it, so that probes can go around them.
#![no_main]

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let stages = bounded_brun::last_pipelines(line).concat();
    assert!(stages.iter().all(|stage| !stage.is_empty()));
    let bounds = stages.iter().flat_map(|stage| [stage.start, stage.end]);
    assert!(bounds.chain([line.len()]).is_sorted());
});
