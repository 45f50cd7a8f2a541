//! The lines that name a file, up to its first hunk.

use bstr::ByteSlice;

use crate::file::{File, Status};

/// No real header has as many lines.
const MOST_LINES: u64 = 24;
const NO_FILE: &[u8] = b"/dev/null";

#[derive(Debug, Default)]
pub(crate) struct Header {
    /// The lines as they were read, each with a newline.
    pub lines: Vec<u8>,
    file: File,
    /// It names a file even if no hunk follows. A line that starts with `---` may be anything.
    pub is_certain: bool,
    /// git's own, where more lines may describe the file.
    is_git: bool,
    has_old_name: bool,
    has_new_name: bool,
    /// Nothing more belongs to it.
    is_closed: bool,
    /// What follows is the data of a binary patch.
    pub has_data: bool,
}

impl Header {
    /// The header that `line` may start.
    pub fn start(line: &[u8], number: u64) -> Option<Self> {
        let file = File { first_line: number, last_line: number, ..File::default() };
        let mut header = Self { file, is_certain: true, ..Self::default() };
        let after = |prefix: &str| line.strip_prefix(prefix.as_bytes());
        let file = &mut header.file;
        if let Some(names) = after("diff --git ") {
            (file.spelled, header.is_git) = (split_names(names, " "), true);
        } else if let Some(name) = after("diff --cc ").or(after("diff --combined ")) {
            (file.path, header.is_git) = (unquoted(name), true);
        } else if after("diff ").or(after("Index: ")).or(after("--- ")).is_some() {
            header.is_certain = false;
            header.read_name(line);
        } else {
            header.is_closed = true;
            read_one_liner(file, line)?;
        }
        Some(header)
    }

    /// Takes `line` if it continues the header.
    pub fn take(&mut self, line: &[u8]) -> bool {
        let is_open = !self.is_closed && self.file.last_line - self.file.first_line < MOST_LINES;
        let taken = is_open && (self.read_name(line) || self.read_detail(line));
        self.file.last_line += u64::from(taken);
        taken
    }

    /// Whether a hunk may follow.
    pub fn has_names(&self) -> bool {
        self.has_new_name
    }

    pub fn first_line(&self) -> u64 {
        self.file.first_line
    }

    fn read_name(&mut self, line: &[u8]) -> bool {
        let (side, rest) = match line {
            // A merge may name the file of each parent.
            [b'-', b'-', b'-', b' ', rest @ ..] if !self.has_old_name || self.is_git => (0, rest),
            [b'+', b'+', b'+', b' ', rest @ ..] if self.has_old_name => (1, rest),
            _ => return false,
        };
        let (name, date) = rest.split_once_str("\t").unwrap_or((rest, b""));
        // `diff -N` dates a missing file to the start of 1970, in the local zone.
        let is_epoch = date.starts_with(b"1970-01-01") || date.starts_with(b"1969-12-31");
        if name == NO_FILE || is_epoch || date == b"(nonexistent)" {
            self.file.status = match self.file.status {
                // Both files are that old, as in some reproducible builds.
                Status::Added if side == 1 => Status::Modified,
                _ => [Status::Added, Status::Deleted][side],
            };
        }
        if name != NO_FILE {
            self.file.spelled[side] = unquoted(name);
        }
        (self.has_old_name, self.has_new_name, self.is_closed) = (true, side == 1, side == 1);
        true
    }

    fn read_detail(&mut self, line: &[u8]) -> bool {
        const IGNORED: [&str; 6] = [
            "index ",
            "old mode ",
            "mode ",
            "similarity index ",
            "dissimilarity index ",
            "remerge ",
        ];
        let after = |prefix: &str| line.strip_prefix(prefix.as_bytes());
        let file = &mut self.file;
        if self.has_old_name {
            return false;
        } else if !self.is_git {
            // Subversion and quilt rule off their `Index:` line.
            return line.starts_with(b"=====");
        } else if let Some(name) = after("rename from ") {
            (file.status, file.source) = (Status::Renamed, Some(unquoted(name)));
        } else if let Some(name) = after("copy from ") {
            (file.status, file.source) = (Status::Copied, Some(unquoted(name)));
        } else if let Some(name) = after("rename to ").or(after("copy to ")) {
            file.path = unquoted(name);
        } else if after("new file mode ").is_some() {
            file.status = Status::Added;
        } else if after("deleted file mode ").is_some() {
            file.status = Status::Deleted;
        } else if let Some(mode) = after("new mode ") {
            file.new_mode = Some(bounded_base::escape::name(mode));
        } else if after("Binary files ").or(after("GIT binary patch")).is_some() {
            (file.binary, self.is_closed, self.has_data) = (true, true, line[0] == b'G');
        } else {
            return IGNORED.iter().any(|start| after(start).is_some());
        }
        true
    }

