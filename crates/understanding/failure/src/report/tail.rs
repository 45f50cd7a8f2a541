//! The last lines.

use super::piece::{Budget, Cost, Piece, clip_to_cost, gap, shown};
use crate::keep::Block;

pub(crate) fn tail<'a>(
    blocks: &'a [Block],
    first_line: u64,
    count: u64,
    budget: Budget,
    cost: Cost,
) -> Vec<Piece<'a>> {
    let gap_cost = |end| gap(first_line, end).map_or(0, |gap| cost(&gap));
    let lines = blocks.iter().rev().flat_map(Block::lines_backwards);
    let mut pieces = Vec::new();
    let mut spent = 0;
    // How many of the pieces fit beside the gap before them. One more line may remove that gap.
    let mut fitting = 0;
    for line in lines.take(usize::try_from(count).unwrap_or(usize::MAX).min(budget.lines)) {
        let piece = shown(line);
        spent += cost(&piece);
        if spent > budget.bytes {
            break;
        }
        pieces.push(piece);
        let gaps = usize::from(line.number > first_line);
        if spent + gap_cost(line.number) <= budget.bytes && pieces.len() + gaps <= budget.lines {
            fitting = pieces.len();
        }
    }
    pieces.truncate(fitting);
    if let Some(last) = blocks.last().and_then(|block| block.lines_backwards().next()) {
        let has_room = budget.lines > usize::from(last.number > first_line);
        if pieces.is_empty() && count > 0 && has_room {
            let room = budget.bytes.saturating_sub(gap_cost(last.number));
            pieces.push(shown(clip_to_cost(last, room, cost)));
        }
        pieces.extend(gap(first_line, last.number + 1 - pieces.len() as u64));
    }
    pieces.reverse();
    pieces
}
