//! An excerpt of a file that is held in memory, and how several files share one page.

use bounded_base::escape;
use bounded_input::Position;
use bounded_page::{End, Rendered, Role, Room, Row, Style, TextRows};
use serde::{Deserialize, Serialize};

use crate::target::Target;

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Excerpt {
    pub target: usize,
    pub start: Position,
    pub bytes: Vec<u8>,
    /// The span ends with it.
    pub complete: bool,
}

/// What goes above and before the lines.
#[derive(Clone, Copy)]
pub(crate) struct LineFormat<'a> {
    pub targets: &'a [Target],
    pub numbered: bool,
    pub headers: bool,
}

impl<'a> LineFormat<'a> {
    pub fn rows(self, target: usize, start: Position, after_rows: bool) -> TextRows<'a> {
        let target = &self.targets[target];
        TextRows {
            path: (self.targets.len() > 1).then(|| target.name()),
            numbered: self.numbered,
            above: if self.headers { target.header(after_rows) } else { Vec::new() },
            newlines: start.newlines,
            mid_line: start.mid_line,
            gathered: Vec::new(),
        }
    }
}

/// The row that shows the header of a file with no lines.
pub(crate) fn with_bare_header(rows: &TextRows<'_>, take: impl FnOnce(&Row<'_>)) {
    if let Some((header, blank)) = rows.above.split_last() {
        let above: Vec<_> = blank.iter().map(Vec::as_slice).collect();
        take(&Row { role: Role::Heading, above: &above, label: header, ..Row::default() });
    }
}

impl Excerpt {
    pub fn end(&self) -> Position {
        self.start.after(&self.bytes)
    }

    /// Gives `take` each row with its position, for as long as it returns true.
    pub fn each(
        &self,
        format: LineFormat<'_>,
        after_rows: bool,
        mut take: impl FnMut(&Row<'_>, Position) -> bool,
    ) {
        let mut rows = format.rows(self.target, self.start, after_rows);
        let mut at = self.start;
        rows.each(
            &self.bytes,
            if self.complete { End::Nothing } else { End::Continues },
            |row, offset| {
                at = Position { offset: self.start.offset + offset as u64, ..at };
                let wanted = take(row, at);
                at = Position { newlines: at.newlines + 1, mid_line: false, ..at };
                wanted
            },
        );
        with_bare_header(&rows, |row| {
            take(row, at);
        });
    }

    /// Spends its size on the page from `room`, if it fits.
    pub fn fits(&self, format: LineFormat<'_>, style: Style, room: &mut Room) -> bool {
        let mut fits = true;
        self.each(format, self.target > 0, |row, _| {
            fits = room.take(Room::of(&style.render(row)));
            fits
        });
        fits
    }

    /// Its whole lines within `quota`, or the start of its first line if that is longer.
    pub fn within(&self, quota: Room) -> Self {
        let allowed = &self.bytes[..self.bytes.len().min(quota.bytes)];
        let ends = memchr::memchr_iter(b'\n', allowed).take(quota.lines);
        let (lines, last) = ends.fold((0, None), |(lines, _), at| (lines + 1, Some(at + 1)));
        let length = match last {
            _ if self.complete && allowed.len() == self.bytes.len() && lines < quota.lines => {
                allowed.len()
            }
            Some(end) => end,
            // Some of the line must be left, or the next page would start with an empty one.
            None => escape::boundary(allowed, allowed.len().saturating_sub(2)),
        };
        Self {
            bytes: self.bytes[..length].to_vec(),
            complete: self.complete && length == self.bytes.len(),
            ..*self
        }
    }
}

/// The first page of several files shows the start of each of the first `files`, up to `quota`.
/// Later pages show the rest of each in turn, and work out from these numbers where that begins.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Share {
    pub files: usize,
    pub quota: Room,
}

impl Share {
    const LEAST_BYTES: usize = 80;

    /// The largest share that fits in `room`: as many files as can be seen, then as much of each.
    /// `omitted` gives the notice that follows a start.
    pub fn largest(
        starts: &[Excerpt],
        format: LineFormat<'_>,
        style: Style,
        room: Room,
        omitted: impl Fn(&Excerpt) -> Rendered,
    ) -> Self {
        // Lines and bytes grow in the page's own proportion, so that either can fill it.
        let quota = |bytes: usize| Room {
            bytes: bytes.max(Self::LEAST_BYTES),
            lines: (bytes.saturating_mul(room.lines) / room.bytes.max(1)).max(1),
        };
        let fitting = |starts: &[Excerpt], quota: Room| {
            let mut room = room;
            let fits = |start: &&Excerpt| {
                let part = start.within(quota);
                part.fits(format, style, &mut room)
                    && (part.complete || room.take(Room::of(&omitted(&part))))
            };
            starts.iter().take_while(fits).count()
        };
        let starts = &starts[..fitting(starts, quota(0))];
        let bytes = bounded_page::largest(room.bytes, |bytes| {
            fitting(starts, quota(bytes)) == starts.len()
        });
        let files =
            if starts.len() > 1 { starts.last().map_or(0, |last| last.target + 1) } else { 0 };
        Self { files, quota: quota(bytes.unwrap_or(0)) }
    }
}
