//! Decides which lines to keep: all of the head and the tail, and between them the surroundings
//! of marked lines that say something new.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use memchr::{memchr, memrchr};

use super::{Block, JUDGED_BYTES, Likeness, Line, Sample, markers};

const HEAD_BYTES: usize = 1 << 20;
/// With short lines, this limits the head and the judged part of the tail before their bytes do.
const END_LINES: u64 = 16_000;
const MAX_SAMPLE_BYTES: usize = 7 << 20;
const MAX_SAMPLE_LINES: usize = 96_000;
const MIDDLE_LINE_BYTES: usize = 2 * JUDGED_BYTES;

const LINES_BEFORE: u64 = 16;
const LINES_AFTER: u64 = 32;

/// How often the same message is kept.
const COPIES: u8 = 3;
/// Lines with the same marker between the same two characters are a family. Each may have this
/// many excerpts, so that a flood of ever different lines leaves room for other families.
const FAMILY_EXCERPTS: u32 = 48;
/// A family gets this many more with every doubling of the stream, so that it is never shut out.
const FAMILY_EXCERPTS_PER_DOUBLING: u32 = 16;

/// The last quarter of the sample is for families that have had fewer than this.
const RARE_FAMILY_EXCERPTS: u32 = 4;

/// A marked line, and the next one if that carries its message.
type Message = (Likeness, Option<Likeness>);
type Family = [u8; 4];

#[derive(Default)]
pub(crate) struct Sieve {
    sample: Sample,
    past_head: bool,
    /// Holds the lines before the first of a block.
    previous: Block,
    /// The number of the line after the excerpt that is being kept.
    excerpt_end: u64,
    /// Skipped lines that the next excerpt may yet include, and so are not counted yet.
    undecided: VecDeque<(u64, Likeness)>,
    copies: HashMap<Message, u8>,
    families: HashMap<Family, u32>,
    shapes: bounded_logs::Shapes,
}

impl Sieve {
    /// Returns a buffer that is no longer needed.
    pub(crate) fn take_in(&mut self, block: Block) -> Vec<u8> {
        self.read(&block, None);
        std::mem::replace(&mut self.previous, block).text
    }

    pub(crate) fn finish(mut self, tail: &[Block]) -> Sample {
        let end_line = tail.last().map_or(0, Block::end_line);
        let mut previous = None;
        for block in tail {
            if end_line - block.end_line() < END_LINES {
                self.count_skipped_before(u64::MAX);
                self.keep_whole(block);
            } else {
                self.read(block, previous);
            }
            previous = Some(block);
        }
        self.sample
    }

    fn read(&mut self, block: &Block, previous: Option<&Block>) {
        self.past_head |=
            self.sample.bytes() >= HEAD_BYTES || self.sample.len() as u64 >= END_LINES;
        if self.past_head {
            let retired = std::mem::take(&mut self.previous);
            self.skim(block, previous.unwrap_or(&retired));
            self.previous = retired;
        } else {
            self.keep_whole(block);
            // An error may begin in the last lines of the head.
            self.excerpt_end = block.end_line() + LINES_AFTER;
        }
    }

    fn keep_whole(&mut self, block: &Block) {
        block.lines_from(0, block.first_line).for_each(|line| self.sample.add(line));
    }

