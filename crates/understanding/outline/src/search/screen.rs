//! Turns down the lines that only use a name, at the cost of a few comparisons.
//!
//! This runs for every matching line of a search. It decides nothing but which lines are worth
//! reading as tokens, so it may let through what is no definition.

use crate::Language;
use crate::text::{first_word, is_word_byte, last_word};

/// A definition names its subject early in the line. This also bounds the work on minified code.
const FURTHEST_NAME: usize = 200;

/// A name in a line.
pub struct Occurrence<'a> {
    /// The line without its indentation.
    pub code: &'a [u8],
    pub indented: bool,
    /// What `code` holds before and after the name, trimmed.
    pub before: &'a [u8],
    pub name: &'a [u8],
    pub after: &'a [u8],
}

/// The first occurrence of `name` in `line` that stands as a defined name does.
#[inline]
pub fn likely_definition<'a>(
    language: Language,
    line: &'a [u8],
    name: &'a [u8],
) -> Option<Occurrence<'a>> {
    let code = without_indentation(line);
    let indented = code.len() < line.len();
    let initial = *name.first()?;
    if !may_start_definition(language, code, initial, indented) {
        return None;
    }
    // Arguments, values and the fields of C's structs only use names, unless the line starts
    // with something that may take parentheses or a body before the name.
    let is_plain = !matches!(code, [b'@' | b'#' | b'_', ..] | [b'p', b'u', b'b', b'(', ..])
        && !code.starts_with(b"typedef")
        && !code.starts_with(b"class ")
        && language != Language::Ruby;
    let head = &code[..code.len().min(FURTHEST_NAME)];
    let mut at = 0;
    while at < head.len() {
        let word = first_word(&head[at..]).len();
        if head[at] == initial && word <= name.len() && is_name_at(&code[at..], name) {
            let (before, after) =
                (code[..at].trim_ascii_end(), code[at + name.len()..].trim_ascii());
            let occurrence = Occurrence { code, indented, before, name, after };
            if occurrence.stands_as_defined(language) {
                return Some(occurrence);
            }
        }
        at += word;
        match head.get(at) {
            Some(b'(' | b'-' | b';') if indented && is_plain => break,
            // Parameters follow a function's name, and no macro is spelled in small letters.
            Some(b'(')
                if word > 0
                    && is_plain
                    && head[at - word].is_ascii_lowercase()
                    && language != Language::Go
                    && head.get(at + 1) != Some(&b'*') =>
            {
                break;
            }
            Some(b'.') if language.is_c() => break,
            Some(b'=') if is_plain && (!language.is_script() || indented) => break,
            _ => at += 1,
        }
    }
    None
}

/// Takes eight bytes a step: for most lines this is all that is read.
#[inline]
fn without_indentation(mut line: &[u8]) -> &[u8] {
    let Some(&blank @ (b' ' | b'\t')) = line.first() else { return line };
    while let Some((chunk, rest)) = line.split_first_chunk() {
        let other = u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([blank; 8]);
        if other != 0 {
            line = &line[other.trailing_zeros() as usize / 8..];
            break;
        }
        line = rest;
    }
    line.trim_ascii_start()
}

#[inline]
fn is_name_at(text: &[u8], name: &[u8]) -> bool {
    !text.get(name.len()).is_some_and(|&next| is_word_byte(next)) && text.starts_with(name)
}

/// Goes by the first bytes of the line, before the name is looked for. `initial` is the name's
/// first byte, for the definitions that start with their name.
#[inline]
fn may_start_definition(language: Language, code: &[u8], initial: u8, indented: bool) -> bool {
    let Some(&first) = code.first() else { return false };
    let starts = |prefix: &[u8; 3]| code.starts_with(prefix);
    let starts_with_constant = first == initial && first.is_ascii_uppercase();
    match language {
        Language::Python => {
            starts(b"def") || starts(b"cla") || starts(b"asy") || !indented && is_word_byte(first)
        }
        Language::Rust => {
            let keywords = [
                b"pub", b"fn ", b"str", b"enu", b"uni", b"tra", b"typ", b"mod", b"mac", b"con",
                b"sta", b"asy", b"uns", b"ext", b"def",
            ];
            starts_with_constant || first == b'#' || keywords.into_iter().any(starts)
        }
        Language::Go => first == initial || starts(b"typ") || !indented && is_word_byte(first),
        Language::Ruby => {
            let keywords = [b"def", b"cla", b"mod", b"att", b"ali", b"pri", b"pro", b"pub"];
            starts_with_constant || keywords.into_iter().any(starts)
        }
        Language::Markdown => false,
        // Of the indented statements that end without parentheses, only these are not local.
        Language::C | Language::Cpp
            if indented && matches!(code, [.., before, b';'] if !b")}".contains(before)) =>
        {
            [b"sta", b"typ", b"usi", b"con", b"inl", b"vir"].into_iter().any(starts)
                || code.ends_with(b"const;")
        }
        _ => match first {
            b'i' => !starts(b"if "),
            b'r' => !code.starts_with(b"return "),
            b'#' | b'@' | b'<' => true,
            b'}' | b'[' | b':' => language.is_c(),
            b'*' => language.is_script() && code.get(1) != Some(&b' '),
            _ => is_word_byte(first),
        },
    }
}

