//! What the author of a pattern may have been after.

use bounded_base::escape;

use crate::options::{Dialect, Options};
use crate::pattern::Pattern;
use crate::syntax::{Regex, guessed_dialect, parse, plain_escape, translate};

fn reading(pattern: &[u8], options: Options) -> Option<String> {
    let (Regex::Linear(regex) | Regex::Backtracking(regex)) = translate(pattern, options).ok()?;
    Some(regex)
}

/// For the pattern of a flag such as `--match`, which has no `-E` and found nothing: the way to
/// have its signs read as operators, if they were read as text.
pub fn as_operators(pattern: &[u8]) -> Option<String> {
    let grouped = [b"(?:", pattern, b")"].concat();
    let meaning = |pattern| parse(&reading(pattern, Options::default())?).ok();
    let differs = meaning(pattern)? != meaning(&grouped)?;
    let is_basic = guessed_dialect(pattern)? == Dialect::Basic;
    (differs && is_basic).then(|| {
        format!("( ) | + ? {{ were read as text; {} makes them operators", escape::name(&grouped))
    })
}

/// For a pattern that found nothing: its other readings, if any.
pub fn other_readings(pattern: &[u8], options: Options) -> Option<String> {
    let guessing = Options { multiline: options.multiline, ..Options::default() };
    let read = |dialect| reading(pattern, Options { dialect, ..guessing });
    let chosen = read(None)?;
    let differs =
        |dialect| read(Some(dialect)).is_some_and(|other| parse(&other) != parse(&chosen));
    if let Some(asked) = options.dialect {
        let flag = match asked {
            Dialect::Basic => "-G",
            Dialect::Extended => "-E",
            Dialect::Fixed | Dialect::Perl => return None,
        };
        return differs(asked)
            .then(|| format!("the pattern looks like another dialect; try it without {flag}"));
    }
    match plain_escape(pattern) {
        Some('u') => {
            return Some(
                r"\u was read as a plain u; write \u{e9} for a character, or use -F".into(),
            );
        }
        Some('A') if options.multiline => {}
        Some(letter) => {
            return Some(format!(
                r"\{letter} was read as a plain {letter}; -P reads it as Perl does, -F as text"
            ));
        }
        None => {}
    }
    let finds_itself = Pattern::new(&[pattern], guessing).ok()?.is_match(pattern);
    let plain = read(Some(Dialect::Fixed)).is_some_and(|fixed| fixed == chosen);
    // A backslash shows that the author meant a regular expression.
    let fixed = !finds_itself && !pattern.contains(&b'\\') && !pattern.starts_with(b"^");
    let readings = [
        (differs(Dialect::Extended), "-E reads ( ) | + ? { as operators"),
        (differs(Dialect::Basic), "-G reads ( ) | + ? { as operators only after a \\"),
        (fixed, "-F reads it as plain text"),
    ];
    let others: Vec<_> =
        readings.iter().filter(|reading| reading.0).map(|reading| reading.1).collect();
    let read_as = match guessed_dialect(pattern)? {
        _ if plain => "plain text",
        Dialect::Basic => "a basic regex",
        _ => "an extended regex",
    };
    let others = others.join("; ");
    (!others.is_empty()).then(|| format!("the pattern was read as {read_as}; {others}"))
}

/// The name that a pattern looks for, if that is all it does: `kmalloc`, `\bkmalloc\b`, `kmalloc(`.
pub fn name_in(pattern: &[u8]) -> Option<&[u8]> {
    let starts: [&[u8]; 2] = [br"\b", br"\<"];
    let ends: [&[u8]; 4] = [br"\b", br"\>", br"\(", b"("];
    let name = starts.iter().find_map(|start| pattern.strip_prefix(*start)).unwrap_or(pattern);
    let name = ends.iter().find_map(|end| name.strip_suffix(*end)).unwrap_or(name);
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    (name.iter().all(in_name) && !name.first()?.is_ascii_digit()).then_some(name)
}