    fn skim(&mut self, block: &Block, previous: &Block) {
        let text = &block.text[..];
        self.extend_excerpt(block.lines_from(0, block.first_line));
        let (mut offset, mut number) = (0, block.first_line);
        while let Some(found) = markers::find(&text[offset..]) {
            let marker = offset + found.start..offset + found.end;
            let start =
                memrchr(b'\n', &text[offset..marker.start]).map_or(offset, |at| offset + at + 1);
            let mut end =
                memchr(b'\n', &text[marker.end..]).map_or(text.len() - 1, |at| marker.end + at);
            if start > offset {
                number += bytecount::count(&text[offset..start], b'\n') as u64;
            }
            if marker.start - start < JUDGED_BYTES {
                let line = &text[start..end];
                let likeness = Likeness::of_marked(line, &mut self.shapes);
                // After a colon, the message is on the next line.
                let sequel =
                    line.ends_with(b":").then(|| block.lines_from(end + 1, number + 1).next());
                let message =
                    (likeness, sequel.flatten().map(|next| Likeness::new(next.text, false)));
                if self.admits(message, family(text, marker), number) {
                    let before =
                        block.lines_before(start, number).chain(previous.lines_backwards());
                    self.start_excerpt(number, before);
                    self.extend_excerpt(block.lines_from(start, number));
                } else if number >= self.sample.end_line() {
                    // A program stuck in a loop writes the very same line, which needs no second look.
                    let rest = text[end + 1..].chunks_exact(end + 1 - start);
                    let same = rest
                        .take_while(|next| message.1.is_none() && **next == text[start..=end])
                        .count();
                    self.skip_run(number..number + 1 + same as u64, likeness);
                    end += same * (end + 1 - start);
                    number += same as u64;
                }
            }
            (offset, number) = (end + 1, number + 1);
        }
    }

    fn admits(&mut self, message: Message, family: Family, number: u64) -> bool {
        let fuller_than = |quarters: usize| {
            self.sample.bytes() >= MAX_SAMPLE_BYTES / 4 * quarters
                || self.sample.len() >= MAX_SAMPLE_LINES / 4 * quarters
        };
        if self.copies.get(&message) == Some(&COPIES) || fuller_than(4) {
            return false;
        }
        let doublings = (number / END_LINES).max(1).ilog2();
        let allowance = if fuller_than(3) {
            RARE_FAMILY_EXCERPTS
        } else {
            FAMILY_EXCERPTS + FAMILY_EXCERPTS_PER_DOUBLING * doublings
        };
        let excerpts = self.families.entry(family).or_default();
        if *excerpts >= allowance {
            return false;
        }
        *excerpts += 1;
        *self.copies.entry(message).or_default() += 1;
        true
    }

    fn start_excerpt<'a>(&mut self, number: u64, before: impl Iterator<Item = Line<'a>>) {
        let first = self.sample.end_line().max(number.saturating_sub(LINES_BEFORE));
        let before: Vec<Line> = before.take_while(|line| line.number >= first).collect();
        self.count_skipped_before(before.last().map_or(number, |line| line.number));
        self.undecided.clear();
        self.excerpt_end = number + 1 + LINES_AFTER;
        self.extend_excerpt(before.into_iter().rev());
    }

    fn extend_excerpt<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) {
        for line in lines.take_while(|line| line.number < self.excerpt_end) {
            if line.number >= self.sample.end_line() {
                self.sample.add(line.clipped(MIDDLE_LINE_BYTES));
            }
        }
    }

    fn skip_run(&mut self, numbers: Range<u64>, likeness: Likeness) {
        let decided = numbers.end.saturating_sub(LINES_BEFORE);
        self.count_skipped_before(decided);
        if decided > numbers.start {
            self.sample.skipped.add(likeness, self.sample.end_line(), decided - numbers.start);
        }
        for number in numbers.start.max(decided)..numbers.end {
            self.undecided.push_back((number, likeness));
        }
    }

    fn count_skipped_before(&mut self, limit: u64) {
        let stretch = self.sample.end_line();
        while let Some((_, likeness)) = self.undecided.pop_front_if(|(number, _)| *number < limit) {
            self.sample.skipped.add(likeness, stretch, 1);
        }
    }
}

fn family(text: &[u8], marker: Range<usize>) -> Family {
    let class =
        |byte: u8| if byte.is_ascii_alphanumeric() || !byte.is_ascii() { b'a' } else { byte };
    // Two bytes back, because many markers lack their word's first letter.
    let before = marker.start.checked_sub(2).map_or(b'\n', |at| text[at]);
    [class(before), text[marker.start], text[marker.start + 2], class(text[marker.end])]
}
