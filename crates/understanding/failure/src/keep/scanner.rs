//! Reads the blocks in order, fills the roster, and decides which lines to keep: all of the head
//! and the tail, and between them the surroundings of lines that say something new.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use memchr::memrchr;

use super::blocks::Block;
use super::markers::{Likeness, Markers};
use super::novelty::Novelty;
use super::roster::{Noted, Roster};
use super::sample::{Line, Sample};
use crate::line::{Cue, Cues, JUDGED_BYTES, judged, place, undated};

const HEAD_BYTES: usize = 1 << 20;
/// With short lines, this limits the head and the judged part of the tail before their bytes do.
const END_LINES: u64 = 16_000;
const MAX_SAMPLE_BYTES: usize = 7 << 20;
const MAX_SAMPLE_LINES: usize = 96_000;
const MIDDLE_LINE_BYTES: usize = 2 * JUDGED_BYTES;

/// How many lines are kept before and after a line.
type Reach = (u64, u64);
const WIDE: Reach = (16, 32);
const NARROW: Reach = (1, 2);
const TO_PLACE: Reach = (place::REACH as u64, place::REACH as u64);
/// So many of the roster's entries of each kind are kept with wide surroundings, and with any.
const WIDE_ENTRIES: usize = 100;
const KEPT_ENTRIES: usize = 2000;

/// How often the same message is kept.
const COPIES: u8 = 3;
/// Lines with the same marker between the same two characters are a family. Each may have this
/// many excerpts, so that a flood of ever different lines leaves room for other families.
const FAMILY_EXCERPTS: u32 = 48;
/// A family gets this many more with every doubling of the stream, so that it is never shut out.
const FAMILY_EXCERPTS_PER_DOUBLING: u32 = 16;
/// The last quarter of the sample is for families that have had fewer than this.
const RARE_FAMILY_EXCERPTS: u32 = 4;
/// The family of rare lines that have no marker.
const UNMARKED: Family = [0; 4];

/// A marked line, and the next one if that carries its message.
type Message = (Likeness, Option<Likeness>);
type Family = [u8; 4];

/// How often a message was kept, and how often it then was a mere warning. One that always was need
/// not be offered to the roster again.
#[derive(Clone, Copy, Default)]
struct Seen {
    copies: u8,
    warnings: u8,
}

/// A block with its neighbours, which hold the lines around its first and last.
#[derive(Clone, Copy)]
struct Window<'a> {
    previous: &'a Block,
    block: &'a Block,
    next: Option<&'a Block>,
}

/// A line of a window's block, which starts at the offset `start`.
#[derive(Clone, Copy)]
struct Position<'a> {
    window: Window<'a>,
    start: usize,
    line: Line<'a>,
}

impl<'a> Window<'a> {
    fn positions(self, bytes: Range<usize>, number: u64) -> impl Iterator<Item = Position<'a>> {
        let mut next = bytes.start;
        self.block.lines_in(bytes, number).map(move |line| {
            let start = next;
            next += line.text.len() + 1;
            Position { window: self, start, line }
        })
    }
}

impl<'a> Position<'a> {
    fn end(self) -> usize {
        self.start + self.line.text.len() + 1
    }

    fn texts_after(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let Window { block, next, .. } = self.window;
        let rest = block.lines_in(self.end()..block.text.len(), self.line.number + 1);
        let later = next.into_iter().flat_map(|next| next.lines_in(0..next.text.len(), 0));
        rest.chain(later).map(|line| line.text)
    }

    fn lines_before(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let Window { previous, block, .. } = self.window;
        block.lines_before(self.start, self.line.number).chain(previous.lines_backwards())
    }
}

#[derive(Default)]
pub(crate) struct Scanner {
    sample: Sample,
    roster: Roster,
    markers: Markers,
    novelty: Novelty,
    past_head: bool,
    previous: Block,
    /// The number of the line after the excerpt that is being kept.
    excerpt_end: u64,
    /// Skipped lines that the next excerpt may yet include, and so are not counted yet.
    undecided: VecDeque<(u64, Likeness)>,
    messages: HashMap<Message, Seen>,
    families: HashMap<Family, u32>,
    shapes: bounded_logs::Shapes,
    /// Whether a line with no marker has named a failure in the middle of the stream.
    has_unmarked_failures: bool,
}

impl Scanner {
    pub(crate) fn with_roster(roster: Roster) -> Self {
        Self { roster, ..Self::default() }
    }

