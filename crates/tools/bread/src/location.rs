//! A place in a file, as people type it and as compilers, tracebacks and web pages print it.

use std::ops::Range;

/// Longer text is no location. This also bounds how often the disk is asked about one operand.
const LONGEST: usize = 4 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Line(u64),
    /// One or more ranges of lines, as typed. `u64::MAX` leaves an end open.
    Ranges(Vec<(u64, u64)>),
    /// A definition, a test or a section.
    Symbol(String),
}

impl Location {
    /// Finds a path in `operand`, and the location that follows it. The longest path that `exists`
    /// wins. If none does, it is the shortest that starts the operand, for the error to name.
    pub fn split(operand: &[u8], exists: impl Fn(&[u8]) -> bool) -> Option<(Range<usize>, Self)> {
        let mut text = &operand[..operand.len().min(LONGEST)];
        // The sentence that quoted the location may have left its punctuation.
        while let [rest @ .., b'`' | b'\'' | b'.' | b',' | b';' | b' '] = text {
            text = rest;
        }
        let ends = (1..text.len()).filter(|&at| b":(#?\", ".contains(&text[at]));
        let readings: Vec<_> = ends
            .filter_map(|end| Some((end, Self::parse(&String::from_utf8_lossy(&text[end..]))?)))
            .take(16)
            .collect();
        // Words such as `at handler (`, `File "` or `file://` may come before the path. Another
        // file's location may not, since that file is the one that is meant.
        let first_file =
            readings.iter().map(|(end, _)| *end).find(|&end| has_extension(&text[..end]));
        let starts = (0..first_file.unwrap_or(text.len())).filter(|&at| {
            matches!(text[..at], [] | [.., b' ' | b'\t' | b'(' | b'"' | b'@' | b'`' | b'\''])
                || text[..at].ends_with(b"file://")
        });
        let found = starts.take(64).find_map(|start| {
            let fits = |(end, _): &&(usize, Self)| start < *end && exists(&text[start..*end]);
            readings.iter().rfind(fits).map(|(end, location)| (start..*end, location.clone()))
        });
        found.or_else(|| {
            let (end, location) = readings.into_iter().next()?;
            // Without a file before it, `#` is likelier to be part of a name.
            if text[end] == b'#' && matches!(location, Self::Symbol(_)) {
                return None;
            }
            let quote = text[..end].iter().rposition(|&byte| byte == b'"');
            Some((quote.map_or(0, |at| at + 1)..end, location)).filter(|(path, _)| !path.is_empty())
        })
    }

    /// Reads what follows a path.
    fn parse(text: &str) -> Option<Self> {
        // pytest adds a test's parameters, and in its summary the reason for the failure.
        if let Some(id) = text.strip_prefix("::") {
            let name = id.split(" - ").next()?.split('[').next()?;
            let name = name.split(" FAILED").next()?.split(" PASSED").next()?.trim();
            return (!name.is_empty()).then(|| Self::Symbol(name.into()));
        }
        if let Some(anchor) = text.strip_prefix("?plain=1").unwrap_or(text).strip_prefix('#') {
            let line = anchor.strip_prefix('L').and_then(Self::of_anchor);
            return line.or_else(|| (!anchor.is_empty()).then(|| Self::Symbol(anchor.into())));
        }
        // Python, Maven, .NET, bash, Kotlin, PHP, Perl, and MSBuild or tsc.
        let openings =
            ["\", line ", ", line ", ":[", ":line ", ": line ", ": (", " on line ", " line ", "("];
        if let Some(rest) = openings.iter().find_map(|opening| text.strip_prefix(opening)) {
            let (line, rest) = number(rest)?;
            // A name such as `copy (1).txt` is no location.
            let is_name = rest.strip_prefix(')').is_some_and(|after| !is_remark(after, ":, "));
            return (is_remark(rest, ",)].: ") && !is_name).then_some(Self::Line(line));
        }
        let text = text.strip_prefix(':')?;
        if let Some(anchor) = text.strip_prefix('L') {
            return Self::of_anchor(anchor);
        }
        let (line, rest) = number(text)?;
        match ranges(text) {
            Some(list) if rest.starts_with(['-', ',']) => Some(Self::Ranges(list)),
            // A column, a message or the line's own text may follow.
            _ => (is_remark(rest, ":) ") || rest.strip_prefix('.').and_then(number).is_some())
                .then_some(Self::Line(line)),
        }
    }

    /// What follows the first `L` of `L10`, `L10-L20`, `L10-20` or `L10C5-L20C2`.
    fn of_anchor(text: &str) -> Option<Self> {
        let line = |part: &str| match number(part.strip_prefix('L').unwrap_or(part))? {
            (line, rest) if is_remark(rest, "C") => Some(line),
            _ => None,
        };
        match text.split_once('-') {
            Some((first, last)) => Some(Self::Ranges(vec![(line(first)?.max(1), line(last)?)])),
            None => line(text).map(Self::Line),
        }
    }

