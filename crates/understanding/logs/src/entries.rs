//! The `--since` and `--until` view.

use std::io::Read;

use bounded_base::view::{Result, Row, Sink};
use bounded_input::Lines;

use crate::time::{Selection, Window};

/// Gives the entries inside the window, each with the lines that continue it. Logs go back in
/// time, so this reads to the end.
pub fn entries(input: &mut dyn Read, window: &Window, sink: &mut dyn Sink) -> Result<()> {
    let (selection, lines) = Selection::of_window(input, window, sink)?;
    give(selection, lines, sink)
}

/// The same from a row's `restart` on, where `rest` starts. `input` only shows how times are written.
pub fn entries_from(
    input: &mut dyn Read,
    rest: Lines<impl Read>,
    window: &Window,
    sink: &mut dyn Sink,
) -> Result<()> {
    give(Selection::of_window(input, window, sink)?.0, rest, sink)
}

fn give(mut selection: Selection, mut lines: Lines<impl Read>, sink: &mut dyn Sink) -> Result<()> {
    let mut label = String::new();
    let mut digits = itoa::Buffer::new();
    while let Some(line) = lines.next_line()? {
        let stamp = selection.read(line.text);
        if !selection.is_inside() {
            continue;
        }
        if line.clipped {
            let shown = line.text.len();
            sink.note(format!("only the first {shown} bytes of line {} are given", line.number));
        }
        label.clear();
        label.push_str(digits.format(line.number));
        label.push(':');
        let text = line.text.strip_suffix(b"\r").unwrap_or(line.text);
        let restart =
            stamp.is_some_and(|stamp| selection.is_absolute(&stamp)).then_some(line.offset);
        sink.row(Row { label: &label, text, line: Some(line.number), restart, ..Row::default() })?;
    }
    selection.finish(sink);
    Ok(())
}
