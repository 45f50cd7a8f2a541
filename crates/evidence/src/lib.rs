//! Chooses the lines of a log that explain a failure.

pub struct Digest {
    first_line: u64,
    text: Vec<u8>,
}

impl Digest {
    pub fn new(first_line: u64) -> Self {
        Self { first_line, text: Vec::new() }
    }

    pub fn push(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
    }

    pub fn finish(self) -> Evidence {
        Evidence(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Failure,
    Success,
    Tail(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub bytes: usize,
    pub lines: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Line { number: u64, text: &'a [u8], count: u64, omitted_bytes: u64 },
    Gap { first: u64, last: u64, repeats: Vec<(u64, u64)> },
}

pub struct Evidence(Digest);

impl Evidence {
    pub fn lines(&self) -> u64 {
        self.0.text.split_inclusive(|&byte| byte == b'\n').count() as u64
    }

    pub fn select(&self, _: Focus, _: Budget, _: &dyn Fn(&Piece) -> usize) -> Vec<Piece<'_>> {
        let Some(line) = self.0.text.split_inclusive(|&byte| byte == b'\n').next_back() else {
            return Vec::new();
        };
        let (first, number) = (self.0.first_line, self.0.first_line + self.lines() - 1);
        let text = line.strip_suffix(b"\n").unwrap_or(line);
        let gap = (number > first).then(|| Piece::Gap { first, last: number - 1, repeats: vec![] });
        gap.into_iter().chain([Piece::Line { number, text, count: 1, omitted_bytes: 0 }]).collect()
    }
}
