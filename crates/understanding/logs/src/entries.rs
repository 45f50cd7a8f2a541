//! The `--since` and `--until` view.

use std::io::Read;

use bounded_base::view::{Result, Row, Sink};

use crate::time::{Selection, Window};

/// Gives the entries inside the window, each with the lines that continue it. Logs go back in
/// time, so this reads to the end.
pub fn entries(input: &mut dyn Read, window: &Window, sink: &mut dyn Sink) -> Result<()> {
    let (mut selection, mut lines) = Selection::of_window(input, window, sink)?;
    let mut label = String::new();
    let mut digits = itoa::Buffer::new();
    while let Some(line) = lines.next_line()? {
        if !selection.admits(line.text) {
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
        sink.row(Row { label: &label, text, line: Some(line.number), ..Row::default() })?;
    }
    selection.finish(sink);
    Ok(())
}
