//! A pull scanner: the caller steps into the containers that it cares about, and skips or takes
//! every other value whole. Either way each byte is checked, and lines are counted.
//!
//! It is our own because no library streams JSON with line numbers at this speed: those that are as
//! fast hold the whole document, and those that stream build each value that they pass.

use std::io::{self, Read};
use std::rc::Rc;

use bounded_base::view::{Error, Result};

use super::fault::{Fault, Position};
use super::grammar::{self, Comment, DEEPEST, Grammar, Outcome, Problem};
use super::text;
use super::types::JsonType;
use crate::blocks::{self, Input};
use crate::wording::brief;

const LONGEST_KEY: usize = 1 << 20;

/// A sound value that lies whole in the buffer, until the scanner next moves past it.
#[derive(Clone, Copy)]
pub struct Extent {
    start: Position,
    end: Position,
}

impl Extent {
    pub fn length(self) -> usize {
        (self.end.offset - self.start.offset) as usize
    }
}

pub struct Scanner<'r> {
    input: Input<'r>,
    /// For JSON that was made from another format, the source's line for each of its lines.
    source_lines: Option<Rc<[u32]>>,
    /// A comment between values that the input ends in.
    pub open_comment: Option<Fault>,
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
    pub fn new(reader: &'r mut dyn Read) -> Self {
        Self { input: Input::new(reader), ..Self::over(Vec::new(), 1) }
    }

    /// Scans `text`, which starts on `line`.
    pub fn over(text: Vec<u8>, line: u64) -> Self {
        Self {
            input: Input::over(text),
            source_lines: None,
            open_comment: None,
            grammar: Grammar::default(),
            line,
            line_start: 0,
            depth: 0,
            entered: false,
            measured: None,
        }
    }

    /// For a reader that gives an input from the start of `line`, which is at `offset`.
    pub fn starting_at(self, line: u64, offset: u64) -> Self {
        Self { input: self.input.starting_at(offset), line, line_start: offset, ..self }
    }

    pub fn with_source_lines(self, lines: Rc<[u32]>) -> Self {
        Self { source_lines: Some(lines), ..self }
    }

    /// A scanner for a copy of the value that was just measured.
    pub fn copy_of(&self, extent: Extent) -> Scanner<'static> {
        let source_lines = self.source_lines.clone();
        Scanner { source_lines, ..Scanner::over(self.raw(extent).into(), self.line) }
    }

    pub fn offset(&self) -> u64 {
        self.input.offset()
    }

    pub fn line(&self) -> u64 {
        let source_line = |lines: &Rc<[u32]>| lines.get(self.line as usize - 1).copied();
        self.source_lines.as_ref().and_then(source_line).map_or(self.line, u64::from)
    }

    /// The whole lines that are at hand, after reading a block if there are none.
    pub fn lines_ahead(&mut self) -> io::Result<&[u8]> {
        if !self.input.unread().trim_ascii_start().contains(&b'\n') {
            blocks::read_block(&mut self.input)?;
        }
        let unread = self.input.unread();
        Ok(&unread[..memchr::memrchr(b'\n', unread).map_or(0, |at| at + 1)])
    }

    /// Passes `count` of those lines, which take `length` bytes.
    pub fn pass_lines(&mut self, count: u64, length: usize) {
        self.input.advance(length);
        self.line += count;
        self.line_start = self.input.offset();
    }

    /// This line and its offset, if it starts here.
    pub fn line_start(&self) -> Option<(u64, u64)> {
        (self.line_start == self.offset()).then_some((self.line, self.line_start))
    }

    /// Whether the line ends here.
    pub fn is_at_line_end(&self) -> bool {
        let mut rest = self.input.unread().iter();
        rest.find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) == Some(&b'\n')
    }

    #[inline]
    fn position(&self) -> Position {
        Position { offset: self.input.offset(), line: self.line, line_start: self.line_start }
    }

    #[cold]
    fn fault(&self, problem: Problem) -> Fault {
        let found = self.input.unread().first().copied();
        self.open_comment.unwrap_or(Fault { position: self.position(), problem, found })
    }

    /// A fault on the last line of the value that was just measured, `gap` bytes after it.
    pub fn fault_after(&self, extent: Extent, gap: usize, problem: Problem) -> Fault {
        let position = Position { offset: extent.end.offset + gap as u64, ..extent.end };
        Fault { position, problem, found: self.input.unread().get(extent.length() + gap).copied() }
    }

    /// The next `length` bytes, or fewer at the end, unconsumed.
    pub fn ahead(&mut self, length: usize) -> io::Result<&[u8]> {
        self.input.ahead(length)
    }

    /// Passes white space and comments, and gives the byte after them.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        match *self.input.unread() {
            [byte, ..] if byte > b' ' && byte != b'/' => Ok(Some(byte)),
            [b' ', byte, ..] if byte > b' ' && byte != b'/' => {
                self.input.advance(1);
                Ok(Some(byte))
            }
            _ => self.peek_further(),
        }
    }

    fn peek_further(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.input.unread().first().copied() {
                Some(b' ' | b'\t' | b'\r') => self.input.advance(1),
                Some(b'\n') => {
                    self.input.advance(1);
                    self.line += 1;
                    self.line_start = self.input.offset();
                }
                Some(b'/') if self.skip_comment()? => {}
                Some(byte) => return Ok(Some(byte)),
                None if self.input.fill()? => {}
                None => return Ok(None),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> io::Result<bool> {
        let Some(comment) = Comment::opening(self.input.ahead(2)?) else { return Ok(false) };
        let position = self.position();
        self.input.advance(2);
        loop {
            let (length, start) = (comment.length(self.input.unread()), self.input.offset());
            for at in memchr::memchr_iter(b'\n', self.input.take(length.unwrap_or_else(|all| all)))
            {
                (self.line, self.line_start) = (self.line + 1, start + at as u64 + 1);
            }
            if length.is_ok() {
                return Ok(true);
            } else if !self.input.fill()? {
                self.input.advance(self.input.unread().len());
                let fault = Fault { position, problem: grammar::COMMENT_END, found: None };
                self.open_comment = matches!(comment, Comment::Block).then_some(fault);
                return Ok(true);
            }
        }
    }

    /// Passes whatever is left of this line.
    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let end = memchr::memchr(b'\n', self.input.unread());
            self.input.advance(end.unwrap_or(self.input.unread().len()));
            if end.is_some() || !self.input.fill()? {
                return Ok(());
            }
        }
    }

    /// Moves to the start of the next value.
    #[inline]
    pub fn next_type(&mut self) -> Result<JsonType> {
        let kind = self.peek()?.and_then(JsonType::starting_with);
        kind.ok_or_else(|| self.fault(grammar::VALUE).into())
    }

    /// Runs the grammar over the next value. With `keep`, nothing is consumed, and the result is
    /// `None` for a value of more than that many bytes.
    fn scan(&mut self, keep: Option<usize>) -> io::Result<Scanned> {
        self.grammar.begin(self.depth);
        let mut end = self.position();
        // One byte more than the value shows where a number ends.
        let most = keep.map_or(usize::MAX, |keep| keep.saturating_add(1));
        loop {
            let unread = self.input.unread();
            let scanned = (end.offset - self.input.offset()) as usize;
            let capped = unread.len() >= most;
            let data = &unread[scanned..unread.len().min(most)];
            let (at, outcome) = self.grammar.run(data, self.input.is_last() && !capped);
            if self.grammar.line_breaks > 0 {
                end.line += self.grammar.line_breaks;
                end.line_start = end.offset + self.grammar.line_start as u64;
            }
            end.offset += at as u64;
            match outcome {
                Outcome::Complete => return Ok(Ok((scanned + at < most).then_some(end))),
                Outcome::Broken(problem) => {
                    return Ok(Err(Fault { position: end, problem, found: data.get(at).copied() }));
                }
                Outcome::Incomplete if capped => return Ok(Ok(None)),
                Outcome::Incomplete if keep.is_none() => self.input.advance(at),
                Outcome::Incomplete => {}
            }
            self.input.fill()?;
        }
    }

    #[inline]
    fn move_to(&mut self, position: Position) {
        self.input.seek(position.offset);
        (self.line, self.line_start) = (position.line, position.line_start);
    }

    #[inline]
    fn measured_here(&self) -> Option<Extent> {
        self.measured.filter(|extent| extent.start.offset == self.input.offset())
    }

    /// Passes the next value, in constant memory.
    #[inline]
    pub fn skip(&mut self) -> Result<()> {
        self.peek()?;
        match grammar::simple_length(self.input.unread()) {
            Some(length) => self.input.advance(length),
            None => self.skip_by_grammar()?,
        }
        Ok(())
    }

    fn skip_by_grammar(&mut self) -> Result<()> {
        let end = match self.measured_here() {
            Some(extent) => Some(extent.end),
            None => self.scan(None)??,
        };
        end.into_iter().for_each(|end| self.move_to(end));
        Ok(())
    }

    /// Consumes the next value and gives it as written, if it is a short scalar with no escapes.
    #[inline]
    pub fn take_simple(&mut self) -> Option<&[u8]> {
        let length = grammar::simple_length(self.input.unread())?;
        (length < LONGEST_KEY).then(|| &*self.input.take(length))
    }

    /// Looks over the next value without consuming it. `None` if it has more than `most` bytes.
    pub fn check(&mut self, most: usize) -> io::Result<std::result::Result<Option<Extent>, Fault>> {
        self.peek()?;
        if let Some(extent) = self.measured_here() {
            return Ok(Ok((extent.length() <= most).then_some(extent)));
        }
        let start = self.position();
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

    /// The value that was just measured, as written.
    pub fn raw(&self, extent: Extent) -> &[u8] {
        &self.input.unread()[..extent.length()]
    }

    /// Keeps the next value in the buffer, to come back to after reading it. `None` if it has more
    /// than `most` bytes.
    #[inline]
    pub fn keep(&mut self, most: usize) -> Result<Option<Position>> {
        let is_safe = self.input.is_last() && self.input.unread().len() <= most;
        Ok((is_safe || self.measure(most)?.is_some()).then(|| self.position()))
    }

    /// Goes back from the end of a value that was kept.
    pub fn return_to(&mut self, start: Position) -> Extent {
        let extent = Extent { start, end: self.position() };
        self.move_to(start);
        extent
    }

    /// Consumes the value that was just measured, and gives it as `jq -c` prints it.
    pub fn take_compact(&mut self, extent: Extent) -> &[u8] {
        (self.line, self.line_start) = (extent.end.line, extent.end.line_start);
        let raw = self.input.take(extent.length());
        let length = text::compact(raw);
        &raw[..length]
    }

    /// Consumes a string of any length, and gives it as `jq -c` prints it, a piece at a time, with
    /// whether more follows.
    pub fn take_in_pieces(
        &mut self,
        mut give: impl FnMut(&[u8], bool) -> Result<()>,
    ) -> Result<()> {
        const PIECE: usize = 64 << 10;
        self.grammar.begin(self.depth);
        // Each piece but the first gets a quote in front, so that it is read as part of a string.
        let mut opening: &[u8] = b"";
        loop {
            let data = match self.input.ahead(PIECE) {
                Ok(data) => data,
                Err(error) => return give(b"", false).and(Err(error.into())),
            };
            let (mut length, outcome) = self.grammar.run(data, data.len() < PIECE);
            if outcome == Outcome::Incomplete {
                length = text::whole_characters(&data[..length]);
            }
            let piece = text::compacted(&[opening, self.input.take(length)].concat());
            give(&piece[opening.len()..], outcome == Outcome::Incomplete)?;
            match outcome {
                Outcome::Incomplete => opening = b"\"",
                Outcome::Complete => return Ok(()),
                Outcome::Broken(problem) => return Err(self.fault(problem).into()),
            }
        }
    }

    /// Steps into the container that [`Self::next_type`] just found.
    #[inline]
    pub fn enter(&mut self) -> Result<()> {
        if self.depth >= DEEPEST {
            return Err(self.fault(Problem::TooDeep).into());
        }
        self.input.advance(1);
        self.depth += 1;
        self.entered = true;
        Ok(())
    }

    #[inline]
    fn next_item(&mut self, closer: u8, problem: Problem) -> Result<bool> {
        let mut next = self.peek()?;
        if !std::mem::take(&mut self.entered) && next != Some(closer) {
            if next != Some(b',') {
                return Err(self.fault(problem).into());
            }
            self.input.advance(1);
            next = self.peek()?;
        }
        if next == Some(closer) {
            self.input.advance(1);
            self.depth -= 1;
        }
        Ok(next != Some(closer))
    }

    /// Moves to the next element, or out of the array.
    pub fn next_element(&mut self) -> Result<bool> {
        self.next_item(b']', grammar::AFTER_ELEMENT)
    }

    /// Moves to the value of the next member and decodes its `key`, or moves out of the object.
    pub fn next_member(&mut self, key: &mut String) -> Result<bool> {
        key.clear();
        self.next_member_with(|bytes| text::push_lossy(key, bytes))
    }

    /// The same, lending the key where it lies.
    #[inline]
    pub fn next_member_with(&mut self, mut with_key: impl FnMut(&[u8])) -> Result<bool> {
        if !self.next_item(b'}', grammar::AFTER_MEMBER)? {
            return Ok(false);
        }
        if self.peek()? != Some(b'"') {
            return Err(self.fault(grammar::KEY).into());
        }
        let unread = self.input.unread();
        let end = grammar::plain_end(unread, 1);
        if unread.get(end) == Some(&b'"') && end < LONGEST_KEY {
            with_key(&unread[1..end]);
            self.input.advance(end + 1);
        } else {
            with_key(&self.read_unusual_key()?);
        }
        if self.peek()? != Some(b':') {
            return Err(self.fault(grammar::COLON).into());
        }
        self.input.advance(1);
        Ok(true)
    }

    /// Reads a key that has escapes or crosses the end of the buffer.
    #[cold]
    fn read_unusual_key(&mut self) -> Result<Vec<u8>> {
        let Some(extent) = self.measure(LONGEST_KEY)? else {
            let (start, line) = (brief(self.input.unread(), 20), self.line());
            return Err(Error::Invalid(format!(
                "the key {start} on line {line} passes the limit of 1 MiB"
            )));
        };
        let key = text::content(self.raw(extent)).into_owned();
        self.skip().map(|()| key)
    }
}

/// The end of a value, `None` for one that is too large, or its fault.
type Scanned = std::result::Result<Option<Position>, Fault>;
