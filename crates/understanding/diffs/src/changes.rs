//! What a whole diff changes, in bounded memory, and the lines that say so.

use std::collections::BTreeMap;

use bounded_base::{Sort, counted, escape, line_range};
use bstr::ByteSlice;

use crate::file::{File, Status};
use crate::folders::{Leaf, Totals, fold, folder_length, shared_folders};
use crate::prose::Prose;

/// No page lists more files and commits than this, one by one.
const MOST_ENTRIES: usize = 5000;
/// Past each of these sizes, a new path is counted under its folder, its top folder, or the top.
const MOST_PATH_BYTES: [usize; 3] = [4 << 20, 6 << 20, 7 << 20];
const SUBJECT_BYTES: usize = 80;
/// A line that holds several files stops growing here.
const LINE_BYTES: usize = 1000;

enum Entry {
    Commit { title: String, line: u64 },
    File(File),
}

/// One path's sections, added up. It has the lines of the first.
struct Sum {
    file: File,
    sections: u64,
}

#[derive(Default)]
pub struct Changes {
    /// In the order of the diff, while there are no more than [`MOST_ENTRIES`].
    entries: Vec<Entry>,
    by_path: BTreeMap<Vec<u8>, Sum>,
    path_bytes: usize,
    totals: Totals,
    commits: u64,
    /// The path and the last line of the latest section, if it deleted a file.
    deleted: Option<(Vec<u8>, u64)>,
}

/// How much a listing may take.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub bytes: usize,
    pub lines: usize,
    /// The bytes that a line takes.
    pub cost: &'a dyn Fn(&str) -> usize,
}

impl Changes {
    pub fn add_prose(&mut self, prose: Prose<'_>, line: u64) {
        let clipped = |subject| escape::line(escape::clip(subject, SUBJECT_BYTES));
        match (prose, self.entries.last_mut()) {
            (Prose::Commit { id, subject }, _) => {
                self.commits += 1;
                let title =
                    format!("commit {} {}", escape::line(escape::clip(id, 10)), clipped(subject));
                self.push(|| Entry::Commit { title, line });
            }
            (Prose::Subject(subject), Some(Entry::Commit { title, .. })) => {
                *title += &clipped(subject)
            }
            _ => {}
        }
    }

    pub fn add_file(&mut self, file: &File) {
        // git shows a change of type as a deletion and an addition, but counts it as one file.
        let is_retyped = self.deleted.take().is_some_and(|(path, last_line)| {
            path == file.path && last_line + 1 == file.first_line && file.status == Status::Added
        });
        self.deleted =
            (file.status == Status::Deleted).then(|| (file.path.clone(), file.last_line));
        let files = u64::from(!is_retyped);
        self.totals.add(Totals { files, added: file.added, removed: file.removed });
        let join = |first: &mut File| {
            first.added += file.added;
            first.removed += file.removed;
            if is_retyped && first.last_line + 1 == file.first_line {
                (first.status, first.last_line) = (Status::Retyped, file.last_line);
            } else if file.status == Status::Added {
                first.status = Status::Added;
            }
        };
        match self.entries.last_mut() {
            Some(Entry::File(first)) if is_retyped => join(first),
            _ => self.push(|| Entry::File(file.clone())),
        }
        let path = &file.path[..];
        let folder = |slash: Option<usize>| &path[..slash.map_or(0, |slash| slash + 1)];
        let keys = [path, folder(path.rfind_byte(b'/')), folder(path.find_byte(b'/'))];
        let is_allowed = |(key, most): &(&[u8], usize)| {
            self.path_bytes < *most || self.by_path.contains_key(*key)
        };
        let key = keys.into_iter().zip(MOST_PATH_BYTES).find(is_allowed).map_or(&[][..], |it| it.0);
        if let Some(sum) = self.by_path.get_mut(key) {
            join(&mut sum.file);
            sum.sections += files;
        } else {
            self.path_bytes += size_of::<Sum>() + 4 * path.len();
            self.by_path.insert(key.to_vec(), Sum { file: file.clone(), sections: 1 });
        }
    }

    fn push(&mut self, entry: impl FnOnce() -> Entry) {
        if self.entries.len() <= MOST_ENTRIES {
            self.entries.push(entry());
        }
    }

