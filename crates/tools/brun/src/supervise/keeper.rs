//! The *keeper*: the process that supervises one run.
//!
//! 1. *Attended*: output goes to the log and the watch, until the command has ended and its pipe is
//!    drained, or `--wait` or `--until` says to return.
//! 2. The report is printed, and the front exits.
//! 3. *Detached*, if the command still runs or has leaked its pipe to a background process: output
//!    goes to the log alone, until both have ended.

use std::io::{PipeReader, Read};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use bounded_base::{Exit, Result};
use bounded_input::{CHUNK, Position};
use bounded_page::Page;
use bounded_store::{Ending, Record};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;

use super::child::Child;
use super::editors::Editors;
use super::front::Link;
use super::launch::{Launched, launch};
use super::session::RECHECK;
use crate::args::{Asked, Brun};
use crate::output::Watch;
use crate::progress::Progress;
use crate::report::Report;
use crate::saved::Saved;
use crate::shell::Pipefail;
use crate::verdict::Verdict;

/// How often timers and the request to stop are looked at. A shorter run never touches the store.
const TICK: Duration = Duration::from_millis(100);
/// A shorter run is not worth the start of a watchdog.
const GUARD_AFTER: Duration = Duration::from_millis(5);
/// How long after the command's end its pipe may take to close. Output does not restart this.
const LINGER: Duration = Duration::from_millis(100);
const UNPOISONED: &str = "no thread panics";

struct Keeper<'a> {
    args: &'a Brun,
    link: &'a mut Link,
    child: Child,
    pipefail: Option<Pipefail>,
    editors: Editors,
    /// `None` once it has closed.
    pipe: Option<PipeReader>,
    read: u64,
    saved: Saved<'a>,
    started: Instant,
    last_tick: Instant,
    /// How the command ended.
    ended: Option<Ending>,
    /// When nothing was left to wait for but the pipe, and how much had been written to it by then.
    draining: Option<(Instant, u64)>,
    /// A signal was passed on, so nothing that the command started should stay behind.
    signalled: bool,
    timed_out: bool,
    killed: bool,
}

pub(crate) fn run(args: &Brun, asked: &Asked, page: &mut Page, link: &mut Link) -> Result<Exit> {
    let started = Instant::now();
    let saved = Saved::new(args, started);
    let Launched { pid, output, pipefail } = launch(args)?;
    let keeper = Mutex::new(Keeper {
        args,
        link,
        child: Child::new(pid),
        pipefail,
        editors: Editors::new(started),
        pipe: Some(output),
        read: 0,
        saved,
        started,
        last_tick: started,
        ended: None,
        draining: None,
        signalled: false,
        timed_out: false,
        killed: false,
    });
    let mut watch = Watch::new(page, asked, Position::default());
    let mut memory = vec![0; 2 * CHUNK];
    let room = bounded_input::landing(&mut memory, 0, CHUNK);
    let buffer = &mut memory[room];
    if watch.seen.streams() {
        with_timer_thread(&keeper, || attend(&keeper, &mut watch, buffer));
    } else {
        attend(&keeper, &mut watch, buffer);
    }
    let mut keeper = keeper.into_inner().expect(UNPOISONED);
    let exit = keeper.report(watch);
    if keeper.goes_on() {
        keeper.child.guard();
        keeper.link.release(exit, page, true);
        keeper.carry_on(buffer);
    }
    Ok(exit)
}

/// Streamed rows are written as they come, which takes as long as their reader likes. Meanwhile a
/// second thread sees to signals and timers.
fn with_timer_thread(keeper: &Mutex<Keeper<'_>>, work: impl FnOnce()) {
    std::thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if let Ok(mut keeper) = keeper.try_lock() {
                    keeper.step(None, None);
                }
            }
        });
        work();
    });
}

fn attend(shared: &Mutex<Keeper<'_>>, watch: &mut Watch<'_>, buffer: &mut [u8]) {
    let mut keeper = shared.lock().expect(UNPOISONED);
    let mut progress = Progress::new(keeper.started);
    let return_at = keeper.args.wait.and_then(|wait| keeper.started.checked_add(wait));
    loop {
        let length = keeper.step(Some(buffer), return_at);
        if length > 0 {
            drop(keeper);
            watch.push(&buffer[..length]);
            keeper = shared.lock().expect(UNPOISONED);
        } else {
            watch.idle();
        }
        if watch.seen.pager.page().is_closed() {
            // With nobody reading, the command gets SIGPIPE as it would in a pipeline.
            keeper.pipe = None;
        }
        progress.tick(Instant::now(), watch, || keeper.verdict(None, true));
        let due = return_at.is_some_and(|at| Instant::now() >= at)
            || watch.seen.matches.awaited.is_some();
        let busy = keeper.child.status.is_some() || keeper.child.is_stopping();
        if keeper.is_settled() || (due && !busy) {
            return progress.wipe(watch);
        }
    }
}

