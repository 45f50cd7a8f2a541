//! find's grammar: `not` binds tightest, then one test after another, and then `or`.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStrExt;
use std::time::SystemTime;

use bounded_base::{Error, Result, cause, escape};
use bounded_walk::{Condition, FileKind, Wildcard};

const MINUTE: i128 = 60 * 1_000_000_000;
const DAY: i128 = 24 * 60 * MINUTE;
const MOST_WORDS: usize = 1000;

/// The condition that the values of `--find` spell, if there are any.
pub fn condition(words: &[OsString]) -> Result<Option<Condition>> {
    if words.is_empty() {
        return Ok(None);
    }
    if words.len() > MOST_WORDS {
        return Err(Error::new(format!("more than {MOST_WORDS} of find's tests")));
    }
    // As in find, the least depth holds for the whole expression, wherever it stands.
    let words = words.iter().map(|word| word.as_bytes());
    let (depths, words): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with(b"mindepth="));
    let mut all = depths.into_iter().map(test).collect::<Result<Vec<_>>>()?;
    let mut rest = &words[..];
    if !rest.is_empty() {
        all.push(alternatives(&mut rest)?);
    }
    if !rest.is_empty() {
        return Err(Error::new("a ) has no ( before it"));
    }
    if !words.contains(&&b"print"[..]) {
        all.push(Condition::Select);
    }
    Ok(Some(Condition::All(all)))
}

fn take(words: &mut &[&[u8]], wanted: &[u8]) -> bool {
    words.first() == Some(&wanted) && words.split_off_first().is_some()
}

fn alternatives(words: &mut &[&[u8]]) -> Result<Condition> {
    let mut any = Vec::new();
    while any.is_empty() || take(words, b"or") {
        let mut all = vec![operand(words)?];
        while words.first().is_some_and(|word| !matches!(*word, b"or" | b")")) {
            all.push(operand(words)?);
        }
        any.push(Condition::All(all));
    }
    Ok(Condition::Any(any))
}

fn operand(words: &mut &[&[u8]]) -> Result<Condition> {
    match words.split_off_first().copied() {
        None | Some(b"or" | b")") => {
            Err(Error::new("a test is missing beside -o, -not or a parenthesis"))
        }
        Some(b"not") => Ok(Condition::Not(operand(words)?.into())),
        Some(b"(") => {
            let inside = alternatives(words)?;
            take(words, b")").then_some(inside).ok_or(Error::new("a ( is not closed"))
        }
        Some(word) => test(word),
    }
}

fn test(word: &[u8]) -> Result<Condition> {
    let mut halves = word.splitn(2, |&byte| byte == b'=');
    let (name, value) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let bad = |wanted: &str| {
        Error::new(format!("-{} takes {wanted}, not '{}'", escape::name(name), escape::name(value)))
    };
    let text = str::from_utf8(value).unwrap_or_default();
    let now = nanoseconds(SystemTime::now());
    let aged =
        |ages: RangeInclusive<i128>| Condition::Modified(now - ages.end()..=now - ages.start());
    Ok(match name {
        b"name" | b"iname" => Condition::Name(Wildcard::new(value, name == b"iname")),
        b"path" | b"ipath" | b"wholename" | b"iwholename" => {
            Condition::Path(Wildcard::new(value, name[0] == b'i'))
        }
        b"type" => {
            let kinds: Option<_> = text.split(',').map(file_kind).collect();
            Condition::Kind(kinds.ok_or_else(|| bad("f, d or l"))?)
        }
        b"mindepth" => Condition::DepthAtLeast(text.parse().map_err(|_| bad("a number"))?),
        b"size" => {
            let units =
                [('c', 1), ('w', 2), ('b', 512), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
            let with_unit =
                units.iter().find_map(|&(sign, unit)| Some((text.strip_suffix(sign)?, unit)));
            let (number, unit) = with_unit.unwrap_or((text, 512));
            Condition::Bytes(amounts(number, unit, true).ok_or_else(|| bad("a size such as +10M"))?)
        }
        b"mtime" => aged(amounts(text, DAY, false).ok_or_else(|| bad("days, such as -7"))?),
        b"mmin" => {
            // find does not round a limit in minutes, though it does round all others.
            let ages = amounts(text, MINUTE, !text.starts_with('-'));
            aged(ages.ok_or_else(|| bad("minutes, such as -30"))?)
        }
        b"newer" => {
            let time = std::fs::metadata(OsStr::from_bytes(value)).and_then(|file| file.modified());
            let time = time.map_err(|error| Error::about(value, cause(&error)))?;
            Condition::Modified(nanoseconds(time) + 1..=i128::MAX)
        }
        b"empty" => Condition::Empty,
        b"prune" => Condition::Prune,
        b"print" => Condition::Select,
        b"true" => Condition::All(Vec::new()),
        b"false" => Condition::Any(Vec::new()),
        _ => {
            return Err(Error::new(format!(
                "'{}' is not a test; see bls --help",
                escape::name(word)
            )));
        }
    })
}

fn file_kind(letter: &str) -> Option<FileKind> {
    match letter {
        "f" => Some(FileKind::File),
        "d" => Some(FileKind::Folder),
        "l" => Some(FileKind::Link),
        _ => None,
    }
}

fn nanoseconds(time: SystemTime) -> i128 {
    match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(since) => since.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

/// The amounts that come to `N`, to more than `+N` or to less than `-N` whole units.
fn amounts(text: &str, unit: i128, rounds_up: bool) -> Option<RangeInclusive<i128>> {
    const FAR: i128 = i128::MAX / 4;
    let units = i128::from(text.strip_prefix(['+', '-']).unwrap_or(text).parse::<u64>().ok()?);
    let least = if rounds_up { (units - 1) * unit + 1 } else { units * unit };
    Some(match text.as_bytes()[0] {
        b'+' => least + unit..=FAR,
        b'-' => -FAR..=least - 1,
        _ => least..=least + unit - 1,
    })
}
