//! Carries any view's rows to the page: filtered, limited, and continued from a cursor.
//!
//! A later page runs the view again and passes over the rows that were shown. The cursor holds a
//! hash of those, so input that changed under them is noticed.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use bounded_base::Error;
use bounded_base::hash::fingerprint;
use bounded_base::view::{Row, Sink};
use bounded_page::{Cursor, Frame, Pager, Row as PageRow};
use bounded_pattern::Pattern;

use crate::target::Target;

/// A row that waits to see whether it is among the last.
struct Kept {
    label: String,
    text: Vec<u8>,
    path: Option<String>,
    numbers: [Option<u64>; 3],
}

/// What holds for one target's rows.
#[derive(Default)]
pub(crate) struct Choice<'a> {
    pub pattern: Option<&'a Pattern>,
    pub lines: Option<RangeInclusive<u64>>,
    /// Rows that have no label of their own get their line's number.
    pub numbered: bool,
    pub head: Option<u64>,
    pub tail: Option<u64>,
}

pub(crate) struct ViewRows<'a> {
    /// A row's place is the hash of the rows before it.
    pub pager: Pager<'a, u64>,
    pub frame: Frame,
    pub choice: Choice<'a>,
    /// The target, and whether it is one of several.
    target: Option<&'a Target>,
    several: bool,
    needs_header: bool,
    header: Option<Vec<u8>>,
    last: VecDeque<Kept>,
    /// Rows still to pass over, and the hash that they must come to.
    passing: Option<(u64, u64)>,
    later_page: bool,
    hash: u64,
    pub stale: bool,
    /// A row that is a JSON string shows its content, as with `jq -r`.
    pub unquotes: bool,
}

impl<'a> ViewRows<'a> {
    pub fn new(
        pager: Pager<'a, u64>,
        cursor: Option<&Cursor<u64>>,
        summary_always: bool,
        several: bool,
    ) -> Self {
        Self {
            pager,
            frame: Frame { summary_always, ..Frame::default() },
            choice: Choice::default(),
            target: None,
            several,
            needs_header: false,
            header: None,
            last: VecDeque::new(),
            passing: cursor.map(|cursor| (cursor.progress.row, cursor.place)),
            later_page: cursor.is_some(),
            hash: 0,
            stale: false,
            unquotes: false,
        }
    }

    pub fn begin(&mut self, target: &'a Target, choice: Choice<'a>) {
        (self.target, self.choice, self.needs_header, self.header) =
            (Some(target), choice, self.several, None);
    }

    pub fn end(&mut self) {
        for Kept { label, text, path, numbers: [line, end_line, count] } in
            std::mem::take(&mut self.last)
        {
            let _ = self.show(Row {
                label: &label,
                text: &text,
                path: path.as_deref(),
                line,
                end_line,
                count,
            });
        }
    }

    /// Whether the rows of the earlier pages were all there, as they had been.
    pub fn caught_up(&self) -> bool {
        !self.stale && self.passing.is_none()
    }

    fn show(&mut self, row: Row<'_>) -> bounded_base::view::Result<()> {
        let before = self.hash;
        if !self.pager.is_full() && (self.passing.is_some() || !self.pager.page().is_unlimited()) {
            self.hash = fingerprint((before, row.label, row.text), 30);
        }
        match &mut self.passing {
            Some((0, hash)) => self.stale = *hash != before,
            Some((left, _)) => {
                *left -= 1;
                self.header = None;
                return Ok(());
            }
            None => {}
        }
        self.passing = None;
        if self.stale || self.pager.is_done() {
            return Err(bounded_base::view::Error::Satisfied);
        }
        if self.pager.is_full() {
            self.pager.count(1);
            return Ok(());
        }
        let target = self.target.filter(|_| self.several);
        let name = target.filter(|_| std::mem::take(&mut self.needs_header));
        let mut above = name.map(|target| target.header(self.pager.seen() > 0)).unwrap_or_default();
        above.extend(self.header.take().filter(|_| !self.pager.resumes_a_row()));
        let number = row.line.filter(|_| self.choice.numbered && row.label.is_empty());
        let number = number.map(|line| format!("{line}:"));
        let is_value = self.unquotes && row.label.is_empty() && row.text.starts_with(b"\"");
        let content = is_value.then(|| serde_json::from_slice::<String>(row.text).ok()).flatten();
        let row = PageRow {
            above: &above.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            label: number.as_deref().unwrap_or(row.label).as_bytes(),
            text: Some(content.as_ref().map_or(row.text, |content| content.as_bytes())),
            fields: &[
                ("file", target.map(Target::name).into()),
                ("path", row.path.map(str::as_bytes).into()),
                ("line", row.line.into()),
                ("end_line", row.end_line.into()),
                ("count", row.count.into()),
            ],
            ..PageRow::default()
        };
        self.pager.push(&row, || before);
        Ok(())
    }

    fn about_target(&self, text: String) -> String {
        self.target
            .filter(|_| self.several)
            .map_or(text.clone(), |target| Error::about(target.name(), text).message)
    }
}

impl Sink for ViewRows<'_> {
    #[inline]
    fn row(&mut self, row: Row<'_>) -> bounded_base::view::Result<()> {
        let Choice { pattern, lines, head, tail, .. } = &mut self.choice;
        let outside =
            lines.as_ref().zip(row.line).is_some_and(|(lines, line)| !lines.contains(&line));
        if outside || pattern.is_some_and(|pattern| !pattern.is_match(row.text)) {
            return Ok(());
        }
        if let Some(tail) = *tail {
            let Row { label, text, path, line, end_line, count } = row;
            self.last.push_back(Kept {
                label: label.into(),
                text: text.into(),
                path: path.map(Into::into),
                numbers: [line, end_line, count],
            });
            self.last.drain(..self.last.len().saturating_sub(tail as usize));
            return Ok(());
        }
        let left = head
            .map(|left| left.checked_sub(1).ok_or(bounded_base::view::Error::Satisfied))
            .transpose()?;
        *head = left;
        self.show(row)?;
        if left == Some(0) { Err(bounded_base::view::Error::Satisfied) } else { Ok(()) }
    }

    fn header(&mut self, text: &[u8]) -> bounded_base::view::Result<()> {
        self.header = Some(text.to_vec());
        if !self.several {
            self.frame.extra = vec![("header", bounded_base::escape::name(text).into())];
        }
        Ok(())
    }

    fn summary(&mut self, text: String) {
        let (text, style) = (self.about_target(text), self.pager.style());
        if self.later_page {
        } else if !self.frame.summary_always {
            self.frame.note(text);
        } else if self.pager.page().is_unlimited() && !style.json && !style.data {
            self.pager.push_notice(style.summary(&text), 0);
        } else {
            self.frame.summary.push(text);
        }
    }

    fn note(&mut self, text: String) {
        if !self.later_page {
            self.frame.note(self.about_target(text));
        }
    }

    fn damage(&mut self, text: String) {
        self.frame.error(Error::about(self.target.map_or(b"", Target::name), text));
    }
}
