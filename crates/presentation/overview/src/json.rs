//! The overview of JSON and JSON Lines: the shape, the first record, and the last few lines.

use std::io::Read;

use bounded_base::{Exit, counted, escape, line_range};
use bounded_documents::{Format, Sample, Sketch, sketch};
use bounded_page::{Command, Field, Frame, Page, Rendered, Room, Row, Style};

use crate::kind::{Overview, Study, SummaryLines};

/// A shape and a few records say what a reader needs in order to ask for more.
const MOST_BYTES: usize = 5000;
const FIRST_BYTES: usize = 1200;
const LAST_BYTES: usize = 300;

pub(crate) fn recognize(start: &[u8]) -> Option<Study> {
    match Format::of_content(start)? {
        Format::Json | Format::Notebook => Some(|input| study(input, Format::Json)),
        Format::JsonLines => Some(|input| study(input, Format::JsonLines)),
        _ => None,
    }
}

fn study(input: &mut dyn Read, format: Format) -> Option<Box<dyn Overview>> {
    Some(Box::new(sketch(input, format).ok()?))
}

impl Overview for Sketch {
    fn show(&self, page: &mut Page, frame: &Frame, reader: Option<&Command>, _: bool) -> Exit {
        let style = page.style();
        page.overview_within(MOST_BYTES, |room| {
            // The records get their share first, so that a wide shape does not crowd them out.
            let (rows, shown) = records(self, style, room.part(1, 2));
            let mut room = rows.iter().fold(room, |room, row| room.less(Room::of(row)));
            let mut summary = SummaryLines { style, lines: Vec::new() };
            summary.add(self.summary.clone(), &mut room);
            let paths =
                self.shape.iter().take_while(|&row| summary.add(row.clone(), &mut room)).count();

            let mut frame = frame.clone();
            let is_list = self.path == "."
                && self.first.as_ref().is_some_and(|first| first.text.starts_with(b"["));
            let path = if is_list { ".[]" } else { &self.path };
            let narrow = |flags: &dyn Fn(Command) -> Command| reader.cloned().map(flags);
            frame.narrow = Vec::from_iter(narrow(&|reader| reader.with_value("--path", path)));
            let mut shape = "its shape".to_owned();
            if paths < self.shape.len() {
                frame.narrow.extend(narrow(&|reader| reader.with("--summary")));
                shape = format!("{paths} of its shape's {} rows", self.shape.len());
            }
            let (lines, records) = (frame.total_of("line"), counted(shown, "record"));
            frame.truncated = Some(format!("JSON of {lines}; showing {shape} and {records}"));
            (Frame { listing: summary.lines, ..frame }, rows)
        })
    }
}

/// The rows of the records that fit, and how many records those are.
fn records(sketch: &Sketch, style: Style, mut room: Room) -> (Vec<Rendered>, u64) {
    let is_lines = !sketch.last.is_empty();
    let most = if is_lines || !sketch.first.as_ref().is_some_and(is_whole_document) {
        FIRST_BYTES
    } else {
        LAST_BYTES
    };
    let first =
        sketch.first.iter().map(|first| render(first, is_lines, most.min(room.bytes / 2), style));
    let mut rows: Vec<_> = first.collect();
    rows.retain(|row| room.take(Room::of(row)));
    let gap = |next: &Sample| {
        let first = sketch.first.as_ref().map_or(0, |first| first.line) + 1;
        (first < next.line).then(|| style.omitted(&line_range(first, next.line - 1)))
    };
    room = room.less(sketch.last.last().and_then(gap).as_ref().map_or(Room::default(), Room::of));
    let last = sketch.last.iter().rev().map(|last| render(last, is_lines, LAST_BYTES, style));
    let last: Vec<_> = last.take_while(|row| room.take(Room::of(row))).collect();
    let shown = (rows.len() + last.len()) as u64;
    rows.extend(sketch.last.get(sketch.last.len() - last.len()).and_then(gap));
    rows.extend(last.into_iter().rev());
    (rows, shown)
}

fn is_whole_document(sample: &Sample) -> bool {
    matches!(&*sample.path, "" | ".")
}

fn render(sample: &Sample, is_lines: bool, most: usize, style: Style) -> Rendered {
    let text = escape::clip(&sample.text, most);
    let clipped = sample.clipped || text.len() < sample.text.len();
    let path = if sample.path.is_empty() { "." } else { &sample.path };
    let label = if is_lines { format!("{}:", sample.line) } else { format!("{path} = ") };
    style.render(&Row {
        label: label.as_bytes(),
        text: Some(&[text, if clipped && !style.json { "…".as_bytes() } else { b"" }].concat()),
        fields: &[
            ("path", (!is_lines).then_some(path.as_bytes()).into()),
            ("line", sample.line.into()),
            ("clipped", Field::flag(clipped)),
        ],
        ..Row::default()
    })
}
