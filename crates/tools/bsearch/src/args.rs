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

const EXAMPLES: &str = "\
Search files like grep -rn, within a cap: exact when it fits, loud when cut.

Examples:
  bsearch -w kmalloc              the tree below here; likely definitions come first
  bsearch 'open(' src -t py       pasted code is plain text
  bsearch 'warn\\|error' -C2 a.log  grep's a\\|b and ripgrep's a|b both work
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
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Say nothing of missing or unreadable files
    #[arg(short = 's', long)]
    pub(crate) no_messages: bool,
    /// Fail with exit 3, 4 or 5 unless PATH is in scope
    #[arg(long, value_name = "PATH")]
    pub(crate) require: Vec<PathBuf>,
    /// What these ask for is always so.
    #[arg(long, aliases = ["no-heading", "line-buffered"], hide = true)]
    hidden: bool,
    #[command(flatten)]
    pub(crate) common: Common,
    #[command(flatten)]
    pub(crate) paging: Paging,
}

// The flags that decide what the rows are. A cursor holds only for the same ones.
#[derive(clap::Args, Debug, Hash)]
pub(crate) struct Selection {
    /// A pattern; may be repeated
    #[arg(short = 'e', long, value_name = "PATTERN")]
    regexp: Vec<OsString>,
    /// Read patterns from FILE, one a line
    #[arg(short = 'f', long, value_name = "FILE")]
    pub file: Vec<PathBuf>,
    /// Extended regex: ( ) | + ? { are operators
    #[arg(short = 'E', long, overrides_with_all = DIALECTS)]
    extended_regexp: bool,
    /// Basic regex: they are operators after a backslash
    #[arg(short = 'G', long, overrides_with_all = DIALECTS)]
    basic_regexp: bool,
    /// Plain text
    #[arg(short = 'F', long, overrides_with_all = DIALECTS)]
    fixed_strings: bool,
    /// Perl regex, without back-references and look-around
    #[arg(short = 'P', long, overrides_with_all = DIALECTS)]
    perl_regexp: bool,
    /// Ignore letter case
    #[arg(short = 'i', long)]
    ignore_case: bool,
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
    /// Print the names of files with a selected line
    #[arg(short = 'l', long, overrides_with = "files_without_match")]
    files_with_matches: bool,
    /// Print the names of files with none
    #[arg(short = 'L', long)]
    files_without_match: bool,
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
    /// With no path, search . and never stdin
    #[arg(short = 'r', long)]
    recursive: bool,
    /// The same, and follow links
    #[arg(short = 'R', long)]
    pub dereference_recursive: bool,
    /// Search ignored files too
    #[arg(short = 'u', long, alias = "unrestricted", action = ArgAction::Count)]
    pub no_ignore: u8,
    /// Only paths that match GLOB; !GLOB excludes
    #[arg(short = 'g', long, value_name = "GLOB")]
    glob: Vec<String>,
    /// Only files of a type, such as py, rust or c
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    types: Vec<String>,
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

/// What the rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Lines,
    Parts,
    Counts,
    FilesWith,
    FilesWithout,
    Quiet,
}

/// What to do with a binary file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    /// Search a named one, without showing its lines, and skip the others.
    Named,
    Skip,
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Context {
    pub before: u64,
    pub after: u64,
}

impl Bsearch {
    /// The patterns, and how many operands they used up.
    pub(crate) fn patterns(&self) -> Result<(Vec<Vec<u8>>, usize)> {
        let Selection { regexp, file, .. } = &self.selection;
        let taken = usize::from(regexp.is_empty() && file.is_empty());
        let typed = self
            .operands
            .get(..taken)
            .ok_or_else(|| Error::new("no pattern; use bsearch PATTERN [PATH]..."))?;
        let lines = typed
            .iter()
            .chain(regexp)
            .flat_map(|text| text.as_bytes().split(|&byte| byte == b'\n'));
        let mut patterns: Vec<_> = lines.map(<[u8]>::to_vec).collect();
        for path in file {
            let text = read_patterns(path)?;
            let lines = text
                .split_inclusive(|&byte| byte == b'\n')
                .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
            patterns.extend(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line).to_vec()));
        }
        Ok((patterns, taken))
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
            (self.quiet, Mode::Quiet),
            (self.files_with_matches, Mode::FilesWith),
            (self.files_without_match, Mode::FilesWithout),
            (self.count, Mode::Counts),
            (self.only_matching, Mode::Parts),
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
            longest: self.mode() == Mode::Parts,
            ..Options::default()
        }
    }

    pub fn context(&self) -> Option<Context> {
        let [before, after] =
            [self.before_context, self.after_context].map(|side| side.or(self.context));
        let asked = self.mode() == Mode::Lines && before.or(after).is_some();
        asked.then(|| Context {
            before: before.unwrap_or(0).into(),
            after: after.unwrap_or(0).into(),
        })
    }

    /// As in grep, a negative count is no limit.
    pub fn most_lines(&self) -> u64 {
        self.max_count.and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX)
    }

    pub fn binary(&self) -> Binary {
        match (self.text || self.no_ignore >= 3, self.skip_binary) {
            (true, _) => Binary::Text,
            (_, true) => Binary::Skip,
            _ => Binary::Named,
        }
    }

    pub fn never_stdin(&self) -> bool {
        self.recursive
            || self.dereference_recursive
            || self.file.iter().any(|path| bounded_input::is_stdin(path))
    }

    /// Whether lines are numbered, where the flags say.
    pub fn numbers(&self) -> Option<bool> {
        match (self.line_number, self.no_line_number || self.only_matching) {
            (false, false) => None,
            (asked, _) => Some(asked),
        }
    }

    pub fn names(&self) -> Option<bool> {
        (self.with_filename || self.no_filename).then_some(self.with_filename)
    }

    pub fn null(&self) -> bool {
        self.null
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
        Filter::default().globs(&self.glob)?.types(&self.types, &[])?.names(&names)
    }
}
