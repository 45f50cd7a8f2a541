//! Carries any view's rows to the page: limited by `--head` or `--tail`, and continued from a cursor.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bounded_base::view::{self, Row, Sink};
use bounded_base::{Error, cause};
use bounded_page::{End, Field, Frame, Pager, Rendered, Room, Row as PageRow};

use super::place::{RowPlace, Tracker, Verdict};
use super::request::Request;
use crate::args::Tail;
use crate::tail::TailBuffer;
use crate::target::Target;

/// Draws an overview in the given room, and says in the frame what it leaves out.
pub(crate) type Overview = Box<dyn FnMut(Room, &mut Frame) -> Vec<Rendered> + Send>;

pub(crate) struct Rows<'p> {
    pub pager: Pager<'p, RowPlace>,
    pub frame: Frame,
    /// Rows that have no label of their own get their line's number.
    pub numbered: bool,
    /// The definition that the rows of this section are from, for JSON.
    pub symbol: Option<String>,
    /// The parts of the result, each with the number of rows up to its end. A cut first page
    /// lists those that it has not finished.
    pub contents: Vec<(u64, String)>,
    /// Takes the place of the first page, if the rows do not all fit.
    pub overview: Option<Overview>,
    /// A row that is a JSON string shows its content, as with `jq -r`.
    unquotes: bool,
    /// The rows are counted values, which JSON calls `value`.
    are_values: bool,
    /// Having no rows means that nothing matched.
    pub are_filtered: bool,
    headers: bool,
    head: Option<u64>,
    tail: Option<Tail>,
    pub later_page: bool,
    pub(super) tracker: Tracker,
    /// Each section is one input, and a later page need not read those before its own.
    by_input: bool,
    pub stale: bool,
    section: Section,
    /// The input that remarks are about, and whether it is one of several.
    subject: Option<(Vec<u8>, bool)>,
    /// Whether the input is slow enough that each row should be written as it comes.
    pub(super) trickles: Arc<AtomicBool>,
    /// The row that is coming in pieces.
    unfinished: Option<Unfinished>,
}

#[derive(Default)]
struct Section {
    /// The file that the rows are from, where they must say so.
    file: Option<Target>,
    needs_header: bool,
    /// The view's own, such as a table's first row.
    header: Option<Vec<u8>>,
    taken: u64,
    /// The rows that `--tail +N` leaves out.
    unwanted: u64,
    /// Rows that wait to see whether they are among the last, and how many of them will be.
    waiting: Option<(TailBuffer, u64)>,
    last_line: Option<u64>,
}

struct Unfinished {
    verdict: Verdict,
    counted_only: bool,
    is_string: bool,
    /// How much of its text has come.
    length: u64,
    gathered: Vec<u8>,
}

impl<'p> Rows<'p> {
    pub fn new(request: &Request<'_>, pager: Pager<'p, RowPlace>, start: Option<RowPlace>) -> Self {
        let Request { view, reading, .. } = request;
        let mut rows = Self {
            pager,
            frame: Frame { summary_always: view.summary, ..Frame::default() },
            // The number of a match in a page's text is what leads to the lines around it.
            numbered: reading.number || (view.text && request.pattern.is_some()),
            unquotes: reading.raw && view.path().is_some() && view.count_by.is_none(),
            are_values: view.count_by.is_some(),
            are_filtered: request.pattern.is_some()
                || view.has_window()
                || !view.conditions.is_empty(),
            headers: !reading.quiet,
            symbol: None,
            contents: Vec::new(),
            overview: None,
            head: reading.head,
            tail: reading.tail,
            later_page: start.is_some(),
            tracker: Tracker::new(start),
            by_input: false,
            stale: false,
            section: Section::default(),
            subject: None,
            trickles: Arc::default(),
            unfinished: None,
        };
        rows.start_section(None);
        rows
    }

    /// Starts a section, to which `--head` and `--tail` apply by itself. If it is `named`, its rows
    /// come under `==> target <==`, and have `file` in JSON.
    pub fn begin(&mut self, target: &Target, named: bool) {
        self.start_section(named.then(|| target.clone()));
    }

    fn start_section(&mut self, file: Option<Target>) {
        let needs_header = file.is_some() && self.headers && !self.tracker.has_passed_headers();
        self.section = Section { file, needs_header, ..Section::default() };
        match self.tail {
            Some(Tail::Last(count)) => self.section.waiting = Some((TailBuffer::new(count), count)),
            Some(Tail::From(first)) => self.section.unwanted = first.saturating_sub(1),
            None => {}
        }
    }

