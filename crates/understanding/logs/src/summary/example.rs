//! The line that stands for a pattern, with marks on whatever its other lines have differently.

use bounded_base::Sort;

use super::excerpt::excerpt;
use crate::words::{Piece, PieceKind, Pieces};

/// Enough for most messages, and few enough that a page holds some dozens.
pub(super) const MESSAGE_BYTES: usize = 200;
const NAME_BYTES: usize = 80;
/// How many pieces apart two lines may drift and still be brought back in step.
const REACH: usize = 16;

pub(super) struct Example {
    /// The level, the program and the message.
    text: Box<[u8]>,
    /// A bit for each byte, set where a piece starts that varies.
    varies: [u64; 6],
}

impl Example {
    pub fn new([level, program, message]: [&[u8]; 3]) -> Self {
        let mut parts = [(level, NAME_BYTES), (program, NAME_BYTES), (message, MESSAGE_BYTES)];
        // All are slices of one line, so this keeps the order that they have there.
        parts.order_by_key(|(part, _)| part.as_ptr());
        let shown = parts.into_iter().filter(|(part, _)| !part.is_empty());
        let text = shown.map(|(part, most)| excerpt(part, most)).collect::<Vec<_>>().join(&b' ');
        Self { text: text.into(), varies: [0; _] }
    }

    fn varies(&self, piece: &Piece<'_>) -> bool {
        self.varies[piece.start / 64] >> (piece.start % 64) & 1 == 1
    }

    /// Marks what `other` has differently, or has marked itself.
    pub fn compare(&mut self, other: &Self) {
        let own: Vec<_> = Pieces::new(&self.text).collect();
        let others: Vec<_> = Pieces::new(&other.text).collect();
        let (mut at, mut theirs) = (0, &others[..]);
        while at < own.len() || !theirs.is_empty() {
            let (skipped, passed) = match (own.get(at), theirs.first()) {
                (Some(a), Some(b)) if a.text == b.text && !other.varies(b) => {
                    (at, theirs) = (at + 1, &theirs[1..]);
                    continue;
                }
                (Some(a), Some(b))
                    if a.kind != PieceKind::Mark
                        && b.kind != PieceKind::Mark
                        && own.len() - at == theirs.len() =>
                {
                    (1, 1)
                }
                _ => back_in_step(&own[at..], theirs),
            };
            // Where the other line only has more, the piece before that gets the mark.
            let first = if skipped == 0 { at.saturating_sub(1) } else { at };
            for piece in own.iter().take((at + skipped).max(1)).skip(first) {
                self.varies[piece.start / 64] |= 1 << (piece.start % 64);
            }
            (at, theirs) = (at + skipped, &theirs[passed..]);
        }
    }

    /// The text, with `«` and `»` around what varies.
    pub fn marked(&self) -> Vec<u8> {
        if self.text.is_empty() {
            return b"(blank)".to_vec();
        }
        let pieces: Vec<_> = Pieces::new(&self.text).collect();
        let (mut marked, mut copied) = (Vec::new(), 0);
        let runs = pieces.chunk_by(|a, b| self.varies(a) == self.varies(b));
        for run in runs.filter(|run| self.varies(&run[0])) {
            let (start, end) = (run[0].start, run[run.len() - 1].end());
            marked.extend(
                [&self.text[copied..start], "«".as_bytes(), &self.text[start..end], "»".as_bytes()]
                    .concat(),
            );
            copied = end;
        }
        [&marked, &self.text[copied..]].concat()
    }
}

/// The fewest pieces to pass over in each line until they agree again. It is at least one in all.
fn back_in_step(own: &[Piece<'_>], other: &[Piece<'_>]) -> (usize, usize) {
    let is_value = |piece: &Piece<'_>| !matches!(piece.kind, PieceKind::Word | PieceKind::Mark);
    if let ([a, ..], [b, ..]) = (own, other)
        && (a.text == b.text || is_value(a) && is_value(b))
    {
        return (1, 1);
    }
    let mut steps = (1..REACH).flat_map(|sum| (0..=sum).map(move |first| (first, sum - first)));
    let agree = |&(a, b): &(usize, usize)| {
        own.get(a).zip(other.get(b)).is_some_and(|(a, b)| a.text == b.text)
    };
    steps.find(agree).unwrap_or((own.len().min(REACH), other.len().min(REACH)))
}
