//! One row of a result.

use std::borrow::Cow;
use std::ops::Range;

use bounded_base::escape;

use crate::room::Room;

/// What a row is to the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It counts towards the total.
    #[default]
    Result,
    /// It is shown beside the results, as grep's context lines are.
    Context,
    /// It helps a reader of text, and JSON leaves it out.
    Heading,
}

/// What follows a row in text output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Newline,
    Nul,
    /// The input ends here without a newline.
    Nothing,
    /// The line goes on, on the next page.
    Continues,
}

/// The value of one of a row's JSON keys.
#[derive(Clone, Debug)]
pub enum Field<'a> {
    Number(u64),
    Text(Cow<'a, [u8]>),
    Json(serde_json::Value),
    /// The row's text has this key, in place of `text`.
    RowText,
    /// The key is left out.
    Absent,
}

impl<'a> From<&'a [u8]> for Field<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Text(bytes.into())
    }
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Into::into)
    }
}

impl Field<'_> {
    pub fn flag(set: bool) -> Self {
        if set { Self::Json(true.into()) } else { Self::Absent }
    }

    pub(crate) fn to_static(&self) -> Field<'static> {
        match self {
            Self::Number(number) => Field::Number(*number),
            Self::Text(bytes) => Field::Text(bytes.to_vec().into()),
            Self::Json(value) => Field::Json(value.clone()),
            Self::RowText => Field::RowText,
            Self::Absent => Field::Absent,
        }
    }
}

/// What a coloured part of a line is.
#[derive(Clone, Copy, Debug)]
pub enum Paint {
    Match,
    Path,
    Notice,
}

impl Paint {
    pub(crate) const RESET: &[u8] = b"\x1b[m";

    pub(crate) fn code(self) -> &'static [u8] {
        match self {
            Self::Match => b"\x1b[1;31m",
            Self::Path => b"\x1b[35m",
            Self::Notice => b"\x1b[33m",
        }
    }
}

/// One row. Text output is `label` then `text`; JSON has `fields` and `text`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    pub role: Role,
    /// Lines that text output puts before the row, and keeps on its page.
    pub above: &'a [&'a [u8]],
    /// Names and numbers. Unlike `text`, it is escaped on a terminal in data modes too.
    pub label: &'a [u8],
    /// Input, as it was read. `None` where the label says it all.
    pub text: Option<&'a [u8]>,
    pub fields: &'a [(&'static str, Field<'a>)],
    pub end: End,
    /// Parts of `label` and `text`, taken as one string, in order.
    pub paint: &'a [(Range<usize>, Paint)],
}

impl Row<'_> {
    /// The bytes of `label` and `text`.
    pub fn size(&self) -> usize {
        self.label.len() + self.text.map_or(0, <[u8]>::len)
    }

    /// What text output spends on `above`.
    pub(crate) fn headings(&self) -> Room {
        let bytes = self.above.iter().map(|line| escape::line(line).len() + 1).sum();
        Room { bytes, lines: self.above.len() }
    }
}

/// The parts of the label and the text that `span` covers.
#[inline]
pub(crate) fn split<'a>(row: &Row<'a>, span: Range<usize>) -> (&'a [u8], &'a [u8]) {
    let seam = row.label.len();
    let text = row.text.unwrap_or_default();
    (
        &row.label[span.start.min(seam)..span.end.min(seam)],
        &text[span.start.saturating_sub(seam)..span.end.saturating_sub(seam)],
    )
}
