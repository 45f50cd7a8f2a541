//! The report on a run: its output whole if that fits, else the lines that matter.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bounded_base::{Exit, counted, escape};
use bounded_failure::{Focus, Piece};
use bounded_page::{Command, Frame, Rendered, Room, Style};

use crate::output::{Matched, Seen, Watch};
use crate::verdict::Verdict;

/// A success has little to explain, so its whole report is about this long.
const SUCCESS_BYTES: usize = 2000;

pub(crate) struct Report<'a> {
    seen: Seen<'a>,
    first_line: u64,
    lines: u64,
    bytes: u64,
    pub notes: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn new(mut watch: Watch<'a>) -> Self {
        watch.finish();
        let Watch { seen, from, at, .. } = watch;
        let bytes = at.offset - from.offset;
        let lines = at.newlines - from.newlines + u64::from(seen.ends_open);
        Self { seen, first_line: from.newlines + 1, lines, bytes, notes: Vec::new() }
    }

    /// With `--until`: whether a line matched.
    pub fn awaited(&self) -> Option<bool> {
        self.seen.asked.until.as_ref().map(|_| self.seen.matches.awaited.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.lines == 0
    }

    /// Whether even a whole report leaves out rows, so that the log must be kept.
    pub fn has_redraws(&self) -> bool {
        self.seen.redraws.dropped > 0
    }

    fn frame(&mut self, verdict: &Verdict) -> Frame {
        let patterns = [&self.seen.asked.pattern, &self.seen.asked.until].into_iter().flatten();
        let Seen { asked, matches, .. } = &self.seen;
        let found_nothing = [matches.count == 0, matches.awaited.is_none()];
        let readings = asked.other_readings.iter().zip(found_nothing);
        let readings = readings.filter_map(|(note, is_due)| note.clone().filter(|_| is_due));
        Frame {
            errors: patterns.filter_map(|pattern| Some(pattern.failure()?.message)).collect(),
            notes: self.notes.iter().cloned().chain(readings).collect(),
            total: self.lines,
            last_line: Some(verdict.last_line()),
            extra: verdict.json(self.seen.pager.page()),
            exit: verdict.exit(),
            ..Frame::default()
        }
    }

    /// Shows all of the output if that is what was asked for and it fits, and else gives the report back.
    pub fn show_whole(mut self, verdict: &Verdict) -> Result<Exit, Box<Self>> {
        let mut frame = self.frame(verdict);
        if self.has_redraws() {
            let rows = counted(self.seen.redraws.dropped, "row");
            let command = self.seen.pager.page().command();
            let read =
                verdict.log.iter().map(|log| format!("; {} has all", read_log(command, log, 1)));
            frame.note(format!(
                "left out {rows} that the command drew over{}",
                read.collect::<String>()
            ));
            self.seen.pass_masks_on();
        }
        let Seen { pager, asked, kept, rows, .. } = &mut self.seen;
        let all_asked = asked.tail.is_none_or(|tail| tail >= self.lines);
        if self.lines > 0 && !(all_asked && kept.whole.is_kept()) {
            return Err(Box::new(self));
        }
        kept.whole.show(rows, pager);
        if !pager.fits(&frame) {
            return Err(Box::new(self));
        }
        Ok(self.seen.pager.finish(frame, |_, _| {}))
    }

    /// Shows the lines that were asked for, or that explain the verdict.
    pub fn show_chosen(mut self, verdict: &Verdict, match_flags: &[OsString]) -> Exit {
        let mut frame = self.frame(verdict);
        self.seen.pass_masks_on();
        if self.seen.streams() {
            return self.seen.pager.finish(frame, |_, _| {});
        }
        let page = self.seen.pager.page();
        let (style, command) = (page.style(), page.command().clone());
        let size = format!("{}, {}", counted(self.lines, "line"), counted(self.bytes, "byte"));
        let evidence = std::mem::take(&mut self.seen.kept.digest).finish();
        let has_secrets = self.seen.kept.masks.as_ref().is_some_and(|masks| masks.knows_secrets());
        let Seen { mut pager, asked, matches, kept, .. } = self.seen;
        let page = pager.page();
        let match_count = matches.count;
        let (awaited, matches) = (matches.awaited, Vec::from(matches.kept));

        frame.first_line = Some(verdict.first_line(&size));
        if let Some(Matched { number, text, .. }) = &awaited {
            // A runner cannot mask a secret that has been shortened.
            let quote =
                if has_secrets { String::new() } else { format!(": {}", escape::name(text)) };
            frame.note(format!("--until matched line {number}{quote}"));
        }
        let read_all = verdict.log.as_ref().map(|log| read_log(&command, log, self.first_line));
        if let Err(why) = read_all {
            frame.note(why);
        }
        let read_all = read_all.ok();
        let read_matches = read_all
            .clone()
            .filter(|_| !match_flags.is_empty())
            .map(|read| read.with_value("--as", "log").with_values("--match", match_flags));
        let focus = match asked.tail {
            Some(tail) => Focus::Tail(tail),
            None if verdict.failed() => Focus::Failure,
            None => Focus::Success,
        };
        let is_brief = focus == Focus::Success && asked.pattern.is_none();
        // An overview by kind describes a whole output, and may clip a line inside a secret.
        if is_brief
            && self.first_line == 1
            && !has_secrets
            && let Some(overview) = kept.examiner.finish()
        {
            frame.next = read_all.clone().map(Into::into);
            return overview.show(page, &frame, read_all.as_ref(), false);
        }
        page.overview_within(if is_brief { SUCCESS_BYTES } else { usize::MAX }, |room| {
            if asked.pattern.is_none() {
                let frame = Frame { next: read_all.clone().map(Into::into), ..frame.clone() };
                let reader = read_all.as_ref();
                return bounded_overview::draw(style, &evidence, focus, room, frame, reader);
            }
            let rows = matching_rows(style, &matches, asked.tail.is_some(), room);
            let all = counted(match_count, "matching line");
            let what = format!("showing {} of {all}, of {} in all", rows.len(), self.lines);
            // With every match shown, what is left to see is the rest of the log.
            let next = if (rows.len() as u64) < match_count { &read_matches } else { &read_all };
            let next = next.clone().map(Into::into);
            (Frame { truncated: Some(what), total: match_count, next, ..frame.clone() }, rows)
        })
    }
}