impl Keeper<'_> {
    /// Whether the command is over and all that it wrote has been read.
    fn is_settled(&self) -> bool {
        self.draining.is_some_and(|(since, written)| {
            self.pipe.as_ref().is_none_or(|pipe| {
                self.read >= written && since.elapsed() >= LINGER && has_writers(pipe)
            })
        })
    }

    fn goes_on(&self) -> bool {
        self.ended.is_none() || self.pipe.is_some() || self.child.is_stopping()
    }

    fn carry_on(&mut self, buffer: &mut [u8]) {
        let mut recorded = self.ended.is_some();
        while self.goes_on() {
            self.step(Some(buffer), None);
            if self.is_settled() && !std::mem::replace(&mut recorded, true) {
                self.saved.record(&Record { ending: self.ending(), ..Record::default() });
            }
        }
        let _ = self.saved.save();
    }

    /// Waits for one thing to happen and deals with it. Returns how much output is in `buffer`.
    /// Without one, it neither reads output nor waits.
    fn step(&mut self, buffer: Option<&mut [u8]>, wake_at: Option<Instant>) -> usize {
        let tick = self.last_tick + if self.child.is_stopping() { RECHECK } else { TICK };
        let timeout_at = self.args.common.timeout.and_then(|limit| self.started.checked_add(limit));
        let guard_at = self.started + GUARD_AFTER;
        let timers =
            [wake_at, timeout_at, Some(guard_at), self.draining.map(|(since, _)| since + LINGER)];
        let now = Instant::now();
        let wake_at = timers.into_iter().flatten().filter(|&at| at > now).fold(tick, Instant::min);
        let most = buffer.as_ref().map(|_| wake_at.saturating_duration_since(now));
        let [own, front, pipe] = self.wait(most.unwrap_or_default());

        if own {
            self.take_signals(false);
        }
        if front {
            self.take_signals(true);
        }
        let length = match buffer {
            Some(buffer) if pipe => self.read_output(buffer),
            _ => 0,
        };
        let now = Instant::now();
        if self.ended.is_none() && timeout_at.is_some_and(|at| now >= at) && !self.killed {
            self.timed_out = true;
            self.child.stop();
        }
        if now >= tick {
            self.last_tick = now;
            self.housekeeping(now);
        }
        if own || now >= tick {
            self.child.poll();
        }
        self.note_end(now);
        if now >= guard_at && self.goes_on() {
            self.child.guard();
        }
        length
    }

    fn note_end(&mut self, now: Instant) {
        if let (Some(status), None) = (self.child.status, &self.ended) {
            let (stage, code) = match &mut self.pipefail {
                Some(pipefail) if status.signal.is_none() && !self.child.is_stopping() => {
                    pipefail.blame(status.code).unzip()
                }
                _ => (None, None),
            };
            self.ended = Some(Ending {
                code: code.unwrap_or(status.code),
                signal: status.signal,
                stage,
                duration_ms: (now - self.started).as_millis() as u64,
                ..Ending::default()
            });
            if self.signalled {
                self.child.stop();
                self.child.poll();
            }
        }
        if self.child.is_stopping() {
            self.draining = None;
        } else if self.ended.is_some() && self.draining.is_none() {
            let unread = self.pipe.as_ref().and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok());
            self.draining = Some((now, self.read + unread.unwrap_or(0)));
        }
        if self.killed && self.is_settled() {
            // What still holds the pipe has left the session, and must not keep a stopped run live.
            self.pipe = None;
        }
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
        let mut source = match &self.link.front {
            Some(front) if from_front => front,
            _ => &self.link.own_signals,
        };
        let count = source.read(&mut numbers).unwrap_or(0);
        if count == 0 && from_front {
            // The front was killed, and the command must not outlive it.
            self.link.front = None;
            self.killed = true;
            self.child.kill();
        }
        let signals =
            numbers[..count].iter().filter_map(|&number| Signal::from_named_raw(number.into()));
        for signal in signals {
            match signal {
                Signal::CHILD => {}
                Signal::USR1 | Signal::USR2 => self.child.signal_group(signal),
                _ => {
                    self.signalled = true;
                    self.child.signal_all(signal);
                }
            }
        }
    }

    fn read_output(&mut self, buffer: &mut [u8]) -> usize {
        const WIDEN_AFTER: u64 = 256 << 10;
        let Some(pipe) = &mut self.pipe else { return 0 };
        let length = pipe.read(buffer).unwrap_or(0);
        if (self.read..self.read + length as u64).contains(&WIDEN_AFTER) {
            bounded_input::widen(&*pipe);
        }
        self.read += length as u64;
        self.saved.log.write(&buffer[..length]);
        if length == 0 {
            self.pipe = None;
        }
        length
    }

    fn housekeeping(&mut self, now: Instant) {
        self.pipefail.iter_mut().for_each(Pipefail::listen);
        self.editors.look_if_due(self.child.session, now);
        self.saved.save_if_due();
        if !self.killed && self.saved.stop_requested() {
            self.killed = true;
            self.child.stop();
        }
    }

    fn ending(&self) -> Option<Ending> {
        let ending = self.ended.clone()?;
        Some(Ending { timed_out: self.timed_out, killed: self.killed, ..ending })
    }

    /// How the run stands. With `kept`, it is saved in the store for that.
    fn verdict(&mut self, awaited: Option<bool>, kept: bool) -> Verdict {
        let log = match &self.args.log {
            _ if kept => self.saved.save(),
            Some(_) => self.saved.log.save().map(Into::into),
            None => Err(String::new()),
        };
        let ran_for = |ending: &Ending| Duration::from_millis(ending.duration_ms);
        let elapsed = self.ended.as_ref().map_or(self.started.elapsed(), ran_for);
        let id = if kept { self.saved.id() } else { None };
        Verdict { id, log, ending: self.ending(), elapsed, awaited }
    }

    fn report(&mut self, watch: Watch<'_>) -> Exit {
        let unheard = self.link.front.is_none();
        let reported = watch.reported(self.ended.is_some());
        let change =
            Record { ending: self.ending(), ..if unheard { Record::default() } else { reported } };
        let mut report = Report::new(watch);
        let kept = self.goes_on() || unheard || report.has_redraws();
        let verdict = self.verdict(report.awaited(), kept);
        self.saved.record(&change);
        if unheard {
            return verdict.exit();
        }
        report.notes.extend(self.editors.ended.iter().map(|editor| {
            format!("ended {editor}, which waited for keys with no terminal; give the text another way, as with git commit -m")
        }));
        report.notes.extend(self.what_stays(&verdict));
        report.notes.extend(verdict.log.clone().err().filter(|why| !why.is_empty()));
        match report.show_whole(&verdict) {
            Ok(exit) => {
                if !kept {
                    self.saved.discard();
                }
                exit
            }
            Err(mut report) => {
                let was_known = self.saved.id().is_some();
                let verdict = self.verdict(report.awaited(), true);
                if !was_known {
                    self.saved.record(&change);
                }
                report.notes.extend(self.saved.log.gap().map(|gap| gap.note()));
                report.show_chosen(&verdict, &self.args.pattern)
            }
        }
    }

    /// A note on processes that outlive the call, where the last line does not lead to them.
    fn what_stays(&self, verdict: &Verdict) -> Option<String> {
        match (&verdict.ending, &verdict.id, &verdict.log) {
            (Some(_), Some(id), Ok(log)) if self.goes_on() => Some(format!(
                "a background process holds the output, which goes on to {}; brun --stop {id} ends it",
                log.display()
            )),
            (_, None, _) if self.goes_on() => Some(format!(
                "process group {} runs on, and has no id",
                self.child.pid.as_raw_pid()
            )),
            _ => None,
        }
    }
}

/// Asked directly, since on a busy machine time can pass with the pipe's end still unread.
fn has_writers(pipe: &PipeReader) -> bool {
    let mut fds = [PollFd::new(pipe, PollFlags::IN)];
    let _ = poll(&mut fds, Some(&Timespec::default()));
    !fds[0].revents().contains(PollFlags::HUP)
}
