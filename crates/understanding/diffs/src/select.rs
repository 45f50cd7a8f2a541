//! `--path`, `--match` and `-W` on a diff: files, lines or hunks, as they were written.

use std::io::Read;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Row, Sink};
use bounded_input::stripped;

use crate::file::File;
use crate::reader::{Event, Line, lines, read};

/// How much of a hunk is held while it is not known to match.
const MOST_HELD: usize = 24 << 20;

type Test<'a> = &'a dyn Fn(&[u8]) -> bool;

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    /// Only the files that have a name which passes.
    pub path: Option<Test<'a>>,
    /// Only the lines that pass.
    pub matcher: Option<Test<'a>>,
    /// Not just those lines, but their hunks.
    pub whole_hunks: bool,
}

impl Query<'_> {
    pub(crate) fn wants(&self, file: &File) -> bool {
        self.path.is_none_or(|passes| file.names().any(passes))
    }

    #[inline]
    pub(crate) fn matches(&self, line: &[u8]) -> bool {
        self.matcher.is_none_or(|passes| passes(&stripped(line)))
    }

    pub(crate) fn nothing_found(&self, files: u64) -> String {
        format!("none of the diff's {} has that path; --summary lists them", counted(files, "file"))
    }
}

pub fn select(input: &mut dyn Read, query: Query<'_>, sink: &mut dyn Sink) -> Result<()> {
    let (header, hunk) = Default::default();
    let mut selector = Selector { query, sink, header, hunk, hunk_matches: false, outside: 0 };
    let (mut is_wanted, mut files, mut wanted) = (false, 0, 0);
    read(input, |event| {
        if let Event::Header(file, _) = event {
            is_wanted = query.wants(file);
            (files, wanted) = (files + 1, wanted + u64::from(is_wanted));
        }
        match event {
            Event::Prose(line, _) if query.path.is_none() => selector.outside_hunks(line),
            Event::Prose(..) => Ok(()),
            _ if is_wanted => selector.take(event),
            _ => Ok(()),
        }
    })?;
    if selector.outside > 0 {
        let lines = counted(selector.outside, "matching line");
        sink.note(format!("{lines} in no hunk; leave out -W to see every match"));
    }
    if query.path.is_some() && wanted == 0 {
        sink.note(query.nothing_found(files));
    }
    Ok(())
}

/// Lines that wait for a match.
#[derive(Default)]
struct Held {
    first_line: u64,
    /// Each has a newline.
    lines: Vec<u8>,
}

impl Held {
    fn restart(&mut self, first_line: u64) {
        self.first_line = first_line;
        self.lines.clear();
    }

    fn give(&mut self, sink: &mut dyn Sink) -> Result<()> {
        for (number, text) in (self.first_line..).zip(lines(&self.lines)) {
            sink.row(Row { text, line: Some(number), ..Row::default() })?;
        }
        self.lines.clear();
        Ok(())
    }
}

struct Selector<'a, 's> {
    query: Query<'a>,
    sink: &'s mut dyn Sink,
    header: Held,
    hunk: Held,
    hunk_matches: bool,
    /// How many lines matched that `-W` cannot show.
    outside: u64,
}

impl Selector<'_, '_> {
    fn take(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Header(file, text) => {
                self.header.restart(file.first_line);
                self.header.lines.extend_from_slice(text);
                self.hunk.restart(file.last_line + 1);
                self.hunk_matches = false;
                if !self.query.whole_hunks {
                    for (number, text) in (file.first_line..).zip(lines(text)) {
                        self.line(Line { number, text, clipped: false })?;
                    }
                }
            }
            Event::HunkStart(line) => {
                self.hunk.restart(line.number);
                self.hunk_matches = false;
                self.line(line)?;
            }
            Event::Body(line) => self.line(line)?,
            Event::FileEnd(file) => {
                if self.query.whole_hunks {
                    let unshown = lines(&self.header.lines).filter(|line| self.query.matches(line));
                    self.outside += unshown.count() as u64;
                }
                file.damage().into_iter().for_each(|damage| self.sink.damage(damage));
            }
            Event::HunkEnd(_) | Event::Prose(..) => {}
        }
        Ok(())
    }

    fn outside_hunks(&mut self, line: Line<'_>) -> Result<()> {
        if !self.query.whole_hunks {
            return self.line(line);
        }
        self.outside += u64::from(self.query.matches(line.text));
        Ok(())
    }

    fn line(&mut self, line: Line<'_>) -> Result<()> {
        let Line { number, text, clipped } = line;
        if clipped {
            self.sink.damage(format!("only the first 16 MiB of line {number} were read"));
        }
        let row = Row { text, line: Some(number), ..Row::default() };
        if self.hunk_matches || self.query.matcher.is_none() {
            self.sink.row(row)
        } else if !self.query.matches(text) {
            if self.query.whole_hunks && self.hunk.lines.len() <= MOST_HELD {
                self.hunk.lines.extend_from_slice(text);
                self.hunk.lines.push(b'\n');
            }
            Ok(())
        } else if !self.query.whole_hunks {
            self.sink.row(Row { label: &format!("{number}:"), ..row })
        } else if self.hunk.lines.len() > MOST_HELD {
            Err(Error::Invalid(format!(
                "line {number} matches over 24 MiB into its hunk; leave out -W, or use --path alone"
            )))
        } else {
            self.hunk_matches = true;
            self.header.give(self.sink)?;
            self.hunk.give(self.sink)?;
            self.sink.row(row)
        }
    }
}
