//! The recent text of a file, from which the lines around a match are taken.

use std::collections::VecDeque;
use std::io;
use std::os::unix::fs::FileExt;

use bounded_input::Region;
use bytes::Bytes;

use crate::large;

/// Past this, the oldest text is put aside, so that `-B` can be of any size.
const MOST_HELD: usize = 16 << 20;
/// A file of such text is left at this size, so that it goes once its lines are too far back.
const SPILL_SIZE: u64 = 256 << 20;

/// The start of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LineStart {
    pub offset: u64,
    /// How many lines come before it.
    pub index: u64,
}

/// Whole lines, in memory, in a file, or both.
struct Piece {
    start: LineStart,
    held: Option<Bytes>,
    stored: Option<Region>,
}

#[derive(Default)]
pub(crate) struct Backlog {
    pieces: VecDeque<Piece>,
    /// How many of the first pieces have been put aside, and the bytes of the others.
    aside: usize,
    held: usize,
    spill: Option<Region>,
}

impl Backlog {
    pub fn of_whole(text: Bytes) -> Self {
        let piece = Piece { start: LineStart::default(), held: Some(text), stored: None };
        Self { pieces: [piece].into(), aside: 1, ..Self::default() }
    }

    /// Adds the next lines, and forgets those that are more than `reach` lines before them.
    pub fn add(
        &mut self,
        start: LineStart,
        held: Option<Bytes>,
        stored: Option<Region>,
        reach: u64,
    ) -> io::Result<()> {
        let size = held.as_ref().map_or(0, Bytes::len);
        self.held += size;
        self.pieces.push_back(Piece { start, held, stored });
        self.forget_while(|next| next.index + reach <= start.index);
        while self.held - size > MOST_HELD {
            let piece = &mut self.pieces[self.aside];
            let text = piece.held.take().unwrap_or_default();
            (self.aside, self.held) = (self.aside + 1, self.held - text.len());
            if piece.stored.is_none() {
                piece.stored = Some(spill(&mut self.spill, &text)?);
            }
        }
        Ok(())
    }

    /// Drops the first piece for as long as the start of the second passes `test`.
    fn forget_while(&mut self, test: impl Fn(LineStart) -> bool) {
        while self.pieces.get(1).is_some_and(|next| test(next.start)) {
            let held = self.pieces.pop_front().and_then(|piece| piece.held);
            match self.aside {
                0 => self.held -= held.map_or(0, |text| text.len()),
                _ => self.aside -= 1,
            }
        }
    }

    /// The first piece, which is read again if need be.
    fn front(&mut self) -> io::Result<(LineStart, &Bytes)> {
        let piece = self.pieces.front_mut().ok_or_else(Region::shrank)?;
        if let (None, Some(stored)) = (&piece.held, &piece.stored) {
            piece.held = Some(large::load(stored)?);
            self.aside = self.aside.max(1);
        }
        Ok((piece.start, piece.held.as_ref().ok_or_else(Region::shrank)?))
    }

    /// Finds the line with this `index`, by going back from `later`. Earlier lines may be forgotten.
    pub fn go_back(&mut self, later: LineStart, index: u64) -> io::Result<LineStart> {
        if index >= later.index {
            return Ok(later);
        }
        self.forget_while(|next| next.index <= index);
        let after_piece = self.pieces.get(1).map(|next| next.start);
        let end = after_piece.filter(|end| end.offset < later.offset).unwrap_or(later);
        let (start, text) = self.front()?;
        let before = text.get(..(end.offset - start.offset) as usize).ok_or_else(Region::shrank)?;
        let newline = memchr::memrchr_iter(b'\n', before).nth((end.index - index) as usize);
        Ok(LineStart { offset: start.offset + newline.map_or(0, |at| at as u64 + 1), index })
    }

    /// The line at `offset`, without its newline. Earlier lines may be forgotten.
    pub fn line_at(&mut self, offset: u64) -> io::Result<Bytes> {
        self.forget_while(|next| next.offset <= offset);
        let (start, text) = self.front()?;
        let rest =
            text.get(offset.wrapping_sub(start.offset) as usize..).ok_or_else(Region::shrank)?;
        Ok(text.slice_ref(&rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]))
    }
}

/// Adds `text` to the end of `file`, or to a new one, and tells where it is.
fn spill(file: &mut Option<Region>, text: &[u8]) -> io::Result<Region> {
    let last = match file.take() {
        Some(last) if last.base < SPILL_SIZE => last,
        _ => Region { file: large::unnamed_file()?, base: 0, len: 0 },
    };
    let stored = Region { base: last.base + last.len, len: text.len() as u64, ..last };
    stored.file.write_all_at(text, stored.base)?;
    Ok(file.insert(stored).clone())
}
