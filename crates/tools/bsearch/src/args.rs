//! bsearch's command line, and the validated query that it becomes.

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bounded_base::{Deadline, Error, Result, cause};
use bounded_cli::{Common, Paging};
use bounded_page::Command;
use bounded_pattern::{Dialect, Options};
use bounded_walk::{Filter, NameRule};
use clap::{ArgAction, Parser};

use crate::habits::Habits;
use crate::query::{Binary, Context, Enclosing, Mode, Query};
use crate::show::Labels;

const EXAMPLES: &str = "\
Search files like grep -rn, within a cap: exact when it fits, loud when cut.

Examples:
  bsearch -w kmalloc              the tree below here; likely definitions come first
  bsearch 'open(' src -t py       pasted code is plain text
  bsearch 'warn\\|error' -C2 a.log  grep's a\\|b and ripgrep's a|b both work
  bsearch -pw parse               with the function that holds each match
  bsearch -lZ --no-limit TODO | xargs -0 wc -l
  make 2>&1 | bsearch -i error";

#[derive(Parser, Debug)]
#[command(name = "bsearch", version, about = EXAMPLES, args_override_self = true)]
#[command(disable_help_flag = true, disable_version_flag = true)]
#[command(override_usage = "bsearch [OPTIONS] PATTERN [PATH]...")]
pub struct Bsearch {
    /// The pattern, unless -e or -f gives it; then files and folders, or - for stdin
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub(crate) operands: Vec<OsString>,
    /// A pattern; may be repeated
    #[arg(short = 'e', long, value_name = "PATTERN")]
    regexp: Vec<OsString>,
    /// Read patterns from FILE, one a line
    #[arg(short = 'f', long, value_name = "FILE")]
    file: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Say nothing of missing or unreadable files
    #[arg(short = 's', long)]
    pub(crate) no_messages: bool,
    /// Fail with exit 3, 4 or 5 unless PATH is in scope
    #[arg(long, value_name = "PATH")]
    pub(crate) require: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) habits: Habits,
    #[command(flatten)]
    pub(crate) common: Common,
    #[command(flatten)]
    pub(crate) paging: Paging,
}

