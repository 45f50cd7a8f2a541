//! Builds lines of text: squeezes white space, and adds margins and empty lines only once there
//! is text to go with them.

use bounded_base::view::{Result, Row, Sink};
use bstr::ByteSlice;

/// A line is never wrapped, so that `--match` sees a whole paragraph, but it has to end somewhere.
const LONGEST_LINE: usize = 4 << 20;
/// Deeper nesting adds no more margin.
const WIDEST_MARGIN: usize = 40;
/// Past this many bytes, lines that could wait stay where they are.
const MOST_POSTPONED: usize = 1 << 20;

pub struct Writer<'s> {
    sink: &'s mut dyn Sink,
    line: Vec<u8>,
    pub lines: u64,
    /// What each line starts with.
    margin: String,
    /// The margin with its bullets, for the first line of an item.
    bulleted: Option<String>,
    /// Marks that go just before the next text, and are dropped if none comes.
    pub opening: String,
    space_due: bool,
    gap_due: bool,
    /// Lines go to the end of the text for now.
    pub postponing: bool,
    postponed: Vec<u8>,
}

impl<'s> Writer<'s> {
    pub fn new(sink: &'s mut dyn Sink) -> Self {
        Self {
            sink,
            line: Vec::new(),
            lines: 0,
            margin: String::new(),
            bulleted: None,
            opening: String::new(),
            space_due: false,
            gap_due: false,
            postponing: false,
            postponed: Vec::new(),
        }
    }

    pub fn note(&mut self, text: &str) {
        self.sink.note(text.into());
    }

    /// Running text, in which any white space is one space.
    pub fn words(&mut self, text: &[u8]) -> Result<()> {
        for (index, word) in text.split(u8::is_ascii_whitespace).enumerate() {
            self.space_due |= index > 0;
            if !word.is_empty() {
                self.verbatim(word)?;
            }
        }
        Ok(())
    }

    /// Text with no line break in it.
    pub fn verbatim(&mut self, mut text: &[u8]) -> Result<()> {
        if self.line.len() > LONGEST_LINE {
            self.end_line()?;
        }
        if self.line.is_empty() {
            if std::mem::take(&mut self.gap_due) && (self.lines > 0 || self.postponing) {
                self.emit()?;
            }
            let margin = self.bulleted.as_ref().unwrap_or(&self.margin);
            self.line.extend_from_slice(margin.as_bytes());
            self.bulleted = None;
        } else if self.space_due {
            self.line.push(b' ');
        }
        self.space_due = false;
        self.line.extend_from_slice(self.opening.as_bytes());
        self.opening.clear();
        // A search for two words should find them with a no-break space between.
        while let Some(at) = text.windows(2).position(|pair| pair == "\u{a0}".as_bytes()) {
            self.line.extend_from_slice(&text[..at]);
            self.line.push(b' ');
            text = &text[at + 2..];
        }
        self.line.extend_from_slice(text);
        Ok(())
    }

    /// Ends what `open` began: adds `close` if text came, and otherwise drops `open`.
    pub fn close(&mut self, open: &str, close: &str) {
        if self.opening.ends_with(open) {
            self.opening.truncate(self.opening.len() - open.len());
        } else if !self.line.is_empty() {
            self.line.extend_from_slice(close.as_bytes());
        }
    }

    pub fn space(&mut self) {
        self.space_due = true;
    }

    /// Ends the line, if it has any text.
    pub fn end_line(&mut self) -> Result<()> {
        if self.line.trim_ascii().is_empty() {
            self.line.clear();
            return Ok(());
        }
        self.emit()
    }

    /// Ends the line, even an empty one.
    pub fn emit(&mut self) -> Result<()> {
        if self.postponing && self.postponed.len() < MOST_POSTPONED {
            self.postponed.append(&mut self.line);
            self.postponed.push(b'\n');
            return Ok(());
        }
        self.lines += 1;
        let text = self.line.trim_ascii_end();
        let outcome = self.sink.row(Row { text, line: Some(self.lines), ..Row::default() });
        self.line.clear();
        outcome
    }

    /// Gives the last line, and then the postponed ones.
    pub fn finish(&mut self) -> Result<()> {
        self.end_line()?;
        self.postponing = false;
        let postponed = std::mem::take(&mut self.postponed);
        if self.lines > 0 && !postponed.is_empty() {
            self.emit()?;
            self.note(&format!(
                "the page's menus are moved to the end, from line {}",
                self.lines + 1
            ));
        }
        for line in postponed.trim_ascii().lines() {
            self.line.extend_from_slice(line);
            self.emit()?;
        }
        Ok(())
    }

    /// Asks for an empty line before the next text.
    pub fn gap(&mut self) {
        self.gap_due = true;
    }

    /// Widens the margin by `first` on the next line and `later` after it. Returns the old width.
    pub fn indent(&mut self, first: &str, later: &str) -> usize {
        let before = self.margin.len();
        if before < WIDEST_MARGIN {
            self.bulleted.get_or_insert_with(|| self.margin.clone()).push_str(first);
            self.margin.push_str(later);
        }
        before
    }

    pub fn outdent(&mut self, width: usize) {
        self.margin.truncate(width);
        self.bulleted = self.bulleted.take().map(|mut margin| {
            margin.truncate(width);
            margin
        });
    }
}
