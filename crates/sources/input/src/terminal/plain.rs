//! The filter that turns terminal output into plain text.

use memchr::{memchr, memchr3, memrchr};
use wide::u8x32;

use super::escape::{self, Effect, Move, Sequence};
use super::line::Line;

const BACKSPACE: u8 = 0x08;
const ESCAPE: u8 = 0x1b;
/// Cleaned lines are handed on in batches of this size, which spares the receiver a call a line.
const BATCH_BYTES: usize = 64 << 10;
/// Output with this much overwritten text and still no LF is taken to have none at all.
const LONGEST_FIRST_LINE: usize = 8 << 20;

/// What a reader sees between the rows of one raw line.
pub const ROW_MARK: &str = " ⏎ ";

/// Takes what [`Plain`] makes.
pub trait Receiver {
    fn text(&mut self, text: &[u8]);

    /// The cursor has gone to another row, after all the text so far.
    fn moved(&mut self, _: Move) {}

    fn wants_drafts(&self) -> bool {
        false
    }

    /// The row that follows all the text so far, in a state that may be drawn over next.
    fn draft(&mut self, _: &[u8]) {}
}

impl<F: FnMut(&[u8])> Receiver for F {
    fn text(&mut self, text: &[u8]) {
        self(text);
    }
}

/// A streaming filter that removes escape sequences and leaves redrawn lines in their last state.
///
/// Overwritten text stays if it names a failure, or if the output has no LF at all, since CR may
/// then be what ends its lines. Text on another row overwrites nothing. So one raw line can give
/// several rows. The result does not depend on how the input is cut.
pub struct Plain {
    sequence: Sequence,
    line: Line,
    /// The first line as it reads if no LF ever comes. Once that is known, one of the two goes.
    without_lf: Option<Line>,
    /// How much of the first line's final text is the same either way.
    agreed: usize,
    /// The receiver tells rows from lines, and follows the cursor between them.
    follows_rows: bool,
}

impl Default for Plain {
    /// Puts [`ROW_MARK`] between rows, so that lines keep their numbers. Where the output has no
    /// LF, its rows become lines.
    fn default() -> Self {
        Self::new(ROW_MARK.as_bytes(), b"\n", false)
    }
}

impl Plain {
    /// The plain form of output that is at hand in one piece.
    pub fn of(output: &[u8]) -> Vec<u8> {
        let (mut plain, mut text) = (Self::default(), Vec::with_capacity(output.len()));
        let mut keep = |part: &[u8]| text.extend_from_slice(part);
        plain.push(output, &mut keep);
        plain.finish(&mut keep);
        text
    }

    /// Puts a CR between rows, and writes one LF for each that it reads.
    pub fn with_rows() -> Self {
        Self::new(b"\r", b"\r", true)
    }

    fn new(separator: &'static [u8], without_lf: &'static [u8], follows_rows: bool) -> Self {
        Self {
            sequence: Sequence::default(),
            line: Line::new(separator, false),
            without_lf: Some(Line::new(without_lf, true)),
            agreed: 0,
            follows_rows,
        }
    }

    /// Hands `out` the lines that `input` completes. An unfinished line is held back, because it
    /// may yet be redrawn; a very long one is passed on in pieces.
    pub fn push(&mut self, mut input: &[u8], out: &mut impl Receiver) {
        while !input.is_empty() {
            if self.sequence.is_open() {
                input = self.continue_sequence(input, out);
            } else {
                let (text, rest) = self.skip_colours(input);
                self.write_text(text, out);
                input = self.control(rest, out);
            }
            if self.line.done.len() >= BATCH_BYTES {
                self.flush(out);
            }
        }
        self.flush(out);
    }

    /// Hands `out` the held line, with no newline added.
    pub fn finish(&mut self, out: &mut impl Receiver) {
        self.sequence = Sequence::default();
        self.expect_no_lf();
        self.line.end();
        self.flush(out);
    }

    /// The current state of the held, unfinished last line.
    pub fn pending(&self) -> &[u8] {
        self.line.row.text()
    }

    /// Whether nothing has been drawn since the last LF, and there was one.
    fn is_after_lf(&self) -> bool {
        self.without_lf.is_none() && !self.line.keeps_all && self.line.is_fresh()
    }

