//! bread's command line.

use std::ffi::OsString;

use bounded_cli::{Common, Paging};
use clap::{ArgAction, Parser};

use crate::kinds::InputKind;
use crate::span::Span;

const EXAMPLES: &str = "\
Read files like cat, within a cap: exact when it fits, loud when cut.

Examples:
  bread src/main.rs src/lib.rs:10-40   whole files, or lines; FILE:120 is around line 120
  bread --summary app.log              also outlines code, and describes JSON and CSV
  bread --symbol parse --symbol Token .   those definitions, whole, from files or folders
  bread -W src/lib.rs:120              the definition that holds line 120
  bread --since 15m --match timeout app.log
  bread --path '.items[]' --where state=open --fields id,title issues.json
  curl -s URL | bread --text";

#[derive(Parser, Debug)]
#[command(name = "bread", version, about = EXAMPLES, args_override_self = true)]
#[command(disable_help_flag = true, disable_version_flag = true)]
pub struct Bread {
    /// FILE, FILE:10-40,80-, FILE:120, or a location as a tool prints it; - is stdin
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub(crate) files: Vec<OsString>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    #[command(flatten)]
    pub(crate) view: View,
    #[arg(short = 'h', hide = true, action = ArgAction::Help)]
    short_help: Option<bool>,
    #[command(flatten)]
    pub(crate) common: Common,
    #[command(flatten)]
    pub(crate) paging: Paging,
}

#[derive(clap::Args, Debug, Hash)]
pub(crate) struct Reading {
    /// Only the first N lines, or rows of a view; also -NUM
    #[arg(long, value_name = "N", conflicts_with_all = ["tail", "bytes"], value_parser = head)]
    pub head: Option<u64>,
    /// Only the last N; +N starts at the Nth
    #[arg(long, value_name = "N", conflicts_with = "bytes", value_parser = Tail::parse)]
    pub tail: Option<Tail>,
    /// Only bytes A to B, counted from 0, both included; A- goes to the end, N is the first N
    #[arg(short = 'c', long, value_name = "A-B", value_parser = bytes)]
    pub bytes: Option<Span>,
    /// No headers over several files
    #[arg(short, long, alias = "silent", overrides_with = "verbose")]
    pub quiet: bool,
    /// A header even over one file, as in head
    #[arg(long, hide = true)]
    pub verbose: bool,
    /// head's, where `habits` could not rewrite it
    #[arg(long, hide = true)]
    lines: Option<String>,
    /// Number the lines
    #[arg(short = 'n', long)]
    pub number: bool,
    /// The file's own bytes: no decoding, escaping or headers; notices go to stderr
    #[arg(long, conflicts_with_all = ["plain", "encoding"])]
    pub raw: bool,
    /// Read terminal output: no colour codes, redrawn lines in their last state
    #[arg(long)]
    pub plain: bool,
    /// Decode input from NAME, such as latin1 or utf-16le
    #[arg(long, value_name = "NAME", value_parser = bounded_input::encoding)]
    pub encoding: Option<bounded_input::Encoding>,
}

impl Reading {
    /// Whether `--head` or `--tail` leaves rows out.
    pub fn limits_rows(&self) -> bool {
        self.head.is_some() || self.tail.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tail {
    Last(u64),
    /// Counted from 1.
    From(u64),
}

impl Tail {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let tail = match text.strip_prefix('+') {
            Some(first) => count(first).map(|first| Self::From(first.max(1))),
            None => count(text.strip_prefix('-').unwrap_or(text)).map(Self::Last),
        };
        tail.ok_or("write N for the last N lines, or +N for those from line N on")
    }
}

fn head(text: &str) -> Result<u64, &'static str> {
    count(text).ok_or("write N for the first N lines")
}

/// Our own range, or the `-c N` of head and the `-c +N` of tail.
fn bytes(text: &str) -> Result<Span, &'static str> {
    match (text.strip_prefix('+').and_then(count), count(text)) {
        (Some(first), _) => Ok(Span::Bytes(first.saturating_sub(1), u64::MAX)),
        (_, Some(0)) => Ok(Span::Head(0)),
        (_, Some(count)) => Ok(Span::Bytes(0, count - 1)),
        _ => Span::of_bytes(text),
    }
}

