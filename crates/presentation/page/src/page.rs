//! The page itself: the cap, what has been spent of it, and the way out.

use std::hash::Hash;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bounded_base::hash::fingerprint;
use bounded_base::{Deadline, Error, Exit, Result, cause, counted};
use serde::de::DeserializeOwned;

use crate::command::Command;
use crate::cursor::{Cursor, Hints};
use crate::frame::Frame;
use crate::layout::{Body, Layout, Typesetter};
use crate::output::{Destination, LastWords, Output, Stream};
use crate::room::Room;
use crate::row::{Role, Row};
use crate::settings::{Color, Settings};
use crate::style::{Rendered, Style};
use crate::summary::Summary;

/// How much of a result a tool must keep at hand. Whatever lies beyond can only be counted.
#[derive(Clone, Copy, Debug)]
pub struct Lookahead {
    pub bytes: usize,
    pub rows: usize,
}

/// The output of one call.
pub struct Page {
    pub(crate) settings: Settings,
    pub(crate) style: Style,
    pub(crate) destination: Destination,
    /// Rows that are out already.
    pub(crate) written: Body,
    /// Everything that is out already.
    pub(crate) spent: Room,
    /// What a note from [`Self::note_later`] has added to that.
    pub(crate) spent_later: Arc<OnceLock<Room>>,
    pub(crate) announced: bool,
    pub(crate) output: Box<dyn Output>,
    /// The command that Space stands for.
    offered: Option<Command>,
    /// What selects the rows, so that a cursor serves no other command.
    query: u64,
    json_started: bool,
    /// The last byte of the JSON rows so far.
    held_back: Option<u8>,
    write_error: Option<io::Error>,
}

impl Page {
    const DEFAULT_TIMEOUT: Duration = Duration::from_secs(25);

    pub fn new(settings: Settings, output: impl Output + 'static) -> Self {
        let destination = output.destination();
        let color = match settings.color {
            Color::Auto => destination.color,
            choice => choice == Color::Always,
        };
        Self {
            style: Style {
                json: settings.json,
                color: color && !settings.json,
                terminal: destination.terminal,
                ..Style::default()
            },
            settings,
            destination,
            output: Box::new(output),
            offered: None,
            written: Body::default(),
            spent: Room::default(),
            spent_later: Arc::default(),
            announced: false,
            query: 0,
            json_started: false,
            held_back: None,
            write_error: None,
        }
    }

    /// The user's command, without what holds for this page alone.
    pub fn command(&self) -> &Command {
        &self.settings.command
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Declares that rows feed a program: stdout is only data, and a cut exits 3.
    pub fn data_mode(&mut self, on: bool) {
        self.style.data = on && !self.style.json;
        self.style.color &= !on || self.style.terminal;
    }

    /// Whether every row is wanted, whole: with `--no-limit`, and to measure them for `--stat`.
    pub fn is_unlimited(&self) -> bool {
        self.settings.cap.is_none() || self.settings.stat
    }

    /// Whether the caller asked a question about the whole result, which an overview cannot answer.
    pub fn wants_rows(&self) -> bool {
        self.is_unlimited() || self.settings.strict || self.style.data
    }

    pub(crate) fn cap(&self) -> Room {
        self.settings.cap()
    }

    /// What is left of the cap.
    pub(crate) fn room(&self) -> Room {
        // The object's start, and the CR that a terminal adds to its one newline.
        let opening = JSON_START.len() + usize::from(self.style.terminal);
        let opening = Room { bytes: if self.style.json { opening } else { 0 }, lines: 0 };
        let later = self.spent_later.get().copied().unwrap_or_default();
        self.cap().less(opening).less(self.spent).less(later)
    }

    pub(crate) fn typesetter(&self) -> Typesetter<'_> {
        let Self { ref settings, style, destination, .. } = *self;
        Typesetter { settings, style, destination, room: self.room() }
    }

