//! `--summary` of a diff: a row for each file, and then one for each hunk.

use std::io::Read;
use std::ops::Range;

use bounded_base::view::{Error, Result, Row, Sink};
use bounded_base::{counted, escape};
use bounded_input::stripped;

use crate::changes::{Changes, Listing};
use crate::folders::shared_folders;
use crate::prose::Prose;
use crate::reader::{Event, read_or_skim};
use crate::select::Query;

/// Rows wait until they take this much, so that the files come before their hunks.
const MOST_WAITING: usize = 16 << 20;
/// Up to this many files are named on the first page. More are also added up by folder.
const FILES_TO_A_PAGE: usize = 60;
/// What those files' paths may take before a folder is no longer repeated.
const PATH_BYTES_TO_A_PAGE: usize = 4800;
const FOLDER_BYTES: usize = 1800;
const HEADING_BYTES: usize = 120;

pub fn summarize(input: &mut dyn Read, query: Query<'_>, sink: &mut dyn Sink) -> Result<()> {
    let (mut changes, mut waiting) = (Changes::default(), Waiting::default());
    let (mut is_wanted, mut file_matches, mut hunk_matches) = (false, false, false);
    let (mut path, mut heading, mut files, mut hunks) = (Vec::new(), Vec::new(), 0, 0);
    let ending = read_or_skim(input, query.matcher.is_none(), |event| {
        match event {
            Event::Prose(line, prose) => {
                changes.add_prose(prose, line.number);
                if query.matcher.or(query.path).is_none() {
                    waiting.add_prose(prose, line.number);
                }
            }
            Event::Header(file, _) => {
                (is_wanted, file_matches) = (query.wants(file), query.matches(&file.path));
                path.clone_from(&file.path);
                files += 1;
            }
            _ if !is_wanted => {}
            Event::HunkStart(line) => {
                let plain = stripped(line.text);
                heading.clear();
                heading.extend_from_slice(escape::clip(plain.trim_ascii_end(), HEADING_BYTES));
                hunk_matches = query.matches(line.text);
            }
            Event::Body(line) => hunk_matches = hunk_matches || query.matches(line.text),
            Event::HunkEnd(hunk) if hunk_matches => {
                let row = waiting.row(hunk.first_line..hunk.last_line, &path, &heading);
                waiting.hunks.push(row);
                (file_matches, hunks) = (true, hunks + 1);
            }
            Event::FileEnd(file) if file_matches => {
                changes.add_file(file);
                let row =
                    waiting.row(file.first_line..file.last_line, &path, file.change().as_bytes());
                waiting.files.push(row);
                file.damage().into_iter().for_each(|damage| sink.damage(damage));
            }
            Event::HunkEnd(_) | Event::FileEnd(_) => {}
        }
        if waiting.size() > MOST_WAITING { waiting.give(false, sink) } else { Ok(()) }
    });
    match ending {
        Err(Error::Satisfied) => return ending,
        Ok(()) if files == 0 => {
            return Err(Error::Invalid(
                "no unified diff is in it; --as log groups its lines".into(),
            ));
        }
        Ok(()) if query.path.is_some() && query.matcher.is_none() && changes.files() == 0 => {
            sink.note(query.nothing_found(files));
        }
        _ => {}
    }
    let at_least = if ending.is_ok() { "" } else { "at least " };
    sink.summary(format!(
        "{at_least}{} in {}; rows are LINES:path, first the files and then the hunks",
        changes.headline(),
        counted(hunks, "hunk"),
    ));
    let path_bytes: usize = waiting.files.iter().map(|row| row.path.len()).sum();
    let is_long = changes.files() > FILES_TO_A_PAGE as u64;
    let abbreviates = !is_long && path_bytes > PATH_BYTES_TO_A_PAGE;
    if is_long {
        let room = Listing { bytes: FOLDER_BYTES, lines: 25, cost: &|line| line.len() + 11 };
        changes.folded(room).into_iter().for_each(|line| sink.summary(line));
    } else if abbreviates {
        sink.summary("…N/ stands for the first N folders of the path above".into());
    }
    waiting.give(abbreviates, sink).and(ending)
}

/// A row whose path and text are in [`Waiting::bytes`].
struct Waiter {
    /// The first and the last.
    lines: Range<u64>,
    path: Range<usize>,
    text: Range<usize>,
}

#[derive(Default)]
struct Waiting {
    bytes: Vec<u8>,
    /// Commits stand between them, with no path.
    files: Vec<Waiter>,
    hunks: Vec<Waiter>,
}

impl Waiting {
    fn row(&mut self, lines: Range<u64>, path: &[u8], text: &[u8]) -> Waiter {
        let mut keep = |bytes: &[u8]| {
            self.bytes.extend_from_slice(bytes);
            self.bytes.len() - bytes.len()..self.bytes.len()
        };
        Waiter { lines, path: keep(path), text: keep(text) }
    }

    fn add_prose(&mut self, prose: Prose<'_>, line: u64) {
        match (prose, self.files.last_mut()) {
            (Prose::Commit { id, subject }, _) => {
                let title =
                    [b"commit ", escape::clip(id, 10), b" ", escape::clip(subject, HEADING_BYTES)];
                let row = self.row(line..line, b"", &title.concat());
                self.files.push(row);
            }
            (Prose::Subject(subject), Some(commit)) if commit.path.is_empty() => {
                self.bytes.extend_from_slice(escape::clip(subject, HEADING_BYTES));
                commit.text.end = self.bytes.len();
            }
            _ => {}
        }
    }

    fn size(&self) -> usize {
        self.bytes.len() + (self.files.len() + self.hunks.len()) * size_of::<Waiter>()
    }

    fn give(&mut self, abbreviates: bool, sink: &mut dyn Sink) -> Result<()> {
        let (mut label, mut digits) = (String::new(), itoa::Buffer::new());
        let (mut above, mut spelled): (&[u8], _) = (b"", String::new());
        for Waiter { lines, path, text } in self.files.drain(..).chain(self.hunks.drain(..)) {
            let path = &self.bytes[path];
            if path != above {
                spelled = escape::line(path);
            }
            label.clear();
            label += digits.format(lines.start);
            if lines.end > lines.start {
                label.push('-');
                label += digits.format(lines.end);
            }
            label.push(':');
            match if abbreviates { shared_folders(above, path) } else { b"" } {
                _ if path.is_empty() => {}
                shared if shared.len() > 8 => {
                    let count = shared.iter().filter(|&&byte| byte == b'/').count();
                    label += &format!("…{count}/{} ", escape::line(&path[shared.len()..]));
                }
                _ => label.extend([&spelled, " "]),
            }
            above = path;
            sink.row(Row {
                label: &label,
                text: &self.bytes[text],
                line: Some(lines.start),
                end_line: Some(lines.end),
                path: (!path.is_empty()).then(|| str::from_utf8(path).unwrap_or(&spelled)),
                ..Row::default()
            })?;
        }
        self.bytes.clear();
        Ok(())
    }
}
