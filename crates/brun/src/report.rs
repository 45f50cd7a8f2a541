//! The report on a run: its output whole if that fits, else the lines that matter.

use std::ffi::OsString;

use bounded_evidence::{Digest, Evidence, Focus, Piece};
use bounded_page::{Command, End, Exit, Frame, Rendered, Room, Style, counted, escape};

use crate::verdict::Verdict;
use crate::watch::{Matched, Seen, Watch};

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
        let lines = if bytes > 0 { at.lines() - from.newlines } else { 0 };
        Self { seen, first_line: from.newlines + 1, lines, bytes, notes: Vec::new() }
    }

    /// With `--until`: whether a line matched.
    pub fn awaited(&self) -> Option<bool> {
        self.seen.asked.until.as_ref().map(|_| self.seen.awaited.is_some())
    }

    fn frame(&mut self, verdict: &Verdict) -> Frame {
        Frame {
            notes: self.notes.clone(),
            total: self.lines,
            last_line: Some(verdict.last_line(self.seen.pager.page().cap().bytes / 3)),
            extra: verdict.json(),
            exit: verdict.exit(),
            ..Frame::default()
        }
    }

    /// Shows all of the output if that is what was asked for and it fits, and else gives the report back.
    pub fn show_whole(mut self, verdict: &Verdict) -> Result<Exit, Box<Self>> {
        let frame = self.frame(verdict);
        let Seen { pager, asked, start, rows, .. } = &mut self.seen;
        if asked.pattern.is_some() || asked.tail.is_some() || start.len() > pager.page().cap().bytes
        {
            return Err(Box::new(self));
        }
        rows.each(start, End::Nothing, |row, _| {
            pager.push(row, || ());
            true
        });
        if !pager.fits(&frame) {
            return Err(Box::new(self));
        }
        Ok(self.seen.pager.finish(frame, |_, _| {}))
    }

    /// Shows the lines that were asked for, or that explain the verdict.
    pub fn show_chosen(mut self, verdict: &Verdict, match_flag: Option<&OsString>) -> Exit {
        let mut frame = self.frame(verdict);
        if self.seen.streams() {
            return self.seen.pager.finish(frame, |_, _| {});
        }
        let page = self.seen.pager.page();
        let (style, command) = (page.style(), page.command().clone());
        let size = format!("{}, {}", counted(self.lines, "line"), counted(self.bytes, "byte"));
        let evidence = std::mem::replace(&mut self.seen.digest, Digest::new(1)).finish();
        let Seen { mut pager, asked, matches, match_count, awaited, .. } = self.seen;
        let page = pager.page();
        let matches = Vec::from(matches);

        let everything =
            asked.tail.is_some_and(|tail| tail >= self.lines) && asked.pattern.is_none();
        if everything {
            let (rows, quoted) = bounded_report::draw(
                style,
                &evidence,
                Focus::Tail(self.lines),
                page.cap().part(2, 1),
            );
            if let Some(exit) = (quoted == evidence.lines() && self.bytes < page.cap().bytes as u64)
                .then(|| page.whole(&frame, &rows))
                .flatten()
            {
                return exit;
            }
        }
        frame.first_line = Some(verdict.first_line(&size));
        if let Some(Matched { number, text, .. }) = &awaited {
            frame.note(format!("--until matched line {number}: {}", escape::name(text)));
        }
        match &verdict.log {
            Ok(log) => {
                let mut operand = OsString::from(log);
                if self.first_line > 1 {
                    operand.push(format!(":{}-", self.first_line));
                }
                let read = command.sibling("bread", &[]).with("--plain").on([operand]);
                let matching = |pattern| -> Command {
                    read.clone().with_value("--as", "log").with_value("--match", pattern)
                };
                frame.next = Some(match_flag.map_or_else(|| read.clone(), matching).into());
            }
            Err(why) => frame.note(why.clone()),
        }
        let focus = match asked.tail {
            Some(tail) => Focus::Tail(tail),
            None if verdict.failed() => Focus::Failure,
            None => Focus::Success,
        };
        page.overview(|room| {
            let (rows, what) = if asked.pattern.is_some() {
                let rows = matching_rows(style, &matches, asked.tail.is_some(), room);
                let what = format!(
                    "showing {} of {match_count} matching lines, of {} in all",
                    rows.len(),
                    self.lines
                );
                (rows, what)
            } else {
                let (rows, quoted) = chosen_rows(style, &evidence, focus, room);
                (rows, format!("showing {quoted} of {}", counted(self.lines, "line")))
            };
            let total = if asked.pattern.is_some() { match_count } else { self.lines };
            (Frame { truncated: Some(what), total, ..frame.clone() }, rows)
        })
    }
}

fn chosen_rows(
    style: Style,
    evidence: &Evidence,
    focus: Focus,
    mut room: Room,
) -> (Vec<Rendered>, u64) {
    const NOTICES: usize = 200;
    if focus == Focus::Success {
        room.bytes = room.bytes.min(SUCCESS_BYTES - NOTICES);
    }
    bounded_report::draw(style, evidence, focus, room)
}

/// As many matches as fit, from the front or from the back. A long one is clipped to its share.
fn matching_rows(
    style: Style,
    matches: &[Matched],
    from_back: bool,
    mut room: Room,
) -> Vec<Rendered> {
    let share = (room.bytes / matches.len().clamp(1, 8)).saturating_sub(80).max(40);
    let render = |matched: &Matched| {
        let kept = escape::boundary(&matched.text, share);
        let omitted_bytes = matched.omitted_bytes + (matched.text.len() - kept) as u64;
        bounded_report::render(
            style,
            &Piece::Line {
                number: matched.number,
                text: &matched.text[..kept],
                count: 1,
                omitted_bytes,
            },
        )
    };
    let mut rows: Vec<_> = matches.iter().map(render).collect();
    if from_back {
        let fitting = rows.iter().rev().take_while(|row| room.take(Room::of(row))).count();
        rows.split_off(rows.len() - fitting)
    } else {
        rows.into_iter().take_while(|row| room.take(Room::of(row))).collect()
    }
}
