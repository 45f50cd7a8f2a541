//! Tells a diff from other output that merely holds one.

use bounded_base::view::Error;
use bounded_base::vocabulary::{Meaning, gravest};
use bounded_input::stripped;
use bstr::ByteSlice;

use crate::prose::Prose;
use crate::reader::{Event, read};

/// A diff may have a few lines that git or diff would not print, such as those of `echo` or `--format`.
pub const MOST_FOREIGN_LINES: u64 = 10;
/// A long `--stat` may fill any sample before the first file. So many of its lines are proof enough.
const TELLING_STATISTICS: u64 = 500;

/// Whether a text that starts so is a diff. The start may end anywhere.
pub fn starts_like_diff(start: &[u8]) -> bool {
    let (mut has_file, mut foreign, mut statistics) = (false, 0, 0);
    let mut whole_lines = &start[..start.rfind_byte(b'\n').map_or(start.len(), |end| end + 1)];
    let ending = read(&mut whole_lines, |event| {
        let is_credible = match event {
            // After other text, only git's header counts: a test prints the plain form.
            Event::Header(_, lines) => {
                std::mem::replace(&mut has_file, true)
                    || foreign == 0
                    || stripped(lines).starts_with(b"diff --")
            }
            Event::Prose(line, Prose::Foreign) => {
                foreign += 1;
                foreign <= MOST_FOREIGN_LINES
                    && gravest(&stripped(line.text)) < Some(Meaning::Assertion)
            }
            Event::Prose(line, Prose::Statistics) => {
                statistics += u64::from(line.text.starts_with(b" "));
                true
            }
            Event::Prose(_, Prose::Commit { .. }) => {
                statistics = 0;
                true
            }
            _ => true,
        };
        if is_credible { Ok(()) } else { Err(Error::Satisfied) }
    });
    ending.is_ok() && (has_file || statistics > TELLING_STATISTICS && start.starts_with(b"commit "))
}
