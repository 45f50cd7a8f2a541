//! Opens, decompresses and decodes what the tools read.
//!
//! A path becomes a [`Handle`], which a [`Decoding`] turns into an [`Input`]: either a [`Region`]
//! of a file, which threads can read anywhere at once, or a stream. [`Text`] moves through either.

mod chunks;
mod decode;
mod lines;
mod open;
mod region;
mod terminal;
mod text;

pub use decode::{
    BINARY_PROBE, Body, Decoded, Decoding, Encoding, Input, encoding, is_binary, is_plain_start,
};
pub use lines::{Line, Lines};
pub use open::{Handle, Pipe, StdinKind, is_piped, is_stdin, missing, open, stdin_kind, widen};
pub use region::{CHUNK, Region};
pub use terminal::Plain;
pub use text::{Goal, Position, Text};
