//! Lines that end in CR alone, as old Mac programs and some spreadsheets save them.

use std::io::Read;

use crate::filter::{Filter, Filtered};

/// Whether text that starts like this ends its lines with CR. One LF at the very end is allowed,
/// since editors add it.
pub fn ends_lines_with_cr(start: &[u8]) -> bool {
    let start = start.strip_suffix(b"\n").unwrap_or(start);
    let start = start.strip_suffix(b"\r").unwrap_or(start);
    !start.contains(&b'\n') && start.contains(&b'\r')
}

/// Gives LF for each CR, and for each CRLF.
pub fn cr_to_lf(reader: impl Read + Send) -> impl Read + Send {
    Filtered::new(reader, CrToLf { after_cr: false })
}

struct CrToLf {
    after_cr: bool,
}

impl Filter for CrToLf {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for &byte in bytes {
            if !(self.after_cr && byte == b'\n') {
                out.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.after_cr = byte == b'\r';
        }
    }
}
