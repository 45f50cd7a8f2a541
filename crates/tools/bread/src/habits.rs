//! What people type at bread because they are used to head, tail and jq.

use std::ffi::OsString;
use std::path::Path;

use bounded_base::{Error, Result};
use bounded_page::{Command, Flag};

/// Flags of other programs, and what does their job here.
pub(crate) const ADVICE: &[(&str, &str)] = &[
    ("columns cols select", "--fields A,B"),
    ("grep filter level", "--match REGEX"),
    ("range", "FILE:FIRST-LAST"),
    ("r raw-output", "--raw"),
    ("v", "--verbose for a header; control characters are always shown"),
];

/// Rewrites the spellings of head and tail that can mean only one thing.
pub(crate) fn respell(
    words: &[OsString],
    takes_value: impl Fn(&str) -> bool,
) -> Result<Vec<OsString>> {
    let text = |at: usize| words.get(at).and_then(|word| word.to_str()).unwrap_or_default();
    let is_start = |word: &str| word.strip_prefix('+').is_some_and(is_number);
    let (mut ours, mut at) = (Vec::new(), 0);
    while at < words.len() && text(at) != "--" {
        let (word, next) = (text(at), text(at + 1));
        let is_value = || at > 0 && takes_value(text(at - 1));
        if let Some(error) = needs_classic([word, next, text(at + 2)], words)
            && !is_value()
        {
            return Err(error);
        }
        let (flag, value, length) = match word.split_once('=') {
            Some(("--lines", value)) => ("--lines", value, 1),
            _ if word.starts_with("-n+") => ("-n", &word[2..], 1),
            _ => (word, next, 2),
        };
        let rewritten = match flag {
            "--head" | "--tail" if next == "-c" && (flag == "--head" || is_start(text(at + 2))) => {
                Some(("-c", text(at + 2), 3))
            }
            "--head" | "--tail" if matches!(next, "-n" | "--lines") => {
                Some((flag, text(at + 2), 3))
            }
            "--head" | "--tail" if next.starts_with("-n") => Some((flag, &next[2..], 2)),
            "--lines" | "-n" if is_start(value) && !exists(value) => {
                Some(("--tail", value, length))
            }
            "--lines" if is_number(value) => Some(("--head", value, length)),
            _ if is_start(word) && !exists(word) => Some(("--tail", word, 1)),
            _ => None,
        };
        match rewritten {
            Some((flag, value, length)) if !is_value() => {
                ours.extend([flag.into(), value.into()]);
                at += length;
            }
            _ => {
                ours.push(words[at].clone());
                at += 1;
            }
        }
    }
    ours.extend(words.iter().skip(at).cloned());
    Ok(ours)
}

/// The error for what only head or tail can do, if `words` start with that. `all` are the user's.
fn needs_classic(words: [&str; 3], all: &[OsString]) -> Option<Error> {
    let from_end = |word: &str| word.strip_prefix('-').is_some_and(is_number);
    let (what, classic) = match words {
        ["--head" | "--lines", count, _] | ["--head", "-n", count] if from_end(count) => {
            ("leave out the last lines", vec!["head", "-n", count])
        }
        ["-c" | "--bytes", count, _] if from_end(count) => {
            ("leave out the last bytes", vec!["head", "-c", count])
        }
        ["--tail", "-c" | "--bytes", count] if is_number(count) => {
            ("count bytes from the end", vec!["tail", "-c", count])
        }
        ["-f" | "-F" | "--follow", ..] => ("wait for a file to grow", vec!["tail", "-f"]),
        _ => return None,
    };
    let files = all.iter().filter(|word| Path::new(word).is_file()).cloned();
    let limit = if classic[1] == "-f" { " --no-limit" } else { "" };
    let classic = Command::quote(classic.into_iter().map(OsString::from).chain(files));
    Some(Error::new(format!("cannot {what}; use: {classic} | bread{limit}")))
}

/// Refuses a command line that would bury its mistake under a page of the file, or drop a flag in
/// silence. `selects_once` tells the flags that choose rows and can have only one value.
pub(crate) fn check(command: &Command, selects_once: impl Fn(&str) -> bool) -> Result<()> {
    for (at, flag) in command.flags.iter().enumerate() {
        let mut same = command.flags[..at].iter().filter(|other| other.name == flag.name);
        if let Some(other) = same.find(|other| value_of(other) != value_of(flag))
            && selects_once(&flag.name)
        {
            let (first, second) = (Command::quote(&other.words), Command::quote(&flag.words));
            return Err(Error::new(format!(
                "--{} takes one value, but there is {first} and {second}; run bread once for each",
                flag.name
            )));
        }
    }
    if let Some(flag) = command.flags.iter().find(|flag| flag.name == "lines") {
        return Err(range_as_flag(command, &value_of(flag)));
    }
    for (at, operand) in command.operands.iter().enumerate() {
        let word = operand.to_str().unwrap_or_default();
        let rest = || {
            let mut rest = command.clone();
            rest.operands.remove(at);
            rest
        };
        let fix = if command.has("number") && is_number(word) {
            let rest = rest().without(&["number"]);
            let [first, last] =
                ["--head", "--tail"].map(|flag| rest.clone().with_value(flag, word));
            format!("-n numbers lines; for the first {word}: {first} ; for the last: {last}")
        } else if at == 0 && is_filter(word) && reads_json(&command.operands[1..]) {
            format!("for a part of a JSON document: {}", rest().with_value("--path", word))
        } else {
            continue;
        };
        if !exists(word) {
            return Err(Error::about(word.as_bytes(), format!("no such file; {fix}")));
        }
    }
    Ok(())
}

/// `--lines` with anything but a count.
fn range_as_flag(command: &Command, value: &str) -> Error {
    let mut fixed = command.clone().without(&["lines"]);
    match value.split_once(['-', ',', ':']) {
        Some((first, last)) if is_number(first) && (last.is_empty() || is_number(last)) => {
            if fixed.operands.is_empty() {
                fixed.operands.push("/dev/stdin".into());
            }
            fixed.operands.iter_mut().for_each(|file| file.push(format!(":{first}-{last}")));
            Error::new(format!("a range of lines goes after the file's name: {fixed}"))
        }
        _ => Error::new("--lines takes a count, as in head; for a range write FILE:FIRST-LAST"),
    }
}

/// Of `--head 2`, `--head=2` or `-2`.
fn value_of(flag: &Flag) -> String {
    match &flag.words[..] {
        [only] => {
            let word = only.to_string_lossy();
            word.split_once('=').map_or(word.trim_start_matches('-'), |(_, value)| value).to_owned()
        }
        words => words.last().map(|word| word.to_string_lossy().into_owned()).unwrap_or_default(),
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn exists(word: &str) -> bool {
    Path::new(word).symlink_metadata().is_ok()
}

fn is_filter(word: &str) -> bool {
    word.starts_with('.') && !word.contains('/') && (!word.contains(':') || word.contains('['))
}

fn reads_json(files: &[OsString]) -> bool {
    let is_json = |name: &[u8]| name.ends_with(b".json") || name.ends_with(b".jsonl");
    files.first().is_some_and(|file| is_json(file.as_encoded_bytes()))
}
