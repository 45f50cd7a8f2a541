//! The line being drawn, with its cursor. A column is one character, whatever its width.

/// A longer line wraps, as on a terminal this many bytes wide: what came before is final.
const WIDTH: usize = 16 << 10;

/// Wider than any screen. Programs ask for column 999 or 9999 to find the right edge.
const MAX_PADDING: usize = 256;

#[derive(Default)]
pub(crate) struct Row {
    text: Vec<u8>,
    /// An offset into `text`.
    cursor: usize,
    /// Columns by which the cursor is past the end of `text`. They become spaces if text follows.
    padding: usize,
}

impl Row {
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The text from the cursor on.
    pub(crate) fn ahead(&self) -> &[u8] {
        &self.text[self.cursor..]
    }

    /// Whether the cursor is on the last of several characters.
    pub(crate) fn is_on_last_character(&self) -> bool {
        self.cursor > 0 && self.offset_ahead(1) == (self.text.len(), 0)
    }

    /// Whether the cursor is at the start of a row that does not start with a space.
    pub(crate) fn is_before_text(&self) -> bool {
        self.cursor == 0 && self.text.first().is_some_and(|&first| first != b' ')
    }

    pub(crate) fn is_fresh(&self) -> bool {
        self.text.is_empty() && self.padding == 0
    }

    /// Writes at the cursor, over what is there. Returns what is left when the row is full.
    pub(crate) fn write<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        if self.padding > 0 {
            self.text.resize(self.text.len() + self.padding, b' ');
            self.cursor = self.text.len();
            self.padding = 0;
        }
        let room = WIDTH.saturating_sub(self.cursor);
        let (fitting, rest) = text.split_at(text.len().min(room));
        if self.cursor == self.text.len() {
            self.text.extend_from_slice(fitting);
        } else {
            let (end, _) = self.offset_ahead(columns(fitting));
            self.text.splice(self.cursor..end, fitting.iter().copied());
        }
        self.cursor += fitting.len();
        rest
    }

    /// Appends the row to `out` and starts a new one.
    pub(crate) fn take(&mut self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.text);
        self.clear();
    }

    /// A terminal would keep the cursor's column, but that only indents the next text.
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.move_to_start();
    }

    pub(crate) fn move_to_start(&mut self) {
        self.cursor = 0;
        self.padding = 0;
        self.limit_growth();
    }

    pub(crate) fn move_left(&mut self, columns: usize) {
        let in_padding = columns.min(self.padding);
        self.padding -= in_padding;
        if let Some(skipped) = (columns - in_padding).checked_sub(1) {
            let mut starts = (0..self.cursor).rev().filter(|&at| starts_character(self.text[at]));
            self.cursor = starts.nth(skipped).unwrap_or(0);
        }
        self.limit_growth();
    }

    pub(crate) fn move_right(&mut self, columns: usize) {
        let (offset, beyond) = self.offset_ahead(columns);
        self.cursor = offset;
        self.padding = (self.padding + beyond).min(MAX_PADDING);
    }

    pub(crate) fn erase_to_end(&mut self) {
        self.text.truncate(self.cursor);
    }

    pub(crate) fn erase_to_cursor(&mut self) {
        let (end, _) = self.offset_ahead(1);
        if end == self.text.len() {
            return self.clear();
        }
        self.cursor = columns(&self.text[..self.cursor]);
        self.text.splice(..end, std::iter::repeat_n(b' ', self.cursor + 1));
    }

    /// Stray continuation bytes overwrite nothing, so endless redraws with them would pile up.
    /// Valid text never reaches this limit.
    fn limit_growth(&mut self) {
        self.text.truncate(self.cursor + 5 * WIDTH);
    }

    /// The offset `columns` after the cursor, and how many of them lie past the end of the text.
    fn offset_ahead(&self, mut columns: usize) -> (usize, usize) {
        let mut at = self.cursor;
        while columns > 0 && at < self.text.len() {
            at += 1;
            at += self.text[at..].iter().take_while(|&&byte| !starts_character(byte)).count();
            columns -= 1;
        }
        (at, columns)
    }
}

pub(super) fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn columns(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| starts_character(byte)).count()
}
