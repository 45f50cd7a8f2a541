//! Opens, decompresses and decodes what the tools read.
//!
//! A path becomes a [`Handle`], which a [`Decoding`] turns into an [`Input`]: either a [`Region`]
//! of a file, which threads can read anywhere at once, or a stream. [`Text`] moves through either.

mod archive;
mod buffer;
mod chunks;
mod decode;
mod encoding;
mod feed;
mod filter;
mod line_ends;
mod lines;
mod open;
mod peek;
mod pipe;
mod region;
mod terminal;
mod text;

pub use archive::{Foreign, compression_of};
pub use buffer::{Buffer, landing};
pub use chunks::{Flow, LineChunk, OVERHANG};
pub use decode::{BINARY_PROBE, Body, Decoded, Decoding, Input, is_binary, is_plain_start};
pub use encoding::{Encoding, encoding};
pub use feed::Feed;
pub use line_ends::{cr_to_lf, ends_lines_with_cr};
pub use lines::{Chunk, Line, Lines};
pub use open::{Handle, StdinKind, is_piped, is_stdin, missing, open, stdin_kind};
pub use peek::{Failing, Peek};
pub use pipe::{Pipe, widen};
pub use region::{CHUNK, Region};
pub use terminal::{
    Move, Plain, ROW_MARK, Receiver, Redraws, Shown, plain, sequence_length, stripped,
};
pub use text::{Goal, Position, Text, leave_at};
