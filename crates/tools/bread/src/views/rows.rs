//! Carries any view's rows to the page: limited by `--head` or `--tail`, and continued from a cursor.
//!
//! A later page runs the view again and passes over the rows that were shown. The cursor holds a
//! hash of those, so input that changed under them is noticed.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use bounded_base::Error;
use bounded_base::hash::fingerprint;
use bounded_base::view::{self, Row, Sink};
use bounded_page::{Cursor, Frame, Pager, Row as PageRow};

use super::request::Request;
use crate::target::Target;

/// A row that waits to see whether it is among the last.
struct Kept {
    label: String,
    text: Vec<u8>,
    path: Option<String>,
    numbers: [Option<u64>; 3],
}

pub(crate) struct Rows<'p> {
    /// A row's place is the hash of the rows before it.
    pub pager: Pager<'p, u64>,
    pub frame: Frame,
    /// Rows that have no label of their own get their line's number.
    pub numbered: bool,
    head: Option<u64>,
    tail: Option<u64>,
    /// The rows of this section so far.
    taken: u64,
    /// The file that the rows are from, where they must say so.
    file: Option<Target>,
    /// The input that remarks are about, and whether it is one of several.
    subject: Option<(Vec<u8>, bool)>,
    needs_header: bool,
    header: Option<Vec<u8>>,
    last: VecDeque<Kept>,
    /// Rows still to pass over, and the hash that they must come to.
    passing: Option<(u64, u64)>,
    later_page: bool,
    hash: u64,
    pub stale: bool,
    /// A row that is a JSON string shows its content, as with `jq -r`.
    unquotes: bool,
}

impl<'p> Rows<'p> {
    pub fn new(request: &Request<'_>, pager: Pager<'p, u64>, cursor: Option<&Cursor<u64>>) -> Self {
        let Request { view, reading, .. } = request;
        Self {
            pager,
            frame: Frame { summary_always: view.summary, ..Frame::default() },
            // The number of a match in a page's text is what leads to the lines around it.
            numbered: reading.number || (view.text && view.pattern.is_some()),
            head: reading.head,
            tail: reading.tail,
            taken: 0,
            file: None,
            subject: None,
            needs_header: false,
            header: None,
            last: VecDeque::new(),
            passing: cursor.map(|cursor| (cursor.progress.row, cursor.place)),
            later_page: cursor.is_some(),
            hash: 0,
            stale: false,
            unquotes: reading.raw && view.path.is_some(),
        }
    }

    /// Starts a section, to which `--head` and `--tail` apply by itself. If it is `named`, its rows
    /// come under `==> target <==`, and have `file` in JSON.
    pub fn begin(&mut self, target: &Target, named: bool) {
        self.file = named.then(|| target.clone());
        (self.needs_header, self.header, self.taken) = (named, None, 0);
    }

    /// Says which input the remarks that follow are about.
    pub fn speak_of(&mut self, target: Option<&Target>, one_of_several: bool) {
        self.subject = target.map(|target| (target.name().to_vec(), one_of_several));
    }

    /// Ends a section, and says whether there is any point in another.
    pub fn end(&mut self) -> ControlFlow<()> {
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
        if self.stale || self.pager.is_done() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Whether the rows of the earlier pages were all there, as they had been.
    pub fn caught_up(&self) -> bool {
        !self.stale && self.passing.is_none()
    }

    fn show(&mut self, row: Row<'_>) -> view::Result<()> {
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
            return Err(view::Error::Satisfied);
        }
        if self.pager.is_full() {
            self.pager.count(1);
            return Ok(());
        }
        let mut above = match &self.file {
            Some(file) if std::mem::take(&mut self.needs_header) => {
                file.header(self.pager.seen() > 0)
            }
            _ => Vec::new(),
        };
        if let Some(header) = self.header.take()
            && !self.pager.resumes_a_row()
        {
            above.push(header);
        }
        let number = if self.numbered && row.label.is_empty() { row.line } else { None };
        let number = number.map(|line| format!("{line}:"));
        let is_value = self.unquotes && row.label.is_empty() && row.text.starts_with(b"\"");
        let content = is_value.then(|| serde_json::from_slice::<String>(row.text).ok()).flatten();
        let row = PageRow {
            above: &above.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            label: number.as_deref().unwrap_or(row.label).as_bytes(),
            text: Some(content.as_ref().map_or(row.text, |content| content.as_bytes())),
            fields: &[
                ("file", self.file.as_ref().map(Target::name).into()),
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
        match &self.subject {
            Some((name, true)) => Error::about(name, text).message,
            _ => text,
        }
    }
}

impl Sink for Rows<'_> {
    #[inline]
    fn row(&mut self, row: Row<'_>) -> view::Result<()> {
        if let Some(tail) = self.tail {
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
        if self.head != Some(self.taken) {
            self.taken += 1;
            self.show(row)?;
        }
        if self.head == Some(self.taken) { Err(view::Error::Satisfied) } else { Ok(()) }
    }

    fn header(&mut self, text: &[u8]) -> view::Result<()> {
        self.header = Some(text.to_vec());
        if self.file.is_none() {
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
        self.frame.error(match &self.subject {
            Some((name, _)) => Error::about(name, text),
            None => Error::new(text),
        });
    }
}
