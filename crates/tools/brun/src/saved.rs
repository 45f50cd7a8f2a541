//! What the keeper leaves in the store: the log, and the record by which other calls find the run.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bounded_base::escape;
use bounded_page::Command;
use bounded_store::{Log, Record, Run, Target};

use crate::args::Brun;

/// How often the tail of a full log is rewritten.
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Saved<'a> {
    args: &'a Brun,
    started: Instant,
    pub log: Log,
    run: Option<Run>,
    last_save: Option<Instant>,
    gap_recorded: bool,
}

impl<'a> Saved<'a> {
    pub fn new(args: &'a Brun, started: Instant) -> Self {
        let target =
            args.log.clone().map_or(Target::store_unless(args.common.no_log), Target::Path);
        let mut log = Log::new(target);
        if args.log.is_some() {
            // The user's own file is there before the command is, as it would be with tee.
            let _ = log.save();
        }
        Self { args, started, log, run: None, last_save: None, gap_recorded: false }
    }

    /// `None` for a run that the store does not know.
    pub fn id(&self) -> Option<String> {
        self.run.as_ref().map(|run| run.id.clone())
    }

    pub fn stop_requested(&self) -> bool {
        self.run.as_ref().is_some_and(Run::stop_requested)
    }

    pub fn save_if_due(&mut self) {
        if self.last_save.is_none_or(|at| at.elapsed() >= SAVE_EVERY) {
            let _ = self.save();
        }
    }

    /// Brings the log up to date, and makes the run known to the store the first time. Returns the
    /// log's path, or why there is none.
    pub fn save(&mut self) -> Result<PathBuf, String> {
        let log = self.log.save().map(PathBuf::from);
        if self.last_save.replace(Instant::now()).is_none() && !self.args.common.no_log {
            self.run = Run::create(self.log.id(), self.first_record(log.clone().ok())).ok();
        }
        if let Some(gap) = self.log.gap()
            && !std::mem::replace(&mut self.gap_recorded, true)
        {
            let gap = Some((gap.offset, gap.first_line - 1));
            self.record(&Record { gap, ..Record::default() });
        }
        log
    }

    fn first_record(&self, log: Option<PathBuf>) -> Record {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let command = match self.args.line() {
            Some(line) => escape::line(line.as_encoded_bytes()),
            None => Command::quote(&self.args.argv),
        };
        Record {
            command: Some(command),
            started_ms: Some(now.saturating_sub(self.started.elapsed()).as_millis() as u64),
            // JSON cannot hold any other path, and the run needs its id all the same.
            log: log.filter(|path| path.to_str().is_some()),
            ..Record::default()
        }
    }

    /// Tells those who are attached. They take an ending to mean that the log is up to date.
    pub fn record(&mut self, change: &Record) {
        if self.run.is_some() && change.ending.is_some() {
            let _ = self.save();
        }
        // A store that has filled up must not disturb the run.
        let _ = self.run.as_ref().map(|run| run.update(change));
    }

    /// Removes all that is in the store. A log at the user's own path stays.
    pub fn discard(&mut self) {
        self.log.discard();
        self.run.take().inspect(Run::remove);
    }
}
