//! The decision behind the shell aliases: whether a tool can stand in for cat, grep or ls.
//!
//! The aliases of all three shells pass the real program's arguments after [`FLAG`]. Only what is
//! known to mean the same is accepted, since declining costs nothing: the real program runs.

pub mod files;

use std::ffi::OsString;
use std::io::IsTerminal;

use bounded_page::Flag;

use crate::tool::Tool;
use crate::words;

pub(crate) const FLAG: &str = "--stand-in";
/// The exit code that asks for the real program. No result of the three tools has it.
pub(crate) const DECLINED: u8 = 121;

/// Our own command line for `argv`, which holds the real program's arguments after [`FLAG`].
pub(crate) fn translate<T: Tool>(
    definition: &clap::Command,
    mut argv: Vec<OsString>,
) -> Option<Vec<OsString>> {
    argv.remove(1);
    let words = words::split::<T>(definition, argv.iter().cloned());
    // These change how the real programs read their arguments.
    let altered = ["POSIXLY_CORRECT", "GREP_OPTIONS"].map(std::env::var_os);
    if words.problem.is_some() || altered != [None, None] || !std::io::stdout().is_terminal() {
        return None;
    }
    let added = T::stand_in(&words.command)?;
    argv.splice(1..1, added.into_iter().map(OsString::from));
    Some(argv)
}

/// To grep and ls, the word after a bare `--color` is an operand.
pub fn is_colour(flag: &Flag) -> bool {
    let known = ["--color", "--color=auto", "--color=always", "--color=never"];
    known.iter().any(|spelling| flag.words == [*spelling])
}
