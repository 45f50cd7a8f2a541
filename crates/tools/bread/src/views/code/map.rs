//! The overview of a folder whose summary does not fit.
//!
//! Every file gets a row, under a heading for its folder. Where the files are too many for that,
//! every folder gets a row, down to the deepest level that fits. The room that is left goes to the
//! names in each row, in equal shares, so that no file or folder starves the others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use bounded_base::{Sort, counted, escape};
use bounded_outline::distance_from_main_code;
use bounded_page::{Rendered, Room, Row, Style};

use crate::views::rows::Overview;

/// More bytes of names than this in one row are no longer an overview, whatever the cap.
const LARGEST_SHARE: usize = 400;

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
            "files, with the main definitions that fit"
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
    sorted.order_by_key(|entry| split_folder(&entry.path).0);
    let folders = sorted.chunk_by(|a, b| split_folder(&a.path).0 == split_folder(&b.path).0);
    let mut lines = Vec::new();
    for files in folders {
        for (index, Entry { path, names, more }) in files.iter().enumerate() {
            let (folder, name) = split_folder(path);
            // `Cart.java` says that it holds `Cart`, which leaves room for the members.
            let stem = name.split(|&byte| byte == b'.').next();
            let has_members = names.get(1).is_some_and(|second| second.starts_with('.'));
            let is_news = |each: &str| !has_members || Some(each.as_bytes()) != stem;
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
                names: names.iter().filter(|each| is_news(each)).cloned().collect(),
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
        children.order_by_key(|&(name, count)| (!name.ends_with(b"/"), Reverse(count)));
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

/// The rows with as many names as fit, or `None` if the bare rows do not. The rows take turns, and
/// the one that has had the fewest bytes is next.
fn fill(style: Style, lines: &[Line<'_>], mut room: Room) -> Option<Vec<Rendered>> {
    let bare = lines.iter().map(|line| line.render(style, 0));
    let mut rows: Vec<_> =
        bare.map(|row| room.take(Room::of(&row)).then_some(row)).collect::<Option<_>>()?;
    let first_turn = |(index, line): (usize, &Line<'_>)| Reverse((0, !line.is_main, index, 0));
    let mut turns: BinaryHeap<_> = lines.iter().enumerate().map(first_turn).collect();
    while let Some(Reverse((had, is_side, index, shown))) = turns.pop() {
        let line = &lines[index];
        let Some(name) = line.names.get(shown) else { continue };
        let longer = line.render(style, shown + 1);
        if room.take(Room::of(&longer).less(Room::of(&rows[index]))) {
            rows[index] = longer;
            let had = had + (name.len() + ", ".len()) * if is_side { 2 } else { 1 };
            if had < LARGEST_SHARE {
                turns.push(Reverse((had, is_side, index, shown + 1)));
            }
        }
    }
    Some(rows)
}

impl Line<'_> {
    fn render(&self, style: Style, shown: usize) -> Rendered {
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
