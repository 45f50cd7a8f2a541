//! What brun says while it waits.

use std::time::{Duration, Instant};

use bounded_base::counted;
use bounded_page::Page;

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
            // The page gives asides a part of its cap, so the line sheds parts until it is taken.
            let (verdict, mut room) = (running(), page.cap().bytes / 4);
            while room > 0 && !page.interject(&verdict.last_line(room)) {
                room = room * 3 / 4;
            }
        }
        // Under a small cap, redraws must leave room for that line.
        let may_draw = self.announced || page.cap().less(page.room()).bytes < page.cap().bytes / 6;
        if waited >= self.next_draw && may_draw && !page.is_unlimited() {
            // Redraws count against the cap, so they thin out as the run goes on.
            self.next_draw = waited + REDRAW_AFTER.max(waited / 8);
            self.drawn |= page.live_status(&format!(
                "[running {}s, {}]",
                waited.as_secs(),
                counted(lines, "line")
            ));
        }
    }

    pub fn wipe(&mut self, page: &mut Page) {
        if std::mem::take(&mut self.drawn) {
            page.live_status("");
        }
    }
}
