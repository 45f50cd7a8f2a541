//! Supervises one run.
//!
//! 1. *Attended*: output goes to the log and the watch, until the command has ended and its pipe is
//!    drained, or `--wait` or `--until` says to return.
//! 2. The report is printed, and the front exits.
//! 3. *Unattended*, if the command still runs or something holds its pipe: output goes to the log
//!    alone, until both have ended.

use std::ffi::OsString;
use std::io::{PipeReader, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bounded_input::{CHUNK, Position};
use bounded_page::{Command, Exit, Page, Pager, Result, escape};
use bounded_store::{Ending, Log, Record, Run, Target};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use crate::args::Brun;
use crate::child::Child;
use crate::front::Link;
use crate::progress::Progress;
use crate::report::Report;
use crate::verdict::Verdict;
use crate::watch::{Asked, Watch};

/// How often timers and the request to stop are looked at. A shorter run never touches the store.
const TICK: Duration = Duration::from_millis(100);
const TICK_WHILE_STOPPING: Duration = Duration::from_millis(5);
/// How long after the command's end its pipe may take to close. Output does not restart this.
const LINGER: Duration = Duration::from_millis(100);
/// How often the tail of a full log is rewritten.
const SAVE_EVERY: Duration = Duration::from_secs(1);

struct Keeper<'a> {
    args: &'a Brun,
    argv: &'a [OsString],
    link: &'a mut Link,
    child: Child,
    /// `None` once it has closed.
    pipe: Option<PipeReader>,
    buffer: Vec<u8>,
    read: u64,
    log: Log,
    run: Option<Run>,
    started: Instant,
    last_tick: Instant,
    last_save: Option<Instant>,
    /// When the command ended, and how much had been written to the pipe by then.
    ended: Option<(Instant, u64)>,
    /// A signal was passed on, so nothing that the command started should stay behind.
    signalled: bool,
    timed_out: bool,
    killed: bool,
    gap_recorded: bool,
}

pub(crate) fn run(
    args: &Brun,
    argv: &[OsString],
    asked: &Asked,
    page: &mut Page,
    link: &mut Link,
) -> Result<Exit> {
    let started = Instant::now();
    let mut log =
        Log::new(args.log.clone().map_or(Target::store_unless(args.common.no_log), Target::Path));
    // The user's own log file is there before the command is, as it would be with tee.
    let unwritable = args.log.as_ref().and_then(|_| log.save().err());
    let (child, pipe) = Child::start(argv)?;
    let mut keeper = Keeper {
        args,
        argv,
        link,
        child,
        pipe: Some(pipe),
        buffer: vec![0; CHUNK],
        read: 0,
        log,
        run: None,
        started,
        last_tick: started,
        last_save: None,
        ended: None,
        signalled: false,
        timed_out: false,
        killed: false,
        gap_recorded: false,
    };
    let mut watch = Watch::new(Pager::new(page, None), asked, Position::default());
    keeper.attend(&mut watch);
    let exit = keeper.report(watch, unwritable);
    if keeper.goes_on() {
        keeper.link.release(exit, true);
        keeper.carry_on();
    }
    Ok(exit)
}