/// A number, with any of the multipliers that head and tail take.
fn count(text: &str) -> Option<u64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[digits.len()..] {
        "" => 1,
        "b" => 512,
        "k" | "K" | "KiB" => 1 << 10,
        "m" | "M" | "MiB" => 1 << 20,
        "G" | "GiB" => 1 << 30,
        "kB" | "KB" => 1_000,
        "MB" => 1_000_000,
        "GB" => 1_000_000_000,
        _ => return None,
    };
    digits.parse::<u64>().ok()?.checked_mul(unit)
}

#[derive(clap::Args, Clone, Debug, Hash)]
#[command(next_help_heading = "Views")]
pub(crate) struct View {
    /// A log's patterns, the keys of JSON or YAML, the columns of CSV, an outline of code or a folder
    #[arg(long)]
    pub summary: bool,
    /// Take the input as log, json, jsonl, yaml, toml, logfmt, ipynb, diff, csv, tsv, html, markdown or a language
    #[arg(long = "as", value_name = "KIND", value_parser = InputKind::named)]
    pub kind: Option<InputKind>,
    /// That part of JSON, YAML or TOML, in jq's spelling: .a.b[3], .items[]; of a diff, a glob, or several
    #[arg(long = "path", value_name = "PATH", value_hint = clap::ValueHint::Other)]
    pub paths: Vec<String>,
    /// Only these fields of each record or row
    #[arg(long, value_name = "A,B.C")]
    pub fields: Vec<String>,
    /// Only records that pass: state=open, 'ms>500'; also != >= < <= and ~REGEX
    #[arg(long = "where", value_name = "TEST")]
    pub conditions: Vec<String>,
    /// Only rows that match; in JSON, the paths whose key or value does; if repeated, any may
    #[arg(long = "match", value_name = "REGEX")]
    pub patterns: Vec<OsString>,
    /// Count by a field, a period such as 1h, line, or match: what --match or its group finds
    #[arg(long, value_name = "KEY", conflicts_with_all = ["summary", "symbols", "whole"], value_hint = clap::ValueHint::Other)]
    pub count_by: Option<String>,
    /// Log entries from this time on: 2027-01-02T09:00, 9:30, yesterday, 15m
    #[arg(long, value_name = "TIME")]
    pub since: Option<String>,
    /// Log entries before this time
    #[arg(long, value_name = "TIME")]
    pub until: Option<String>,
    /// A definition with its doc comment, or a Markdown section; may be repeated
    #[arg(long = "symbol", value_name = "NAME", conflicts_with_all = ["summary", "text", "errors"], conflicts_with_all = SELECTORS)]
    pub symbols: Vec<String>,
    /// The whole definition around FILE:LINE, or the definition or hunk around each --match
    #[arg(short = 'W', long = "function-context", conflicts_with_all = ["summary", "text", "errors", "symbols"])]
    pub whole: bool,
    /// In a folder, read ignored files too
    #[arg(short = 'u', long)]
    pub no_ignore: bool,
    /// The readable text of an HTML page or a notebook
    #[arg(long, conflicts_with_all = ["summary", "errors"], conflicts_with_all = SELECTORS)]
    pub text: bool,
    /// The lines of a log that explain a failure, as brun shows them; with --summary, every failure
    #[arg(long, conflicts_with_all = SELECTORS)]
    pub errors: bool,
}

const SELECTORS: [&str; 5] = ["paths", "fields", "conditions", "since", "until"];

impl View {
    /// The first `--path`. Only a diff takes more.
    pub fn path(&self) -> Option<&str> {
        self.paths.first().map(String::as_str)
    }

    pub fn selects_records(&self) -> bool {
        self.path().is_some() || !self.fields.is_empty() || !self.conditions.is_empty()
    }

    pub fn has_window(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// `--count-by`, if it can be read as a length of time.
    pub fn period(&self) -> Option<std::time::Duration> {
        self.count_by.as_deref().and_then(|key| bounded_base::duration(key.trim_start_matches(':')))
    }

    /// Whether the rows are something other than chosen lines of the file.
    pub fn transforms(&self) -> bool {
        self.summary || self.text || self.selects_records()
    }

    /// Whether a row may stand for lines from all over the input, so that one more line could change any.
    pub fn aggregates(&self) -> bool {
        self.summary || self.errors || self.count_by.is_some()
    }

    pub fn is_asked(&self) -> bool {
        self.transforms()
            || self.has_window()
            || self.errors
            || !self.symbols.is_empty()
            || self.whole
            || self.count_by.is_some()
            || !self.patterns.is_empty()
    }
}
