//! Spends a budget on lines, and describes the rest as gaps.

mod choose;
mod excerpt;
mod folds;
mod tail;

pub(crate) use excerpt::excerpt;
pub(crate) use tail::tail;

use crate::Piece;
use crate::keep::Line;

type Cost<'a> = &'a dyn Fn(&Piece) -> usize;

fn shown(Line { number, text, omitted_bytes }: Line) -> Piece {
    Piece::Line { number, text, count: 1, omitted_bytes }
}

/// The gap from line `first` up to line `end`, unless it is empty.
fn gap<'a>(first: u64, end: u64) -> Option<Piece<'a>> {
    (first < end).then(|| Piece::Gap { first, last: end - 1, repeats: Vec::new() })
}

/// As much of the line as costs at most `limit`; none of its text if even that costs more.
fn clip_to_cost<'a>(line: Line<'a>, limit: usize, cost: Cost) -> Line<'a> {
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