    /// Splits `input` at its first control character, or at the start of that line. Where it can, it
    /// first copies the lines that have only colours and CRLF, as most have, with no cursor to follow.
    fn skip_colours<'a>(&mut self, mut input: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let first_control = |text| memchr3(ESCAPE, b'\r', BACKSPACE, text).unwrap_or(text.len());
        let control = first_control(input);
        if let Some(end) = memrchr(b'\n', &input[..control]) {
            return input.split_at(end + 1);
        } else if !self.is_after_lf() {
            return input.split_at(control);
        }
        let done = &mut self.line.done;
        let start = done.len();
        input = copy_without_colours(input, done);
        let unfinished = start + memrchr(b'\n', &done[start..]).map_or(0, |at| at + 1);
        let unfinished = done.split_off(unfinished);
        self.line.write(&unfinished);
        input.split_at(first_control(input))
    }

    /// Writes text in which newlines are the only bytes with an effect.
    fn write_text(&mut self, text: &[u8], out: &mut impl Receiver) {
        let lines_end = memrchr(b'\n', text).map_or(0, |at| at + 1);
        let (mut lines, unfinished) = text.split_at(lines_end);
        if !self.is_after_lf()
            && let Some(end) = memchr(b'\n', lines)
        {
            self.draw(|line| line.write(&lines[..end]));
            self.without_lf = None;
            self.line.end();
            self.line.keeps_all = false;
            self.line.done.push(b'\n');
            lines = &lines[end + 1..];
        }
        if !lines.is_empty() {
            self.flush(out);
            out.text(lines);
        }
        self.draw(|line| line.write(unfinished));
    }

    /// Consumes bytes of the open sequence and returns those after it.
    fn continue_sequence<'a>(&mut self, input: &'a [u8], out: &mut impl Receiver) -> &'a [u8] {
        for (at, &byte) in input.iter().enumerate() {
            match self.sequence.advance(byte) {
                Effect::None => {}
                Effect::Broken => return &input[at..],
                Effect::Left(columns) => self.draw(|line| line.move_left(columns)),
                Effect::Right(columns) => self.draw(|line| line.row.move_right(columns)),
                Effect::Column(column) => self.draw(|line| line.move_to_column(column)),
                Effect::EraseToEnd => self.draw(Line::erase_to_end),
                Effect::EraseToCursor => self.draw(Line::erase_to_cursor),
                Effect::EraseLine => self.draw(Line::erase),
                Effect::Vertical(to) => self.change_row(to, out),
            }
            if !self.sequence.is_open() {
                return &input[at + 1..];
            }
        }
        &[]
    }

    fn change_row(&mut self, to: Move, out: &mut impl Receiver) {
        if to != Move::Save {
            self.draw(Line::leave_row);
        }
        // A block can be redrawn with no LF at all, and the receiver must see that as it happens.
        if self.follows_rows && matches!(to, Move::Up(_)) {
            self.expect_no_lf();
        }
        if self.follows_rows && self.without_lf.is_none() {
            self.flush(out);
            out.moved(to);
        }
    }

    /// Acts on any control character at the start of `input`, and returns what follows it.
    fn control<'a>(&mut self, input: &'a [u8], out: &mut impl Receiver) -> &'a [u8] {
        let Some((&byte, rest)) = input.split_first() else { return input };
        match (byte, escape::colour_length(input)) {
            (ESCAPE, 0) => self.sequence = Sequence::opened(),
            (ESCAPE, length) => return &input[length..],
            (BACKSPACE, _) => self.draw(|line| line.move_left(1)),
            (b'\r', _) => self.draw(|line| line.move_to_column(0)),
            _ => return input,
        }
        if out.wants_drafts() {
            self.flush(out);
            out.draft(self.pending());
        }
        rest
    }

    /// Does the same to both readings of the line.
    fn draw(&mut self, action: impl Fn(&mut Line)) {
        action(&mut self.line);
        let Some(other) = &mut self.without_lf else { return };
        action(other);
        if !other.has_rows {
            self.agreed = self.line.done.len();
            other.done.clear();
        } else if other.done.len() > LONGEST_FIRST_LINE {
            self.expect_no_lf();
        }
    }

    fn expect_no_lf(&mut self) {
        let Some(mut other) = self.without_lf.take() else { return };
        other.done.splice(..0, self.line.done.drain(..self.agreed));
        self.line = other;
    }

    fn flush(&mut self, out: &mut impl Receiver) {
        let certain = if self.without_lf.is_some() { self.agreed } else { self.line.done.len() };
        if certain > 0 {
            out.text(&self.line.done[..certain]);
            self.line.done.drain(..certain);
        }
        self.agreed = 0;
    }
}

/// Appends a batch of `input` to `out` without colours and the CR of a CRLF, and returns the rest.
/// It stops early at any other control character, and before the last few bytes.
fn copy_without_colours<'a>(input: &'a [u8], out: &mut Vec<u8>) -> &'a [u8] {
    let (blocks, _) = input[..input.len().min(BATCH_BYTES)].as_chunks::<64>();
    let controls_in = |half: &[u8; 32]| {
        let is = |byte| u8x32::from(*half).simd_eq(u8x32::splat(byte));
        u64::from((is(ESCAPE) | is(b'\r') | is(BACKSPACE)).to_bitmask())
    };
    let mut copied = 0;
    for (block, start) in blocks.iter().zip((0..).step_by(64)) {
        let halves = block.as_chunks().0;
        let mut controls = controls_in(&halves[0]) | controls_in(&halves[1]) << 32;
        while controls != 0 {
            let at = start + controls.trailing_zeros() as usize;
            controls &= controls - 1;
            out.extend_from_slice(&input[copied..at]);
            copied = at
                + match &input[at..] {
                    // With the cursor at the end of the text, there is nothing to erase.
                    [ESCAPE, b'[', b'K', ..] => 3,
                    [b'\r', b'\n', ..] => 1,
                    rest => escape::colour_length(rest),
                };
            if copied == at {
                return &input[at..];
            }
        }
    }
    let end = copied.max(size_of_val(blocks));
    out.extend_from_slice(&input[copied..end]);
    &input[end..]
}
