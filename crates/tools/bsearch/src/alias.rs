//! Whether bsearch would select the lines that grep selects.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use bounded_cli::alias::{files, is_colour};
use bounded_page::{Command, Flag};
use bounded_pattern::{Dialect, Options, Pattern};

const DIALECTS: [(&str, Dialect); 3] = [
    ("basic-regexp", Dialect::Basic),
    ("extended-regexp", Dialect::Extended),
    ("fixed-strings", Dialect::Fixed),
];
/// With these, a match depends on where a line ends or on what a letter is.
const DELICATE_FLAGS: [&str; 3] = ["ignore-case", "word-regexp", "line-regexp"];

/// The flags that make bsearch read `command` as grep does, if any can.
pub(crate) fn flags(command: &Command) -> Option<Vec<&'static str>> {
    let mut dialects = DIALECTS.iter().filter(|(name, _)| command.has(name));
    let dialect = dialects.next().map(|(_, dialect)| *dialect);
    if dialects.next().is_some() || !command.flags.iter().all(means_the_same) {
        return None;
    }
    let (patterns, paths) = patterns(command)?;
    let reading = dialect.unwrap_or(Dialect::Basic);
    let is_fixed = reading == Dialect::Fixed;
    let is_plain = |pattern: &&str| {
        pattern.is_ascii() && (is_fixed || !pattern.contains(['.', '[', '$', '\\']))
    };
    let delicate =
        !patterns.iter().all(is_plain) || DELICATE_FLAGS.iter().any(|name| command.has(name));
    // grep's -w has rules of its own for a match that is empty or ends in a sign.
    let is_word = |pattern: &&str| {
        !pattern.is_empty() && pattern.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
    };
    let same = (!command.has("word-regexp") || patterns.iter().all(is_word))
        && !patterns.iter().any(|pattern| pattern.contains(['\n', '\r']))
        && (is_fixed || patterns.iter().all(|pattern| is_portable(pattern, reading)))
        && Pattern::new(&patterns, Options { dialect: Some(reading), ..Options::default() })
            .is_ok()
        && sees_the_same(command, paths, delicate);
    let added = [
        (dialect.is_none(), "-G"),
        (!command.has("line-number"), "-N"),
        (command.has("recursive"), "-u"),
    ];
    same.then(|| added.into_iter().filter_map(|(needed, flag)| needed.then_some(flag)).collect())
}

/// The data modes are absent, because a cut would change their exit code.
fn means_the_same(flag: &Flag) -> bool {
    let made_of = |signs: &str| {
        let fits = |sign: char| sign.is_ascii_alphanumeric() || signs.contains(sign);
        value(flag).is_some_and(|value| !value.is_empty() && value.chars().all(fits))
    };
    match flag.name.as_str() {
        "regexp" | "invert-match" | "line-number" | "with-filename" | "no-filename"
        | "no-messages" | "recursive" | "I" => true,
        "max-count" | "after-context" | "before-context" | "context" => {
            value(flag).is_some_and(|count| count.parse::<u32>().is_ok())
        }
        "include" | "exclude" => made_of("._-*?"),
        "exclude-dir" => made_of("._-"),
        name => {
            is_colour(flag)
                || DELICATE_FLAGS.contains(&name)
                || DIALECTS.iter().any(|(dialect, _)| *dialect == name)
        }
    }
}

/// The value in `-e VALUE` or `--regexp=VALUE`; for `-5`, the number.
fn value(flag: &Flag) -> Option<&str> {
    match &flag.words[..] {
        [_, value] => value.to_str(),
        [word] => {
            let word = word.to_str()?;
            word.split_once('=').map(|(_, value)| value).or(word.strip_prefix('-'))
        }
        _ => None,
    }
}

fn values<'a>(command: &'a Command, name: &str) -> Option<Vec<&'a str>> {
    command.flags.iter().filter(|flag| flag.name == name).map(value).collect()
}

/// The patterns, and the operands that are left.
fn patterns(command: &Command) -> Option<(Vec<&str>, &[OsString])> {
    if command.has("regexp") {
        return Some((values(command, "regexp")?, &command.operands));
    }
    let (pattern, paths) = command.operands.split_first()?;
    Some((vec![pattern.to_str()?], paths))
}

/// Leaves out what we read as ripgrep does, such as `\d` and `(?i)`, and what POSIX leaves open.
fn is_portable(pattern: &str, dialect: Dialect) -> bool {
    let mut signs = pattern.chars();
    while signs.any(|sign| sign == '\\') {
        if !signs.next().is_some_and(|sign| r".*[]^$\/|(){}+?<>bBwWsS".contains(sign)) {
            return false;
        }
    }
    let repeats_nothing = |before: &str| {
        let repeats: &[&str] = if dialect == Dialect::Extended {
            &["*", "+", "?", "{"]
        } else {
            &["*", r"\+", r"\?", r"\{"]
        };
        repeats.iter().any(|repeat| format!("^{pattern}").contains(&format!("{before}{repeat}")))
    };
    !["^", "$", "(", "|", r"\b", r"\B", r"\<", r"\>"].into_iter().any(repeats_nothing)
        && !pattern.replace("[[:", "").contains("[:")
        && !["[[.", "[[="].iter().any(|odd| pattern.contains(odd))
}

fn sees_the_same(command: &Command, paths: &[OsString], delicate: bool) -> bool {
    let is_utf8 = locale_is_utf8();
    let is_same_text = |file: &Path| {
        if delicate {
            files::whole_text(file, |text| !text.contains('\r') && (is_utf8 || text.is_ascii()))
        } else {
            files::start(file).is_some_and(|start| files::text(&start).is_some())
        }
    };
    // Both skip a binary file under -I, but UTF-16 is text to us.
    let is_skipped = |file: &Path| {
        let is_binary = |start: Vec<u8>| start.contains(&0) && start[0] < 0xef;
        command.has("I") && files::start(file).is_some_and(is_binary)
    };
    let skipped = values(command, "exclude-dir").unwrap_or_default();
    let skipped: Vec<_> = skipped.into_iter().map(OsStr::new).collect();
    // grep applies its filters to named paths too, and we never do.
    files::roots(paths).into_iter().all(|root| {
        if root.is_dir() {
            command.has("recursive")
                && !skipped.iter().any(|&name| root == name || root.ends_with(name))
                && files::whole_tree(root, &skipped, &|file| is_same_text(file) || is_skipped(file))
        } else {
            !command.has("include")
                && !command.has("exclude")
                && files::is_ordinary(root)
                && is_same_text(root)
        }
    })
}

/// In any other locale, grep's `.` and `-i` do not work on the characters of UTF-8.
fn locale_is_utf8() -> bool {
    let mut set = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(std::env::var);
    let locale = set.find(|name| !name.is_empty()).unwrap_or_default();
    locale.to_lowercase().replace('-', "").contains("utf8")
}
