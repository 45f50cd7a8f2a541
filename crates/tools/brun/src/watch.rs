//! Reads a command's output as it comes, in fixed memory, for all that a report may need.

use bounded_input::{Plain, Position};
use bounded_overview::Examiner;
use bounded_page::{Pager, TextRows};
use bounded_pattern::Pattern;
use bounded_store::Record;

use crate::digester::Digester;
use crate::matches::{Matched, Matches};

/// Without a cap, `--tail` shows output as it is only up to this size.
const MOST_KEPT_FOR_TAIL: usize = 1 << 20;

/// What the flags ask of the output.
#[derive(Default)]
pub(crate) struct Asked {
    pub tail: Option<u64>,
    pub pattern: Option<Pattern>,
    pub until: Option<Pattern>,
}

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
    pub digest: Digester,
    pub examiner: Examiner,
    /// All of it, as long as it may be shown whole.
    pub whole: Option<Vec<u8>>,
    most_whole: usize,
    pub rows: TextRows<'static>,
    pub matches: Matches<'a>,
    /// The last line has text but no newline. One of nothing but escape sequences is no line.
    pub ends_open: bool,
}

impl<'a> Watch<'a> {
    pub fn new(mut pager: Pager<'a, ()>, asked: &'a Asked, from: Position) -> Self {
        let lookahead = pager.page().lookahead().bytes;
        let lists_tail = asked.tail.is_some() && pager.page().is_unlimited();
        let seen = Seen {
            pager,
            asked,
            digest: Digester::new(from.newlines + 1),
            examiner: Examiner::default(),
            whole: asked.pattern.is_none().then(Vec::new),
            most_whole: if lists_tail { MOST_KEPT_FOR_TAIL } else { lookahead },
            rows: TextRows { newlines: from.newlines, ..TextRows::default() },
            matches: Matches::new(asked, from.newlines + 1, lookahead),
            ends_open: false,
        };
        Self { plain: Plain::default(), seen, from, at: from, line_start: from.offset }
    }

    pub fn push(&mut self, raw: &[u8]) {
        if let Some(newline) = memchr::memrchr(b'\n', raw) {
            self.line_start = self.at.offset + newline as u64 + 1;
        }
        self.at = self.at.after(raw);
        self.plain.push(raw, &mut |text| self.seen.take(text));
        if self.seen.pager.page().is_unlimited() {
            self.seen.pager.flush();
        }
    }

    /// Output has paused. A server's "ready" may have no newline, so the open line counts now.
    pub fn idle(&mut self) {
        self.seen.matches.test_open_line(self.plain.pending());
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
        self.plain.finish(&mut |text| self.seen.take(text));
        if self.seen.ends_open {
            self.seen.test(b"\n");
        }
        self.seen.rows.end_stream(&mut self.seen.pager);
    }
}

impl Seen<'_> {
    /// Whether rows go out as they come, so that there is nothing to choose at the end.
    pub fn streams(&mut self) -> bool {
        self.pager.page().is_unlimited() && self.asked.tail.is_none()
    }

    fn take(&mut self, text: &[u8]) {
        self.ends_open = text.last().map_or(self.ends_open, |&last| last != b'\n');
        self.test(text);
        if self.asked.pattern.is_some() {
            return;
        } else if self.streams() {
            return self.rows.stream(&mut self.pager, text);
        }
        self.whole.take_if(|whole| whole.len() + text.len() > self.most_whole);
        if let Some(whole) = &mut self.whole {
            whole.extend_from_slice(text);
        }
        self.digest.push(text);
        self.examiner.push(text);
    }

    fn test(&mut self, text: &[u8]) {
        let (streams, style) = (self.streams(), self.pager.style());
        let pager = &mut self.pager;
        let mut show = |Matched { number, text, omitted_bytes }: Matched| {
            bounded_overview::with_row(style, number, &text, 1, omitted_bytes, |row| {
                pager.push(row, || ());
            });
        };
        self.matches.push(text, if streams { Some(&mut show) } else { None });
    }
}
