//! Suggestions for a name that was not found.

use crate::sort::Sort;

/// The `most` candidates that look most like `wanted`, best first, whatever their letter case.
pub fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
    let mut scored: Vec<(f64, &str)> =
        candidates.into_iter().map(|name| (similarity(wanted, name), name)).collect();
    scored.order_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup_by_key(|(_, name)| *name);
    scored.into_iter().take(most).map(|(_, name)| name).collect()
}

/// The nearest candidate, if it is so near that `wanted` could be a typo of it.
pub fn meant<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(wanted, candidates, 1).pop().filter(|name| similarity(wanted, name) >= 0.8)
}

fn similarity(a: &str, b: &str) -> f64 {
    // It is quadratic in the length, and no typo hides this far into a name.
    let fold = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    strsim::jaro_winkler(&fold(a), &fold(b))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_typo_in_another_case_finds_its_name_once() {
        let names = ["id", "title", "state", "title"];
        assert_eq!(super::nearest("TITEL", names, 2), ["title", "state"]);
    }
}
