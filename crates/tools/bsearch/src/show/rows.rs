//! Gives each row the place from which a later page can find it again.

use super::printer::{Printer, Shown};
use super::saved::Saved;
use crate::job::Source;
use crate::place::{InFile, Place, Within};

pub(crate) struct Rows<'a> {
    pub printer: Printer<'a>,
    /// Where the input can be read only once.
    pub saved: Option<Saved>,
    pub file_has_rows: bool,
}

impl Rows<'_> {
    /// Whether rows are still of use, rather than only their number.
    #[inline]
    pub fn are_wanted(&self) -> bool {
        self.saved.as_ref().is_some_and(Saved::has_room) || !self.printer.pager.is_full()
    }

    /// The place of the row that would come next, were it from this file.
    pub fn place(&self, root: usize, path: Vec<u8>, within: Within) -> Place {
        match &self.saved {
            Some(saved) => Place::Saved(saved.end()),
            None => {
                Place::InFile(InFile { root, path, within, first_of_file: !self.file_has_rows })
            }
        }
    }

    #[inline]
    pub fn line(&mut self, source: &Source, mut shown: Shown<'_>, within: Within) {
        let first_of_file = !std::mem::replace(&mut self.file_has_rows, true);
        let saved =
            self.saved.as_mut().map(|saved| saved.line(source.into(), first_of_file, &mut shown));
        self.printer.line(source.into(), &shown, || match saved {
            Some(at) => Place::Saved(at),
            None => Place::InFile(InFile {
                root: source.root,
                path: source.path.clone(),
                within,
                first_of_file,
            }),
        });
    }

    /// A row about a whole file: its name, or its count.
    pub fn file(&mut self, source: &Source, count: Option<u64>) {
        let place = match &mut self.saved {
            Some(saved) => Place::Saved(saved.file(source.into(), count)),
            None => self.place(source.root, source.path.clone(), Within::default()),
        };
        self.printer.file(source.into(), count, place);
    }
}
