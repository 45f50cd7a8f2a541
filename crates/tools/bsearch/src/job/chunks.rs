//! A large plain file, in chunks that threads search side by side.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bounded_input::Region;
use bounded_parallel::Steps;

use super::{Scratch, Search, Source};
use crate::long_line;

/// Read past a chunk's end, since its last line usually ends there.
pub(super) const OVERHANG: usize = 2 << 10;

impl Search<'_> {
    /// Searches the lines that start in `range`.
    pub(super) fn chunk(
        &self,
        scratch: &mut Scratch,
        source: &Arc<Source>,
        region: &Region,
        range: Range<u64>,
        steps: &mut Steps<Self>,
    ) -> io::Result<()> {
        self.decoding.deadline.check()?;
        // The byte before the range tells whether a line starts with it.
        let base = range.start.saturating_sub(1);
        let own = (range.end - base) as usize;
        let length = region.read_at(base, &mut scratch.buffer[..own + OVERHANG])?;
        let bytes = &scratch.buffer[..length];
        let line_after = |from: usize, to: usize| {
            memchr::memchr(b'\n', &bytes[from..to]).map(|at| from + at + 1)
        };
        let Some(start) = (if range.start == 0 { Some(0) } else { line_after(0, own - 1) }) else {
            return Ok(());
        };
        let end =
            line_after(own - 1, length).or((base + length as u64 == region.len).then_some(length));
        let whole = end.unwrap_or_else(|| {
            memchr::memrchr(b'\n', &bytes[start..own]).map_or(start, |at| start + at + 1)
        });

        let wanted = self.wanted_of(&source.path, true);
        let block = &bytes[start..whole];
        steps.extend(self.check_encoding(block, || source.path.clone()));
        steps.push(self.found(
            source,
            base + start as u64,
            block.len(),
            scratch.scanner.scan(block, wanted),
        ));
        if end.is_none() {
            let offset = base + whole as u64;
            let searched = Region {
                len: region.len.min(self.most_bytes.saturating_add(OVERHANG as u64)),
                ..region.clone()
            };
            let line = long_line::read(&searched, offset, &bytes[whole..], self.decoding.deadline)?;
            steps.extend(self.check_encoding(&line, || source.path.clone()));
            let (length, hits) = (line.len(), scratch.scanner.scan_owned(line, wanted));
            if long_line::shrank() {
                return Err(Region::shrank());
            }
            steps.push(self.found(source, offset, length, hits));
        }
        Ok(())
    }
}
