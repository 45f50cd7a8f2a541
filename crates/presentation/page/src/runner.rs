//! Output that a CI runner reads for commands.

use std::fmt::Debug;

use crate::output::Stream;
use crate::page::Page;

/// What rows must allow for where a runner reads them.
pub trait CiRunner: Debug + Sync {
    /// Whether `line` is a command that works only with no number in front.
    fn obeys(&self, line: &[u8]) -> bool;

    /// How much of a clipped line may be shown. A runner cannot mask half of a secret.
    fn safe_length(&self, clipped: &[u8]) -> usize;
}

impl Page {
    pub fn write_for(&mut self, runner: &'static dyn CiRunner) {
        self.style.runner = Some(runner);
    }

    /// Writes commands that mask secrets. They alone are unescaped and outside the cap.
    pub fn tell_runner(&mut self, commands: &[u8]) {
        self.write(if self.style.json { Stream::Err } else { Stream::Out }, commands);
    }
}
