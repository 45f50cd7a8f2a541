//! From find's spelling to our flags.

use std::ffi::OsString;

use bounded_base::{Error, Result};
use bounded_page::Command;

/// What a word of find's is to us.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// A test with a value.
    Test,
    /// A test without one.
    Bare,
    /// It combines tests. Without any, it is a path or a flag of our own.
    Operator,
    /// The same as these flags.
    Flags(&'static [&'static str]),
    Depth,
    /// It runs a command.
    Exec,
    /// We have nothing like it. It has this many values.
    Unknown(usize),
}

const WORDS: [(&str, Meaning); 12] = [
    ("-name -iname -path -ipath -wholename -iwholename -type", Meaning::Test),
    ("-mindepth -size -mtime -mmin -newer", Meaning::Test),
    ("-empty -prune -print -print0 -not -true -false", Meaning::Bare),
    ("! ( ) -o -or -a -and", Meaning::Operator),
    ("-P", Meaning::Flags(&[])),
    ("-ls", Meaning::Flags(&["-l"])),
    ("-follow", Meaning::Flags(&["-L"])),
    ("-maxdepth", Meaning::Depth),
    ("-exec -execdir -ok", Meaning::Exec),
    ("-delete -depth -xdev -mount -executable -readable -writable -quit", Meaning::Unknown(0)),
    ("-regex -iregex -regextype -perm -user -group -uid -gid -links -inum", Meaning::Unknown(1)),
    ("-printf -newermt -atime -ctime -amin -cmin -lname -samefile -xtype", Meaning::Unknown(1)),
];

fn meaning(word: &OsString) -> Option<Meaning> {
    let found = WORDS.iter().find(|(words, _)| words.split(' ').any(|known| word == known));
    found.map(|(_, meaning)| *meaning)
}

/// A flag with its values, or a path. The meaning is `None` unless it is find's.
type Group<'a> = (Option<Meaning>, &'a [OsString]);

fn groups<'a>(mut words: &'a [OsString], definition: &clap::Command) -> Vec<Group<'a>> {
    let takes_value = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--"));
        let flag =
            definition.get_arguments().find(|flag| name.is_some() && flag.get_long() == name);
        flag.is_some_and(|flag| flag.get_action().takes_values() && !flag.is_require_equals_set())
    };
    let mut groups = Vec::new();
    while let Some(word) = words.first() {
        let values = match meaning(word) {
            None if word == "--" => words.len(),
            None => takes_value(word).into(),
            Some(Meaning::Test | Meaning::Depth) => 1,
            Some(Meaning::Unknown(values)) => values,
            Some(Meaning::Exec) => {
                words.iter().position(|word| word == ";" || word == "+").unwrap_or(words.len())
            }
            Some(_) => 0,
        };
        let group;
        (group, words) = words.split_at(words.len().min(1 + values));
        let is_rare_type = matches!(group, [test, kind] if test == "-type" && ["b", "c", "p", "s"].iter().any(|rare| kind == rare));
        groups.push((if is_rare_type { Some(Meaning::Unknown(1)) } else { meaning(word) }, group));
    }
    groups
}

