//! One line of the raw output: the row that is being drawn, and the earlier text that stays.

use bounded_base::vocabulary::mentions_failure;

use super::row::{Row, starts_character};

pub(super) struct Line {
    pub row: Row,
    /// Text that is final, of this line and those before it.
    pub done: Vec<u8>,
    /// Whether all overwritten text stays, and not only that which names a failure.
    pub keeps_all: bool,
    /// Whether the line has more than one row so far.
    pub has_rows: bool,
    separator: &'static [u8],
    separator_due: bool,
    /// The last overwritten failure. It waits here, since a redraw often writes it again.
    failure: Vec<u8>,
    /// A redraw is under way, so the row holds a mix of old and new text that was never meant.
    redrawing: bool,
    /// The row before a space overwrote its first character, until the next byte says why.
    before_space: Vec<u8>,
}

impl Line {
    pub fn new(separator: &'static [u8], keeps_all: bool) -> Self {
        let (row, done, has_rows, separator_due, failure, redrawing, before_space) =
            Default::default();
        Self {
            row,
            done,
            keeps_all,
            has_rows,
            separator,
            separator_due,
            failure,
            redrawing,
            before_space,
        }
    }

    pub fn is_fresh(&self) -> bool {
        self.row.is_fresh() && !self.has_rows
    }

    pub fn write(&mut self, text: &[u8]) {
        // Bytes that continue a character overwrite nothing, wherever the input was cut.
        let (rest_of_last, text) =
            text.split_at(text.iter().take_while(|&&byte| !starts_character(byte)).count());
        self.put(rest_of_last);
        if !rest_of_last.is_empty() {
            self.before_space.clear();
        }
        let Some(&first) = text.first() else { return };
        // A program that splits a CRLF file at LF leaves a CR at the end of a field. What follows is
        // then a separator, with which no redraw starts.
        let is_over_field = !self.redrawing && self.row.is_before_text();
        let before_space = std::mem::take(&mut self.before_space);
        if !before_space.is_empty() && first.is_ascii_alphanumeric() {
            self.row.clear();
            self.put(&before_space);
            self.leave_row();
            self.put(b" ");
        } else if is_over_field && b"\t,;:\"'".contains(&first) && self.row.text()[0] != first {
            self.leave_row();
        }
        // Spinners, and the bold type of man pages, strike over the last character alone.
        if first == b' ' || !self.row.is_on_last_character() {
            self.before_overwriting();
        }
        if is_over_field && first == b' ' && !self.row.text().contains(&b'%') {
            self.before_space = self.row.text().to_vec();
            self.put(b" ");
            return self.write(&text[1..]);
        }
        self.put(text);
    }

    fn put(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            text = self.row.write(text);
            if !text.is_empty() {
                self.put_row();
            }
        }
    }

    pub fn move_left(&mut self, columns: usize) {
        self.end_redraw();
        self.row.move_left(columns);
    }

    pub fn move_to_column(&mut self, column: usize) {
        self.end_redraw();
        self.row.move_to_start();
        self.row.move_right(column);
    }

    pub fn erase_to_end(&mut self) {
        self.before_space.clear();
        self.before_overwriting();
        self.row.erase_to_end();
    }

    pub fn erase_to_cursor(&mut self) {
        self.save_state();
        self.row.erase_to_cursor();
    }

    pub fn erase(&mut self) {
        self.save_state();
        self.row.clear();
    }

    /// The cursor goes to another row, so the text of this one is final.
    pub fn leave_row(&mut self) {
        self.before_space.clear();
        if !is_blank(self.row.text()) {
            self.put_row();
            (self.has_rows, self.separator_due) = (true, true);
        }
        self.put_failure();
        self.row.clear();
    }

    pub fn end(&mut self) {
        self.before_space.clear();
        if self.has_rows && is_blank(self.row.text()) {
            self.row.clear();
        }
        self.put_row();
        (self.has_rows, self.separator_due) = (false, false);
    }

    fn end_redraw(&mut self) {
        self.redrawing = false;
        self.before_space.clear();
    }

    fn before_overwriting(&mut self) {
        if !std::mem::replace(&mut self.redrawing, true) && !is_blank(self.row.ahead()) {
            self.save_state();
        }
    }

    /// Moves the row's text out of harm's way, if it is to stay.
    fn save_state(&mut self) {
        self.before_space.clear();
        let text = self.row.text();
        if self.keeps_all {
            self.leave_row();
        } else if mentions_failure(text) {
            if !repeats(&self.failure, text) {
                self.put_failure();
                self.failure.extend_from_slice(self.row.text());
            }
            self.has_rows = true;
            self.row.clear();
        }
    }

    /// Makes the waiting failure final, unless the row says the same.
    fn put_failure(&mut self) {
        if !self.failure.is_empty() && !repeats(self.row.text(), &self.failure) {
            self.separate();
            self.done.extend_from_slice(&self.failure);
            self.separator_due = true;
        }
        self.failure.clear();
    }

    fn put_row(&mut self) {
        self.put_failure();
        if !self.row.text().is_empty() {
            self.separate();
        }
        self.row.take(&mut self.done);
    }

    fn separate(&mut self) {
        if std::mem::take(&mut self.separator_due) {
            self.done.extend_from_slice(self.separator);
        }
    }
}

fn is_blank(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_whitespace)
}

/// Whether `text` starts with the words of `earlier`, whatever a spinner in front of them shows.
fn repeats(text: &[u8], earlier: &[u8]) -> bool {
    fn words(text: &[u8]) -> &[u8] {
        let text = text.trim_ascii();
        let first = text.split(|&byte| byte == b' ').next().unwrap_or_default();
        let is_spinner = first.len() <= 3 && !first.iter().any(u8::is_ascii_alphanumeric);
        if is_spinner && first.len() < text.len() { &text[first.len() + 1..] } else { text }
    }
    let rest = words(text).strip_prefix(words(earlier));
    rest.is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_alphanumeric))
}
