//! The one error type, and the exit codes.

use std::io;

use crate::escape;

/// A process exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const NO_MATCH: Self = Self(1);
    pub const ERROR: Self = Self(2);
    pub const REFUSED: Self = Self(3);
}

/// A failure, as one line with the cause and the fix.
#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    /// `None` stands for the tool's usual code for an error.
    pub exit: Option<Exit>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), exit: None }
    }

    pub fn with_exit(exit: Exit, message: impl Into<String>) -> Self {
        Self { message: message.into(), exit: Some(exit) }
    }

    /// What is wrong with a path.
    pub fn about(path: &[u8], what: impl std::fmt::Display) -> Self {
        Self::new(format!("{}: {what}", escape::name(path)))
    }
}

/// An I/O error in words, without the "(os error 2)" that means nothing to a reader.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
