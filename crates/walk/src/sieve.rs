//! A quick test that rules out most names before an ignore file is compiled or asked.
//!
//! It may let through a name that no rule matches, but never holds back one that a rule does.

/// Plain text of which a name must have some, if any rule of a file is to match it.
#[derive(Debug, Default)]
pub(crate) struct Sieve {
    /// Each with a set of the bytes that its clues end or start in.
    endings: (ByteSet, Vec<Clue>),
    beginnings: (ByteSet, Vec<Clue>),
    insides: Vec<Vec<u8>>,
}

type ByteSet = [u64; 4];

#[derive(Debug)]
struct Clue {
    /// The two bytes at the clue's outer end, and which of them count.
    edge: u16,
    mask: u16,
    text: Vec<u8>,
    whole: bool,
}

fn edge(mut bytes: impl Iterator<Item = u8>) -> u16 {
    u16::from_le_bytes([bytes.next().unwrap_or(0), bytes.next().unwrap_or(0)])
}

impl Sieve {
    pub fn of(text: &str) -> Self {
        let mut sieve = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches([' ', '/']);
            let (folders, name) = pattern.rsplit_once('/').unwrap_or(("", pattern));
            // A class may hold a slash, and then `name` is not all of the last component.
            let torn = folders.contains('[') && name.contains(']');
            if torn || pattern.contains('\\') {
                sieve.insides.push(Vec::new());
            } else if !name.is_empty() {
                sieve.add(name.as_bytes());
            }
        }
        sieve
    }

    fn add(&mut self, glob: &[u8]) {
        let wild = |byte: &u8| b"*?[]".contains(byte);
        let (first, last) = (glob.iter().position(wild), glob.iter().rposition(wild));
        let start = &glob[..first.unwrap_or(glob.len())];
        let end = &glob[last.map_or(0, |at| at + 1)..];
        let keep = |(set, clues): &mut (ByteSet, Vec<Clue>), text: &[u8], edge: u16| {
            set[usize::from(edge as u8 >> 6)] |= 1 << (edge & 63);
            let mask = if text.len() > 1 { 0xffff } else { 0xff };
            clues.push(Clue { edge, mask, text: text.to_vec(), whole: first.is_none() });
        };
        if !end.is_empty() && end.len() >= start.len() {
            keep(&mut self.endings, end, edge(end.iter().rev().copied()));
        } else if !start.is_empty() {
            keep(&mut self.beginnings, start, edge(start.iter().copied()));
        } else {
            let before_class = glob.split(|&byte| byte == b'[').next().unwrap_or_default();
            let longest = before_class.split(wild).max_by_key(|run| run.len());
            self.insides.push(longest.unwrap_or_default().to_vec());
        }
    }

    pub fn may_match(&self, name: &[u8]) -> bool {
        let any =
            |(set, clues): &(ByteSet, Vec<Clue>), edge: u16, has: fn(&[u8], &[u8]) -> bool| {
                set[usize::from(edge as u8 >> 6)] >> (edge & 63) & 1 == 1
                    && clues.iter().any(|clue| {
                        edge & clue.mask == clue.edge
                            && has(name, &clue.text)
                            && (!clue.whole || name.len() == clue.text.len())
                    })
            };
        let inside = |text: &Vec<u8>| match text.first() {
            Some(first) => (0..name.len()).any(|at| {
                name[at] == *first && name.len() - at >= text.len() && name[at..].starts_with(text)
            }),
            None => true,
        };
        any(&self.endings, edge(name.iter().rev().copied()), <[u8]>::ends_with)
            || any(&self.beginnings, edge(name.iter().copied()), <[u8]>::starts_with)
            || self.insides.iter().any(inside)
    }
}
