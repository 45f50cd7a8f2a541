//! The page itself: the cap, what has been spent of it, and the way out.

use std::hash::Hash;
use std::io;
use std::time::Duration;

use bounded_base::hash::fingerprint;
use bounded_base::{Deadline, Error, Exit, Result, cause, counted};
use serde::de::DeserializeOwned;

use crate::backstop;
use crate::command::Command;
use crate::cursor::{Cursor, Hints};
use crate::frame::Frame;
use crate::layout::{Body, Layout};
use crate::room::Room;
use crate::row::{Rendered, Role, Row, Style};
use crate::status::Status;
use crate::streams::{Destination, Stream};
use crate::summary::Summary;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

/// What the command line and the tool say about the page.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub command: Command,
    /// `None` with `--no-limit`.
    pub cap: Option<Room>,
    pub json: bool,
    pub color: Color,
    pub cursor: Option<String>,
    pub stat: bool,
    pub strict: bool,
    pub expect: Option<u64>,
    pub timeout: Option<Duration>,
    /// brun: the exit code belongs to the command that it ran, and nothing here changes it.
    pub verdict: bool,
    /// The tool's exit code for its own errors.
    pub error_exit: Exit,
    /// What to say when invalid UTF-8 was escaped, and how to get unescaped bytes.
    pub invalid_note: &'static str,
    pub raw_note: &'static str,
}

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
    spent: Room,
    announced: bool,
    /// What selects the rows, so that a cursor serves no other command.
    query: u64,
    json_started: bool,
    write_error: Option<io::Error>,
}

impl Page {
    const DEFAULT_TIMEOUT: Duration = Duration::from_secs(25);

