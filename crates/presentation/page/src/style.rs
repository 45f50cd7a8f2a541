//! How rows are spelled, in text and in JSON.

use std::ops::Range;

use bounded_base::escape::{self, Changes};

use crate::room::Room;
use crate::row::{End, Field, Paint, Role, Row, split};
use crate::runner::CiRunner;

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

impl Room {
    pub fn of(row: &Rendered) -> Self {
        Self { bytes: row.bytes.len() + row.returns, lines: row.lines }
    }
}

/// How rows are spelled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub json: bool,
    pub color: bool,
    /// Rows feed a program, so their bytes stay as they are.
    pub data: bool,
    pub runner: Option<&'static dyn CiRunner>,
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
        if self.json && self.unbroken && (self.mid_line || end == End::Continues) {
            self.write_json_piece(row, part, end, out)
        } else if self.json {
            write_json(row, part, end, out)
        } else {
            self.write_text(row, part, end, out)
        }
    }

    /// Without a cap a long line is one object, whose last string stays open from piece to piece.
    fn write_json_piece(
        self,
        row: &Row<'_>,
        part: Range<usize>,
        end: End,
        out: &mut Vec<u8>,
    ) -> Changes {
        const CLOSE: &[u8] = b"\"},";
        let start = out.len();
        let changes;
        if self.mid_line {
            changes = escape::json(split(row, part).1, out);
            out.remove(start);
            out.extend_from_slice(&CLOSE[1..]);
        } else {
            changes = write_json(row, part, End::Newline, out);
        }
        if end == End::Continues {
            out.truncate(out.len() - CLOSE.len());
        }
        changes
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
        for (range, paint) in if self.color { row.paint } else { &[] } {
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

/// Writes an object and a comma.
fn write_json(row: &Row<'_>, part: Range<usize>, end: End, out: &mut Vec<u8>) -> Changes {
    let mut changes = Changes::default();
    if row.role == Role::Heading {
        return changes;
    }
    out.push(b'{');
    let mut member = |key: &str, value: &Field<'_>| {
        if matches!(value, Field::Absent | Field::RowText) {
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
            Field::Absent | Field::RowText => {}
        }
        out.push(b',');
    };
    let (label, text) = split(row, part);
    if row.fields.is_empty() {
        member("text", &Field::Text([label, text].concat().into()));
    } else {
        row.fields.iter().for_each(|(key, value)| member(key, value));
        let renamed = row.fields.iter().find(|(_, value)| matches!(value, Field::RowText));
        member(renamed.map_or("text", |(key, _)| key), &row.text.and(Some(text)).into());
    }
    member("continues", &Field::flag(end == End::Continues));
    out.pop();
    out.extend_from_slice(b"},");
    changes
}
