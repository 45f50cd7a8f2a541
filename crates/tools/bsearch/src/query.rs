//! What a search is asked for, apart from its pattern and its paths.

/// What the rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Lines,
    /// A row for each match.
    Parts,
    Counts,
    FilesWith,
    FilesWithout,
    /// The files that a search would look at.
    Files,
    Quiet,
}

impl Mode {
    pub fn shows_lines(self) -> bool {
        matches!(self, Self::Lines | Self::Parts)
    }
}

/// What to do with a binary file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    /// Search a named one, without showing its lines, and skip the others.
    Named,
    Skip,
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Context {
    pub before: u64,
    pub after: u64,
}

/// What is shown of the definition that holds a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Enclosing {
    Header,
    Whole,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    pub mode: Mode,
    pub invert: bool,
    pub binary: Binary,
    /// Also `Some`, with no lines, where groups of rows only need a `--` between them.
    pub context: Option<Context>,
    pub enclosing: Option<Enclosing>,
    /// `-m` limits selected lines, or matches where those can span lines.
    pub most_lines: u64,
    pub most_matches: u64,
    /// Counts are of matches, and not of lines.
    pub counts_matches: bool,
    pub columns: bool,
    /// The row of each match shows all of its line.
    pub parts_in_full: bool,
}

impl Query {
    /// Whether lines that are not selected may be shown.
    pub fn has_surroundings(&self) -> bool {
        let has_context = self.context.is_some_and(|context| context != Context::default());
        self.enclosing.is_some() || (self.mode == Mode::Lines && has_context)
    }
}
