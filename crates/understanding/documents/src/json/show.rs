//! Selected values as rows.

use bounded_base::view::{Result, Row, Sink};

use super::path::Trail;
use super::scanner::Scanner;
use super::source::Origin;
use super::text::without_controls;
use super::types::JsonType;
use super::walk::each_child;

// The most bytes of input that a container may take and still be one row.
/// One of many results: users count on a row for each.
const LARGEST_ELEMENT: usize = 1 << 20;
/// The only result: it stays valid JSON for as long as someone might read it that way.
const LARGEST_OBJECT: usize = 64 << 10;
/// A part of a container that had to be split: it should fit a page.
const LARGEST_PART: usize = 4 << 10;

/// Gives a row that stands for the value at `trail`.
pub fn row(sink: &mut dyn Sink, label: &str, text: &[u8], trail: &Trail, line: u64) -> Result<()> {
    let restart = trail.restart.take().filter(|&(first, _)| first == line).map(|(_, at)| at);
    let (line, path) = (Some(line), Some(trail.as_str()));
    sink.row(Row { label, text: &without_controls(text), line, path, restart, ..Row::default() })
}

/// `PATH = `. Among records a path alone does not say which, so their line comes first.
pub fn label(trail: &Trail, line: u64, of_records: bool) -> String {
    let path = trail.as_str();
    if of_records { format!("{line}:{path} = ") } else { format!("{path} = ") }
}

#[derive(Default)]
pub struct Values {
    noted_split: bool,
}

impl Values {
    pub fn show(
        &mut self,
        scanner: &mut Scanner,
        trail: &mut Trail,
        origin: Origin,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let line = match (scanner.next_type()?, origin.alone) {
            (JsonType::Array, true) => scanner.line(),
            (_, true) => return self.whole(scanner, trail, LARGEST_OBJECT, origin, sink),
            (_, false) => return self.whole(scanner, trail, LARGEST_ELEMENT, origin, sink),
        };
        let count = each_child(scanner, trail, |scanner, trail, _| {
            self.whole(scanner, trail, LARGEST_ELEMENT, origin, sink)
        })?;
        if count == 0 { row(sink, "", b"[]", trail, line) } else { Ok(()) }
    }

    /// One row, or else a labelled row for each part.
    fn whole(
        &mut self,
        scanner: &mut Scanner,
        trail: &mut Trail,
        largest: usize,
        origin: Origin,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let is_container = scanner.next_type()?.is_container();
        let line = scanner.line();
        let labelled = |trail: &Trail| match largest {
            LARGEST_PART => label(trail, line, origin.of_records),
            _ => String::new(),
        };
        if let Some(extent) =
            scanner.measure(if is_container { largest } else { LARGEST_ELEMENT })?
        {
            return row(sink, &labelled(trail), scanner.take_compact(extent), trail, line);
        }
        if !is_container {
            let (label, line, path) = (&labelled(trail), Some(line), Some(trail.as_str()));
            trail.restart.take();
            return scanner.take_in_pieces(|text, continues| {
                sink.row(Row {
                    label,
                    text: &without_controls(text),
                    line,
                    path,
                    continues,
                    ..Row::default()
                })
            });
        }
        if !std::mem::replace(&mut self.noted_split, true) {
            sink.note(format!(
                "{} is too large for one row, so its parts are shown as PATH = VALUE; \
                 --summary gives its keys",
                trail.describe()
            ));
        }
        let empty = if scanner.next_type()? == JsonType::Array { b"[]" } else { b"{}" };
        let count = each_child(scanner, trail, |scanner, trail, _| {
            self.whole(scanner, trail, LARGEST_PART, origin, sink)
        })?;
        if count == 0 { row(sink, &labelled(trail), empty, trail, line) } else { Ok(()) }
    }
}