/// Whether the tests merely follow each other, with at most a `-print` at the end. Their order then
/// does not matter, so a `-type` can become our own flag.
fn is_plain_list(groups: &[Group<'_>]) -> bool {
    let finds = groups.iter().filter(|(meaning, _)| meaning.is_some());
    let mut names: Vec<_> = finds.filter_map(|(_, words)| words[0].to_str()).collect();
    names.pop_if(|last| last.starts_with("-print"));
    let branches = ["-o", "-or", "(", "-prune", "-print", "-print0"];
    !matches!(names.last(), Some(&("!" | "-not")))
        && !names.iter().any(|name| branches.contains(name))
}

/// `definition` tells which of our own flags have a value. It is built only if find's words appear.
pub(crate) fn respell(
    words: &[OsString],
    definition: fn() -> clap::Command,
) -> Result<Vec<OsString>> {
    let is_finds = |meaning: Option<Meaning>| meaning.is_some_and(|is| is != Meaning::Operator);
    if !words.iter().map(meaning).any(is_finds) {
        return Ok(words.to_vec());
    }
    let groups = groups(words, &definition());
    if !groups.iter().any(|(meaning, _)| is_finds(*meaning)) {
        return Ok(words.to_vec());
    }
    let is_list = is_plain_list(&groups);
    let has_one_type = groups.iter().filter(|(_, words)| words[0] == "-type").count() == 1;
    let mut ours: Vec<OsString> = Vec::new();
    let mut is_negated = false;
    for (index, &(meaning, words)) in groups.iter().enumerate() {
        let word = words[0].to_string_lossy();
        let name = word.trim_start_matches('-');
        let test = |text: &str| ["--find".into(), text.into()];
        match (meaning, words) {
            (None, _) => ours.extend_from_slice(words),
            (Some(Meaning::Exec | Meaning::Unknown(_)), _) => {
                return Err(corrected(&groups, index));
            }
            (Some(Meaning::Test | Meaning::Depth), [_]) => {
                return Err(Error::new(format!("{word} needs a value after it")));
            }
            (Some(Meaning::Flags(flags)), _) => ours.extend(flags.iter().map(OsString::from)),
            (Some(Meaning::Depth), _) => ours.extend(["--depth".into(), words[1].clone()]),
            (Some(Meaning::Test), [_, kind])
                if name == "type" && is_list && !is_negated && has_one_type =>
            {
                ours.extend(["--type".into(), kind.clone()]);
            }
            (Some(Meaning::Test), _) => {
                let mut text = OsString::from(format!("{name}="));
                text.push(&words[1]);
                ours.extend(["--find".into(), text]);
            }
            (Some(Meaning::Bare | Meaning::Operator), _) => match name {
                "a" | "and" => {}
                "!" => ours.extend(test("not")),
                "o" => ours.extend(test("or")),
                "print" | "print0" => {
                    if !is_list {
                        ours.extend(test("print"));
                    }
                    if name == "print0" {
                        ours.extend(["--flat".into(), "-0".into()]);
                    }
                }
                _ => ours.extend(test(name)),
            },
        }
        if meaning.is_some() {
            is_negated = matches!(name, "!" | "not");
        }
    }
    Ok(ours)
}

/// The error for the group at `index`, with a command that does the job.
fn corrected(groups: &[Group<'_>], index: usize) -> Error {
    let words = |groups: &[Group<'_>]| {
        groups.iter().flat_map(|(_, words)| words.to_vec()).collect::<Vec<_>>()
    };
    let (meaning, culprit) = groups[index];
    let cannot =
        |(meaning, _): &&Group<'_>| matches!(meaning, Some(Meaning::Exec | Meaning::Unknown(_)));
    let instead = if culprit[0] == "-exec" && groups.iter().filter(cannot).count() == 1 {
        let action = ["-print0", "--no-limit"].map(OsString::from);
        let listing =
            [words(&groups[..index]), action.into(), words(&groups[index + 1..])].concat();
        let (flag, command) = match &culprit[1..] {
            [command @ .., names, plus] if names == "{}" && plus == "+" => ("-r", command),
            [command @ .., end] if end == ";" => ("-I{}", command),
            command => ("-I{}", command),
        };
        let xargs = ["xargs", "-0", flag].map(OsString::from).into_iter().chain(command.to_vec());
        format!("bls {} | {}", Command::quote(listing), Command::quote(xargs))
    } else {
        let is_path = |(meaning, words): &&Group<'_>| {
            meaning.is_none() && !words[0].as_encoded_bytes().starts_with(b"-")
        };
        let mut paths = words(&groups.iter().filter(is_path).copied().collect::<Vec<_>>());
        paths.extend(paths.is_empty().then(|| ".".into()));
        let tests: Vec<_> =
            groups.iter().filter(|(meaning, _)| meaning.is_some()).copied().collect();
        let pipe =
            if meaning == Some(Meaning::Exec) || culprit[0] == "-delete" { "" } else { " | bread" };
        format!("find {}{pipe}", Command::quote([paths, words(&tests)].concat()))
    };
    Error::new(format!(
        "find's {} is not supported; use: {instead}",
        Command::quote(&culprit[..if culprit[0] == "-type" { 2 } else { 1 }])
    ))
}
