//! How each format is recognized and read. A new format is a module, a variant and a row here.

use std::io::Read;

use bounded_base::view::{Collected, Error, Result, Sink};
use bstr::ByteSlice;

use crate::blocks::with_full_reads;
use crate::format::Format;
use crate::query::Query;
use crate::{csv, json, logfmt, notebook, toml, yaml};

struct Entry {
    format: Format,
    /// What `--as` takes. Each is also an extension.
    names: &'static [&'static str],
    /// Other endings of file names, in small letters. One that starts with `/` is a whole name.
    endings: &'static [&'static str],
    /// Whether an input that starts like this is plainly of the format.
    is_start: fn(&[u8]) -> bool,
    records: fn(&mut dyn Read, &Query, &mut dyn Sink) -> Result<()>,
}

/// Where two formats fit a start, the earlier wins.
const FORMATS: &[Entry] = &[
    Entry {
        format: Format::Notebook,
        names: &["ipynb", "notebook"],
        endings: &[],
        is_start: notebook::is_start,
        records: json::document,
    },
    Entry {
        format: Format::Json,
        names: &["json", "jsonc"],
        endings: &[".geojson", ".har", ".jsonld", ".sarif", ".webmanifest", ".code-workspace"],
        is_start: |start| json::format_of(start) == Some(Format::Json),
        records: json::document,
    },
    Entry {
        format: Format::JsonLines,
        names: &["jsonl", "ndjson", "jsonlines", "json-lines"],
        endings: &[],
        is_start: |start| json::format_of(start) == Some(Format::JsonLines),
        records: json::lines,
    },
    Entry {
        format: Format::Html,
        names: &["html", "htm"],
        endings: &[".xhtml"],
        is_start: bounded_html::is_start,
        records: |_, _, _| Err(Error::Invalid("HTML has no records; --text gives its text".into())),
    },
    Entry {
        format: Format::Toml,
        names: &["toml"],
        endings: &["/cargo.lock", "/poetry.lock", "/uv.lock", "/pdm.lock", "/pipfile"],
        is_start: toml::is_start,
        records: toml::records,
    },
    Entry {
        format: Format::Yaml,
        names: &["yaml", "yml"],
        endings: &[".cff", "/.clang-format", "/.clang-tidy", "/pubspec.lock", "/podfile.lock"],
        is_start: yaml::is_start,
        records: yaml::records,
    },
    Entry {
        format: Format::Logfmt,
        names: &["logfmt"],
        endings: &[],
        is_start: logfmt::is_start,
        records: logfmt::records,
    },
    Entry {
        format: Format::Csv,
        names: &["csv"],
        endings: &[],
        is_start: |start| csv::delimiter_of(start).is_some_and(|delimiter| delimiter != b'\t'),
        records: |input, query, sink| csv::records(input, b',', query, sink),
    },
    Entry {
        format: Format::Tsv,
        names: &["tsv"],
        endings: &[],
        is_start: |start| start.contains(&b'\t') && csv::delimiter_of(start).is_some(),
        records: |input, query, sink| csv::records(input, b'\t', query, sink),
    },
];

impl Format {
    fn find(fits: impl Fn(&Entry) -> bool) -> Option<Self> {
        FORMATS.iter().find(|entry| fits(entry)).map(|entry| entry.format)
    }

    /// By the file's name, in any letter case.
    pub fn of_path(path: &[u8]) -> Option<Self> {
        let path = [b"/", &path.to_ascii_lowercase()[..]].concat();
        let extension = path.rsplit_once_str(".").and_then(|(_, after)| after.to_str().ok());
        Self::find(|entry| entry.endings.iter().any(|ending| path.ends_with_str(ending)))
            .or_else(|| Self::named(extension?))
    }

    /// By the name that `--as` takes.
    pub fn named(name: &str) -> Option<Self> {
        Self::find(|entry| entry.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// From the first 64 KiB or so, which may end anywhere. In doubt the answer is `None`.
    pub fn of_content(start: &[u8]) -> Option<Self> {
        Self::find(|entry| (entry.is_start)(start))
    }

    /// The likeliest format of an input that is not plainly of any, given that its records are
    /// asked for. `None` where it has no sign of records.
    pub fn guess(start: &[u8]) -> Option<Self> {
        let first_line = start.trim_ascii_start().lines().next().unwrap_or_default();
        let is_bracketed = first_line.starts_with(b"{") || first_line.starts_with(b"[");
        let objects = start.lines().filter(|line| line.starts_with(b"{\"")).count();
        if !is_bracketed && objects > 0 && 4 * objects >= start.lines().count() {
            // A program's banner often comes before its records.
            Some(Self::JsonLines)
        } else if toml::may_start(start) && (is_bracketed || !logfmt::has_pairs(start)) {
            Some(Self::Toml)
        } else if yaml::may_start(start) {
            Some(Self::Yaml)
        } else if logfmt::has_pairs(start) && !first_line.starts_with(b"{") {
            Some(Self::Logfmt)
        } else {
            is_bracketed.then_some(Self::Json)
        }
    }

    /// Whether people read it by lines, so that `--match` alone gives lines and not paths.
    pub fn is_read_by_lines(self) -> bool {
        matches!(self, Self::Yaml | Self::Toml | Self::Logfmt)
    }
}

/// Every view of the records of a document.
pub fn records(
    input: &mut dyn Read,
    format: Format,
    query: &Query,
    sink: &mut dyn Sink,
) -> Result<()> {
    let entry = FORMATS.iter().find(|entry| entry.format == format);
    let read = entry.expect("every format has a row").records;
    with_full_reads(input, query.eager, |input| read(input, query, sink))
}

/// Whether a record in the `start` of a document, at `path`, has a field of exactly this name.
pub fn has_field(mut start: &[u8], format: Format, path: Option<&str>, name: &str) -> bool {
    if let Some(heading) = csv::Heading::of(start, format) {
        return heading.names.iter().any(|column| column == name);
    }
    let (query, mut values) = (Query { path, ..Query::default() }, Collected::default());
    // The start may end anywhere, so an error says nothing.
    let _ = records(&mut start, format, &Query { values_of: Some(name), ..query }, &mut values);
    !values.rows.is_empty()
}
