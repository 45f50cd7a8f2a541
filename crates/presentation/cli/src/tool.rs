//! What a tool tells the shared command line about itself.

use std::ffi::OsString;

use bounded_base::{Exit, Result};
use bounded_page::{Command, Page};

use crate::flags::{Common, Paging};

/// One of the tools: its clap definition, and what it does with the parsed arguments.
pub trait Tool: clap::Parser {
    const NAME: &'static str;
    /// The flag that `-20` is short for.
    const NUMBER_FLAG: Option<&'static str> = None;
    /// The operands are a command to run: flags end at the first, and the exit code is the command's.
    const RUNS_COMMAND: bool = false;
    const ERROR_EXIT: Exit = Exit::ERROR;
    /// How to pass an operand that starts with a dash.
    const DASH_TIP: &'static str = "put -- before a path that starts with a dash";
    /// Flags that people bring from other tools, and what does their job here.
    const HABITS: &'static [(&'static str, &'static str)] = &[];
    /// The note on escaped bytes that are not UTF-8, and the way to get any bytes unescaped.
    const INVALID_NOTE: &'static str =
        "bytes that are not UTF-8 show as \\xNN; --encoding NAME decodes them";
    const RAW_NOTE: &'static str = "--raw escapes nothing";

    /// Rewrites spellings that are borrowed from other programs into the tool's own, before
    /// anything is parsed. `words` are those after the program's name. Where a spelling cannot
    /// work, the error gives the whole corrected command.
    fn respell(words: &[OsString]) -> Result<Vec<OsString>> {
        Ok(words.to_vec())
    }

    /// For the shell aliases: the flags that make the tool do just what the classic program would
    /// do with `command`. `None` leaves the job to that program.
    fn stand_in(_command: &Command) -> Option<Vec<&'static str>> {
        None
    }

    fn common(&self) -> &Common;

    fn paging(&self) -> Option<&Paging>;

    fn run(self, page: &mut Page) -> Result<Exit>;
}
