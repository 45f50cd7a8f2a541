//! Lays a frame out around its rows, as text or as JSON.

use bounded_base::escape::{self, Changes};
use serde_json::Value;

use crate::frame::Frame;
use crate::messages::{Chooser, Chosen};
use crate::output::{Destination, Stream};
use crate::room::Room;
use crate::row::Role;
use crate::settings::Settings;
use crate::status::Status;
use crate::style::{Rendered, Style};

/// What is known of a page's rows without looking at them again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Body {
    pub size: Room,
    /// Rows that JSON holds.
    pub returned: u64,
    pub changes: Changes,
    /// The last row has no newline, so a notice after it needs one.
    pub open: bool,
    /// The rows are not given at all, but counted or refused.
    pub refused: bool,
}

impl Body {
    pub fn add(&mut self, row: &Rendered) {
        self.size += Room::of(row);
        self.returned += u64::from(row.role != Role::Heading);
        self.changes |= row.changes;
        self.open = row.bytes.last().map_or(self.open, |&last| last != b'\n');
    }
}

/// A frame as the bytes that go around the rows.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// For stdout, before the rows.
    pub before: Vec<u8>,
    pub after: Vec<(Stream, Vec<u8>)>,
    /// The lines of both. JSON counts its rows only.
    lines: usize,
    /// What a terminal adds to them.
    returns: usize,
    /// Errors or notes had to be left out altogether.
    pub silenced: bool,
}

impl Layout {
    pub fn size(&self) -> Room {
        let after: usize = self.after.iter().map(|(_, bytes)| bytes.len()).sum();
        Room { bytes: self.before.len() + after + self.returns, lines: self.lines }
    }

    /// Under a cap of very few lines, keeps the last ones: the next command and the verdict.
    pub fn keep_last_lines(&mut self, most: usize) {
        let texts =
            [&mut self.before].into_iter().chain(self.after.iter_mut().map(|part| &mut part.1));
        for text in texts {
            while self.lines > most
                && let Some(end) = memchr::memchr(b'\n', text)
            {
                text.drain(..=end);
                self.lines -= 1;
            }
        }
    }
}

/// How much a layout may spend beyond what every cut must say.
#[derive(Clone, Copy, Debug)]
struct Allowance {
    /// For errors, notes, the summary and narrowing commands, in that order.
    optional: Room,
    /// For the next command, past which only its cursor is given.
    next: usize,
    /// Whether to include the listing, which is not paid for by the frame.
    lists: bool,
}

/// Fits a frame around its rows, in what is left of the cap.
pub(crate) struct Typesetter<'a> {
    pub settings: &'a Settings,
    pub style: Style,
    pub destination: Destination,
    pub room: Room,
}