    /// Returns a buffer that is no longer needed.
    pub(crate) fn take_in(&mut self, block: Block, next: Option<&Block>) -> Vec<u8> {
        let previous = std::mem::take(&mut self.previous);
        self.read(Window { previous: &previous, block: &block, next });
        self.previous = block;
        previous.text
    }

    pub(crate) fn finish(mut self, tail: &[Block]) -> (Sample, Roster) {
        let end_line = tail.last().map_or(0, Block::end_line);
        let retired = std::mem::take(&mut self.previous);
        let mut previous = &retired;
        for (index, block) in tail.iter().enumerate() {
            let window = Window { previous, block, next: tail.get(index + 1) };
            if end_line - block.end_line() < END_LINES {
                self.count_skipped_before(u64::MAX);
                self.keep_whole(window);
            } else {
                self.read(window);
            }
            previous = block;
        }
        (self.sample, self.roster)
    }

    fn read(&mut self, window: Window) {
        self.past_head |=
            self.sample.bytes() >= HEAD_BYTES || self.sample.len() as u64 >= END_LINES;
        if self.past_head {
            self.skim(window);
        } else {
            self.keep_whole(window);
            // An error may begin in the last lines of the head.
            self.excerpt_end = window.block.end_line() + WIDE.1;
        }
    }

    fn keep_whole(&mut self, window: Window) {
        for at in window.positions(0..window.block.text.len(), window.block.first_line) {
            self.note(at);
            self.sample.add(at.line);
        }
    }

    fn note(&mut self, at: Position) -> Noted {
        self.roster.note(at.line, at.texts_after(), at.lines_before())
    }

    fn skim(&mut self, window: Window) {
        let (block, text) = (window.block, &window.block.text[..]);
        self.extend_excerpt(block.lines_in(0..text.len(), block.first_line));
        let (mut offset, mut number) = (0, block.first_line);
        while let Some(found) = self.markers.find(&text[offset..]) {
            let marker = offset + found.start..offset + found.end;
            let start =
                memrchr(b'\n', &text[offset..marker.start]).map_or(offset, |at| offset + at + 1);
            if start > offset {
                self.read_unmarked(window, offset..start, number);
                number += bytecount::count(&text[offset..start], b'\n') as u64;
            }
            let Some(at) = window.positions(start..text.len(), number).next() else { break };
            let mut lines = 1;
            if marker.start - start < JUDGED_BYTES {
                lines += self.read_marked(at, family(text, marker));
            }
            (offset, number) = (start + lines * (at.end() - start), number + lines as u64);
        }
        self.read_unmarked(window, offset..text.len(), number);
        // Once the roster is incomplete anyway, reading more of a flood would only cost time.
        if self.roster.incomplete_from().is_some() && self.markers.drop_floods() {
            self.sample.skipped.abandon();
            self.novelty.stop();
        }
    }

    fn read_unmarked(&mut self, window: Window, bytes: Range<usize>, number: u64) {
        if self.novelty.is_exhausted() {
            if self.has_unmarked_failures {
                self.roster.may_miss_from(number);
            }
            return;
        }
        for at in window.positions(bytes, number) {
            let Some(novel) = self.novelty.of(at.line.text) else { continue };
            let noted = self.note(at);
            match noted {
                Noted::NoFailure => self.novelty.learn_routine(&novel),
                Noted::New { .. } => self.has_unmarked_failures = true,
                Noted::Copy { .. } | Noted::LeftOut => {}
            }
            let is_new = !matches!(noted, Noted::Copy { .. });
            if is_new && novel.is_rare && self.family_has_room(UNMARKED, at.line.number) {
                self.keep_excerpt(at, WIDE);
            } else {
                self.keep_entry(at, noted);
            }
        }
    }