// The flags that decide what the rows are. A cursor holds only for the same ones.
#[derive(clap::Args, Debug, Hash)]
pub(crate) struct Selection {
    /// Extended regex: ( ) | + ? { are operators
    #[arg(short = 'E', long, overrides_with_all = DIALECTS)]
    extended_regexp: bool,
    /// Basic regex: they are operators after a backslash
    #[arg(short = 'G', long, overrides_with_all = DIALECTS)]
    basic_regexp: bool,
    /// Plain text
    #[arg(short = 'F', long, overrides_with_all = DIALECTS)]
    fixed_strings: bool,
    /// Perl regex
    #[arg(short = 'P', long, alias = "pcre2", overrides_with_all = DIALECTS)]
    perl_regexp: bool,
    /// Let a match span lines
    #[arg(short = 'U', long)]
    multiline: bool,
    /// With -U, let . match a newline
    #[arg(long)]
    multiline_dotall: bool,
    /// Ignore letter case
    #[arg(short = 'i', long)]
    ignore_case: bool,
    #[arg(long, alias = "no-ignore-case", overrides_with_all = ["ignore_case", "smart_case"], hide = true)]
    case_sensitive: bool,
    /// Ignore letter case unless the pattern has a capital
    #[arg(short = 'S', long)]
    smart_case: bool,
    /// Select the lines that do not match
    #[arg(short = 'v', long)]
    pub invert_match: bool,
    /// Match whole words
    #[arg(short = 'w', long)]
    word_regexp: bool,
    /// Match whole lines
    #[arg(short = 'x', long)]
    line_regexp: bool,
    /// Print each file's count of selected lines
    #[arg(short = 'c', long)]
    count: bool,
    /// Print each file's count of matches
    #[arg(long, conflicts_with = "max_count")]
    count_matches: bool,
    /// Print the names of files with a selected line
    #[arg(short = 'l', long, overrides_with = "files_without_match")]
    files_with_matches: bool,
    /// Print the names of files with none
    #[arg(short = 'L', long)]
    files_without_match: bool,
    /// Take no pattern, and print the names of the files in scope
    #[arg(long)]
    files: bool,
    /// Print only the matching parts
    #[arg(short = 'o', long)]
    only_matching: bool,
    /// Print nothing; exit 0 at the first match
    #[arg(short = 'q', long, alias = "silent")]
    quiet: bool,
    /// Stop a file after N selected lines
    #[arg(short = 'm', long, value_name = "N")]
    max_count: Option<i64>,
    /// Show N lines after each match
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<u32>,
    /// Show N lines before each match
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<u32>,
    /// Show N lines on both sides; also -NUM
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<u32>,
    /// Show the first line of the definition that holds each match
    #[arg(short = 'p', long)]
    show_function: bool,
    /// Show the whole definition that holds each match
    #[arg(short = 'W', long)]
    function_context: bool,
    /// Show the column of a line's first match
    #[arg(long)]
    column: bool,
    /// Print a row for each match, with its path, line and column
    #[arg(long)]
    vimgrep: bool,
    /// Show line numbers: the default, except for stdin and -o
    #[arg(short = 'n', long, overrides_with = "no_line_number")]
    line_number: bool,
    /// Show no line numbers
    #[arg(short = 'N', long)]
    no_line_number: bool,
    /// Show the file's name, also for a single file
    #[arg(short = 'H', long, overrides_with = "no_filename")]
    with_filename: bool,
    /// Show no file names
    #[arg(short = 'h', long)]
    no_filename: bool,
    /// End each file name with a NUL
    #[arg(short = 'Z', long)]
    null: bool,
    /// Escape nothing; notices go to stderr
    #[arg(long)]
    raw: bool,
    /// Search binary files as text
    #[arg(short = 'a', long, overrides_with = "skip_binary")]
    text: bool,
    /// Skip binary files even if named
    #[arg(short = 'I')]
    skip_binary: bool,
    #[arg(long, hide = true, value_parser = ["binary", "text", "without-match"])]
    binary_files: Option<String>,
    /// Search gzip, zstd, xz and bzip2 files in folders too
    #[arg(short = 'z', long)]
    pub search_zip: bool,
    /// With no path, search . and never stdin
    #[arg(short = 'r', long)]
    recursive: bool,
    /// The same, and follow links
    #[arg(short = 'R', long, alias = "follow")]
    pub dereference_recursive: bool,
    /// Search ignored files too
    #[arg(short = 'u', long, aliases = ["unrestricted", "no-ignore-vcs"], action = ArgAction::Count)]
    pub no_ignore: u8,
    /// Only paths that match GLOB; !GLOB excludes
    #[arg(short = 'g', long, value_name = "GLOB")]
    glob: Vec<String>,
    /// The same, in any letter case
    #[arg(long, value_name = "GLOB")]
    iglob: Vec<String>,
    /// Only files of a type, such as py, rust or c
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    types: Vec<String>,
    /// Skip files of a type
    #[arg(short = 'T', long, value_name = "TYPE")]
    type_not: Vec<String>,
    /// Look at most N levels deep
    #[arg(short = 'd', long, alias = "maxdepth", value_name = "N")]
    pub max_depth: Option<usize>,
    /// Only files whose name matches GLOB
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Skip files whose name matches GLOB
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Skip folders whose name matches GLOB
    #[arg(long, value_name = "GLOB")]
    exclude_dir: Vec<String>,
    /// Read terminal output: no colour codes, redrawn lines in their last state
    #[arg(long)]
    pub plain: bool,
    /// Decode input from NAME, such as latin1 or utf-16le
    #[arg(long, value_name = "NAME", value_parser = bounded_input::encoding)]
    pub encoding: Option<bounded_input::Encoding>,
}

const DIALECTS: [&str; 4] = ["extended_regexp", "basic_regexp", "fixed_strings", "perl_regexp"];

pub(crate) struct Patterns {
    pub all: Vec<Vec<u8>>,
    /// How many operands they used up.
    pub taken: usize,
    /// Where those of `-f` start, if one of its files is a pipe that no later command can read.
    pub piped_from: Option<usize>,
}

impl Bsearch {
    pub(crate) fn patterns(&self) -> Result<Patterns> {
        let (Self { regexp, file, .. }, Selection { files, multiline, .. }) =
            (self, &self.selection);
        let taken = usize::from(regexp.is_empty() && file.is_empty() && !files);
        let typed = self
            .operands
            .get(..taken)
            .ok_or_else(|| Error::new("no pattern; use bsearch PATTERN [PATH]..."))?;
        let lines = typed
            .iter()
            .chain(regexp)
            .flat_map(|text| text.as_bytes().split(|&byte| byte == b'\n' && !multiline));
        let mut patterns: Vec<_> = lines.map(<[u8]>::to_vec).collect();
        let typed = patterns.len();
        for path in file {
            let text = read_patterns(path)?;
            let lines = text
                .split_inclusive(|&byte| byte == b'\n')
                .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
            patterns.extend(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line).to_vec()));
        }
        let read_once = file.iter().any(|path| bounded_input::is_piped(path));
        Ok(Patterns { all: patterns, taken, piped_from: read_once.then_some(typed) })
    }

    pub(crate) fn never_stdin(&self) -> bool {
        let Selection { recursive, dereference_recursive, files, .. } = self.selection;
        recursive
            || dereference_recursive
            || files
            || self.file.iter().any(|path| bounded_input::is_stdin(path))
    }
}

