//! Mends the white space that YAML's specification asks for and its common parsers do not.
//!
//! Files that work with Kubernetes or Python have brackets and quoted strings whose later lines are
//! not indented. Indenting those changes no value and no line number.

use saphyr_parser::ScanError;

/// Deeper than any key that such a line could belong to.
const INDENT: usize = 120;

/// The text without that fault, if it is one of these.
pub fn mend(text: &str, error: &ScanError) -> Option<String> {
    let line_start: usize =
        text.split_inclusive('\n').take(error.marker().line() - 1).map(str::len).sum();
    let at = line_start + text[line_start..].char_indices().nth(error.marker().col())?.0;
    let (start, end) = match error.info() {
        "comments must be separated from other tokens by whitespace" => {
            return Some([&text[..at], " ", &text[at..]].concat());
        }
        "invalid indentation in quoted scalar" => (at, at + quoted_length(&text[at..])?),
        "invalid indentation" | "invalid indentation in flow construct" => {
            (line_start.checked_sub(1)?, at + closing_bracket(&text[at..])?)
        }
        _ => return None,
    };
    let indented = text[start..end].replace('\n', &format!("\n{:INDENT$}", ""));
    Some([&text[..start], &indented, &text[end..]].concat())
}

/// The length of the quoted string that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let (&quote, inside) = text.as_bytes().split_first()?;
    let mut at = 0;
    loop {
        match (*inside.get(at)?, inside.get(at + 1)) {
            (b'\\', _) if quote == b'"' => at += 2,
            (b'\'', Some(b'\'')) if quote == b'\'' => at += 2,
            (byte, _) if byte == quote => return Some(at + 2),
            _ => at += 1,
        }
    }
}

/// The offset of the bracket that closes the container which `text` starts inside.
fn closing_bracket(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    loop {
        let starts_token = at == 0 || b" \t\n,:[{".contains(bytes.get(at - 1)?);
        at += match *bytes.get(at)? {
            b'"' | b'\'' if starts_token => quoted_length(&text[at..])?,
            b'#' if starts_token => text[at..].find('\n')?,
            b']' | b'}' if depth == 0 => return Some(at),
            byte => {
                depth += i64::from(b"[{".contains(&byte)) - i64::from(b"]}".contains(&byte));
                1
            }
        };
    }
}
