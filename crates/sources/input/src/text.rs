//! Moves forward through decoded input, knowing its line and its offset.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{ControlFlow, Range};

use bounded_base::Deadline;

use crate::buffer::landing;
use crate::decode::Body;
use crate::region::{CHUNK, Region};

/// A place in decoded input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub offset: u64,
    /// The newlines before it, so the line there is number `newlines + 1`.
    pub newlines: u64,
    pub mid_line: bool,
}

impl Position {
    pub fn after(self, bytes: &[u8]) -> Self {
        Self {
            offset: self.offset + bytes.len() as u64,
            newlines: self.newlines + bytecount::count(bytes, b'\n') as u64,
            mid_line: bytes.last().map_or(self.mid_line, |&last| last != b'\n'),
        }
    }

    /// The lines that start before this position.
    pub fn lines(self) -> u64 {
        self.newlines + u64::from(self.mid_line)
    }
}

/// Where to stop: at this offset or after this many newlines, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub offset: u64,
    pub newlines: u64,
}

impl Goal {
    pub const END: Self = Self { offset: u64::MAX, newlines: u64::MAX };

    pub fn offset(offset: u64) -> Self {
        Self { offset, ..Self::END }
    }

    pub fn newlines(newlines: u64) -> Self {
        Self { newlines, ..Self::END }
    }

    pub fn reached(self, at: Position) -> bool {
        at.offset >= self.offset || at.newlines >= self.newlines
    }

    /// How many of `bytes`, which start at `at`, lie before the goal.
    pub fn within(self, at: Position, bytes: &[u8]) -> usize {
        if self.reached(at) {
            return 0;
        }
        let bytes = &bytes[..(self.offset - at.offset).min(bytes.len() as u64) as usize];
        let wanted = self.newlines - at.newlines;
        if wanted > bytes.len() as u64 || wanted > bytecount::count(bytes, b'\n') as u64 {
            return bytes.len();
        }
        memchr::memchr_iter(b'\n', bytes).nth(wanted as usize - 1).map_or(bytes.len(), |at| at + 1)
    }
}

/// A buffered reader of decoded input that skips at the speed of all cores where it can.
pub struct Text {
    body: Body,
    buffer: Vec<u8>,
    unread: Range<usize>,
    at: Position,
    deadline: Deadline,
}

impl Text {
    pub fn new(body: Body, deadline: Deadline) -> Self {
        Self { body, buffer: Vec::new(), unread: 0..0, at: Position::default(), deadline }
    }

    /// For a stream that is the rest of an input from `at` on.
    pub fn starting_at(self, at: Position) -> Self {
        Self { at, ..self }
    }

    pub fn at(&self) -> Position {
        self.at
    }

    pub fn deadline(&self) -> Deadline {
        self.deadline
    }

    pub fn region(&self) -> Option<&Region> {
        match &self.body {
            Body::Region(region) => Some(region),
            Body::Stream(_) => None,
        }
    }

    /// The next bytes before `goal`, which it then passes. Empty at the goal and at the end.
    pub fn next(&mut self, goal: Goal) -> io::Result<&[u8]> {
        if self.unread.is_empty() && !goal.reached(self.at) {
            self.refill()?;
        }
        let unread = &self.buffer[self.unread.clone()];
        let bytes = &unread[..goal.within(self.at, unread)];
        self.unread.start += bytes.len();
        self.at = self.at.after(bytes);
        Ok(bytes)
    }

    fn refill(&mut self) -> io::Result<()> {
        // A page needs little, so the buffer starts small and grows if reading goes on.
        let size = (self.buffer.len() * 4).clamp(16 << 10, CHUNK);
        let left =
            self.region().map_or(u64::MAX, |region| region.len.saturating_sub(self.at.offset));
        if left == 0 {
            return Ok(());
        }
        let offset = self.region().map_or(0, |region| region.base + self.at.offset);
        let room = landing(&mut self.buffer, offset, left.min(size as u64) as usize);
        let (start, buffer) = (room.start, &mut self.buffer[room]);
        let length = match &mut self.body {
            Body::Region(region) => {
                // The first page is read even when time is short: showing it costs nothing more.
                if size == CHUNK {
                    self.deadline.check()?;
                }
                region.read_at(self.at.offset, buffer)?
            }
            Body::Stream(reader) => reader.read(buffer)?,
        };
        self.unread = start..start + length;
        Ok(())
    }

    /// Moves to `goal`, or to the end if that comes first.
    pub fn skip(&mut self, goal: Goal) -> io::Result<()> {
        // What is near is reached before threads could start.
        let near = Goal { offset: goal.offset.min(self.at.offset + CHUNK as u64), ..goal };
        while !self.next(near)?.is_empty() {}
        if let Some(region) = self.region()
            && !goal.reached(self.at)
        {
            let (at, outcome) = count_towards(region, self.at, goal, self.deadline);
            self.jump(at)?;
            outcome?;
        }
        while !self.next(goal)?.is_empty() {}
        Ok(())
    }

    /// Moves to a position that is already known. In a file that costs nothing, and the count of
    /// newlines is taken on trust.
    pub fn jump(&mut self, to: Position) -> io::Result<()> {
        let Body::Region(region) = &self.body else { return self.skip(Goal::offset(to.offset)) };
        let offset = to.offset.min(region.len);
        let mut before = [b'\n'];
        if offset > 0 {
            region.read_at(offset - 1, &mut before)?;
        }
        self.at = Position { offset, newlines: to.newlines, mid_line: before != [b'\n'] };
        self.unread = 0..0;
        Ok(())
    }
}

impl Read for Text {
    /// Reads without counting lines, for a caller that does so itself.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Time may have run out while a pipe's start was looked at, and that start must not be lost.
        if self.at.offset > 0 {
            self.deadline.check()?;
        }
        let length = match &mut self.body {
            _ if !self.unread.is_empty() => {
                let length = (&self.buffer[self.unread.clone()]).read(buffer)?;
                self.unread.start += length;
                length
            }
            Body::Region(region) => region.read_at(self.at.offset, buffer)?,
            Body::Stream(reader) => reader.read(buffer)?,
        };
        self.at.offset += length as u64;
        Ok(length)
    }
}

/// Moves the offset that `region`'s file shares with other processes to `goal`.
pub fn leave_at(region: &Region, goal: Goal) -> io::Result<()> {
    let mut text = Text::new(Body::Region(region.clone()), Deadline::default());
    text.skip(goal)?;
    (&*region.file).seek(SeekFrom::Start(region.base + text.at.offset)).map(drop)
}

/// The start of the chunk that holds `goal`, found by counting newlines on all cores.
fn count_towards(
    region: &Region,
    from: Position,
    goal: Goal,
    deadline: Deadline,
) -> (Position, io::Result<()>) {
    let mut at = from;
    let outcome = region.count_chunks(from.offset..goal.offset, |length, newlines| {
        if deadline.passed() || at.newlines + newlines >= goal.newlines {
            return ControlFlow::Break(deadline.check());
        }
        at.offset += length;
        at.newlines += newlines;
        ControlFlow::Continue(())
    });
    (at, outcome)
}
