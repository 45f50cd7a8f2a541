//! Follows a hunk by the line counts in its header, so that its text is never taken for a header.

use bstr::ByteSlice;

#[derive(Clone, Debug, Default)]
pub struct Hunk {
    pub first_line: u64,
    pub last_line: u64,
    /// In a merge, these are counted against the first parent.
    pub added: u64,
    pub removed: u64,
    /// How many lines are still to come from each old file, and last from the new one.
    left: Vec<u64>,
}

impl Hunk {
    /// Starts over if `line` is `@@ -1,5 +1,6 @@`. A merge has one more `@` and range for each parent.
    pub(crate) fn start(&mut self, line: &[u8], number: u64) -> Option<()> {
        let mut words = line.trim_ascii_end().split_str(" ");
        let fence = words.next().filter(|fence| fence.starts_with(b"@@"))?;
        self.left.clear();
        for side in 1..=fence.len() {
            let range = words.next()?.strip_prefix(if side < fence.len() { b"-" } else { b"+" })?;
            let (start, length) = range.split_once_str(",").unwrap_or((range, b"1"));
            let number = |digits: &[u8]| digits.to_str().ok()?.parse::<u64>().ok();
            self.left.push(number(start).and(number(length))?);
        }
        (self.first_line, self.last_line, self.added, self.removed) = (number, number, 0, 0);
        (words.next()? == fence).then_some(())
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.left.iter().all(|&left| left == 0)
    }

    /// Takes `line` if it is the hunk's next.
    #[inline]
    pub(crate) fn take(&mut self, line: &[u8]) -> bool {
        let taken = match (line.first(), &mut self.left[..]) {
            // This is `\ No newline at end of file`, in any language.
            (Some(b'\\'), _) => true,
            (Some(b'+'), [_, new @ (1..)]) => {
                *new -= 1;
                self.added += 1;
                true
            }
            (Some(b'-'), [old @ (1..), _]) => {
                *old -= 1;
                self.removed += 1;
                true
            }
            // Editors and mail strip the space from an empty line, and `diff -T` has a tab for it.
            (Some(b' ' | b'\t' | b'\r') | None, [old @ (1..), new @ (1..)]) => {
                (*old, *new) = (*old - 1, *new - 1);
                true
            }
            (_, [_, _]) => false,
            _ => self.take_merged(line.trim_ascii_end()),
        };
        self.last_line += u64::from(taken);
        taken
    }

    /// Takes the lines that start after a newline in `text`, a block at a time, for as long as all
    /// those of a block are the hunk's. Returns how many bytes that was.
    #[inline]
    pub(crate) fn skim(&mut self, text: &[u8]) -> usize {
        const BLOCK: usize = 64;
        let [old, new] = &mut self.left[..] else { return 0 };
        let mut at = 0;
        while let Some(block) = text[at..].first_chunk::<{ BLOCK + 1 }>() {
            // Sums of bytes without a branch compile to SIMD.
            let (mut lines, mut added, mut removed, mut kept) = (0_u8, 0_u8, 0_u8, 0_u8);
            for index in 0..BLOCK {
                let (ends, next) = (block[index] == b'\n', block[index + 1]);
                lines += u8::from(ends);
                added += u8::from(ends & (next == b'+'));
                removed += u8::from(ends & (next == b'-'));
                kept += u8::from(ends & (next == b' '));
            }
            let [lines, added, removed, kept] = [lines, added, removed, kept].map(u64::from);
            if added + removed + kept != lines || removed + kept > *old || added + kept > *new {
                break;
            }
            (*old, *new) = (*old - removed - kept, *new - added - kept);
            self.added += added;
            self.removed += removed;
            self.last_line += lines;
            at += BLOCK;
        }
        at
    }

    /// A merge has a column of marks for each parent. A removed line is in the parents that have
    /// `-`. Any other is in the result, and in the parents that have no `+`.
    fn take_merged(&mut self, line: &[u8]) -> bool {
        let parents = self.left.len() - 1;
        let marks = &line[..parents.min(line.len())];
        let present = if marks.contains(&b'-') { b'-' } else { b' ' };
        let has_line = |side: usize| *marks.get(side).unwrap_or(&b' ') == present;
        let fits = marks.iter().all(|mark| b" +-".contains(mark))
            && self.left.iter().enumerate().all(|(side, &left)| left > 0 || !has_line(side));
        if fits {
            (0..=parents).for_each(|side| self.left[side] -= u64::from(has_line(side)));
            self.added += u64::from(marks.starts_with(b"+"));
            self.removed += u64::from(marks.starts_with(b"-"));
        }
        fits
    }
}