    /// The same for the rows of input `index`, where they depend on no other input. False if
    /// earlier pages showed them all.
    pub fn begin_input(&mut self, index: usize, target: &Target, named: bool) -> bool {
        self.by_input = true;
        self.begin(target, named);
        let Some(goal) = self.tracker.goal else {
            self.tracker.start(index, self.section.unwanted);
            return true;
        };
        // The cursor knows where the tail began, which holds even if the input has grown since.
        (self.section.waiting, self.section.unwanted) = (None, 0);
        self.tracker.start(index, 0);
        goal.input == index
    }

    /// Says which input the remarks that follow are about.
    pub fn speak_of(&mut self, target: Option<&Target>, one_of_several: bool) {
        self.subject = target.map(|target| (target.name().to_vec(), one_of_several));
    }

    /// Whether `--head` has got its rows, and it wanted some.
    pub fn head_is_met(&self) -> bool {
        self.section.taken > 0 && self.head == Some(self.section.taken)
    }

    /// The last line of the input that `--head` needed, if it got all its rows.
    pub fn end_of_head(&self) -> Option<u64> {
        self.section.last_line.filter(|_| self.head_is_met())
    }

    /// Ends a section, and says whether there is any point in another.
    pub fn end(&mut self) -> ControlFlow<()> {
        if let Some((rows, wanted)) = self.section.waiting.take()
            && let Err(view::Error::Io(error)) = self.show_last(rows, wanted)
        {
            self.frame.error(Error::new(cause(&error)));
        }
        if self.unfinished.is_some() {
            let _ = self.show(Row::default());
        }
        if self.stale || self.pager.is_done() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn show_last(&mut self, rows: TailBuffer, wanted: u64) -> view::Result<()> {
        let total = rows.total();
        let first = total.records.saturating_sub(wanted);
        if self.by_input {
            self.tracker.start(self.tracker.input(), first);
        }
        let (mut reader, mut at) = rows.into_reader()?;
        let (mut length, mut record) = ([0; 4], Vec::new());
        while at.bytes < total.bytes {
            reader.read_exact(&mut length)?;
            record.resize(u32::from_le_bytes(length) as usize, 0);
            reader.read_exact(&mut record)?;
            let row: Row<'_> = postcard::from_bytes(&record).map_err(io::Error::other)?;
            if at.records >= first {
                self.show(row)?;
            }
            at.bytes += (length.len() + record.len()) as u64;
            at.records += u64::from(!row.continues);
        }
        Ok(())
    }

    /// Whether further rows would only be counted, so that a view may count them unread.
    pub fn only_counts(&self) -> bool {
        self.pager.is_full() && self.head.is_none() && self.tail.is_none()
    }

    fn show(&mut self, row: Row<'_>) -> view::Result<()> {
        let starts = self.unfinished.is_none();
        if starts && self.pager.is_done() {
            return Err(view::Error::Satisfied);
        }
        let mut state = self.unfinished.take().unwrap_or_else(|| {
            let counted_only = self.pager.is_full();
            Unfinished {
                verdict: if counted_only { Verdict::Old } else { self.tracker.judge(&row) },
                counted_only,
                is_string: self.unquotes && row.label.is_empty() && row.text.starts_with(b"\""),
                length: 0,
                gathered: Vec::new(),
            }
        });
        self.tracker.pass(&row, !state.counted_only && !self.pager.page().is_unlimited());
        match state.verdict {
            _ if state.counted_only => self.pager.count(u64::from(!row.continues)),
            Verdict::Old => {}
            Verdict::New(place) => self.push(row, starts, place, &mut state),
            Verdict::Stale => {
                self.stale = true;
                return Err(view::Error::Satisfied);
            }
        }
        self.unfinished = row.continues.then_some(state);
        Ok(())
    }

    /// Gives the page a row, or a piece of one.
    fn push(&mut self, row: Row<'_>, starts: bool, mut place: RowPlace, state: &mut Unfinished) {
        let content = if state.is_string { unquoted(&row, starts) } else { None };
        let text = content.as_ref().map_or(row.text, String::as_bytes);
        let old = place.shown.saturating_sub(state.length).min(text.len() as u64);
        state.length += text.len() as u64;
        let mut text = &text[old as usize..];

        // A page needs no more of a long row than proves that it does not fit.
        let gathers = !self.pager.page().is_unlimited() && (row.continues || !starts);
        if gathers {
            let wanted = self.pager.page().lookahead().bytes + 16 - state.gathered.len();
            state.gathered.extend_from_slice(&text[..text.len().min(wanted)]);
            if row.continues {
                return;
            }
            text = &state.gathered;
        }

        let Section { file, needs_header, header, .. } = &mut self.section;
        place.has_headers = *needs_header || header.is_some();
        let mut above = match file {
            Some(file)
                if std::mem::take(needs_header)
                    && place.shown == 0
                    && !self.pager.resumes_a_row() =>
            {
                file.header(self.pager.earlier() + self.pager.seen() > 0)
            }
            _ => Vec::new(),
        };
        if let Some(header) = header.take()
            && place.shown == 0
            && !self.pager.resumes_a_row()
        {
            above.push(header);
        }
        let number = if self.numbered && row.label.is_empty() { row.line } else { None };
        let number = number.map(|line| format!("{line}:"));
        let label = if starts || gathers { number.as_deref().unwrap_or(row.label) } else { "" };
        let row = PageRow {
            above: &above.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            label: label.as_bytes(),
            text: Some(text),
            fields: &[
                ("file", file.as_ref().map(Target::name).into()),
                ("path", row.path.map(str::as_bytes).into()),
                ("line", row.line.into()),
                ("end_line", row.end_line.into()),
                ("count", row.count.into()),
                ("symbol", self.symbol.as_deref().map(str::as_bytes).into()),
                ("value", if self.are_values { Field::RowText } else { Field::Absent }),
            ],
            end: if row.continues { End::Continues } else { End::Newline },
            ..PageRow::default()
        };
        place.label = label.len() as u64;
        self.pager.push(&row, || place);
        if self.trickles.load(Ordering::Relaxed) {
            self.pager.flush();
        }
    }

    fn about_subject(&self, text: String) -> String {
        match &self.subject {
            Some((name, true)) => Error::about(name, text).message,
            _ => text,
        }
    }
}

/// The content of a JSON string, or of a piece of one.
fn unquoted(row: &Row<'_>, starts: bool) -> Option<String> {
    let quote = |missing: bool| if missing { &b"\""[..] } else { b"" };
    serde_json::from_slice(&[quote(!starts), row.text, quote(row.continues)].concat()).ok()
}

impl Sink for Rows<'_> {
    #[inline]
    fn row(&mut self, row: Row<'_>) -> view::Result<()> {
        let ends = u64::from(!row.continues);
        if let Some((waiting, _)) = &mut self.section.waiting {
            // Each record starts with its length.
            let mut record = Vec::with_capacity(row.text.len() + 64);
            record.extend([0; 4]);
            let mut record = postcard::to_extend(&row, record).map_err(io::Error::other)?;
            let length = record.len() as u32 - 4;
            record[..4].copy_from_slice(&length.to_le_bytes());
            return Ok(waiting.push(&record, ends)?);
        }
        if self.head == Some(self.section.taken) {
            return Err(view::Error::Satisfied);
        }
        self.section.taken += ends;
        if self.section.taken + (1 - ends) > self.section.unwanted {
            self.show(row)?;
            self.section.last_line = row.end_line.or(row.line);
            if self.by_input {
                // A view that started afresh has left out rows that count.
                self.section.taken = self.tracker.rows();
            }
        }
        if self.head == Some(self.section.taken) { Err(view::Error::Satisfied) } else { Ok(()) }
    }

