//! The user's own choice of files: ripgrep's globs and types, and grep's name filters.
//!
//! A filter only narrows. It never brings back what an ignore file excludes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bounded_base::{Error, Result, escape};
use globset::{Glob, GlobMatcher};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::types::{Types, TypesBuilder};

/// One of grep's filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameRule {
    Include,
    Exclude,
    ExcludeFolder,
}

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Read as an ignore file, so what it "ignores" is what is wanted.
    globs: Option<Gitignore>,
    types: Option<Types>,
    names: Vec<(NameRule, GlobMatcher)>,
}

impl Filter {
    pub fn new(globs: &[String], types: &[String], names: &[(NameRule, String)]) -> Result<Self> {
        let bad = |glob: &str, why: &dyn std::fmt::Display| {
            let why = why.to_string();
            let why = why.rsplit("': ").next().unwrap_or_default();
            Error::new(format!("bad glob '{}': {why}", escape::name(glob.as_bytes())))
        };
        let mut filter = Self::default();
        if !globs.is_empty() {
            let mut builder = GitignoreBuilder::new(".");
            builder.allow_unclosed_class(false);
            for glob in globs {
                // `./x` means the top, and `#` starts no comment here.
                let line = glob
                    .strip_prefix("./")
                    .map_or(glob.replace('#', "\\#"), |rest| format!("/{rest}"));
                builder.add_line(None, &line).map_err(|why| bad(glob, &why))?;
            }
            filter.globs = Some(builder.build().map_err(|why| bad(&globs[0], &why))?);
        }
        if !types.is_empty() {
            filter.types = Some(select_types(types)?);
        }
        for (rule, glob) in names {
            let compiled = Glob::new(glob.trim_end_matches('/')).map_err(|why| bad(glob, &why))?;
            filter.names.push((*rule, compiled.compile_matcher()));
        }
        Ok(filter)
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_none() && self.types.is_none() && self.names.is_empty()
    }

    /// What the globs say of a path: as it is shown, or else from its root.
    pub fn globbed(&self, path: &[u8], root_length: usize, is_folder: bool) -> Option<bool> {
        let globs = self.globs.as_ref()?;
        let ask = |path: &[u8]| match globs.matched(Path::new(OsStr::from_bytes(path)), is_folder) {
            Match::None => None,
            found => Some(found.is_ignore()),
        };
        ask(path).or_else(|| ask(path.get(root_length..).filter(|_| root_length > 0)?))
    }

    /// Whether the globs choose files, rather than only exclude some.
    pub fn selects(&self) -> bool {
        self.globs.as_ref().is_some_and(|globs| globs.num_ignores() > 0)
    }

    pub(crate) fn admits(
        &self,
        prefix: &[u8],
        root_length: usize,
        name: &[u8],
        is_folder: bool,
    ) -> bool {
        let path = [prefix, name].concat();
        let [name, shown] = [name, &path].map(|bytes| Path::new(OsStr::from_bytes(bytes)));
        let globbed = self.globbed(&path, root_length, is_folder);
        let mut names =
            self.names.iter().filter(|(rule, _)| (*rule == NameRule::ExcludeFolder) == is_folder);
        // As in grep: the last match decides, and with none, a leading --include excludes.
        let by_default = names.clone().next().is_none_or(|(rule, _)| *rule != NameRule::Include);
        let last = names.rfind(|(_, glob)| {
            glob.is_match(name) || (glob.glob().glob().contains('/') && glob.is_match(shown))
        });
        last.map_or(by_default, |(rule, _)| *rule == NameRule::Include)
            && globbed.unwrap_or(is_folder || !self.selects())
            && self.types.as_ref().is_none_or(|types| !types.matched(name, is_folder).is_ignore())
    }
}

fn select_types(names: &[String]) -> Result<Types> {
    let mut builder = TypesBuilder::new();
    let known = builder.add_defaults().definitions();
    for name in names {
        // People also say `-t rs` and `-t tsx`.
        let by_extension = || known.iter().find(|kind| kind.globs().contains(&format!("*.{name}")));
        let Some(kind) = known.iter().find(|kind| kind.name() == name).or_else(by_extension) else {
            let nearest =
                bounded_base::nearest(name, known.iter().map(|kind| kind.name()), 3).join(", ");
            let name = escape::name(name.as_bytes());
            return Err(Error::new(format!(
                "unknown file type '{name}'; the nearest are {nearest}, or use -g"
            )));
        };
        builder.select(kind.name());
    }
    builder.build().map_err(|why| Error::new(why.to_string()))
}
