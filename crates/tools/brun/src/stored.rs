//! `--attach`, `--stop` and `--list`: runs that another call started, known only through the store.

use std::cmp::Reverse;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant, SystemTime};

use bounded_base::{Error, Exit, Result, cause, escape};
use bounded_input::{CHUNK, Position};
use bounded_page::{Field, Frame, Page, Pager, Row};
use bounded_store::{Ending, Record, Run, Store};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::args::{Asked, Brun};
use crate::output::Watch;
use crate::progress::Progress;
use crate::report::{Report, read_log};
use crate::verdict::{OWN_FAILURE, Verdict};

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// The grace between TERM and KILL, and time to spare.
const STOP_WITHIN: Duration = Duration::from_secs(10);

fn store() -> Result<Store> {
    Store::open().map_err(|error| {
        Error::new(format!("cannot open the store: {}; set BOUNDED_STATE_DIR", cause(&error)))
    })
}

/// A run with its log. Both are open, since the call that started it may remove them as it ends.
struct Found {
    run: Run,
    log: Option<File>,
}

fn find(id: &str) -> Result<Found> {
    let unknown = || {
        Error::new(format!(
            "no stored run has the id '{}'; brun --list shows them, and a run that was shown whole is not kept",
            escape::name(id.as_bytes())
        ))
    };
    let run = Run::find(&store()?, id).ok_or_else(unknown)?;
    let record = run.record();
    if record.is_too_new() {
        return Err(Error::new(format!("a later version of brun stored run {id}; use that one")));
    }
    Ok(Found { log: record.log.and_then(|path| File::open(path).ok()), run })
}

/// A run's record. One whose keeper died without a word was killed, and its command with it. Where
/// the record is damaged, that word may be what it has lost.
fn standing(run: &Run) -> Record {
    let live = run.is_live();
    let mut record = run.record();
    let signal = libc::SIGKILL;
    let lost = Ending {
        code: 128 + signal as u8,
        signal: Some(signal),
        killed: true,
        ..Ending::default()
    };
    record.damaged &= !live;
    record.ending = record.ending.or((!live && !record.damaged).then_some(lost));
    record
}

/// Whether nothing tells how the run ended.
fn is_unknown(record: &Record) -> bool {
    record.damaged && record.ending.is_none()
}

fn refuse_damaged(id: &str, record: &Record, page: &mut Page) -> Exit {
    let mut message = format!("the record of run {id} is damaged, so its exit code is unknown");
    let log = record.log.as_ref().filter(|log| log.is_file());
    message.extend(log.map(|log| format!("; its output: {}", read_log(page.command(), log, 1))));
    let extra = keys(id, record, page);
    page.fail_with(Error::with_exit(OWN_FAILURE, message), Frame { extra, ..Frame::default() })
}

fn keys(id: &str, record: &Record, page: &Page) -> Vec<(&'static str, Value)> {
    let mut keys = verdict(id, record, None).json(page);
    for (key, value) in &mut keys {
        match *key {
            "running" if is_unknown(record) => *value = false.into(),
            "duration_ms" if is_unknown(record) => *value = Value::Null,
            _ => {}
        }
    }
    keys
}

fn verdict(id: &str, record: &Record, awaited: Option<bool>) -> Verdict {
    let started = Duration::from_millis(record.started_ms.unwrap_or(0));
    let so_far = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(started);
    Verdict {
        id: Some(id.to_owned()),
        log: record
            .log
            .clone()
            .filter(|log| log.is_file())
            .ok_or_else(|| "no log was saved".to_owned()),
        elapsed: record
            .ending
            .as_ref()
            .map_or(so_far, |ending| Duration::from_millis(ending.duration_ms)),
        ending: record.ending.clone(),
        awaited,
    }
}

pub(crate) fn stop(id: &str, args: &Brun, asked: &Asked, page: &mut Page) -> Result<Exit> {
    let found = find(id)?;
    let run = &found.run;
    let give_up = Instant::now() + STOP_WITHIN;
    if run.is_live() {
        run.request_stop().map_err(|error| {
            Error::new(format!("cannot ask the run to stop: {}", cause(&error)))
        })?;
    }
    while run.is_live() {
        if Instant::now() > give_up {
            return Err(Error::new(format!(
                "the run has not ended yet; brun --attach {id} waits for it"
            )));
        }
        std::thread::sleep(LOOK_EVERY);
    }
    // The report has the command's verdict. The exit code says that stopping it worked.
    let exit = follow(&found, args, asked, page);
    Ok(if is_unknown(&standing(run)) { exit } else { Exit::DONE })
}

pub(crate) fn attach(id: &str, args: &Brun, asked: &Asked, page: &mut Page) -> Result<Exit> {
    Ok(follow(&find(id)?, args, asked, page))
}

/// Where the output starts that no call has reported on.
fn first_unseen(record: &Record) -> Position {
    let shown = record.shown.unwrap_or_default();
    // Until the run ends, what follows a gap is rewritten, so all of it is new.
    let (offset, newlines) = match record.gap {
        Some(gap) if record.end_shown.is_none() => gap.min(shown),
        _ => shown,
    };
    Position { offset, newlines, mid_line: false }
}

/// Gives `take` the bytes of `log` in `range`.
fn read_part(log: &File, mut range: Range<u64>, buffer: &mut [u8], mut take: impl FnMut(&[u8])) {
    while let wanted @ 1.. = range.end.saturating_sub(range.start).min(buffer.len() as u64)
        && let Ok(length @ 1..) = log.read_at(&mut buffer[..wanted as usize], range.start)
    {
        take(&buffer[..length]);
        range.start += length as u64;
    }
}

