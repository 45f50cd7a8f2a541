//! The flags that shape the page.

use std::time::Duration;

use bounded_base::{Error, Result, escape};
use bounded_page::{Color, Command, Room, Settings};
use clap::{ArgAction, Args, ValueEnum};

use crate::more;

const LEAST_BYTES: usize = 512;

// Flags of all four tools. A doc comment here would become each tool's description.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The page")]
pub struct Common {
    /// Cap on stdout plus stderr, 512 or more [default: 7500]
    #[arg(long, value_name = "N")]
    max_bytes: Option<String>,
    /// Cap in lines [default: 500]
    #[arg(long, value_name = "N")]
    max_lines: Option<String>,
    /// No cap and no clipped lines; streams
    #[arg(long)]
    no_limit: bool,
    /// At a terminal, wait for a key after a cut page: Space goes on, q stops
    #[arg(long)]
    more: bool,
    /// One JSON object on stdout, errors included
    #[arg(long)]
    pub json: bool,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Save nothing in the store
    #[arg(long)]
    pub no_log: bool,
    /// Colour: auto, always or never
    #[arg(long, alias = "colour", value_name = "WHEN", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "auto", hide_possible_values = true)]
    color: Option<When>,
    /// Print a man page, completions, the agent skill or shell aliases
    #[arg(long, value_name = "WHAT")]
    pub(crate) generate: Option<Generated>,
    /// Print this help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
    /// Print the version
    #[arg(short = 'V', long, action = ArgAction::Version)]
    version: Option<bool>,
}

// Flags of the tools whose results page.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The page")]
pub struct Paging {
    /// Continue where a cut page ended
    #[arg(long, value_name = "C")]
    cursor: Option<String>,
    /// Print only the whole result's rows and bytes
    #[arg(long, conflicts_with = "cursor")]
    stat: bool,
    /// Whole or nothing: exit 3 if the result does not fit
    #[arg(long)]
    strict: bool,
    /// Exit 3 if the result has fewer than N rows
    #[arg(long, value_name = "N")]
    expect: Option<u64>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Skill,
    AliasesBash,
    AliasesZsh,
    AliasesFish,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum When {
    Auto,
    Always,
    Never,
}

/// The value of a flag that takes a time. A bare number is seconds, as for `timeout` and `sleep`.
pub fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let duration = bounded_base::duration(text).or_else(seconds);
    duration.ok_or("write a time such as 500ms, 30s, 5m or 1h30m")
}

/// One side of the cap: from its flag, else from its variable.
fn limit(typed: Option<&str>, flag: &str, variable: &str, least: usize) -> Result<Option<usize>> {
    let from_env = std::env::var(variable).ok().filter(|text| !text.is_empty());
    let source = if typed.is_some() { flag } else { variable };
    let read = |text: &str| {
        let number = text.trim().parse().ok().filter(|&number: &usize| number >= least);
        number.map(|number| number.min(Room::UNLIMITED.bytes)).ok_or_else(|| {
            let text = escape::name(text.as_bytes());
            Error::new(format!("{source} must be a whole number, {least} or more, not '{text}'"))
        })
    };
    typed.or(from_env.as_deref()).map(read).transpose()
}

fn bytes(typed: Option<&str>) -> Result<usize> {
    let asked = limit(typed, "--max-bytes", "BOUNDED_MAX_BYTES", LEAST_BYTES)?;
    Ok(asked.unwrap_or(Room::DEFAULT_CAP.bytes))
}

fn lines(typed: Option<&str>) -> Result<usize> {
    Ok(limit(typed, "--max-lines", "BOUNDED_MAX_LINES", 1)?.unwrap_or(Room::DEFAULT_CAP.lines))
}

/// The value of one of the page's flags, none of which can hold an equals sign.
pub(crate) fn value_of<'a>(command: &'a Command, name: &str) -> Option<&'a str> {
    let word = command.flags.iter().rfind(|flag| flag.name == name)?.words.last()?;
    word.to_str()?.rsplit('=').next()
}

/// The cap of a command line that may not parse, since help and usage errors are bounded too.
pub(crate) fn cap_of(command: &Command) -> Option<Room> {
    (!command.has("no-limit")).then(|| Room {
        bytes: bytes(value_of(command, "max-bytes")).unwrap_or(LEAST_BYTES),
        lines: lines(value_of(command, "max-lines")).unwrap_or(Room::DEFAULT_CAP.lines),
    })
}

pub(crate) fn apply(
    common: &Common,
    paging: Option<&Paging>,
    settings: &mut Settings,
) -> Result<()> {
    bytes(common.max_bytes.as_deref())?;
    lines(common.max_lines.as_deref())?;
    settings.timeout = common.timeout;
    let always = || std::env::var_os("BOUNDED_MORE").is_some_and(|value| value == "1");
    settings.more = (common.more || always()) && !common.json && more::is_possible();
    settings.color = match common.color {
        None | Some(When::Auto) => Color::Auto,
        Some(When::Always) => Color::Always,
        Some(When::Never) => Color::Never,
    };
    if let Some(paging) = paging {
        settings.stat = paging.stat;
        settings.strict = paging.strict;
        settings.expect = paging.expect;
    }
    Ok(())
}
