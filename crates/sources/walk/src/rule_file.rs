//! One ignore file, and what it says of a name.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use bounded_base::escape;
use bstr::ByteSlice;
use gix_glob::pattern::Mode;
use gix_glob::{Pattern, wildmatch};

use crate::git::read_file;
use crate::prefilter::Prefilter;

/// One line of an ignore file.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(crate) file: Arc<RuleFile>,
    pub(crate) index: usize,
}

impl Rule {
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.index == other.index
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (pattern, line) = &self.file.rules[self.index];
        let text = escape::name(pattern.to_string().as_bytes());
        write!(f, "rule '{text}' at {}:{line}", escape::name(&self.file.path))
    }
}

#[derive(Debug)]
pub(crate) struct RuleFile {
    /// As it is shown.
    path: Vec<u8>,
    /// Each with its line number.
    rules: Vec<(Pattern, usize)>,
    ignores_case: bool,
    prefilter: Prefilter,
}

impl RuleFile {
    pub fn new(path: Vec<u8>, bytes: &[u8], ignores_case: bool) -> Self {
        let lines = gix_ignore::parse(bytes, false);
        let rules: Vec<_> = lines.map(|(pattern, line, _)| (pattern, line)).collect();
        let mut prefilter = Prefilter::default();
        for (index, (pattern, _)) in rules.iter().enumerate() {
            if ignores_case {
                prefilter.add(&pattern.text.to_ascii_lowercase(), index);
            } else {
                prefilter.add(&pattern.text, index);
            }
        }
        Self { path, rules, ignores_case, prefilter }
    }

    pub fn load(path: &Path, ignores_case: bool) -> Option<Self> {
        let bytes = read_file(path)?;
        let here = std::env::current_dir().unwrap_or_default();
        let shown = path.strip_prefix(here).unwrap_or(path);
        Some(Self::new(shown.as_os_str().as_bytes().to_vec(), &bytes, ignores_case))
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Whether the rule numbered `index` lets a path back in.
    pub fn is_negation(&self, index: usize) -> bool {
        self.rules[index].0.is_negative()
    }

    /// The number of the last rule that matches `name`, apart from the `lifted` ones. `path` gives
    /// its path from this file's folder.
    #[inline]
    pub fn last_match(
        &self,
        name: &[u8],
        path: impl Fn() -> Vec<u8>,
        is_folder: bool,
        lifted: &[usize],
    ) -> Option<usize> {
        let mut last = None;
        let offer = |index| {
            if last < Some(index)
                && !lifted.contains(&index)
                && self.matches(index, name, &path, is_folder)
            {
                last = Some(index);
            }
        };
        if self.ignores_case && name.iter().any(u8::is_ascii_uppercase) {
            self.prefilter.candidates(&name.to_ascii_lowercase(), offer);
        } else {
            self.prefilter.candidates(name, offer);
        }
        last
    }

    fn matches(
        &self,
        index: usize,
        name: &[u8],
        path: impl Fn() -> Vec<u8>,
        is_folder: bool,
    ) -> bool {
        let (pattern, _) = &self.rules[index];
        let mut mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        mode.set(wildmatch::Mode::IGNORE_CASE, self.ignores_case);
        if pattern.mode.contains(Mode::MUST_BE_DIR) && !is_folder {
            false
        } else if pattern.mode.contains(Mode::NO_SUB_DIR) && !pattern.mode.contains(Mode::ABSOLUTE)
        {
            pattern.matches(name.as_bstr(), mode)
        } else {
            pattern.matches(path().as_bstr(), mode)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const RULE: &str =
        r"!?(a|b|B|ab|abab|\.c|é|/|\*|\*\*|\?|\[ab\]|\[!a\]|\[/a\]|\[\]a\]|\[|\]|\\| ){1,5}";
    const NAME: &str = r"(a|b|A|B|ab|\.c|é|\*|\[|\]| ){1,4}";

    proptest! {
        #![proptest_config(bounded_testing::seeded(1500))]

        #[test]
        fn the_prefilter_holds_back_no_rule_that_matches(
            rules in prop::collection::vec(RULE, 1..8),
            names in prop::collection::vec(("(a/|b/|ab/){0,2}", NAME), 20),
            (ignores_case, is_folder) in any::<(bool, bool)>(),
        ) {
            let file = RuleFile::new(Vec::new(), rules.join("\n").as_bytes(), ignores_case);
            for (folder, name) in names {
                let path = || format!("{folder}{name}").into_bytes();
                let mut all = 0..file.rules.len();
                let unfiltered = all.rfind(|&at| file.matches(at, name.as_bytes(), path, is_folder));
                prop_assert_eq!(file.last_match(name.as_bytes(), path, is_folder, &[]), unfiltered);
            }
        }
    }
}
