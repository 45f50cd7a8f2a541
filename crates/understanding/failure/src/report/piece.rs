//! What a report is made of, and what it may cost.

use crate::keep::{Line, Roster};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The limit on the summed cost of the pieces.
    pub bytes: usize,
    /// The limit on the number of pieces.
    pub lines: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Line {
        number: u64,
        /// Without its newline.
        text: &'a [u8],
        /// This line, and those that gaps count as like it.
        count: u64,
        /// How much of the line follows `text`.
        omitted_bytes: u64,
    },
    /// Omitted lines, from `first` to `last` inclusive.
    Gap {
        first: u64,
        last: u64,
        /// Pairs of how many of these lines are like a shown line, and that line's number.
        repeats: Vec<(u64, u64)>,
    },
}

/// The pieces of a report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// How many of the roster's entries are among them.
    pub failures_shown: usize,
    /// The first line left out that may name a failure although the roster lacks it.
    pub suspect: Option<u64>,
}

impl<'a> Selection<'a> {
    pub(crate) fn new(
        pieces: Vec<Piece<'a>>,
        roster: &Roster,
        mut suspects: impl Iterator<Item = u64>,
    ) -> Self {
        let is_failure = |piece: &&Piece| match **piece {
            Piece::Line { number, text, .. } if !text.is_empty() => {
                roster.entries().binary_search_by_key(&number, |entry| entry.line).is_ok()
            }
            _ => false,
        };
        let is_left_out =
            |&line: &u64| matches!(pieces.get(position(&pieces, line)), Some(Piece::Gap { .. }));
        let suspect = suspects.find(is_left_out);
        Self { failures_shown: pieces.iter().filter(is_failure).count(), suspect, pieces }
    }
}

/// The bytes that a piece takes in the output.
pub type Cost<'a> = &'a dyn Fn(&Piece) -> usize;

pub(super) fn shown(Line { number, text, omitted_bytes }: Line) -> Piece {
    Piece::Line { number, text, count: 1, omitted_bytes }
}

/// The gap from line `first` up to line `end`, unless it is empty.
pub(super) fn gap<'a>(first: u64, end: u64) -> Option<Piece<'a>> {
    (first < end).then(|| Piece::Gap { first, last: end - 1, repeats: Vec::new() })
}

/// As much of the line as costs at most `limit`; none of its text if even that costs more.
pub(super) fn clip_to_cost<'a>(line: Line<'a>, limit: usize, cost: Cost) -> Line<'a> {
    let fits = |line| cost(&shown(line)) <= limit;
    if line.text.len() <= limit && fits(line) {
        return line;
    }
    let (mut fitting, mut too_long) = (0, line.text.len().min(limit + 1));
    while fitting + 1 < too_long {
        let middle = fitting.midpoint(too_long);
        if fits(line.clipped(middle)) {
            fitting = middle;
        } else {
            too_long = middle;
        }
    }
    // The notice of a clip can cost more than the text that it saves.
    let clipped = line.clipped(fitting);
    if fitting == 0 && line.text.len() < 256 && cost(&shown(line)) <= cost(&shown(clipped)) {
        return line;
    }
    clipped
}

/// The position of the piece that covers a line.
pub(super) fn position(pieces: &[Piece], line: u64) -> usize {
    pieces.partition_point(|piece| match *piece {
        Piece::Line { number: last, .. } | Piece::Gap { last, .. } => last < line,
    })
}