impl Keeper<'_> {
    fn attend(&mut self, watch: &mut Watch<'_>) {
        let mut progress = Progress::new();
        let return_at = self.args.wait.and_then(|wait| self.started.checked_add(wait));
        loop {
            let length = self.step(return_at);
            if length > 0 {
                watch.push(&self.buffer[..length]);
            } else if self.last_save.is_some() {
                watch.idle();
            }
            let page = watch.seen.pager.page();
            if page.is_closed() {
                // With nobody reading, the command gets SIGPIPE as it would in a pipeline.
                self.pipe = None;
            }
            progress
                .tick(page, watch.at.lines(), || self.verdict(None, true).last_line(usize::MAX));
            let due =
                return_at.is_some_and(|at| Instant::now() >= at) || watch.seen.awaited.is_some();
            let busy = self.child.status.is_some() || self.child.is_stopping();
            if self.is_settled() || (due && !busy) {
                return progress.wipe(watch.seen.pager.page());
            }
        }
    }

    /// Whether the command is over and all that it wrote has been read.
    fn is_settled(&self) -> bool {
        let drained = |(at, written): (Instant, u64)| {
            self.pipe.is_none() || (self.read >= written && at.elapsed() >= LINGER)
        };
        self.ended.is_some_and(drained) && !self.child.is_stopping()
    }

    fn goes_on(&self) -> bool {
        self.ended.is_none() || self.pipe.is_some() || self.child.is_stopping()
    }

    fn carry_on(&mut self) {
        let mut recorded = self.ended.is_some();
        while self.goes_on() {
            self.step(None);
            if self.is_settled() && !std::mem::replace(&mut recorded, true) {
                let _ = self.save();
                self.record(&Record { ending: self.ending(), ..Record::default() });
            }
            if self.is_settled() && (self.killed || self.timed_out) {
                // What still holds the pipe has left the group, and is not ours to wait for.
                break;
            }
        }
        let _ = self.save();
    }

    /// Waits for one thing to happen and deals with it. Returns how much output is in the buffer.
    fn step(&mut self, wake_at: Option<Instant>) -> usize {
        let tick =
            self.last_tick + if self.child.is_stopping() { TICK_WHILE_STOPPING } else { TICK };
        let timeout_at = self.args.common.timeout.and_then(|limit| self.started.checked_add(limit));
        let timers = [wake_at, timeout_at, self.ended.map(|(at, _)| at + LINGER)];
        let now = Instant::now();
        let wake_at = timers.into_iter().flatten().filter(|&at| at > now).fold(tick, Instant::min);
        let [own, front, pipe] = self.wait(wake_at.saturating_duration_since(now));

        if own {
            self.take_signals(false);
        }
        if front {
            self.take_signals(true);
        }
        let length = if pipe { self.read_output() } else { 0 };
        let now = Instant::now();
        if self.ended.is_none() && timeout_at.is_some_and(|at| now >= at) && !self.killed {
            self.timed_out = true;
            self.child.stop();
        }
        if now >= tick {
            self.last_tick = now;
            self.housekeeping();
        }
        if own || now >= tick {
            self.child.poll();
        }
        if self.child.status.is_some() && self.ended.is_none() {
            let unread = self.pipe.as_ref().and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok());
            self.ended = Some((now, self.read + unread.unwrap_or(0)));
            if self.signalled {
                self.child.stop();
            }
        }
        length
    }

    /// Which of our own signals, the front and the pipe have something to read.
    fn wait(&self, most: Duration) -> [bool; 3] {
        let idle = PollFd::new(&self.link.own_signals, PollFlags::empty());
        let mut fds = [
            PollFd::new(&self.link.own_signals, PollFlags::IN),
            self.link
                .front
                .as_ref()
                .map_or(idle.clone(), |front| PollFd::new(front, PollFlags::IN)),
            self.pipe.as_ref().map_or(idle, |pipe| PollFd::new(pipe, PollFlags::IN)),
        ];
        let _ = poll(&mut fds, Timespec::try_from(most).ok().as_ref());
        fds.map(|fd| !fd.revents().is_empty())
    }

    fn take_signals(&mut self, from_front: bool) {
        let mut numbers = [0; 32];
        let mut source =
            self.link.front.as_ref().filter(|_| from_front).unwrap_or(&self.link.own_signals);
        let count = source.read(&mut numbers).unwrap_or(0);
        if count == 0 && from_front {
            // The front was killed, and the command must not outlive it.
            self.link.front = None;
            self.killed = true;
            self.child.signal(Signal::KILL);
        }
        let signals =
            numbers[..count].iter().filter_map(|&number| Signal::from_named_raw(number.into()));
        for signal in signals.filter(|&signal| signal != Signal::CHILD) {
            self.signalled |= signal != Signal::USR1 && signal != Signal::USR2;
            self.child.signal(signal);
        }
    }

    fn read_output(&mut self) -> usize {
        const WIDEN_AFTER: u64 = 256 << 10;
        let Some(pipe) = &mut self.pipe else { return 0 };
        let length = pipe.read(&mut self.buffer).unwrap_or(0);
        if (self.read..self.read + length as u64).contains(&WIDEN_AFTER) {
            bounded_input::widen(&*pipe);
        }
        self.read += length as u64;
        self.log.write(&self.buffer[..length]);
        if length == 0 {
            self.pipe = None;
        }
        length
    }

    fn housekeeping(&mut self) {
        if self.last_save.is_none_or(|at| at.elapsed() >= SAVE_EVERY) {
            let _ = self.save();
        }
        if !self.killed && self.run.as_ref().is_some_and(Run::stop_requested) {
            self.killed = true;
            self.child.stop();
        }
    }

    /// Brings the log up to date, and makes the run known to the store the first time.
    fn save(&mut self) -> std::result::Result<PathBuf, String> {
        let log = self.log.save().map(PathBuf::from);
        if self.last_save.replace(Instant::now()).is_none() && !self.args.common.no_log {
            let started = SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .saturating_sub(self.started.elapsed());
            let command = self.args.shell.as_ref().map_or_else(
                || Command::quote(self.argv),
                |line| escape::line(line.as_encoded_bytes()),
            );
            let record = Record {
                command: Some(command),
                started_ms: Some(started.as_millis() as u64),
                log: log.clone().ok(),
                ..Record::default()
            };
            self.run = Run::create(self.log.id(), record).ok();
        }
        if let Some(gap) = self.log.gap().filter(|_| !self.gap_recorded) {
            self.gap_recorded = true;
            self.record(&Record { gap_offset: Some(gap.offset), ..Record::default() });
        }
        log
    }

    fn record(&self, change: &Record) {
        // A store that has filled up must not disturb the run.
        let _ = self.run.as_ref().map(|run| run.update(change));
    }

    fn ending(&self) -> Option<Ending> {
        let (status, (at, _)) = self.child.status.zip(self.ended)?;
        let duration_ms = (at - self.started).as_millis() as u64;
        Some(Ending {
            code: status.code,
            signal: status.signal,
            timed_out: self.timed_out,
            killed: self.killed,
            duration_ms,
        })
    }

    /// How the run stands. With `kept`, its log is saved for that.
    fn verdict(&mut self, awaited: Option<bool>, kept: bool) -> Verdict {
        let log = if kept { self.save() } else { Err(String::new()) };
        let elapsed = self.ended.map_or(self.started.elapsed(), |(at, _)| at - self.started);
        let id = self.run.as_ref().filter(|_| kept).map(|run| run.id.clone());
        Verdict { id, log, ending: self.ending(), elapsed, awaited }
    }

    fn report(&mut self, watch: Watch<'_>, unwritable: Option<String>) -> Exit {
        let shown = (watch.line_start, watch.at.newlines);
        let mut report = Report::new(watch);
        let unheard = self.link.front.is_none();
        let kept = self.goes_on() || unheard || self.args.log.is_some();
        let verdict = self.verdict(report.awaited(), kept);
        report.notes.extend(unwritable.or(verdict.log.clone().err().filter(|_| kept)));
        match (&verdict.ending, &verdict.log) {
            (Some(_), Ok(log)) if self.goes_on() => {
                report.notes.push(format!(
                    "a background process holds the output, which goes on to {}",
                    log.display()
                ));
            }
            (None, _) if verdict.id.is_none() => report
                .notes
                .push(format!("the run has no id; its process group is {}", self.child.id())),
            _ => {}
        }
        let change = Record {
            shown: (!unheard).then_some(shown),
            ending: self.ending(),
            ..Record::default()
        };
        self.record(&change);
        if unheard {
            return verdict.exit();
        }
        match report.show_whole(&verdict) {
            Ok(exit) if kept => exit,
            Ok(exit) => {
                self.log.discard();
                self.run.take().inspect(Run::remove);
                exit
            }
            Err(mut report) => {
                let verdict = self.verdict(report.awaited(), true);
                self.record(&change);
                report.notes.extend(self.log.gap().map(|gap| gap.note()));
                report.show_chosen(&verdict, self.args.pattern.as_ref())
            }
        }
    }
}
