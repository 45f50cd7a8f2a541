//! One row of a result, and its spelling in text and in JSON.

use std::borrow::Cow;
use std::ops::Range;

use bounded_base::escape::{self, Changes};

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

/// A row as it will be written.
#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub(crate) bytes: Vec<u8>,
    pub(crate) lines: usize,
    /// See [`Style::returns`].
    pub(crate) returns: usize,
    pub(crate) changes: Changes,
    pub(crate) role: Role,
}

/// How rows are spelled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub json: bool,
    pub color: bool,
    /// Rows feed a program, so their bytes stay as they are.
    pub data: bool,
    pub(crate) terminal: bool,
    /// There are no pages, so the pieces of a long line follow each other unbroken.
    pub(crate) unbroken: bool,
    /// The last piece left its line open.
    pub(crate) mid_line: bool,
}

impl Style {
    pub fn render(self, row: &Row<'_>) -> Rendered {
        self.render_part(row, 0..row.size())
    }

    /// Only a part of the row's label and text, for a row that is longer than a page.
    pub(crate) fn render_part(self, row: &Row<'_>, part: Range<usize>) -> Rendered {
        let mut bytes = Vec::new();
        let changes = self.write(row, part, &mut bytes);
        let lines = match (self.json, row.role) {
            (true, Role::Heading) => 0,
            (true, _) => 1,
            // Names in data modes may hold newlines.
            (false, _) => bytecount::count(&bytes, b'\n') + usize::from(!bytes.ends_with(b"\n")),
        };
        Rendered { bytes, lines, returns: self.returns(lines), changes, role: row.role }
    }

    /// A terminal sends each newline as two bytes, and its reader counts both.
    pub(crate) fn returns(self, lines: usize) -> usize {
        if self.terminal && !self.json { lines } else { 0 }
    }

    /// An `[omitted: …]` line between rows. JSON needs none: its rows have numbers.
    pub fn omitted(self, what: &str) -> Rendered {
        self.between_rows(&format!("[omitted: {what}]"))
    }

    pub fn summary(self, what: &str) -> Rendered {
        self.between_rows(&format!("[summary] {what}"))
    }

    fn between_rows(self, notice: &str) -> Rendered {
        let mut bytes = Vec::new();
        if !self.json {
            self.write_notice(notice, &mut bytes);
        }
        Rendered {
            bytes,
            lines: usize::from(!self.json),
            returns: self.returns(1),
            role: Role::Heading,
            ..Rendered::default()
        }
    }

    pub(crate) fn write_notice(self, notice: &str, out: &mut Vec<u8>) {
        self.painted(Paint::Notice, out, |out| escape::text(notice.as_bytes(), out));
        out.push(b'\n');
    }

    fn painted(
        self,
        paint: Paint,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Changes,
    ) -> Changes {
        if !self.color {
            return write(out);
        }
        out.extend_from_slice(paint.code());
        let changes = write(out);
        out.extend_from_slice(Paint::RESET);
        changes
    }

    #[inline]
    pub(crate) fn write(self, row: &Row<'_>, part: Range<usize>, out: &mut Vec<u8>) -> Changes {
        let end = if part.end < row.size() { End::Continues } else { row.end };
        if self.json {
            write_json(row, part, end, out)
        } else {
            self.write_text(row, part, end, out)
        }
    }

