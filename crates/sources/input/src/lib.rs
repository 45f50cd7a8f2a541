//! Opens, decompresses and decodes what the tools read.
//!
//! A path becomes a [`Handle`], which a [`Decoding`] turns into an [`Input`]: either a [`Region`]
//! of a file, which threads can read anywhere at once, or a stream. [`Text`] moves through either.

mod buffer;
mod chunks;
mod decode;
mod line_ends;
mod lines;
mod open;
mod peek;
mod region;
mod terminal;
mod text;

pub use buffer::Buffer;
pub use chunks::{Chunk, Flow, LineChunk, OVERHANG};
pub use decode::{
    BINARY_PROBE, Body, Decoded, Decoding, Encoding, Input, encoding, is_binary, is_plain_start,
};
pub use line_ends::{CrToLf, ends_lines_with_cr};
pub use lines::{Line, Lines};
pub use open::{Handle, Pipe, StdinKind, is_piped, is_stdin, missing, open, stdin_kind, widen};
pub use peek::{Failing, Peek};
pub use region::{CHUNK, Region};
pub use terminal::Plain;
pub use text::{Goal, Position, Text};
