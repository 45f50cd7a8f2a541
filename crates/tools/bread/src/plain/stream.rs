//! Without a cap: passes a span on as fast as it can be read.

use std::io;
use std::ops::ControlFlow;

use bounded_input::{Goal, Position, Text};
use bounded_page::{Bulk, Pager, TextRows};

/// Streams `text` up to `goal`, and leaves it there.
pub(crate) fn all<P: Default + Send>(
    text: &mut Text,
    goal: Goal,
    rows: &mut TextRows<'_>,
    pager: &mut Pager<'_, P>,
) -> io::Result<()> {
    let outcome = match text.region() {
        // The end is known without counting lines, so every core can read and look for what needs escaping.
        Some(region) if goal.newlines == Goal::END.newlines => {
            let (style, deadline, mut offset) = (pager.style(), text.deadline(), text.at().offset);
            let read = region.each_chunk(
                offset..goal.offset,
                |bytes| Bulk::of(bytes, style),
                |bytes, bulk| {
                    rows.stream_bulk(pager, bytes, bulk);
                    offset += bytes.len() as u64;
                    if pager.is_full() || deadline.passed() {
                        ControlFlow::Break(deadline.check())
                    } else {
                        ControlFlow::Continue(())
                    }
                },
            );
            read.and(text.jump(Position { offset, newlines: rows.newlines, mid_line: false }))
        }
        _ => loop {
            match text.next(goal) {
                Ok(bytes) if !bytes.is_empty() && !pager.is_full() => rows.stream(pager, bytes),
                done => break done.map(drop),
            }
            pager.flush();
        },
    };
    rows.end_stream(pager);
    outcome
}
