//! Picks the view that the flags and the input's kind call for, and runs it.

use std::io::{self, BufWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;

use bounded_base::view::{Row, Sink};
use bounded_base::{Error, Exit, Result, escape};
use bounded_documents::{Format, Query};
use bounded_input::{Goal, Lines, Text};
use bounded_logs::Window;
use bounded_page::{Command, Page, Pager};
use bounded_pattern::Pattern;

use crate::args::{Reading, View};
use crate::kind::{Kind, SAMPLE};
use crate::sources::Sources;
use crate::target::{Span, Target};
use crate::view_rows::{Choice, ViewRows};
use crate::{errors, seek};

struct Viewer<'a> {
    view: &'a View,
    reading: &'a Reading,
    pattern: Option<&'a Pattern>,
    window: Option<Window>,
}

pub(crate) fn show(
    page: &mut Page,
    mut sources: Sources<'_>,
    view: &View,
    reading: &Reading,
) -> Result<Exit> {
    let has_range = sources.targets.iter().any(|target| target.span != Span::Whole);
    if reading.bytes.is_some() || (has_range && view.transforms() && !view.text) {
        return Err(Error::new(
            "this view reads a whole file; drop the range, or pipe the range into bread",
        ));
    }
    let pattern =
        view.pattern.as_ref().map(|pattern| Pattern::of_flag(pattern.as_bytes())).transpose()?;
    let window =
        view.has_window().then(|| Window::parse(view.since.as_deref(), view.until.as_deref()));
    let window = window.transpose().map_err(Error::new)?;
    // `15m` must mean the same moment on the next page.
    let (since, until) = window.as_ref().map(Window::fixed).unwrap_or_default();
    let cursor = page.resume((reading, View { since: None, until: None, ..view.clone() }))?;
    let fixed = |mut command: Command| {
        for (flag, time) in [("--since", &since), ("--until", &until)] {
            command = time.iter().fold(command, |command, time| command.with_value(flag, time));
        }
        command
    };

    let viewer = Viewer { view, reading, pattern: pattern.as_ref(), window };
    let (hints, targets) = (page.hints(), sources.targets);
    let mut rows = ViewRows::new(
        Pager::new(page, cursor.as_ref().map(|cursor| cursor.progress)),
        cursor.as_ref(),
        view.summary,
        targets.len() > 1,
    );
    rows.unquotes = reading.raw && view.path.is_some();
    for (index, target) in targets.iter().enumerate() {
        let opened = match sources.open(index) {
            Ok(opened) => opened,
            Err(error) if targets.len() == 1 => return Err(error),
            Err(error) => {
                rows.frame.error(error);
                continue;
            }
        };
        opened.decoded.note().into_iter().for_each(|note| rows.frame.note(note));
        let outcome = viewer.run(target, opened.text, &mut rows);
        rows.end();
        match outcome {
            Ok(()) | Err(bounded_base::view::Error::Satisfied) => {}
            Err(bounded_base::view::Error::Io(error)) => {
                sources.report(index, &error, &mut rows.frame)
            }
            Err(bounded_base::view::Error::Invalid(why)) => {
                rows.damage(why);
                rows.frame.uncounted = true;
            }
        }
        if rows.stale || rows.pager.is_done() {
            break;
        }
    }
    if !rows.caught_up() && (rows.stale || rows.frame.errors.is_empty()) {
        return Err(rows.pager.page().stale("the rows before it changed"));
    }

    let ViewRows { pager, mut frame, .. } = rows;
    let filters = view.pattern.is_some() || view.has_window() || !view.conditions.is_empty();
    if filters && pager.seen() == 0 && reading.head.or(reading.tail) != Some(0) {
        frame.exit = Exit::NO_MATCH;
        if let Some(pattern) =
            view.pattern.as_ref().filter(|_| frame.errors.is_empty() && frame.notes.is_empty())
        {
            frame.note(format!("no row matches {}", escape::name(pattern.as_bytes())));
        }
    }
    let again = sources.again(!pager.fits(&frame) && !pager.falls_short(), &mut frame);
    let command = again.command.map(fixed);
    let has_summary = view.has_window() || view.selects_records();
    if has_summary && !view.summary && cursor.is_none() && !has_range && reading.head.is_none() {
        frame.narrow.extend(
            command.clone().map(|command| command.without(&["tail", "expect"]).with("--summary")),
        );
    }
    Ok(pager.finish(frame, |cut, frame| {
        frame.truncated = Some(format!("showing rows {} of {}", cut.rows, frame.total_text()));
        frame.next = command.clone().map(|command| hints.next(command, cut.progress, cut.place));
    }))
}

