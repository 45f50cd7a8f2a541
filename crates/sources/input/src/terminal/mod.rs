//! Terminal output as plain text.
//!
//! Only movement inside a line is acted out. Movement between lines is dropped, so that the
//! result has the line numbers of the raw log.

mod escape;
mod row;

use escape::{Effect, Sequence};
use memchr::{memchr, memchr3, memrchr};
use row::Row;

const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1b;

/// Cleaned lines are handed on in batches of this size, which spares the receiver a call a line.
const BATCH_BYTES: usize = 64 << 10;

/// A streaming filter that removes escape sequences and leaves redrawn lines in their last state.
///
/// It writes one newline for each that it reads, and keeps every byte that is not part of a
/// sequence, a carriage return or a backspace. The result does not depend on how the input is cut.
#[derive(Default)]
pub struct Plain {
    sequence: Sequence,
    row: Row,
    batch: Vec<u8>,
}

impl Plain {
    /// Hands `out` the lines that `input` completes. An unfinished line is held back, because it
    /// may yet be redrawn; a very long one is passed on in pieces.
    pub fn push(&mut self, mut input: &[u8], out: &mut impl FnMut(&[u8])) {
        while !input.is_empty() {
            if self.sequence.is_open() {
                input = self.continue_sequence(input);
            } else {
                let (text, rest) =
                    input.split_at(memchr3(ESCAPE, b'\r', BACKSPACE, input).unwrap_or(input.len()));
                input = match rest {
                    [b'\r', b'\n', rest @ ..]
                        if self.row.is_fresh() && text.len() < BATCH_BYTES =>
                    {
                        self.batch.extend_from_slice(text);
                        self.batch.push(b'\n');
                        rest
                    }
                    _ => {
                        self.write_text(text, out);
                        self.control(rest)
                    }
                };
            }
            if self.batch.len() >= BATCH_BYTES {
                self.flush(out);
            }
        }
        self.flush(out);
    }

    /// Hands `out` the held line, with no newline added.
    pub fn finish(&mut self, out: &mut impl FnMut(&[u8])) {
        self.sequence = Sequence::default();
        self.row.take(&mut self.batch);
        self.flush(out);
    }

    /// The current state of the held, unfinished last line.
    pub fn pending(&self) -> &[u8] {
        self.row.text()
    }

    /// Writes text in which newlines are the only bytes with an effect.
    fn write_text(&mut self, text: &[u8], out: &mut impl FnMut(&[u8])) {
        if text.is_empty() {
            return;
        }
        let Some(last_newline) = memrchr(b'\n', text) else {
            return self.write_in_row(text, out);
        };
        let (mut lines, unfinished) = text.split_at(last_newline + 1);
        if !self.row.is_fresh() {
            let end = memchr(b'\n', lines).unwrap_or(last_newline);
            self.write_in_row(&lines[..end], out);
            self.row.take(&mut self.batch);
            self.batch.push(b'\n');
            lines = &lines[end + 1..];
        }
        if !lines.is_empty() {
            self.flush(out);
            out(lines);
        }
        self.write_in_row(unfinished, out);
    }

    fn write_in_row(&mut self, mut text: &[u8], out: &mut impl FnMut(&[u8])) {
        while !text.is_empty() {
            text = self.row.write(text);
            if !text.is_empty() {
                self.row.take(&mut self.batch);
                self.flush(out);
            }
        }
    }

    /// Consumes bytes of the open sequence and returns those after it.
    fn continue_sequence<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        for (at, &byte) in input.iter().enumerate() {
            match self.sequence.advance(byte) {
                Effect::None => {}
                Effect::Broken => return &input[at..],
                Effect::Left(columns) => self.row.move_left(columns),
                Effect::Right(columns) => self.row.move_right(columns),
                Effect::Column(column) => {
                    self.row.move_to_start();
                    self.row.move_right(column);
                }
                Effect::EraseToEnd => self.row.erase_to_end(),
                Effect::EraseToCursor => self.row.erase_to_cursor(),
                Effect::EraseLine => self.row.clear(),
            }
            if !self.sequence.is_open() {
                return &input[at + 1..];
            }
        }
        &[]
    }

    /// Acts on the control character at the start of `input`, and returns what follows it.
    fn control<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        let Some((&byte, rest)) = input.split_first() else { return input };
        match byte {
            ESCAPE => match escape::after_colour(rest) {
                Some(rest) => return rest,
                None => self.sequence = Sequence::opened(),
            },
            BACKSPACE => self.row.move_left(1),
            _ => self.row.move_to_start(),
        }
        rest
    }

    fn flush(&mut self, out: &mut impl FnMut(&[u8])) {
        if !self.batch.is_empty() {
            out(&self.batch);
            self.batch.clear();
        }
    }
}
