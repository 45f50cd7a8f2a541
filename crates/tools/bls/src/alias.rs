//! Whether bls would list what ls lists.

use std::path::Path;

use bounded_cli::alias::{files, is_colour};
use bounded_page::{Command, Flag};

/// The flags that make bls read `command` as ls does, if any can.
pub(crate) fn flags(command: &Command) -> Option<Vec<&'static str>> {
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
