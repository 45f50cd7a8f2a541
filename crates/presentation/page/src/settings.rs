//! What the command line and the tool say about the page.

use std::time::Duration;

use bounded_base::Exit;

use crate::command::Command;
use crate::room::Room;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub command: Command,
    /// `None` with `--no-limit`.
    pub cap: Option<Room>,
    pub json: bool,
    pub color: Color,
    pub cursor: Option<String>,
    /// A person waits at the terminal, and can ask for the next page with a key.
    pub more: bool,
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

impl Settings {
    pub(crate) fn cap(&self) -> Room {
        self.cap.unwrap_or(Room::UNLIMITED)
    }
}
