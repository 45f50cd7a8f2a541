//! The user's own choice of files: ripgrep's globs and types, grep's name filters and find's tests.
//!
//! A filter only narrows. It never brings back what an ignore file excludes.

mod condition;
mod glob;
mod wildcard;

use bounded_base::{Error, Result, escape};
pub use condition::Condition;
pub(crate) use condition::{Candidate, Choice};
pub use glob::Glob;
pub(crate) use glob::RootPaths;
use glob::Syntax;
use ignore::types::TypesBuilder;
pub use wildcard::Wildcard;

use crate::listing::FileKind;

/// One of grep's filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameRule {
    Include,
    Exclude,
    ExcludeFolder,
}

/// Globs that each include or exclude, of which the last to match decides.
#[derive(Clone, Debug, Default)]
struct GlobList {
    /// Each with whether it includes.
    globs: Vec<(Glob, bool)>,
    /// What no glob matches is left out.
    is_closed: bool,
}

impl GlobList {
    fn add(&mut self, text: &str, syntax: Syntax) -> Result<()> {
        self.globs.push((Glob::new(text, syntax)?, !syntax.excludes));
        Ok(())
    }

    fn last_match(&self, root: &RootPaths, entry: &Candidate<'_>) -> Option<bool> {
        let (folder, is_folder) =
            (&entry.prefix[entry.root_length..], entry.kind == FileKind::Folder);
        let mut globs = self.globs.iter();
        Some(globs.rfind(|(glob, _)| glob.matches(root, folder, entry.name, is_folder))?.1)
    }

    fn admits(&self, root: &RootPaths, entry: &Candidate<'_>) -> bool {
        self.last_match(root, entry).unwrap_or(!self.is_closed)
    }
}

/// An entry must pass every kind of filter that is given. The default passes all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    globs: GlobList,
    types: GlobList,
    file_names: GlobList,
    folder_names: GlobList,
    condition: Option<Condition>,
}

impl Filter {
    /// Adds globs as ripgrep's `-g` reads them: one that starts with `!` excludes.
    pub fn globs(self, globs: &[String]) -> Result<Self> {
        self.globs_in(globs, Syntax::default())
    }

    pub fn globs_ignoring_case(self, globs: &[String]) -> Result<Self> {
        self.globs_in(globs, Syntax { ignores_case: true, ..Syntax::default() })
    }

    fn globs_in(mut self, globs: &[String], syntax: Syntax) -> Result<Self> {
        for glob in globs.iter().filter(|glob| !glob.is_empty()) {
            let negated = glob.strip_prefix('!');
            let excludes = negated.is_some();
            self.globs.add(negated.unwrap_or(glob), Syntax { excludes, ..syntax })?;
            self.globs.is_closed |= !excludes;
        }
        Ok(self)
    }

    /// Adds ripgrep's file types, as its `-t` and `-T` do.
    pub fn types(mut self, selected: &[String], negated: &[String]) -> Result<Self> {
        for (names, excludes) in [(selected, false), (negated, true)] {
            for name in names {
                for glob in globs_of_type(name)? {
                    self.types.add(&glob, Syntax { excludes, ..Syntax::default() })?;
                }
            }
        }
        self.types.is_closed |= !selected.is_empty();
        Ok(self)
    }

    /// Adds grep's filters, in the order in which they were given.
    pub fn names(mut self, rules: &[(NameRule, String)]) -> Result<Self> {
        for (rule, glob) in rules {
            let excludes = *rule != NameRule::Include;
            let list = match rule {
                NameRule::ExcludeFolder => &mut self.folder_names,
                NameRule::Include | NameRule::Exclude => &mut self.file_names,
            };
            // As in grep, it is the first rule that decides about the files that none matches.
            list.is_closed |= list.globs.is_empty() && !excludes;
            list.add(glob, Syntax { like_grep: true, excludes, ..Syntax::default() })?;
        }
        Ok(self)
    }

    pub fn condition(self, condition: Option<Condition>) -> Self {
        Self { condition, ..self }
    }

    pub fn is_empty(&self) -> bool {
        let lists = [&self.globs, &self.types, &self.file_names, &self.folder_names];
        self.condition.is_none() && lists.iter().all(|list| list.globs.is_empty())
    }

    /// Whether it picks entries out, so that a folder may be walked without being wanted itself.
    pub fn selects(&self) -> bool {
        self.globs.is_closed || self.condition.is_some()
    }

    pub(crate) fn choose(&self, root: &RootPaths, entry: &Candidate<'_>) -> Choice {
        let mut choice = self.test(entry);
        let globbed = self.globs.last_match(root, entry);
        choice.selected &= globbed.unwrap_or(!self.globs.is_closed);
        if entry.kind != FileKind::Folder {
            choice.selected &=
                self.types.admits(root, entry) && self.file_names.admits(root, entry);
        } else if globbed == Some(false) || !self.folder_names.admits(root, entry) {
            choice = Choice { selected: false, pruned: true };
        }
        choice
    }

    /// What the condition alone makes of `entry`.
    pub(crate) fn test(&self, entry: &Candidate<'_>) -> Choice {
        let mut choice = Choice { selected: self.condition.is_none(), pruned: false };
        if let Some(condition) = &self.condition {
            condition.holds(entry, &mut choice);
        }
        choice
    }
}

fn globs_of_type(name: &str) -> Result<Vec<String>> {
    let known = TypesBuilder::new().add_defaults().definitions();
    // People also say `-t rs` and `-t tsx`.
    let by_extension = || known.iter().find(|kind| kind.globs().contains(&format!("*.{name}")));
    if let Some(kind) = known.iter().find(|kind| kind.name() == name).or_else(by_extension) {
        return Ok(kind.globs().to_vec());
    }
    if name == "all" {
        return Ok(known.iter().flat_map(|kind| kind.globs().to_vec()).collect());
    }
    let nearest = bounded_base::nearest(name, known.iter().map(|kind| kind.name()), 3).join(", ");
    let advice =
        if nearest.is_empty() { String::new() } else { format!("the nearest are {nearest}, or ") };
    Err(Error::new(format!(
        "unknown file type '{}'; {advice}use -g",
        escape::name(name.as_bytes())
    )))
}