    fn write_text(self, row: &Row<'_>, part: Range<usize>, end: End, out: &mut Vec<u8>) -> Changes {
        let mut changes = Changes::default();
        for line in row.above {
            let start = out.len();
            changes |= escape::text(line, out);
            changes |= self.guard(start, out);
            out.push(b'\n');
        }
        // A CR before the newline is part of the line's end, not a control character.
        let crlf = end == End::Newline
            && !part.is_empty()
            && row.text.is_some_and(|text| text.ends_with(b"\r"));
        let stop = part.end - usize::from(crlf);
        let start = out.len();
        let mut at = part.start;
        for (range, paint) in row.paint.iter().filter(|_| self.color) {
            let range = range.start.clamp(at, stop)..range.end.clamp(at, stop);
            if !range.is_empty() {
                changes |= self.write_span(row, at..range.start, out);
                at = range.end;
                changes |= self.painted(*paint, out, |out| self.write_span(row, range, out));
            }
        }
        changes |= self.write_span(row, at..stop, out);
        changes |= self.guard(start, out);
        if crlf {
            out.push(b'\r');
        }
        match end {
            End::Newline => out.push(b'\n'),
            End::Continues if !self.data && !self.unbroken => out.push(b'\n'),
            End::Nul => out.push(0),
            End::Nothing | End::Continues => {}
        }
        changes
    }

    #[inline]
    fn write_span(self, row: &Row<'_>, span: Range<usize>, out: &mut Vec<u8>) -> Changes {
        let (label, text) = split(row, span);
        let mut changes = Changes::default();
        for (bytes, escaped) in [(label, !self.data || self.terminal), (text, !self.data)] {
            if escaped {
                changes |= escape::text(bytes, out);
            } else {
                out.extend_from_slice(bytes);
            }
        }
        changes
    }

    /// Puts a backslash before the line at `start` if it could pass for a notice.
    #[inline]
    fn guard(self, start: usize, out: &mut Vec<u8>) -> Changes {
        let lookalike = !self.data && !self.mid_line && escape::looks_like_notice(&out[start..]);
        if lookalike {
            out.insert(start, b'\\');
        }
        Changes { lookalike, ..Changes::default() }
    }

    /// Whether unlabelled lines would be written just as they are, so that rows can be skipped.
    pub fn leaves_alone(self, lines: &[u8]) -> bool {
        if self.json || self.data {
            return !self.json;
        }
        // Tab and newline are 9 and 10; adding 1 takes DEL and all above it below zero.
        let printable = |block: &[u8]| {
            escape::none_of(block, |byte| {
                ((byte.wrapping_add(1) as i8) < 0x21) & (byte.wrapping_sub(9) > 1)
            })
        };
        let no_controls = || {
            let control = |byte: u8| escape::unprintable(byte) & (byte < 0x80);
            escape::none_of(lines, |byte| control(byte) & (byte != b'\n') & (byte != b'\r'))
                && str::from_utf8(lines).is_ok()
                && memchr::memchr2_iter(b'\r', 0xc2, lines).all(|at| match lines[at..] {
                    [b'\r', b'\n', ..] => true,
                    [0xc2, next, ..] => next >= 0xa0,
                    _ => false,
                })
        };
        let mut starts = memchr::memmem::find_iter(lines, b"\n[").map(|at| at + 1).chain([0]);
        (lines.chunks(4096).all(printable) || no_controls())
            && !starts.any(|at| escape::looks_like_notice(&lines[at..]))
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

/// Writes an object and a comma.
fn write_json(row: &Row<'_>, part: Range<usize>, end: End, out: &mut Vec<u8>) -> Changes {
    let mut changes = Changes::default();
    if row.role == Role::Heading {
        return changes;
    }
    out.push(b'{');
    let mut member = |key: &str, value: &Field<'_>| {
        if matches!(value, Field::Absent) {
            return;
        }
        out.push(b'"');
        out.extend_from_slice(key.as_bytes());
        out.extend_from_slice(b"\":");
        match value {
            Field::Number(number) => {
                out.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes());
            }
            Field::Text(bytes) => changes |= escape::json(bytes, out),
            Field::Json(value) => escape::json_value(value, out),
            Field::Absent => {}
        }
        out.push(b',');
    };
    let (label, text) = split(row, part);
    if row.fields.is_empty() {
        member("text", &Field::Text([label, text].concat().into()));
    } else {
        row.fields.iter().for_each(|(key, value)| member(key, value));
        member("text", &row.text.map(|_| text).into());
    }
    member("continues", &Field::flag(end == End::Continues));
    out.pop();
    out.extend_from_slice(b"},");
    changes
}
