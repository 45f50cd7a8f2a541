//! Views of JSON, JSON Lines, CSV, TSV and HTML.

use std::io::Read;

use bounded_view::{Error, Result, Sink};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    JsonLines,
    Csv,
    Tsv,
    Html,
}

impl Format {
    pub fn of_path(path: &[u8]) -> Option<Format> {
        Self::named(str::from_utf8(&path[memchr::memrchr(b'.', path)? + 1..]).ok()?)
    }

    pub fn named(name: &str) -> Option<Format> {
        match name.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "jsonl" => Some(Self::JsonLines),
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "html" => Some(Self::Html),
            _ => None,
        }
    }

    pub fn of_content(start: &[u8]) -> Option<Format> {
        start.starts_with(b"{").then_some(Self::Json)
    }
}

pub type Matcher<'a> = &'a dyn Fn(&[u8]) -> bool;

#[derive(Default)]
pub struct Query<'a> {
    pub path: Option<&'a str>,
    pub fields: &'a [String],
    pub conditions: &'a [String],
    pub matcher: Option<Matcher<'a>>,
    pub summary: bool,
}

pub fn records(_: &mut dyn Read, _: Format, _: &Query, _: &mut dyn Sink) -> Result<()> {
    Err(Error::Invalid("this view is not built yet".into()))
}

pub fn page_text(_: &mut dyn Read, _: &mut dyn Sink) -> Result<()> {
    Err(Error::Invalid("this view is not built yet".into()))
}
