//! What to read: a path, and which part of it.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bounded_base::{Error, Result};
use percent_encoding::percent_decode;

use crate::args::{Reading, Tail};
use crate::location::Location;
use crate::span::Span;

fn exists(path: &[u8]) -> bool {
    Path::new(OsStr::from_bytes(path)).symlink_metadata().is_ok()
}

/// The targets that the operands name. A line of a Python traceback that was pasted without
/// quotes arrives as the words `File`, `a.py,`, `line`, `12,`, `in` and `main`.
pub(crate) fn targets(operands: &[OsString]) -> Result<Vec<Target>> {
    match operands {
        [file, _, line, ..] if file == "File" && line == "line" && !exists(b"File") => {
            Ok(vec![Target::new(&operands.join(OsStr::new(" ")))?])
        }
        _ => operands.iter().map(|operand| Target::new(operand)).collect(),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub path: PathBuf,
    pub span: Span,
    /// What only a view can show: a definition, or several ranges, which `span` then covers.
    pub location: Option<Location>,
    /// As it was typed, without any words around it.
    pub operand: OsString,
}

impl Target {
    pub fn new(operand: &OsStr) -> Result<Self> {
        let typed = operand.as_bytes();
        let is_url = memchr::memmem::find(typed, b"file://").is_some();
        let typed: &[u8] =
            &if is_url { percent_decode(typed).into() } else { Cow::Borrowed(typed) };
        let split = if exists(typed) { None } else { Location::split(typed, exists) };
        let Some((path, location)) = split else { return Ok(Self::whole(operand.into())) };
        let is_plain = path.start == 0 && !typed[path.end..].contains(&b' ');
        let path = &typed[path];
        let operand =
            if is_plain { typed.to_vec() } else { [path, location.suffix().as_bytes()].concat() };
        let (span, location) = match location {
            Location::Line(line) => (Span::Around(line), None),
            Location::Ranges(list) if list.iter().any(|(first, last)| first > last) => {
                return Err(Error::about(
                    typed,
                    "the range ends before it starts; write FILE:FIRST-LAST, from 1",
                ));
            }
            Location::Ranges(list) => {
                let (first, last) = list
                    .iter()
                    .fold((u64::MAX, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)));
                (Span::Lines(first, last), (list.len() > 1).then_some(Location::Ranges(list)))
            }
            symbol @ Location::Symbol(_) => (Span::Whole, Some(symbol)),
        };
        let (path, operand) = (OsStr::from_bytes(path).into(), OsStr::from_bytes(&operand).into());
        Ok(Self { path, span, location, operand })
    }

    pub fn whole(path: PathBuf) -> Self {
        Self { operand: path.clone().into(), path, span: Span::Whole, location: None }
    }

    /// Applies `--head`, `--tail` or `--bytes`. A view does not, but applies them to its own rows.
    pub fn limited(self, reading: &Reading) -> Result<Self> {
        let (typed, span) = (self.operand.as_bytes(), self.span);
        let tail = reading.tail.map(|tail| match tail {
            Tail::Last(count) => Span::Tail(count),
            Tail::From(first) => Span::Lines(first, u64::MAX),
        });
        let flagged = reading.head.map(Span::Head).or(tail).or(reading.bytes);
        let span = match (span, flagged) {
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
        Ok(Self { span, ..self })
    }

    pub fn is_folder(&self) -> bool {
        !bounded_input::is_stdin(&self.path) && self.path.is_dir()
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
