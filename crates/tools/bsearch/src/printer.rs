//! Spells lines, parts, counts and names as rows, the way grep does.

use std::ops::Range;

use bounded_page::{End, Field, Pager, Paint, Role, Row};
use bounded_pattern::Pattern;
use bounded_store::Log;

use crate::job::Source;
use crate::place::{Place, Within};
use crate::windows;

/// One line of a file, or one match in it, and the state of the search before it.
pub(crate) struct Shown<'a> {
    pub text: &'a [u8],
    pub selected: bool,
    pub within: Within,
}

/// Rows from a pipe cannot be found again, so they are kept for the pages after the first.
pub(crate) struct Saved {
    pub log: Log,
    unwritten: Vec<u8>,
    lines: u64,
    bytes: u64,
}

impl Saved {
    pub fn new(log: Log) -> Self {
        Self { log, unwritten: Vec::new(), lines: 0, bytes: 0 }
    }

    fn add(&mut self, row: &Row<'_>) {
        let end: &[u8] = if row.end == End::Nul { b"\0" } else { b"\n" };
        let above = row.above.iter().flat_map(|line| [line, &b"\n"[..]]);
        for part in above.chain([row.label, row.text.unwrap_or_default(), end]) {
            self.bytes += part.len() as u64;
            if self.unwritten.len() + part.len() > bounded_input::CHUNK {
                self.flush();
                // In pieces, because the log copies all that it is given for its tail.
                part.chunks(bounded_input::CHUNK).for_each(|piece| self.log.write(piece));
            } else {
                self.unwritten.extend_from_slice(part);
            }
        }
        self.lines += 1 + row.above.len() as u64;
    }

    pub fn flush(&mut self) {
        self.log.write(&self.unwritten);
        self.unwritten.clear();
    }
}

pub(crate) struct Printer<'a> {
    pub pager: Pager<'a, Place>,
    pub pattern: &'a Pattern,
    pub names: bool,
    pub numbers: Option<bool>,
    pub null: bool,
    /// Long lines may be shown as windows, which they may not where rows are data.
    pub windows: bool,
    pub saved: Option<Saved>,
    /// The path and the first window of the first line that is shown in brief.
    pub first_brief: Option<(Vec<u8>, u64)>,
    pub file_has_rows: bool,
    pub label: Vec<u8>,
}

impl Printer<'_> {
    /// Whether rows are still of use, rather than only their number.
    pub fn wants_rows(&self) -> bool {
        !self.pager.is_full() || self.saved.is_some()
    }

    pub fn saved_so_far(&self) -> (u64, u64) {
        self.saved.as_ref().map_or((0, 0), |saved| (saved.lines + 1, saved.bytes))
    }

    fn place<'s>(&self, source: &'s Source, within: Within) -> impl FnOnce() -> Place + use<'s> {
        let saved = self.saved_so_far();
        let first_of_file = !self.file_has_rows;
        move || Place { root: source.root, path: source.path.clone(), within, first_of_file, saved }
    }

    pub fn line(&mut self, source: &Source, shown: &Shown<'_>) {
        let number = shown.within.newlines + 1;
        let joint = if shown.selected { b':' } else { b'-' };
        let mut label = std::mem::take(&mut self.label);
        label.clear();
        if self.names {
            label.extend_from_slice(&source.path);
            label.push(if self.null { 0 } else { joint });
        }
        if self.numbers.unwrap_or(!source.stdin) {
            label.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            label.push(joint);
        }
        let matches =
            || self.pattern.matches(shown.text).take(if shown.selected { usize::MAX } else { 0 });
        let style = self.pager.style();
        let colors = |matches: &mut dyn Iterator<Item = Range<usize>>| {
            let shifted = matches
                .map(|found| (label.len() + found.start..label.len() + found.end, Paint::Match));
            let path = self.names.then_some((0..source.path.len(), Paint::Path));
            path.into_iter()
                .chain(shifted)
                .take(if style.color { MOST_COLORED } else { 0 })
                .collect::<Vec<_>>()
        };
        let fields = [
            ("path", source.path[..].into()),
            ("line", number.into()),
            ("context", Field::flag(!shown.selected)),
        ];
        let row = Row {
            role: if shown.selected { Role::Result } else { Role::Context },
            above: if shown.within.separated { &[b"--"] } else { &[] },
            label: &label,
            text: Some(shown.text),
            fields: &fields,
            end: End::Newline,
            paint: &if style.color { colors(&mut matches()) } else { Vec::new() },
        };
        let place = self.place(source, shown.within);
        let longest = self.pager.longest_row();
        if self.windows && shown.text.len() > longest && !self.pager.is_full() {
            // Offsets are for bread, which reads a pipe's rows from where they are saved.
            let separator = if shown.within.separated { "--\n".len() } else { 0 };
            let in_saved = |saved: &Saved| saved.bytes + (separator + label.len()) as u64;
            let offset = self.saved.as_ref().map_or(shown.within.offset, in_saved);
            let brief = windows::brief(shown.text, offset, matches(), longest);
            self.first_brief.get_or_insert_with(|| (source.path.clone(), brief.windows[0][0]));
            let fields =
                [&fields[..], &[("windows", Field::Json(serde_json::json!(brief.windows)))]]
                    .concat();
            let paint = colors(&mut brief.matches.into_iter());
            self.pager.push_long(
                &row,
                &Row { text: Some(&brief.text), fields: &fields, paint: &paint, ..row },
                place,
            );
        } else {
            self.pager.push(&row, place);
        }
        self.pushed(&row);
        self.label = label;
    }

    /// A row about a whole file: its name, or its count.
    pub fn file(&mut self, source: &Source, count: Option<u64>) {
        let named = self.names || count.is_none();
        let mut label = if named { source.path.clone() } else { Vec::new() };
        if let Some(count) = count {
            label.extend(named.then_some(if self.null { 0 } else { b':' }));
            label.extend(count.to_string().bytes());
        }
        let row = Row {
            label: &label,
            fields: &[("path", source.path[..].into()), ("count", count.into())],
            end: if self.null && count.is_none() { End::Nul } else { End::Newline },
            paint: &[(0..if named { source.path.len() } else { 0 }, Paint::Path)],
            ..Row::default()
        };
        let place = self.place(source, Within::default());
        self.pager.push(&row, place);
        self.pushed(&row);
    }

    fn pushed(&mut self, row: &Row<'_>) {
        self.file_has_rows = true;
        if let Some(saved) = &mut self.saved {
            saved.add(row);
        }
    }
}

/// Past this many parts, the rest of a line is not coloured.
const MOST_COLORED: usize = 10_000;
