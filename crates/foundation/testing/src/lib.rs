//! What the tests of several crates share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests are seeded, so a failure comes back on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