    /// The first few thousand sections.
    pub fn listed(&self) -> impl Iterator<Item = &File> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::File(file) => Some(file),
            Entry::Commit { .. } => None,
        })
    }

    pub fn files(&self) -> u64 {
        self.totals.files
    }

    pub fn commits(&self) -> u64 {
        self.commits
    }

    /// Over several commits, a file counts each time that it changes.
    fn noun(&self) -> &'static str {
        if self.commits > 1 { "file change" } else { "file" }
    }

    /// The totals, as in `3 files +20 -4`.
    pub fn headline(&self) -> String {
        let totals = self.totals.spell(self.noun());
        if self.commits > 1 {
            format!("{}, {totals}", counted(self.commits, "commit"))
        } else {
            totals
        }
    }

    /// Lines that name every file, in the most readable form that fits, if any does.
    pub fn named(&self, room: Listing<'_>) -> Option<Vec<String>> {
        let fits = |lines: &Vec<String>| {
            lines.len() <= room.lines
                && lines.iter().map(|line| (room.cost)(line)).sum::<usize>() <= room.bytes
        };
        let in_order = self.entries.iter().map(|entry| match entry {
            Entry::Commit { title, line } => format!("{title}, line {line}"),
            Entry::File(file) => line(file, 1),
        });
        if self.entries.len() <= MOST_ENTRIES
            && let Some(lines) = Some(in_order.collect()).filter(fits)
        {
            return Some(lines);
        }
        if self.path_bytes >= MOST_PATH_BYTES[0] {
            return None;
        }
        let by_path = self.by_path.values().map(|sum| line(&sum.file, sum.sections)).collect();
        Some(by_path)
            .filter(fits)
            .or_else(|| Some(self.packed(|_| 0, in_full)).filter(fits))
            .or_else(|| Some(self.packed(folder_length, in_full)).filter(fits))
            .or_else(|| Some(self.packed(|_| self.shared_length(), in_full)).filter(fits))
            .or_else(|| Some(self.packed(folder_length, in_brief)).filter(fits))
            .or_else(|| Some(self.packed(|_| self.shared_length(), in_brief)).filter(fits))
    }

    /// The length of the folder that holds every file.
    fn shared_length(&self) -> usize {
        let mut paths = self.by_path.keys();
        let Some((first, last)) = paths.next().zip(paths.next_back()) else { return 0 };
        shared_folders(first, last).len()
    }

    /// Several files to a line. Those whose paths have the same start, of the length that `start`
    /// gives, have it said once.
    fn packed(&self, start: impl Fn(&[u8]) -> usize, describe: fn(&Sum) -> String) -> Vec<String> {
        let mut files: Vec<_> =
            self.by_path.iter().map(|(path, sum)| (path.split_at(start(path)), sum)).collect();
        files.order_by_key(|(path, _)| *path);
        let mut lines: Vec<String> = Vec::new();
        let mut open = None;
        for ((folder, name), sum) in files {
            let item = format!("{} {}", escape::line(name), describe(sum));
            match lines.last_mut() {
                Some(line) if open == Some(folder) && line.len() < LINE_BYTES => {
                    *line = format!("{line}; {item}");
                }
                _ if folder.is_empty() => lines.push(item),
                _ => lines.push(format!("in {}: {item}", escape::line(folder))),
            }
            open = Some(folder);
        }
        lines
    }

    /// Lines that add files up by folder.
    pub fn folded(&self, room: Listing<'_>) -> Vec<String> {
        let lines: Vec<_> =
            self.by_path.values().map(|sum| || line(&sum.file, sum.sections)).collect();
        let leaves =
            self.by_path.iter().zip(&lines).map(|((path, Sum { file, sections }), line)| {
                let totals = Totals { files: *sections, added: file.added, removed: file.removed };
                Leaf { path, totals, line }
            });
        fold(&leaves.collect::<Vec<_>>(), self.noun(), (room.bytes, room.lines), room.cost)
    }
}

fn line(file: &File, sections: u64) -> String {
    let lines = line_range(file.first_line, file.last_line);
    format!("{} {} {lines}{}", escape::line(&file.path), file.change(), more(sections))
}

fn more(sections: u64) -> String {
    if sections > 1 { format!(" and {} more", sections - 1) } else { String::new() }
}

fn in_full(Sum { file, sections }: &Sum) -> String {
    format!("{} {}-{}{}", file.change(), file.first_line, file.last_line, more(*sections))
}

/// Without its lines and its old name.
fn in_brief(Sum { file, .. }: &Sum) -> String {
    File { source: None, ..file.clone() }.change()
}
