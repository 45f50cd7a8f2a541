//! What a diff says about one file.

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Modified,
    Added,
    Deleted,
    Renamed,
    Copied,
    /// A file became a link, or the like.
    Retyped,
    Unmerged,
    /// `diff -r` found it on one side only, and does not say which side that is.
    OneSided,
}

impl Status {
    /// As in `git diff --name-status`.
    fn mark(self) -> &'static str {
        ["M", "A", "D", "R", "C", "T", "U", "only"][self as usize]
    }
}

/// One file's section of a diff.
#[derive(Clone, Debug, Default)]
pub struct File {
    /// Unquoted, and without a prefix such as `b/`.
    pub path: Vec<u8>,
    /// Where a renamed or copied file came from.
    pub source: Option<Vec<u8>>,
    /// The old and the new name as the header spells them.
    pub spelled: [Vec<u8>; 2],
    pub status: Status,
    pub new_mode: Option<String>,
    pub binary: bool,
    pub added: u64,
    pub removed: u64,
    /// Its lines in the diff.
    pub first_line: u64,
    pub last_line: u64,
    /// The first line at which a hunk broke off, if one did.
    pub broken_at: Option<u64>,
}

impl File {
    /// Every name by which a user may ask for it.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        let names = [&self.path].into_iter().chain(&self.source).chain(&self.spelled);
        names.map(Vec::as_slice).filter(|name| !name.is_empty() && *name != b"/dev/null")
    }

    /// Its status and counts, as in `M +3 -1` or `R from old.rs +0 -0`.
    pub fn change(&self) -> String {
        let mut text = self.status.mark().to_owned();
        if let Some(source) = &self.source {
            text = format!("{text} from {}", bounded_base::escape::line(source));
        }
        if let Some(mode) = &self.new_mode {
            text = format!("{text} mode {mode}");
        }
        match self.status {
            Status::OneSided => text + " on one side",
            _ if self.binary => text + " binary",
            _ => format!("{text} +{} -{}", self.added, self.removed),
        }
    }

    /// Whether its name says that a program wrote it, so that few would read its changes.
    pub fn is_generated(&self) -> bool {
        const NAMES: &str = "go.sum go.work.sum npm-shrinkwrap.json package.resolved";
        const ENDINGS: &str = ".lock .lockb .lockfile -lock.json .lock.json -lock.yaml .lock.hcl \
            .min.js .min.css .js.map .css.map .bundle.js .snap .pb.go .pb.cc .pb.h _pb2.py \
            _pb2_grpc.py .g.dart .designer.cs .gen.go .gen.ts .pbxproj";
        const FOLDERS: &str = "node_modules vendor dist __snapshots__";
        let path = self.path.to_ascii_lowercase();
        let is_among = |list: &str, part: &[u8]| list.split(' ').any(|it| it.as_bytes() == part);
        let (folders, name) = path.rsplit_once_str("/").unwrap_or((b"", &path));
        is_among(NAMES, name)
            || ENDINGS.split(' ').any(|ending| name.ends_with_str(ending))
            || folders.split_str("/").any(|folder| is_among(FOLDERS, folder))
            || path.split(|byte| b"/._-".contains(byte)).any(|word| word == b"generated")
    }

    /// What to tell the user if a hunk broke off.
    pub fn damage(&self) -> Option<String> {
        let (line, path) = (self.broken_at?, bounded_base::escape::name(&self.path));
        Some(format!(
            "a hunk of {path} breaks off before line {line}, so the diff is cut short, edited or not \
             by lines, and its counts are too low"
        ))
    }
}
