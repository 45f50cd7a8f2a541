//! How patterns are to be read.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// grep's default, `-G`.
    Basic,
    /// `-E`.
    Extended,
    /// `-F`.
    Fixed,
    /// `-P`.
    Perl,
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    /// `None` picks one for each pattern from its syntax.
    pub dialect: Option<Dialect>,
    pub ignore_case: bool,
    pub smart_case: bool,
    pub word: bool,
    pub whole_line: bool,
    /// A match may span lines.
    pub multiline: bool,
    /// `.` matches a newline too.
    pub dot_all: bool,
    /// The extent of each match will be shown, so it must be grep's: the longest.
    pub longest: bool,
    /// The text of each match's first group will be asked for.
    pub first_group: bool,
}
