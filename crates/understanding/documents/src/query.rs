//! What the user asked for, and how lists of names are spelled.

use bounded_base::view::{Error, Result};

pub type Matcher<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    /// `--path`.
    pub path: Option<&'a str>,
    /// Each `--fields` argument as typed: a list with commas.
    pub fields: &'a [String],
    /// Each `--where` argument as typed. All must hold.
    pub conditions: &'a [String],
    /// `--match`.
    pub matcher: Option<Matcher<'a>>,
    /// `--summary` of whatever the rest selects.
    pub summary: bool,
    /// In place of each selected record, a row for its value of this field, to be counted.
    pub values_of: Option<&'a str>,
    /// A row for each record, also where no field is named and the records are in an array.
    pub by_record: bool,
    /// The rows will be counted, and not shown.
    pub is_counted: bool,
    /// Rows are wanted as the input arrives, so nothing waits for a full block of it.
    pub eager: bool,
    pub part: Part<'a>,
}

/// How much of a file the input is. `start` is the file's own, where a table has its header.
#[derive(Clone, Copy, Default)]
pub enum Part<'a> {
    #[default]
    Whole,
    /// All from the `restart` of a row on.
    From { offset: u64, line: u64, start: &'a [u8] },
    /// Some lines below any header, with empty lines in place of the others.
    Lines { start: &'a [u8] },
}

impl Query<'_> {
    /// Whether it is about the fields of records.
    pub fn names_fields(&self) -> bool {
        !self.fields.is_empty() || !self.conditions.is_empty() || self.values_of.is_some()
    }
}

/// The offset of the first of the `wanted` bytes that is not between double quotes.
pub fn find_unquoted(text: &str, wanted: &[u8]) -> Option<usize> {
    let (mut inside, mut escaped) = (false, false);
    let found = text.bytes().position(|byte| {
        inside ^= byte == b'"' && !escaped;
        escaped = inside && byte == b'\\' && !escaped;
        wanted.contains(&byte) && !inside
    });
    // A quote that never closes is part of a name, as in `size"`.
    if inside { text.bytes().position(|byte| wanted.contains(&byte)) } else { found }
}

/// `text` without the quotes around it, if it has them.
pub fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

/// The names in one `--fields` argument.
pub fn field_names(mut list: &str) -> Result<Vec<&str>> {
    let mut names = Vec::new();
    while let Some(comma) = find_unquoted(list, b",") {
        names.push(list[..comma].trim());
        list = &list[comma + 1..];
    }
    names.push(list.trim());
    names.retain(|name| !name.is_empty());
    if names.is_empty() {
        return Err(Error::Invalid("--fields needs names, as in --fields id,title".into()));
    }
    Ok(names)
}
