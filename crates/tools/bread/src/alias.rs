//! Whether bread would print what cat prints.

use std::path::Path;

use bounded_cli::alias::files;
use bounded_page::Command;

/// Several files would get headers, and a terminal would not get the control characters of one.
pub(crate) fn flags(command: &Command) -> Option<Vec<&'static str>> {
    let [file] = &command.operands[..] else { return None };
    let file = Path::new(file);
    let is_control = |sign: char| sign.is_control() && !"\t\r\n".contains(sign);
    let same = command.flags.iter().all(|flag| flag.name == "number")
        && files::is_ordinary(file)
        && !files::text(&files::start(file)?)?.contains(is_control);
    same.then(Vec::new)
}