impl Occurrence<'_> {
    /// Whether the line reads as an enum's variant or an entry of a Go group.
    pub fn is_list_item(&self, language: Language) -> bool {
        if !self.before.is_empty() || !self.indented {
            return false;
        }
        let is_capital = self.name[0].is_ascii_uppercase();
        match (language, self.after) {
            (Language::Python | Language::Ruby | Language::JavaScript, _) => false,
            (Language::Go, [b':' | b'.' | b'(' | b'{' | b'[', ..] | [.., b',']) => false,
            (Language::Go, _) => true,
            (_, [] | [b',' | b'/', ..]) => is_capital,
            (_, [b'=', rest @ ..]) => {
                is_capital && !rest.starts_with(b">") && !rest.ends_with(b";")
            }
            (Language::Rust, [b'(' | b'{', ..]) | (Language::Java, [b'(', .., b',' | b';']) => {
                is_capital
            }
            _ => false,
        }
    }

    fn next(&self) -> u8 {
        self.after.first().copied().unwrap_or(b'\n')
    }

    fn stands_as_defined(&self, language: Language) -> bool {
        let &Self { before, indented, .. } = self;
        let next = self.next();
        match language {
            _ if self.is_list_item(language) => true,
            Language::Rust => match last_word(before) {
                b"fn" | b"struct" | b"enum" | b"union" | b"trait" | b"type" | b"mod" | b"macro" => {
                    true
                }
                b"const" | b"static" | b"mut" | b"ref" => next == b':',
                _ => before.ends_with(b"macro_rules!") || before.ends_with(b"r#"),
            },
            Language::Python => {
                matches!(last_word(before), b"def" | b"class" | b"type")
                    || !indented && matches!(next, b'=' | b':' | b',')
            }
            Language::Go => match last_word(before) {
                b"type" => true,
                b"func" | b"var" | b"const" => !indented,
                _ => !indented && before.ends_with(b")") && next == b'(',
            },
            Language::Ruby => match first_word(before) {
                b"" => next == b'=',
                b"def" | b"class" | b"module" | b"alias" | b"alias_method" => {
                    !before.contains(&b'(')
                }
                first => first.starts_with(b"attr") || last_word(before) == b"def",
            },
            Language::JavaScript | Language::TypeScript => self.stands_as_defined_in_script(),
            Language::C | Language::Cpp | Language::Java => self.stands_as_declared(),
            Language::Markdown => false,
        }
    }

    fn stands_as_defined_in_script(&self) -> bool {
        let &Self { before, after, indented, .. } = self;
        match (before.last(), self.next()) {
            (None, b'(') => {
                !after.ends_with(b");") && !after.ends_with(b")") || after.contains(&b':')
            }
            (None, b'<') | (Some(b'*' | b'#'), _) => true,
            (None, b':') | (None | Some(b'.'), b'=') => may_be_function(&after[1..]),
            (_, next) => match last_word(before) {
                b"const" | b"let" | b"var" if indented && next == b'=' => {
                    may_be_function(&after[1..])
                }
                b"" | b"new" | b"await" | b"import" | b"as" => false,
                _ => true,
            },
        }
    }

    fn stands_as_declared(&self) -> bool {
        let &Self { before, after, indented, .. } = self;
        let next = self.next();
        let Some(&last) = before.last() else {
            return !indented || next == b'(' && !after.ends_with(b";");
        };
        let follows_type =
            is_word_byte(last) || matches!(last, b'*' | b'&' | b']' | b':' | b'>' | b')');
        match last_word(before) {
            _ if before[0] == b'}' => !indented && next != b'(',
            b"define" | b"class" | b"interface" | b"record" | b"namespace" | b"using" => true,
            b"struct" | b"union" | b"enum" => {
                matches!(next, b'{' | b':' | b'<' | b'/' | b'\n')
                    || matches!(first_word(after), b"final" | b"implements")
            }
            _ if before.starts_with(b"typedef") => true,
            // With an export macro before its name.
            _ if before.starts_with(b"class ") => true,
            _ if next == b'(' => follows_type,
            _ if !indented => match next {
                b',' | b'*' => false,
                b')' => before.ends_with(b"(*"),
                _ => follows_type,
            },
            _ => {
                matches!(next, b'=' | b';' | b'[')
                    && matches!(
                        first_word(before),
                        b"static"
                            | b"constexpr"
                            | b"inline"
                            | b"public"
                            | b"protected"
                            | b"private"
                    )
            }
        }
    }
}

fn may_be_function(value: &[u8]) -> bool {
    let value = value.trim_ascii_start();
    let word = first_word(value);
    matches!(word, b"function" | b"async" | b"class")
        || matches!(value[word.len()..].trim_ascii_start(), [b'=', b'>', ..])
        || matches!(value, [] | [b'(' | b'<', ..])
}
