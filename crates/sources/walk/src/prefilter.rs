//! A quick test that finds the few rules of an ignore file that might match a name.
//!
//! It may offer a rule that does not match, but never holds back one that does.

/// For each rule, by its index, plain text that a name must have for the rule to match it.
#[derive(Debug, Default)]
pub(crate) struct Prefilter {
    /// Each with the set of its clues' edges.
    endings: (EdgeSet, Vec<Clue>),
    beginnings: (EdgeSet, Vec<Clue>),
    /// Each with its [`pairs`].
    insides: Vec<(Vec<u8>, u64, usize)>,
}

/// A set of edges that may also hold a few others.
#[derive(Debug, Default)]
struct EdgeSet([u64; 32]);

impl EdgeSet {
    fn slot(edge: u32) -> (usize, u64) {
        let hash = edge.wrapping_mul(0x9e37_79b1) >> 21;
        (hash as usize >> 6, 1 << (hash & 63))
    }

    fn add(&mut self, edge: u32) {
        let (word, bit) = Self::slot(edge);
        self.0[word] |= bit;
    }

    fn has(&self, edge: u32) -> bool {
        let (word, bit) = Self::slot(edge);
        self.0[word] & bit != 0
    }
}

#[derive(Debug)]
struct Clue {
    /// The four bytes at the clue's outer end, and which of them count.
    edge: u32,
    mask: u32,
    text: Vec<u8>,
    whole: bool,
    rule: usize,
}

/// For clues of one, two, three and more bytes.
const MASKS: [u32; 4] = [0xff, 0xffff, 0xff_ffff, u32::MAX];

/// Up to four bytes from the start of `text`, with the outermost in the lowest place.
#[inline]
fn first_edge(text: &[u8]) -> u32 {
    let short = || text.iter().rev().fold(0, |edge, &byte| edge << 8 | u32::from(byte));
    text.first_chunk().map_or_else(short, |bytes| u32::from_le_bytes(*bytes))
}

/// The same from its end.
#[inline]
fn last_edge(text: &[u8]) -> u32 {
    let short = || text.iter().fold(0, |edge, &byte| edge << 8 | u32::from(byte));
    text.last_chunk().map_or_else(short, |bytes| u32::from_be_bytes(*bytes))
}

impl Prefilter {
    /// `pattern` has no `!` in front and no slash at the end.
    pub fn add(&mut self, pattern: &[u8], rule: usize) {
        let (folders, name) =
            pattern.split_at(memchr::memrchr(b'/', pattern).map_or(0, |at| at + 1));
        // A class may hold a slash, and then `name` is not all of the last component.
        let torn = folders.contains(&b'[') && name.contains(&b']');
        let glob = if torn { b"*" } else { name };
        // Whatever a backslash escapes, the text on both sides of it is still needed.
        let wild = |byte: &u8| b"*?[]\\".contains(byte);
        let (first, last) = (glob.iter().position(wild), glob.iter().rposition(wild));
        let start = &glob[..first.unwrap_or(glob.len())];
        let end = &glob[last.map_or(0, |at| at + 1)..];
        let keep = |(set, clues): &mut (EdgeSet, Vec<Clue>), text: &[u8], edge: u32| {
            set.add(edge);
            let mask = MASKS[text.len().min(MASKS.len()) - 1];
            clues.push(Clue { edge, mask, text: text.to_vec(), whole: first.is_none(), rule });
        };
        if !end.is_empty() && end.len() >= start.len() {
            keep(&mut self.endings, end, last_edge(end));
        } else if !start.is_empty() {
            keep(&mut self.beginnings, start, first_edge(start));
        } else {
            let before_class = glob.split(|&byte| byte == b'[').next().unwrap_or_default();
            let longest = before_class.split(wild).max_by_key(|run| run.len());
            let text = longest.unwrap_or_default();
            self.insides.push((text.to_vec(), pairs(text), rule));
        }
    }

    /// Gives `offer` each rule that might match `name`, in no special order.
    #[inline]
    pub fn candidates(&self, name: &[u8], mut offer: impl FnMut(usize)) {
        let mut by_edge = |(set, clues): &(EdgeSet, Vec<Clue>),
                           edge: u32,
                           has: fn(&[u8], &[u8]) -> bool| {
            if !clues.is_empty() && MASKS.iter().fold(false, |any, mask| any | set.has(edge & mask))
            {
                let fits = |clue: &&Clue| {
                    edge & clue.mask == clue.edge
                        && (!clue.whole || name.len() == clue.text.len())
                        && has(name, &clue.text)
                };
                clues.iter().filter(fits).for_each(|clue| offer(clue.rule));
            }
        };
        by_edge(&self.endings, last_edge(name), <[u8]>::ends_with);
        by_edge(&self.beginnings, first_edge(name), <[u8]>::starts_with);
        let has = if self.insides.is_empty() { 0 } else { pairs(name) };
        for (text, _, rule) in self.insides.iter().filter(|(_, needs, _)| needs & !has == 0) {
            if text.is_empty()
                || name.windows(text.len()).any(|part| part[0] == text[0] && part == text)
            {
                offer(*rule);
            }
        }
    }
}

/// A bit for each pair of neighbouring bytes. A name holds a text only if it has all its bits.
fn pairs(text: &[u8]) -> u64 {
    text.windows(2)
        .fold(0, |bits, pair| bits | 1 << (pair[0].wrapping_mul(13).wrapping_add(pair[1]) & 63))
}
