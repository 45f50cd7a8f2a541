//! What the user asked of a view, parsed once for all inputs.

use std::os::unix::ffi::OsStrExt;
use std::sync::Mutex;

use bounded_base::{Error, Result, Sort};
use bounded_documents::without_needless_escapes;
use bounded_logs::Window;
use bounded_page::Page;
use bounded_pattern::{Doubt, Doubts, Options, Pattern};

use crate::args::{Reading, View};
use crate::kinds::InputKind;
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
    doubts: Doubts,
    /// The doubts that the input being read has raised.
    raised: Mutex<Vec<Doubt>>,
}

impl<'a> Request<'a> {
    pub fn new(view: &'a View, reading: &'a Reading, page: &Page) -> Result<Self> {
        if reading.bytes.is_some() {
            return Err(no_ranges());
        }
        let patterns: Vec<_> = view.patterns.iter().map(|pattern| pattern.as_bytes()).collect();
        // Whoever counts a group has written one, so its brackets are no text.
        let first_group = matches!(view.count_by.as_deref(), Some("match" | ":match"));
        let options = Options { first_group, ..Options::default() };
        let pattern = (!patterns.is_empty()).then(|| Pattern::new(&patterns, options));
        let window =
            view.has_window().then(|| Window::parse(view.since.as_deref(), view.until.as_deref()));
        Ok(Self {
            view,
            reading,
            pattern: pattern.transpose()?,
            window: window.transpose().map_err(Error::new)?,
            eager: page.is_unlimited() || reading.head.is_some(),
            doubts: Doubts::of(&patterns, reading.encoding.is_some(), reading.plain || view.errors),
            raised: Mutex::default(),
        })
    }

    /// Whether `--match`, if it is given, takes `text`.
    pub fn passes(&self, text: &[u8]) -> bool {
        let Some(pattern) = &self.pattern else { return true };
        let passes = pattern.is_match(text);
        if !passes {
            self.check_doubts(text, |other| pattern.is_match(other));
        }
        passes
    }

    /// The same for a line of an input of this kind. Writers of JSON differ in what they escape.
    pub fn line_passes(&self, kind: InputKind, line: &[u8]) -> bool {
        self.passes(&if kind.is_json() { without_needless_escapes(line) } else { line.into() })
    }

    /// Looks for what may hide a match in `text`. `matches_more` tries another form of it.
    pub fn check_doubts(&self, text: &[u8], matches_more: impl Fn(&[u8]) -> bool) {
        for doubt in self.doubts.raised_by(text, matches_more) {
            self.doubts.settle(doubt);
            self.raised.lock().expect("a panic aborts").push(doubt);
        }
    }

    /// The doubts that were raised since the last call.
    pub fn take_doubts(&self) -> Vec<Doubt> {
        let mut doubts = std::mem::take(&mut *self.raised.lock().expect("a panic aborts"));
        doubts.order_by(Ord::cmp);
        doubts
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

pub(super) fn no_ranges() -> Error {
    Error::new("this view reads a whole file; drop the range, or pipe the range into bread")
}
