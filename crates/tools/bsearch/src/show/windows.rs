//! A long line in brief: windows around its first matches, with their byte offsets.

use std::ops::Range;

use bounded_base::escape::boundary;

const MOST_WINDOWS: usize = 3;
/// Counting the other matches of a line stops here.
const MOST_COUNTED: usize = 1_000_000;
/// About what the offsets before a window, and the remark after the last, take.
const OFFSETS: usize = 30;
const REMARK: usize = 55;

pub(crate) struct Brief {
    pub text: Vec<u8>,
    /// Where the matches are in `text`.
    pub matches: Vec<Range<usize>>,
    /// The first and last byte of each window, in the file.
    pub windows: Vec<[u64; 2]>,
}

/// About `room` bytes on `line`, which starts at `offset` in its file.
pub(crate) fn brief(
    line: &[u8],
    offset: u64,
    matches: impl Iterator<Item = Range<usize>>,
    room: usize,
) -> Brief {
    let room = room.saturating_sub(REMARK);
    let count = (room / 150).clamp(1, MOST_WINDOWS);
    let width = (room / count).saturating_sub(OFFSETS).clamp(32, 240);
    let mut brief = Brief { text: Vec::new(), matches: Vec::new(), windows: Vec::new() };
    let mut matches = matches.peekable();
    let mut shown_until = 0;
    // A line without a match, as context is, shows its start.
    while brief.windows.len() < count && (brief.windows.is_empty() || matches.peek().is_some()) {
        let found = matches.peek().cloned().unwrap_or_default();
        let lead = width.saturating_sub(found.len()) / 2;
        let start = boundary(line, found.start.saturating_sub(lead).max(shown_until));
        shown_until = boundary(line, start + width).max(found.start + 1).min(line.len());
        let window = [start, shown_until - 1].map(|at| offset + at as u64);
        brief.text.extend(format!("[bytes {}-{}] ", window[0], window[1]).bytes());
        let at = |in_line: usize| brief.text.len() + in_line.min(shown_until) - start;
        while let Some(inside) = matches.next_if(|next| next.end <= shown_until || *next == found) {
            brief.matches.push(at(inside.start.max(start))..at(inside.end));
        }
        brief.text.extend(line[start..shown_until].iter().chain(b" "));
        brief.windows.push(window);
    }
    let others = match matches.take(MOST_COUNTED).count() {
        0 => String::new(),
        1 => "; 1 more match".into(),
        MOST_COUNTED => format!("; at least {MOST_COUNTED} more matches"),
        others => format!("; {others} more matches"),
    };
    brief.text.extend(format!("[line of {} bytes{others}]", line.len()).bytes());
    brief
}
