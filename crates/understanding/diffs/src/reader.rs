//! Reads a diff line by line, and says what each line is.

use std::io::Read;

use bounded_base::view::{Error, Result};
use bounded_input::{Chunk, Lines, stripped};
use bstr::ByteSlice;

use crate::file::File;
use crate::header::Header;
use crate::hunk::Hunk;
use crate::prose::{Context, Prose};

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: u64,
    /// Without its LF, but with any CR.
    pub text: &'a [u8],
    /// Only its first 16 MiB were read.
    pub clipped: bool,
}

/// Every line of the input is in one event, in order and unchanged.
#[derive(Debug)]
pub enum Event<'a> {
    Prose(Line<'a>, Prose<'a>),
    /// A file starts with these lines, each with its newline. It has no counts yet.
    Header(&'a File, &'a [u8]),
    /// The `@@` line.
    HunkStart(Line<'a>),
    /// A line of a hunk or of a binary patch.
    Body(Line<'a>),
    HunkEnd(&'a Hunk),
    FileEnd(&'a File),
}

/// Gives `take` the events of a diff. If reading fails, the file in hand still ends.
pub fn read(input: &mut dyn Read, take: impl FnMut(Event<'_>) -> Result<()>) -> Result<()> {
    read_or_skim(input, false, take)
}

/// The same. If it `skims`, it leaves out most `Body` events, which is much faster.
pub(crate) fn read_or_skim(
    input: &mut dyn Read,
    skims: bool,
    take: impl FnMut(Event<'_>) -> Result<()>,
) -> Result<()> {
    let (file, hunk, context) = Default::default();
    let mut reader = Reader { take, state: State::Outside, file, hunk, context, coloured: false };
    let (mut lines, mut number) = (Lines::new(input), 0);
    loop {
        let Chunk { mut bytes, clipped, .. } = match lines.next_chunk() {
            Ok(Some(chunk)) => chunk,
            end => return reader.finish().and(end.map(drop).map_err(Error::Io)),
        };
        while !bytes.is_empty() {
            let end_after =
                |at: usize| bytes[at..].find_byte(b'\n').map_or(bytes.len(), |it| at + it);
            let mut end = end_after(0);
            number += 1;
            reader.line(Line { number, text: &bytes[..end], clipped })?;
            if skims && matches!(reader.state, State::Hunk) && !reader.coloured {
                let passed = reader.hunk.skim(&bytes[end..]);
                if passed > 0 {
                    (end, number) = (end_after(end + passed), reader.hunk.last_line);
                }
            }
            bytes = bytes.get(end + 1..).unwrap_or_default();
        }
    }
}

enum State {
    Outside,
    Header(Box<Header>),
    Hunk,
    /// In a binary patch, and perhaps after the empty line that ends one of its two parts.
    Data {
        between_parts: bool,
    },
}

struct Reader<F> {
    take: F,
    state: State,
    file: File,
    hunk: Hunk,
    context: Context,
    /// The hunk's header has colour. Otherwise its lines need no second look.
    coloured: bool,
}

impl<F: FnMut(Event<'_>) -> Result<()>> Reader<F> {
    #[inline]
    fn line(&mut self, line: Line<'_>) -> Result<()> {
        if matches!(self.state, State::Hunk) {
            let taken = if self.coloured {
                self.hunk.take(&stripped(&line.text[..line.text.len().min(64)]))
            } else {
                self.hunk.take(line.text)
            };
            if taken {
                return (self.take)(Event::Body(line));
            }
        }
        self.structure(line)
    }

    /// Any line that does not continue a hunk.
    #[inline(never)]
    fn structure(&mut self, line: Line<'_>) -> Result<()> {
        let plain = stripped(line.text);
        self.coloured = plain.len() < line.text.len();
        let plain = plain.strip_suffix(b"\r").unwrap_or(&plain);
        match std::mem::replace(&mut self.state, State::Outside) {
            State::Outside => {}
            State::Header(mut header) => {
                if header.take(plain) {
                    return self.hold(header, line);
                }
                let has_hunk = header.has_names() && self.hunk.start(plain, line.number).is_some();
                if !has_hunk && !header.is_certain {
                    self.release(&header)?;
                } else {
                    self.start_file(&mut header)?;
                    if has_hunk {
                        return self.start_hunk(line);
                    } else if header.has_data {
                        self.state = State::Data { between_parts: true };
                        return self.structure(line);
                    }
                    self.end_file()?;
                }
            }
            State::Hunk => {
                self.end_hunk()?;
                if self.hunk.start(plain, line.number).is_some() {
                    return self.start_hunk(line);
                }
                self.end_file()?;
            }
            State::Data { between_parts } => {
                if !between_parts || plain.starts_with(b"literal ") || plain.starts_with(b"delta ")
                {
                    self.state = State::Data { between_parts: plain.is_empty() };
                    self.file.last_line = line.number;
                    return (self.take)(Event::Body(line));
                }
                self.end_file()?;
            }
        }
        match Header::start(plain, line.number) {
            Some(header) => self.hold(Box::new(header), line),
            None => (self.take)(Event::Prose(line, self.context.read(plain))),
        }
    }

    /// A header's lines wait, since only the last of them settles the file's name.
    fn hold(&mut self, mut header: Box<Header>, line: Line<'_>) -> Result<()> {
        header.lines.extend_from_slice(line.text);
        header.lines.push(b'\n');
        self.state = State::Header(header);
        Ok(())
    }

    /// Gives up lines that only looked like a header.
    fn release(&mut self, header: &Header) -> Result<()> {
        for (number, text) in (header.first_line()..).zip(lines(&header.lines)) {
            let line = Line { number, text, clipped: false };
            (self.take)(Event::Prose(line, self.context.read(&stripped(text))))?;
        }
        Ok(())
    }

    fn start_file(&mut self, header: &mut Header) -> Result<()> {
        self.context.file_starts();
        self.file = header.file();
        (self.take)(Event::Header(&self.file, &header.lines))
    }

    fn start_hunk(&mut self, line: Line<'_>) -> Result<()> {
        self.state = State::Hunk;
        (self.take)(Event::HunkStart(line))
    }

    fn end_hunk(&mut self) -> Result<()> {
        self.file.added += self.hunk.added;
        self.file.removed += self.hunk.removed;
        self.file.last_line = self.hunk.last_line;
        if !self.hunk.is_complete() {
            self.file.broken_at.get_or_insert(self.hunk.last_line + 1);
        }
        (self.take)(Event::HunkEnd(&self.hunk))
    }

    fn end_file(&mut self) -> Result<()> {
        (self.take)(Event::FileEnd(&self.file))
    }

    fn finish(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Outside) {
            State::Outside => return Ok(()),
            State::Header(header) if !header.is_certain => return self.release(&header),
            State::Header(mut header) => self.start_file(&mut header)?,
            State::Hunk => self.end_hunk()?,
            State::Data { .. } => {}
        }
        self.end_file()
    }
}

/// The lines of `text`, in which each has a newline. They keep any CR.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| &line[..line.len() - 1])
}
