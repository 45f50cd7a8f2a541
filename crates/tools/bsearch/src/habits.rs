//! Flags of grep and ripgrep that change nothing here, or that have no counterpart.

use bounded_base::{Error, Result};
use bounded_page::Command;

#[derive(clap::Args, Debug)]
pub(crate) struct Habits {
    /// What these ask for is always so, or only concerns the look of ripgrep's output.
    #[arg(long, short = '.', hide = true, aliases = [
        "no-heading", "heading", "line-buffered", "no-config", "sort-files", "no-mmap", "mmap",
        "max-columns-preview", "crlf", "pretty", "no-column",
    ])]
    hidden: bool,
    /// Long lines are cut down anyway, and threads and engines are chosen for each search.
    #[arg(long, short = 'M', short_alias = 'j', aliases = ["threads", "engine", "colors"], hide = true)]
    max_columns: Option<String>,
    #[arg(long, hide = true)]
    sort: Option<String>,
    #[arg(long, hide = true, aliases = ["sortr", "max-filesize", "context-separator", "group-separator", "label", "type-add"])]
    replace: Option<String>,
    #[arg(long, hide = true, short = 'b', aliases = ["trim", "passthru", "no-group-separator", "include-zero"])]
    byte_offset: bool,
    #[arg(long, hide = true)]
    stats: bool,
    #[arg(long, hide = true)]
    null_data: bool,
}

impl Habits {
    /// Refuses what cannot work, with the nearest command that does. `suggests_null_data` says that
    /// a `-z` is grep's and not ripgrep's.
    pub fn check(&self, command: &Command, suggests_null_data: bool) -> Result<()> {
        for flag in &command.flags {
            let typed = flag.words[0].to_string_lossy();
            let (why, instead) = match flag.name.as_str() {
                "search-zip" if typed == "-z" && suggests_null_data => (
                    "searches archives, as in ripgrep; with -P or -o it looks like grep's -z, \
                     and here -U lets a match span lines (--search-zip is for archives)",
                    Some("-U"),
                ),
                "null-data" => ("is not supported; -U lets a match span lines", Some("-U")),
                "sort" if matches!(self.sort.as_deref(), Some("path" | "none")) => continue,
                "sort" => ("is not supported; results are always in path order", None),
                "stats" => {
                    ("is not supported; --stat gives the size of the result", Some("--stat"))
                }
                "replace" | "byte-offset" => ("is not supported", None),
                _ => continue,
            };
            let mut corrected = command.clone().without(&[&flag.name]);
            if let Some(instead) = instead {
                corrected = corrected.with(instead);
            }
            return Err(Error::new(format!("{typed} {why}; run: {corrected}")));
        }
        Ok(())
    }
}
