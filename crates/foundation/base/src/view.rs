//! What a view is written against: decoded bytes in, rows out.
//!
//! A view knows nothing of caps, cursors, escaping or JSON. It reads its input once, from the
//! start, and gives every row to a [`Sink`] in an order that depends on the input alone. That is
//! what lets a later page continue any view by running it again, from the start or from a row's `restart`.

use std::{fmt, io};

use serde::{Deserialize, Serialize, Serializer};

/// One row of a view. Text output is `label` then `text`; JSON has `text` and the other fields.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Row<'a> {
    /// What text output shows in place of the fields, such as `12:` or `.items[3].id = `.
    pub label: &'a str,
    /// One line, with no line break, not escaped. It may be of any length.
    #[serde(serialize_with = "as_bytes")]
    pub text: &'a [u8],
    /// The line of the input where this row starts, from 1.
    pub line: Option<u64>,
    /// The last line of the input that this row stands for.
    pub end_line: Option<u64>,
    /// Where the row is in a JSON document, in jq's spelling.
    pub path: Option<&'a str>,
    /// How many lines or records this row stands for.
    pub count: Option<u64>,
    /// The offset at which `line` starts, if the view could start afresh there and give this row
    /// first. A later page then need not read what comes before.
    pub restart: Option<u64>,
    /// The text is too long to hold, and goes on in the next row, whose other fields are the same.
    /// No piece ends inside a character or a JSON escape.
    pub continues: bool,
}

fn as_bytes<S: Serializer>(text: &[u8], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_bytes(text)
}

/// Where a view's rows and remarks go.
pub trait Sink: Send {
    /// Takes the next row. An error ends the view: pass it up with `?`.
    fn row(&mut self, row: Row<'_>) -> Result<()>;

    /// Offers a number of rows in place of the rows. If this is false, they must be given.
    fn counted(&mut self, _rows: u64) -> bool {
        false
    }

    /// A line that introduces the rows, such as a CSV header. It is neither counted nor filtered.
    fn header(&mut self, text: &[u8]) -> Result<()>;

    /// A fact about the whole input, shown as a `[summary]` line on top of the first page.
    fn summary(&mut self, text: String);

    /// A remark that does not make the result a failure.
    fn note(&mut self, text: String);

    /// Damage that the view read past. The rows stand, and the tool exits 2.
    fn damage(&mut self, text: String);
}

/// What a view gives that is not a remark.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Header(&'a [u8]),
    Row(Row<'a>),
}

/// A sink that lets `take` deal with headers and rows, and passes remarks on to `sink`.
pub fn relay(
    sink: &mut dyn Sink,
    take: impl FnMut(Given<'_>, &mut dyn Sink) -> Result<()> + Send,
) -> impl Sink {
    Relay { sink, take }
}

struct Relay<'a, F> {
    sink: &'a mut dyn Sink,
    take: F,
}

impl<F: FnMut(Given<'_>, &mut dyn Sink) -> Result<()> + Send> Sink for Relay<'_, F> {
    #[inline]
    fn row(&mut self, row: Row<'_>) -> Result<()> {
        (self.take)(Given::Row(row), self.sink)
    }

    fn header(&mut self, text: &[u8]) -> Result<()> {
        (self.take)(Given::Header(text), self.sink)
    }

    fn summary(&mut self, text: String) {
        self.sink.summary(text);
    }

    fn note(&mut self, text: String) {
        self.sink.note(text);
    }

    fn damage(&mut self, text: String) {
        self.sink.damage(text);
    }
}

/// Why a view ended early. The rows that it gave until then are still shown.
#[derive(Debug)]
pub enum Error {
    /// The input or the request is wrong: one line with the cause and the fix.
    Invalid(String),
    /// Reading failed, or time ran out.
    Io(io::Error),
    /// The sink wants no more rows.
    Satisfied,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(message) => f.write_str(message),
            Self::Io(error) => error.fmt(f),
            Self::Satisfied => f.write_str("no more rows are wanted"),
        }
    }
}

/// A sink that keeps everything as text, for the tests of views.
#[derive(Debug, Default)]
pub struct Collected {
    /// Each header and row as text output would show it.
    pub rows: Vec<String>,
    /// The `line` of each row.
    pub lines: Vec<Option<u64>>,
    pub summary: Vec<String>,
    pub notes: Vec<String>,
    pub damage: Vec<String>,
}

impl Sink for Collected {
    fn row(&mut self, row: Row<'_>) -> Result<()> {
        let text = String::from_utf8_lossy(row.text);
        self.rows.push(format!("{}{text}", row.label));
        self.lines.push(row.line);
        Ok(())
    }

    fn header(&mut self, text: &[u8]) -> Result<()> {
        self.rows.push(String::from_utf8_lossy(text).into_owned());
        Ok(())
    }

    fn summary(&mut self, text: String) {
        self.summary.push(text);
    }

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    fn damage(&mut self, text: String) {
        self.damage.push(text);
    }
}
