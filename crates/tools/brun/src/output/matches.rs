//! Tests cleaned lines against `--match` and `--until`, and keeps what a page could show of them.

use std::collections::VecDeque;

use bounded_base::escape;
use bounded_pattern::Pattern;

use crate::args::Asked;

/// A longer line is tested in pieces of this size.
const LONGEST_TESTED: usize = 1 << 20;
/// Pieces overlap, which keeps a match that lies across two.
const OVERLAP: usize = LONGEST_TESTED / 16;

/// A line that a pattern matched, as far as a page could show it.
pub(crate) struct Matched {
    pub number: u64,
    pub text: Vec<u8>,
    pub omitted_bytes: u64,
}

/// Takes matches as they come, where there is no cap.
type Stream<'s> = Option<&'s mut dyn FnMut(Matched)>;

pub(crate) struct Matches<'a> {
    asked: &'a Asked,
    cap: usize,
    /// The first matches or, with `--tail`, the last.
    pub kept: VecDeque<Matched>,
    kept_cost: usize,
    pub count: u64,
    /// The line that `--until` waited for.
    pub awaited: Option<Matched>,
    /// Earlier lines have been reported, so `--until` does not wait for them.
    pub first_new_line: u64,
    /// The number of the line that comes next, and its text so far.
    number: u64,
    open: Vec<u8>,
    /// Set once that line is too long to hold.
    long: Option<LongLine>,
}

struct LongLine {
    start: Vec<u8>,
    /// How many of its bytes came before those in `open`.
    passed: u64,
    matched: bool,
}

fn holds(pattern: Option<&Pattern>, text: &[u8]) -> bool {
    pattern.is_some_and(|pattern| pattern.is_match(text))
}

impl<'a> Matches<'a> {
    pub fn new(asked: &'a Asked, first_line: u64, cap: usize) -> Self {
        Self {
            asked,
            cap,
            kept: VecDeque::new(),
            kept_cost: 0,
            count: 0,
            awaited: None,
            first_new_line: first_line,
            number: first_line,
            open: Vec::new(),
            long: None,
        }
    }

    fn until(&self) -> Option<&'a Pattern> {
        let waits = self.awaited.is_none() && self.number >= self.first_new_line;
        if waits { self.asked.until.as_ref() } else { None }
    }

    pub fn is_wanted(&self) -> bool {
        self.asked.pattern.is_some() || self.is_waiting()
    }

    pub fn is_waiting(&self) -> bool {
        self.asked.until.is_some() && self.awaited.is_none()
    }

    /// Each row of a line, which a CR ends, is tested by itself.
    pub fn push(&mut self, text: &[u8], mut stream: Stream<'_>) {
        let mut open = std::mem::take(&mut self.open);
        let mut start = 0;
        for newline in memchr::memchr2_iter(b'\n', b'\r', text) {
            if open.is_empty() {
                self.end_line(&text[start..newline], &mut stream);
            } else {
                open.extend_from_slice(&text[start..newline]);
                self.end_line(&open, &mut stream);
                open.clear();
            }
            self.number += u64::from(text[newline] == b'\n');
            start = newline + 1;
        }
        open.extend_from_slice(&text[start..]);
        if open.len() > LONGEST_TESTED {
            self.test_open_line(&open);
            let fresh = || LongLine { start: open.clone(), passed: 0, matched: false };
            let long = self.long.get_or_insert_with(fresh);
            long.matched = long.matched || holds(self.asked.pattern.as_ref(), &open);
            long.passed += open.drain(..open.len() - OVERLAP).len() as u64;
        }
        self.open = open;
    }

    /// `--until` does not wait for a line's end.
    pub fn test_open_line(&mut self, text: &[u8]) {
        if !text.is_empty() && holds(self.until(), text) {
            self.awaited = Some(self.matched(text));
        }
    }

    /// `rest` is the line, or the last piece of a long one.
    fn end_line(&mut self, rest: &[u8], stream: &mut Stream<'_>) {
        if holds(self.until(), rest) {
            self.awaited = Some(self.matched(rest));
        }
        if self.long.as_ref().is_some_and(|long| long.matched)
            || holds(self.asked.pattern.as_ref(), rest)
        {
            self.count += 1;
            match stream {
                Some(show) => show(self.matched(rest)),
                None => self.keep(rest),
            }
        }
        self.long = None;
    }

    fn matched(&self, rest: &[u8]) -> Matched {
        let (start, passed) = self.long.as_ref().map_or((rest, 0), |it| (&it.start, it.passed));
        let text = start[..escape::boundary(start, self.cap)].to_vec();
        let omitted_bytes = passed + rest.len() as u64 - text.len() as u64;
        Matched { number: self.number, text, omitted_bytes }
    }

    fn keep(&mut self, rest: &[u8]) {
        // A long line gets clipped, and must not keep the matches after it off the page.
        let most = self.cap / 16;
        let cost = |matched: &Matched| matched.text.len().min(most) + "1:\n".len();
        if self.asked.tail.is_some() || self.kept_cost <= self.cap {
            let matched = self.matched(rest);
            self.kept_cost += cost(&matched);
            self.kept.push_back(matched);
        }
        while let Some(tail) = self.asked.tail
            && (self.kept.len() as u64 > tail || self.kept_cost > 2 * self.cap)
            && let Some(oldest) = self.kept.pop_front()
        {
            self.kept_cost -= cost(&oldest);
        }
    }
}