    pub fn new(settings: Settings) -> Self {
        let terminal = Stream::Out.is_terminal();
        let wanted = || {
            std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::env::var_os("TERM").is_some_and(|term| term != "dumb")
        };
        let color = match settings.color {
            Color::Auto => terminal && wanted(),
            choice => choice == Color::Always,
        };
        Self {
            style: Style {
                json: settings.json,
                color: color && !settings.json,
                terminal,
                ..Style::default()
            },
            settings,
            destination: Destination::detect(),
            written: Body::default(),
            spent: Room::default(),
            announced: false,
            query: 0,
            json_started: false,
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
        self.settings.cap.unwrap_or(Room::UNLIMITED)
    }

    /// What is left of the cap.
    pub(crate) fn room(&self) -> Room {
        // The object's start, and the CR that a terminal adds to its one newline.
        let opening = JSON_START.len() + usize::from(self.style.terminal);
        let opening = Room { bytes: if self.style.json { opening } else { 0 }, lines: 0 };
        self.cap().less(opening).less(self.spent)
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
    pub fn deadline(&self, reads_stdin: bool) -> Deadline {
        let default =
            (self.settings.cap.is_some() && !reads_stdin).then_some(Self::DEFAULT_TIMEOUT);
        let Some(limit) = self.settings.timeout.or(default) else { return Deadline::default() };
        if self.settings.cap.is_some() {
            let frame = Frame { uncounted: true, ..self.failure(self.out_of_time()) };
            let mut layout = self.fit(&frame, &Body::default(), self.room());
            let (stream, words) = layout.after.pop().unwrap_or((Stream::Err, Vec::new()));
            let start = if self.style.json { JSON_START } else { b"" };
            backstop::arm(limit, stream, [start, &words].concat());
        }
        Deadline::after(limit)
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
        let layout = self.fit(&frame, &body, self.room());
        self.finish(&frame, [], layout);
        frame.exit
    }

    pub(crate) fn guards_redirect(&self) -> bool {
        self.destination.redirected && !self.settings.verdict
    }

    /// Writes the rest of the page and picks the exit code.
    pub(crate) fn finish<'r>(
        &mut self,
        frame: &Frame,
        rows: impl IntoIterator<Item = &'r Rendered>,
        mut layout: Layout,
    ) -> Exit {
        backstop::disarm();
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

        let lost =
            self.write_error.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        if let Some(error) = &lost {
            let tool = self.command().tool;
            let message = format!("{tool}: cannot write the output: {}\n", cause(error));
            let _ = Stream::Err.write(message.as_bytes());
        }
        let cut = frame.truncated.is_some();
        let unfit_as_data =
            (self.style.data && cut) || (self.guards_redirect() && (cut || body.changes.any()));
        match frame.exit {
            exit if self.settings.verdict => exit,
            _ if lost.is_some() || !frame.errors.is_empty() => Exit::ERROR,
            Exit::DONE if unfit_as_data => Exit::REFUSED,
            exit => exit,
        }
    }

    /// Writes rows now. `body` describes all the rows up to and including these.
    pub(crate) fn write_rows(&mut self, bytes: &[u8], body: Body) {
        if self.style.json {
            // Each row comes with a comma, which may be written only once another row follows.
            if !std::mem::replace(&mut self.json_started, true) {
                self.write(Stream::Out, JSON_START);
            }
            if let Some((_comma, rows)) = bytes.split_last() {
                self.write(Stream::Out, if self.written.returned > 0 { b"," } else { b"" });
                self.write(Stream::Out, rows);
            }
        } else {
            self.write(Stream::Out, bytes);
        }
        self.spent += body.size;
        self.written = body;
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Err {
            let _ = stream.write(bytes);
        } else if self.write_error.is_none() {
            self.write_error = stream.write(bytes).err();
        }
    }

    /// Whether stdout takes no more, so that there is no point in going on.
    pub fn is_closed(&self) -> bool {
        self.write_error.is_some()
    }

    /// Puts a note on stderr now, while work goes on. If this is false, as it is for JSON, the
    /// note belongs in the frame.
    pub fn note_now(&mut self, note: &str) -> bool {
        self.interject(&format!("[note: {note}]"))
    }

    /// Puts `status` on stderr now, with as many details as there is room for.
    pub fn announce(&mut self, status: &Status) {
        self.announced = true;
        let mut most = self.cap().bytes / 4;
        while most > 0 && !self.interject(&status.spell(most)) {
            most = most * 3 / 4;
        }
    }

    fn interject(&mut self, notice: &str) -> bool {
        let mut bytes = Vec::new();
        let color = self.style.color && self.destination.merged;
        Style { color, ..self.style }.write_notice(notice, &mut bytes);
        self.aside(&bytes, 1)
    }

    /// Draws `status` over the last one, if stderr is a terminal.
    pub fn live_status(&mut self, status: &Status) -> bool {
        // Under a small cap, redraws must leave room for the announcement.
        let may_draw = self.announced || self.spent.bytes < self.cap().bytes / 6;
        let mut line = b"\r".to_vec();
        self.style.write_notice(&status.spell(usize::MAX), &mut line);
        line.pop();
        line.extend_from_slice(ERASE_TO_END);
        may_draw && Stream::Err.is_terminal() && self.aside(&line, 0)
    }

    pub fn wipe_status(&mut self) {
        let line = [b"\r", ERASE_TO_END].concat();
        self.spent.bytes += line.len();
        self.write(Stream::Err, &line);
    }

    /// Asides count against the cap like all else, so together they get a quarter of it.
    fn aside(&mut self, bytes: &[u8], lines: usize) -> bool {
        let cost = Room { bytes: bytes.len() + self.style.returns(lines), lines };
        let allowed = !self.style.json && self.cap().part(1, 4).less(self.spent).holds(cost);
        if allowed {
            self.spent += cost;
            self.write(Stream::Err, bytes);
        }
        allowed
    }

    /// Writes text that is not a result and has no cap: what `--generate` prints.
    pub fn verbatim(&mut self, bytes: &[u8]) -> Exit {
        self.write(Stream::Out, bytes);
        let failed = self.write_error.take().is_some_and(|e| e.kind() != io::ErrorKind::BrokenPipe);
        if failed { self.settings.error_exit } else { Exit::DONE }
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
        let layout = self.fit(&frame, &body, self.room().less(body.size));
        self.finish(&frame, &rows, layout)
    }
}

const ERASE_TO_END: &[u8] = b"\x1b[K";
const JSON_START: &[u8] = b"{\"rows\":[";
