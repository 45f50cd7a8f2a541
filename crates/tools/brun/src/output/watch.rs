//! The way of the output: raw bytes are scanned for secrets and cleaned, and the text is then
//! matched, and streamed or kept.

use bounded_base::escape;
use bounded_base::vocabulary::mentions_failure;
use bounded_input::{Move, Plain, Position, ROW_MARK, Receiver, Redraws, Shown};
use bounded_overview::Examiner;
use bounded_page::{Page, Pager, TextRows};
use bounded_store::Record;

use super::digester::Digester;
use super::matches::{Matched, Matches};
use super::secrets::Masks;
use super::whole::{Whole, by_rows};
use crate::args::Asked;

/// Without a cap, `--tail` shows output as it is only up to this size.
const MOST_KEPT_FOR_TAIL: usize = 1 << 20;
/// More than any status line shows.
const LONGEST_LATEST: usize = 256;

pub(crate) struct Watch<'a> {
    plain: Plain,
    pub seen: Seen<'a>,
    /// Where in the raw output the watch began, has got to, and last saw a line start.
    pub from: Position,
    pub at: Position,
    line_start: u64,
}

/// What is kept of the cleaned text.
pub(crate) struct Seen<'a> {
    pub pager: Pager<'a, ()>,
    pub asked: &'a Asked,
    pub matches: Matches<'a>,
    pub rows: TextRows<'static>,
    pub redraws: Redraws,
    pub kept: Kept,
    /// The last line has text but no newline. One of nothing but escape sequences is no line.
    pub ends_open: bool,
    latest: Vec<u8>,
}

/// The text without redrawn rows, in the forms that a report chooses between.
pub(crate) struct Kept {
    pub whole: Whole,
    pub digest: Digester,
    pub examiner: Examiner,
    pub masks: Option<Masks>,
    /// The output has had an LF, or has moved between rows.
    has_lines: bool,
}

impl<'a> Watch<'a> {
    pub fn new(page: &'a mut Page, asked: &'a Asked, from: Position) -> Self {
        let masks = Masks::for_this_job(page);
        let lookahead = page.lookahead().bytes;
        let most_whole = if page.is_unlimited() { MOST_KEPT_FOR_TAIL } else { lookahead };
        let kept = Kept {
            whole: Whole::within(asked.pattern.is_none().then_some(most_whole)),
            digest: Digester::new(from.newlines + 1),
            examiner: Examiner::default(),
            masks,
            has_lines: false,
        };
        let seen = Seen {
            pager: Pager::new(page, None),
            asked,
            matches: Matches::new(asked, from.newlines + 1, lookahead),
            rows: TextRows { newlines: from.newlines, ..TextRows::default() },
            redraws: Redraws::default(),
            kept,
            ends_open: false,
            latest: Vec::new(),
        };
        Self { plain: Plain::with_rows(), seen, from, at: from, line_start: from.offset }
    }

    /// Whether output from before the watch began matters, as it does for its mask commands.
    pub fn wants_earlier(&self) -> bool {
        self.seen.kept.masks.is_some()
    }

    pub fn push_earlier(&mut self, raw: &[u8]) {
        self.seen.kept.masks.iter_mut().for_each(|masks| masks.scan(raw));
        self.seen.pass_masks_on();
    }

    pub fn push(&mut self, raw: &[u8]) {
        if let Some(newline) = memchr::memrchr(b'\n', raw) {
            self.line_start = self.at.offset + newline as u64 + 1;
            self.seen.kept.has_lines = true;
        }
        self.at = self.at.after(raw);
        self.seen.kept.masks.iter_mut().for_each(|masks| masks.scan(raw));
        self.seen.route_masks();
        self.plain.push(raw, &mut self.seen);
        if self.seen.pager.page().is_unlimited() {
            self.seen.pager.flush();
        }
    }

    /// Output has paused. A server's "ready" may have no newline, so the open line counts now.
    pub fn idle(&mut self) {
        self.seen.matches.test_open_line(self.plain.pending());
    }

    /// The last text that the command wrote. In a CI job there is none, since it may be a secret.
    pub fn latest(&self) -> Vec<u8> {
        let open = self.plain.pending().trim_ascii();
        match open {
            _ if self.seen.kept.masks.is_some() => Vec::new(),
            [] => self.seen.latest.clone(),
            _ => escape::clip(open, LONGEST_LATEST).to_vec(),
        }
    }

