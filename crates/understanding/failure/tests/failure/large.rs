//! Streams too long to keep whole.

use bounded_failure::{Budget, Digest, Focus, Piece};

use crate::report::{Report, digest, render, repeat, select, word};

/// More lines than the head and the judged tail hold.
const FAR: usize = 40_000;

#[test]
fn an_error_in_the_middle_is_found_with_its_surroundings() {
    let filler = repeat(0..FAR, |n| format!("step {n} of the long and uneventful job\n"));
    let error = "a.c: In function 'f':\na.c:2:9: error: bad type\n    2 | int x = p;\n";
    Report::of_failure(&[&filler, error, &filler].concat()).assert_shows(error);
}

#[test]
fn a_flood_of_different_errors_leaves_room_for_a_crash() {
    let flood = repeat(0..FAR * 2, |n| format!("error: {}\n", word(n)));
    let crash = "Segmentation fault (core dumped)\n";
    let report = Report::of(&[&flood, crash, &flood].concat(), Focus::Failure, 7330);
    report.assert_shows(crash);
}

#[test]
fn counts_are_true_in_every_gap_however_the_text_is_pushed() {
    let log = repeat(0..FAR * 4, |n| match n {
        _ if n % 30_011 == 0 => format!("fatal: lost {}\n", word(n)),
        60_000..61_000 => "error: queue 1 is full\n".to_owned(),
        _ if n % 7 == 0 => format!("error: queue {n} is full\n"),
        _ => format!("tick {n}\n"),
    });
    let budget = Budget { bytes: 7330, lines: 495 };
    let evidence = digest(log.as_bytes(), usize::MAX);
    let pieces = select(&evidence, log.as_bytes(), Focus::Failure, budget);
    let lines: Vec<&str> = log.lines().collect();
    let is_full = |line: &&&str| line.ends_with("is full");
    for piece in &pieces {
        if let Piece::Gap { first, last, repeats } = piece {
            let claims = repeats.iter().filter(|(_, like)| is_full(&&lines[*like as usize - 1]));
            let omitted = lines[*first as usize - 1..*last as usize].iter().filter(is_full);
            assert_eq!(claims.map(|(count, _)| count).sum::<u64>(), omitted.count() as u64);
        }
    }
    assert_eq!(pieces.iter().filter(|piece| render(piece).contains("fatal")).count(), 6);
    let trickled = digest(log.as_bytes(), 61);
    assert_eq!(select(&trickled, log.as_bytes(), Focus::Failure, budget), pieces);
}

#[test]
fn a_huge_line_is_clipped_between_characters() {
    let log = format!("first\n{}", "é".repeat(2 << 20));
    for focus in [Focus::Failure, Focus::Success, Focus::Tail(1)] {
        for bytes in [150, 151, 7330] {
            let text = Report::of(&log, focus, bytes).text;
            assert!(text.contains("2:éé") && !text.contains('\u{fffd}'), "{text}");
        }
    }
}

#[test]
fn the_last_mebibyte_can_be_shown() {
    let log = repeat(0..3000, |n| format!("{n:01023}\n"));
    let evidence = digest(log.as_bytes(), 4096);
    let budget = Budget { bytes: 2 << 20, lines: usize::MAX };
    assert_eq!(select(&evidence, log.as_bytes(), Focus::Tail(1024), budget).len(), 1025);
}

#[test]
fn numbering_starts_where_it_is_told_to() {
    let mut digest = Digest::new(41);
    digest.push(b"a\nb\nc\n");
    let evidence = digest.finish();
    let pieces = evidence.select(Focus::Failure, Budget { bytes: 150, lines: 2 }, &|_| 1).pieces;
    assert_eq!(pieces.iter().map(render).collect::<String>(), "[omitted: lines 41-42]\n43:c\n");
    assert_eq!(evidence.lines(), 3);
}