    /// Returns how many of the following lines were the same, and have been dealt with too.
    fn read_marked(&mut self, at: Position, family: Family) -> usize {
        let Line { number, text, .. } = at.line;
        let likeness = Likeness::of_marked(text, &mut self.shapes);
        // After a colon, the message is on the next line.
        let sequel = text
            .ends_with(b":")
            .then(|| Likeness::new(at.texts_after().next().unwrap_or_default(), false));
        let seen = self.messages.get(&(likeness, sequel)).copied().unwrap_or_default();
        let is_settled = seen.copies == COPIES;
        let noted =
            if is_settled && seen.warnings == COPIES { Noted::NoFailure } else { self.note(at) };
        if !is_settled && self.family_has_room(family, number) {
            let is_warning =
                noted == Noted::NoFailure && Cues::of(judged(text)).has(Cue::WarningLabel);
            let seen =
                Seen { copies: seen.copies + 1, warnings: seen.warnings + u8::from(is_warning) };
            self.messages.insert((likeness, sequel), seen);
            self.keep_excerpt(at, WIDE);
        } else {
            self.keep_entry(at, noted);
        }
        if number < self.sample.end_line() {
            return 0;
        }
        // A program stuck in a loop writes the same line at ever new times, which needs no second
        // look.
        let (line, rest) = at.window.block.text[at.start..].split_at(text.len() + 1);
        let (time, message) = line.split_at(text.len().min(JUDGED_BYTES) - undated(text).len());
        let is_same = |next: &&[u8]| {
            let agree = |(a, b): (&u8, &u8)| (a == b) | (a.is_ascii_digit() & b.is_ascii_digit());
            next.ends_with(message)
                && next.iter().zip(time).fold(true, |all, pair| all & agree(pair))
        };
        let same = rest.chunks_exact(line.len()).take_while(is_same).count();
        // The last copy gets a look of its own, as the line after it may give it another meaning.
        let same = same.saturating_sub(1);
        self.roster.add_copies(noted, same as u64);
        self.skip_run(number..number + 1 + same as u64, likeness);
        same
    }

    /// Keeps a new entry of the roster, so that a report can show it.
    fn keep_entry(&mut self, at: Position, noted: Noted) {
        match noted {
            Noted::New { rank: ..WIDE_ENTRIES, .. } if !self.is_fuller_than(3) => {
                self.keep_excerpt(at, WIDE);
            }
            Noted::New { rank: ..KEPT_ENTRIES, entry } if !self.is_fuller_than(5) => {
                let is_placed = self.roster.entries()[entry].place.is_some();
                self.keep_excerpt(at, if is_placed { TO_PLACE } else { NARROW });
            }
            _ => {}
        }
    }

    fn is_fuller_than(&self, quarters: usize) -> bool {
        self.sample.bytes() >= MAX_SAMPLE_BYTES / 4 * quarters
            || self.sample.len() >= MAX_SAMPLE_LINES / 4 * quarters
    }

    /// Takes one excerpt from the family's allowance, if any is left.
    fn family_has_room(&mut self, family: Family, number: u64) -> bool {
        let doublings = (number / END_LINES).max(1).ilog2();
        let allowance = if self.is_fuller_than(4) {
            return false;
        } else if self.is_fuller_than(3) {
            RARE_FAMILY_EXCERPTS
        } else {
            FAMILY_EXCERPTS + FAMILY_EXCERPTS_PER_DOUBLING * doublings
        };
        let excerpts = self.families.entry(family).or_default();
        let has_room = *excerpts < allowance;
        *excerpts += u32::from(has_room);
        has_room
    }

    fn keep_excerpt(&mut self, at: Position, (above, below): Reach) {
        let (number, block) = (at.line.number, at.window.block);
        let first = self.sample.end_line().max(number.saturating_sub(above));
        let before: Vec<Line> = at.lines_before().take_while(|line| line.number >= first).collect();
        self.count_skipped_before(before.last().map_or(number, |line| line.number));
        self.undecided.clear();
        self.excerpt_end = self.excerpt_end.max(number + 1 + below);
        self.extend_excerpt(before.into_iter().rev());
        self.extend_excerpt(block.lines_in(at.start..block.text.len(), number));
    }

    fn extend_excerpt<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) {
        for line in lines.take_while(|line| line.number < self.excerpt_end) {
            if line.number >= self.sample.end_line() {
                self.sample.add(line.clipped(MIDDLE_LINE_BYTES));
            }
        }
    }

    fn skip_run(&mut self, numbers: Range<u64>, likeness: Likeness) {
        let decided = numbers.end.saturating_sub(WIDE.0);
        self.count_skipped_before(decided);
        if decided > numbers.start {
            self.sample.skipped.add(likeness, self.sample.end_line(), decided - numbers.start);
        }
        for number in numbers.start.max(decided)..numbers.end {
            self.undecided.push_back((number, likeness));
        }
    }

    fn count_skipped_before(&mut self, limit: u64) {
        let gap_start = self.sample.end_line();
        while let Some((_, likeness)) = self.undecided.pop_front_if(|(number, _)| *number < limit) {
            self.sample.skipped.add(likeness, gap_start, 1);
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