    /// What a report now tells later calls. A line that may yet go on is shown again with its rest.
    pub fn reported(&self, ended: bool) -> Record {
        let offset = if ended { self.at.offset } else { self.line_start };
        Record {
            shown: Some((offset, self.at.newlines)),
            end_shown: ended.then_some(true),
            ..Record::default()
        }
    }

    pub fn finish(&mut self) {
        let seen = &mut self.seen;
        seen.kept.masks.iter_mut().for_each(Masks::end_line);
        seen.route_masks();
        self.plain.finish(seen);
        if seen.ends_open {
            seen.test(b"\n");
        }
        seen.redraws.finish(&mut |shown| seen.kept.push(shown));
        seen.rows.end_stream(&mut seen.pager);
    }
}

impl Receiver for Seen<'_> {
    fn text(&mut self, text: &[u8]) {
        self.ends_open = text.last().map_or(self.ends_open, |&last| last != b'\n');
        if let Some(row) = last_row(text) {
            row.clone_into(&mut self.latest);
        }
        self.test(text);
        if self.asked.pattern.is_some() {
            return;
        }
        if self.streams() {
            by_rows(&mut self.rows, text, |rows, text| rows.stream(&mut self.pager, text));
        } else {
            self.redraws.push(text, &mut |shown| self.kept.push(shown));
        }
    }

    fn wants_drafts(&self) -> bool {
        self.matches.is_waiting()
    }

    fn draft(&mut self, row: &[u8]) {
        self.matches.test_open_line(row);
    }

    fn moved(&mut self, to: Move) {
        self.kept.has_lines = true;
        self.redraws.moved(to);
    }
}

fn last_row(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_end();
    let start = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1);
    (!text.is_empty()).then(|| escape::clip(text[start..].trim_ascii_start(), LONGEST_LATEST))
}

impl Seen<'_> {
    /// Whether rows go out as they come, so that there is nothing to choose at the end.
    pub fn streams(&mut self) -> bool {
        self.pager.page().is_unlimited() && self.asked.tail.is_none()
    }

    pub fn pass_masks_on(&mut self) {
        if let Some(masks) = &mut self.kept.masks {
            masks.pass_on(self.pager.page());
        }
    }

    /// Passes mask commands on at once, unless they may yet be shown in their place among the rows.
    fn route_masks(&mut self) {
        let (streams, is_json) = (self.streams(), self.pager.style().json);
        let Some(masks) = &mut self.kept.masks else { return };
        if masks.is_urgent || is_json || !self.kept.whole.is_kept() {
            masks.pass_on(self.pager.page());
        } else if streams {
            masks.forget();
        }
    }

    fn test(&mut self, text: &[u8]) {
        if !self.matches.is_wanted() {
            return;
        }
        let (streams, style) = (self.streams(), self.pager.style());
        let pager = &mut self.pager;
        let mut show = |Matched { number, text, omitted_bytes }: Matched| {
            bounded_overview::with_row(style, number, &text, 1, omitted_bytes, |row| {
                pager.push(row, || ());
            });
        };
        let text = match &mut self.kept.masks {
            Some(masks) if self.asked.pattern.is_some() => masks.hide(text),
            _ => text.into(),
        };
        self.matches.push(&text, if streams { Some(&mut show) } else { None });
    }
}

impl Kept {
    fn push(&mut self, shown: Shown<'_>) {
        self.whole.push(&shown);
        let Shown::Text(text) = shown else {
            self.examiner.push(b"\n");
            return self.digest.push(b"\n");
        };
        let text = self.masks.as_mut().map_or(text.into(), |masks| masks.hide(text));
        self.examiner.push(&text);
        // The digest knows only lines, so it gets the rows of one side by side. Of output with no
        // LF, which is all one line, it gets the rows that would have stayed if there were one.
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', &text) {
            if self.has_lines || mentions_failure(&text[start..end]) {
                self.digest.push(&text[start..end]);
                self.digest.push(ROW_MARK.as_bytes());
            }
            start = end + 1;
        }
        self.digest.push(&text[start..]);
    }
}
