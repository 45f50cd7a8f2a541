//! A pull scanner: the caller steps into the containers that it cares about, and skips or takes
//! every other value whole. Either way each byte is checked, and lines are counted.

use std::io;

use bounded_base::view::{Error, Result};

use super::fault::{Fault, Place};
use super::grammar::{self, DEEPEST, Grammar, Outcome, Problem};
use super::text;
use crate::window::Window;
use crate::wording::brief;

const LONGEST_KEY: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl Kind {
    pub fn starting_with(byte: u8) -> Option<Self> {
        match byte {
            b'{' => Some(Self::Object),
            b'[' => Some(Self::Array),
            b'"' => Some(Self::String),
            b'0'..=b'9' | b'-' | b'N' | b'I' => Some(Self::Number),
            b't' | b'f' => Some(Self::Boolean),
            b'n' => Some(Self::Null),
            _ => None,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Object | Self::Array)
    }

    pub fn with_article(self) -> &'static str {
        ["an object", "an array", "a string", "a number", "a boolean", "null"][self as usize]
    }
}

/// A sound value that lies whole in the buffer, until the scanner next moves past it.
#[derive(Clone, Copy)]
pub struct Extent {
    start: Place,
    end: Place,
}

impl Extent {
    pub fn length(self) -> usize {
        (self.end.offset - self.start.offset) as usize
    }
}

pub struct Scanner<'r> {
    window: Window<'r>,
    grammar: Grammar,
    line: u64,
    line_start: u64,
    depth: usize,
    /// A container was just entered, so no comma is due.
    entered: bool,
    /// The last value measured, which is often asked for again.
    measured: Option<Extent>,
}

impl<'r> Scanner<'r> {
    /// Scans `window`, which starts on `line`.
    pub fn new(window: Window<'r>, line: u64) -> Self {
        let grammar = Grammar::default();
        Self { window, grammar, line, line_start: 0, depth: 0, entered: false, measured: None }
    }

