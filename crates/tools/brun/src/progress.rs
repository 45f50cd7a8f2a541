//! What brun says while it waits.

use std::time::{Duration, Instant};

use bounded_base::counted;
use bounded_page::Status;

use crate::output::Watch;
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
    pub fn new(since: Instant) -> Self {
        Self { since, next_draw: REDRAW_AFTER, drawn: false, announced: false }
    }

    /// `running` gives the run's id and log.
    pub fn tick(&mut self, now: Instant, watch: &mut Watch<'_>, running: impl FnOnce() -> Verdict) {
        let waited = now - self.since;
        if waited >= ANNOUNCE_AFTER && !std::mem::replace(&mut self.announced, true) {
            self.wipe(watch);
            watch.seen.pager.page().announce(&running().last_line());
        }
        if waited >= self.next_draw && !watch.seen.pager.page().is_unlimited() {
            // Redraws count against the cap, so they thin out as the run goes on.
            self.next_draw = waited + REDRAW_AFTER.max(waited / 4);
            let lines = counted(watch.at.lines(), "line");
            let (status, latest) =
                (Status::running(format!("{}s, {lines}", waited.as_secs())), watch.latest());
            if watch.seen.pager.page().live_status(&status, &latest) {
                self.drawn = true;
            } else {
                // A line that can no longer be kept current would mislead.
                self.wipe(watch);
            }
        }
    }

    pub fn wipe(&mut self, watch: &mut Watch<'_>) {
        if std::mem::take(&mut self.drawn) {
            watch.seen.pager.page().wipe_status();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::{Arc, Mutex};

    use bounded_page::{Destination, LastWords, Output, Page, Room, Settings, Stream};

    use super::*;
    use crate::args::Asked;

    #[derive(Clone, Default)]
    struct Stderr(Arc<Mutex<Vec<u8>>>);

    impl Output for Stderr {
        fn destination(&self) -> Destination {
            Destination::default()
        }

        fn is_terminal(&self, _: Stream) -> bool {
            false
        }

        fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
            assert_eq!(stream, Stream::Err);
            self.0.lock().unwrap().extend(bytes);
            Ok(())
        }

        fn twin(&self) -> Box<dyn Output> {
            Box::new(self.clone())
        }

        fn set_last_words(&mut self, _: Option<LastWords>) {}
    }

    #[test]
    fn after_20_seconds_stderr_says_once_how_to_find_the_run_under_any_cap() {
        let log = "/tmp/a-folder-with-a-long-name/and-another-one-inside-it/bounded-0/0badcafe.log";
        for (bytes, json, expected) in
            [(7500, false, log), (512, false, "id 0badcafe"), (7500, true, "")]
        {
            let settings =
                Settings { cap: Some(Room { bytes, lines: 500 }), json, ..Settings::default() };
            let (stderr, asked, start) = (Stderr::default(), Asked::default(), Instant::now());
            let mut page = Page::new(settings, stderr.clone());
            let mut watch = Watch::new(&mut page, &asked, Default::default());
            let mut progress = Progress::new(start);
            let said = [19, 20, 99].map(|seconds| {
                let elapsed = Duration::from_secs(seconds);
                let (id, log) = (Some("0badcafe".into()), Ok(log.into()));
                progress.tick(start + elapsed, &mut watch, || Verdict {
                    id,
                    log,
                    ending: None,
                    elapsed,
                    awaited: None,
                });
                String::from_utf8(std::mem::take(&mut *stderr.0.lock().unwrap())).unwrap()
            });
            assert_eq!([&said[0], &said[2]], ["", ""]);
            assert_eq!(said[1].starts_with("[running 20.0s; "), !json);
            assert!(said[1].contains(expected), "{}", said[1]);
        }
    }
}
