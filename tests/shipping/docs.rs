//! Runs the `console` blocks of the docs, and follows their links.
//!
//! Each block is one bash session in an empty folder. A line that starts with `$ ` is a command,
//! and the lines after it are its stdout and stderr. A line holding only `…` stands for any number
//! of lines, and `…` inside a line for any text.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkout;
use crate::support::Sandbox;

const ANY: &str = "…";

/// Prints a byte that no example shows, and leaves `$?` for the next command.
const PRELUDE: &str = r"exec 2>&1; part() { local status=$?; printf '\036'; return $status; }";

struct Step<'a> {
    line: usize,
    command: &'a str,
    expected: Vec<&'a str>,
}

fn pages() -> Vec<PathBuf> {
    let files = [checkout().to_owned(), checkout().join("docs"), checkout().join("docs/internals")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn sessions(page: &str) -> Vec<Vec<Step<'_>>> {
    let mut sessions = Vec::new();
    let mut lines = page.lines().zip(1..);
    while lines.any(|(text, _)| text == "```console") {
        let mut steps: Vec<Step> = Vec::new();
        for (text, line) in lines.by_ref().take_while(|(text, _)| *text != "```") {
            match (text.strip_prefix("$ "), steps.last_mut()) {
                (Some(command), _) => steps.push(Step { line, command, expected: Vec::new() }),
                (None, Some(step)) => step.expected.push(text),
                (None, None) => panic!("line {line}: a console block must start with a command"),
            }
        }
        sessions.push(steps);
    }
    sessions
}

/// What the first command that differs from the page printed.
fn difference(steps: &[Step]) -> Option<String> {
    let script: String = steps.iter().map(|step| format!("\n{}\npart", step.command)).collect();
    let ran = Sandbox::new().sh(&format!("{PRELUDE}{script}"));
    let mut outputs = ran.out.split('\x1e');
    steps.iter().find_map(|Step { line, command, expected }| {
        let actual = outputs.next().unwrap_or("(the session had ended)");
        (!lines_match(expected, &actual.lines().collect::<Vec<_>>())).then(|| {
            format!("{line}: $ {command}\n-- page:\n{}\n-- actual:\n{actual}", expected.join("\n"))
        })
    })
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        ([ANY, rest @ ..], _) => (0..=actual.len()).any(|skip| lines_match(rest, &actual[skip..])),
        ([pattern, rest @ ..], [line, more @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, more)
        }
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(ANY) else { return pattern == line };
    line.strip_prefix(start).is_some_and(|line| {
        (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| line_matches(rest, end))
    })
}

fn prose(page: &str) -> impl Iterator<Item = &str> {
    let mut fenced = false;
    page.lines().filter(move |line| {
        fenced ^= line.trim_start().starts_with("```");
        !fenced
    })
}

fn relative_links(page: &str) -> impl Iterator<Item = &str> {
    let outside_code = prose(page).flat_map(|line| line.split('`').step_by(2));
    let targets = outside_code.flat_map(|text| text.split("](").skip(1));
    targets.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|link| !link.contains("://"))
}

/// The anchors that Markdown renderers give to headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|line| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "")
    })
}

fn resolves(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    match anchor {
        "" => target.exists(),
        _ => fs::read_to_string(target).is_ok_and(|page| anchors(&page).any(|has| has == anchor)),
    }
}

#[test]
fn examples_print_what_the_docs_show() {
    let mut failures = Vec::new();
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for failure in sessions(&page).iter().filter_map(|steps| difference(steps)) {
            failures.push(format!("{}:{failure}", path.display()));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn relative_links_resolve() {
    let mut broken = Vec::new();
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = relative_links(&page).filter(|link| !resolves(&path, link));
        broken.extend(links.map(|link| format!("{}: {link}", path.display())));
    }
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let passes =
        |body: &str| difference(&sessions(&format!("```console\n{body}\n```"))[0]).is_none();
    assert!(passes("$ n=12; false\n$ echo $? >&2; seq $n\n1\n1\n…\n1…"));
    assert!(!passes("$ seq 3\n1\n2"));
    assert!(!passes("$ seq 3\n…\n2"));
    assert!(!passes("$ echo abc\na…b"));
    assert!(!passes("$ exit\n$ true"));
}
