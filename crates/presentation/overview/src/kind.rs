//! What the overviews by kind have in common.

use std::io::Read;

use bounded_base::Exit;
use bounded_page::{Command, Frame, Page, Room, Style};

/// An overview of one kind of output.
pub trait Overview: Send {
    /// Shows it within `frame`. `reader` is the bread command that reads the saved copy. If it is
    /// `numbered`, every line of the output that it shows has its number.
    fn show(
        &self,
        page: &mut Page,
        frame: &Frame,
        reader: Option<&Command>,
        numbered: bool,
    ) -> Exit;
}

/// Reads the whole output, and gives nothing if that proves not to be of the kind after all.
pub(crate) type Study = fn(&mut dyn Read) -> Option<Box<dyn Overview>>;

/// The `[summary]` lines of an overview. They are its point, so unlike those of a page they may
/// take all of the room.
pub(crate) struct SummaryLines {
    pub style: Style,
    pub lines: Vec<String>,
}

impl SummaryLines {
    pub fn cost(style: Style, line: &str) -> Room {
        if style.json {
            let mut quoted = Vec::new();
            bounded_base::escape::json(line.as_bytes(), &mut quoted);
            Room { bytes: quoted.len() + 1, lines: 0 }
        } else {
            Room::of(&style.summary(line))
        }
    }

    /// Adds a line if there is room for it.
    pub fn add(&mut self, line: String, room: &mut Room) -> bool {
        let fits = room.take(Self::cost(self.style, &line));
        self.lines.extend(fits.then_some(line));
        fits
    }
}
