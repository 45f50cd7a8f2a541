//! The decision behind the shell aliases: whether a tool can stand in for cat, grep or ls.
//!
//! The aliases of all three shells pass the real program's arguments after [`FLAG`]. Only what is
//! known to mean the same is accepted, since declining costs nothing: the real program runs.

mod files;
mod grep;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;

use bounded_page::{Command, Flag};

use crate::{Tool, words};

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
    let added = match T::NAME {
        "bread" => cat(&words.command),
        "bsearch" => grep::flags(&words.command),
        "bls" => ls(&words.command),
        _ => None,
    }?;
    argv.splice(1..1, added.into_iter().map(OsString::from));
    Some(argv)
}

/// Several files would get headers, and a terminal would not get the control characters of one.
fn cat(command: &Command) -> Option<Vec<&'static str>> {
    let [file] = &command.operands[..] else { return None };
    let file = Path::new(file);
    let is_control = |sign: char| sign.is_control() && !"\t\r\n".contains(sign);
    let same = command.flags.iter().all(|flag| flag.name == "number")
        && files::is_ordinary(file)
        && !files::text(&files::start(file)?)?.contains(is_control);
    same.then(Vec::new)
}

fn ls(command: &Command) -> Option<Vec<&'static str>> {
    let typed = |letter: &str| command.flags.iter().any(|flag| flag.words == [letter]);
    let is_known = |flag: &Flag| {
        is_colour(flag) || ["-R", "-a", "-A", "-1"].iter().any(|letter| flag.words == [*letter])
    };
    let roots = files::roots(&command.operands);
    let is_folder = |root: &&Path| root.symlink_metadata().is_ok_and(|found| found.is_dir());
    if !(typed("-R") && command.flags.iter().all(is_known) && roots.iter().all(is_folder)) {
        None
    } else if typed("-a") || typed("-A") {
        let sees_all = roots.iter().all(|root| files::whole_tree(root, &[], &|_| true));
        sees_all.then(|| vec!["--no-ignore"])
    } else {
        Some(vec!["--no-ignore", "--glob", "!.*"])
    }
}

/// To grep and ls, the word after a bare `--color` is an operand.
fn is_colour(flag: &Flag) -> bool {
    let known = ["--color", "--color=auto", "--color=always", "--color=never"];
    known.iter().any(|spelling| flag.words == [*spelling])
}
