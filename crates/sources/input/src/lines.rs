//! Numbered lines from a reader, in bounded memory.

use std::io::{self, Read};

use crate::buffer::Buffer;

/// One line of the input.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    /// Where it starts in the input.
    pub offset: u64,
    /// Without its `\n`, but with a `\r` before that. At most [`Lines::LONGEST`] bytes.
    pub text: &'a [u8],
    /// Whether the line goes on past `text`. A view that shows or filters it must say so.
    pub clipped: bool,
}

/// One or more whole lines. The last need not have its newline.
pub struct Chunk<'b> {
    pub offset: u64,
    pub bytes: &'b [u8],
    pub clipped: bool,
}

impl<'a> From<Line<'a>> for Chunk<'a> {
    fn from(Line { offset, text, clipped, .. }: Line<'a>) -> Self {
        // An empty line is nothing but its newline.
        Self { offset, bytes: if text.is_empty() { b"\n" } else { text }, clipped }
    }
}

/// Splits a reader into lines. It does its own buffering.
pub struct Lines<R> {
    buffer: Buffer<R>,
    number: u64,
    /// The rest of a clipped line is still to be passed over.
    skipping: bool,
}

impl<R: Read> Lines<R> {
    /// How much of one line is kept.
    pub const LONGEST: usize = 16 << 20;

    pub fn new(reader: R) -> Self {
        Self { buffer: Buffer::new(reader), number: 0, skipping: false }
    }

    /// For a reader that gives an input from line `number` on, which starts at `offset`.
    pub fn starting_at(self, number: u64, offset: u64) -> Self {
        Self { buffer: self.buffer.starting_at(offset), number: number - 1, ..self }
    }

    /// All the whole lines that are at hand, or else the next line. This leaves lines uncounted, so
    /// it does not mix with [`Self::next_line`].
    pub fn next_chunk(&mut self) -> io::Result<Option<Chunk<'_>>> {
        let offset = self.buffer.offset();
        if !self.skipping
            && let Some(last) = memchr::memrchr(b'\n', self.buffer.unread())
        {
            return Ok(Some(Chunk { offset, bytes: self.buffer.take(last + 1), clipped: false }));
        }
        Ok(self.next_line()?.map(Chunk::from))
    }

    /// The next line, or `None` at the end. A last line needs no newline.
    #[inline]
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        loop {
            let unread = self.buffer.unread();
            let newline = memchr::memchr(b'\n', &unread[searched..]).map(|at| searched + at);
            match newline {
                Some(at) if self.skipping => {
                    self.buffer.advance(at + 1);
                    self.skipping = false;
                    searched = 0;
                    continue;
                }
                Some(at) if at <= Self::LONGEST => return Ok(Some(self.take(at, at + 1))),
                None if self.skipping => self.buffer.advance(unread.len()),
                _ if unread.len() > Self::LONGEST => {
                    self.skipping = true;
                    return Ok(Some(self.take(Self::LONGEST, Self::LONGEST)));
                }
                _ => searched = unread.len(),
            }
            if !self.buffer.fill()? {
                return Ok((searched > 0).then(|| self.take(searched, searched)));
            }
        }
    }

    fn take(&mut self, length: usize, advance: usize) -> Line<'_> {
        let offset = self.buffer.offset();
        let text = &self.buffer.take(advance)[..length];
        self.number += 1;
        Line { number: self.number, offset, text, clipped: self.skipping }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_past_the_limit_is_clipped_and_the_next_keeps_its_number() {
        let longest = Lines::<&[u8]>::LONGEST;
        let input = [b"a\r\n\n", &vec![b'x'; longest + 500_000][..], b"\nlast"].concat();
        let mut lines = Lines::new(&input[..]);
        let mut seen = Vec::new();
        while let Some(line) = lines.next_line().unwrap() {
            seen.push((line.number, line.text.len(), line.clipped));
        }
        assert_eq!(seen, [(1, 2, false), (2, 0, false), (3, longest, true), (4, 4, false)]);
    }
}