fn follow(Found { run, log }: &Found, args: &Brun, asked: &Asked, page: &mut Page) -> Exit {
    let mut record = standing(run);
    if is_unknown(&record) {
        return refuse_damaged(&run.id, &record, page);
    }
    let unseen = first_unseen(&record);
    // A question about the output is about all of it, whatever has been reported.
    let from =
        if asked.pattern.is_some() || asked.tail.is_some() { Position::default() } else { unseen };
    let command = page.command().clone();
    let mut watch = Watch::new(page, asked, from);
    watch.seen.matches.first_new_line = unseen.newlines + 1;
    let (mut buffer, since) = (vec![0; CHUNK], Instant::now());
    let mut progress = Progress::new(since);
    if let Some(log) = log
        && watch.wants_earlier()
    {
        read_part(log, 0..from.offset, &mut buffer, |raw| watch.push_earlier(raw));
    }
    loop {
        // The record is read first: once it tells of the end, the log has all that came before.
        record = standing(run);
        if is_unknown(&record) {
            return refuse_damaged(&run.id, &record, watch.seen.pager.page());
        }
        let last_round =
            record.ending.is_some() || args.wait.is_some_and(|wait| since.elapsed() >= wait);
        let before = watch.at.offset;
        if let Some(log) = log {
            let end = match record.gap {
                // What follows a gap is rewritten as the run goes on, so it is read only once.
                Some((gap, _)) if !last_round && asked.until.is_none() => gap,
                _ => log.metadata().map_or(0, |stat| stat.len()),
            };
            read_part(log, before..end, &mut buffer, |raw| watch.push(raw));
        }
        if watch.at.offset == before {
            watch.idle();
        }
        if last_round || watch.seen.pager.page().is_closed() || watch.seen.matches.awaited.is_some()
        {
            break;
        }
        progress.tick(Instant::now(), &mut watch, || verdict(&run.id, &record, None));
        std::thread::sleep(LOOK_EVERY);
    }
    progress.wipe(&mut watch);
    let _ = run.update(&watch.reported(record.ending.is_some()));

    let mut report = Report::new(watch);
    let verdict = verdict(&run.id, &record, report.awaited());
    match &verdict.log {
        Err(why) => report.notes.push(why.clone()),
        Ok(log) if report.is_empty() && from.offset > 0 => {
            report
                .notes
                .push(format!("no new output; the earlier: {}", read_log(&command, log, 1)));
        }
        Ok(_) => {}
    }
    if record.damaged {
        let log =
            verdict.log.iter().map(|log| format!("; its output: {}", read_log(&command, log, 1)));
        report.notes.push(format!(
            "the run's record is damaged, but has its end{}",
            log.collect::<String>()
        ));
    }
    report.notes.extend(record.gap.map(|_| {
        "the log is full and has a gap; past it, these are not the output's line numbers".to_owned()
    }));
    report.show_whole(&verdict).unwrap_or_else(|report| report.show_chosen(&verdict, &args.pattern))
}

/// The order of the list, and so a place in it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Recency {
    started_ms: u64,
    id: u64,
}

pub(crate) fn list(page: &mut Page) -> Result<Exit> {
    let cursor = page.resume::<Recency>("list")?;
    let mut runs: Vec<_> = Run::all(&store()?).map(|run| (standing(&run), run.id)).collect();
    let key = |record: &Record, id: &str| Recency {
        started_ms: record.started_ms.unwrap_or(0),
        id: u64::from_str_radix(id, 16).unwrap_or(0),
    };
    runs.sort_by_key(|(record, id)| Reverse(key(record, id)));
    runs.retain(|(record, id)| {
        !record.is_too_new() && cursor.as_ref().is_none_or(|cursor| key(record, id) <= cursor.place)
    });

    let (command, hints) = (page.command().clone(), page.hints());
    let mut pager = Pager::new(page, cursor.map(|cursor| cursor.progress));
    for (record, id) in &runs {
        let verdict = verdict(id, record, None);
        let seconds = verdict.elapsed.as_secs_f64();
        let (state, detail) = match &record.ending {
            None if record.damaged => ("damaged", "exit unknown".into()),
            None => ("running", format!("{seconds:.1}s")),
            Some(ending) => (
                if ending.killed { "killed" } else { "ended" },
                format!("exit {} after {seconds:.1}s", verdict.exit().0),
            ),
        };
        let line = pager.page().shorten(record.command.as_deref().unwrap_or_default());
        let label = format!("{id} {state} ({detail}) {line}");
        let own = [("state", state.into()), ("command", line.into())];
        let fields: Vec<_> = keys(id, record, pager.page())
            .into_iter()
            .chain(own)
            .map(|(key, value)| (key, Field::Json(value)))
            .collect();
        pager.push(&Row { label: label.as_bytes(), fields: &fields, ..Row::default() }, || {
            key(record, id)
        });
    }
    let notes = runs.is_empty().then(|| "no stored runs".to_owned());
    Ok(pager.finish(
        Frame { notes: notes.into_iter().collect(), ..Frame::default() },
        |cut, frame| {
            frame.truncated = Some(format!("showing runs {} of {}", cut.rows, frame.total));
            frame.next = Some(hints.next(command.clone(), cut.progress, cut.place));
        },
    ))
}
