//! brun's command line.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use bounded_base::{Error, Result};
use bounded_cli::{Common, duration};
use bounded_pattern::{Options, Pattern, as_operators};
use clap::{ArgAction, ArgGroup, Parser};

const EXAMPLES: &str = "\
Run a command and keep its exit code. Output that fits is shown whole; otherwise a
failure shows the lines that explain it, and the whole log is saved.

Examples:
  brun cargo test                  flags for brun go before the command
  brun -c 'make -k && ./check'     a shell line
  brun --timeout 5m --log ci.log pytest
  brun --wait 25s make             returns while it runs; then brun --attach ID
  brun --until listening npm start then brun --stop ID";

#[derive(Parser, Debug)]
#[command(name = "brun", version, about = EXAMPLES, args_override_self = true)]
#[command(disable_help_flag = true, disable_version_flag = true)]
#[command(override_usage = "brun [OPTIONS] COMMAND [ARG]...")]
#[command(group = ArgGroup::new("what").args(["argv", "shell", "attach", "stop", "list"]))]
#[command(group = ArgGroup::new("stored").args(["attach", "stop", "list"]).conflicts_with_all(["timeout", "log", "no_log"]))]
pub struct Brun {
    /// The command and its arguments, passed on untouched
    #[arg(value_name = "COMMAND", value_hint = clap::ValueHint::CommandWithArguments)]
    #[arg(num_args = 1.., trailing_var_arg = true)]
    pub(crate) argv: Vec<OsString>,
    /// Run LINE with bash or sh; fails if a stage of its last pipeline does
    #[arg(short = 'c', long, value_name = "LINE", value_hint = clap::ValueHint::CommandString)]
    shell: Vec<OsString>,
    /// Show the last N lines instead
    #[arg(long, value_name = "N")]
    pub(crate) tail: Option<u64>,
    /// Show the lines that match instead
    #[arg(long = "match", value_name = "REGEX")]
    pub(crate) pattern: Vec<OsString>,
    /// Return after TIME with exit 75, and leave the command running
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) wait: Option<Duration>,
    /// Return with exit 0 once a line matches, and leave the command running
    #[arg(long, value_name = "REGEX")]
    pub(crate) until: Vec<OsString>,
    /// Wait for a run again, and show its new output or its verdict
    #[arg(long, value_name = "ID")]
    pub(crate) attach: Option<String>,
    /// End a run and the processes that it started
    #[arg(long, value_name = "ID", conflicts_with_all = ["wait", "until"])]
    pub(crate) stop: Option<String>,
    /// Show the stored runs, newest first
    #[arg(long, conflicts_with_all = ["wait", "until", "tail", "pattern"])]
    pub(crate) list: bool,
    /// Continue a cut --list
    #[arg(long, value_name = "C", requires = "list", hide = true)]
    cursor: Option<String>,
    /// Write the log to PATH, and keep it even if all is shown
    #[arg(long, value_name = "PATH", conflicts_with = "no_log")]
    pub(crate) log: Option<PathBuf>,
    #[arg(short = 'h', hide = true, action = ArgAction::Help)]
    short_help: Option<bool>,
    #[command(flatten)]
    pub(crate) common: Common,
}

impl Brun {
    /// The line of `-c`.
    pub(crate) fn line(&self) -> Option<&OsString> {
        self.shell.first()
    }
}

/// What the flags ask of the output.
#[derive(Default)]
pub(crate) struct Asked {
    pub tail: Option<u64>,
    pub pattern: Option<Pattern>,
    pub until: Option<Pattern>,
    /// How else `--match` and `--until` could be read, for when they find nothing.
    pub other_readings: [Option<String>; 2],
}

impl Asked {
    pub fn by(args: &Brun) -> Result<Self> {
        if args.shell.len() > 1 {
            return Err(Error::new("-c takes one line; join the lines with ; or &&"));
        }
        let compile = |flags: &[OsString]| {
            let patterns: Vec<_> = flags.iter().map(|text| text.as_bytes()).collect();
            (!flags.is_empty()).then(|| Pattern::new(&patterns, Options::default())).transpose()
        };
        let other_readings = [&args.pattern, &args.until]
            .map(|flags| flags.iter().find_map(|text| as_operators(text.as_bytes())));
        Ok(Self {
            tail: args.tail,
            pattern: compile(&args.pattern)?,
            until: compile(&args.until)?,
            other_readings,
        })
    }
}
