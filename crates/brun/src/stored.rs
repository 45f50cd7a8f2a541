//! `--attach`, `--stop` and `--list`: runs that another call started, known only through the store.

use std::cmp::Reverse;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant, SystemTime};

use bounded_input::{CHUNK, Position};
use bounded_page::{Error, Exit, Field, Frame, Page, Pager, Result, Row, cause, escape};
use bounded_store::{Ending, Record, Run, Store};

use crate::args::Brun;
use crate::progress::Progress;
use crate::report::Report;
use crate::verdict::Verdict;
use crate::watch::{Asked, Watch};

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// The grace between TERM and KILL, and time to spare.
const STOP_WITHIN: Duration = Duration::from_secs(10);

fn store() -> Result<Store> {
    Store::open().map_err(|error| {
        Error::new(format!("cannot open the store: {}; set BOUNDED_STATE_DIR", cause(&error)))
    })
}

fn find(id: &str) -> Result<Run> {
    let unknown = || {
        Error::new(format!(
            "no stored run has the id '{}'; brun --list shows them",
            escape::name(id.as_bytes())
        ))
    };
    Run::find(&store()?, id).ok_or_else(unknown)
}

/// A run's record. One whose keeper died without a word was killed, and its command with it.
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
    record.ending = record.ending.or((!live).then_some(lost));
    record
}

fn verdict(run: &Run, record: &Record, awaited: Option<bool>) -> Verdict {
    let started = Duration::from_millis(record.started_ms.unwrap_or(0));
    let so_far = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(started);
    Verdict {
        id: Some(run.id.clone()),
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
    let run = find(id)?;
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
    attach(id, args, asked, page).map(|_| Exit::DONE)
}

pub(crate) fn attach(id: &str, args: &Brun, asked: &Asked, page: &mut Page) -> Result<Exit> {
    let run = find(id)?;
    let mut record = run.record();
    let (offset, newlines) = record.shown.unwrap_or_default();
    let from = Position {
        offset: offset.min(record.gap_offset.unwrap_or(offset)),
        newlines,
        mid_line: false,
    };
    let mut watch = Watch::new(Pager::new(page, None), asked, from);
    let log = record.log.as_ref().and_then(|path| File::open(path).ok());
    let (mut progress, mut buffer, since) = (Progress::new(), vec![0; CHUNK], Instant::now());
    loop {
        // The record is read first: once it tells of the end, the log has all that came before.
        record = standing(&run);
        let last_round =
            record.ending.is_some() || args.wait.is_some_and(|wait| since.elapsed() >= wait);
        // What follows a gap is rewritten as the run goes on, so it is read only once.
        let settled = record.gap_offset.filter(|_| !last_round && asked.until.is_none());
        let before = watch.at.offset;
        if let Some(log) = &log {
            let end = settled.or(log.metadata().ok().map(|stat| stat.len())).unwrap_or(0);
            while let wanted @ 1.. = end.saturating_sub(watch.at.offset).min(CHUNK as u64) as usize
                && let Ok(length @ 1..) = log.read_at(&mut buffer[..wanted], watch.at.offset)
            {
                watch.push(&buffer[..length]);
            }
        }
        if watch.at.offset == before {
            watch.idle();
        }
        let page = watch.seen.pager.page();
        if last_round || page.is_closed() || watch.seen.awaited.is_some() {
            break;
        }
        progress.tick(watch.seen.pager.page(), watch.at.lines(), || {
            verdict(&run, &record, None).last_line(usize::MAX)
        });
        std::thread::sleep(LOOK_EVERY);
    }
    progress.wipe(watch.seen.pager.page());
    let shown = if record.ending.is_some() { watch.at.offset } else { watch.line_start };
    let _ = run.update(&Record { shown: Some((shown, watch.at.newlines)), ..Record::default() });

    let mut report = Report::new(watch);
    let verdict = verdict(&run, &record, report.awaited());
    report.notes.extend(verdict.log.clone().err());
    report.notes.extend(record.gap_offset.map(|_| {
        "the log is full and has a gap; past it, these are not the output's line numbers".to_owned()
    }));
    Ok(report
        .show_whole(&verdict)
        .unwrap_or_else(|report| report.show_chosen(&verdict, args.pattern.as_ref())))
}

pub(crate) fn list(page: &mut Page) -> Result<Exit> {
    let cursor = page.resume("list")?;
    let mut runs: Vec<_> =
        Run::all(&store()?).into_iter().map(|run| (standing(&run), run)).collect();
    let key = |record: &Record, run: &Run| {
        [record.started_ms.unwrap_or(0), u64::from_str_radix(&run.id, 16).unwrap_or(0)]
    };
    runs.sort_by_key(|(record, run)| Reverse(key(record, run)));
    runs.retain(|(record, run)| {
        cursor.as_ref().is_none_or(|cursor| key(record, run)[..] <= cursor.place[..])
    });

    let (command, hints) = (page.command().clone(), page.hints());
    let mut pager = Pager::new(page, cursor);
    for (record, run) in &runs {
        let verdict = verdict(run, record, None);
        let (state, exit) = match &record.ending {
            None => ("running", String::new()),
            Some(ending) => (
                if ending.killed { "killed" } else { "ended" },
                format!("exit {} after ", verdict.exit().0),
            ),
        };
        let line = escape::name(record.command.as_deref().unwrap_or_default().as_bytes());
        let label =
            format!("{} {state} ({exit}{:.1}s) {line}", run.id, verdict.elapsed.as_secs_f64());
        let own = [("state", state.into()), ("command", line.into())];
        let fields: Vec<_> = verdict
            .json()
            .into_iter()
            .chain(own)
            .map(|(key, value)| (key, Field::Json(value)))
            .collect();
        pager.push(&Row { label: label.as_bytes(), fields: &fields, ..Row::default() }, || {
            key(record, run)
        });
    }
    let notes = runs.is_empty().then(|| "no stored runs".to_owned());
    Ok(pager.finish(
        Frame { notes: notes.into_iter().collect(), ..Frame::default() },
        |mut cut, frame| {
            frame.truncated = Some(format!("showing runs {} of {}", cut.rows, frame.total));
            cut.cursor.place = cut.place.to_vec();
            frame.next = Some(hints.next(command.clone(), &cut.cursor));
        },
    ))
}
