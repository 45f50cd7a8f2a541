//! The start of a value, to show what the records of a document look like.

use std::io;

use bounded_base::escape::clip;

use super::scanner::Scanner;
use super::text::compacted;

const LONGEST: usize = 2000;
/// How much input a sample is made from. Most of it may be indentation.
const INPUT: usize = 4 * LONGEST;

#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub line: u64,
    pub path: String,
    /// As `jq -c` prints it.
    pub text: Vec<u8>,
    pub clipped: bool,
}

impl Sample {
    /// Of the next value, which is not consumed.
    pub(super) fn of(scanner: &mut Scanner) -> io::Result<Self> {
        let mut sample = Self::default();
        sample.copy(scanner)?;
        Ok(sample.finish())
    }

    /// Takes the next value as it is written. Most copies are never finished, and cost no more.
    pub(super) fn copy(&mut self, scanner: &mut Scanner) -> io::Result<()> {
        let length = scanner.check(INPUT)?.ok().flatten().map(|extent| extent.length());
        (self.line, self.clipped) = (scanner.line(), length.is_none());
        scanner.ahead(length.unwrap_or(INPUT))?.clone_into(&mut self.text);
        Ok(())
    }

    pub(super) fn finish(self) -> Self {
        let text = compacted(&self.text);
        let (path, clipped) = (".".into(), self.clipped || text.len() > LONGEST);
        Self { line: self.line, path, text: clip(&text, LONGEST).into(), clipped }
    }
}