fn read_patterns(path: &Path) -> Result<Vec<u8>> {
    const MOST_BYTES: u64 = 16 << 20;
    let name = path.as_os_str().as_bytes();
    let handle = bounded_input::open(path, Deadline::default())?;
    let mut text = Vec::new();
    let read = bounded_input::Decoding::default().apply(handle).and_then(|input| {
        bounded_input::Text::new(input.body, Deadline::default())
            .take(MOST_BYTES + 1)
            .read_to_end(&mut text)
    });
    match read.map_err(|error| Error::about(name, cause(&error)))? as u64 {
        0..=MOST_BYTES => Ok(text),
        _ => Err(Error::about(name, "holds more than 16 MiB of patterns; split it")),
    }
}

impl Selection {
    pub fn mode(&self) -> Mode {
        let modes = [
            (self.files, Mode::Files),
            (self.quiet, Mode::Quiet),
            (self.files_with_matches, Mode::FilesWith),
            (self.files_without_match, Mode::FilesWithout),
            (self.count || self.count_matches, Mode::Counts),
            (self.only_matching || (self.vimgrep && !self.invert_match), Mode::Parts),
        ];
        modes.into_iter().find(|(asked, _)| *asked).map_or(Mode::Lines, |(_, mode)| mode)
    }

    pub fn is_data(&self) -> bool {
        self.mode() != Mode::Lines || self.null || self.raw
    }

    pub fn options(&self) -> Options {
        let dialects = [
            (self.extended_regexp, Dialect::Extended),
            (self.basic_regexp, Dialect::Basic),
            (self.fixed_strings, Dialect::Fixed),
            (self.perl_regexp, Dialect::Perl),
        ];
        Options {
            dialect: dialects.into_iter().find(|(asked, _)| *asked).map(|(_, dialect)| dialect),
            ignore_case: self.ignore_case,
            smart_case: self.smart_case,
            word: self.word_regexp,
            whole_line: self.line_regexp,
            multiline: self.multiline,
            dot_all: self.multiline && self.multiline_dotall,
            longest: self.mode() == Mode::Parts,
            first_group: false,
        }
    }

    /// `spans_lines` says that a match of the pattern can hold a newline.
    pub fn query(&self, spans_lines: bool) -> Query {
        let mode = self.mode();
        let enclosing = match (self.function_context, self.show_function) {
            (false, false) => None,
            _ if !mode.shows_lines() => None,
            (true, _) if mode == Mode::Lines => Some(Enclosing::Whole),
            _ => Some(Enclosing::Header),
        };
        let [before, after] =
            [self.before_context, self.after_context].map(|side| side.or(self.context));
        let has_groups = before.or(after).is_some() || enclosing == Some(Enclosing::Whole);
        let context =
            Context { before: before.unwrap_or(0).into(), after: after.unwrap_or(0).into() };
        // As in grep, a negative count is no limit.
        let most = self.max_count.and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX);
        // As in ripgrep, -m and -c go by matches where those can span lines.
        let by_matches = spans_lines && !self.invert_match && most > 0;
        Query {
            mode,
            invert: self.invert_match,
            binary: match self.binary_files.as_deref() {
                named if named == Some("text") || self.text || self.no_ignore >= 3 => Binary::Text,
                named if named == Some("without-match") || self.skip_binary => Binary::Skip,
                _ => Binary::Named,
            },
            context: (mode.shows_lines() && has_groups).then_some(context),
            enclosing,
            most_lines: if by_matches { u64::MAX } else { most },
            most_matches: if by_matches { most } else { u64::MAX },
            counts_matches: mode == Mode::Counts
                && (by_matches || (self.count_matches && !self.invert_match)),
            columns: self.column || self.vimgrep,
            parts_in_full: !self.only_matching,
        }
    }

    pub fn labels(&self, many_files: bool) -> Labels {
        let numbered = self.line_number || self.column || self.vimgrep;
        Labels {
            names: !self.no_filename && (self.with_filename || self.vimgrep || many_files),
            numbers: match (self.no_line_number, numbered, self.only_matching) {
                (true, ..) | (_, false, true) => Some(false),
                (_, true, _) => Some(true),
                _ => None,
            },
            null: self.null,
            is_data: self.is_data(),
        }
    }

    /// With these flags, whoever types -z means grep's, which reads lines that end in a NUL.
    pub fn suggests_null_data(&self) -> bool {
        self.perl_regexp || self.only_matching
    }

    /// `command` tells the order of --include and --exclude, which grep's meaning depends on.
    pub fn filter(&self, command: &Command) -> Result<Filter> {
        let (mut include, mut exclude) = (self.include.iter(), self.exclude.iter());
        let in_order = command.flags.iter().filter_map(|flag| match flag.name.as_str() {
            "include" => Some((NameRule::Include, include.next()?)),
            "exclude" => Some((NameRule::Exclude, exclude.next()?)),
            _ => None,
        });
        let folders = self.exclude_dir.iter().map(|glob| (NameRule::ExcludeFolder, glob));
        let names: Vec<_> =
            in_order.chain(folders).map(|(rule, glob)| (rule, glob.clone())).collect();
        let globs = Filter::default().globs(&self.glob)?.globs_ignoring_case(&self.iglob)?;
        globs.types(&self.types, &self.type_not)?.names(&names)
    }
}
