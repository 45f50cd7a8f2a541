//! Where git differs from the ignore crate: in the spelling of globs, and in the files that it reads.

use std::path::{Path, PathBuf};

/// A line of an ignore file as the ignore crate must see it to mean the same. `None` if it is a
/// comment or can match nothing.
pub(crate) fn respell(line: &str) -> Option<String> {
    let trimmed = line.trim_end_matches(' ');
    let escapes_space = (trimmed.len() - trimmed.trim_end_matches('\\').len()) % 2 == 1;
    let line = line.get(..trimmed.len() + usize::from(escapes_space))?;
    let (negation, pattern) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
    let (pattern, slash) = pattern.strip_suffix('/').map_or((pattern, ""), |rest| (rest, "/"));
    let text: Vec<char> = pattern.strip_prefix('/').unwrap_or(pattern).chars().collect();
    if line.starts_with('#') || text.is_empty() {
        return None;
    }
    let mut out = format!("{negation}{}", if pattern.contains('/') { "/" } else { "**/" });
    let mut at = 0;
    while at < text.len() {
        let (spelled, length) = match text[at..] {
            ['\\'] => return None,
            ['\\', plain, ..] => (literal(plain), 2),
            ['[', ref rest @ ..] => class(rest)?,
            ['*', ..] => {
                let run = text[at..].iter().take_while(|&&c| c == '*').count();
                let alone = out.ends_with('/') && matches!(text.get(at + run), None | Some('/'));
                (if run > 1 && alone && pattern.contains('/') { "**" } else { "*" }.into(), run)
            }
            ['?', ..] => ("?".into(), 1),
            _ => (literal(text[at]), 1),
        };
        out += &spelled;
        at += length;
    }
    Some(out + slash)
}

/// The crate trims white space and a backslash from the end of a line, and reads braces.
fn literal(plain: char) -> String {
    match plain {
        '*' | '?' | '[' | '{' | '}' => format!("\\{plain}"),
        _ if plain == '\\' || plain.is_whitespace() => format!("{{\\{plain}}}"),
        _ => plain.into(),
    }
}

/// The class that follows a `[`, and its length with that bracket. The crate's classes have no
/// escapes and no names, and may match a slash, so the members are listed one by one.
fn class(rest: &[char]) -> Option<(String, usize)> {
    let negated = matches!(rest.first(), Some('!' | '^'));
    let first = usize::from(negated);
    let member = |at: usize| match rest.get(at..)? {
        ['\\', plain, ..] => Some((*plain, at + 2)),
        other => Some((*other.first()?, at + 1)),
    };
    let ascii = || (1..128u8).map(char::from);
    let (mut members, mut at) = (Vec::new(), first);
    while at == first || *rest.get(at)? != ']' {
        if let ['[', ':', inside @ ..] = rest.get(at..)?
            && let Some(end) = inside.windows(2).position(|pair| pair == [':', ']'])
        {
            members.extend(ascii().filter(named(&inside[..end].iter().collect::<String>())?));
            at += end + 4;
            continue;
        }
        let low;
        (low, at) = member(at)?;
        members.push(low);
        if matches!(rest[at..], ['-', next, ..] if next != ']') {
            let high;
            (high, at) = member(at + 1)?;
            members.extend(ascii().filter(|c| (low..=high).contains(c)).chain([low.max(high)]));
        }
    }
    let placed = |sign: char| if members.contains(&sign) { sign.into() } else { String::new() };
    let others: String = members.iter().filter(|c| !matches!(c, ']' | '-' | '/')).collect();
    // No name holds a NUL, which keeps a `!` or `^` from coming first.
    let (open, slash) = if negated { ("[!", "/") } else { ("[", "") };
    Some((format!("{open}{}\0{slash}{others}{}]", placed(']'), placed('-')), at + 2))
}

fn named(class: &str) -> Option<fn(&char) -> bool> {
    Some(match class {
        "alnum" => char::is_ascii_alphanumeric,
        "alpha" => char::is_ascii_alphabetic,
        "blank" => |c| matches!(c, ' ' | '\t'),
        "cntrl" => char::is_ascii_control,
        "digit" => char::is_ascii_digit,
        "graph" => char::is_ascii_graphic,
        "lower" => char::is_ascii_lowercase,
        "print" => |c| !c.is_ascii_control(),
        "punct" => char::is_ascii_punctuation,
        "space" => char::is_ascii_whitespace,
        "upper" => char::is_ascii_uppercase,
        "xdigit" => char::is_ascii_hexdigit,
        _ => return None,
    })
}

/// The user's excludes and `info/exclude`, for the repository at `top`.
pub(crate) fn exclude_files(top: &Path) -> [Option<PathBuf>; 2] {
    let git = common_folder(top);
    let own = git.as_ref().and_then(|git| configured_excludes(&git.join("config")));
    [
        own.map(|path| top.join(path)).or_else(ignore::gitignore::gitconfig_excludes_path),
        git.map(|git| git.join("info/exclude")),
    ]
}

/// A FIFO by that name is not waited on.
fn read(path: &Path) -> Option<String> {
    path.is_file().then(|| std::fs::read_to_string(path).ok())?
}

/// In a worktree or a submodule, `.git` is a file that says where to look.
fn common_folder(top: &Path) -> Option<PathBuf> {
    let mut git = top.join(".git");
    if let Some(pointer) = read(&git) {
        git = top.join(pointer.strip_prefix("gitdir:")?.trim());
        if let Some(common) = read(&git.join("commondir")) {
            git = git.join(common.trim()).canonicalize().ok()?;
        }
    }
    Some(git)
}

/// `core.excludesFile` as a repository sets it, which the crate looks for only in the user's files.
fn configured_excludes(config: &Path) -> Option<PathBuf> {
    let text = read(config)?;
    let mut settings = text.lines().rev().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesfile"))?;
    let value = value.trim().trim_matches('"');
    match value.strip_prefix("~/") {
        Some(rest) => Some(std::env::home_dir()?.join(rest)),
        None => Some(value.into()),
    }
}
