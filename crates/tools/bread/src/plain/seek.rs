//! Finds the start of a target's span, and reads from there.

use std::io;

use bounded_base::Deadline;
use bounded_input::{Body, CHUNK, Failing, Goal, Position, Region, Text};

use crate::span::Span;
use crate::tail::TailBuffer;

/// Moves to the start of the span. Unless the lines' true `numbers` are needed, a tail or a byte
/// range of a file costs nothing, and its lines count from its own start.
pub(crate) fn to_start(text: &mut Text, span: Span, numbers: bool) -> io::Result<()> {
    let offset = match (span, text.region()) {
        (Span::Tail(count), Some(region)) => tail_start(region, count)?,
        (Span::Tail(count), None) => return stream_tail(text, count),
        (Span::Bytes(first, _), _) => first,
        _ => {
            return text.skip(Goal::newlines(span.lines().map_or(0, |(first, _)| first - 1)));
        }
    };
    if numbers {
        text.skip(Goal::offset(offset))
    } else {
        text.jump(Position { offset, ..Position::default() })
    }
}

/// Where the last `count` lines of `bytes` start, or else how many newlines more that takes.
/// The last byte is left out by the callers: a newline there ends the last line.
fn back(bytes: &[u8], count: u64) -> Result<usize, u64> {
    let newlines = bytecount::count(bytes, b'\n') as u64;
    let start =
        || memchr::memrchr_iter(b'\n', bytes).nth(count as usize - 1).map_or(0, |at| at + 1);
    if newlines >= count { Ok(start()) } else { Err(count - newlines) }
}

fn tail_start(region: &Region, mut count: u64) -> io::Result<u64> {
    if count == 0 {
        return Ok(region.len);
    }
    let mut end = region.len.saturating_sub(1);
    let mut buffer = Vec::new();
    while end > 0 {
        let size = (buffer.len() * 4).clamp(8 << 10, CHUNK).min(end as usize);
        buffer.resize(size, 0);
        end -= size as u64;
        region.read_at(end, &mut buffer)?;
        match back(&buffer, count) {
            Ok(start) => return Ok(end + start as u64),
            Err(left) => count = left,
        }
    }
    Ok(0)
}

/// The end of a stream.
pub(crate) struct Ending {
    pub start: Position,
    pub bytes: Vec<u8>,
    /// Why reading stopped early.
    pub failure: Option<io::Error>,
}

/// Reads to `goal`, keeping at least the last `most` bytes. All that
/// is read goes past `watch`.
pub(crate) fn read_ending(
    text: &mut Text,
    goal: Goal,
    most: usize,
    mut bytes: Vec<u8>,
    mut watch: impl FnMut(&[u8]),
) -> Ending {
    let mut trim_at = 2 * CHUNK;
    let failure = loop {
        match text.next(goal) {
            Ok([]) => break None,
            Ok(more) => {
                watch(more);
                bytes.extend_from_slice(more);
            }
            Err(error) => break Some(error),
        }
        if bytes.len() > trim_at {
            bytes.drain(..bytes.len().saturating_sub(most));
            trim_at = trim_at.max(bytes.len() * 3 / 2);
        }
    };
    let kept = Position::default().after(&bytes);
    let offset = text.at().offset - kept.offset;
    Ending {
        start: Position {
            offset,
            newlines: text.at().newlines - kept.newlines,
            mid_line: offset > 0,
        },
        bytes,
        failure,
    }
}

/// Reads a stream to its end, and leaves `text` with its last `count` lines to give.
fn stream_tail(text: &mut Text, count: u64) -> io::Result<()> {
    let mut kept = TailBuffer::new(count);
    let failure = loop {
        match text.next(Goal::END) {
            Ok([]) => break None,
            Ok(bytes) => kept.push(bytes, bytecount::count(bytes, b'\n') as u64)?,
            Err(error) => break Some(error),
        }
    };
    let goal = if count == 0 {
        Goal::END
    } else {
        Goal::newlines(text.at().lines().saturating_sub(count))
    };
    let (reader, start) = kept.into_reader()?;
    let start =
        Position { offset: start.bytes, newlines: start.records, mid_line: start.bytes > 0 };
    let reader = Box::new(io::Read::chain(reader, Failing(failure)));
    *text = Text::new(Body::Stream(reader), Deadline::default()).starting_at(start);
    text.skip(goal)
}

/// Appends up to `most` bytes that come before `goal`.
pub(crate) fn read_some(
    text: &mut Text,
    goal: Goal,
    most: usize,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let near = Goal { offset: goal.offset.min(text.at().offset + most as u64), ..goal };
    loop {
        match text.next(near)? {
            [] => return Ok(()),
            bytes => out.extend_from_slice(bytes),
        }
    }
}
