//! Spells lines, parts, counts and names as rows, the way grep does.

use std::ops::Range;

use bounded_outline::Holder;
use bounded_page::{End, Field, Pager, Paint, Role, Room, Row};
use bounded_pattern::Pattern;

use super::backlog::LineStart;
use super::windows;
use crate::job::Source;
use crate::place::Place;

/// Past this many parts, the rest of a line is not coloured.
const MOST_COLORED: usize = 10_000;

/// Why a line is shown, as the sign after its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum LineRole {
    Match = b':',
    Context = b'-',
    Header = b'=',
}

impl LineRole {
    pub fn of_joint(joint: u8) -> Option<Self> {
        [Self::Match, Self::Context, Self::Header].into_iter().find(|&role| role as u8 == joint)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FileName<'a> {
    pub path: &'a [u8],
    pub stdin: bool,
}

impl<'a> From<&'a Source> for FileName<'a> {
    fn from(source: &'a Source) -> Self {
        Self { path: &source.path, stdin: source.stdin }
    }
}

/// One line of a file, or one match in it.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub text: &'a [u8],
    pub role: LineRole,
    pub number: u64,
    pub column: Option<u64>,
    /// Where bread finds the line.
    pub offset: u64,
    /// A `--` comes before it.
    pub separated: bool,
    pub symbol: Option<&'a [u8]>,
    /// Its matches, where the line alone does not tell them.
    pub parts: Option<&'a [Range<usize>]>,
}

impl<'a> Shown<'a> {
    #[inline]
    pub fn of(text: &'a [u8], role: LineRole, line: LineStart, holder: Option<&'a Holder>) -> Self {
        Self {
            text,
            role,
            number: line.index + 1,
            column: None,
            offset: line.offset,
            separated: false,
            symbol: holder.map(|holder| holder.symbol.as_bytes()),
            parts: None,
        }
    }
}

/// What stands before the text of a row.
#[derive(Clone, Copy)]
pub(crate) struct Labels {
    pub names: bool,
    /// `None` numbers all but stdin.
    pub numbers: Option<bool>,
    pub null: bool,
    /// The rows feed a program, so no line is shown as windows.
    pub is_data: bool,
}

impl Labels {
    #[inline]
    fn write(self, file: FileName<'_>, shown: &Shown<'_>, label: &mut Vec<u8>) {
        let joint = shown.role as u8;
        if self.names {
            label.extend_from_slice(file.path);
            label.push(if self.null { 0 } else { joint });
        }
        let number = self.numbers.unwrap_or(!file.stdin).then_some(shown.number);
        for number in [number, shown.column].into_iter().flatten() {
            label.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            label.push(joint);
        }
    }
}

#[inline]
fn fields<'a>(file: FileName<'a>, shown: &Shown<'a>) -> [(&'static str, Field<'a>); 5] {
    [
        ("path", file.path.into()),
        ("line", shown.number.into()),
        ("column", shown.column.into()),
        ("context", Field::flag(shown.role != LineRole::Match)),
        ("symbol", shown.symbol.into()),
    ]
}

pub(crate) struct Printer<'a> {
    pub pager: Pager<'a, Place>,
    pub pattern: &'a Pattern,
    labels: Labels,
    /// The path and the first window of the first line that is shown in brief.
    pub first_brief: Option<(Vec<u8>, u64)>,
    label: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(pager: Pager<'a, Place>, pattern: &'a Pattern, labels: Labels) -> Self {
        Self { pager, pattern, labels, first_brief: None, label: Vec::new() }
    }

    /// The bytes that a row of `holder` takes apart from its text.
    pub fn cost_beside_text(&self, file: FileName<'_>, holder: &Holder) -> usize {
        let last = LineStart { offset: 0, index: holder.last_line - 1 };
        let (shown, mut label) =
            (Shown::of(b"", LineRole::Context, last, Some(holder)), Vec::new());
        self.labels.write(file, &shown, &mut label);
        let row =
            Row { label: &label, text: Some(b""), fields: &fields(file, &shown), ..Row::default() };
        let mut style = self.pager.style();
        style.color = false;
        Room::of(&style.render(&row)).bytes
    }

    #[inline]
    pub fn line(&mut self, file: FileName<'_>, shown: &Shown<'_>, place: impl FnOnce() -> Place) {
        if self.pager.is_full() {
            self.pager.count(u64::from(shown.role == LineRole::Match));
        } else {
            self.push_line(file, shown, place);
        }
    }

    fn push_line(&mut self, file: FileName<'_>, shown: &Shown<'_>, place: impl FnOnce() -> Place) {
        let Self { pager, pattern, labels, label, .. } = self;
        label.clear();
        labels.write(file, shown, label);
        let selected = shown.role == LineRole::Match;
        let matches = || {
            let found =
                pattern.matches(if selected && shown.parts.is_none() { shown.text } else { b"" });
            shown.parts.unwrap_or_default().iter().cloned().chain(found)
        };
        let style = pager.style();
        let colors = |matches: &mut dyn Iterator<Item = Range<usize>>| {
            let shifted = matches
                .map(|found| (label.len() + found.start..label.len() + found.end, Paint::Match));
            let path = labels.names.then_some((0..file.path.len(), Paint::Path));
            let most = if style.color { MOST_COLORED } else { 0 };
            path.into_iter().chain(shifted).take(most).collect::<Vec<_>>()
        };
        let fields = fields(file, shown);
        let row = Row {
            role: if selected { Role::Result } else { Role::Context },
            above: if shown.separated { &[b"--"] } else { &[] },
            label,
            text: Some(shown.text),
            fields: &fields,
            end: End::Newline,
            paint: &if style.color { colors(&mut matches()) } else { Vec::new() },
        };
        let longest = pager.longest_row();
        if labels.is_data || shown.text.len() <= longest {
            return pager.push(&row, place);
        }
        let brief = windows::brief(shown.text, shown.offset, matches(), longest);
        self.first_brief.get_or_insert_with(|| (file.path.to_vec(), brief.windows[0][0]));
        let fields =
            [&fields[..], &[("windows", Field::Json(serde_json::json!(brief.windows)))]].concat();
        let paint = colors(&mut brief.matches.into_iter());
        pager.push_long(
            &row,
            &Row { text: Some(&brief.text), fields: &fields, paint: &paint, ..row },
            place,
        );
    }

    /// A row about a whole file: its name, or its count.
    pub fn file(&mut self, file: FileName<'_>, count: Option<u64>, place: Place) {
        let Labels { names, null, .. } = self.labels;
        let named = names || count.is_none();
        let mut label = if named { file.path.to_vec() } else { Vec::new() };
        if let Some(count) = count {
            label.extend(named.then_some(if null { 0 } else { b':' }));
            label.extend(count.to_string().bytes());
        }
        let row = Row {
            label: &label,
            fields: &[("path", file.path.into()), ("count", count.into())],
            end: if null && count.is_none() { End::Nul } else { End::Newline },
            paint: &[(0..if named { file.path.len() } else { 0 }, Paint::Path)],
            ..Row::default()
        };
        self.pager.push(&row, || place);
    }
}
