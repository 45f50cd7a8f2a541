//! Makes reports as brun does, and checks on each what holds for all.

use bounded_failure::{Budget, Digest, Evidence, Focus, Piece};

pub fn digest(text: &[u8], push_bytes: usize) -> Evidence {
    let mut digest = Digest::new(1);
    text.chunks(push_bytes).for_each(|chunk| digest.push(chunk));
    digest.finish()
}

pub fn render(piece: &Piece) -> String {
    match piece {
        Piece::Line { number, text, omitted_bytes, .. } => {
            let clip = match omitted_bytes {
                0 => String::new(),
                bytes => format!(" [omitted: {bytes} bytes]"),
            };
            format!("{number}:{}{clip}\n", String::from_utf8_lossy(text))
        }
        Piece::Gap { first, last, repeats } => {
            let like = repeats.iter().map(|(count, line)| format!("; {count} like line {line}"));
            format!("[omitted: lines {first}-{last}{}]\n", like.collect::<String>())
        }
    }
}

/// Selects pieces, and checks them against the budget and the text that was pushed.
pub fn select<'a>(
    evidence: &'a Evidence,
    text: &[u8],
    focus: Focus,
    budget: Budget,
) -> Vec<Piece<'a>> {
    let pieces = evidence.select(focus, budget, &|piece| render(piece).len()).pieces;
    assert!(pieces.len() <= budget.lines);
    assert!(pieces.iter().map(|piece| render(piece).len()).sum::<usize>() <= budget.bytes);
    let lines: Vec<&[u8]> = (text.split_inclusive(|&byte| byte == b'\n'))
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
        .collect();
    let mut next = 1;
    for piece in &pieces {
        match *piece {
            Piece::Line { number, text, count, omitted_bytes } => {
                let line = lines[number as usize - 1];
                assert!(number == next && line.starts_with(text));
                assert_eq!(omitted_bytes as usize, line.len() - text.len());
                assert_eq!(count, 1 + omitted_like(&pieces, number));
                next += 1;
            }
            Piece::Gap { first, last, ref repeats } => {
                assert!(first == next && first <= last);
                assert!(repeats.iter().map(|(count, _)| count).sum::<u64>() <= last - first + 1);
                next = last + 1;
            }
        }
    }
    assert_eq!((next - 1, evidence.lines()), (lines.len() as u64, lines.len() as u64));
    assert!(!matches!(pieces.last(), Some(Piece::Gap { .. })));
    pieces
}

fn omitted_like(pieces: &[Piece], number: u64) -> u64 {
    let repeats = pieces.iter().flat_map(|piece| match piece {
        Piece::Gap { repeats, .. } => &repeats[..],
        Piece::Line { .. } => &[],
    });
    repeats.filter(|(_, line)| *line == number).map(|(count, _)| count).sum()
}

pub struct Report {
    pub text: String,
    counts: Vec<(String, u64)>,
}

impl Report {
    pub fn of(log: &str, focus: Focus, bytes: usize) -> Self {
        let evidence = digest(log.as_bytes(), 50_000);
        let pieces = select(&evidence, log.as_bytes(), focus, Budget { bytes, lines: 495 });
        let counts = pieces.iter().filter_map(|piece| match piece {
            Piece::Line { count, .. } => Some((render(piece), *count)),
            Piece::Gap { .. } => None,
        });
        Self { text: pieces.iter().map(render).collect(), counts: counts.collect() }
    }

    pub fn of_failure(log: &str) -> Self {
        Self::of(log, Focus::Failure, 1830)
    }

    #[track_caller]
    pub fn assert_shows(&self, lines: &str) {
        for line in lines.lines() {
            assert!(self.text.contains(&format!(":{line}\n")), "no {line:?} in\n{}", self.text);
        }
    }

    /// How many lines the shown lines that hold `part` stand for.
    pub fn count(&self, part: &str) -> u64 {
        self.counts.iter().filter(|(line, _)| line.contains(part)).map(|(_, count)| count).sum()
    }
}

/// A made-up word for each number, so that lines differ in more than their digits.
pub fn word(number: usize) -> String {
    (0..5).map(|place| char::from(b'g' + (number / 20usize.pow(place) % 20) as u8)).collect()
}

pub fn repeat(numbers: std::ops::Range<usize>, make: impl Fn(usize) -> String) -> String {
    numbers.map(make).collect()
}
