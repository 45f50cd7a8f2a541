//! What brun says while it waits.

use std::time::{Duration, Instant};

use bounded_base::counted;
use bounded_page::{Page, Status};

use crate::verdict::Verdict;

/// Hosts commonly kill a call at 30 s, so by then the caller must know how to find the run.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(20);
const REDRAW_AFTER: Duration = Duration::from_secs(1);

pub(crate) struct Progress {
    since: Instant,
    next_draw: Duration,
    drawn: bool,
    announced: bool,
}

impl Progress {
    pub fn new() -> Self {
        Self { since: Instant::now(), next_draw: REDRAW_AFTER, drawn: false, announced: false }
    }

    /// `running` gives the run's id and log.
    pub fn tick(&mut self, page: &mut Page, lines: u64, running: impl FnOnce() -> Verdict) {
        let waited = self.since.elapsed();
        if waited >= ANNOUNCE_AFTER && !std::mem::replace(&mut self.announced, true) {
            self.wipe(page);
            page.announce(&running().last_line());
        }
        if waited >= self.next_draw && !page.is_unlimited() {
            // Redraws count against the cap, so they thin out as the run goes on.
            self.next_draw = waited + REDRAW_AFTER.max(waited / 8);
            self.drawn |= page.live_status(&Status::running(format!(
                "{}s, {}",
                waited.as_secs(),
                counted(lines, "line")
            )));
        }
    }

    pub fn wipe(&mut self, page: &mut Page) {
        if std::mem::take(&mut self.drawn) {
            page.wipe_status();
        }
    }
}