    /// The file, with the path that its names come to.
    pub fn file(&mut self) -> File {
        let mut file = std::mem::take(&mut self.file);
        if file.path.is_empty() {
            let [old, new] = file.spelled.each_ref().map(Vec::as_slice);
            let name = if new.is_empty() { old } else { new };
            let unprefixed = name.strip_prefix(b"b/").or(name.strip_prefix(b"a/"));
            file.path = common_path(old, new).or(unprefixed).unwrap_or(name).to_vec();
        }
        file
    }
}

/// The lines that stand for a whole file, such as `Only in src: a.c`.
fn read_one_liner(file: &mut File, line: &[u8]) -> Option<()> {
    let after = |prefix: &str| line.strip_prefix(prefix.as_bytes());
    if let Some(names) = after("Binary files ") {
        (file.spelled, file.binary) = (split_names(names.strip_suffix(b" differ")?, " and "), true);
    } else if let Some(names) = after("Symbolic links ") {
        file.spelled = split_names(names.strip_suffix(b" differ")?, " and ");
    } else if let Some(sides) = after("File ") {
        let (old, new) = sides.split_once_str(" while file ")?;
        let name = |side: &[u8]| Some(unquoted(side.rsplit_once_str(" is a ")?.0));
        (file.spelled, file.status) = ([name(old)?, name(new)?], Status::Retyped);
    } else if let Some(place) = after("Only in ") {
        let (folder, name) = place.split_once_str(": ")?;
        file.path = [folder.strip_suffix(b"/").unwrap_or(folder), b"/", name].concat();
        // The changed files beside it go by their paths below the folders that were compared.
        file.spelled[1] = below_top(&file.path).unwrap_or_default().to_vec();
        file.status = Status::OneSided;
    } else if let Some(name) = after("* Unmerged path ") {
        (file.path, file.status) = (unquoted(name), Status::Unmerged);
    } else {
        let (name, rest) = after("Submodule ")?.split_once_str(" ")?;
        file.path =
            (rest.contains_str("..") || rest.starts_with(b"contains ")).then(|| name.into())?;
    }
    Some(())
}

fn below_top(name: &[u8]) -> Option<&[u8]> {
    Some(name.split_once_str("/")?.1)
}

/// The path that both names have, after their first folders if those differ.
fn common_path<'a>(old: &'a [u8], new: &'a [u8]) -> Option<&'a [u8]> {
    if old == new { Some(new) } else { below_top(new).filter(|&path| Some(path) == below_top(old)) }
}

/// Names may hold the separator too, so the split that gives one path twice is preferred.
fn split_names(names: &[u8], separator: &str) -> [Vec<u8>; 2] {
    // The limit keeps a line that is full of separators from taking quadratic time.
    let splits = || {
        let halves = |at| [&names[..at], &names[at + separator.len()..]].map(unquoted);
        names.find_iter(separator).take(64).map(halves)
    };
    (splits().find(|[old, new]| common_path(old, new).is_some()))
        .or_else(|| splits().find(|[_, new]| new.starts_with(b"b/")))
        .or_else(|| splits().next())
        .unwrap_or_else(|| [Vec::new(), names.to_vec()])
}

/// Undoes the quoting of C, which git and GNU diff use for odd names.
fn unquoted(name: &[u8]) -> Vec<u8> {
    let [b'"', quoted @ .., b'"'] = name else { return name.to_vec() };
    let (mut rest, mut plain) = (quoted, Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] => return plain,
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', letter, ..] => {
                (b"abtnvfr".find_byte(letter).map_or(letter, |at| 7 + at as u8), 2)
            }
            [byte, ..] => (byte, 1),
        };
        plain.push(byte);
        rest = &rest[length..];
    }
}
