//! Cuts the stream into blocks of whole lines, and holds back the latest as the tail.
//!
//! The cuts depend on the text alone, so nothing after this step can tell how it was pushed.

use std::collections::VecDeque;
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::sample::Line;

/// A block ends with the line that reaches this size.
const BLOCK_BYTES: usize = 32 << 10;
const TAIL_BYTES: usize = 1 << 20;
/// Past this size, the rest of the block's last line is only counted.
const MAX_BLOCK_BYTES: usize = BLOCK_BYTES + TAIL_BYTES;

#[derive(Default)]
pub(crate) struct Block {
    /// Every line of a closed block ends with a newline.
    pub(crate) text: Vec<u8>,
    pub(crate) first_line: u64,
    pub(crate) line_count: u64,
    /// Bytes missing from the end of the last line.
    omitted_bytes: u64,
}

impl Block {
    /// The number of the line after this block.
    pub(crate) fn end_line(&self) -> u64 {
        self.first_line + self.line_count
    }

    /// The lines in these bytes, of which the first has the given number.
    pub(crate) fn lines_in(
        &self,
        bytes: Range<usize>,
        number: u64,
    ) -> impl Iterator<Item = Line<'_>> + Clone {
        let mut rest = &self.text[bytes];
        (number..).map_while(move |number| {
            let end = memchr(b'\n', rest)?;
            let text = &rest[..end];
            rest = &rest[end + 1..];
            Some(self.line(number, text))
        })
    }

    /// The lines before the one that starts at `offset` and has the given number, nearest first.
    pub(crate) fn lines_before(
        &self,
        offset: usize,
        number: u64,
    ) -> impl Iterator<Item = Line<'_>> + Clone {
        let mut rest = &self.text[..offset];
        (0..number).rev().map_while(move |number| {
            let (_, before) = rest.split_last()?;
            let (earlier, text) = before.split_at(memrchr(b'\n', before).map_or(0, |at| at + 1));
            rest = earlier;
            Some(self.line(number, text))
        })
    }

    pub(crate) fn lines_backwards(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        self.lines_before(self.text.len(), self.end_line())
    }

    fn line<'a>(&self, number: u64, text: &'a [u8]) -> Line<'a> {
        let omitted_bytes = if number + 1 == self.end_line() { self.omitted_bytes } else { 0 };
        Line { number, text, omitted_bytes }
    }
}

pub(crate) struct Cutter {
    open: Block,
    tail: VecDeque<Block>,
    tail_bytes: usize,
}

impl Cutter {
    pub(crate) fn new(first_line: u64) -> Self {
        Self {
            open: Block { first_line, ..Block::default() },
            tail: VecDeque::new(),
            tail_bytes: 0,
        }
    }

    /// `retire` is given each block that leaves the tail, with the next, and returns a buffer to
    /// use again.
    pub(crate) fn push(
        &mut self,
        mut text: &[u8],
        retire: &mut impl FnMut(Block, Option<&Block>) -> Vec<u8>,
    ) {
        while !text.is_empty() {
            let filling = BLOCK_BYTES.saturating_sub(self.open.text.len()).min(text.len());
            let newline = memchr(b'\n', &text[filling..]).map(|at| filling + at);
            let taken = newline.unwrap_or(text.len());
            let kept = taken.min(MAX_BLOCK_BYTES - self.open.text.len());
            self.open.text.extend_from_slice(&text[..kept]);
            self.open.omitted_bytes += (taken - kept) as u64;
            let Some(newline) = newline else { return };
            text = &text[newline + 1..];
            self.open.text.push(b'\n');
            self.close_block();
            self.trim_tail(retire);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Block> {
        if let Some(&last) = self.open.text.last() {
            if last != b'\n' {
                self.open.text.push(b'\n');
            }
            self.close_block();
        }
        self.tail.into()
    }

    fn close_block(&mut self) {
        let mut block = std::mem::take(&mut self.open);
        block.line_count = bytecount::count(&block.text, b'\n') as u64;
        self.open.first_line = block.end_line();
        self.tail_bytes += block.text.len();
        self.tail.push_back(block);
    }

    fn trim_tail(&mut self, retire: &mut impl FnMut(Block, Option<&Block>) -> Vec<u8>) {
        while let Some(block) =
            self.tail.pop_front_if(|oldest| self.tail_bytes - oldest.text.len() >= TAIL_BYTES)
        {
            self.tail_bytes -= block.text.len();
            let mut buffer = retire(block, self.tail.front());
            // Buffers that long lines have enlarged would, in time, fill the whole tail.
            if buffer.capacity() <= 4 * BLOCK_BYTES {
                buffer.clear();
                self.open.text = buffer;
            }
        }
    }
}
