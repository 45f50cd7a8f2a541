//! The rows of a pipe, which are saved so that later pages can show them just as the first would.
//!
//! The log is text. A row is a line such as `12:text`, `12-text` or `12=text`, with a column as in
//! `12,5:text`; `c3` for a count; or `l` for a file's name. Before it may stand `<NAME` for stdin or
//! `@NAME` for another file, `--`, and `#SYMBOL`. A newline in a name is written as a NUL.

use std::io;
use std::sync::MutexGuard;

use bounded_input::{CHUNK, Region};
use bounded_store::{Log, Target};

use super::log_writer::LogWriter;
use super::printer::{FileName, LineRole, Printer, Shown};
use crate::large;
use crate::place::{Place, SavedAt};

pub(crate) struct Saved {
    log: LogWriter,
    unwritten: Vec<u8>,
    written: u64,
    capacity: u64,
    /// Where the name of the current file is.
    file: u64,
}

impl Saved {
    pub fn new(no_log: bool) -> Self {
        let capacity = if no_log { 0 } else { Log::CAPACITY - 2 * CHUNK as u64 };
        let log = LogWriter::new(Log::new(Target::store_unless(no_log)));
        Self { log, unwritten: Vec::new(), written: 0, capacity, file: 0 }
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.written < self.capacity
    }

    /// Where the next row goes.
    #[inline]
    pub fn end(&self) -> SavedAt {
        SavedAt { file: self.file, row: self.written + self.unwritten.len() as u64 }
    }

    /// Saves `shown`, whose offset becomes that of its text in the log.
    #[inline]
    pub fn line(
        &mut self,
        file: FileName<'_>,
        first_of_file: bool,
        shown: &mut Shown<'_>,
    ) -> SavedAt {
        if first_of_file {
            self.name(file);
        }
        let at = self.end();
        if shown.separated {
            self.unwritten.extend(b"--\n");
        }
        if let Some(symbol) = shown.symbol {
            self.heading(b'#', symbol);
        }
        self.number(shown.number);
        if let Some(column) = shown.column {
            self.unwritten.push(b',');
            self.number(column);
        }
        self.unwritten.push(shown.role as u8);
        shown.offset = self.end().row;
        // In pieces, so that a huge line is not copied whole.
        for piece in shown.text.chunks(CHUNK) {
            self.unwritten.extend_from_slice(piece);
            self.flush_if_due();
        }
        self.unwritten.push(b'\n');
        self.flush_if_due();
        at
    }

    pub fn file(&mut self, file: FileName<'_>, count: Option<u64>) -> SavedAt {
        self.name(file);
        let at = self.end();
        self.unwritten.extend(count.map_or("l\n".into(), |count| format!("c{count}\n")).bytes());
        self.flush_if_due();
        at
    }

    fn name(&mut self, file: FileName<'_>) {
        self.file = self.end().row;
        self.heading(if file.stdin { b'<' } else { b'@' }, file.path);
    }

    fn heading(&mut self, sign: u8, name: &[u8]) {
        self.unwritten.push(sign);
        self.unwritten.extend(swapped(name, b'\n', 0));
        self.unwritten.push(b'\n');
    }

    #[inline]
    fn number(&mut self, number: u64) {
        self.unwritten.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    #[inline]
    fn flush_if_due(&mut self) {
        if self.unwritten.len() >= CHUNK {
            self.written += self.unwritten.len() as u64;
            self.log.write(&mut self.unwritten);
        }
    }

    /// The log with all the rows. No more may follow.
    pub fn finish(&mut self) -> MutexGuard<'_, Log> {
        self.log.finish(&self.unwritten)
    }
}

fn swapped(name: &[u8], from: u8, to: u8) -> Vec<u8> {
    name.iter().map(|&byte| if byte == from { to } else { byte }).collect()
}

/// Prints the rows of `log` that are at `from` and after, until the page is full.
pub(crate) fn replay(log: &Region, from: SavedAt, printer: &mut Printer<'_>) -> io::Result<()> {
    let text = large::load(log)?;
    let damaged = || io::Error::other("the saved rows are damaged; run the command again");
    // A last line without its newline is where a full log broke off.
    let line_at = |at: u64| {
        let rest = text.get(at as usize..)?;
        Some(&rest[..memchr::memchr(b'\n', rest)?])
    };
    let name_at = |at: u64| match line_at(at) {
        Some([sign @ (b'<' | b'@'), name @ ..]) => Ok((swapped(name, 0, b'\n'), *sign == b'<')),
        _ => Err(damaged()),
    };
    let number = |digits: &[u8]| {
        str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).ok_or_else(damaged)
    };

    let (mut place, mut at) = (from, from.row);
    let (mut path, mut stdin) = name_at(from.file)?;
    let (mut separated, mut symbol) = (false, None);
    while !printer.pager.is_full()
        && let Some(line) = line_at(at)
    {
        let start = at;
        at += line.len() as u64 + 1;
        let file = FileName { path: &path, stdin };
        match line {
            b"--" => {
                separated = true;
                continue;
            }
            [b'#', name @ ..] => {
                symbol = Some(swapped(name, 0, b'\n'));
                continue;
            }
            [b'<' | b'@', ..] => ((path, stdin), place.file) = (name_at(start)?, start),
            b"l" => printer.file(file, None, Place::Saved(place)),
            [b'c', count @ ..] => printer.file(file, Some(number(count)?), Place::Saved(place)),
            _ => {
                let role_at = |at| Some((at, LineRole::of_joint(line[at])?));
                let (joint, role) = (0..line.len()).find_map(role_at).ok_or_else(damaged)?;
                let mut numbers = line[..joint].split(|&byte| byte == b',').map(number);
                let shown = Shown {
                    text: &line[joint + 1..],
                    role,
                    number: numbers.next().ok_or_else(damaged)??,
                    column: numbers.next().transpose()?,
                    offset: start + joint as u64 + 1,
                    separated,
                    symbol: symbol.as_deref(),
                    parts: None,
                };
                printer.line(file, &shown, || Place::Saved(place));
            }
        }
        (place.row, separated, symbol) = (at, false, None);
    }
    Ok(())
}
