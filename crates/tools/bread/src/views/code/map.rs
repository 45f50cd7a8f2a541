//! The overview of a folder whose summary does not fit.
//!
//! Every file gets a row, under a heading for its folder. Where the files are too many for that,
//! every folder gets a row, down to the deepest level that fits. The room that is left goes to the
//! names in each row, in equal shares, so that no file or folder starves the others.

use std::collections::BTreeMap;

use bounded_base::{counted, escape};
use bounded_outline::distance_from_main_code;
use bounded_page::{Rendered, Room, Row, Style};

use crate::views::rows::Overview;

/// A source file with its main definitions, of which `more` are not in `names`.
pub(super) struct Entry {
    pub path: Vec<u8>,
    pub names: Vec<String>,
    pub more: usize,
}

/// A row whose list of names can be cut to any length.
struct Line<'a> {
    heading: Option<&'a [u8]>,
    label: String,
    path: &'a [u8],
    /// The number of files in a folder.
    count: Option<u64>,
    names: Vec<String>,
    more: usize,
    /// Tests, examples and the like get half a share.
    is_main: bool,
}

pub(super) fn join(names: &[String], more: usize) -> String {
    let list = names.join(", ");
    if more == 0 || names.is_empty() { list } else { format!("{list} +{more}") }
}

pub(super) fn overview(style: Style, entries: Vec<Entry>) -> Overview {
    Box::new(move |room, frame| {
        let by_file = if entries.len() <= room.lines {
            fill(style, &file_lines(&entries), room)
        } else {
            None
        };
        let what = if by_file.is_some() {
            "files, with their first definitions"
        } else {
            "files, by folder"
        };
        frame.truncated = Some(format!(
            "{} {what}; --summary of a file or folder shows more",
            frame.total_text()
        ));
        by_file.unwrap_or_else(|| {
            let deepest = entries.iter().map(|entry| bytecount::count(&entry.path, b'/')).max();
            let mut rows = Vec::new();
            for depth in 0..=deepest.unwrap_or(0) {
                let lines = folder_lines(&entries, depth);
                match fill(style, &lines, room) {
                    Some(deeper) => rows = deeper,
                    None => break,
                }
            }
            rows
        })
    })
}

fn split_folder(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

fn file_lines(entries: &[Entry]) -> Vec<Line<'_>> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|entry| split_folder(&entry.path).0);
    let folders = sorted.chunk_by(|a, b| split_folder(&a.path).0 == split_folder(&b.path).0);
    let mut lines = Vec::new();
    for files in folders {
        for (index, Entry { path, names, more }) in files.iter().enumerate() {
            let (folder, name) = split_folder(path);
            let is_alone = files.len() == 1;
            lines.push(Line {
                heading: (index == 0 && !is_alone).then_some(folder),
                label: if is_alone {
                    escape::name(path).to_string()
                } else {
                    format!(" {}", escape::name(name))
                },
                path,
                count: None,
                names: names.clone(),
                more: *more,
                is_main: distance_from_main_code(path) == 0,
            });
        }
    }
    lines
}

/// A line for each folder with at most `depth` parts in its path. It names what the folder holds
/// and has no line of its own: first the folders with the most files, then its files.
fn folder_lines(entries: &[Entry], depth: usize) -> Vec<Line<'_>> {
    let mut folders: BTreeMap<&[u8], Vec<(&[u8], u64)>> = BTreeMap::new();
    for Entry { path, .. } in entries {
        let end = memchr::memchr_iter(b'/', path).take(depth).last().map_or(0, |slash| slash + 1);
        let (folder, rest) = path.split_at(end);
        let child = &rest[..memchr::memchr(b'/', rest).map_or(rest.len(), |slash| slash + 1)];
        let children = folders.entry(folder).or_default();
        match children.last_mut() {
            Some((last, count)) if *last == child => *count += 1,
            _ => children.push((child, 1)),
        }
    }
    let mut lines = Vec::new();
    for (path, mut children) in folders {
        children.sort_by_key(|&(name, count)| (!name.ends_with(b"/"), std::cmp::Reverse(count)));
        let count = children.iter().map(|(_, count)| count).sum();
        lines.push(Line {
            heading: None,
            label: format!("{} ({})", escape::name(path), counted(count, "file"))
                .trim_start()
                .into(),
            path,
            count: Some(count),
            names: children.iter().map(|(name, _)| escape::name(name).to_string()).collect(),
            more: 0,
            is_main: distance_from_main_code(path) == 0,
        });
    }
    lines
}

/// The rows with the largest share of names that fits, or `None` if the bare rows do not.
fn fill(style: Style, lines: &[Line<'_>], room: Room) -> Option<Vec<Rendered>> {
    let draw = |share: usize| {
        let mut left = room;
        let rows = lines.iter().map(|line| line.render(style, share));
        rows.map(|row| left.take(Room::of(&row)).then_some(row)).collect::<Option<Vec<_>>>()
    };
    let mut best = draw(0)?;
    let (mut fits, mut too_large) = (0, room.bytes + 1);
    while fits + 1 < too_large {
        let share = fits.midpoint(too_large);
        match draw(share) {
            Some(rows) => (best, fits) = (rows, share),
            None => too_large = share,
        }
    }
    Some(best)
}

impl Line<'_> {
    /// With as many names as start within `share` bytes, so that each row has one before any has two.
    fn render(&self, style: Style, share: usize) -> Rendered {
        let share = if self.is_main { share } else { share / 2 };
        let mut used = 0;
        let starts_within = |name: &&String| {
            let start = used;
            used += name.len() + ", ".len();
            start < share
        };
        let shown = self.names.iter().take_while(starts_within).count();
        let text = join(&self.names[..shown], self.more + self.names.len() - shown);
        style.render(&Row {
            above: self.heading.as_slice(),
            label: format!("{}{}", self.label, if text.is_empty() { "" } else { ": " }).as_bytes(),
            text: Some(text.as_bytes()),
            fields: &[("path", self.path.into()), ("count", self.count.into())],
            ..Row::default()
        })
    }
}
