//! bls's command line, and which entries it asks for.

use std::ffi::OsString;
use std::path::PathBuf;

use bounded_cli::{Common, Paging};
use bounded_walk::{Entry, FileKind, Scope};
use clap::{Parser, ValueEnum};

const EXAMPLES: &str = "\
List a tree like ls -R, within a cap: whole when it fits, a map when it does not.

Examples:
  bls                         what is here, and where the weight is
  bls src --depth 1 -l
  bls --glob '*_test.go'
  bls src -name '*.rs' -not -path '*/gen/*' -maxdepth 3
  bls -t --type f             the newest files first; -S for the largest
  bls --flat -0 --no-limit | xargs -0 wc -l";

#[derive(Parser, Debug)]
#[command(name = "bls", version, about = EXAMPLES, args_override_self = true)]
#[command(disable_help_flag = true, disable_version_flag = true)]
pub struct Bls {
    /// Folders and files [default: .]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Fail with exit 3, 4 or 5 unless PATH is in scope
    #[arg(long, value_name = "PATH")]
    pub(crate) require: Vec<PathBuf>,
    /// Accepted for ls's sake, as are -A -R -F -1 -h; they change nothing
    #[arg(short = 'a', short_aliases = ['A', 'R', 'F', '1', 'h'])]
    all: bool,
    #[command(flatten)]
    pub(crate) common: Common,
    #[command(flatten)]
    pub(crate) paging: Paging,
}

// The flags that decide what the rows are. A cursor holds only for the same ones.
#[derive(clap::Args, Debug, Hash)]
pub(crate) struct Selection {
    /// One file path a line, for programs; notices go to stderr
    #[arg(long)]
    pub flat: bool,
    /// With --flat, end each path with a NUL
    #[arg(short = '0', long, requires = "flat")]
    pub null: bool,
    /// Only paths that match GLOB; !GLOB excludes
    #[arg(long, value_name = "GLOB")]
    pub glob: Vec<String>,
    /// Only files (f), folders (d) or links (l)
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    only: Vec<Only>,
    /// A test of find's, as in name=GLOB. Their own spellings work too: -name -iname -path -type
    /// -maxdepth -mindepth -size -mtime -mmin -newer -empty -prune -not ! -o ( )
    #[arg(long, value_name = "TEST")]
    pub find: Vec<OsString>,
    /// Only N levels; 1 is a folder's own entries
    #[arg(long, value_name = "N", alias = "max-depth")]
    pub depth: Option<usize>,
    /// Show mode, size and time
    #[arg(short = 'l', conflicts_with = "flat")]
    pub long: bool,
    /// Sort the whole tree by time, newest first
    #[arg(short = 't', overrides_with = "by_size")]
    by_time: bool,
    /// Sort the whole tree by size, largest first
    #[arg(short = 'S')]
    by_size: bool,
    /// List the paths themselves, not what is in them
    #[arg(short = 'd', long)]
    directory: bool,
    /// Follow links
    #[arg(short = 'L', long)]
    pub dereference: bool,
    /// Enter and list what ignore files exclude
    #[arg(long)]
    pub no_ignore: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
enum Only {
    #[value(alias = "file")]
    F,
    #[value(aliases = ["dir", "directory"])]
    D,
    #[value(aliases = ["link", "symlink"])]
    L,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Time,
    Size,
}

impl Selection {
    pub fn sort(&self) -> Option<Sort> {
        self.by_time.then_some(Sort::Time).or(self.by_size.then_some(Sort::Size))
    }

    pub fn roots_only(&self) -> bool {
        self.directory || self.depth == Some(0)
    }

    /// Whether each row has its whole path, rather than a name under its folder's heading.
    pub fn whole_paths(&self) -> bool {
        self.flat || self.sort().is_some() || self.folders_only() || self.roots_only()
    }

    pub fn folders_only(&self) -> bool {
        self.only == [Only::D]
    }

    pub fn wants(&self, kind: FileKind) -> bool {
        let only = match kind {
            FileKind::File => Only::F,
            FileKind::Folder => Only::D,
            FileKind::Link => Only::L,
            FileKind::Special => return self.only.is_empty() && !self.files_only(),
        };
        self.only.contains(&only)
            || (self.only.is_empty() && (only != Only::D || !self.files_only()))
    }

    /// Programs are given files and links, unless find's tests choose the entries.
    pub fn files_only(&self) -> bool {
        self.flat && self.find.is_empty()
    }

    /// Whether an entry that is not entered gets a row.
    #[inline]
    pub fn lists(&self, entry: &Entry) -> bool {
        let in_view = match entry.scope {
            Scope::In => true,
            Scope::Ignored(_) | Scope::Worktree | Scope::Loop => !self.flat,
            Scope::Entered | Scope::Filtered | Scope::LinkedFolder | Scope::VersionControl => false,
        };
        in_view && entry.selected && self.wants(entry.kind)
    }
}
