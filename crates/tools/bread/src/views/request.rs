//! What the user asked of a view, parsed once for all inputs.

use std::os::unix::ffi::OsStrExt;

use bounded_base::{Error, Result};
use bounded_logs::Window;
use bounded_page::Page;
use bounded_pattern::Pattern;

use crate::args::{Reading, View};
use crate::span::Span;
use crate::target::Target;

pub(crate) struct Request<'a> {
    pub view: &'a View,
    pub reading: &'a Reading,
    /// `--match`.
    pub pattern: Option<Pattern>,
    /// `--since` and `--until`.
    pub window: Option<Window>,
    /// Rows are wanted as they come, so a pipe is judged by its first lines.
    pub eager: bool,
}

impl<'a> Request<'a> {
    pub fn new(view: &'a View, reading: &'a Reading, page: &Page) -> Result<Self> {
        if reading.bytes.is_some() {
            return Err(no_ranges());
        }
        let patterns: Vec<_> = view.patterns.iter().map(|pattern| pattern.as_bytes()).collect();
        let pattern = (!patterns.is_empty()).then(|| Pattern::new(&patterns, Default::default()));
        let window =
            view.has_window().then(|| Window::parse(view.since.as_deref(), view.until.as_deref()));
        Ok(Self {
            view,
            reading,
            pattern: pattern.transpose()?,
            window: window.transpose().map_err(Error::new)?,
            eager: page.is_unlimited() || reading.head.is_some(),
        })
    }

    /// A range of lines means nothing where the rows are not lines.
    pub fn refuse_ranges(&self, targets: &[Target]) -> Result<()> {
        let has_range = targets.iter().any(|target| target.span != Span::Whole);
        if has_range && self.view.transforms() && !self.view.text && !self.view.errors {
            Err(no_ranges())
        } else {
            Ok(())
        }
    }
}

fn no_ranges() -> Error {
    Error::new("this view reads a whole file; drop the range, or pipe the range into bread")
}
