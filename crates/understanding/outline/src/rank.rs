//! Which of several likely definitions to show first.

use crate::Language;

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

/// The sort key of a likely definition of `name`, lower first.
///
/// Main code comes before all else, then the stronger definition, then a file that is named
/// after it, a public header, and the shorter way from the root.
pub fn definition_rank(path: &[u8], name: &[u8], strength: u8) -> u32 {
    let mut parts = path.rsplit(|&byte| byte == b'/');
    let file = parts.next().unwrap_or_default();
    // Folders add up, so that those above the root of the search weigh the same on every path.
    let mut distance = u32::from(is_side_file(file));
    let mut depth = 0;
    let mut public = false;
    for folder in parts {
        let folder = without_underscores(folder);
        distance += u32::from(is_any(folder, SIDE_FOLDERS));
        distance += 2 * u32::from(is_any(folder, VENDORED_FOLDERS));
        public |= folder == b"include";
        depth = (depth + 1).min(63);
    }
    let stem = file.split(|&byte| byte == b'.').next().unwrap_or_default();
    let named_after = letters(stem).eq(letters(name));
    (distance.min(255) << 16)
        | (u32::from(u8::MAX - strength) << 8)
        | (u32::from(!named_after) << 7)
        | (u32::from(!public) << 6)
        | depth
}

fn is_side_file(file: &[u8]) -> bool {
    let stem = file.iter().rposition(|&byte| byte == b'.').map_or(file, |dot| &file[..dot]);
    let mut words = stem.split(|byte| b"._-".contains(byte));
    let (first, last) = (words.next().unwrap_or_default(), words.next_back());
    is_any(first, &["test", "tests", "mock", "conftest"])
        || last.is_some_and(|word| is_any(word, SIDE_WORDS))
        || Language::of_path(file) == Some(Language::Java)
            && (stem.ends_with(b"Test") || stem.ends_with(b"Tests"))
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