    fn counted(&mut self, rows: u64) -> bool {
        let only_counts = self.pager.is_full()
            && !self.pager.is_done()
            && self.head.is_none()
            && self.tail.is_none();
        if only_counts {
            self.pager.count(rows);
        }
        only_counts
    }

    fn header(&mut self, text: &[u8]) -> view::Result<()> {
        if !self.tracker.has_passed_headers() {
            self.section.header = Some(text.to_vec());
        }
        if self.section.file.is_none() {
            self.frame.extra.retain(|(key, _)| *key != "header");
            self.frame.extra.push(("header", bounded_base::escape::name(text).into()));
        }
        Ok(())
    }

    fn summary(&mut self, text: String) {
        let (text, style) = (self.about_subject(text), self.pager.style());
        if self.later_page {
        } else if !self.frame.summary_always {
            self.frame.note(text);
        } else if self.pager.page().is_unlimited() && !style.json && !style.data {
            self.pager.push_notice(style.summary(&text), RowPlace::default());
        } else {
            self.frame.summary.push(text);
        }
    }

    fn note(&mut self, text: String) {
        if !self.later_page {
            self.frame.note(self.about_subject(text));
        }
    }

    fn damage(&mut self, text: String) {
        self.frame.error(match &self.subject {
            Some((name, _)) => Error::about(name, text),
            None => Error::new(text),
        });
    }
}