    /// The plainest spelling, to follow a path.
    pub fn suffix(&self) -> String {
        let range = |&(first, last): &(u64, u64)| match last {
            u64::MAX => format!("{first}-"),
            _ => format!("{first}-{last}"),
        };
        match self {
            Self::Line(line) => format!(":{line}"),
            Self::Ranges(list) => {
                format!(":{}", list.iter().map(range).collect::<Vec<_>>().join(","))
            }
            Self::Symbol(name) => format!("::{name}"),
        }
    }
}

fn has_extension(path: &[u8]) -> bool {
    let letters = path.iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count();
    (1..=4).contains(&letters) && path[..path.len() - letters].ends_with(b".")
}

/// The number that starts `text`, and what follows it.
fn number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn is_remark(rest: &str, marks: &str) -> bool {
    rest.chars().next().is_none_or(|first| marks.contains(first))
}

/// `10-40`, `10,40` or `10-`.
pub fn range(text: &str) -> Option<(u64, u64)> {
    let (first, rest) = number(text)?;
    match rest.strip_prefix(['-', ','])? {
        "" => Some((first, u64::MAX)),
        last => number(last).filter(|(_, rest)| rest.is_empty()).map(|(last, _)| (first, last)),
    }
}

/// One range, or several ranges and lines between commas.
fn ranges(text: &str) -> Option<Vec<(u64, u64)>> {
    let text = text.split(':').next()?;
    let item = |item: &str| match number(item)? {
        (line, "") => Some((line, line)),
        _ => range(item),
    };
    let list = match range(text) {
        Some(only) => vec![only],
        None => text.split(',').map(item).collect::<Option<_>>()?,
    };
    Some(list.into_iter().map(|(first, last)| (first.max(1), last)).collect())
}

#[cfg(test)]
mod tests {
    use super::Location;

    fn read(operand: &str) -> Option<String> {
        let exists = |path: &[u8]| matches!(path, b"/a b/f.py" | b"f.py" | b"f.py:1" | b"(x)/f.py");
        let (path, location) = Location::split(operand.as_bytes(), exists)?;
        Some(format!("{}{}", &operand[path], location.suffix()))
    }

    #[test]
    fn a_line_is_read_as_each_tool_prints_it() {
        let printed = [
            "f.py:12",
            "f.py:12:",
            "f.py:12:5:",
            "f.py:12:5-9",
            "f.py:12.5-14.2",
            "f.py:12:5: error: f.py:3",
            "f.py:12:in 'main'",
            "f.py:12 +0x1d",
            "f.py(12)",
            "f.py(12,5): error TS1",
            "f.py#L12",
            "f.py?plain=1#L12",
            "f.py:L12",
            "[ERROR] f.py:[12,5] no",
            "  File \"f.py\", line 12, in main",
            "at main (f.py:12:5)",
            " --> f.py:12:5",
            "at A.B() in f.py:line 12",
            "f.py: line 12: no",
            "in f.py on line 12",
            "at f.py line 12.",
            "e: f.py: (12, 5): no",
            "main@f.py:12:5",
            "see `f.py:12`.",
            "f.py:12, ",
            "10:30:01 f.py:12",
        ];
        for operand in printed {
            assert_eq!(read(operand).as_deref(), Some("f.py:12"), "{operand}");
        }
    }

    #[test]
    fn ranges_names_and_odd_paths_are_told_apart() {
        let cases = [
            ("f.py:10,20", "f.py:10-20"),
            ("f.py:1-20,30,80-", "f.py:1-20,30-30,80-"),
            ("f.py#L10-L20", "f.py:10-20"),
            ("f.py#L10C5-L20C2", "f.py:10-20"),
            ("f.py#Linux", "f.py::Linux"),
            ("FAILED f.py::A::test_b[c::d-1] - assert f.py:3", "f.py::A::test_b"),
            ("at file:///a b/f.py:3:1", "/a b/f.py:3"),
            ("(x)/f.py(3,1)", "(x)/f.py:3"),
            ("gone.py:3:4", "gone.py:3"),
            ("gone.py:3: error: see f.py:2", "gone.py:3"),
        ];
        for (operand, plain) in cases {
            assert_eq!(read(operand).as_deref(), Some(plain), "{operand}");
        }
        assert_eq!(Location::split(b"f.py:1:7", |path| path.starts_with(b"f.py")).unwrap().0, 0..6);
        for operand in ["f.py", "f.py:x", "copy (1).txt", ":3", "C#/gone.cs"] {
            assert_eq!(read(operand), None, "{operand}");
        }
    }
}
