//! Where and how the input stops being JSON.

use std::fmt;

use bounded_base::view::Error;

use super::grammar::{DEEPEST, Problem};

/// A place in the input.
#[derive(Clone, Copy)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    /// The offset at which the line starts.
    pub line_start: u64,
}

#[derive(Clone, Copy)]
pub struct Fault {
    pub position: Position,
    pub problem: Problem,
    /// `None` at the end of the input.
    pub found: Option<u8>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { offset, line, line_start } = self.position;
        write!(f, "line {line}, column {}: ", offset - line_start + 1)?;
        match (self.problem, self.found) {
            (Problem::Expected(what), None) => write!(f, "the input ends where {what} is due"),
            (Problem::Expected(_), Some(b'#')) => write!(f, "a comment starts with // or /*"),
            (Problem::Expected(what), Some(byte @ b'!'..=b'~')) => {
                write!(f, "expected {what}, found `{}`", char::from(byte))
            }
            (Problem::Expected(what), Some(byte)) => {
                write!(f, "expected {what}, found the byte 0x{byte:02x}")
            }
            (Problem::ControlInString, Some(b'\n' | b'\r')) => {
                write!(f, "the line ends inside a string")
            }
            (Problem::ControlInString, _) => write!(f, "a string has a bare control character"),
            (Problem::BadEscape, _) => write!(f, "a string has an unknown escape"),
            (Problem::BadNumber, _) => write!(f, "a number is malformed"),
            (Problem::TooDeep, _) => write!(f, "nesting passes the limit of {DEEPEST} levels"),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let verdict = if fault.problem == Problem::TooDeep { "refused" } else { "broken" };
        Error::Invalid(format!("{verdict} JSON at {fault}"))
    }
}
