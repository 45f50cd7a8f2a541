//! A failure report of any text covers each line once, and stays within its budget.
#![no_main]

use bounded_failure::{Budget, Digest, Focus, Piece};

fn cost(piece: &Piece) -> usize {
    match piece {
        Piece::Line { text, .. } => text.len() + 4,
        Piece::Gap { repeats, .. } => 20 + 10 * repeats.len(),
    }
}

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let mut digest = Digest::new(1);
    digest.push(log);
    let evidence = digest.finish();
    let report = evidence.select(Focus::Failure, Budget { bytes: 400, lines: 20 }, &cost);
    assert!(report.pieces.iter().map(cost).sum::<usize>() <= 400 && report.pieces.len() <= 20);
    assert!(report.failures_shown <= evidence.roster().entries().len());
    let mut next = 1;
    for piece in &report.pieces {
        let (Piece::Line { number: first, .. } | Piece::Gap { first, .. }) = *piece;
        let (Piece::Line { number: last, .. } | Piece::Gap { last, .. }) = *piece;
        assert_eq!(first, next);
        next = last + 1;
    }
    assert_eq!(next - 1, evidence.lines());
});
