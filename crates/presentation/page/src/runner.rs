//! Output that a CI runner reads for commands.

use std::fmt::Debug;

/// What rows must allow for where a runner reads them.
pub trait CiRunner: Debug + Sync {
    /// Whether `line` is a command that works only with no number in front.
    fn obeys(&self, line: &[u8]) -> bool;

    /// How much of a clipped line may be shown. A runner cannot mask half of a secret.
    fn safe_length(&self, clipped: &[u8]) -> usize;
}
