//! `-p` and `-W`: the definitions that hold a file's matches.

use std::collections::BTreeSet;
use std::ops::Range;

use bounded_base::escape;
use bounded_outline::{Holder, Holders, LARGEST_SOURCE};
use bounded_page::Room;
use bytes::Bytes;

use crate::job::{Contents, Reading, Scanner, Source, Wanted};
use crate::large;
use crate::query::{Enclosing, Query};

self_cell::self_cell!(
    struct Outlined {
        owner: Bytes,
        #[covariant]
        dependent: Holders,
    }
);

/// One file's definitions. Lines are known by their index, which counts from 0.
pub(crate) struct Outline {
    outlined: Outlined,
    /// With `-W`: the lines of the definitions that are shown whole, in order and without overlap.
    whole: Vec<Range<u64>>,
    /// The headers of the definitions that hold a match, and of those that are too long for a page.
    headers: BTreeSet<u64>,
    oversize: BTreeSet<u64>,
}

impl Outline {
    pub fn text(&self) -> Bytes {
        self.outlined.borrow_owner().clone()
    }

    pub fn holder(&self, index: u64) -> Option<Holder> {
        self.outlined.borrow_dependent().holder(index + 1)
    }

    pub fn whole_around(&self, index: u64) -> Option<Range<u64>> {
        let after = self.whole.partition_point(|lines| lines.end <= index);
        self.whole.get(after).filter(|lines| lines.contains(&index)).cloned()
    }

    pub fn heads_a_match(&self, index: u64) -> bool {
        self.headers.contains(&index)
    }

    pub fn is_oversize(&self, holder: &Holder) -> bool {
        self.oversize.contains(&(holder.header_line - 1))
    }
}

/// A definition that is too long to show whole.
pub(crate) struct Oversize {
    pub path: Vec<u8>,
    pub first_line: u64,
    pub last_line: u64,
    /// How many of the page's matches come before its own.
    pub row: u64,
}

/// Outlines the files that have a row on the page, and remembers what is to be said of that.
pub(crate) struct Outliner {
    pub query: Query,
    pub scanner: Scanner,
    /// Half the page, where a longer definition can be read by another command.
    pub limit: Option<Room>,
    /// The whole result is known not to fit, so such definitions are cut down.
    pub abridges: bool,
    pub oversize: Vec<Oversize>,
    /// The first file whose language is unknown, and the first that could not be outlined.
    pub notes: [Option<String>; 2],
}

impl Outliner {
    /// `row_cost` tells what a row of a definition takes, beside its text.
    pub fn outline(
        &mut self,
        source: &Source,
        row_cost: impl Fn(&Holder) -> usize,
    ) -> Option<Outline> {
        let text = match &source.contents {
            Contents::Held(text) => Some(text.clone()),
            Contents::InFile(region) if region.len <= LARGEST_SOURCE as u64 => {
                large::load(region).ok()
            }
            _ => None,
        };
        // The language of `a.py.gz` is that of `a.py`.
        let dot = memchr::memrchr(b'.', &source.path);
        let path = match (source.decoded.compression, dot) {
            (Some(_), Some(dot)) => &source.path[..dot],
            _ => &source.path,
        };
        let outline = |text| Outlined::try_new(text, |text| Holders::of_file(path, text).ok_or(()));
        let name = || escape::name(&source.path);
        let Some(Ok(outlined)) = text.map(outline) else {
            self.notes[1].get_or_insert_with(|| {
                format!("{} is too large to outline, so its matches have no definition", name())
            });
            return None;
        };
        if outlined.borrow_dependent().is_by_indentation() {
            self.notes[0].get_or_insert_with(|| {
                format!(
                    "definitions go by indentation where the language is unknown, as in {}",
                    name()
                )
            });
        }
        let mut outline = Outline {
            outlined,
            whole: Vec::new(),
            headers: BTreeSet::new(),
            oversize: BTreeSet::new(),
        };
        // Context may run into the next definition before its match is known.
        if self.query.context.is_some() {
            self.look_ahead(&mut outline, row_cost);
        }
        Some(outline)
    }

    /// With `-W`, a match late in a class shows it from its start, so all matches must be known
    /// before the first row. That takes a second search of this one file.
    fn look_ahead(&self, outline: &mut Outline, row_cost: impl Fn(&Holder) -> usize) {
        let mut reading = Reading { text: outline.text(), at: 0, spans: Default::default() };
        let mut wanted = Wanted {
            rows: u64::MAX,
            most: self.query.most_lines,
            among_others: true,
            ..Wanted::default()
        };
        let mut lines_before = 0;
        while reading.at < reading.text.len() && wanted.most > 0 {
            let hits = self.scanner.scan_next(&mut reading, wanted);
            for line in &hits.lines {
                let Some(holder) = outline.holder(lines_before + line.index) else { continue };
                if !outline.headers.insert(holder.header_line - 1)
                    || self.query.enclosing != Some(Enclosing::Whole)
                {
                    continue;
                }
                let is_oversize = self
                    .limit
                    .is_some_and(|room| !fits(&reading.text, &holder, row_cost(&holder), room));
                if is_oversize {
                    outline.oversize.insert(holder.header_line - 1);
                }
                if !(is_oversize && self.abridges) {
                    let mut lines = holder.first_line - 1..holder.last_line;
                    while let Some(other) = outline.whole.pop_if(|other| other.end > lines.start) {
                        lines = lines.start.min(other.start)..lines.end.max(other.end);
                    }
                    outline.whole.push(lines);
                }
            }
            wanted.most = if hits.failure.is_some() { 0 } else { wanted.most - hits.selected };
            lines_before += hits.newlines;
        }
    }
}

fn fits(text: &[u8], holder: &Holder, row_cost: usize, mut room: Room) -> bool {
    let lines = text[holder.first_start..].split(|&byte| byte == b'\n');
    let count = holder.last_line + 1 - holder.first_line;
    lines
        .take(count as usize)
        .all(|line| room.take(Room { bytes: row_cost + line.len(), lines: 1 }))
}