impl<'a> Viewer<'a> {
    fn run(
        &self,
        target: &'a Target,
        mut text: Text,
        rows: &mut ViewRows<'a>,
    ) -> bounded_base::view::Result<()> {
        let view = self.view;
        let mut start = Vec::new();
        // A pipe that is followed as it grows is judged by its first lines.
        let sampled = if rows.pager.page().is_unlimited() || self.reading.head.is_some() {
            text.next(Goal::END).map(|bytes| start.extend_from_slice(bytes))
        } else {
            seek::read_some(&mut text, Goal::END, SAMPLE, &mut start)
        };
        let kind = view.kind.unwrap_or_else(|| Kind::of(target.name(), &start));
        if start.contains(&b'\r') && !start.contains(&b'\n') && kind == Kind::Log {
            rows.note("its lines end in CR alone, so it reads as one line; pipe it through tr '\\r' '\\n'".into());
        }
        let starts_like_json = matches!(start.trim_ascii_start().first(), Some(b'{' | b'['));
        let input = &mut io::Cursor::new(start).chain(seek::Failing(sampled.err())).chain(text);

        let format = match kind {
            Kind::Document(format) if format != Format::Html => Some(format),
            _ if !view.selects_records() => None,
            _ if view.path.is_some() || starts_like_json => Some(Format::Json),
            _ => Some(Format::Csv),
        };
        let by_lines =
            view.text || view.errors || view.symbol.is_some() || target.span != Span::Whole;
        let format = format.filter(|_| view.selects_records() || !(by_lines || view.has_window()));
        let choice = Choice {
            pattern: self.pattern.filter(|_| format.is_none()),
            lines: target.span.lines().map(|(first, last)| first..=last),
            // The number of a match in a page's text is what leads to the lines around it.
            numbered: self.reading.number || (view.text && self.pattern.is_some()),
            head: self.reading.head,
            tail: self.reading.tail,
        };
        rows.begin(target, choice);

        let invalid = |why: &str| Err(bounded_base::view::Error::Invalid(why.into()));
        match (format, &self.window, &view.symbol, kind) {
            (Some(format), window, ..) => self.records(input, format, window.as_ref(), rows),
            (_, _, Some(name), Kind::Code(language)) => {
                bounded_outline::symbol(input, language, name, rows)
            }
            (_, _, Some(_), _) => {
                invalid("is not code that we know; name its language, such as --as python")
            }
            _ if view.text => bounded_documents::page_text(input, rows),
            _ if view.errors => errors::as_view(input, rows),
            (_, Some(window), ..) if !view.summary => bounded_logs::entries(input, window, rows),
            _ if !view.summary => self.matching_lines(input, rows),
            (_, None, _, Kind::Code(language)) => bounded_outline::outline(input, language, rows),
            (_, None, _, Kind::Document(Format::Html)) => {
                invalid("HTML has no summary; --text gives its text")
            }
            (_, window, ..) => bounded_logs::summarize(input, window.as_ref(), rows),
        }
    }

    fn records(
        &self,
        input: &mut (dyn Read + Send),
        format: Format,
        window: Option<&Window>,
        sink: &mut dyn Sink,
    ) -> bounded_base::view::Result<()> {
        let matcher = |text: &[u8]| self.pattern.is_some_and(|pattern| pattern.is_match(text));
        let query = Query {
            path: self.view.path.as_deref(),
            fields: &self.view.fields,
            conditions: &self.view.conditions,
            matcher: self.pattern.map(|_| &matcher as _),
            summary: self.view.summary,
        };
        let Some(window) = window else {
            return bounded_documents::records(input, format, &query, sink);
        };
        if matches!(format, Format::Csv | Format::Tsv) {
            return Err(bounded_base::view::Error::Invalid(
                "--since and --until combine with the fields of JSON Lines only".into(),
            ));
        }
        // One view gives rows and the other takes bytes, so a thread and a pipe join them.
        let (mut reader, writer) = io::pipe()?;
        std::thread::scope(|scope| {
            let entries = scope.spawn(move || {
                let mut lines = InPlace { out: BufWriter::new(writer), line: 0, notes: Vec::new() };
                bounded_logs::entries(input, window, &mut lines).map(|()| lines.notes)
            });
            let outcome = bounded_documents::records(&mut reader, Format::JsonLines, &query, sink);
            drop(reader);
            entries.join().unwrap_or(Ok(Vec::new()))?.into_iter().for_each(|note| sink.note(note));
            outcome
        })
    }

    fn matching_lines(
        &self,
        input: &mut dyn Read,
        rows: &mut ViewRows<'_>,
    ) -> bounded_base::view::Result<()> {
        // Testing first saves the label of each line that is not shown.
        let pattern = rows.choice.pattern.take();
        let mut lines = Lines::new(input);
        while let Some(line) = lines.next_line()? {
            if line.clipped {
                rows.damage(format!(
                    "only the first 16 MiB of line {} were read; bsearch reads any line",
                    line.number
                ));
            }
            if pattern.is_none_or(|pattern| pattern.is_match(line.text)) {
                let label = if rows.pager.is_full() && rows.choice.tail.is_none() {
                    String::new()
                } else {
                    format!("{}:", line.number)
                };
                rows.row(Row {
                    label: &label,
                    text: line.text,
                    line: Some(line.number),
                    ..Row::default()
                })?;
            }
        }
        Ok(())
    }
}

/// Writes rows back as lines, with empty ones between them so that each keeps its number.
struct InPlace {
    out: BufWriter<io::PipeWriter>,
    line: u64,
    notes: Vec<String>,
}

impl Sink for InPlace {
    fn row(&mut self, row: Row<'_>) -> bounded_base::view::Result<()> {
        let line = row.line.unwrap_or(self.line + 1);
        let blanks = io::repeat(b'\n').take(line - std::mem::replace(&mut self.line, line) - 1);
        let written = io::copy(&mut blanks.chain(row.text), &mut self.out)
            .and_then(|_| self.out.write_all(b"\n"));
        written.map_err(|_| bounded_base::view::Error::Satisfied)
    }

    fn header(&mut self, _: &[u8]) -> bounded_base::view::Result<()> {
        Ok(())
    }

    fn summary(&mut self, text: String) {
        self.notes.push(text);
    }

    fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    fn damage(&mut self, text: String) {
        self.notes.push(text);
    }
}