/// The command that reads a log from its line `first_line` on.
pub(crate) fn read_log(brun: &Command, log: &Path, first_line: u64) -> Command {
    const SIGNATURE_BYTES: u64 = 16;
    let mut operand = OsString::from(log);
    if first_line > 1 {
        operand.push(format!(":{first_line}-"));
    }
    let read = brun.sibling("bread", &[]).with("--plain").on([operand]);
    // bread would otherwise unpack or decode output that starts as an archive or UTF-16 does.
    let mut start = Vec::new();
    let _ = File::open(log).and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut start));
    if bounded_input::is_plain_start(&start) { read } else { read.with_value("--encoding", "none") }
}

/// As many matches as fit, from the front or from the back. Unless all do, a long one is clipped.
fn matching_rows(
    style: Style,
    matches: &[Matched],
    from_back: bool,
    mut room: Room,
) -> Vec<Rendered> {
    let share = (room.bytes / matches.len().clamp(1, 8)).saturating_sub(80).max(40);
    let render = |matched: &Matched, share: usize| {
        let kept = escape::boundary(&matched.text, share);
        let omitted_bytes = matched.omitted_bytes + (matched.text.len() - kept) as u64;
        bounded_overview::render(
            style,
            &Piece::Line {
                number: matched.number,
                text: &matched.text[..kept],
                count: 1,
                omitted_bytes,
            },
        )
    };
    let unclipped: Vec<_> = matches.iter().map(|matched| render(matched, usize::MAX)).collect();
    let mut spare = room;
    if unclipped.iter().all(|row| spare.take(Room::of(row))) {
        return unclipped;
    }
    let mut rows: Vec<_> = matches.iter().map(|matched| render(matched, share)).collect();
    if from_back {
        let fitting = rows.iter().rev().take_while(|row| room.take(Room::of(row))).count();
        rows.split_off(rows.len() - fitting)
    } else {
        rows.into_iter().take_while(|row| room.take(Room::of(row))).collect()
    }
}
