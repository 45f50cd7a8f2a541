//! Reads a command's output as it comes, in fixed memory, for all that a report may need.

use std::collections::VecDeque;

use bounded_evidence::Digest;
use bounded_input::Position;
use bounded_page::{Pager, TextRows};
use bounded_pattern::Pattern;
use bounded_terminal::Plain;

/// A longer line is tested against `--match` and `--until` in pieces of this size.
const LONGEST_TESTED: usize = 1 << 20;

/// What the flags ask of the output.
#[derive(Default)]
pub(crate) struct Asked {
    pub tail: Option<u64>,
    pub pattern: Option<Pattern>,
    pub until: Option<Pattern>,
}

/// A line that a pattern matched, as far as a page could show it.
pub(crate) struct Matched {
    pub number: u64,
    pub text: Vec<u8>,
    pub omitted_bytes: u64,
}

pub(crate) struct Watch<'a> {
    plain: Plain,
    pub seen: Seen<'a>,
    /// Where in the raw output the watch began, has got to, and last saw a line start.
    pub from: Position,
    pub at: Position,
    pub line_start: u64,
}

/// What is kept of the cleaned text.
pub(crate) struct Seen<'a> {
    pub pager: Pager<'a, ()>,
    pub asked: &'a Asked,
    pub digest: Digest,
    /// The start: all of it, if it is no longer than the page.
    pub start: Vec<u8>,
    pub rows: TextRows<'static>,
    /// The first matches or, with `--tail`, the last.
    pub matches: VecDeque<Matched>,
    pub match_count: u64,
    pub awaited: Option<Matched>,
    match_bytes: usize,
    most_bytes: usize,
    /// The line being tested: its number, its text so far, and whether a piece of it has matched.
    line: (u64, Vec<u8>, bool),
}

impl<'a> Watch<'a> {
    pub fn new(mut pager: Pager<'a, ()>, asked: &'a Asked, from: Position) -> Self {
        let seen = Seen {
            most_bytes: pager.page().cap().bytes,
            pager,
            asked,
            digest: Digest::new(from.newlines + 1),
            start: Vec::new(),
            rows: TextRows { newlines: from.newlines, ..TextRows::default() },
            matches: VecDeque::new(),
            match_count: 0,
            awaited: None,
            match_bytes: 0,
            line: (from.newlines + 1, Vec::new(), false),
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
        let Seen { asked, awaited, line, most_bytes, .. } = &mut self.seen;
        let open = self.plain.pending();
        if awaited.is_none()
            && !open.is_empty()
            && asked.until.as_ref().is_some_and(|until| until.is_match(open))
        {
            *awaited = Some(Matched::new(line.0, open, *most_bytes));
        }
    }

    pub fn finish(&mut self) {
        self.plain.finish(&mut |text| self.seen.take(text));
        let last = std::mem::take(&mut self.seen.line.1);
        if !last.is_empty() {
            self.seen.test(&last);
        }
        self.seen.rows.end_stream(&mut self.seen.pager);
    }
}

impl Matched {
    fn new(number: u64, line: &[u8], most: usize) -> Self {
        let kept = bounded_page::escape::boundary(line, most);
        Self { number, text: line[..kept].to_vec(), omitted_bytes: (line.len() - kept) as u64 }
    }
}

impl Seen<'_> {
    /// Whether rows go out as they come, so that there is nothing to choose at the end.
    pub fn streams(&mut self) -> bool {
        self.pager.page().is_unlimited() && self.asked.tail.is_none()
    }

    fn take(&mut self, text: &[u8]) {
        if self.asked.pattern.is_some() || (self.asked.until.is_some() && self.awaited.is_none()) {
            self.test_lines(text);
        }
        if self.asked.pattern.is_some() {
        } else if self.streams() {
            self.rows.stream(&mut self.pager, text);
        } else {
            let wanted =
                if self.asked.tail.is_some() { 0 } else { self.most_bytes + 1 - self.start.len() };
            self.start.extend_from_slice(&text[..text.len().min(wanted)]);
            self.digest.push(text);
        }
    }

    fn test_lines(&mut self, text: &[u8]) {
        let mut open = std::mem::take(&mut self.line.1);
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', text) {
            if open.is_empty() {
                self.test(&text[start..newline]);
            } else {
                open.extend_from_slice(&text[start..newline]);
                self.test(&open);
                open.clear();
            }
            (self.line.0, self.line.2, start) = (self.line.0 + 1, false, newline + 1);
        }
        open.extend_from_slice(&text[start..]);
        if open.len() > LONGEST_TESTED {
            self.test(&open);
            // The overlap keeps a match that lies across two pieces.
            open.drain(..open.len() - LONGEST_TESTED / 16);
        }
        self.line.1 = open;
    }

    fn test(&mut self, line: &[u8]) {
        let matches = |pattern: &Option<Pattern>| {
            pattern.as_ref().is_some_and(|pattern| pattern.is_match(line))
        };
        if self.awaited.is_none() && matches(&self.asked.until) {
            self.awaited = Some(Matched::new(self.line.0, line, self.most_bytes));
        }
        if self.line.2 || !matches(&self.asked.pattern) {
            return;
        }
        self.line.2 = true;
        self.match_count += 1;
        if self.streams() {
            let style = self.pager.style();
            return bounded_report::with_row(style, self.line.0, line, 1, 0, |row| {
                self.pager.push(row, || ())
            });
        }
        let cost = |matched: &Matched| matched.text.len() + "1:\n".len();
        if self.asked.tail.is_some() || self.match_bytes <= self.most_bytes {
            let matched = Matched::new(self.line.0, line, self.most_bytes);
            self.match_bytes += cost(&matched);
            self.matches.push_back(matched);
        }
        while let Some(tail) = self.asked.tail
            && (self.matches.len() as u64 > tail || self.match_bytes > 3 * self.most_bytes)
            && let Some(oldest) = self.matches.pop_front()
        {
            self.match_bytes -= cost(&oldest);
        }
    }
}