    pub(crate) fn body<'r>(&self, rows: impl IntoIterator<Item = &'r Rendered>) -> Body {
        let mut body = Body { size: Room::default(), ..self.written };
        rows.into_iter().for_each(|row| body.add(row));
        body
    }

    pub fn lookahead(&self) -> Lookahead {
        Lookahead { bytes: self.cap().bytes, rows: self.cap().lines }
    }

    pub fn summary(&self) -> Summary {
        Summary::within(self.cap().bytes / 3)
    }

    /// Whether a detail, such as a path, is short enough to leave room for what it is about.
    pub fn affords(&self, detail: &str) -> bool {
        detail.len() <= self.cap().bytes / 4
    }

    /// `text` without its middle, if it would otherwise crowd out other rows.
    pub fn shorten(&self, text: &str) -> String {
        bounded_base::escape::shorten(text, self.cap().bytes / 8)
    }

    /// How much of a long line a hint should ask for: enough to read, and sure to fit.
    pub fn excerpt_bytes(&self) -> u64 {
        (self.cap().bytes as u64 / 4).min(2000)
    }

    /// Starts the clock. Waiting for stdin is limited only on request.
    pub fn deadline(&mut self, reads_stdin: bool) -> Deadline {
        let default =
            (self.settings.cap.is_some() && !reads_stdin).then_some(Self::DEFAULT_TIMEOUT);
        let Some(limit) = self.settings.timeout.or(default) else { return Deadline::default() };
        if self.settings.cap.is_some() {
            let (stream, bytes) = self.spell_failure(self.out_of_time());
            self.output.set_last_words(Some(LastWords { limit, stream, bytes }));
        }
        Deadline::after(limit)
    }

    /// A function that reports `error`, for a thread that must end the process without the page.
    pub fn fail_later(&self, error: Error) -> impl Fn() + Send + Sync + use<> {
        let ((stream, bytes), output) = (self.spell_failure(error), self.output.twin());
        move || drop(output.twin().write(stream, &bytes))
    }

    fn spell_failure(&self, error: Error) -> (Stream, Vec<u8>) {
        let frame = Frame { uncounted: true, ..self.failure(error) };
        let mut layout = self.typesetter().fit(&frame, &Body::default(), self.room());
        let (stream, words) = layout.after.pop().unwrap_or((Stream::Err, Vec::new()));
        let start = if self.style.json { JSON_START } else { b"" };
        (stream, [start, &words].concat())
    }

    pub fn out_of_time(&self) -> Error {
        let limit = self.settings.timeout.unwrap_or(Self::DEFAULT_TIMEOUT);
        Error::new(format!(
            "out of time after {limit:?}: the result is incomplete; raise --timeout"
        ))
    }

    /// Ties cursors to `query`, which is whatever selects the rows, and reads the user's cursor.
    pub fn resume<P: DeserializeOwned>(&mut self, query: impl Hash) -> Result<Option<Cursor<P>>> {
        self.query = fingerprint((self.command().tool, query), 32);
        let decode = |text| {
            Cursor::decode(text, self.query)
                .ok_or_else(|| self.stale("it is mistyped or from another command"))
        };
        self.settings.cursor.as_deref().map(decode).transpose()
    }

    /// The refusal of a cursor.
    pub fn stale(&self, why: &str) -> Error {
        let mut again = self.command().to_string();
        if again.len() > self.cap().bytes / 3 {
            again = "the same command without --cursor".into();
        }
        Error::new(format!("the cursor does not hold: {why}; start again: {again}"))
    }

    /// What makes the commands for later pages.
    pub fn hints(&self) -> Hints {
        Hints { query: self.query }
    }

    pub fn is_strict(&self) -> bool {
        self.settings.strict
    }

    fn failure(&self, error: Error) -> Frame {
        let exit = error.exit.unwrap_or(self.settings.error_exit);
        Frame { errors: vec![error.message], exit, ..Frame::default() }
    }

    /// Reports a failure that leaves no result.
    pub fn fail(&mut self, error: Error) -> Exit {
        self.fail_with(error, Frame::default())
    }

    /// The same, keeping the total and the JSON keys of `known`.
    pub fn fail_with(&mut self, error: Error, known: Frame) -> Exit {
        let frame = Frame { total: known.total, extra: known.extra, ..self.failure(error) };
        let frame = Frame { uncounted: known.uncounted || known.total == 0, ..frame };
        self.settings.expect = None;
        let body = Body { refused: true, ..self.body([]) };
        let layout = self.typesetter().fit(&frame, &body, self.room());
        self.finish(&frame, [], layout);
        frame.exit
    }

    /// Writes the rest of the page and picks the exit code.
    pub(crate) fn finish<'r>(
        &mut self,
        frame: &Frame,
        rows: impl IntoIterator<Item = &'r Rendered>,
        mut layout: Layout,
    ) -> Exit {
        // Waiting for a slow reader of the finished page is not work.
        self.output.set_last_words(None);
        if let Some(expected) = self.settings.expect.filter(|&expected| frame.total < expected) {
            let mut message = format!(
                "refused: --expect {expected}, but the result has {}",
                counted(frame.total, "row")
            );
            message.extend(frame.errors.iter().chain(&frame.notes).map(|why| format!("; {why}")));
            return self.fail_with(Error::with_exit(Exit::REFUSED, message), frame.clone());
        }
        let rows: Vec<_> = rows.into_iter().collect();
        let body = self.body(rows.iter().copied());
        layout.keep_last_lines(self.room().less(body.size).lines);
        self.write(Stream::Out, &layout.before);
        self.write_rows(&rows.iter().flat_map(|row| &row.bytes).copied().collect::<Vec<_>>(), body);
        for (stream, bytes) in &layout.after {
            self.write(*stream, bytes);
        }

        let lost = self.report_lost_output();
        if self.settings.more && !lost {
            self.offered = frame.next.as_ref().map(|next| next.command.clone());
        }
        let cut = frame.truncated.is_some();
        let unfit_as_data = (self.style.data && cut)
            || (self.destination.redirected && (cut || body.changes.any()));
        match frame.exit {
            _ if lost && frame.last_line.is_none() => self.settings.error_exit,
            exit if self.settings.verdict => exit,
            _ if !frame.errors.is_empty() => Exit::ERROR,
            Exit::DONE if unfit_as_data => Exit::REFUSED,
            exit => exit,
        }
    }

    /// Says so if stdout failed. A reader who has closed the pipe wanted no more, which is no error.
    fn report_lost_output(&mut self) -> bool {
        let lost =
            self.write_error.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        if let Some(error) = &lost {
            let message =
                format!("{}: cannot write the output: {}\n", self.command().tool, cause(error));
            self.write(Stream::Err, message.as_bytes());
        }
        lost.is_some()
    }

    /// Writes rows now. `body` describes all the rows up to and including these.
    pub(crate) fn write_rows(&mut self, bytes: &[u8], body: Body) {
        if self.style.json {
            // Each row comes with a comma, which may be written only once another row follows.
            if !std::mem::replace(&mut self.json_started, true) {
                self.write(Stream::Out, JSON_START);
            }
            if let Some((&last, rows)) = bytes.split_last() {
                let before = self.held_back.replace(last);
                self.write(Stream::Out, before.as_slice());
                self.write(Stream::Out, rows);
            }
        } else {
            self.write(Stream::Out, bytes);
        }
        self.spent += body.size;
        self.written = body;
    }

    pub(crate) fn write(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Err {
            let _ = self.output.write(stream, bytes);
        } else if self.write_error.is_none() {
            self.write_error = self.output.write(stream, bytes).err();
        }
    }

    /// With `--more`: the command for the next page, if the finished page has offered one.
    pub fn offered(&mut self) -> &mut Option<Command> {
        &mut self.offered
    }

    /// Whether stdout takes no more, so that there is no point in going on.
    pub fn is_closed(&self) -> bool {
        self.write_error.is_some()
    }

    /// Writes text that is not a result and has no cap: what `--generate` prints.
    pub fn verbatim(&mut self, bytes: &[u8]) -> Exit {
        self.write(Stream::Out, bytes);
        if self.report_lost_output() { self.settings.error_exit } else { Exit::DONE }
    }

    /// The answer to `--stat`.
    pub(crate) fn show_size(&mut self, mut frame: Frame, size: Room) -> Exit {
        let at_least = frame.at_least();
        let line = format!("{at_least}{} rows, {} bytes", frame.total, size.bytes);
        frame.extra.push(("bytes", size.bytes.into()));
        frame.truncated = None;
        self.style.data = false;
        let row = Row { role: Role::Heading, label: line.as_bytes(), ..Row::default() };
        let rows = [self.style.render(&row)];
        let body = Body { refused: true, ..self.body(&rows) };
        let layout = self.typesetter().fit(&frame, &body, self.room().less(body.size));
        self.finish(&frame, &rows, layout)
    }
}

const JSON_START: &[u8] = b"{\"rows\":[";
