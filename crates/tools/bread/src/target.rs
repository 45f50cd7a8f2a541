//! What to read: a path, and which part of it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bounded_base::{Error, Result};
use bounded_input::Goal;

use crate::args::{Reading, Tail};

/// Lines shown on each side of a compiler's location.
const AROUND: u64 = 20;

/// Both ends are included, and `u64::MAX` leaves the end open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    Whole,
    Lines(u64, u64),
    Around(u64),
    Head(u64),
    Tail(u64),
    Bytes(u64, u64),
}

fn number(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// `10-40`, `10,40` or `10-`.
fn pair(text: &str) -> Option<(u64, u64)> {
    let (first, last) = text.split_once(['-', ','])?;
    Some((number(first)?, if last.is_empty() { u64::MAX } else { number(last)? }))
}

impl Span {
    pub fn of_bytes(text: &str) -> std::result::Result<Self, &'static str> {
        let (first, last) = pair(text)
            .filter(|(first, last)| first <= last)
            .ok_or("write A-B or A-, such as 0-999, with A at most B")?;
        Ok(Self::Bytes(first, last))
    }

    /// Splits `FILE:10-40`, `FILE:120` or `FILE:120:7`, with or without a compiler's last colon.
    pub fn split(operand: &[u8]) -> Option<(&[u8], Self)> {
        fn last_field(text: &[u8]) -> Option<(&[u8], &str)> {
            let at = text.iter().rposition(|&byte| byte == b':').filter(|&at| at > 0)?;
            Some((&text[..at], str::from_utf8(&text[at + 1..]).ok()?))
        }
        let (path, field) = last_field(operand.strip_suffix(b":").unwrap_or(operand))?;
        if let Some((first, last)) = pair(field) {
            return Some((path, Self::Lines(first.max(1), last)));
        }
        let line = number(field)?;
        let with_column = last_field(path)
            .filter(|_| !exists(path))
            .and_then(|(path, line)| Some((path, number(line)?)));
        let (path, line) = with_column.unwrap_or((path, line));
        Some((path, Self::Around(line)))
    }

    /// The first and last line, where the span is one of lines.
    pub fn lines(self) -> Option<(u64, u64)> {
        match self {
            Self::Whole => Some((1, u64::MAX)),
            Self::Lines(first, last) => Some((first, last)),
            Self::Around(line) => {
                Some((line.saturating_sub(AROUND).max(1), line.saturating_add(AROUND)))
            }
            Self::Head(count) => Some((1, count)),
            Self::Tail(_) | Self::Bytes(..) => None,
        }
    }

    pub fn end(self) -> Goal {
        match (self, self.lines()) {
            (Self::Bytes(_, last), _) => Goal::offset(last.saturating_add(1)),
            (_, lines) => Goal::newlines(lines.map_or(u64::MAX, |(_, last)| last)),
        }
    }
}

fn exists(path: &[u8]) -> bool {
    Path::new(OsStr::from_bytes(path)).symlink_metadata().is_ok()
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub span: Span,
    /// As it was typed.
    pub operand: OsString,
}

impl Target {
    /// A view applies `--head` and `--tail` to its own rows, so it passes no `reading`.
    pub fn new(operand: &OsStr, reading: Option<&Reading>) -> Result<Self> {
        let typed = operand.as_bytes();
        let (path, span) =
            Span::split(typed).filter(|_| !exists(typed)).unwrap_or((typed, Span::Whole));
        let flagged = reading.and_then(|flags| {
            let tail = flags.tail.map(|tail| match tail {
                Tail::Last(count) => Span::Tail(count),
                Tail::From(first) => Span::Lines(first, u64::MAX),
            });
            flags.head.map(Span::Head).or(tail).or(flags.bytes)
        });
        let span = match (span, flagged) {
            (Span::Lines(first, last), _) if first > last => {
                return Err(Error::about(
                    typed,
                    "the range ends before it starts; write FILE:FIRST-LAST, from 1",
                ));
            }
            (span, None) | (Span::Whole, Some(span)) => span,
            (Span::Lines(first, last), Some(Span::Head(count))) => {
                Span::Lines(first, last.min((first - 1).saturating_add(count)))
            }
            _ => {
                return Err(Error::about(
                    typed,
                    "has a range already; drop it or --head, --tail or --bytes",
                ));
            }
        };
        Ok(Self { path: OsStr::from_bytes(path).into(), span, operand: operand.to_owned() })
    }

    pub fn name(&self) -> &[u8] {
        if bounded_input::is_stdin(&self.path) {
            b"standard input"
        } else {
            self.path.as_os_str().as_bytes()
        }
    }

    /// The operand with another path, and the same range.
    pub fn moved_to(&self, path: &Path) -> OsString {
        let range = &self.operand.as_bytes()[self.path.as_os_str().len()..];
        OsStr::from_bytes(&[path.as_os_str().as_bytes(), range].concat()).to_owned()
    }

    /// The header over this target, where there are several. A blank line parts it from rows above.
    pub fn header(&self, after_rows: bool) -> Vec<Vec<u8>> {
        let name =
            if bounded_input::is_stdin(&self.path) { self.name() } else { self.operand.as_bytes() };
        after_rows.then(Vec::new).into_iter().chain([[b"==> ", name, b" <=="].concat()]).collect()
    }
}
