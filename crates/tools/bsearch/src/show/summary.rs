//! What the first page says of a result that is too large: totals, definitions, and where the rest is.

use std::cmp::Reverse;

use bounded_base::{counted, escape};
use bounded_walk::Walker;

use crate::job::{Hits, MOST_DEFINITIONS, Source};

/// Only the heaviest paths are remembered, so memory does not grow with the matches.
const MOST_KEPT: usize = 300;
const MOST_FOLDERS_SHOWN: usize = 10;
const MOST_FILES_SHOWN: usize = 4;

#[derive(Debug)]
struct Definition {
    rank: u32,
    path: Vec<u8>,
    line: u64,
    text: Vec<u8>,
}

/// Paths with their counts of matching lines.
#[derive(Debug, Default)]
struct Heaviest {
    paths: Vec<(Vec<u8>, u64)>,
    /// A path needs more than this to be worth keeping.
    least: u64,
}

impl Heaviest {
    fn add(&mut self, path: &[u8], count: u64) {
        if count > self.least {
            self.paths.push((path.to_vec(), count));
        }
        if self.paths.len() > 2 * MOST_KEPT {
            self.sort();
            self.paths.truncate(MOST_KEPT);
            self.least = self.paths[MOST_KEPT - 1].1;
        }
    }

    fn sort(&mut self) {
        self.paths.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    }
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    lines: u64,
    file_count: u64,
    definitions: Vec<Definition>,
    files: Heaviest,
    folders: Heaviest,
    /// Files come in path order, so only the folders of the last one are still being counted.
    last_path: Vec<u8>,
    open_folders: Vec<(usize, u64)>,
    last_line: u64,
}

impl Summary {
    /// A block that starts after `newlines` lines of its file.
    pub fn block(&mut self, source: &Source, newlines: u64, hits: &Hits, name: Option<&[u8]>) {
        if hits.selected > 0 {
            self.last_line = newlines + hits.last_selected + 1;
        }
        for found in &hits.definitions {
            let rank = bounded_outline::definition_rank(
                &source.path,
                name.unwrap_or_default(),
                found.strength,
            );
            let at = self.definitions.partition_point(|known| known.rank <= rank);
            let (path, text) = (source.path.clone(), found.text.clone());
            self.definitions
                .insert(at, Definition { rank, path, line: newlines + found.index + 1, text });
            self.definitions.truncate(MOST_DEFINITIONS);
        }
    }

    pub fn file(&mut self, source: &Source, lines: u64, walker: &Walker) {
        if lines == 0 {
            return;
        }
        self.lines += lines;
        self.file_count += 1;
        self.files.add(&source.path, lines);
        let shared = self.last_path.iter().zip(&source.path).take_while(|(a, b)| a == b).count();
        self.close_folders(shared);
        self.last_path.clone_from(&source.path);
        // Files that were named one by one have no folder that could be searched instead.
        let root = &walker.roots[source.root];
        let ends = memchr::memchr_iter(b'/', &source.path).map(|at| at + 1);
        let root_end = if root.is_folder { root.prefix().len() } else { usize::MAX };
        self.open_folders
            .extend(ends.filter(|&end| end > shared && end >= root_end).map(|end| (end, 0)));
        self.open_folders.iter_mut().for_each(|(_, count)| *count += lines);
    }

    /// The search stops early, perhaps in a file that has had matches. Its last match is unknown.
    pub fn cut_short(&mut self, in_matching_file: bool) {
        self.file_count += u64::from(in_matching_file);
        self.last_line = 0;
    }

    fn close_folders(&mut self, keep: usize) {
        while let Some((end, count)) = self.open_folders.pop_if(|(end, _)| *end > keep) {
            self.folders.add(&self.last_path[..end], count);
        }
    }

    /// Folders that do not overlap, heaviest first. One that holds most matches says little, and
    /// gives way to its subfolders.
    fn places(&self) -> Vec<&(Vec<u8>, u64)> {
        let all = &self.folders.paths;
        let inside =
            |inner: &[u8], outer: &[u8]| inner.len() > outer.len() && inner.starts_with(outer);
        let gives_way = |(path, count): &(Vec<u8>, u64)| {
            *count == self.lines
                || (3 * count > 2 * self.lines && all.iter().any(|other| inside(&other.0, path)))
        };
        let standing: Vec<_> = all.iter().filter(|folder| !gives_way(folder)).collect();
        let outermost =
            |folder: &&(Vec<u8>, u64)| !standing.iter().any(|other| inside(&folder.0, &other.0));
        standing.iter().copied().filter(outermost).take(MOST_FOLDERS_SHOWN).collect()
    }

    /// Writes the summary into `lines`, and returns paths that hold a part of the matches.
    pub fn finish(&mut self, total: &str, lines: &mut bounded_page::Summary) -> Vec<Vec<u8>> {
        self.close_folders(0);
        self.folders.sort();
        self.files.sort();
        let places = self.places();
        let files: Vec<_> = self.files.paths.iter().take(MOST_FILES_SHOWN).collect();
        lines.line(format!("{total} in {}", counted(self.file_count, "file")));
        let definitions = self.definitions.iter().map(|found| {
            format!("{}:{}:{}", escape::name(&found.path), found.line, escape::line(&found.text))
        });
        lines.section("likely definitions (a guess):", definitions);
        let item = |(path, count): &&(Vec<u8>, u64)| format!("{} {count}", escape::name(path));
        lines.list("most in folders", places.iter().map(item));
        if self.file_count > 1 {
            lines.list("most in files", files.iter().map(item));
        } else if self.last_line > 1 {
            lines.line(format!("the last match is on line {}", self.last_line));
        }

        let defining = self.definitions.first().map(|found| &found.path);
        let heaviest =
            files.first().into_iter().chain(places.first()).max_by_key(|(_, count)| count);
        let heaviest = heaviest.map(|(path, _)| path);
        let mut narrower: Vec<_> = defining.into_iter().chain(heaviest).cloned().collect();
        narrower.dedup();
        if self.file_count > 1 { narrower } else { Vec::new() }
    }

    pub fn file_count(&self) -> u64 {
        self.file_count
    }
}
