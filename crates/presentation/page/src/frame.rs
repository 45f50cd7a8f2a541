//! Everything on a page besides its rows.

use bounded_base::{Error, Exit, counted};
use serde_json::Value;

use crate::command::Command;
use crate::status::Status;

/// The command that gets what a cut result leaves out.
#[derive(Clone, Debug)]
pub struct Next {
    pub command: Command,
    /// The cursor in `command`, where adding it to the user's own command does the same.
    pub cursor: Option<String>,
}

impl From<Command> for Next {
    fn from(command: Command) -> Self {
        Self { command, cursor: None }
    }
}

/// What a tool has to say about its rows. Messages are plain sentences; the page adds the markers.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// What is missing. A result is cut if and only if this is set.
    pub truncated: Option<String>,
    /// Lines on top of a cut result.
    pub summary: Vec<String>,
    /// More `[summary]` lines, which an overview has fitted into its own room as it has its rows.
    pub listing: Vec<String>,
    /// The summary is part of the answer, so a whole result shows it too.
    pub summary_always: bool,
    pub narrow: Vec<Command>,
    pub next: Option<Next>,
    /// Most important first: where they do not all fit, the last ones go.
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    /// Errors past those in `errors`.
    pub more_errors: u64,
    /// brun's first line, for a cut result, and its last.
    pub first_line: Option<Status>,
    pub last_line: Option<Status>,
    pub total: u64,
    /// Counting stopped early, so `total` is a lower bound.
    pub uncounted: bool,
    /// Keys that a tool adds to the JSON object.
    pub extra: Vec<(&'static str, Value)>,
    /// The exit code, where neither errors nor a cut decide it.
    pub exit: Exit,
}

impl Frame {
    /// More messages than any page would show, so that memory stays flat.
    const MOST_ERRORS: usize = 100;

    pub fn error(&mut self, error: Error) {
        if self.errors.len() < Self::MOST_ERRORS {
            self.errors.push(error.message);
        } else {
            self.more_errors += 1;
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) && self.notes.len() < Self::MOST_ERRORS {
            self.notes.push(note);
        }
    }

    /// What goes before any count of this result: `at least `, or nothing if it is exact.
    pub fn at_least(&self) -> &'static str {
        if self.uncounted { "at least " } else { "" }
    }

    /// The total in words: `3301`, or `at least 3301`.
    pub fn total_text(&self) -> String {
        format!("{}{}", self.at_least(), self.total)
    }

    /// The same with what is counted: `1 line`, or `at least 3301 lines`.
    pub fn total_of(&self, noun: &str) -> String {
        format!("{}{}", self.at_least(), counted(self.total, noun))
    }
}
