//! Rows for the lines of a text, as `cat` shows them.

use std::ops::Range;

use bounded_base::escape;

use crate::pager::Pager;
use crate::row::{End, Field, Row};
use crate::style::Style;

/// Without a cap, a line is gathered up to this size before it goes out in pieces.
const LONGEST_GATHERED: usize = 1 << 20;

/// The whole lines in a stretch, looked over. Any thread can do that, ahead of the one that writes.
#[derive(Clone, Debug)]
pub struct Bulk {
    /// From after the first newline to after the last.
    lines: Range<usize>,
    /// How many they are, if they can be written as they are.
    verbatim: Option<u64>,
}

impl Bulk {
    pub fn of(bytes: &[u8], style: Style) -> Self {
        let [first, last] =
            [memchr::memchr, memchr::memrchr].map(|find| find(b'\n', bytes).map_or(0, |at| at + 1));
        let lines = &bytes[first..last];
        // A few lines are better gathered with others than written by themselves.
        let verbatim = lines.len() > 1024 && style.leaves_alone(lines);
        Self {
            lines: first..last,
            verbatim: verbatim.then(|| bytecount::count(lines, b'\n') as u64),
        }
    }
}

/// Turns consecutive stretches of one text into rows.
#[derive(Clone, Debug, Default)]
pub struct TextRows<'a> {
    /// For JSON, where the text is one of several.
    pub path: Option<&'a [u8]>,
    /// Text output has `cat -n`'s numbers.
    pub numbered: bool,
    /// Lines for the top of the first row.
    pub above: Vec<Vec<u8>>,
    /// The newlines before the next stretch, and whether it starts inside a line.
    pub newlines: u64,
    pub mid_line: bool,
    /// The unfinished line of a stream.
    pub gathered: Vec<u8>,
}

impl TextRows<'_> {
    /// Gives `take` each line of `bytes` with its offset there, for as long as it returns true.
    /// `last` is how a last line with no newline ends.
    pub fn each(&mut self, bytes: &[u8], last: End, mut take: impl FnMut(&Row<'_>, usize) -> bool) {
        let mut label = Vec::new();
        let mut start = 0;
        while start < bytes.len() {
            let newline = memchr::memchr(b'\n', &bytes[start..]).map(|at| start + at);
            label.clear();
            if self.numbered && !self.mid_line {
                let mut digits = itoa::Buffer::new();
                let number = digits.format(self.newlines + 1).as_bytes();
                label.resize(6usize.saturating_sub(number.len()), b' ');
                label.extend_from_slice(number);
                label.push(b'\t');
            }
            let above = std::mem::take(&mut self.above);
            let row = Row {
                above: &above.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                label: &label,
                text: Some(&bytes[start..newline.unwrap_or(bytes.len())]),
                fields: &[("path", self.path.into()), ("line", Field::Number(self.newlines + 1))],
                end: if newline.is_some() { End::Newline } else { last },
                ..Row::default()
            };
            self.newlines += u64::from(newline.is_some());
            self.mid_line = newline.is_none();
            if !take(&row, start) {
                return;
            }
            start = newline.map_or(bytes.len(), |at| at + 1);
        }
    }

    /// Without a cap: streams the next stretch, which may be cut anywhere.
    pub fn stream<P: Default>(&mut self, pager: &mut Pager<'_, P>, bytes: &[u8]) {
        self.stream_bulk(pager, bytes, Bulk::of(bytes, pager.style()));
    }

    /// The same for a stretch that has been looked over already.
    pub fn stream_bulk<P: Default>(&mut self, pager: &mut Pager<'_, P>, bytes: &[u8], bulk: Bulk) {
        let Bulk { lines, verbatim } = bulk;
        if lines.start > 0 {
            self.gathered.extend_from_slice(&bytes[..lines.start]);
            self.pass_on_gathered(pager, self.gathered.len(), End::Newline);
        }
        match verbatim {
            Some(count) if !self.numbered => {
                self.newlines += count;
                pager.push_verbatim(&bytes[lines.clone()], count);
            }
            _ => self.pass_on(pager, &bytes[lines.clone()], End::Newline),
        }
        self.gathered.extend_from_slice(&bytes[lines.end..]);
        if self.gathered.len() > LONGEST_GATHERED {
            // What is kept back may be half a character, or the CR of a CRLF.
            self.pass_on_gathered(
                pager,
                escape::boundary(&self.gathered, LONGEST_GATHERED - 1),
                End::Continues,
            );
        }
    }

    pub fn end_stream<P: Default>(&mut self, pager: &mut Pager<'_, P>) {
        self.pass_on_gathered(pager, self.gathered.len(), End::Nothing);
    }

    fn pass_on_gathered<P: Default>(&mut self, pager: &mut Pager<'_, P>, length: usize, last: End) {
        let mut gathered = std::mem::take(&mut self.gathered);
        self.pass_on(pager, &gathered[..length], last);
        gathered.drain(..length);
        self.gathered = gathered;
    }

    fn pass_on<P: Default>(&mut self, pager: &mut Pager<'_, P>, bytes: &[u8], last: End) {
        self.each(bytes, last, |row, _| {
            pager.push(row, P::default);
            true
        });
    }
}