impl Typesetter<'_> {
    /// Lays out `frame` with as many of its optional messages as `most` allows.
    pub(crate) fn fit(&self, frame: &Frame, body: &Body, most: Room) -> Layout {
        let mut allowance = Allowance {
            optional: Room::default(),
            next: self.settings.cap().bytes / 2,
            lists: false,
        };
        let mut bare = self.lay_out(frame, body, allowance);
        if bare.size().bytes > self.room.bytes * 7 / 8 {
            allowance.next = 0;
            bare = self.lay_out(frame, body, allowance);
        }
        allowance.optional = most.less(bare.size());
        allowance.lists = true;
        self.lay_out(frame, body, allowance)
    }

    /// The layout of a cut result: its frame leaves a third of the page to the rows, if it can.
    pub(crate) fn fit_cut(&self, frame: &Frame, body: &Body) -> Layout {
        let most = self.room.part(2, 3);
        let spare = self.room.less(body.size);
        let layout = self.fit(frame, body, most);
        // Rather fewer rows than an error or a blind spot that goes unmentioned.
        let last_resort = self.room.less(Room { bytes: 64, lines: 1 });
        match (layout.silenced, body.returned) {
            (false, _) => layout,
            (true, 0 | 1) => self.fit(frame, body, last_resort.min(spare)),
            (true, _) => self.fit(frame, body, last_resort),
        }
    }

    /// The layout for `rows` as a whole result, if they fit with what must be said of them.
    pub(crate) fn fit_whole(&self, frame: &Frame, body: &Body) -> Option<Layout> {
        let spare = self.room.less(body.size);
        let fits = |layout: &Layout| {
            self.room.holds(body.size)
                && spare.holds(layout.size())
                && (!layout.silenced || body.size.bytes == 0)
        };
        // Messages are chosen by a cautious estimate, so all of them may fit where it drops some.
        [self.room, spare].into_iter().map(|most| self.fit(frame, body, most)).find(fits)
    }

    fn lay_out(&self, frame: &Frame, body: &Body, allowance: Allowance) -> Layout {
        let mut notes = frame.notes.clone();
        notes.splice(0..0, self.escape_note(body.changes));
        let summary_share = self.settings.cap().part(1, 3);
        let mut chosen =
            Chooser { style: self.style, summary_share }.choose(frame, &notes, allowance.optional);
        let silenced = chosen.errors.is_empty() != frame.errors.is_empty()
            || chosen.notes.is_empty() != notes.is_empty()
            || (frame.summary_always
                && frame.truncated.is_none()
                && chosen.summary.len() < frame.summary.len());
        if allowance.lists {
            chosen.summary.extend_from_slice(&frame.listing);
        }
        let layout = if self.style.json {
            self.json_layout(frame, body, chosen, allowance.next)
        } else {
            self.text_layout(frame, body, &chosen, allowance.next)
        };
        Layout { silenced, returns: self.style.returns(layout.lines), ..layout }
    }

    fn escape_note(&self, changes: Changes) -> Option<String> {
        let parts = [
            (changes.invalid, self.settings.invalid_note),
            (changes.control, "control characters show as \\xNN"),
            (changes.lookalike, "a \\ precedes data that starts like a notice"),
            (changes.any(), self.settings.raw_note),
        ];
        let parts: Vec<_> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        changes.any().then(|| parts.join("; "))
    }

    fn text_layout(&self, frame: &Frame, body: &Body, chosen: &Chosen, next_most: usize) -> Layout {
        let mut text = TextLayout { layout: Layout::default(), style: self.style, open: body.open };
        let cut = frame.truncated.is_some();
        let on_stdout = (cut || frame.summary_always) && !self.style.data;
        let notices = if cut && on_stdout { Stream::Out } else { Stream::Err };
        // Data must not gain a newline, but a notice on the same file has to start a line.
        let merged = self.destination.merged;

        let spell = |status: &Status| status.spell(self.settings.cap().bytes / 3);
        let summary = chosen.summary.iter().map(|line| format!("[summary] {line}"));
        for line in frame.first_line.iter().map(spell).chain(summary) {
            if on_stdout {
                self.style.write_notice(&line, &mut text.layout.before);
                text.layout.lines += 1;
            } else {
                text.notice(Stream::Err, &line, merged);
            }
        }
        for error in &chosen.errors {
            text.notice(Stream::Err, &format!("{}: {error}", self.settings.command.tool), merged);
        }
        if let Some(what) = &frame.truncated {
            if notices == Stream::Out && !merged {
                let advice =
                    if self.settings.verdict { "see stdout" } else { "--no-limit gives them all" };
                let line = format!("[truncated: {} in all; {advice}]", frame.total_of("row"));
                text.notice(Stream::Err, &line, merged);
            }
            let advice = if self.style.data { "; --no-limit gives it all" } else { "" };
            text.notice(notices, &format!("[truncated: {what}{advice}]"), merged);
        }
        for note in &chosen.notes {
            text.notice(notices, &format!("[note: {note}]"), merged);
        }
        for &index in &chosen.narrow {
            text.notice(notices, &format!("[narrow] {}", frame.narrow[index]), merged);
        }
        if let Some(next) = &frame.next {
            let command = next.command.to_string();
            let line = match &next.cursor {
                _ if command.len() <= next_most => format!("[next] {command}"),
                Some(cursor) => format!("[note: for the next page add --cursor {cursor}]"),
                None => TOO_LONG.to_owned(),
            };
            text.notice(notices, &line, merged);
            if self.settings.more {
                text.notice(notices, "[note: Space for the next page, q to stop]", merged);
            }
        }
        if let Some(line) = &frame.last_line {
            text.notice(Stream::Out, &spell(line), merged);
        }
        text.layout
    }

    fn json_layout(&self, frame: &Frame, body: &Body, chosen: Chosen, next_most: usize) -> Layout {
        let mut notes = chosen.notes;
        let cursor = frame.next.as_ref().and_then(|next| next.cursor.clone());
        let mut next = frame.next.as_ref().map_or(Value::Null, |next| next.command.json());
        if next.to_string().len() > next_most {
            next = Value::Null;
            notes.push(if cursor.is_some() { "add --cursor" } else { "raise --max-bytes" }.into());
        }
        if frame.truncated.is_some() && self.destination.redirected && !self.settings.verdict {
            notes.push("--no-limit writes it all".into());
        }
        let narrow: Vec<_> = chosen.narrow.iter().map(|&at| frame.narrow[at].json()).collect();
        let mut members = vec![
            ("returned", body.returned.into()),
            ("total", frame.total.into()),
            ("total_exact", (!frame.uncounted).into()),
            ("complete", (frame.truncated.is_none() && !frame.uncounted && !body.refused).into()),
            ("next_cursor", cursor.into()),
            ("next", next),
            ("narrow", narrow.into()),
            ("notes", notes.into()),
        ];
        if !chosen.summary.is_empty() {
            members.push(("summary", chosen.summary.into()));
        }
        members.extend(frame.extra.iter().cloned());
        if !frame.errors.is_empty() {
            members.push(("errors", chosen.errors.into()));
        }
        let mut after = b"]".to_vec();
        for (key, value) in members {
            after.extend_from_slice(format!(",\"{key}\":").as_bytes());
            escape::json_value(&value, &mut after);
        }
        after.extend_from_slice(b"}\n");
        Layout { after: vec![(Stream::Out, after)], ..Layout::default() }
    }
}

const TOO_LONG: &str = "[note: the next command is too long for this cap; raise --max-bytes]";

struct TextLayout {
    layout: Layout,
    style: Style,
    /// stdout stands in the middle of a line.
    open: bool,
}

impl TextLayout {
    fn notice(&mut self, stream: Stream, line: &str, merged: bool) {
        let mut bytes = Vec::new();
        let follows_rows = stream == Stream::Out || merged;
        if follows_rows && std::mem::take(&mut self.open) {
            bytes.push(b'\n');
        }
        Style { color: self.style.color && follows_rows, ..self.style }
            .write_notice(line, &mut bytes);
        self.layout.lines += 1;
        match self.layout.after.last_mut() {
            Some((last, earlier)) if *last == stream => earlier.extend(bytes),
            _ => self.layout.after.push((stream, bytes)),
        }
    }
}
