//! Which of several likely definitions to show first.

use crate::syntax::SymbolKind;
use crate::text::{first_word, words};

/// Folders of code that serves the main code, or copies it.
const SIDE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "demo",
    "demos",
    "deps",
    "dist",
    "doc",
    "docs",
    "documentation",
    "e2e",
    "example",
    "examples",
    "external",
    "fixtures",
    "fuzz",
    "generated",
    "mock",
    "mocks",
    "sample",
    "samples",
    "scripts",
    "selftests",
    "spec",
    "specs",
    "test",
    "testdata",
    "testing",
    "tests",
    "testsuite",
    "tools",
];

/// Folders of other people's code.
const VENDORED_FOLDERS: &[&str] = &[
    "3rdparty",
    "dist-packages",
    "node_modules",
    "site-packages",
    "third-party",
    "third_party",
    "thirdparty",
    "vendor",
    "vendored",
];

/// Words that mark a file as a test or as generated: `a_test.go`, `a.spec.ts`, `a.pb.go`.
const SIDE_WORDS: &[&str] = &[
    "bundle",
    "conftest",
    "gen",
    "generated",
    "min",
    "mock",
    "pb",
    "pb2",
    "spec",
    "test",
    "tests",
    "unittest",
];

/// What decides how likely a definition is to be the one that a reader means.
pub struct Traits<'a> {
    pub kind: SymbolKind,
    /// Whether it is a member of something.
    pub is_nested: bool,
    pub has_body: bool,
    /// Its first words, which hold the modifiers.
    pub code: &'a [u8],
}

impl Traits<'_> {
    /// Higher for likelier, and `None` for what only repeats a name that is defined elsewhere.
    pub fn strength(&self) -> Option<u8> {
        let strength = match (self.kind, self.is_nested, self.has_body) {
            (SymbolKind::Type | SymbolKind::Function, false, _) | (SymbolKind::Macro, _, true) => {
                90
            }
            (SymbolKind::Type, true, true) => 80,
            (SymbolKind::Function, true, _) => 70,
            (SymbolKind::Macro, ..) => 60,
            (SymbolKind::Value | SymbolKind::Type, ..) => 50,
            (SymbolKind::Member, ..) => 30,
            (SymbolKind::Prototype, ..) => 20,
            (SymbolKind::Module, ..) => 10,
            (SymbolKind::Extension | SymbolKind::Section | SymbolKind::Test, ..) => return None,
        };
        // What other files can use is likelier to be what all the matches refer to. In C, an
        // inline function is often the stub for a configuration that leaves the real one out.
        let is_inline = || {
            words(self.code).take(4).any(|word| word.ends_with(b"inline") || word == b"__inline__")
        };
        let reach = match first_word(self.code) {
            b"pub" | b"export" | b"public" | b"open" => 3,
            b"private" | b"fileprivate" => 0,
            b"static" if !self.is_nested => u8::from(is_inline()),
            _ => 2,
        };
        Some(strength + reach)
    }
}

/// The sort key of a likely definition of `name`, lower first.
///
/// Main code comes before all else, then the stronger definition, then a file that is named
/// after it, a public header, and the shorter way from the root.
pub fn definition_rank(path: &[u8], name: &[u8], strength: u8) -> u32 {
    let mut parts = path.rsplit(|&byte| byte == b'/');
    let file = parts.next().unwrap_or_default();
    let public = parts.clone().any(|folder| folder == b"include");
    let depth = parts.count().min(63) as u32;
    let stem = file.split(|&byte| byte == b'.').next().unwrap_or_default();
    let named_after = letters(stem).eq(letters(name));
    (distance_from_main_code(path).min(255) << 16)
        | (u32::from(u8::MAX - strength) << 8)
        | (u32::from(!named_after) << 7)
        | (u32::from(!public) << 6)
        | depth
}

/// Zero for main code, and more for tests, examples, generated files and other people's code.
/// Folders add up, so that those above the root of a search weigh the same on every path.
pub fn distance_from_main_code(path: &[u8]) -> u32 {
    let mut parts = path.rsplit(|&byte| byte == b'/');
    let of_file = u32::from(is_side_file(parts.next().unwrap_or_default()));
    let of_folder = |folder| {
        // As in `Library.Tests`.
        let folder =
            without_underscores(folder).rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        u32::from(is_any(folder, SIDE_FOLDERS)) + 2 * u32::from(is_any(folder, VENDORED_FOLDERS))
    };
    of_file + parts.map(of_folder).sum::<u32>()
}

fn is_side_file(file: &[u8]) -> bool {
    let stem = file.iter().rposition(|&byte| byte == b'.').map_or(file, |dot| &file[..dot]);
    let mut words = stem.split(|byte| b"._-".contains(byte));
    let (first, last) = (words.next().unwrap_or_default(), words.next_back());
    is_any(first, &["test", "tests", "mock", "conftest"])
        || last.is_some_and(|word| is_any(word, SIDE_WORDS))
        || [&b"Test"[..], b"Tests"]
            .iter()
            .any(|suffix| stem.len() > suffix.len() && stem.ends_with(suffix))
        || file.ends_with(b".d.ts")
        || file.ends_with(b".pyi")
}

fn is_any(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|entry| word.eq_ignore_ascii_case(entry.as_bytes()))
}

/// `__tests__` and `_vendor` are `tests` and `vendor`.
fn without_underscores(mut folder: &[u8]) -> &[u8] {
    while let [b'_', rest @ ..] | [rest @ .., b'_'] = folder {
        folder = rest;
    }
    folder
}

/// What `HashMap`, `hash_map` and `hash-map` have in common.
fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter().filter(|byte| !b"_-".contains(byte)).map(u8::to_ascii_lowercase)
}

#[cfg(test)]
mod tests {
    use super::definition_rank;

    #[test]
    fn main_code_comes_first_wherever_the_root_is() {
        let best_first = [
            ("src/deep/hash_map.c", 9),
            ("include/a/b.h", 9),
            ("src/a.c", 9),
            ("src/deep/a.c", 9),
            ("src/a.c", 1),
            ("src/a_test.c", 9),
            ("src/__tests__/a.c", 9),
            ("node_modules/a.c", 9),
        ];
        for root in ["", "./", "/srv/tests/vendor/"] {
            let ranks = best_first.map(|(path, strength)| {
                definition_rank(format!("{root}{path}").as_bytes(), b"HashMap", strength)
            });
            assert!(ranks.is_sorted_by(|a, b| a < b), "{root}: {ranks:?}");
        }
    }
}