    pub fn offset(&self) -> u64 {
        self.window.offset()
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    #[inline]
    fn place(&self) -> Place {
        Place { offset: self.window.offset(), line: self.line, line_start: self.line_start }
    }

    fn fault(&self, problem: Problem) -> Fault {
        Fault { place: self.place(), problem, found: self.window.unread().first().copied() }
    }

    /// A fault on the last line of the value that was just measured, `gap` bytes after it.
    pub fn fault_after(&self, extent: Extent, gap: usize, problem: Problem) -> Fault {
        let place = Place { offset: extent.end.offset + gap as u64, ..extent.end };
        Fault { place, problem, found: self.window.unread().get(extent.length() + gap).copied() }
    }

    /// The next `length` bytes, or fewer at the end, unconsumed.
    pub fn ahead(&mut self, length: usize) -> io::Result<&[u8]> {
        self.window.ahead(length)
    }

    /// Passes white space, and gives the byte after it.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.window.unread().first().copied() {
                Some(b' ' | b'\t' | b'\r') => self.window.advance(1),
                Some(b'\n') => {
                    self.window.advance(1);
                    self.line += 1;
                    self.line_start = self.window.offset();
                }
                Some(byte) => return Ok(Some(byte)),
                None if self.window.fill()? => {}
                None => return Ok(None),
            }
        }
    }

    /// Passes whatever is left of this line.
    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let end = memchr::memchr(b'\n', self.window.unread());
            self.window.advance(end.unwrap_or(self.window.unread().len()));
            if end.is_some() || !self.window.fill()? {
                return Ok(());
            }
        }
    }

    /// Moves to the start of the next value.
    #[inline]
    pub fn kind(&mut self) -> Result<Kind> {
        let kind = self.peek()?.and_then(Kind::starting_with);
        kind.ok_or_else(|| self.fault(grammar::VALUE).into())
    }

    /// Runs the grammar over the next value. With `keep`, nothing is consumed, and the result is
    /// `None` for a value of more than that many bytes.
    fn scan(&mut self, keep: Option<usize>) -> io::Result<Scanned> {
        self.grammar.begin(self.depth);
        let mut end = self.place();
        // One byte more than the value shows where a number ends.
        let most = keep.map_or(usize::MAX, |keep| keep.saturating_add(1));
        loop {
            let unread = self.window.unread();
            let scanned = (end.offset - self.window.offset()) as usize;
            let capped = unread.len() >= most;
            let data = &unread[scanned..unread.len().min(most)];
            let (at, outcome) = self.grammar.run(data, self.window.is_last() && !capped);
            if self.grammar.line_breaks > 0 {
                end.line += self.grammar.line_breaks;
                end.line_start = end.offset + self.grammar.line_start as u64;
            }
            end.offset += at as u64;
            match outcome {
                Outcome::Complete => return Ok(Ok((scanned + at < most).then_some(end))),
                Outcome::Broken(problem) => {
                    return Ok(Err(Fault { place: end, problem, found: data.get(at).copied() }));
                }
                Outcome::Hungry if capped => return Ok(Ok(None)),
                Outcome::Hungry if keep.is_none() => self.window.advance(at),
                Outcome::Hungry => {}
            }
            self.window.fill()?;
        }
    }

    #[inline]
    fn move_to(&mut self, place: Place) {
        self.window.seek(place.offset);
        (self.line, self.line_start) = (place.line, place.line_start);
    }

    #[inline]
    fn measured_here(&self) -> Option<Extent> {
        self.measured.filter(|extent| extent.start.offset == self.window.offset())
    }

    /// Passes the next value, in constant memory.
    pub fn skip(&mut self) -> Result<()> {
        let end = match self.measured_here() {
            Some(extent) => Some(extent.end),
            None => self.scan(None)??,
        };
        end.into_iter().for_each(|end| self.move_to(end));
        Ok(())
    }

    /// Looks over the next value without consuming it. `None` if it has more than `most` bytes.
    pub fn check(&mut self, most: usize) -> io::Result<std::result::Result<Option<Extent>, Fault>> {
        self.peek()?;
        if let Some(extent) = self.measured_here() {
            return Ok(Ok((extent.length() <= most).then_some(extent)));
        }
        let start = self.place();
        let checked = self.scan(Some(most))?.map(|end| end.map(|end| Extent { start, end }));
        if let Ok(extent) = checked {
            self.measured = extent;
        }
        Ok(checked)
    }

    /// Like [`Self::check`], where a fault ends the view.
    pub fn measure(&mut self, most: usize) -> Result<Option<Extent>> {
        Ok(self.check(most)??)
    }

    /// Brings the next value into the buffer, whatever its size.
    pub fn measure_whole(&mut self) -> Result<Extent> {
        self.measure(usize::MAX)?.ok_or_else(|| self.fault(grammar::VALUE).into())
    }

    /// The value that was just measured, as written.
    pub fn raw(&self, extent: Extent) -> &[u8] {
        &self.window.unread()[..extent.length()]
    }

    /// Goes back to a measured value, from inside it or from its end.
    pub fn return_to(&mut self, extent: Extent) {
        self.move_to(extent.start);
        self.measured = Some(extent);
    }

    /// Consumes the value that was just measured, and gives it as `jq -c` prints it.
    pub fn take_compact(&mut self, extent: Extent) -> &[u8] {
        (self.line, self.line_start) = (extent.end.line, extent.end.line_start);
        let raw = self.window.take(extent.length());
        let length = text::compact(raw);
        &raw[..length]
    }

    /// Steps into the container that [`Self::kind`] just found.
    pub fn enter(&mut self) -> Result<()> {
        if self.depth >= DEEPEST {
            return Err(self.fault(Problem::TooDeep).into());
        }
        self.window.advance(1);
        self.depth += 1;
        self.entered = true;
        Ok(())
    }

    #[inline]
    fn next_item(&mut self, closer: u8, problem: Problem) -> Result<bool> {
        let first = std::mem::take(&mut self.entered);
        match self.peek()? {
            Some(byte) if byte == closer => {
                self.window.advance(1);
                self.depth -= 1;
                return Ok(false);
            }
            _ if first => {}
            Some(b',') => self.window.advance(1),
            _ => return Err(self.fault(problem).into()),
        }
        Ok(true)
    }

    /// Moves to the next element, or out of the array.
    pub fn next_element(&mut self) -> Result<bool> {
        self.next_item(b']', grammar::AFTER_ELEMENT)
    }

    /// Moves to the value of the next member and decodes its `key`, or moves out of the object.
    pub fn next_member(&mut self, key: &mut String) -> Result<bool> {
        if !self.next_item(b'}', grammar::AFTER_MEMBER)? {
            return Ok(false);
        }
        if self.peek()? != Some(b'"') {
            return Err(self.fault(grammar::KEY).into());
        }
        key.clear();
        let unread = self.window.unread();
        let end = grammar::plain_end(unread, 1);
        if unread.get(end) == Some(&b'"') && end < LONGEST_KEY {
            text::push_lossy(key, &unread[1..end]);
            self.window.advance(end + 1);
        } else {
            self.read_unusual_key(key)?;
        }
        if self.peek()? != Some(b':') {
            return Err(self.fault(grammar::COLON).into());
        }
        self.window.advance(1);
        Ok(true)
    }

    /// Reads a key that has escapes or crosses the end of the buffer.
    #[cold]
    fn read_unusual_key(&mut self, key: &mut String) -> Result<()> {
        let Some(extent) = self.measure(LONGEST_KEY)? else {
            let (start, line) = (brief(self.window.unread(), 20), self.line);
            return Err(Error::Invalid(format!(
                "the key {start} on line {line} passes the limit of 1 MiB"
            )));
        };
        text::push_lossy(key, &text::content(self.raw(extent)));
        self.skip()
    }
}

/// The end of a value, `None` for one that is too large, or its fault.
type Scanned = std::result::Result<Option<Place>, Fault>;
