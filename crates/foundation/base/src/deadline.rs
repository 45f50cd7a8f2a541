//! The time limit on a tool's own work.

use std::io;
use std::time::{Duration, Instant};

/// When work must stop. The default is never.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self(Instant::now().checked_add(limit))
    }

    pub fn passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }

    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Fails with [`io::ErrorKind::TimedOut`] once the time is up.
    pub fn check(self) -> io::Result<()> {
        if self.passed() { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
    }
}
