//! Suggestions for a name that was not found.

/// The `most` candidates that look most like `wanted`, best first, whatever their letter case.
pub fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
    // Similarity is quadratic in the length, and no typo hides this far into a name.
    let fold = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let wanted = fold(wanted);
    let mut scored: Vec<(f64, &str)> = candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wanted, &fold(name)), name))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup_by_key(|(_, name)| *name);
    scored.into_iter().take(most).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_typo_in_another_case_finds_its_name_once() {
        let names = ["id", "title", "state", "title"];
        assert_eq!(super::nearest("TITEL", names, 2), ["title", "state"]);
    }
}
