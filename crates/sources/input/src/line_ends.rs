//! Lines that end in CR alone, as old Mac programs and some spreadsheets save them.

use std::io::{self, Read};

/// Whether text that starts like this ends its lines with CR. One LF at the very end is allowed,
/// since editors add it.
pub fn ends_lines_with_cr(start: &[u8]) -> bool {
    let start = start.strip_suffix(b"\n").unwrap_or(start);
    let start = start.strip_suffix(b"\r").unwrap_or(start);
    !start.contains(&b'\n') && start.contains(&b'\r')
}

/// Gives LF for each CR, and for each CRLF.
pub struct CrToLf<R> {
    reader: R,
    after_cr: bool,
}

impl<R> CrToLf<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, after_cr: false }
    }
}

impl<R: Read> Read for CrToLf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.reader.read(buffer)?;
            let mut kept = 0;
            for at in 0..length {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_cr && byte == b'\n'));
                self.after_cr = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
